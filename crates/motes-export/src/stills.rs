//! One frame as a PNG or an EXR.

use std::borrow::Cow;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use exr::prelude::{
    Encoding, Image, ReadChannels, ReadLayers, SpecificChannels, Vec2, WritableImage,
};

use crate::format::numbered;
use crate::{Cause, Options, Pixels};

pub(crate) fn encode(pixels: Pixels, options: Options) -> Result<Vec<u8>, Cause> {
    match pixels {
        Pixels::Srgb(pixels) => png(pixels, options).map_err(Cause::encoder),
        Pixels::Linear(pixels) => exr(pixels, options).map_err(Cause::encoder),
    }
}

/// Whether a frame of the sequence `path` is there, and whole. Ours always are, but a farm's placeholder
/// or a copy that was cut off is not.
pub fn has_frame(path: &Path, frame: u32) -> bool {
    let path = numbered(path, frame).filter(|path| path.is_file());
    let Some(bytes) = path.and_then(|path| fs::read(path).ok()) else {
        return false;
    };
    let png = png::Decoder::new(Cursor::new(&bytes)).read_info();
    let exr = exr::prelude::read()
        .no_deep_data()
        .largest_resolution_level()
        .all_channels()
        .first_valid_layer()
        .all_attributes();
    png.and_then(|mut reader| reader.finish()).is_ok()
        || exr
            .non_parallel()
            .from_buffered(Cursor::new(&bytes))
            .is_ok()
}

fn png(pixels: &[[u8; 4]], options: Options) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut writer = png_encoder(&mut bytes, options).write_header()?;
    writer.write_image_data(&png_samples(pixels, options.transparent))?;
    writer.finish()?;
    Ok(bytes)
}

pub(crate) fn png_encoder<W: Write>(output: W, options: Options) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(output, options.size[0], options.size[1]);
    encoder.set_color(if options.transparent {
        png::ColorType::Rgba
    } else {
        png::ColorType::Rgb
    });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    // The default level takes longer than drawing the frame does.
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder
}

/// The bytes that [`png_encoder`] takes.
pub(crate) fn png_samples(pixels: &[[u8; 4]], transparent: bool) -> Cow<'_, [u8]> {
    if transparent {
        pixels.as_flattened().into()
    } else {
        pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect()
    }
}

fn exr(pixels: &[[f32; 4]], options: Options) -> exr::error::Result<Vec<u8>> {
    let [width, height] = options.size.map(|side| side as usize);
    let channels = SpecificChannels::rgba(|Vec2(x, y): Vec2<usize>| {
        let [r, g, b, a] = pixels[y * width + x];
        (r, g, b, if options.transparent { a } else { 1.0 })
    });
    let mut bytes = Cursor::new(Vec::new());
    Image::from_encoded_channels((width, height), Encoding::SMALL_LOSSLESS, channels)
        .write()
        .non_parallel()
        .to_buffered(&mut bytes)?;
    Ok(bytes.into_inner())
}
