//! One instance's particles, sorted into the cells of a grid.

use std::ops::Range;

use motes_core::Jobs;
use motes_ir::{Entrant, FALSE, Region, TRUE};
use motes_simd::{MAX_WIDTH, prefetch};

use super::bytes_of;
use crate::sort::Sorter;

/// The place of a particle that is not kept, which is past any other.
const LEFT_OUT: u32 = u32::MAX;

/// With up to this many cells for each particle, and a few more, the empty ones are listed too.
const DENSE_CELLS: u64 = 8;
const FEW_CELLS: u64 = 512;

/// How many entrants ahead of its reads a pass fetches.
const AHEAD: usize = 16;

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

    /// Finds the bounds and the order.
    pub fn sort(&mut self, entrants: &[Entrant], sorter: &mut Sorter, jobs: &dyn Jobs) {
        let mut bounds = Region::EMPTY;
        self.order.clear();
        for (entrant, index) in entrants.iter().zip(0..).filter(|own| own.0.linear >= 0) {
            bounds = bounds.with(entrant.cell);
            self.order.push(index);
        }
        self.bounds = bounds;
        if self.volume() <= u32::MAX.into() {
            let linear = self.linear();
            return sorter.sort(&mut self.order, jobs, |index| linear(entrants[index].cell));
        }
        for axis in 0..3 {
            sorter.sort(&mut self.order, jobs, |index| {
                entrants[index].cell[axis].abs_diff(bounds.low[axis])
            });
        }
    }

    /// Gives places to the first `cap` of each cell.
    pub fn fill(&mut self, entrants: &[Entrant], cap: usize) {
        let is_dense = self.volume() <= DENSE_CELLS * self.order.len() as u64 + FEW_CELLS;
        self.occupied.clear();
        self.starts.clear();
        self.places.clear();
        self.places.resize(entrants.len(), LEFT_OUT);
        (self.positions.iter_mut()).for_each(|axis| axis.resize(self.order.len() + MAX_WIDTH, 0));

        let linear = self.linear();
        let (mut last, mut first, mut kept) = (None, 0, 0);
        for (k, &index) in self.order.iter().enumerate() {
            if let Some(&ahead) = self.order.get(k + AHEAD) {
                prefetch(entrants.as_ptr().wrapping_add(ahead as usize).cast());
                prefetch(self.places.as_ptr().wrapping_add(ahead as usize));
            }
            let Entrant { cell, position, .. } = entrants[index as usize];
            if last.replace(cell) != Some(cell) {
                first = kept;
                if is_dense {
                    self.starts.resize(linear(cell) as usize + 1, kept as u32);
                } else {
                    self.occupied.push(rank(cell));
                    self.starts.push(kept as u32);
                }
            }
            if kept - first < cap {
                self.places[index as usize] = kept as u32;
                for (axis, part) in self.positions.iter_mut().zip(position) {
                    axis[kept] = part.to_bits();
                }
                kept += 1;
            }
        }
        let cells = if is_dense {
            self.volume() as usize
        } else {
            self.occupied.len()
        };
        self.starts.resize(cells + 1, kept as u32);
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

    /// Calls `take` with the places in each row of `region`, which is in bounds and not empty.
    #[inline]
    pub fn for_each_row(&self, region: Region, mut take: impl FnMut(Range<usize>)) {
        let (Region { low, high }, [width, ..]) = (region, region.extent());
        let (linear, mut skipped) = (self.linear(), 0);
        for z in low[2]..=high[2] {
            for y in low[1]..=high[1] {
                let cells = if self.occupied.is_empty() {
                    let first = linear([low[0], y, z]) as usize;
                    first..first + width as usize
                } else {
                    let [least, most] = [low[0], high[0]].map(|x| rank([x, y, z]));
                    skipped += self.occupied[skipped..].partition_point(|&cell| cell < least);
                    let ahead = &self.occupied[skipped..];
                    let near = &ahead[..width.min(ahead.len() as u64) as usize];
                    skipped..skipped + near.partition_point(|&cell| cell <= most)
                };
                take(self.starts[cells.start] as usize..self.starts[cells.end] as usize);
            }
        }
    }
}
