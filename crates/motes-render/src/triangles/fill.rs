//! Blending a facet into the samples of a tile.
//!
//! As with splats, a pixel's value never depends on which pixels share its vector.

use glam::{DVec2, DVec3};
use motes_simd::Lanes;

use super::samples::{BLOCK, Block, DEPTH};
use super::{Facet, SAMPLE_X, SAMPLE_Y, SAMPLES, Samples};
use crate::canvas::TILE_ROWS;
use crate::draw::Scene;
use crate::outline::Gradient;
use crate::raster::{blend, float, shown};
use crate::solids::Tile;
use crate::texture::{Detail, Lookup, Sampler, Sheet};
use crate::wide::Wide;

/// Draws a facet on the tile of this `index`.
#[inline(always)]
pub(crate) fn fill<V: Lanes>(
    facet: &Facet,
    scene: &Scene,
    index: usize,
    tile: &Tile,
    samples: &mut Samples,
) {
    let draw = &scene.draws[facet.finish.draw as usize];
    let (sheet, slopes, far) = (&*draw.sheet, facet.slopes(), scene.view.far as f32);
    let mut brush = Brush {
        facet,
        far,
        ceiling: scene.format.ceiling,
        tests_depth: scene.depth.is_some() || tile.solids.is_some() || facet.depth_range[1] > far,
        soft: draw.style.soft,
        samplers: None,
    };
    let mut detail = None;
    let top = index * TILE_ROWS;
    for y in facet.rows.start.max(top)..facet.rows.end.min(top + TILE_ROWS) {
        let Some(row) = Row::new(facet, y, &slopes, scene.format.width) else {
            continue;
        };
        for left in (row.start / BLOCK * BLOCK..row.end).step_by(BLOCK) {
            let (start, end) = (left.max(row.start), (left + BLOCK).min(row.end));
            let wanted = facet.detail.unwrap_or_else(|| {
                let middle = DVec2::new((start + end) as f64 / 2.0, y as f64 + 0.5);
                facet.detail_at(middle, sheet)
            });
            if detail.replace(wanted) != Some(wanted) {
                brush.samplers = Some(Samplers::new(facet, sheet, wanted));
            }
            let block = samples.block::<V>(scene, tile, y, left);
            for x in (start / V::WIDTH * V::WIDTH..end).step_by(V::WIDTH) {
                brush.paint::<V>(&row, x, block);
            }
        }
    }
}

/// A facet's part of one row of pixels.
struct Row {
    /// As [`Facet::spans`].
    spans: [[f32; SAMPLES]; 2],
    /// The columns in which any sample is covered.
    start: usize,
    end: usize,
    /// The facet's planes, from the top left of the first of those pixels.
    planes: [Gradient; 4],
}

impl Row {
    #[inline(always)]
    fn new(facet: &Facet, y: usize, slopes: &[f64; 3], width: usize) -> Option<Self> {
        let spans = facet.spans(y, slopes, width);
        let (mut start, mut end) = (f32::MAX, 0.0);
        for (&first, &past) in spans[0].iter().zip(&spans[1]) {
            if first < past {
                (start, end) = (first.min(start), past.max(end));
            }
        }
        let origin = DVec3::new(start.into(), float(y).into(), 1.0);
        (start < end).then(|| Self {
            spans,
            start: start as usize,
            end: end as usize,
            planes: facet.planes.map(|plane| Gradient {
                per_column: plane.x as f32,
                per_row: plane.y as f32,
                start: plane.dot(origin) as f32,
            }),
        })
    }
}

/// How a facet reads its sheet.
struct Samplers<'a> {
    first: Sampler<'a>,
    /// For the other corners, if their frames differ.
    others: Option<[Sampler<'a>; 2]>,
}

impl<'a> Samplers<'a> {
    fn new(facet: &Facet, sheet: &'a Sheet, detail: [Detail; 2]) -> Self {
        let [first, second, third] = facet.frames;
        let sampler = |frame| {
            Sampler::new(
                sheet,
                detail,
                &Lookup::new(sheet, frame, facet.finish.nearest),
            )
        };
        let differ = sheet.frame_count > 1 && (first != second || first != third);
        Self {
            first: sampler(first),
            others: differ.then(|| [second, third].map(sampler)),
        }
    }
}

struct Brush<'a> {
    facet: &'a Facet,
    far: f32,
    ceiling: f32,
    tests_depth: bool,
    soft: f32,
    samplers: Option<Samplers<'a>>,
}

impl Brush<'_> {
    /// Draws one vector of pixels, from column `x` on.
    #[inline(always)]
    fn paint<V: Lanes>(&self, row: &Row, x: usize, block: &mut Block) {
        let (facet, lane) = (self.facet, x % BLOCK);
        let xs = Wide(V::lane_numbers().to_float()) + float(x);
        let columns = xs - float(row.start);
        let [divisor, second, third, depth] = &row.planes;

        let zero = Wide::<V>::splat(0.0);
        let (mut shares, mut depths) = ([zero; SAMPLES], [zero; SAMPLES]);
        let (mut count, mut sum_x, mut sum_y, mut total) = (zero, zero, zero, zero);
        for sample in 0..SAMPLES {
            let [first, past] = [row.spans[0][sample], row.spans[1][sample]];
            let inside = V::splat_f32(first)
                .fle(xs.0)
                .and(xs.0.flt(V::splat_f32(past)));
            let (sample_x, sample_y) = (SAMPLE_X[sample], SAMPLE_Y[sample]);
            let mut share = Wide::splat(1.0).only(inside);
            (count, sum_x, sum_y) = (
                count + share,
                sum_x + share * sample_x,
                sum_y + share * sample_y,
            );
            if self.tests_depth {
                let columns = columns + sample_x;
                let own = depth.along(columns, sample_y) / divisor.along(columns, sample_y);
                let own = own.clamp(facet.depth_range[0], facet.depth_range[1]);
                let behind = Wide::read(&block.0[sample][DEPTH], lane);
                share = (share * shown(own, behind, self.soft))
                    .where_ordered(own, Wide::splat(self.far));
                depths[sample] = own;
            }
            (shares[sample], total) = (share, total + share);
        }
        if zero.0.flt(total.0).bitmask() == 0 {
            return;
        }

        // At the mean of the covered samples, which is always within the triangle.
        let per_count = 1.0 / count.at_least(1.0);
        let (columns, down) = (columns + sum_x * per_count, sum_y * per_count);
        let per_weight = 1.0 / divisor.within(columns, down);
        let second = (second.within(columns, down) * per_weight).clamp(0.0, 1.0);
        let third = (third.within(columns, down) * per_weight)
            .at_least(0.0)
            .min(1.0 - second);
        let (factors, light) = self.shade([second, third]);

        for (sample, values) in block.0.iter_mut().enumerate() {
            let share = shares[sample];
            let touched = zero.0.flt(share.0);
            for channel in 0..4 {
                let before = Wide::read(&values[channel], lane);
                let mut after = before * (factors[channel] * share + (1.0 - share));
                if channel < 3 {
                    after = (after + light[channel] * share).at_most(self.ceiling);
                }
                Wide(V::select(touched, after.0, before.0)).write(&mut values[channel], lane);
            }
            if facet.finish.solid {
                let kept = touched.and(factors[3].0.flt(V::splat_f32(0.5)));
                let before = Wide::<V>::read(&values[DEPTH], lane);
                Wide(V::select(kept, depths[sample].0, before.0)).write(&mut values[DEPTH], lane);
            }
        }
    }

    /// As [`blend`], at these shares of the second and third corners.
    #[inline(always)]
    fn shade<V: Lanes>(&self, shares: [Wide<V>; 2]) -> ([Wide<V>; 4], [Wide<V>; 3]) {
        let facet = self.facet;
        let ([u, v], [width, drawn]) = (mix(&facet.uvs, shares), mix(&facet.widths, shares));
        let (v, dimming) = (v / drawn, (width / drawn).clamp(0.0, 1.0));
        let mut color = mix(&facet.colors, shares);
        for channel in &mut color {
            *channel = channel.at_least(0.0);
        }
        let samplers = self.samplers.as_ref().expect("set before each block");
        let mut texel = samplers.first.sample_frame(u, v);
        if let Some(others) = &samplers.others {
            let first = texel;
            for (other, share) in others.iter().zip(shares) {
                let other = other.sample_frame(u, v);
                for channel in 0..4 {
                    texel[channel] = (texel[channel] + (other[channel] - first[channel]) * share)
                        .clamp(0.0, 1.0);
                }
            }
        }
        color[3] = color[3].at_most(1.0);

        blend(facet.finish.mode, color, texel, dimming)
    }
}

/// What the corners' values come to, at these shares of the second and third.
#[inline(always)]
fn mix<V: Lanes, const N: usize>(
    [a, b, c]: &[[f32; N]; 3],
    [second, third]: [Wide<V>; 2],
) -> [Wide<V>; N] {
    let mut values = [second; N];
    for (index, value) in values.iter_mut().enumerate() {
        *value = second * (b[index] - a[index]) + third * (c[index] - a[index]) + a[index];
    }
    values
}
