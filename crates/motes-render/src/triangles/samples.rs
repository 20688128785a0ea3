//! The samples of the pixels of a tile that triangles have touched.

use motes_simd::{Lanes, MAX_WIDTH};

use super::SAMPLES;
use crate::canvas::{TILE_ROWS, Tile};
use crate::draw::Scene;
use crate::solids;
use crate::wide::Wide;

/// The four values of the canvas and the depth, for each sample. Vectors run over the samples, so
/// none of their lanes is wasted on a triangle that is thin or small.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Pixel([[u32; SAMPLES]; 5]);

/// Which of a sample's values is its depth.
pub(super) const DEPTH: usize = 4;

impl Pixel {
    /// One value of the samples from `first` on.
    #[inline(always)]
    pub fn get<V: Lanes>(&self, value: usize, first: usize) -> Wide<V> {
        Wide(V::read(&self.0[value][first..]))
    }

    #[inline(always)]
    pub fn set<V: Lanes>(&mut self, value: usize, first: usize, to: Wide<V>) {
        to.0.write(&mut self.0[value][first..]);
    }
}

/// Pixels are split into samples when first drawn on, and merged again before a sprite is drawn.
#[derive(Default)]
pub(crate) struct Samples {
    /// By its offset in the tile, each pixel's place in `pixels`, or [`WHOLE`].
    places: Vec<u32>,
    /// The offsets of those that are split.
    split: Vec<u32>,
    /// In whole vectors.
    pub(super) pixels: Vec<Pixel>,
}

/// The place of a pixel that is not split.
pub(super) const WHOLE: u32 = u32::MAX;

impl Samples {
    /// Makes room for a tile.
    #[inline(always)]
    pub(super) fn fit(&mut self, tile: &Tile) {
        if self.places.len() < tile.colors.len() {
            self.places.resize(tile.colors.len(), WHOLE);
        }
    }

    /// The place of the pixel at this offset in the tile.
    #[inline(always)]
    pub(super) fn place(&self, at: usize) -> u32 {
        self.places[at]
    }

    /// Splits a whole pixel of the frame, and gives its place.
    #[inline(always)]
    pub(super) fn split<V: Lanes>(
        &mut self,
        scene: &Scene,
        tile: &Tile,
        [x, y]: [usize; 2],
    ) -> u32 {
        let (format, place) = (&scene.format, self.split.len());
        let at = y % TILE_ROWS * format.row_len() + x;
        self.places[at] = place as u32;
        self.split.push(at as u32);
        if place == self.pixels.len() {
            self.pixels.resize(place + MAX_WIDTH, Pixel::default());
        }
        let pixel = &mut self.pixels[place];
        for first in (0..SAMPLES).step_by(V::WIDTH) {
            for channel in 0..4 {
                let value = tile.colors[at + channel * format.stride];
                pixel.set(channel, first, Wide::<V>::splat(value));
            }
            let depths = match (tile.solids.as_deref(), scene.depth) {
                (Some(solids), _) => solids::of_samples(solids, at, format.stride, first),
                (None, Some(depth)) => Wide::<V>::splat(depth[y * format.width + x]),
                (None, None) => Wide::splat(f32::INFINITY),
            };
            pixel.set(DEPTH, first, depths);
        }
        place as u32
    }

    /// Whether the tile's pixels are up to date.
    #[inline(always)]
    pub fn is_merged(&self) -> bool {
        self.split.is_empty()
    }

    /// Writes the mean of each pixel's samples back to the tile.
    #[inline(always)]
    pub fn merge<V: Lanes>(&mut self, scene: &Scene, tile: &mut Tile) {
        let stride = scene.format.stride;
        for (offsets, pixels) in
            (self.split.chunks(V::WIDTH)).zip(self.pixels.chunks_exact(V::WIDTH))
        {
            let mut means = [Wide::<V>::splat(0.0); 4];
            for (channel, mean) in means.iter_mut().enumerate() {
                // In pairs, so that equal samples give exactly their value.
                let [a, b, c, d, e, f, g, h] = by_sample::<V>(pixels, channel);
                *mean = (((a + b) + (c + d)) + ((e + f) + (g + h))) * (1.0 / SAMPLES as f32);
            }
            scatter(means, offsets, tile.colors, stride);
            if let Some(rows) = tile.solids.as_deref_mut() {
                let layers = solids::rounded(by_sample::<V>(pixels, DEPTH));
                scatter(layers, offsets, rows, stride);
            }
            for &at in offsets {
                self.places[at as usize] = WHOLE;
            }
        }
        self.split.clear();
    }
}

/// One value of each sample, with a lane for each of the pixels.
#[inline(always)]
fn by_sample<V: Lanes>(pixels: &[Pixel], value: usize) -> [Wide<V>; SAMPLES] {
    let [a, b, c, d] = V::from_records4(|lane| &pixels[lane].0[value].as_chunks().0[0]);
    let [e, f, g, h] = V::from_records4(|lane| &pixels[lane].0[value].as_chunks().0[1]);
    [
        Wide(a),
        Wide(b),
        Wide(c),
        Wide(d),
        Wide(e),
        Wide(f),
        Wide(g),
        Wide(h),
    ]
}

/// Writes four values for each of the pixels at these offsets in `rows`.
#[inline(always)]
fn scatter<V: Lanes>(values: [Wide<V>; 4], offsets: &[u32], rows: &mut [f32], stride: usize) {
    let mut runs = [[0.0; MAX_WIDTH]; 4];
    for (value, run) in values.into_iter().zip(&mut runs) {
        value.write(run, 0);
    }
    for (lane, &at) in offsets.iter().enumerate() {
        for (index, run) in runs.iter().enumerate() {
            rows[at as usize + index * stride] = run[lane];
        }
    }
}
