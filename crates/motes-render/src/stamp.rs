//! Blending a splat into a tile.
//!
//! Vectors of pixels go through short loops in turn: to find their coverage, to fetch their texels,
//! and to be blended. One loop for all that would be too long for a CPU to overlap its turns.

use motes_core::Factor;
use motes_simd::Lanes;

use crate::blend::{blend, factor, shown};
use crate::canvas::{TILE_ROWS, Tile};
use crate::draw::Scene;
use crate::outline::Gradient;
use crate::paint::own_factors;
use crate::runs::{Run, Runs};
use crate::solids;
use crate::splat::{Mode, Splat};
use crate::texture::{Footprint, Sampler};
use crate::wide::{Wide, float};

/// The most vectors in a run. Fragments are blended once there are this many.
const BATCH: usize = 32;

/// A vector of pixels that waits to be blended.
#[derive(Clone, Copy)]
struct Fragment<V> {
    /// Where it starts in the tile.
    at: u32,
    coverage: Wide<V>,
    footprint: Footprint<V>,
}

/// Room to draw splats in.
pub(crate) struct Stamp<V>([Fragment<V>; 2 * BATCH]);

impl<V: Lanes> Stamp<V> {
    #[inline(always)]
    pub fn new() -> Self {
        let blank = Fragment {
            at: 0,
            coverage: Wide::splat(0.0),
            footprint: Footprint::blank(),
        };
        Self([blank; 2 * BATCH])
    }

    #[inline(always)]
    pub fn draw(&mut self, splat: &Splat, scene: &Scene, tile: &mut Tile) {
        let sheet = &*scene.draws[splat.draw as usize].sheet;
        let plain = splat.outline.divisor.is_none() && splat.depth.is_none();
        let left = usize::from(splat.outline.origin[0]);
        (tile.drawn).include(left..left + usize::from(splat.outline.size[0]));
        let mut runs = Runs::new::<V>(splat, sheet, tile.index, BATCH * V::WIDTH);
        let mut next = runs.next::<V>();
        while let Some(Run { detail, .. }) = next {
            let sampler = Sampler::new(sheet, detail, &splat.lookup);
            let mut count = 0;
            while let Some(run) = next.as_ref().filter(|run| run.detail == detail)
                && count < BATCH
            {
                let room = &mut self.0[count..];
                count += match plain {
                    true => cover::<V, true>(splat, scene, tile, &sampler, run, room),
                    false => cover::<V, false>(splat, scene, tile, &sampler, run, room),
                };
                next = runs.next::<V>();
            }
            let (fragments, colors) = (&mut self.0[..count], &mut *tile.colors);
            if let Some(factors) = own_factors(scene.draws[splat.draw as usize].style) {
                paint_by_factors(splat, factors, scene, &sampler, fragments, colors);
                continue;
            }
            if !(sheet.white && splat.mode == Mode::Over) {
                paint::<V, false, false>(splat, scene, &sampler, fragments, colors);
                continue;
            }
            for fragment in &mut *fragments {
                fragment.coverage = sampler.white(&fragment.footprint) * fragment.coverage;
            }
            match splat.color[3] > 0.0 {
                true => paint::<V, true, false>(splat, scene, &sampler, fragments, colors),
                false => paint::<V, true, true>(splat, scene, &sampler, fragments, colors),
            }
        }
    }
}

/// Puts the fragments of a run in `room`, and counts them. `PLAIN` promises no perspective and no
/// depth.
#[inline(always)]
fn cover<V: Lanes, const PLAIN: bool>(
    splat: &Splat,
    scene: &Scene,
    tile: &Tile,
    sampler: &Sampler,
    run: &Run,
    room: &mut [Fragment<V>],
) -> usize {
    let outline = splat.outline;
    let (left, top) = (
        usize::from(outline.origin[0]),
        usize::from(outline.origin[1]),
    );
    let (y, row) = (top + run.row, float(run.row));
    let row_start = y % TILE_ROWS * scene.format.row_len();
    let solids = tile.solids.as_deref().filter(|_| !PLAIN);
    let solids = solids.map(|solids| &solids[row_start..]);
    let last = Wide::splat(float(run.columns.end) - 1.0);
    let (mut xs, mut x) = (
        Wide::counting_from(run.columns.start),
        left + run.columns.start,
    );
    let mut count = 0;
    while x < left + run.columns.end {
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
            coverage = coverage * visibility(scene, solids, splat, depth, [x, y]);
        }
        room[count] = Fragment {
            at: (row_start + x) as u32,
            coverage,
            footprint: sampler.on_sprite(u, v),
        };
        // One that is hidden is written over.
        count += usize::from(PLAIN || coverage.any_positive());
        xs = xs + float(V::WIDTH);
        x += V::WIDTH;
    }
    count
}

/// Blends fragments into a tile's `colors`. `SIMPLE` promises [`Mode::Over`], and that the coverage
/// includes the texel. `ADDS` promises that the splat has no alpha either.
#[inline(always)]
fn paint<V: Lanes, const SIMPLE: bool, const ADDS: bool>(
    splat: &Splat,
    scene: &Scene,
    sampler: &Sampler,
    fragments: &[Fragment<V>],
    colors: &mut [f32],
) {
    let [red, green, blue, alpha] = splat.color;
    let color = [
        Wide::splat(red),
        Wide::splat(green),
        Wide::splat(blue),
        Wide::splat(alpha),
    ];
    let mode = if SIMPLE { Mode::Over } else { splat.mode };
    // Sums of 32-bit numbers cannot overflow, which saves most checks of bounds.
    let (stride, ceiling) = (scene.format.stride as u32 as usize, scene.format.ceiling);
    for fragment in fragments {
        let texel = match SIMPLE {
            true => [Wide::splat(1.0); 4],
            false => sampler.texel(&fragment.footprint),
        };
        let (factors, light) = blend(mode, color, texel, fragment.coverage);
        let at = fragment.at as usize;
        let pixels = &mut colors[at..at + 3 * stride + V::WIDTH];
        for channel in 0..3 {
            let before = Wide::read(pixels, channel * stride);
            let kept = if ADDS {
                before
            } else {
                before * factors[channel]
            };
            ((kept + light[channel]).at_most(ceiling)).write(pixels, channel * stride);
        }
        if !ADDS && (SIMPLE || alpha > 0.0) {
            (Wide::read(pixels, 3 * stride) * factors[3]).write(pixels, 3 * stride);
        }
    }
}

/// Blends fragments into a tile's `colors` as a GPU would.
#[inline(always)]
fn paint_by_factors<V: Lanes>(
    splat: &Splat,
    factors: [Factor; 2],
    scene: &Scene,
    sampler: &Sampler,
    fragments: &[Fragment<V>],
    colors: &mut [f32],
) {
    let (stride, ceiling) = (scene.format.stride, scene.format.ceiling);
    for fragment in fragments {
        let (texel, share) = (
            sampler.texel(&fragment.footprint),
            fragment.coverage * splat.strength,
        );
        let (alpha, pixels) = (
            texel[3] * splat.color[3],
            &mut colors[fragment.at as usize..],
        );
        for (channel, (&texel, color)) in texel[..3].iter().zip(splat.color).enumerate() {
            let (source, before) = (texel * color, Wide::read(pixels, channel * stride));
            let after = source * factor(factors[0], source, alpha, before)
                + before * factor(factors[1], source, alpha, before);
            before
                .lerp(after.clamp(0.0, ceiling), share)
                .write(pixels, channel * stride);
        }
        // Only factors that treat all colours alike can be said to cover the background.
        if let [Some(_), Some([constant, slope])] = factors.map(Factor::by_alpha) {
            let kept = Wide::splat(1.0).lerp(alpha * slope + constant, share);
            (Wide::read(pixels, 3 * stride) * kept).write(pixels, 3 * stride);
        }
    }
}

/// The share of each pixel that lies between two opposite edges.
#[inline(always)]
fn between<V: Lanes>(one: &Gradient, other: &Gradient, columns: Wide<V>, row: f32) -> Wide<V> {
    let (one, other) = (one.along(columns, row), other.along(columns, row));
    (one.at_most(1.0) + other.at_most(1.0) - 1.0).at_least(0.0)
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
