//! Repeatable irregularity. Every function gives values from 0 to 1.

use super::brush::{Point, ease};

/// A value for each point of an integer lattice.
pub(super) fn hash(x: i32, y: i32, seed: u32) -> f32 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b1)
        ^ (y as u32).wrapping_mul(0x85eb_ca77)
        ^ seed.wrapping_mul(0xc2b2_ae3d);
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// The lattice cell that a coordinate is in, and how far across it.
fn cell(x: f32) -> (i32, f32) {
    let index = x as i32 - i32::from(x < 0.0);
    (index, x - index as f32)
}

/// Smooth hills and hollows about one unit wide.
pub(super) fn smooth(p: Point, seed: u32) -> f32 {
    let ((x, across), (y, up)) = (cell(p.x), cell(p.y));
    let mix = |a: f32, b: f32, t: f32| a + (b - a) * ease(0.0, 1.0, t);
    let row = |y| mix(hash(x, y, seed), hash(x + 1, y, seed), across);
    mix(row(y), row(y + 1), up)
}

/// [`smooth`] with ever finer detail.
pub(super) fn fractal(mut p: Point, octaves: u32, seed: u32) -> f32 {
    let (mut sum, mut weight) = (0.5, 0.55);
    for octave in 0..octaves {
        // Each octave is turned, to hide the lattice.
        p = Point::new(0.8 * p.x - 0.6 * p.y + 0.37, 0.6 * p.x + 0.8 * p.y + 0.71);
        sum += weight * (smooth(p, seed + octave) - 0.5);
        p = p.scaled(2.0);
        weight *= 0.55;
    }
    sum.clamp(0.0, 1.0)
}

/// Round heaps about one unit wide, with creases between them.
pub(super) fn billows(p: Point, seed: u32) -> f32 {
    let ((column, _), (row, _)) = (cell(p.x), cell(p.y));
    let mut nearest = 1.0_f32;
    for y in row - 1..=row + 1 {
        for x in column - 1..=column + 1 {
            let to = p.relative_to(x as f32 + hash(x, y, seed), y as f32 + hash(x, y, !seed));
            nearest = nearest.min(to.x * to.x + to.y * to.y);
        }
    }
    1.0 - nearest
}

/// The nearest of `count` evenly spread spokes: how far `p` is to its side, and its own random value.
pub(super) fn spoke(p: Point, count: i32, seed: u32) -> (f32, f32) {
    let (index, across) = cell(p.turns() * count as f32 + 0.5);
    let aside = (across - 0.5) * std::f32::consts::TAU / count as f32 * p.radius();
    (aside, hash(index % count, 0, seed))
}
