//! The samples of the pixels of a tile that triangles have touched.

use motes_simd::{Lanes, MAX_WIDTH};

use super::SAMPLES;
use crate::canvas::TILE_ROWS;
use crate::draw::Scene;
use crate::solids::{self, Tile};
use crate::wide::Wide;

/// The pixels in a block, which is part of one row.
pub(super) const BLOCK: usize = MAX_WIDTH;

/// For each sample, the four values of the canvas and the depth, for each pixel.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Block(pub [[[f32; BLOCK]; 5]; SAMPLES]);

/// Which of a sample's values is its depth.
pub(super) const DEPTH: usize = 4;

/// Pixels are split into samples a block at a time, when first drawn on, and merged again before
/// a sprite is drawn.
#[derive(Default)]
pub(crate) struct Samples {
    /// For each block of the tile, row by row, its place in `blocks` if it is split.
    places: Vec<Option<u32>>,
    /// The row and first column of each split block.
    split: Vec<(usize, usize)>,
    blocks: Vec<Block>,
}

impl Samples {
    /// The block that starts at column `left` of row `y` of the frame.
    #[inline(always)]
    pub(super) fn block<V: Lanes>(
        &mut self,
        scene: &Scene,
        tile: &Tile,
        y: usize,
        left: usize,
    ) -> &mut Block {
        let (format, row) = (&scene.format, y % TILE_ROWS);
        let slot = Self::slot(row, left);
        if slot >= self.places.len() {
            self.places.resize(slot + 1, None);
        }
        if let Some(place) = self.places[slot] {
            return &mut self.blocks[place as usize];
        }
        let place = self.split.len();
        self.places[slot] = Some(place as u32);
        self.split.push((row, left));
        if place == self.blocks.len() {
            self.blocks.push(Block([[[0.0; BLOCK]; 5]; SAMPLES]));
        }
        let block = &mut self.blocks[place];
        for lane in (0..BLOCK).step_by(V::WIDTH) {
            let at = row * format.row_len() + left + lane;
            for channel in 0..4 {
                let value = Wide::<V>::read(tile.colors, at + channel * format.stride);
                for sample in &mut block.0 {
                    value.write(&mut sample[channel], lane);
                }
            }
            let depths = match (tile.solids.as_deref(), scene.depth) {
                (Some(solids), _) => solids::load(solids, at, format.stride),
                (None, Some(depth)) => {
                    [Wide::<V>::read(depth, y * format.width + left + lane); SAMPLES]
                }
                (None, None) => [Wide::splat(f32::INFINITY); SAMPLES],
            };
            for (sample, depth) in block.0.iter_mut().zip(depths) {
                depth.write(&mut sample[DEPTH], lane);
            }
        }
        block
    }

    fn slot(row: usize, left: usize) -> usize {
        left / BLOCK * TILE_ROWS + row
    }

    /// Whether the tile's pixels are up to date.
    #[inline(always)]
    pub fn is_merged(&self) -> bool {
        self.split.is_empty()
    }

    /// Writes the mean of each pixel's samples back to the tile.
    #[inline(always)]
    pub fn merge<V: Lanes>(&mut self, scene: &Scene, tile: &mut Tile) {
        let format = &scene.format;
        for (&(row, left), block) in self.split.iter().zip(&self.blocks) {
            self.places[Self::slot(row, left)] = None;
            for lane in (0..BLOCK).step_by(V::WIDTH) {
                let at = row * format.row_len() + left + lane;
                for channel in 0..4 {
                    // In pairs, so that equal samples give exactly their value.
                    let [a, b, c, d, e, f, g, h] = block.values::<V>(channel, lane);
                    let mean = (((a + b) + (c + d)) + ((e + f) + (g + h))) * (1.0 / SAMPLES as f32);
                    mean.write(tile.colors, at + channel * format.stride);
                }
                if let Some(solids) = tile.solids.as_deref_mut() {
                    solids::store(solids, at, format.stride, block.values::<V>(DEPTH, lane));
                }
            }
        }
        self.split.clear();
    }
}

impl Block {
    #[inline(always)]
    fn values<V: Lanes>(&self, channel: usize, lane: usize) -> [Wide<V>; SAMPLES] {
        let mut values = [Wide::splat(0.0); SAMPLES];
        for (value, sample) in values.iter_mut().zip(&self.0) {
            *value = Wide::read(&sample[channel], lane);
        }
        values
    }
}
