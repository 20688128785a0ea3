//! PNG, JPEG, TGA and BMP files.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use motes_core::{Assets, Image};

use crate::LoadError;

const CUT_SHORT: &str = "the image is cut short";

/// Reads and decodes the image `name`.
///
/// # Errors
/// If it cannot be read or [decoded](decode).
pub fn load(name: &str, assets: &dyn Assets) -> Result<Image, LoadError> {
    decode(name, &assets.read(name)?)
}

/// Decodes an image by its contents. TGA has no signature, so goes by `name`.
///
/// # Errors
/// If it is of no known kind, is damaged, or has a side past [`Image::MAX_SIDE`].
pub fn decode(name: &str, bytes: &[u8]) -> Result<Image, LoadError> {
    let tga = (ImageFormat::from_path(name).ok()).filter(|&format| format == ImageFormat::Tga);
    let format = image::guess_format(bytes).ok();
    let Some(format) = format.filter(ImageFormat::reading_enabled).or(tga) else {
        let cause = "it is not a PNG, JPEG, TGA or BMP image";
        return Err(LoadError::Invalid(cause.into()));
    };
    if format == ImageFormat::Jpeg && jpeg_end(bytes).is_none() {
        return Err(LoadError::Invalid(CUT_SHORT.into()));
    }
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let limit = Image::MAX_SIDE;
    if width.max(height) > limit {
        return Err(LoadError::Invalid(format!(
            "it has {width} × {height} texels, and the limit for a side is {limit}"
        )));
    }
    let texels = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    Ok(Image::new(width, height, texels.into_rgba8().into_raw())?)
}

/// Where a JPEG file's last marker is. Its decoder would fill in grey for what is missing.
fn jpeg_end(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += match *bytes.get(at..)? {
            [0xff, 0xd9, ..] => return Some(at),
            // A segment, which may hold a whole thumbnail.
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1,
        };
    }
}

fn damaged(error: ImageError) -> LoadError {
    LoadError::Invalid(match error {
        // The bytes are in memory, so reading fails only at their end.
        ImageError::IoError(_) => CUT_SHORT.into(),
        other => other.to_string(),
    })
}
