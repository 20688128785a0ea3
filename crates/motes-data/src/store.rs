//! One buffer of words, shared out in blocks that never move.

use std::collections::BTreeMap;
use std::ops::Range;

/// A buffer has no room for more: it would pass its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Full;

/// The most bytes in a buffer, whatever its limit. Kernels index it with ints.
const MOST_BYTES: usize = 1 << 31;

/// Blocks are known by a key, and freed when the last of their users lets go.
pub struct Store<K> {
    pub words: Vec<u32>,
    /// It rises whenever `words` change.
    pub revision: u64,
    /// The most [`bytes`](Self::bytes).
    pub limit: usize,
    /// How many words come before the blocks.
    preamble: usize,
    /// The gaps between blocks, in order. No two touch.
    gaps: Vec<Range<usize>>,
    blocks: BTreeMap<K, Block>,
}

struct Block {
    place: Range<usize>,
    users: usize,
}

impl<K: Ord> Store<K> {
    pub fn new(preamble: Vec<u32>) -> Self {
        Self {
            revision: 0,
            limit: usize::MAX,
            preamble: preamble.len(),
            words: preamble,
            gaps: Vec::new(),
            blocks: BTreeMap::new(),
        }
    }

    /// The bytes of its blocks and gaps.
    pub fn bytes(&self) -> usize {
        4 * (self.words.len() - self.preamble)
    }

    /// Adds a user to the block `key`, and says where it starts. If it is new and there is room for
    /// its `length`, `make` gives it.
    pub fn acquire<W: AsRef<[u32]>>(
        &mut self,
        key: K,
        length: impl FnOnce() -> usize,
        make: impl FnOnce() -> W,
    ) -> Result<u32, Full> {
        if let Some(block) = self.blocks.get_mut(&key) {
            block.users += 1;
            return Ok(block.place.start as u32);
        }
        let place = self.reserve(length())?;
        self.words[place.clone()].copy_from_slice(make().as_ref());
        let start = place.start as u32;
        self.blocks.insert(key, Block { place, users: 1 });
        Ok(start)
    }

    pub fn release(&mut self, key: &K) {
        let Some(block) = self.blocks.get_mut(key) else {
            return;
        };
        block.users -= 1;
        if block.users == 0 {
            let place = block.place.clone();
            self.blocks.remove(key);
            self.free(place);
        }
    }

    /// Takes `length` words from the first gap that has them, or else at the end.
    pub fn reserve(&mut self, length: usize) -> Result<Range<usize>, Full> {
        self.revision += 1;
        let Some(index) = self.gaps.iter().position(|gap| gap.len() >= length) else {
            if length > self.limit.min(MOST_BYTES).saturating_sub(self.bytes()) / 4 {
                return Err(Full);
            }
            let start = self.words.len();
            self.words.resize(start + length, 0);
            return Ok(start..start + length);
        };
        let start = self.gaps[index].start;
        self.gaps[index].start += length;
        if self.gaps[index].is_empty() {
            self.gaps.remove(index);
        }
        Ok(start..start + length)
    }

    /// Takes back a place from [`reserve`](Self::reserve).
    pub fn free(&mut self, mut place: Range<usize>) {
        if place.is_empty() {
            return;
        }
        self.revision += 1;
        let first = self.gaps.partition_point(|gap| gap.end < place.start);
        let end = self.gaps.partition_point(|gap| gap.start <= place.end);
        for gap in self.gaps.drain(first..end) {
            place = place.start.min(gap.start)..place.end.max(gap.end);
        }
        if place.end < self.words.len() {
            return self.gaps.insert(first, place);
        }
        self.words.truncate(place.start);
        // The slack spares a host that replaces its data at every frame from reallocating.
        self.words.shrink_to((4 * place.start).max(1 << 16));
    }
}

#[cfg(test)]
mod tests {
    use super::Store;

    #[test]
    fn blocks_keep_their_words_and_all_room_comes_back() {
        let mut random = fastrand::Rng::with_seed(3);
        let block = |key: u32| vec![key; key as usize % 7 + 1];
        let (mut store, mut held) = (Store::new(vec![0]), Vec::new());
        for _ in 0..2000 {
            if random.bool() && !held.is_empty() {
                let (key, _) = held.swap_remove(random.usize(..held.len()));
                store.release(&key);
            } else {
                let key = random.u32(1..40);
                held.push((
                    key,
                    store
                        .acquire(key, || block(key).len(), || block(key))
                        .unwrap(),
                ));
            }
            for &(key, start) in &held {
                assert!(store.words[start as usize..].starts_with(&block(key)));
            }
            assert!(store.words.len() < 40 * 7);
        }
        held.iter().for_each(|(key, _)| store.release(key));
        assert_eq!((store.words, store.gaps), (vec![0], vec![]));
    }
}
