//! Meshes, images and lists of points, from files.

#[cfg(feature = "images")]
use crate::Image;
#[cfg(feature = "meshes")]
use crate::Mesh;
use crate::{Assets, Data, DataType};
#[cfg(any(feature = "images", feature = "meshes"))]
use crate::{Error, Result};

/// Reads an `.obj`, `.gltf` or `.glb` file as one mesh. A glTF file gives every triangle of its
/// scene, where its nodes put it.
#[cfg(feature = "meshes")]
pub fn load_mesh(name: &str, assets: &dyn Assets) -> Result<Mesh> {
    motes_import::mesh::load(name, assets).map_err(|cause| Error::unreadable(name, cause))
}

/// Reads a JSON file of points, such as `[[0, 1, 0], [2.5, 0, -1]]`.
#[cfg(feature = "meshes")]
pub fn load_points(name: &str, assets: &dyn Assets) -> Result<Vec<[f32; 3]>> {
    motes_import::points::load(name, assets).map_err(|cause| Error::unreadable(name, cause))
}

/// Reads a PNG, JPEG, TGA or BMP file.
#[cfg(feature = "images")]
pub fn load_image(name: &str, assets: &dyn Assets) -> Result<Image> {
    motes_import::image::load(name, assets).map_err(|cause| Error::unreadable(name, cause))
}

/// The compiler's [`Loader`](motes_compile::Loader).
pub(crate) fn data(
    ty: DataType,
    name: &str,
    assets: &dyn Assets,
) -> std::result::Result<Data, String> {
    #[cfg(any(feature = "images", feature = "meshes"))]
    fn given(loaded: Result<impl Into<Data>, motes_import::LoadError>) -> Result<Data, String> {
        loaded.map(Into::into).map_err(|cause| cause.to_string())
    }

    let decoded = match ty {
        DataType::Texture => assets.image(name).map(Data::from),
        DataType::Mesh => assets.mesh(name).map(Data::from),
        _ => None,
    };
    if let Some(data) = decoded {
        return Ok(data);
    }
    match (ty, name, assets) {
        #[cfg(feature = "images")]
        (DataType::Texture, ..) => given(motes_import::image::load(name, assets)),
        #[cfg(not(feature = "images"))]
        (DataType::Texture, ..) => Err("Motes was built without its `images` feature".into()),
        #[cfg(feature = "meshes")]
        (DataType::Mesh, ..) => given(motes_import::mesh::load(name, assets)),
        #[cfg(feature = "meshes")]
        (DataType::Points, ..) => given(motes_import::points::load(name, assets)),
        _ => Err("Motes was built without its `meshes` feature".into()),
    }
}
