//! Preparing a share of a frame's particles, and sorting them into tiles.

use std::ops::Range;

use motes_core::Sprites;
use motes_simd::{Lanes, Task, prefetch};

use crate::canvas::TILE_ROWS;
use crate::draw::{Content, Scene};
use crate::splat::{Splat, point_quad};
use crate::triangles::{Band, Facet, Placed, mesh_facets, strip_facets};

/// The splats and facets of consecutive particles, sorted into tiles.
#[derive(Default)]
pub(crate) struct Chunk {
    marks: Marks,
    band: Band,
    placed: Placed,
}

#[derive(Default)]
struct Marks {
    splats: Vec<Splat>,
    facets: Vec<Facet>,
    /// For each tile, the indices of those that reach it, in order.
    tiles: Vec<Vec<u32>>,
}

/// Set in the index of a facet.
const FACET: u32 = 1 << 31;

pub(crate) enum Mark<'a> {
    Splat(&'a Splat),
    Facet(&'a Facet),
}

impl Chunk {
    /// In the units of [`Content::work`]. A strip or a mesh goes whole into the chunk in which it
    /// starts, so that no seam shows in it.
    pub const WORK: usize = 1024;

    /// Frees the room that a very long strip or a very large mesh took. Else each chunk would in
    /// time keep that much.
    pub fn trim(&mut self) {
        if self.marks.facets.len() > 32 * Self::WORK {
            *self = Self::default();
        }
    }

    #[inline(always)]
    pub fn in_tile(&self, tile: usize) -> impl Iterator<Item = Mark<'_>> + Clone {
        let marks = &self.marks;
        marks.tiles[tile].iter().map(|&index| match index & FACET {
            0 => Mark::Splat(&marks.splats[index as usize]),
            _ => Mark::Facet(&marks.facets[(index ^ FACET) as usize]),
        })
    }
}

impl Mark<'_> {
    /// A tile's marks lie scattered, so the CPU cannot guess which come next.
    #[inline(always)]
    pub fn prefetch(self) {
        match self {
            Self::Splat(splat) => prefetch_all(splat),
            Self::Facet(facet) => prefetch_all(facet),
        }
    }
}

#[inline(always)]
fn prefetch_all<T>(value: &T) {
    const CACHE_LINE_BYTES: usize = 64;
    for byte in (0..size_of::<T>()).step_by(CACHE_LINE_BYTES) {
        prefetch(std::ptr::from_ref(value).wrapping_byte_add(byte).cast());
    }
}

impl Marks {
    #[inline(always)]
    fn list(&mut self, index: u32, rows: Range<usize>) {
        for tile in &mut self.tiles[rows.start / TILE_ROWS..rows.end.div_ceil(TILE_ROWS)] {
            tile.push(index);
        }
    }

    /// Lists the facets from `first` on.
    #[inline(always)]
    fn list_facets(&mut self, first: usize) {
        for index in first..self.facets.len() {
            self.list(index as u32 | FACET, self.facets[index].rows.clone());
        }
    }

    #[inline(always)]
    fn add_sprites<const POINTS: bool>(
        &mut self,
        scene: &Scene,
        draw: usize,
        sprites: &Sprites,
        indices: Range<usize>,
    ) {
        let (style, view) = (scene.draws[draw].style, &scene.view);
        let aspect = style.aspect(scene.draws[draw].sheet.image_size);
        for index in indices {
            let quad = match POINTS {
                true => point_quad(sprites, index, style, aspect, view),
                false => view.project(&sprites.quad(index, style, aspect, &view.camera)),
            };
            if let Some(splat) = Splat::new(scene, draw, sprites, index, quad) {
                let top = usize::from(splat.outline.origin[1]);
                let rows = top..top + usize::from(splat.outline.size[1]);
                self.list(self.splats.len() as u32, rows);
                self.splats.push(splat);
            }
        }
    }
}

/// Fills a chunk with some of the scene's work, which is numbered through all its draws.
pub(crate) struct Prepare<'a> {
    pub scene: &'a Scene<'a>,
    pub work: Range<usize>,
    pub chunk: &'a mut Chunk,
}

impl Task for Prepare<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { scene, work, chunk } = self;
        let Chunk {
            marks,
            band,
            placed,
        } = chunk;
        marks.splats.clear();
        marks.facets.clear();
        marks.tiles.resize_with(scene.format.tile_count(), Vec::new);
        marks.tiles.iter_mut().for_each(Vec::clear);
        let first_draw = scene.draws.partition_point(|draw| draw.first <= work.start) - 1;
        let draws = scene.draws.iter().enumerate().skip(first_draw);
        for (index, draw) in draws.take_while(|(_, draw)| draw.first < work.end) {
            let start = work.start.saturating_sub(draw.first);
            let end = (work.end - draw.first).min(draw.content.work());
            let first_facet = marks.facets.len();
            match &draw.content {
                Content::Sprites(sprites) => {
                    marks.add_sprites::<false>(scene, index, sprites, start..end)
                }
                Content::Points(points) => {
                    marks.add_sprites::<true>(scene, index, points, start..end)
                }
                Content::Strips(strips, starts) => {
                    let [start, end] =
                        [start, end].map(|at| starts.partition_point(|&first| first < at));
                    for (&first, &length) in starts[start..end].iter().zip(&strips.lengths[start..])
                    {
                        let points = first..first + length as usize;
                        strip_facets(scene, index, strips, points, band, &mut marks.facets);
                    }
                }
                Content::Meshes(meshes, mesh) => {
                    let each = mesh.triangles().len();
                    for copy in start.div_ceil(each)..end.div_ceil(each) {
                        let copy = (*mesh, &meshes.instances[copy], &meshes.shapes[copy]);
                        mesh_facets(scene, index, copy, placed, &mut marks.facets);
                    }
                }
            }
            marks.list_facets(first_facet);
        }
    }
}
