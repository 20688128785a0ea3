//! The depth of opaque meshes, and of the scene behind them.
//!
//! A pixel keeps two depths, so that a mesh's edge stays smooth against what is drawn after it.
//! Rows are laid out as the canvas's are, and their four runs hold the nearer depth, the farther,
//! the share of the pixel's samples that have the nearer, and a bit for each that does.

use motes_simd::Lanes;

use crate::canvas::Format;
use crate::wide::Wide;

/// Starts the rows from `top` with the scene's depth, if it has any.
#[inline(always)]
pub(crate) fn clear(solids: &mut [f32], top: usize, format: &Format, scene: Option<&[f32]>) {
    for (row, y) in solids.chunks_exact_mut(format.row_len()).zip(top..) {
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

/// The depths of one pixel's samples, from the `first` on.
#[inline(always)]
pub(crate) fn of_samples<V: Lanes>(
    solids: &[f32],
    at: usize,
    stride: usize,
    first: usize,
) -> Wide<V> {
    let (near, far) = (V::splat_f32(solids[at]), V::splat_f32(solids[at + stride]));
    let bit = V::read(&[1, 2, 4, 8, 16, 32, 64, 128][first..]);
    let is_near = V::splat_f32(solids[at + 3 * stride]).and(bit).ieq(bit);
    Wide(V::select(is_near, near, far))
}

/// The four values of some pixels, with each sample's depth rounded to the nearest or the farthest.
#[inline(always)]
pub(crate) fn rounded<V: Lanes, const N: usize>(depths: [Wide<V>; N]) -> [Wide<V>; 4] {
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
    [near, far, share, Wide(bits)]
}
