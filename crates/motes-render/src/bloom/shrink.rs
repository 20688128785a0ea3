//! From the canvas or a layer to a layer of half its size.

use std::ops::Range;

use motes_simd::{Lanes, MAX_WIDTH, Task};

use super::Layer;
use crate::canvas::{Canvas, Format, TILE_ROWS};
use crate::wide::Wide;

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Canvas(&'a Canvas),
    Layer(&'a Layer),
}

impl Source<'_> {
    /// The columns that the light in these rows reaches, with an even start.
    fn reach(self, rows: Range<usize>) -> Range<usize> {
        match self {
            Self::Canvas(canvas) => match canvas.drawn(rows) {
                drawn if drawn.is_empty() => drawn,
                Range { start, end } => {
                    start.saturating_sub(MAX_WIDTH)..(end + MAX_WIDTH).min(canvas.format.width)
                }
            },
            Self::Layer(layer) => 0..layer.width,
        }
    }

    /// Writes some columns of row `y` to three runs, from the second float of each. Beyond the
    /// picture there is no light.
    #[inline(always)]
    fn fetch<V: Lanes>(self, y: usize, columns: Range<usize>, runs: &mut [f32]) {
        match self {
            Self::Canvas(canvas) if y < canvas.format.height => {
                glow::<V>(&canvas.format, canvas.row(y), columns, runs);
            }
            Self::Layer(layer) if y < layer.height => {
                let runs = runs.chunks_exact_mut(runs.len() / 3);
                for (to, from) in runs.zip(layer.row(y).chunks_exact(layer.width)) {
                    to[1..=columns.len()].copy_from_slice(&from[columns.clone()]);
                }
            }
            _ => runs.fill(0.0),
        }
    }
}

/// The light that the particles give off along a row of the canvas.
#[inline(always)]
fn glow<V: Lanes>(format: &Format, row: &[f32], columns: Range<usize>, runs: &mut [f32]) {
    let (row, stride) = (&row[columns.start..], runs.len() / 3);
    for x in (0..columns.len()).step_by(V::WIDTH) {
        let uncovered = Wide::<V>::read(row, 3 * format.stride + x);
        let mut light = [uncovered; 3];
        for (channel, light) in light.iter_mut().enumerate() {
            let all = Wide::read(row, channel * format.stride + x);
            *light = (all - uncovered * format.background[channel]).at_least(0.0);
        }
        let peak = light[0].max(light[1]).max(light[2]);
        let share = ((peak - (1.0 - uncovered)) / peak).at_least(0.0);
        for (channel, &light) in light.iter().enumerate() {
            (light * share).write(runs, channel * stride + x + 1);
        }
    }
    for channel in 0..3 {
        runs[channel * stride + columns.len() + 1..][..2].fill(0.0);
    }
}

/// Fills a tile of a layer from the picture of twice its size, with weights of 1, 3, 3, 1.
pub(super) struct Shrink<'a> {
    pub source: Source<'a>,
    pub index: usize,
    pub tile: &'a mut [f32],
    pub width: usize,
    pub scratch: &'a mut Vec<f32>,
}

impl Task for Shrink<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (source, top) = (self.source, self.index * TILE_ROWS);
        let from = source.reach((2 * top).saturating_sub(1)..2 * (top + TILE_ROWS) + 1);
        let to = from.start / 2..from.end.div_ceil(2);
        let stride = 2 * to.len() + 2 + MAX_WIDTH;
        self.scratch.clear();
        self.scratch.resize(4 * 3 * stride, 0.0);
        let (upper, lower) = self.scratch.split_at_mut(2 * 3 * stride);
        let (mut upper, mut lower) = (
            upper.split_at_mut(3 * stride),
            lower.split_at_mut(3 * stride),
        );
        source.fetch::<V>((2 * top).wrapping_sub(1), from.clone(), upper.0);
        source.fetch::<V>(2 * top, from.clone(), upper.1);
        for (row, y) in self.tile.chunks_exact_mut(3 * self.width).zip(top..) {
            source.fetch::<V>(2 * y + 1, from.clone(), lower.0);
            source.fetch::<V>(2 * y + 2, from.clone(), lower.1);
            let below = lower.0.iter().zip(&*lower.1);
            for ((a, b), (c, d)) in upper.0.iter_mut().zip(&*upper.1).zip(below) {
                *a = (*a + d) + 3.0 * (b + c);
            }
            let runs = row.chunks_exact_mut(self.width);
            for (run, sums) in runs.zip(upper.0.chunks_exact(stride)) {
                let (pairs, _) = sums.as_chunks::<2>();
                let fours = pairs.iter().zip(&pairs[1..]);
                for (value, ([a, b], [c, d])) in run[to.clone()].iter_mut().zip(fours) {
                    *value = ((a + d) + 3.0 * (b + c)) / 64.0;
                }
                run[..to.start].fill(0.0);
                run[to.end..].fill(0.0);
            }
            std::mem::swap(&mut upper, &mut lower);
        }
    }
}
