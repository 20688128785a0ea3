//! A set of the lanes of a block.

use std::iter;

use motes_simd::{Lanes, Simd, Task};

use crate::BLOCK;

const WORD: usize = u32::BITS as usize;

#[derive(Clone, Copy, Debug, Default)]
pub struct LaneSet([u32; BLOCK / WORD]);

impl LaneSet {
    /// The first `count` lanes.
    pub fn first(count: usize) -> Self {
        Self(std::array::from_fn(|word| {
            let bits = count.saturating_sub(word * WORD).min(WORD);
            ((1_u64 << bits) - 1) as u32
        }))
    }

    /// Those of the first `count` lanes that are set in `mask`, which is a whole number of vectors.
    pub fn of_mask(mask: &[u32], count: usize, simd: Simd) -> Self {
        simd.run(Gather { mask, count })
    }

    /// The lanes that are among the first `count`, and not in this set.
    pub fn complement(self, count: usize) -> Self {
        let all = Self::first(count);
        Self(std::array::from_fn(|word| all.0[word] & !self.0[word]))
    }

    /// The bits from `lane` to the end of its word, which no vector crosses.
    #[inline(always)]
    pub fn bits_from(&self, lane: usize) -> u32 {
        self.0[lane / WORD] >> (lane % WORD)
    }

    /// How many of its lanes are below `lane`.
    pub fn count_below(&self, lane: usize) -> usize {
        let both = iter::zip(self.0, Self::first(lane).0);
        both.map(|(own, below)| (own & below).count_ones() as usize)
            .sum()
    }

    /// Its lanes, in rising order.
    pub fn lanes(mut self) -> impl Iterator<Item = usize> {
        let mut word = 0;
        iter::from_fn(move || {
            while *self.0.get(word)? == 0 {
                word += 1;
            }
            let bit = self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            Some(word * WORD + bit)
        })
    }
}

struct Gather<'a> {
    mask: &'a [u32],
    count: usize,
}

impl Task for Gather<'_> {
    type Output = LaneSet;

    #[inline(always)]
    fn run<V: Lanes>(self) -> LaneSet {
        let mut set = LaneSet::first(self.count);
        for (word, lanes) in set.0.iter_mut().zip(self.mask.chunks(WORD)) {
            let mut bits = 0;
            for (index, vector) in lanes.chunks_exact(V::WIDTH).enumerate() {
                bits |= V::read(vector).bitmask() << (index * V::WIDTH);
            }
            *word &= bits;
        }
        set
    }
}
