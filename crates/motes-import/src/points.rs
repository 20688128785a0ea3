//! Lists of points, in JSON.

use motes_core::Assets;

use crate::LoadError;

/// Reads the file `name`, which is like `[[0, 1, 0], [2.5, 0, -1]]`.
///
/// # Errors
/// If it cannot be read, has another form, or has a number that is too large for a float.
pub fn load(name: &str, assets: &dyn Assets) -> Result<Vec<[f32; 3]>, LoadError> {
    let bytes = assets.read(name)?;
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let points: Vec<[f32; 3]> = serde_json::from_slice(json).map_err(|cause| {
        LoadError::Invalid(format!(
            "{cause}; it must be UTF-8 JSON, like [[0, 1, 0], [2.5, 0, -1]]"
        ))
    })?;
    match (points.iter()).position(|point| point.iter().any(|part| !part.is_finite())) {
        Some(index) => Err(LoadError::Invalid(format!(
            "point {index} has a number that is too large"
        ))),
        None => Ok(points),
    }
}
