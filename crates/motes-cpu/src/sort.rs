//! A stable sort by keys, in counting passes that threads share. It keeps its memory.
#![allow(unsafe_code)]

use std::mem;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use motes_core::Jobs;

use crate::crew::Shares;
use crate::scatter::Scatter;

/// The most bits that each of several passes sorts by, and the most that a single one does.
const DIGIT: u32 = 11;
const LONE_DIGIT: u32 = 16;

/// With this many more bits than it takes to number the entries, few keys have the same ones.
const SPARE_BITS: u32 = 7;

/// Below this many, a pass would spend its time on its counts.
const FEW: usize = 256;

/// The work of a pass for one entry, in the units of [`Shares`].
const ENTRY_WORK: usize = 32;

/// An index, and the key that it is being sorted by.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    key: u32,
    index: u32,
}

/// The bits of a key that one pass sorts by.
#[derive(Clone, Copy)]
struct Digit {
    least: u32,
    shift: u32,
    mask: usize,
}

impl Digit {
    /// Calls `take` with the count of each entry's digit, and adds 1 to that.
    #[inline]
    fn tally(self, entries: &[Entry], counts: &mut [u32], mut take: impl FnMut(usize, Entry)) {
        let counts = &mut counts[..=self.mask];
        for &entry in entries {
            let count = &mut counts[((entry.key - self.least) >> self.shift) as usize & self.mask];
            take(*count as usize, entry);
            *count += 1;
        }
    }
}

/// Sorts indices by keys of one word.
#[derive(Default)]
pub struct Sorter {
    entries: Vec<Entry>,
    spare: Vec<Entry>,
    /// For each part of the entries and each digit, a count and then the place of the next one.
    places: Vec<u32>,
}

impl Sorter {
    /// Makes room to sort `count` indices.
    pub fn reserve(&mut self, count: usize) {
        for list in [&mut self.entries, &mut self.spare] {
            list.clear();
            list.reserve(count);
        }
        self.places.clear();
        self.places
            .reserve((4 * count).clamp(1 << DIGIT, 1 << LONE_DIGIT));
    }

    /// The bytes that it holds for entries.
    pub fn bytes(&self) -> usize {
        (self.entries.capacity() + self.spare.capacity()) * size_of::<Entry>()
    }

    /// Puts `indices` in order of rising `key`. Those with equal keys keep their order.
    pub fn sort(
        &mut self,
        indices: &mut [u32],
        jobs: &dyn Jobs,
        key: impl Fn(usize) -> u32 + Sync,
    ) {
        let shares = Shares::new(indices.len(), indices.len() * ENTRY_WORK, jobs);
        self.entries.resize(indices.len(), Entry::default());
        let parts = (self.entries.chunks_mut(shares.blocks)).zip(indices.chunks(shares.blocks));
        shares.run(jobs, parts, |(entries, indices)| {
            for (entry, &index) in entries.iter_mut().zip(indices) {
                *entry = Entry {
                    key: key(index as usize),
                    index,
                };
            }
        });
        if self.entries.is_sorted_by_key(|entry| entry.key) {
            return;
        }
        if indices.len() < FEW {
            self.sort_by_comparing(indices);
        } else {
            self.sort_by_digits(shares, jobs);
        }
        (indices.iter_mut().zip(&self.entries)).for_each(|(index, entry)| *index = entry.index);
    }

    /// The standard stable sort would allocate, so ties are broken by place.
    fn sort_by_comparing(&mut self, indices: &[u32]) {
        let entries = &mut self.entries;
        (entries.iter_mut().zip(0..)).for_each(|(entry, place)| entry.index = place);
        entries.sort_unstable_by_key(|entry| u64::from(entry.key) << 32 | u64::from(entry.index));
        (entries.iter_mut()).for_each(|entry| entry.index = indices[entry.index as usize]);
    }

    /// Keys that lie close together, as ids do, need only one pass. Where they lie far apart, as depths
    /// do, their top bits put nearly all in order.
    fn sort_by_digits(&mut self, shares: Shares, jobs: &dyn Jobs) {
        let keys = self.entries.iter().map(|entry| entry.key);
        let (least, most) = keys.fold((u32::MAX, 0), |(least, most), key| {
            (key.min(least), key.max(most))
        });
        let bits = u32::BITS - (most - least).leading_zeros();
        // Many more digits than a part has entries would cost more than they save.
        let widest = shares.blocks.ilog2() + 2;
        if bits <= LONE_DIGIT.min(widest) {
            return self.sort_by_bits(least, 0..bits, bits, shares, jobs);
        }
        let (widest, telling) = (DIGIT.min(widest), self.entries.len().ilog2() + SPARE_BITS);
        let passes = telling.div_ceil(widest);
        if passes < bits.div_ceil(widest) {
            let top = bits - telling..bits;
            self.sort_by_bits(least, top, telling.div_ceil(passes), shares, jobs);
            if insert_strays(&mut self.entries) {
                return;
            }
        }
        let bits_each = bits.div_ceil(bits.div_ceil(widest));
        self.sort_by_bits(least, 0..bits, bits_each, shares, jobs);
    }

    /// Sorts by these `bits` of each key less the `least`, in passes of `bits_each`.
    fn sort_by_bits(
        &mut self,
        least: u32,
        bits: Range<u32>,
        bits_each: u32,
        shares: Shares,
        jobs: &dyn Jobs,
    ) {
        let digits = 1 << bits_each;
        self.spare.resize(self.entries.len(), Entry::default());
        for shift in bits.step_by(bits_each as usize) {
            let digit = Digit {
                least,
                shift,
                mask: digits - 1,
            };
            let parts = self.entries.chunks(shares.blocks);
            self.places.clear();
            self.places.resize(parts.len() * digits, 0);
            let counts = parts.clone().zip(self.places.chunks_mut(digits));
            shares.run(jobs, counts, |(entries, counts)| {
                digit.tally(entries, counts, |_, _| {})
            });
            counts_to_places(&mut self.places, digits);
            if parts.len() == 1 {
                let sorted = &mut self.spare[..];
                digit.tally(&self.entries, &mut self.places, |place, entry| {
                    sorted[place] = entry
                });
            } else {
                let sorted = Scatter::new(bytemuck::cast_slice_mut(&mut self.spare), 2);
                shares.run(
                    jobs,
                    parts.zip(self.places.chunks_mut(digits)),
                    |(entries, places)| {
                        digit.tally(entries, places, move |place, entry| {
                            // SAFETY: the counts give each entry a place of its own.
                            let to = unsafe { sorted.record(place as u32) };
                            to.copy_from_slice(&[entry.key, entry.index]);
                        });
                    },
                );
            }
            mem::swap(&mut self.entries, &mut self.spare);
        }
    }
}

/// A stable insertion sort, for entries that are nearly in order. It gives up, and returns false, once
/// it has made as many moves as there are entries.
fn insert_strays(entries: &mut [Entry]) -> bool {
    let mut moves = 0;
    for mut at in 1..entries.len() {
        while at > 0 && entries[at].key < entries[at - 1].key {
            entries.swap(at, at - 1);
            (at, moves) = (at - 1, moves + 1);
        }
        if moves >= entries.len() {
            return false;
        }
    }
    true
}

/// Turns each part's counts of its `digits` into places: by digit, and within one by part.
fn counts_to_places(counts: &mut [u32], digits: usize) {
    let place = |sum: u32, count: &mut u32| sum + mem::replace(count, sum);
    if counts.len() == digits {
        counts.iter_mut().fold(0, place);
    } else {
        (0..digits).fold(0, |sum, digit| {
            counts[digit..].iter_mut().step_by(digits).fold(sum, place)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three threads' jobs, last first.
    struct Backwards;

    impl Jobs for Backwards {
        fn threads(&self) -> usize {
            3
        }

        fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
            (0..count).rev().for_each(job);
        }
    }

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let (mut rng, mut sorter) = (fastrand::Rng::with_seed(1), Sorter::default());
        for count in [0, 1, 2, FEW - 1, FEW, 5000, 100_000] {
            for spread in [0, 5, 1 << DIGIT, 1 << 23, u32::MAX].repeat(4) {
                let least = rng.u32(..=u32::MAX - spread);
                // Half the time, most keys crowd together and differ only in their low bits.
                let crowding = rng.u32(..2) * 30;
                let mut key = || least + (rng.u32(..=spread) >> rng.u32(..=crowding));
                let keys: Vec<_> = (0..count).map(|_| key()).collect();
                let mut indices: Vec<_> = (0..count as u32).collect();
                rng.shuffle(&mut indices);
                let mut expected = indices.clone();
                expected.sort_by_key(|&index| keys[index as usize]);
                sorter.sort(&mut indices, &Backwards, |index| keys[index]);
                assert_eq!(indices, expected);
            }
        }
    }
}
