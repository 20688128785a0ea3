//! From a layer to a picture of twice its size.

use motes_simd::{Lanes, MAX_WIDTH, Task};

use super::Layer;
use crate::canvas::TILE_ROWS;
use crate::wide::Wide;

/// Enlarges a layer bilinearly, a row at a time.
pub(crate) struct Enlarger<'a> {
    layer: &'a Layer,
    /// One run of the layer's width, with its ends repeated.
    narrow: &'a mut [f32],
    wide: &'a mut [f32],
}

impl<'a> Enlarger<'a> {
    pub(super) fn new(layer: &'a Layer, scratch: &'a mut Vec<f32>) -> Self {
        let padded = layer.width.next_multiple_of(MAX_WIDTH);
        scratch.resize(padded + 2 + 3 * 2 * padded, 0.0);
        let (narrow, wide) = scratch.split_at_mut(padded + 2);
        Self {
            layer,
            narrow,
            wide,
        }
    }

    /// The red, green and blue of row `y`, in whole vectors.
    #[inline(always)]
    pub fn row<V: Lanes>(&mut self, y: usize) -> [&[f32]; 3] {
        let Self {
            layer,
            narrow,
            wide,
        } = self;
        let (width, stride) = (layer.width, wide.len() / 3);
        let other = match y % 2 {
            0 => (y / 2).saturating_sub(1),
            _ => (y / 2 + 1).min(layer.height - 1),
        };
        let (near, far) = (layer.row(y / 2), layer.row(other));
        for channel in 0..3 {
            let (near, far) = (&near[channel * width..][..width], &far[channel * width..]);
            for (to, (near, far)) in narrow[1..=width].iter_mut().zip(near.iter().zip(far)) {
                *to = (3.0 * near + far) / 16.0;
            }
            (narrow[0], narrow[width + 1]) = (narrow[1], narrow[width]);
            double::<V>(narrow, &mut wide[channel * stride..][..stride]);
        }
        [
            &wide[..stride],
            &wide[stride..2 * stride],
            &wide[2 * stride..],
        ]
    }
}

/// Makes two values of each but the first and last, with weights of 3 and 1.
#[inline(always)]
fn double<V: Lanes>(narrow: &[f32], wide: &mut [f32]) {
    let (blocks, _) = wide.as_chunks_mut::<2>().0.as_chunks_mut::<MAX_WIDTH>();
    for (block, from) in blocks
        .iter_mut()
        .zip(narrow.windows(MAX_WIDTH + 2).step_by(MAX_WIDTH))
    {
        let (mut even, mut odd) = ([0.0; MAX_WIDTH], [0.0; MAX_WIDTH]);
        for x in (0..MAX_WIDTH).step_by(V::WIDTH) {
            let own = 3.0 * Wide::<V>::read(from, x + 1);
            (own + Wide::read(from, x)).write(&mut even, x);
            (own + Wide::read(from, x + 2)).write(&mut odd, x);
        }
        for (x, pair) in block.iter_mut().enumerate() {
            *pair = [even[x], odd[x]];
        }
    }
}

/// Mixes a `share` of the next smaller layer into a tile of a layer.
pub(super) struct Grow<'a> {
    pub halo: Enlarger<'a>,
    pub share: f32,
    pub index: usize,
    pub tile: &'a mut [f32],
    pub width: usize,
}

impl Task for Grow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(mut self) {
        let (rows, share) = (self.tile.chunks_exact_mut(3 * self.width), self.share);
        for (row, y) in rows.zip(self.index * TILE_ROWS..) {
            for (run, halo) in row.chunks_exact_mut(self.width).zip(self.halo.row::<V>(y)) {
                for (value, halo) in run.iter_mut().zip(halo) {
                    *value = *value * (1.0 - share) + halo * share;
                }
            }
        }
    }
}
