//! A set of the lanes of a block.

use std::iter;

use motes_simd::{Lanes, Simd, Task};

use crate::BLOCK;

const WORD: usize = u32::BITS as usize;

/// Lane `k` is bit `k` of it, taken as one little-endian number.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct LaneSet([u32; BLOCK / WORD]);

impl LaneSet {
    /// The first `count` lanes.
    #[inline]
    pub fn first(count: usize) -> Self {
        static FIRST: [LaneSet; BLOCK + 1] = {
            let (mut sets, mut lane) = ([LaneSet([0; BLOCK / WORD]); BLOCK + 1], 0);
            while lane < BLOCK {
                sets[lane + 1] = sets[lane];
                sets[lane + 1].0[lane / WORD] |= 1 << (lane % WORD);
                lane += 1;
            }
            sets
        };
        FIRST[count]
    }

    /// Those of the first `count` lanes that are set in `mask`, which is a whole number of vectors.
    pub fn of_mask(mask: &[u32], count: usize, simd: Simd) -> Self {
        simd.run(Gather { mask, count })
    }

    /// The lanes that are among the first `count`, and not in this set.
    #[inline]
    pub fn complement(self, count: usize) -> Self {
        let all = Self::first(count);
        Self(std::array::from_fn(|word| all.0[word] & !self.0[word]))
    }

    /// The bits from `lane` to the end of its word, which no vector crosses.
    #[inline(always)]
    pub fn bits_from(&self, lane: usize) -> u32 {
        self.0[lane / WORD] >> (lane % WORD)
    }

    /// Those of its lanes that are below `lane`.
    #[inline]
    pub fn below(self, lane: usize) -> Self {
        let first = Self::first(lane);
        Self(std::array::from_fn(|word| self.0[word] & first.0[word]))
    }

    pub fn insert(&mut self, lane: usize) {
        self.0[lane / WORD] |= 1 << (lane % WORD);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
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

    /// Its lanes, in falling order.
    pub fn lanes_from_last(mut self) -> impl Iterator<Item = usize> {
        let mut word = self.0.len() - 1;
        iter::from_fn(move || {
            while self.0[word] == 0 {
                word = word.checked_sub(1)?;
            }
            let bit = self.0[word].ilog2() as usize;
            self.0[word] ^= 1 << bit;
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
