//! A stable sort by keys, which keeps its memory.

use std::mem;

/// The bits that one pass sorts by.
const DIGIT: u32 = 11;

/// Below this many, a pass would spend its time on its counts.
const FEW: usize = 256;

/// An index, and the key that it is being sorted by.
#[derive(Clone, Copy, Default)]
struct Entry {
    key: u32,
    index: u32,
}

#[derive(Default)]
pub struct Sorter {
    entries: Vec<Entry>,
    spare: Vec<Entry>,
}

impl Sorter {
    /// Makes room to sort `count` indices.
    pub fn reserve(&mut self, count: usize) {
        for list in [&mut self.entries, &mut self.spare] {
            list.clear();
            list.reserve(count);
        }
    }

    /// Puts `indices` in order of rising `key`. Those with equal keys keep their order.
    pub fn sort(&mut self, indices: &mut [u32], key: impl Fn(usize) -> u32) {
        self.entries.clear();
        let places = indices.iter().zip(0..);
        (self.entries).extend(places.map(|(&index, place)| Entry {
            key: key(index as usize),
            index: place,
        }));
        if self.entries.is_sorted_by_key(|entry| entry.key) {
            return;
        }
        if indices.len() < FEW {
            (self.entries)
                .sort_unstable_by_key(|entry| u64::from(entry.key) << 32 | u64::from(entry.index));
        } else {
            self.sort_by_digits();
        }
        (self.entries.iter_mut()).for_each(|entry| entry.index = indices[entry.index as usize]);
        (indices.iter_mut().zip(&self.entries)).for_each(|(index, entry)| *index = entry.index);
    }

    /// Keys that lie close together, as ids do, need only one pass.
    fn sort_by_digits(&mut self) {
        let keys = self.entries.iter().map(|entry| entry.key);
        let (least, most) = keys.fold((u32::MAX, 0), |(least, most), key| {
            (key.min(least), key.max(most))
        });
        self.spare.resize(self.entries.len(), Entry::default());
        for shift in (0..u32::BITS - (most - least).leading_zeros()).step_by(DIGIT as usize) {
            let digit = |entry: &Entry| ((entry.key - least) >> shift) as usize % (1 << DIGIT);
            let mut starts = [0u32; 1 << DIGIT];
            self.entries
                .iter()
                .for_each(|entry| starts[digit(entry)] += 1);
            starts
                .iter_mut()
                .fold(0, |sum, count| sum + mem::replace(count, sum));
            for entry in &self.entries {
                let start = &mut starts[digit(entry)];
                self.spare[*start as usize] = *entry;
                *start += 1;
            }
            mem::swap(&mut self.entries, &mut self.spare);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let (mut rng, mut sorter) = (fastrand::Rng::with_seed(1), Sorter::default());
        for count in [0, 1, 2, FEW - 1, FEW, 5000] {
            for spread in [0, 5, 1 << DIGIT, 1 << 23, u32::MAX] {
                let least = rng.u32(..=u32::MAX - spread);
                let keys: Vec<_> = (0..count).map(|_| least + rng.u32(..=spread)).collect();
                let mut indices: Vec<_> = (0..count as u32).collect();
                rng.shuffle(&mut indices);
                let mut expected = indices.clone();
                expected.sort_by_key(|&index| keys[index as usize]);
                sorter.sort(&mut indices, |index| keys[index]);
                assert_eq!(indices, expected);
            }
        }
    }
}
