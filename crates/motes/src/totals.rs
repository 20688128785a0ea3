//! The sums behind a world's counters, which outlast its instances.

use crate::Counts;

/// Signed, since a clone or a restored instance brings counts that this world did not make.
#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub born: i128,
    pub dropped: i128,
    pub overruns: i128,
}

impl Totals {
    pub fn enter(&mut self, sign: i128, counts: Counts, overruns: u64) {
        self.born += sign * i128::from(counts.born);
        self.dropped += sign * i128::from(counts.dropped);
        self.overruns += sign * i128::from(overruns);
    }
}

pub(crate) fn saturate(count: i128) -> u64 {
    count.try_into().unwrap_or(u64::MAX)
}
