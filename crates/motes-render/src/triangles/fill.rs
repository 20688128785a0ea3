//! Blending a facet into the samples of a tile.
//!
//! The pixels that it covers are queued, from all its rows, so that they fill the vectors that shade
//! them. As with splats, a pixel's value never depends on which pixels share its vector.

use std::ops::Range;

use glam::DVec2;
use motes_simd::Lanes;

use super::rows::{self, Row};
use super::samples::{DEPTH, WHOLE};
use super::shader::{Points, QUEUE, Shaded, shade};
use super::{Facet, SAMPLE_X, SAMPLE_Y, SAMPLES, Samples};
use crate::blend::shown;
use crate::canvas::{TILE_ROWS, Tile};
use crate::draw::Scene;
use crate::outline::Gradient;
use crate::texture::Detail;
use crate::wide::{Wide, float};

/// Where the level of detail varies, it is chosen afresh at each multiple of this many columns.
const DETAIL_PIXELS: usize = 8;
/// The most pixels that are queued at once. The queue is drawn when it has this many.
const RUN: usize = QUEUE / 2;
/// In a narrower row, too few pixels are wholly covered for it to pay to leave them whole.
const WIDE_ROW: usize = 6;

/// A bit for each sample.
const ALL_SAMPLES: usize = (1 << SAMPLES) - 1;

/// For each set of samples, their mean place. It is within any triangle that covers them.
static CENTROIDS: [[f32; 2]; ALL_SAMPLES + 1] = {
    let (mut centroids, mut set) = ([[0.0; 2]; ALL_SAMPLES + 1], 1);
    while set <= ALL_SAMPLES {
        let (mut x, mut y, mut sample) = (0.0, 0.0, 0);
        while sample < SAMPLES {
            if set >> sample & 1 == 1 {
                (x, y) = (x + SAMPLE_X[sample], y + SAMPLE_Y[sample]);
            }
            sample += 1;
        }
        let share = 1.0 / set.count_ones() as f32;
        centroids[set] = [x * share, y * share];
        set += 1;
    }
    centroids
};

/// A pixel that waits to be shaded.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Waiting {
    /// How much of the facet shows in each sample.
    shares: [f32; SAMPLES],
    /// Its depth in each, if that is tested.
    depths: [f32; SAMPLES],
    /// The pixel's offset in the tile, and its place among the [`Samples`].
    at: u32,
    place: u32,
}

/// Room to draw facets in.
#[derive(Default)]
pub(crate) struct Brush {
    rows: [Row; TILE_ROWS],
    queue: Queue,
    pub samples: Samples,
}

struct Queue {
    count: usize,
    waiting: [Waiting; QUEUE],
    points: Points,
    shaded: Shaded,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            count: 0,
            waiting: [Waiting::default(); QUEUE],
            points: Points::BLANK,
            shaded: Shaded::BLANK,
        }
    }
}

impl Brush {
    #[inline(always)]
    pub fn draw<V: Lanes>(&mut self, facet: &Facet, scene: &Scene, tile: &mut Tile) {
        let sheet = &*scene.draws[facet.finish.draw as usize].sheet;
        let Self {
            rows,
            queue,
            samples,
        } = self;
        let tests_depth = scene.hides || facet.depth_range[1] > scene.view.far as f32;
        let mut detail = facet.detail.unwrap_or_default();
        let step = if facet.detail.is_some() {
            RUN
        } else {
            DETAIL_PIXELS
        };
        samples.fit(tile);
        for row in rows::find::<V>(facet, tile.index, scene.format.width, rows) {
            tile.drawn.include(row.columns.clone());
            let mut start = row.columns.start;
            while start < row.columns.end {
                let end = (start / DETAIL_PIXELS * DETAIL_PIXELS + step).min(row.columns.end);
                let mut wanted = detail;
                if facet.detail.is_none() {
                    let middle = DVec2::new(float(start + end).into(), float(2 * row.y + 1).into());
                    wanted = facet.detail_at(middle / 2.0, sheet);
                }
                if queue.count >= RUN || wanted != detail {
                    queue.flush::<V>(facet, detail, scene, tile, samples);
                    detail = wanted;
                }
                match tests_depth {
                    true => queue.cover::<V, true>(facet, row, start..end, scene, tile, samples),
                    false => queue.cover::<V, false>(facet, row, start..end, scene, tile, samples),
                }
                start = end;
            }
        }
        queue.flush::<V>(facet, detail, scene, tile, samples);
    }
}

impl Queue {
    /// Queues the pixels in which the facet shows, among some columns of a row.
    #[inline(always)]
    fn cover<V: Lanes, const TESTS_DEPTH: bool>(
        &mut self,
        facet: &Facet,
        row: &Row,
        columns: Range<usize>,
        scene: &Scene,
        tile: &Tile,
        samples: &mut Samples,
    ) {
        let gradient = |plane: usize| Gradient {
            per_column: facet.planes[plane].x as f32,
            per_row: facet.planes[plane].y as f32,
            start: row.starts[plane],
        };
        let (divisor, depth, [starts @ .., _]) = (gradient(0), gradient(3), row.starts);
        let soft = scene.draws[facet.finish.draw as usize].style.soft;
        let (far, row_start) = (
            scene.view.far as f32,
            row.y % TILE_ROWS * scene.format.row_len(),
        );
        let may_stay_whole = !TESTS_DEPTH && row.columns.len() >= WIDE_ROW;
        let mut count = self.count;
        for x in columns {
            let (mut shares, column) = ([0.0; SAMPLES], float(x - row.columns.start));
            let (own, mut covered) = (V::splat_f32(float(x)), 0);
            for sample in (0..SAMPLES).step_by(V::WIDTH) {
                let first = V::read_f32(&row.spans[0][sample..]);
                let inside = first
                    .fle(own)
                    .and(own.flt(V::read_f32(&row.spans[1][sample..])));
                Wide::splat(1.0).only(inside).write(&mut shares, sample);
                covered |= (inside.bitmask() as usize) << sample;
            }
            if covered == 0 {
                continue;
            }
            let mut place = samples.place(row_start + x);
            if place == WHOLE && !(may_stay_whole & (covered == ALL_SAMPLES)) {
                place = samples.split::<V>(scene, tile, [x, row.y]);
            }
            let (waiting, mut shows) = (&mut self.waiting[count], !TESTS_DEPTH);
            if TESTS_DEPTH {
                let pixel = &samples.pixels[place as usize];
                for sample in (0..SAMPLES).step_by(V::WIDTH) {
                    let xs = Wide::<V>::read(&SAMPLE_X, sample) + column;
                    let ys = Wide::read(&SAMPLE_Y, sample);
                    let own = depth.within(xs, ys) / divisor.within(xs, ys);
                    let own = own.clamp(facet.depth_range[0], facet.depth_range[1]);
                    let share =
                        Wide::read(&shares, sample) * shown(own, pixel.get(DEPTH, sample), soft);
                    let share = share.where_ordered(own, Wide::splat(far));
                    share.write(&mut shares, sample);
                    own.write(&mut waiting.depths, sample);
                    shows |= share.any_positive();
                }
            }
            (waiting.shares, waiting.at, waiting.place) = (shares, (row_start + x) as u32, place);
            let [right, down] = CENTROIDS[covered & ALL_SAMPLES];
            self.points.set(count, [column + right, down], starts);
            // One that is hidden is written over.
            count += usize::from(shows);
        }
        self.count = count;
    }

    /// Shades the pixels in the queue, and blends them.
    #[inline(always)]
    fn flush<V: Lanes>(
        &mut self,
        facet: &Facet,
        detail: [Detail; 2],
        scene: &Scene,
        tile: &mut Tile,
        samples: &mut Samples,
    ) {
        let count = std::mem::take(&mut self.count);
        if count == 0 {
            return;
        }
        let sheet = &*scene.draws[facet.finish.draw as usize].sheet;
        shade::<V>(facet, sheet, detail, &self.points, count, &mut self.shaded);
        let (stride, ceiling) = (scene.format.stride, scene.format.ceiling);
        for (index, waiting) in self.waiting[..count].iter().enumerate() {
            let (factors, light) = self.shaded.get(index);
            if waiting.place == WHOLE {
                let values = &mut tile.colors[waiting.at as usize..];
                for channel in 0..3 {
                    let after = values[channel * stride] * factors[channel] + light[channel];
                    values[channel * stride] = if after < ceiling { after } else { ceiling };
                }
                values[3 * stride] *= factors[3];
                continue;
            }
            let pixel = &mut samples.pixels[waiting.place as usize];
            for sample in (0..SAMPLES).step_by(V::WIDTH) {
                let share = Wide::<V>::read(&waiting.shares, sample);
                for channel in 0..4 {
                    let mut after =
                        pixel.get(channel, sample) * (share * factors[channel] + (1.0 - share));
                    if channel < 3 {
                        after = (after + share * light[channel]).at_most(ceiling);
                    }
                    pixel.set(channel, sample, after);
                }
                if facet.finish.solid && factors[3] < 0.5 {
                    // A mask is NaN, which `min` passes over. A select would be compiled to a masked
                    // store, which is very slow on AMD's CPUs.
                    let own = Wide::<V>::read(&waiting.depths, sample)
                        .0
                        .or(share.0.fle(V::splat(0)));
                    pixel.set(DEPTH, sample, Wide(own).min(pixel.get(DEPTH, sample)));
                }
            }
        }
    }
}
