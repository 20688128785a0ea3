//! The grid that both flocks search.

use std::arch::x86_64::*;
use std::{array, mem::transmute, ops::Range};

use super::{Bird, SIGHT};

/// A dense grid over the flock's bounds, with a border of empty cells. A slot is a place in the
/// order of cells, x fastest, and within a cell of ids.
#[derive(Default)]
pub(super) struct Grid {
    size: [usize; 3],
    pub cell_of_id: Vec<u32>,
    pub first_slot_of_cell: Vec<u32>,
    pub id_of_slot: Vec<u32>,
}

impl Grid {
    /// Counting sort.
    #[target_feature(enable = "avx2")]
    pub fn build(&mut self, birds: &[Bird]) {
        let (mut low, mut high) = (_mm_set1_ps(f32::MAX), _mm_set1_ps(f32::MIN));
        let point = |b: &Bird| _mm_setr_ps(b.position[0], b.position[1], b.position[2], 0.0);
        for bird in birds {
            (low, high) = (_mm_min_ps(low, point(bird)), _mm_max_ps(high, point(bird)));
        }
        let cell = |p| _mm_cvttps_epi32(_mm_floor_ps(_mm_mul_ps(p, _mm_set1_ps(1.0 / SIGHT))));
        let corner = _mm_sub_epi32(cell(low), _mm_set1_epi32(1));
        // SAFETY: both types are sixteen plain bytes.
        let place = |p| unsafe { transmute::<__m128i, [u32; 4]>(_mm_sub_epi32(cell(p), corner)) };
        let [nx, ny, nz, _] = place(high).map(|last| last + 2);
        self.size = [nx, ny, nz].map(|n| n as usize);
        self.cell_of_id.clear();
        self.cell_of_id.extend(birds.iter().map(|bird| {
            let [x, y, z, _] = place(point(bird));
            (z * ny + y) * nx + x
        }));
        let firsts = &mut self.first_slot_of_cell;
        firsts.clear();
        firsts.resize((nx * ny * nz) as usize + 1, 0);
        for &cell in &self.cell_of_id {
            firsts[cell as usize] += 1;
        }
        let mut total = 0;
        for first in firsts.iter_mut() {
            total += *first;
            *first = total;
        }
        self.id_of_slot.resize(birds.len(), 0);
        for (id, &cell) in self.cell_of_id.iter().enumerate().rev() {
            firsts[cell as usize] -= 1;
            self.id_of_slot[firsts[cell as usize] as usize] = id as u32;
        }
    }

    #[inline(always)]
    pub fn slots(&self, cells: Range<usize>) -> Range<usize> {
        self.first_slot_of_cell[cells.start] as usize..self.first_slot_of_cell[cells.end] as usize
    }

    /// The nine cells around `cell` in y and z, itself included, in rising order.
    #[inline(always)]
    pub fn around(&self, cell: usize) -> [usize; 9] {
        let (dy, dz) = (self.size[0], self.size[0] * self.size[1]);
        array::from_fn(|k| cell - dy - dz + k % 3 * dy + k / 3 * dz)
    }
}
