//! Blending splats and facets into a tile.
//!
//! A pixel's value depends on its own coordinates alone, and never on which pixels share its
//! vector. That is why every level of SIMD draws the same picture.

use std::sync::Mutex;

use motes_simd::{Lanes, Task};

use crate::canvas::{Columns, TILE_ROWS, Tile};
use crate::chunk::{Chunk, Mark};
use crate::draw::Scene;
use crate::solids;
use crate::stamp::Stamp;
use crate::triangles::Brush;

/// How many marks are on their way to the cache while one is drawn.
const MARKS_AHEAD: usize = 4;

/// Draws the chunks' splats and facets, in order, on one tile.
pub(crate) struct Rasterize<'a> {
    pub scene: &'a Scene<'a>,
    pub chunks: &'a [Chunk],
    pub tile: Tile<'a>,
    /// Whether the tile is to be cleared first. That brings it into the cache just in time.
    pub clears: bool,
    /// Those that no thread is using.
    pub spare_brushes: &'a Mutex<Vec<Brush>>,
}

impl Task for Rasterize<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(mut self) {
        if self.clears {
            clear(&mut self.tile, self.scene);
        }
        let spare = self
            .spare_brushes
            .lock()
            .ok()
            .and_then(|mut spare| spare.pop());
        let mut brush = spare.unwrap_or_default();
        let mut stamp = Stamp::<V>::new();
        let index = self.tile.index;
        let marks = self.chunks.iter().flat_map(|chunk| chunk.in_tile(index));
        let mut ahead = marks.clone();
        ahead.by_ref().take(MARKS_AHEAD).for_each(Mark::prefetch);
        for mark in marks {
            if let Some(later) = ahead.next() {
                later.prefetch();
            }
            match mark {
                Mark::Facet(facet) => brush.draw::<V>(facet, self.scene, &mut self.tile),
                Mark::Splat(splat) => {
                    if !brush.samples.is_merged() {
                        brush.samples.merge::<V>(self.scene, &mut self.tile);
                    }
                    stamp.draw(splat, self.scene, &mut self.tile);
                }
            }
        }
        brush.samples.merge::<V>(self.scene, &mut self.tile);
        if let Ok(mut spare) = self.spare_brushes.lock() {
            spare.push(brush);
        }
    }
}

#[inline(always)]
fn clear(tile: &mut Tile, scene: &Scene) {
    let drawn = std::mem::replace(tile.drawn, Columns::NONE);
    scene.format.clear(tile.colors, drawn.range());
    if let Some(rows) = &mut tile.solids {
        solids::clear(rows, tile.index * TILE_ROWS, &scene.format, scene.depth);
    }
}
