//! The records that a timed generator makes in a step.

use std::mem;

use bytemuck::cast_slice;
use motes_ir::{Firing, Pool, time};

use super::clock::SECOND;

/// One step of one instance. It covers (`start`, `end`], in ticks since its last start.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub start: u64,
    pub end: u64,
    /// [`Header::clock`](motes_ir::Header::clock), which is at its end.
    pub clock: u32,
}

impl Step {
    pub fn ticks(&self) -> f64 {
        f64::from((self.end - self.start) as u32)
    }

    /// All of `count` births, at `moment`.
    #[inline]
    pub fn firing(&self, moment: u64, count: u32) -> Firing {
        let left = (self.end - moment) as u32;
        Firing {
            count,
            moment: self.clock.wrapping_sub(left),
            time: time::seconds(moment) as f32,
            ahead: (f64::from(left) / self.ticks()) as f32,
            first: 0,
            total: count,
        }
    }

    /// A function that gives the [`firing`](Self::firing) of one birth, so many ticks after `start`,
    /// with no division. There is none for a step of over 23 seconds, or after 26 hours.
    ///
    /// Within those bounds a quotient lies over 2⁻⁴⁹ of itself from any point halfway between two
    /// `f32`. So the product with a reciprocal, which is wrong by 2⁻⁵² at most, rounds to the same one.
    #[inline]
    pub fn quick_firings(&self, start: u64) -> Option<impl Fn(u32) -> Firing + Copy> {
        if self.end - self.start >= 1 << 24 || self.end >= 1 << 36 {
            return None;
        }
        let (share, clock) = (self.ticks().recip(), self.clock);
        let (from, ticks_left) = (start.cast_signed() as f64, (self.end - start) as i32);
        Some(move |ticks: u32| {
            let left = ticks_left - ticks.cast_signed();
            Firing {
                count: 1,
                moment: clock.wrapping_sub(left.cast_unsigned()),
                time: ((from + f64::from(ticks.cast_signed())) * SECOND.recip()) as f32,
                ahead: (f64::from(left) * share) as f32,
                first: 0,
                total: 1,
            }
        })
    }
}

/// The firings of one generator in one step of one instance.
#[derive(Default)]
pub(super) struct Firings {
    records: Vec<Firing>,
    /// How many more births can possibly find room.
    pub room: u32,
    /// The births that cannot.
    refused: u64,
}

impl Firings {
    #[inline]
    pub fn push(&mut self, mut firing: Firing) {
        let count = firing.count.min(self.room);
        self.refuse((firing.count - count).into());
        if count > 0 {
            self.room -= count;
            firing.count = count;
            self.records.push(firing);
        }
    }

    /// Adds firings of one birth each, which must all have room.
    #[inline]
    pub fn extend(&mut self, singles: impl ExactSizeIterator<Item = Firing>) {
        self.room -= singles.len() as u32;
        self.records.extend(singles);
    }

    #[inline]
    pub fn refuse(&mut self, births: u64) {
        self.refused = self.refused.saturating_add(births);
    }

    /// Hands them all to `pool`. Returns whether any births were refused.
    #[inline]
    pub fn deliver(&mut self, pool: &mut dyn Pool, generator: usize, slot: usize) -> bool {
        let refused = mem::take(&mut self.refused);
        if !self.records.is_empty() || refused > 0 {
            pool.fire(generator, slot, cast_slice(&self.records), refused);
            self.records.clear();
        }
        refused > 0
    }
}

/// An int as a count.
pub(super) fn count(word: u32) -> u32 {
    word.cast_signed().max(0).cast_unsigned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quick_firing_has_the_bits_of_one_by_division() {
        let (mut rng, mut compared) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..200_000 {
            let [start, ticks] = [44, 28].map(|bits| rng.u64(..1 << bits) >> rng.u8(..bits));
            let step = Step {
                start,
                end: start + ticks + 1,
                clock: rng.u32(..),
            };
            let from = rng.u64(step.start..step.end);
            // Whole 128ths of a second are the moments that can lie halfway between two floats.
            let moment = (from + 1).next_multiple_of([1, 5625][rng.usize(..2)]);
            if let Some(quick) = step.quick_firings(from).filter(|_| moment <= step.end) {
                let both = [quick((moment - from) as u32), step.firing(moment, 1)];
                let [quick, divided] = both.map(bytemuck::cast::<_, [u32; 6]>);
                assert_eq!(quick, divided);
                compared += 1;
            }
        }
        assert!(compared > 50_000);
    }
}
