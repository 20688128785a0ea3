//! The counts that a world keeps for instances that are gone.

use crate::Counts;

/// What a world's counters hold beyond the sums over its present instances.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ledger {
    pub born: i128,
    pub dropped: i128,
    pub overruns: i128,
}

impl Ledger {
    pub fn enter(&mut self, sign: i128, counts: Counts, overruns: u64) {
        self.born += sign * i128::from(counts.born);
        self.dropped += sign * i128::from(counts.dropped);
        self.overruns += sign * i128::from(overruns);
    }
}

pub(crate) fn saturate(count: i128) -> u64 {
    count.try_into().unwrap_or(u64::MAX)
}
