//! One instance's particles, sorted into the cells of a grid.

use std::ptr;

use motes_core::Jobs;
use motes_ir::{Entrant, FALSE, Region, TRUE};
use motes_simd::{Lanes, MAX_WIDTH, Simd, Task, prefetch};

use super::census::Census;
use super::sieve::WIDEST;
use super::{RECORD_WORK, bytes_of};
use crate::crew::Shares;
use crate::sort::Sorter;

/// The place of a particle that is not kept, which is past any other.
const LEFT_OUT: u32 = u32::MAX;

/// With up to this many cells for each particle, and a few more, the empty ones are listed too.
const DENSE_CELLS: u64 = 8;
const FEW_CELLS: u64 = 512;

/// The work of numbering an entrant's cell, in the units of [`Shares`].
const NUMBERING_WORK: usize = 32;

/// How many entrants ahead of its reads a pass fetches.
const AHEAD: usize = 64;

/// A particle's *place* is its rank among those that are kept, in the grid's order.
pub struct Cells {
    /// The cells that particles fell in.
    pub bounds: Region,
    /// The index of each that fell in one, in the grid's order.
    pub order: Vec<u32>,
    /// By index.
    pub places: Vec<u32>,
    /// The bits of each axis by place, and then a vector of padding.
    pub positions: [Vec<u32>; 3],
    /// The [`rank`] of each cell that has particles. It is empty if `starts` has every cell in bounds.
    occupied: Vec<u128>,
    /// The first place in each cell, and then the number of places.
    starts: Vec<u32>,
}

impl Default for Cells {
    fn default() -> Self {
        Self {
            bounds: Region::EMPTY,
            order: Vec::new(),
            places: Vec::new(),
            positions: Default::default(),
            occupied: Vec::new(),
            starts: Vec::new(),
        }
    }
}

/// The places in some cells along x.
#[derive(Clone, Copy)]
pub struct Row {
    pub start: u32,
    pub end: u32,
    /// Whether it has the greatest y in its region.
    pub is_last_in_layer: bool,
}

/// A number that rises in the grid's order.
#[inline]
fn rank(cell: [i32; 3]) -> u128 {
    let [x, y, z] = cell.map(|coordinate| u128::from((coordinate ^ i32::MIN).cast_unsigned()));
    z << 64 | y << 32 | x
}

impl Cells {
    pub fn kept(&self) -> usize {
        self.starts.last().map_or(0, |&end| end as usize)
    }

    pub fn bytes(&self) -> usize {
        let lists = self
            .positions
            .iter()
            .chain([&self.order, &self.places, &self.starts]);
        lists.map(bytes_of).sum::<usize>() + bytes_of(&self.occupied)
    }

    /// How many cells are in bounds.
    fn volume(&self) -> u64 {
        self.bounds
            .extent()
            .into_iter()
            .fold(1, u64::saturating_mul)
    }

    /// Gives a cell's place among those in bounds, if there are fewer than 2³² of them.
    #[inline]
    fn linear(&self) -> impl Fn([i32; 3]) -> u32 + use<> {
        let ([columns, rows, _], low) = (self.bounds.extent(), self.bounds.low);
        move |cell| {
            let along = |axis: usize| cell[axis].wrapping_sub(low[axis]).cast_unsigned();
            (along(2) * rows as u32 + along(1)) * columns as u32 + along(0)
        }
    }

    /// Sorts `entrants` into their cells, each of which keeps its first `cap`.
    pub fn build(
        &mut self,
        entrants: &[Entrant],
        Census { entered, bounds }: Census,
        cap: usize,
        sorter: &mut Sorter,
        simd: Simd,
        jobs: &dyn Jobs,
    ) {
        self.bounds = bounds;
        self.occupied.clear();
        self.starts.clear();
        self.order.resize(entered, 0);
        self.places.resize(entrants.len(), LEFT_OUT);
        if self.volume() <= DENSE_CELLS * entered as u64 + FEW_CELLS {
            self.sort_dense(entrants, jobs);
        } else {
            self.sort_sparse(entrants, sorter, jobs);
        }
        self.list_positions(entrants, simd, jobs);
        if cap < entered {
            self.trim(cap);
        }
    }

    /// A counting sort, with a count for every cell in bounds.
    fn sort_dense(&mut self, entrants: &[Entrant], jobs: &dyn Jobs) {
        let linear = self.linear();
        let shares = Shares::new(entrants.len(), entrants.len() * NUMBERING_WORK, jobs);
        let parts = (entrants.chunks(shares.blocks)).zip(self.places.chunks_mut(shares.blocks));
        shares.run(jobs, parts, |(entrants, cells)| {
            for (entrant, cell) in entrants.iter().zip(cells) {
                prefetch(ptr::from_ref(entrant).wrapping_add(AHEAD).cast());
                *cell = match entrant.linear {
                    0.. => linear(entrant.cell),
                    _ => LEFT_OUT,
                };
            }
        });

        self.starts.resize(self.volume() as usize + 1, 0);
        let (starts, order) = (&mut self.starts[..], &mut self.order[..]);
        for &cell in &self.places {
            if let Some(count) = starts.get_mut(cell as usize) {
                *count += 1;
            }
        }
        let mut end = 0;
        for count in starts.iter_mut() {
            end += *count;
            *count = end;
        }
        // Each cell fills from its end, which so becomes its start.
        for (index, place) in self.places.iter_mut().enumerate().rev() {
            if let Some(start) = starts.get_mut(*place as usize) {
                *start -= 1;
                (*place, order[*start as usize]) = (*start, index as u32);
            }
        }
    }

    /// A sort by keys, which lists only the cells that have particles.
    fn sort_sparse(&mut self, entrants: &[Entrant], sorter: &mut Sorter, jobs: &dyn Jobs) {
        let entered = (0..).zip(entrants).filter(|own| own.1.linear >= 0);
        (self.order.iter_mut().zip(entered)).for_each(|(to, (index, _))| *to = index);
        if self.volume() <= u32::MAX.into() {
            let linear = self.linear();
            sorter.sort(&mut self.order, jobs, |index| linear(entrants[index].cell));
        } else {
            for (axis, low) in self.bounds.low.into_iter().enumerate() {
                let key = |index: usize| entrants[index].cell[axis].abs_diff(low);
                sorter.sort(&mut self.order, jobs, key);
            }
        }

        self.places.fill(LEFT_OUT);
        for (place, &index) in (0..).zip(&self.order) {
            let cell = rank(entrants[index as usize].cell);
            if self.occupied.last() != Some(&cell) {
                self.occupied.push(cell);
                self.starts.push(place);
            }
            self.places[index as usize] = place;
        }
        self.starts.push(self.order.len() as u32);
    }

    fn list_positions(&mut self, entrants: &[Entrant], simd: Simd, jobs: &dyn Jobs) {
        let count = self.order.len();
        (self.positions.iter_mut()).for_each(|axis| axis.resize(count + WIDEST, 0));
        let shares = Shares::new(count.div_ceil(MAX_WIDTH), count * RECORD_WORK, jobs);
        let each = shares.blocks * MAX_WIDTH;
        let [xs, ys, zs] = (self.positions.each_mut()).map(|axis| axis.chunks_mut(each));
        let parts = self.order.chunks(each).zip(xs).zip(ys).zip(zs);
        shares.run(jobs, parts, |(((order, xs), ys), zs)| {
            simd.run(GatherPositions {
                entrants,
                order,
                to: [xs, ys, zs],
            });
        });
    }

    /// Leaves out all but the first `cap` of each cell.
    fn trim(&mut self, cap: usize) {
        let mut counts = self.starts.array_windows().map(|[start, end]| end - start);
        if counts.all(|count| count as usize <= cap) {
            return;
        }
        let (mut start, mut kept) = (0, 0);
        for end in &mut self.starts[1..] {
            let cell = start..*end as usize;
            start = cell.end;
            for (nth, from) in cell.enumerate() {
                let place = &mut self.places[self.order[from] as usize];
                *place = LEFT_OUT;
                if nth < cap {
                    (self.positions.iter_mut()).for_each(|axis| axis[kept] = axis[from]);
                    *place = kept as u32;
                    kept += 1;
                }
            }
            *end = kept as u32;
        }
    }

    /// Fills the three columns of the grid's roll, unless `roll` is empty.
    pub fn write_roll(&self, entrants: &[Entrant], roll: &mut [u32]) {
        if roll.is_empty() {
            return;
        }
        let (cells, rest) = roll.split_at_mut(entrants.len());
        let (indices, held) = rest.split_at_mut(entrants.len());
        cells.fill(i32::MAX as u32);
        indices.fill(0);
        for ((cell, to), &index) in cells.iter_mut().zip(indices).zip(&self.order) {
            (*cell, *to) = (entrants[index as usize].linear as u32, index);
        }
        for (held, &place) in held.iter_mut().zip(&self.places) {
            *held = if place == LEFT_OUT { FALSE } else { TRUE };
        }
    }

    /// Calls `take` for each row of `region`, which is in bounds. With none, all places are one row.
    #[inline(always)]
    pub fn for_each_row(&self, region: Option<Region>, mut take: impl FnMut(Row)) {
        let Some(region) = region else {
            return take(Row {
                start: 0,
                end: self.kept() as u32,
                is_last_in_layer: false,
            });
        };
        if region.rows() == 0 {
            return;
        }
        if !self.occupied.is_empty() {
            return self.search_rows(region, take);
        }
        let [columns, height, _] = self.bounds.extent().map(|cells| cells as usize);
        let [width, tall, deep] = region.extent().map(|cells| cells as usize);
        let (starts, corner) = (&self.starts[..], self.linear()(region.low) as usize);
        for z in 0..deep {
            for y in 0..tall {
                let first = corner + (z * height + y) * columns;
                take(Row {
                    start: starts[first],
                    end: starts[first + width],
                    is_last_in_layer: y + 1 == tall,
                });
            }
        }
    }

    #[inline(always)]
    fn search_rows(&self, region: Region, mut take: impl FnMut(Row)) {
        let (Region { low, high }, [width, ..]) = (region, region.extent());
        let mut skipped = 0;
        for z in low[2]..=high[2] {
            for y in low[1]..=high[1] {
                let [least, most] = [rank([low[0], y, z]), rank([high[0], y, z])];
                skipped += self.occupied[skipped..].partition_point(|&cell| cell < least);
                let ahead = &self.occupied[skipped..];
                let near = &ahead[..width.min(ahead.len() as u64) as usize];
                let end = skipped + near.partition_point(|&cell| cell <= most);
                take(Row {
                    start: self.starts[skipped],
                    end: self.starts[end],
                    is_last_in_layer: y == high[1],
                });
            }
        }
    }
}

/// Copies the positions of the entrants in `order` to columns, which have room for whole vectors.
struct GatherPositions<'a> {
    entrants: &'a [Entrant],
    order: &'a [u32],
    to: [&'a mut [u32]; 3],
}

impl Task for GatherPositions<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(mut self) {
        let entrants: &[[[u32; 4]; 2]] = bytemuck::must_cast_slice(self.entrants);
        for at in (0..self.order.len()).step_by(V::WIDTH) {
            if let Some(ahead) = self.order.get(at + AHEAD..at + AHEAD + V::WIDTH) {
                for &index in ahead {
                    prefetch(entrants.as_ptr().wrapping_add(index as usize).cast());
                }
            }
            let index = |lane: usize| *self.order.get(at + lane).unwrap_or(&0) as usize;
            let parts = V::from_records4(|lane| &entrants[index(lane)][1]);
            for (axis, part) in self.to.iter_mut().zip(parts) {
                part.write(&mut axis[at..]);
            }
        }
    }
}
