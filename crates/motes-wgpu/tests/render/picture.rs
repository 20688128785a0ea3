//! Pictures, and how alike two of them are.

use std::path::{Path, PathBuf};

use image::{GenericImage, RgbaImage};

/// The least SSIM at which two renderers agree.
pub const AGREEMENT: f64 = 0.98;

/// SSIM's usual window: a Gaussian of 11 × 11 pixels.
const RADIUS: i32 = 5;
const SIGMA: f64 = 1.5;
/// Its usual stabilisers, for values up to 255.
const C1: f64 = 2.55 * 2.55;
const C2: f64 = 7.65 * 7.65;
/// A pixel shows the effect if it is this many levels from the blank picture's.
const VISIBLE: u8 = 8;

pub fn picture(size: [u32; 2], rgba: Vec<u8>) -> RgbaImage {
    RgbaImage::from_raw(size[0], size[1], rgba).unwrap()
}

/// The mean SSIM of red, green and blue, over the pixels at which either picture differs visibly
/// from `blank`. An empty background would make any two pictures alike.
pub fn similarity(one: &RgbaImage, other: &RgbaImage, blank: &RgbaImage) -> f64 {
    let shows = |picture: &RgbaImage, x, y| {
        let mut pairs = picture[(x, y)].0.into_iter().zip(blank[(x, y)].0);
        pairs.any(|(own, blank)| own.abs_diff(blank) >= VISIBLE)
    };
    let offsets = (-RADIUS..=RADIUS).flat_map(|y| (-RADIUS..=RADIUS).map(move |x| (x, y)));
    let weight = |x: i32, y: i32| (-f64::from(x * x + y * y) / (2.0 * SIGMA * SIGMA)).exp();
    let window = Vec::from_iter(offsets.map(|(x, y)| (x, y, weight(x, y))));
    let (mut total, mut count) = (0.0, 0);
    for (x, y, _) in one.enumerate_pixels() {
        if shows(one, x, y) || shows(other, x, y) {
            total += similarity_at(one, other, [x, y], &window);
            count += 1;
        }
    }
    assert!(count > 0, "both pictures are blank");
    total / f64::from(count)
}

fn similarity_at(
    one: &RgbaImage,
    other: &RgbaImage,
    [x, y]: [u32; 2],
    window: &[(i32, i32, f64)],
) -> f64 {
    let mut channels = [[0.0; 6]; 3];
    for &(right, down, weight) in window {
        let (x, y) = (x.wrapping_add_signed(right), y.wrapping_add_signed(down));
        let Some(pixel) = one.get_pixel_checked(x, y) else {
            continue;
        };
        for (channel, sums) in channels.iter_mut().enumerate() {
            let [a, b] = [pixel[channel], other[(x, y)][channel]].map(f64::from);
            for (sum, term) in sums.iter_mut().zip([1.0, a, b, a * a, b * b, a * b]) {
                *sum += weight * term;
            }
        }
    }
    let of_channel = |sums: [f64; 6]| {
        let [_, a, b, aa, bb, ab] = sums.map(|sum| sum / sums[0]);
        let brightness = (2.0 * a * b + C1) / (a * a + b * b + C1);
        brightness * (2.0 * (ab - a * b) + C2) / (aa - a * a + bb - b * b + C2)
    };
    channels.map(of_channel).iter().sum::<f64>() / 3.0
}

/// The most that any byte differs by.
pub fn greatest_difference(one: &RgbaImage, other: &RgbaImage) -> u8 {
    let differences = one.iter().zip(&**other).map(|(a, b)| a.abs_diff(*b));
    differences.max().unwrap()
}

/// Writes pictures side by side, for a person to look at, and says where.
pub fn keep(name: &str, pictures: &[&RgbaImage]) -> PathBuf {
    let (width, height) = pictures[0].dimensions();
    let mut row = RgbaImage::new(width * pictures.len() as u32, height);
    for (picture, index) in pictures.iter().zip(0..) {
        row.copy_from(*picture, index * width, 0).unwrap();
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("wgpu");
    std::fs::create_dir_all(&folder).unwrap();
    let path = folder.join(format!("{name}.png"));
    row.save(&path).unwrap();
    path
}
