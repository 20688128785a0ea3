//! Blending splats and facets into a tile.
//!
//! A pixel's value depends on its own coordinates alone, and never on which pixels share its
//! vector. That is why every level of SIMD draws the same picture.

use std::ops::Range;
use std::sync::Mutex;

use motes_simd::{Lanes, MAX_WIDTH, Task};

use crate::canvas::TILE_ROWS;
use crate::chunk::{Chunk, Mark};
use crate::draw::Scene;
use crate::outline::{Gradient, Outline};
use crate::solids::{self, Tile};
use crate::splat::{Mode, Splat};
use crate::texture::{Detail, Sampler, Sheet};
use crate::triangles::{Samples, fill};
use crate::wide::Wide;

/// In perspective, the level of detail is chosen afresh for each run of this many pixels.
const DETAIL_PIXELS: usize = 16;

/// Draws the chunks' splats and facets, in order, on one tile.
pub(crate) struct Rasterize<'a> {
    pub scene: &'a Scene<'a>,
    pub chunks: &'a [Chunk],
    pub index: usize,
    pub tile: Tile<'a>,
    /// Buffers that no thread is using.
    pub spare_samples: &'a Mutex<Vec<Samples>>,
}

impl Task for Rasterize<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(mut self) {
        let spare = self
            .spare_samples
            .lock()
            .ok()
            .and_then(|mut spare| spare.pop());
        let mut samples = spare.unwrap_or_default();
        for chunk in self.chunks {
            chunk.prefetch(self.index);
            for mark in chunk.in_tile(self.index) {
                let splat = match mark {
                    Mark::Splat(splat) => splat,
                    Mark::Facet(facet) => {
                        fill::<V>(facet, self.scene, self.index, &self.tile, &mut samples);
                        continue;
                    }
                };
                if !samples.is_merged() {
                    samples.merge::<V>(self.scene, &mut self.tile);
                }
                let plain = splat.outline.divisor.is_none()
                    && splat.depth.is_none()
                    && splat.mode == Mode::Over;
                match plain {
                    true => self.draw::<V, true>(splat),
                    false => self.draw::<V, false>(splat),
                }
            }
        }
        samples.merge::<V>(self.scene, &mut self.tile);
        if let Ok(mut spare) = self.spare_samples.lock() {
            spare.push(samples);
        }
    }
}

impl Rasterize<'_> {
    /// `PLAIN` promises no perspective, no depth and [`Mode::Over`].
    #[inline(always)]
    fn draw<V: Lanes, const PLAIN: bool>(&mut self, splat: &Splat) {
        let (outline, sheet) = (
            &splat.outline,
            &*self.scene.draws[splat.draw as usize].sheet,
        );
        let (top, tile_top) = (usize::from(outline.origin[1]), self.index * TILE_ROWS);
        let end = (tile_top + TILE_ROWS - top).min(outline.size[1].into());
        let rows = tile_top.saturating_sub(top)..end;
        match outline.divisor {
            Some(divisor) if !PLAIN && !splat.lookup.nearest => {
                for row in rows {
                    let columns = covered_columns(outline, row);
                    for start in columns.clone().step_by(DETAIL_PIXELS) {
                        let run = start..(start + DETAIL_PIXELS).min(columns.end);
                        let detail =
                            detail_at(splat, sheet, &divisor, (run.start + run.end) / 2, row);
                        let sampler = Sampler::new(sheet, detail, &splat.lookup);
                        self.shade::<V, false>(splat, &sampler, run, row);
                    }
                }
            }
            _ => {
                let sampler = Sampler::new(sheet, splat.detail, &splat.lookup);
                for row in rows {
                    self.shade::<V, PLAIN>(splat, &sampler, covered_columns(outline, row), row);
                }
            }
        }
    }

    /// Blends some pixels of a row, counted from the outline's top left.
    #[inline(always)]
    fn shade<V: Lanes, const PLAIN: bool>(
        &mut self,
        splat: &Splat,
        sampler: &Sampler,
        columns: Range<usize>,
        row: usize,
    ) {
        let (outline, format) = (&splat.outline, &self.scene.format);
        let (left, y) = (
            usize::from(outline.origin[0]),
            usize::from(outline.origin[1]) + row,
        );
        let row_start = y % TILE_ROWS * format.row_len();
        let pixels = &mut self.tile.colors[row_start..];
        let solids = self
            .tile
            .solids
            .as_deref()
            .filter(|_| !PLAIN)
            .map(|tile| &tile[row_start..]);
        let [red, green, blue, alpha] = splat.color;
        let color = [
            Wide::splat(red),
            Wide::splat(green),
            Wide::splat(blue),
            Wide::splat(alpha),
        ];
        let (row, last) = (float(row), Wide::splat(float(columns.end) - 1.0));
        let mut xs = Wide(V::lane_numbers().to_float()) + float(columns.start);
        let mut x = left + columns.start;
        while x < left + columns.end {
            let [left_edge, right_edge, top_edge, bottom_edge] = &outline.edges;
            let coverage =
                between(left_edge, right_edge, xs, row) * between(top_edge, bottom_edge, xs, row);
            let mut coverage = coverage.where_ordered(xs, last);
            let (mut u, mut v) = (
                outline.place[0].along(xs, row),
                outline.place[1].along(xs, row),
            );
            if !PLAIN && let Some(divisor) = outline.divisor {
                let divisor = divisor.along(xs, row);
                (u, v) = (u / divisor, v / divisor);
            }
            if !PLAIN && let Some([center, across, down]) = splat.depth {
                let depth =
                    (u.clamp(0.0, 1.0) - 0.5) * across + (v.clamp(0.0, 1.0) - 0.5) * down + center;
                coverage = coverage * visibility(self.scene, solids, splat, depth, [x, y]);
            }

            let mode = if PLAIN { Mode::Over } else { splat.mode };
            let (factors, light) = blend(mode, color, sampler.sample(u, v), coverage);
            for channel in 0..3 {
                let at = channel * format.stride + x;
                let blended = Wide::read(pixels, at) * factors[channel] + light[channel];
                blended.at_most(format.ceiling).write(pixels, at);
            }
            if splat.color[3] > 0.0 {
                let at = 3 * format.stride + x;
                (Wide::read(pixels, at) * factors[3]).write(pixels, at);
            }
            xs = xs + float(V::WIDTH);
            x += V::WIDTH;
        }
    }
}

/// For counts of pixels, which convert faster as `i32`.
#[inline(always)]
pub(crate) fn float(count: usize) -> f32 {
    count as i32 as f32
}

/// The share of each pixel that lies between two opposite edges.
#[inline(always)]
fn between<V: Lanes>(one: &Gradient, other: &Gradient, columns: Wide<V>, row: f32) -> Wide<V> {
    let (one, other) = (one.along(columns, row), other.along(columns, row));
    (one.at_most(1.0) + other.at_most(1.0) - 1.0).at_least(0.0)
}

/// The factors on the four values of a pixel, and the light to add after them.
#[inline(always)]
pub(crate) fn blend<V: Lanes>(
    mode: Mode,
    color: [Wide<V>; 4],
    texel: [Wide<V>; 4],
    coverage: Wide<V>,
) -> ([Wide<V>; 4], [Wide<V>; 3]) {
    let (cover, weight) = match mode {
        Mode::Cutout => {
            let cover = coverage.where_ordered(Wide::splat(0.5), texel[3] * color[3]);
            (cover, cover / texel[3].at_least(0.5))
        }
        _ => (texel[3] * coverage * color[3], coverage),
    };
    let light = [
        texel[0] * weight * color[0],
        texel[1] * weight * color[1],
        texel[2] * weight * color[2],
    ];
    let rest = 1.0 - cover;
    if mode != Mode::Multiply {
        return ([rest; 4], light);
    }
    // On a transparent background, the darkening shows as a shadow.
    let shadow = ((light[0] + light[1] + light[2]) / 3.0 + rest).at_most(1.0);
    (
        [light[0] + rest, light[1] + rest, light[2] + rest, shadow],
        [Wide::splat(0.0); 3],
    )
}

/// How much shows of what lies at `depth`, for the pixels from (x, y) on. `solids` starts at that row.
#[inline(always)]
fn visibility<V: Lanes>(
    scene: &Scene,
    solids: Option<&[f32]>,
    splat: &Splat,
    depth: Wide<V>,
    [x, y]: [usize; 2],
) -> Wide<V> {
    let (near, far) = (
        Wide::splat(scene.view.near as f32),
        Wide::splat(scene.view.far as f32),
    );
    let in_range = Wide::splat(1.0)
        .where_ordered(near, depth)
        .where_ordered(depth, far);
    let soft = scene.draws[splat.draw as usize].style.soft;
    match (solids, scene.depth) {
        (Some(solids), _) => {
            let [nearer, farther, share] = solids::layers(solids, x, scene.format.stride);
            in_range * shown(depth, farther, soft).lerp(shown(depth, nearer, soft), share)
        }
        (None, Some(buffer)) => {
            in_range * shown(depth, Wide::read(buffer, y * scene.format.width + x), soft)
        }
        (None, None) => in_range,
    }
}

/// How much shows of what lies at `depth`, given the depth of the scene and a `soft` distance.
#[inline(always)]
pub(crate) fn shown<V: Lanes>(depth: Wide<V>, scene: Wide<V>, soft: f32) -> Wide<V> {
    match soft > 0.0 {
        true => ((scene - depth) / soft).clamp(0.0, 1.0),
        false => Wide::splat(1.0).where_ordered(depth, scene),
    }
}

/// The columns of a row outside which the outline covers nothing.
#[inline(always)]
fn covered_columns(outline: &Outline, row: usize) -> Range<usize> {
    let width = usize::from(outline.size[0]);
    if width <= MAX_WIDTH {
        return 0..width;
    }
    let (mut start, mut end) = (0.0, float(width));
    for edge in &outline.edges {
        let crossing = -edge.at(0.0, float(row)) / edge.per_column;
        if edge.per_column > 0.0 && crossing + 1.0 > start {
            start = crossing + 1.0;
        } else if edge.per_column < 0.0 && crossing + 1.0 < end {
            end = crossing + 1.0;
        }
    }
    usize::from(start as u16)..usize::from(end as u16)
}

/// The level of detail at one pixel of a splat in perspective.
#[inline(always)]
fn detail_at(
    splat: &Splat,
    sheet: &Sheet,
    divisor: &Gradient,
    column: usize,
    row: usize,
) -> [Detail; 2] {
    let (column, row) = (float(column), float(row));
    let weight = divisor.at(column, row);
    [0, 1].map(|axis| {
        let gradient = &splat.outline.place[axis];
        let place = gradient.at(column, row) / weight;
        let per_column = (gradient.per_column - place * divisor.per_column) / weight;
        let per_row = (gradient.per_row - place * divisor.per_row) / weight;
        let per_pixel = (per_column * per_column + per_row * per_row).sqrt();
        let pixels = 1.0 / (per_pixel * splat.lookup.scale[axis].abs());
        Detail::new(sheet.texels[axis], pixels, false)
    })
}
