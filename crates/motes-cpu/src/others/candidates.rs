//! The particles in some cells, and the loops that pick out those in reach, a vector at a time.
//!
//! Each loop either `LISTS` those that it finds, or only counts them.
#![allow(unsafe_code)]

use std::array;

use motes_ir::Region;
use motes_simd::prefetch;

use super::cells::{Cells, Row};
use super::sieve::{Sieve, WIDEST};
use crate::PREFETCH_FROM;
use crate::page::Aligned;

/// The words in a line of cache.
const LINE: usize = 16;

/// How many lines of records are fetched past the end of a row: about those of a cell.
const LINES_AHEAD: usize = 4;

/// How many vectors are cut from a row at once, whether it has that many or not.
const CUTS: usize = 4;

/// The particles that can be found.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub cells: &'a Cells,
    /// A record of `width` words for each place. A *find* is where one starts, in pairs of words.
    pub records: &'a [u32],
    pub width: usize,
}

/// All that is within some distance of a point.
#[derive(Clone, Copy)]
pub struct Ball {
    pub middle: [f32; 3],
    /// The square of the distance.
    pub reach: f32,
}

/// All that is within some distance of a box.
#[derive(Clone, Copy)]
pub struct Vicinity {
    low: [f32; 3],
    high: [f32; 3],
    reach: f32,
}

impl Vicinity {
    pub const NOWHERE: Self = Self {
        low: [f32::INFINITY; 3],
        high: [f32::NEG_INFINITY; 3],
        reach: 0.0,
    };

    /// Takes in `ball`. A NaN in it changes nothing.
    #[inline(always)]
    pub fn widen(&mut self, ball: Ball) {
        let least = |new: f32, old: f32| if new < old { new } else { old };
        let most = |new: f32, old: f32| if new > old { new } else { old };
        for (axis, part) in ball.middle.into_iter().enumerate() {
            self.low[axis] = least(part, self.low[axis]);
            self.high[axis] = most(part, self.high[axis]);
        }
        self.reach = most(ball.reach, self.reach);
    }
}

/// A vector of a row: its first place in the low half, and the row's end in the high one.
#[derive(Clone, Copy, Default)]
struct Cut(u64);

impl Cut {
    #[inline(always)]
    fn first(self) -> u32 {
        self.0 as u32
    }

    /// A bit for each lane that is in the row.
    #[inline(always)]
    fn lanes(self) -> u32 {
        let rest = (self.0 >> 32) as u32 - self.first();
        (1 << rest.min(WIDEST as u32)) - 1
    }
}

/// The particles in a region of cells.
#[derive(Default)]
pub struct Candidates {
    count: usize,
    /// The first `vectors` of these cover the region's rows. One loop over them is spared the wrong
    /// guess that a CPU makes at the end of each row.
    cuts: Vec<Cut>,
    vectors: usize,
}

impl Candidates {
    /// Makes them those of `region`, and returns their cost, unless that is over `allowance`.
    #[inline(always)]
    pub fn list<V: Sieve>(
        &mut self,
        source: Source,
        region: Region,
        allowance: i32,
    ) -> Option<i32> {
        let (cells, allowance) = (source.cells, u64::try_from(allowance).ok()?);
        let (region, kept) = (region.within(cells.bounds), cells.kept() as u64);
        let takes_all = region.rows() > kept;
        let rows = if takes_all { 0 } else { region.rows() };
        let most = allowance.checked_sub(rows)?.min(kept) as usize;
        let (cuts, mut count, mut vectors) = (&mut self.cuts, 0, 0);
        cells.for_each_row(
            (!takes_all).then_some(region),
            #[inline(always)]
            |row| {
                let len = (row.end - row.start) as usize;
                count += len;
                if count <= most {
                    vectors = cut(row, V::LANES, cuts, vectors);
                }
                if row.is_last_in_layer && kept >= PREFETCH_FROM as u64 {
                    fetch_after(row, source);
                }
            },
        );
        (self.count, self.vectors) = (count, vectors);
        (count <= most).then(|| (rows + count as u64) as i32)
    }

    /// Returns how many are in `ball`.
    ///
    /// # Safety
    /// They were last listed from the reader's source, with success, for this `V`.
    #[inline(always)]
    pub unsafe fn sift<V: Sieve, const LISTS: bool>(
        &self,
        reader: &Reader<V>,
        ball: Ball,
        finds: &mut Finds,
    ) -> usize {
        let (middle, reach) = (splat::<V>(ball.middle), V::all(ball.reach.to_bits()));
        let (to, mut count) = (finds.end::<LISTS>(self.count), 0);
        for &cut in &self.cuts[..self.vectors] {
            // SAFETY: a cut starts at a place, as the caller promises. No more are kept than were counted.
            unsafe {
                let kept =
                    square_between(reader.positions(cut), middle).at_most(reach) & cut.lanes();
                if LISTS {
                    reader.finds(cut).pack(kept, to.add(count));
                }
                count += kept.count_ones() as usize;
            }
        }
        finds.add::<LISTS>(count)
    }

    /// Makes `shortlist` those in `vicinity`.
    ///
    /// # Safety
    /// As for [`sift`](Self::sift).
    #[inline(always)]
    pub unsafe fn narrow<V: Sieve, const LISTS: bool>(
        &self,
        reader: &Reader<V>,
        vicinity: Vicinity,
        shortlist: &mut Shortlist,
    ) {
        let (low, high) = (splat::<V>(vicinity.low), splat::<V>(vicinity.high));
        let reach = V::all(vicinity.reach.to_bits());
        let ([xs, ys, zs, finds], mut len) = (shortlist.room(self.count), 0);
        for &cut in &self.cuts[..self.vectors] {
            // SAFETY: a cut starts at a place, as the caller promises. No more are kept than were counted.
            unsafe {
                let [x, y, z] = reader.positions(cut);
                let nearest = [
                    x.clamped(low[0], high[0]),
                    y.clamped(low[1], high[1]),
                    z.clamped(low[2], high[2]),
                ];
                let kept = square_between([x, y, z], nearest).at_most(reach) & cut.lanes();
                x.pack(kept, xs.add(len));
                y.pack(kept, ys.add(len));
                z.pack(kept, zs.add(len));
                if LISTS {
                    reader.finds(cut).pack(kept, finds.add(len));
                }
                len += kept.count_ones() as usize;
            }
        }
        // Nothing reaches this padding, so the last vector needs no mask.
        shortlist.words[len..][..V::LANES].fill(f32::NAN.to_bits());
        shortlist.len = len;
    }
}

/// Writes the vectors of `row` to `cuts` from `at` on, and returns where they end.
#[inline(always)]
fn cut(row: Row, lanes: usize, cuts: &mut Vec<Cut>, mut at: usize) -> usize {
    #[cold]
    fn grow(cuts: &mut Vec<Cut>) {
        cuts.resize(2 * (cuts.len() + CUTS), Cut::default());
    }
    #[expect(
        clippy::manual_div_ceil,
        reason = "that guards against an overflow, in more instructions"
    )]
    let end = at + ((row.end - row.start) as usize + lanes - 1) / lanes;
    let mut next = u64::from(row.end) << 32 | u64::from(row.start);
    loop {
        let Some(some) = cuts.get_mut(at..at + CUTS) else {
            grow(cuts);
            continue;
        };
        for cut in some {
            (*cut, next) = (Cut(next), next + lanes as u64);
        }
        at += CUTS;
        if at >= end {
            return end;
        }
    }
}

/// Requests come in order of cell, so the next ones will read on along the same rows. All but the last
/// in each layer have been read lately.
#[inline(always)]
fn fetch_after(row: Row, source: Source) {
    let end = row.end as usize;
    if source.width > 0 {
        let records = source.records.as_ptr().wrapping_add(end * source.width);
        (0..LINES_AHEAD).for_each(|line| prefetch(records.wrapping_add(line * LINE)));
    }
    for axis in &source.cells.positions {
        prefetch(axis.as_ptr().wrapping_add(end + LINE + WIDEST));
    }
}

/// Some candidates, packed into one run.
#[derive(Default)]
pub struct Shortlist {
    /// Four columns, `stride` apart: the x, y, z and find of each, and then a vector of padding.
    words: Aligned,
    stride: usize,
    len: usize,
}

impl Shortlist {
    /// Its columns, with room for `count`.
    #[inline(always)]
    fn room(&mut self, count: usize) -> [*mut u32; 4] {
        if self.stride < count + WIDEST {
            // An odd number of lines, so that the columns fall in different sets of cache.
            self.stride = (count + count / 4 + WIDEST).next_multiple_of(2 * LINE) + LINE;
            self.words.grow_to(4 * self.stride);
        }
        let first = self.words.as_mut_ptr();
        [0, 1, 2, 3].map(|column| first.wrapping_add(column * self.stride))
    }

    /// Returns how many are in `ball`.
    #[inline(always)]
    pub fn sift<V: Sieve, const LISTS: bool>(&self, ball: Ball, finds: &mut Finds) -> usize {
        let (middle, reach) = (splat::<V>(ball.middle), V::all(ball.reach.to_bits()));
        let column = |column: usize| self.words.as_ptr().wrapping_add(column * self.stride);
        let (positions, found) = ([column(0), column(1), column(2)], column(3));
        let (to, mut count, mut at) = (finds.end::<LISTS>(self.len + WIDEST), 0, 0);
        while at < self.len {
            // SAFETY: the columns are padded, and there is room for all that they hold.
            unsafe {
                let kept = square_between(load(positions, at), middle).at_most(reach);
                if LISTS {
                    V::at(found.add(at)).pack(kept, to.add(count));
                }
                count += kept.count_ones() as usize;
            }
            at += V::LANES;
        }
        finds.add::<LISTS>(count)
    }
}

/// A list of finds.
#[derive(Default)]
pub struct Finds {
    words: Vec<u32>,
    len: usize,
}

impl Finds {
    pub fn as_slice(&self) -> &[u32] {
        &self.words[..self.len]
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds `count` finds of the first particle.
    pub fn pad(&mut self, count: usize) {
        self.end::<true>(count);
        self.words[self.len..][..count].fill(0);
        self.len += count;
    }

    /// Its end. If it `LISTS`, there is room for `more` there, and for a vector after those.
    #[inline(always)]
    fn end<const LISTS: bool>(&mut self, more: usize) -> *mut u32 {
        #[cold]
        fn grow(words: &mut Vec<u32>, len: usize) {
            words.resize(len + len / 8, 0);
        }
        let len = self.len + more + WIDEST;
        if LISTS && self.words.len() < len {
            grow(&mut self.words, len);
        }
        self.words.as_mut_ptr().wrapping_add(self.len)
    }

    /// Takes in the `count` that have been written at its end, if it `LISTS`, and returns that.
    #[inline(always)]
    fn add<const LISTS: bool>(&mut self, count: usize) -> usize {
        if LISTS {
            self.len += count;
        }
        count
    }
}

/// Reads vectors of a source's particles.
pub struct Reader<V> {
    positions: [*const u32; 3],
    /// From one find to the next, and from the first lane's to each.
    stride: u32,
    steps: V,
}

impl<V: Sieve> Reader<V> {
    #[inline(always)]
    pub fn new(source: Source) -> Self {
        let stride = (source.width / 2) as u32;
        let steps: [u32; WIDEST] = array::from_fn(|lane| lane as u32 * stride);
        Self {
            positions: source.cells.positions.each_ref().map(|axis| axis.as_ptr()),
            stride,
            // SAFETY: no vector is wider.
            steps: unsafe { V::at(steps.as_ptr()) },
        }
    }

    /// # Safety
    /// The source is still there, and has the place that `cut` starts at.
    #[inline(always)]
    unsafe fn positions(&self, cut: Cut) -> [V; 3] {
        // SAFETY: a vector of padding follows the last place.
        unsafe { load(self.positions, cut.first() as usize) }
    }

    #[inline(always)]
    fn finds(&self, cut: Cut) -> V {
        V::all(cut.first() * self.stride).offset(self.steps)
    }
}

#[inline(always)]
fn splat<V: Sieve>([x, y, z]: [f32; 3]) -> [V; 3] {
    [
        V::all(x.to_bits()),
        V::all(y.to_bits()),
        V::all(z.to_bits()),
    ]
}

/// # Safety
/// Each column has a whole vector from `at` on.
#[inline(always)]
unsafe fn load<V: Sieve>([xs, ys, zs]: [*const u32; 3], at: usize) -> [V; 3] {
    // SAFETY: as the caller promises.
    unsafe { [V::at(xs.add(at)), V::at(ys.add(at)), V::at(zs.add(at))] }
}

/// In the order of [`Request::reaches`](motes_ir::Request::reaches).
#[inline(always)]
fn square_between<V: Sieve>(a: [V; 3], b: [V; 3]) -> V {
    let (x, y, z) = (a[0].minus(b[0]), a[1].minus(b[1]), a[2].minus(b[2]));
    x.squared().plus(y.squared()).plus(z.squared())
}
