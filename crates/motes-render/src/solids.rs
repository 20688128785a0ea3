//! The depth of opaque meshes, and of the scene behind them.
//!
//! A pixel keeps two depths, so that a mesh's edge stays smooth against what is drawn after it.
//! Rows are laid out as the canvas's are, and their four runs hold the nearer depth, the farther,
//! the share of the pixel's samples that have the nearer, and a bit for each that does.

use motes_simd::Lanes;

use crate::canvas::Format;
use crate::wide::Wide;

/// What one thread draws on.
pub(crate) struct Tile<'a> {
    pub colors: &'a mut [f32],
    /// Absent if the frame has no opaque mesh.
    pub solids: Option<&'a mut [f32]>,
}

/// Starts a frame from the scene's depth, if it has any.
pub(crate) fn reset(solids: &mut Vec<f32>, format: &Format, scene: Option<&[f32]>) {
    solids.resize(format.row_len() * format.height, 0.0);
    for (y, row) in solids.chunks_exact_mut(format.row_len()).enumerate() {
        let (depths, shares) = row.split_at_mut(2 * format.stride);
        shares.fill(0.0);
        depths.fill(f32::INFINITY);
        if let Some(scene) = scene {
            let scene = &scene[y * format.width..][..format.width];
            depths[format.stride..][..format.width].copy_from_slice(scene);
        }
    }
}

/// The nearer and farther depths of some pixels, and the share of each that has the nearer.
#[inline(always)]
pub(crate) fn layers<V: Lanes>(solids: &[f32], at: usize, stride: usize) -> [Wide<V>; 3] {
    [
        Wide::read(solids, at),
        Wide::read(solids, at + stride),
        Wide::read(solids, at + 2 * stride),
    ]
}

/// The depth of each sample of some pixels.
#[inline(always)]
pub(crate) fn load<V: Lanes, const N: usize>(
    solids: &[f32],
    at: usize,
    stride: usize,
) -> [Wide<V>; N] {
    let [near, far, _] = layers::<V>(solids, at, stride);
    let bits = Wide::<V>::read(solids, at + 3 * stride).0;
    let mut depths = [far; N];
    for (sample, depth) in depths.iter_mut().enumerate() {
        let bit = V::splat(1 << sample);
        *depth = Wide(V::select(bits.and(bit).ieq(bit), near.0, far.0));
    }
    depths
}

/// Rounds the depth of each sample of some pixels to the nearest or the farthest of them.
#[inline(always)]
pub(crate) fn store<V: Lanes, const N: usize>(
    solids: &mut [f32],
    at: usize,
    stride: usize,
    depths: [Wide<V>; N],
) {
    let (mut near, mut far) = (depths[0], depths[0]);
    for depth in depths {
        (near, far) = (near.min(depth), far.max(depth));
    }
    let middle = near * 0.5 + far * 0.5;
    let (mut share, mut bits) = (Wide::<V>::splat(0.0), V::splat(0));
    for (sample, depth) in depths.into_iter().enumerate() {
        let is_near = depth.0.flt(middle.0);
        share = share + Wide::splat(1.0 / N as f32).only(is_near);
        bits = bits.or(is_near.and(V::splat(1 << sample)));
    }
    for (run, value) in [near, far, share, Wide(bits)].into_iter().enumerate() {
        value.write(solids, at + run * stride);
    }
}
