//! The particles in some cells, and the loops that pick out those in reach, a vector at a time.
#![allow(unsafe_code)]

use std::ops::Range;

use motes_ir::{Region, Request};
use motes_simd::{Lanes, MAX_WIDTH, prefetch};

use super::cells::Cells;
use crate::PREFETCH_FROM;

/// The words in a line of cache.
const LINE: usize = 16;

/// How many lines of records are fetched past the end of a row: about those of a cell.
const LINES_AHEAD: usize = 4;

/// The particles that can be found.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub cells: &'a Cells,
    /// A record of `width` words for each place. A *find* is where one starts, in pairs of words.
    pub records: &'a [u32],
    pub width: usize,
}

/// All that is within some distance of a box.
#[derive(Clone, Copy)]
pub struct Vicinity<V> {
    low: [V; 3],
    high: [V; 3],
    /// The square of the distance.
    reach: V,
}

impl<V: Lanes> Vicinity<V> {
    #[inline(always)]
    pub fn nowhere() -> Self {
        Self {
            low: [V::splat_f32(f32::INFINITY); 3],
            high: [V::splat_f32(f32::NEG_INFINITY); 3],
            reach: V::splat(0),
        }
    }

    /// Takes in all that `request` reaches. A NaN in it changes nothing.
    #[inline(always)]
    pub fn widen(&mut self, request: &Request) {
        for (axis, part) in splat::<V>(request.point).into_iter().enumerate() {
            self.low[axis] = part.fmin(self.low[axis]);
            self.high[axis] = part.fmax(self.high[axis]);
        }
        self.reach = V::splat_f32(request.reach).fmax(self.reach);
    }

    #[inline(always)]
    fn holds(&self, point: [V; 3]) -> V {
        let mut nearest = point;
        for (axis, part) in nearest.iter_mut().enumerate() {
            *part = part.fmax(self.low[axis]).fmin(self.high[axis]);
        }
        square_between(point, nearest).fle(self.reach)
    }
}

/// The particles in a region of cells.
#[derive(Default)]
pub struct Candidates {
    /// The places in each row of cells, and how many they are in all.
    rows: Vec<Range<u32>>,
    count: usize,
    /// For each vector of the rows: its first place, and how many its row has from there on. One loop
    /// over those is spared the wrong guess that a CPU makes at the end of each row.
    firsts: Vec<u32>,
    rests: Vec<u32>,
    vectors: usize,
}

impl Candidates {
    /// Makes them those of `region`, and returns their cost, unless that is over `allowance`.
    #[inline(always)]
    pub fn list<V: Lanes>(
        &mut self,
        source: Source,
        region: Region,
        allowance: i32,
    ) -> Option<i32> {
        let (cells, allowance) = (source.cells, u64::try_from(allowance).ok()?);
        let region = region.within(cells.bounds);
        let mut cost = region.rows();
        if cost > cells.kept() as u64 {
            cost = 0;
            self.rows.clear();
            self.rows.push(0..cells.kept() as u32);
        } else if cost <= allowance {
            self.rows.resize(cost as usize, 0..0);
            cells.list_rows(region, &mut self.rows);
        } else {
            return None;
        }
        self.count = self.rows.iter().map(|row| row.end - row.start).sum::<u32>() as usize;
        cost += self.count as u64;
        if cost > allowance {
            return None;
        }
        self.cut_rows::<V>();
        if cells.kept() >= PREFETCH_FROM {
            self.fetch_next_cells(source);
        }
        Some(cost as i32)
    }

    #[inline(always)]
    fn cut_rows<V: Lanes>(&mut self) {
        let firsts = room(&mut self.firsts, self.count);
        let rests = room(&mut self.rests, self.count);
        let width = V::WIDTH as u32;
        let (steps, mut vectors) = (V::lane_numbers().imul(V::splat(width)), 0);
        for row in &self.rows {
            let (mut at, mut places) = (vectors, V::splat(row.start).iadd(steps));
            vectors += (row.end - row.start).div_ceil(width) as usize;
            loop {
                places.write(&mut firsts[at..]);
                V::splat(row.end).isub(places).write(&mut rests[at..]);
                (at, places) = (at + V::WIDTH, places.iadd(V::splat(width * width)));
                if at >= vectors {
                    break;
                }
            }
        }
        self.vectors = vectors;
    }

    /// Requests come in order of cell, so the next ones will read on along the same rows.
    #[inline(always)]
    fn fetch_next_cells(&self, source: Source) {
        for end in self.rows.iter().map(|row| row.end as usize) {
            let records = source.records.as_ptr().wrapping_add(end * source.width);
            (0..LINES_AHEAD).for_each(|line| prefetch(records.wrapping_add(line * LINE)));
            for axis in &source.cells.positions {
                prefetch(axis.as_ptr().wrapping_add(end + LINE + MAX_WIDTH));
            }
        }
    }

    /// Adds those that `request` reaches to `finds`.
    ///
    /// # Safety
    /// They were last listed from `source`, with success, at this level of SIMD.
    #[inline(always)]
    pub unsafe fn sift<V: Lanes>(&self, source: Source, request: &Request, finds: &mut Finds) {
        let (point, reach) = (splat::<V>(request.point), V::splat_f32(request.reach));
        let (reader, to) = (Reader::<V>::new(source), finds.room(self.count));
        let mut len = finds.len;
        for (&first, &rest) in self.firsts[..self.vectors].iter().zip(&self.rests) {
            // SAFETY: `first` is a place, as the caller promises. No more are kept than were counted.
            unsafe {
                let (positions, found) = reader.read(first);
                let kept = in_row(square_between(positions, point).fle(reach), rest);
                found.compress_store(kept, to.add(len));
                len += kept.count_ones() as usize;
            }
        }
        finds.len = len;
    }

    /// Makes `shortlist` those in `vicinity`.
    ///
    /// # Safety
    /// As for [`sift`](Self::sift).
    #[inline(always)]
    pub unsafe fn narrow<V: Lanes>(
        &self,
        source: Source,
        vicinity: &Vicinity<V>,
        shortlist: &mut Shortlist,
    ) {
        let columns = shortlist.columns.each_mut();
        let [xs, ys, zs, finds] = columns.map(|column| room(column, self.count).as_mut_ptr());
        let (reader, mut len) = (Reader::<V>::new(source), 0);
        for (&first, &rest) in self.firsts[..self.vectors].iter().zip(&self.rests) {
            // SAFETY: `first` is a place, as the caller promises. No more are kept than were counted.
            unsafe {
                let ([x, y, z], found) = reader.read(first);
                let kept = in_row(vicinity.holds([x, y, z]), rest);
                x.compress_store(kept, xs.add(len));
                y.compress_store(kept, ys.add(len));
                z.compress_store(kept, zs.add(len));
                found.compress_store(kept, finds.add(len));
                len += kept.count_ones() as usize;
            }
        }
        // Nothing reaches this padding, so the last vector needs no mask.
        V::splat_f32(f32::NAN).write(&mut shortlist.columns[0][len..]);
        shortlist.len = len;
    }
}

/// Some candidates, packed into one run.
#[derive(Default)]
pub struct Shortlist {
    /// The x, y, z and find of each, and then a vector of padding.
    columns: [Vec<u32>; 4],
    len: usize,
}

impl Shortlist {
    /// Adds those that `request` reaches to `finds`.
    #[inline(always)]
    pub fn sift<V: Lanes>(&self, request: &Request, finds: &mut Finds) {
        let (point, reach) = (splat::<V>(request.point), V::splat_f32(request.reach));
        let [xs, ys, zs, found] = self.columns.each_ref().map(|column| column.as_ptr());
        let (to, mut len) = (finds.room(self.len + MAX_WIDTH), finds.len);
        for vector in 0..self.len.div_ceil(V::WIDTH) {
            let at = vector * V::WIDTH;
            // SAFETY: the columns are padded, and there is room for all that they hold.
            unsafe {
                let square = square_between(load([xs, ys, zs], at), point);
                let kept = square.fle(reach).bitmask();
                V::load(found.add(at)).compress_store(kept, to.add(len));
                len += kept.count_ones() as usize;
            }
        }
        finds.len = len;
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
        room(&mut self.words, self.len + count)[self.len..][..count].fill(0);
        self.len += count;
    }

    /// Its start, once `more` can be added, and a vector written after those.
    #[inline(always)]
    fn room(&mut self, more: usize) -> *mut u32 {
        room(&mut self.words, self.len + more).as_mut_ptr()
    }
}

/// Reads vectors of a source's particles.
struct Reader<V> {
    positions: [*const u32; 3],
    /// From one find to the next, and from the first lane's to each.
    stride: u32,
    steps: V,
}

impl<V: Lanes> Reader<V> {
    #[inline(always)]
    fn new(source: Source) -> Self {
        let stride = (source.width / 2) as u32;
        Self {
            positions: source.cells.positions.each_ref().map(|axis| axis.as_ptr()),
            stride,
            steps: V::lane_numbers().imul(V::splat(stride)),
        }
    }

    /// The positions and the finds from `place` on.
    ///
    /// # Safety
    /// The source is still there, and has such a place.
    #[inline(always)]
    unsafe fn read(&self, place: u32) -> ([V; 3], V) {
        // SAFETY: a vector of padding follows the last place.
        let positions = unsafe { load(self.positions, place as usize) };
        (positions, V::splat(place * self.stride).iadd(self.steps))
    }
}

/// `list`, with room for `len` words and for a vector after them.
#[inline(always)]
fn room(list: &mut Vec<u32>, len: usize) -> &mut [u32] {
    #[cold]
    fn grow(list: &mut Vec<u32>, len: usize) {
        list.resize(len + len / 4 + MAX_WIDTH, 0);
    }
    if list.len() < len + MAX_WIDTH {
        grow(list, len);
    }
    list
}

/// The bits of the first `rest` lanes of `mask`.
#[inline(always)]
fn in_row<V: Lanes>(mask: V, rest: u32) -> u32 {
    mask.and(V::lane_numbers().ilt(V::splat(rest))).bitmask()
}

#[inline(always)]
fn splat<V: Lanes>([x, y, z]: [f32; 3]) -> [V; 3] {
    [V::splat_f32(x), V::splat_f32(y), V::splat_f32(z)]
}

/// # Safety
/// Each column has a whole vector from `at` on.
#[inline(always)]
unsafe fn load<V: Lanes>([xs, ys, zs]: [*const u32; 3], at: usize) -> [V; 3] {
    // SAFETY: as the caller promises.
    unsafe {
        [
            V::load(xs.add(at)),
            V::load(ys.add(at)),
            V::load(zs.add(at)),
        ]
    }
}

/// In the order of [`Request::reaches`].
#[inline(always)]
fn square_between<V: Lanes>(a: [V; 3], b: [V; 3]) -> V {
    let (x, y, z) = (a[0].fsub(b[0]), a[1].fsub(b[1]), a[2].fsub(b[2]));
    x.fmul(x).fadd(y.fmul(y)).fadd(z.fmul(z))
}
