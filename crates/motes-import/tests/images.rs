//! Images, whole and damaged.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use motes_import::image::decode;

fn picture() -> RgbaImage {
    RgbaImage::from_fn(5, 3, |x, y| {
        Rgba([x as u8 * 50, y as u8 * 90, 7, 255 - x as u8])
    })
}

fn saved(name: &str) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    match ImageFormat::from_path(name).unwrap() {
        ImageFormat::Jpeg => {
            RgbImage::from_pixel(9, 4, Rgb([200, 100, 50])).write_to(&mut bytes, ImageFormat::Jpeg)
        }
        format => picture().write_to(&mut bytes, format),
    }
    .unwrap();
    bytes.into_inner()
}

#[test]
fn lossless_formats_give_their_texels() {
    for name in ["a.png", "a.bmp", "a.TGA"] {
        let image = decode(name, &saved(name)).unwrap();
        assert_eq!(image.size(), [5, 3]);
        assert_eq!(image.rgba(), picture().as_raw(), "{name}");
    }
}

#[test]
fn the_contents_tell_the_format() {
    let image = decode("misnamed.png", &saved("a.jpg")).unwrap();
    assert_eq!(image.size(), [9, 4]);
    let mut channels = image.rgba().iter().zip([200, 100, 50, 255]);
    assert!(channels.all(|(found, saved)| found.abs_diff(saved) <= 2));
    let error = decode("a.png", b"<html>").unwrap_err().to_string();
    assert_eq!(error, "it is not a PNG, JPEG, TGA or BMP image");
}

#[test]
fn a_file_cut_short_is_an_error_unless_it_has_all_its_texels() {
    for name in ["a.png", "a.bmp", "a.tga", "a.jpg"] {
        let bytes = saved(name);
        let whole = decode(name, &bytes).unwrap();
        for length in 0..bytes.len() {
            if let Ok(image) = decode(name, &bytes[..length]) {
                assert_eq!(image.rgba(), whole.rgba(), "{name} at {length}");
            }
        }
    }
}

#[test]
fn a_huge_header_is_refused_before_it_is_decoded() {
    let mut bytes = saved("a.tga");
    bytes[12..16].fill(0xff);
    let error = decode("a.tga", &bytes).unwrap_err().to_string();
    assert_eq!(
        error,
        "it has 65535 × 65535 texels, and the limit for a side is 8192"
    );
}

#[test]
fn no_damage_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["a.png", "a.bmp", "a.tga", "a.jpg"] {
        let whole = saved(name);
        let refused = (0..200).filter(|_| {
            let mut bytes = whole.clone();
            bytes[random.usize(..whole.len())] = random.u8(..);
            decode(name, &bytes).is_err()
        });
        assert!(refused.count() > 0, "{name}");
    }
}
