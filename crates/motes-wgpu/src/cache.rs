//! Textures and meshes that stay on the device for a while after they were last drawn.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Arc;

use crate::error::Result;

/// Of what no list draws, each cache keeps this many bytes, and this many things.
const IDLE_BYTES: usize = 64 << 20;
const IDLE_COUNT: usize = 256;

pub(crate) struct Cache<K, V> {
    entries: HashMap<K, Kept<V>>,
    uses: u64,
}

struct Kept<V> {
    value: Arc<V>,
    bytes: usize,
    last_use: u64,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self {
            entries: HashMap::new(),
            uses: 0,
        }
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    /// `make` gives a value and its size in bytes.
    pub fn get(&mut self, key: K, make: impl FnOnce() -> Result<(V, usize)>) -> Result<Arc<V>> {
        self.uses += 1;
        let kept = match self.entries.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let (value, bytes) = make()?;
                entry.insert(Kept {
                    value: Arc::new(value),
                    bytes: bytes.max(IDLE_BYTES / IDLE_COUNT),
                    last_use: 0,
                })
            }
        };
        kept.last_use = self.uses;
        Ok(kept.value.clone())
    }

    /// Drops the oldest of the values that nothing else holds, until the rest are within budget.
    pub fn trim(&mut self) {
        if self.entries.values().map(|kept| kept.bytes).sum::<usize>() <= IDLE_BYTES {
            return;
        }
        let is_idle = |kept: &Kept<V>| Arc::strong_count(&kept.value) == 1;
        let mut idle = Vec::from_iter(self.entries.values().filter(|kept| is_idle(kept)));
        idle.sort_unstable_by_key(|kept| std::cmp::Reverse(kept.last_use));
        let mut total = 0;
        let newest_dropped = idle.iter().find_map(|kept| {
            total += kept.bytes;
            (total > IDLE_BYTES).then_some(kept.last_use)
        });
        if let Some(newest_dropped) = newest_dropped {
            (self.entries).retain(|_, kept| !is_idle(kept) || kept.last_use > newest_dropped);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_idle_values_go_and_those_in_use_stay() {
        let mut cache = Cache::default();
        let mut get = |key: u32| cache.get(key, || Ok(((), IDLE_BYTES / 2))).unwrap();
        let _held = get(0);
        for key in [1, 2, 3, 4, 1] {
            get(key);
        }
        cache.trim();
        let mut keys = Vec::from_iter(cache.entries.into_keys());
        keys.sort_unstable();
        assert_eq!(keys, [0, 1, 4]);
    }

    #[test]
    fn a_large_value_goes_once_it_is_idle_though_nothing_is_added() {
        let mut cache = Cache::default();
        let held = cache.get(0, || Ok(((), 2 * IDLE_BYTES))).unwrap();
        cache.trim();
        drop(held);
        cache.trim();
        assert!(cache.entries.is_empty());
    }
}
