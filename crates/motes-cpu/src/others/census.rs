//! What must be known of a grid's entrants before they can be sorted.

use motes_ir::{Entrant, Region};
use motes_simd::{Lanes, MAX_WIDTH, Simd, Task};

/// How many entrants fall in a cell, and the bounds of those cells.
#[derive(Clone, Copy)]
pub struct Census {
    pub entered: usize,
    pub bounds: Region,
}

impl Census {
    pub const NOBODY: Self = Self {
        entered: 0,
        bounds: Region::EMPTY,
    };

    pub fn of(entrants: &[Entrant], simd: Simd) -> Self {
        simd.run(TakeCensus(entrants))
    }

    pub fn merge(&mut self, other: Self) {
        if other.entered > 0 {
            self.entered += other.entered;
            self.bounds = self.bounds.with(other.bounds.low).with(other.bounds.high);
        }
    }
}

struct TakeCensus<'a>(&'a [Entrant]);

impl Task for TakeCensus<'_> {
    type Output = Census;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Census {
        let entrants: &[[[u32; 4]; 2]] = bytemuck::must_cast_slice(self.0);
        let [most, least] = [i32::MAX, i32::MIN].map(i32::cast_unsigned);
        let (mut low, mut high) = ([V::splat(most); 3], [V::splat(least); 3]);
        let mut entered = 0;
        let mut vectors = entrants.chunks_exact(V::WIDTH);
        for vector in &mut vectors {
            let [x, y, z, linear] = V::from_records4(|lane| &vector[lane][0]);
            let is_out = linear.ilt(V::splat(0));
            for (axis, part) in [x, y, z].into_iter().enumerate() {
                low[axis] = V::select(is_out, low[axis], low[axis].imin(part));
                high[axis] = V::select(is_out, high[axis], high[axis].imax(part));
            }
            entered += V::WIDTH - is_out.bitmask().count_ones() as usize;
        }

        let mut bounds = Region::EMPTY;
        for axis in 0..3 {
            let (mut lows, mut highs) = ([most; MAX_WIDTH], [least; MAX_WIDTH]);
            low[axis].write(&mut lows);
            high[axis].write(&mut highs);
            bounds.low[axis] = (lows.map(u32::cast_signed).into_iter()).fold(i32::MAX, i32::min);
            bounds.high[axis] = (highs.map(u32::cast_signed).into_iter()).fold(i32::MIN, i32::max);
        }
        let rest = &self.0[entrants.len() - vectors.remainder().len()..];
        for entrant in rest.iter().filter(|entrant| entrant.linear >= 0) {
            (bounds, entered) = (bounds.with(entrant.cell), entered + 1);
        }
        Census { entered, bounds }
    }
}
