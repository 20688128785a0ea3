//! The pixels that a splat covers in one tile, as runs along its rows.

use std::ops::Range;

use motes_simd::{Lanes, MAX_WIDTH};

use crate::canvas::TILE_ROWS;
use crate::outline::{Gradient, Outline};
use crate::splat::Splat;
use crate::texture::{Detail, Sheet};
use crate::wide::{Wide, float};

/// In perspective, the level of detail is chosen afresh for each run of this many pixels.
const DETAIL_PIXELS: usize = 16;

/// Pixels that have one level of detail, counted from the outline's top left.
pub(crate) struct Run {
    pub row: usize,
    pub columns: Range<usize>,
    pub detail: [Detail; 2],
}

/// The first run of each row, then the second of each, and so on. In that order, vectors work out
/// the levels of detail of many rows at once.
pub(crate) struct Runs<'a> {
    splat: &'a Splat,
    sheet: &'a Sheet,
    /// Present if the level of detail varies.
    divisor: Option<&'a Gradient>,
    longest: u32,
    /// The first of the outline's rows in the tile, and how many there are.
    top: usize,
    count: usize,
    /// For each of those, the first column of its present run, and the one past its last run.
    spans: [[u32; TILE_ROWS]; 2],
    /// A bit for each row whose present run is yet to be given.
    waiting: u32,
    /// Whether any row has a run after that.
    more: bool,
    /// For each axis, the [`Detail::steps`] of the present runs.
    steps: [[u32; TILE_ROWS]; 2],
}

impl<'a> Runs<'a> {
    /// Those in the tile of this `index`, of at most `longest` pixels each.
    #[inline(always)]
    pub fn new<V: Lanes>(splat: &'a Splat, sheet: &'a Sheet, index: usize, longest: usize) -> Self {
        let outline = &splat.outline;
        let (first, tile_top) = (usize::from(outline.origin[1]), index * TILE_ROWS);
        let top = tile_top.saturating_sub(first);
        let count = (tile_top + TILE_ROWS - first).min(outline.size[1].into()) - top;
        let divisor = outline.divisor.as_ref().filter(|_| !splat.lookup.nearest);
        debug_assert!(longest >= DETAIL_PIXELS);
        let mut runs = Self {
            splat,
            sheet,
            divisor,
            longest: divisor.map_or(longest, |_| DETAIL_PIXELS) as u32,
            top,
            count,
            spans: spans::<V>(outline, top, count),
            waiting: 0,
            more: false,
            steps: [[0; TILE_ROWS]; 2],
        };
        runs.advance::<V>(0);
        runs
    }

    #[inline(always)]
    pub fn next<V: Lanes>(&mut self) -> Option<Run> {
        if self.waiting == 0 {
            if !self.more {
                return None;
            }
            self.advance::<V>(self.longest);
        }
        let row = self.waiting.trailing_zeros() as usize % TILE_ROWS;
        self.waiting &= self.waiting - 1;
        let start = self.spans[0][row];
        let detail = |axis: usize| Detail::of_step(self.steps[axis][row]);
        Some(Run {
            row: self.top + row,
            columns: start as usize..(start + self.longest).min(self.spans[1][row]) as usize,
            detail: match self.divisor {
                Some(_) => [detail(0), detail(1)],
                None => self.splat.detail,
            },
        })
    }

    /// Moves the start of each row's run on by some `columns`.
    #[inline(always)]
    fn advance<V: Lanes>(&mut self, columns: u32) {
        let (mut waiting, mut more) = (0, 0);
        for row in (0..self.count).step_by(V::WIDTH) {
            let start = V::read(&self.spans[0][row..]).iadd(V::splat(columns));
            let past = V::read(&self.spans[1][row..]);
            let end = start.iadd(V::splat(self.longest)).imin(past);
            start.write(&mut self.spans[0][row..]);
            waiting |= start.ilt(past).bitmask() << row;
            more |= end.ilt(past).bitmask() << row;
            if let Some(divisor) = self.divisor {
                let middle = Wide(start.iadd(end).shr_by(1).to_float());
                let at = [middle, Wide::counting_from(self.top + row)];
                for (axis, steps) in self.steps.iter_mut().enumerate() {
                    let pixels = pixels_across(self.splat, divisor, axis, at);
                    Detail::steps(self.sheet.texels[axis], pixels).write(&mut steps[row..]);
                }
            }
        }
        let rows = (1 << self.count) - 1;
        (self.waiting, self.more) = (waiting & rows, more & rows != 0);
    }
}

/// The columns outside which the outline covers nothing, in `count` rows from `top`.
#[inline(always)]
fn spans<V: Lanes>(outline: &Outline, top: usize, count: usize) -> [[u32; TILE_ROWS]; 2] {
    let width = usize::from(outline.size[0]);
    let mut spans = [[0; TILE_ROWS], [width as u32; TILE_ROWS]];
    if width <= MAX_WIDTH {
        return spans;
    }
    let (left, right) = (Wide::<V>::splat(0.0), Wide::splat(float(width)));
    for row in (0..count).step_by(V::WIDTH) {
        let (rows, mut start, mut end) = (Wide::counting_from(top + row), left, right);
        for edge in &outline.edges {
            let crossing = 1.0 - edge.within(left, rows) / edge.per_column;
            let slope = V::splat_f32(edge.per_column);
            start = Wide(V::select(left.0.flt(slope), crossing.0, left.0)).max(start);
            end = Wide(V::select(slope.flt(left.0), crossing.0, right.0)).min(end);
        }
        (start.min(right).floor().to_index()).write(&mut spans[0][row..]);
        (end.max(left).floor().to_index()).write(&mut spans[1][row..]);
    }
    spans
}

/// How many pixels a frame would span along one axis, at the scale that it has at some pixels of a
/// splat in perspective.
#[inline(always)]
fn pixels_across<V: Lanes>(
    splat: &Splat,
    divisor: &Gradient,
    axis: usize,
    [columns, rows]: [Wide<V>; 2],
) -> Wide<V> {
    let (gradient, weight) = (&splat.outline.place[axis], divisor.within(columns, rows));
    let place = gradient.within(columns, rows) / weight;
    let per_column = (gradient.per_column - place * divisor.per_column) / weight;
    let per_row = (gradient.per_row - place * divisor.per_row) / weight;
    let per_pixel = (per_column * per_column + per_row * per_row).sqrt();
    1.0 / (per_pixel * splat.lookup.scale[axis].abs())
}
