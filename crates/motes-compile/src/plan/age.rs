//! A particle's age, exact for months, in 32-bit words.
//!
//! A particle stores the clock at its birth, and so ages with no write. Once it is old, whole
//! seconds move from that stamp to a second word, so that the ticks never wrap. Young particles,
//! which are nearly all, skip that work.

use motes_ir::Expr;
use motes_ir::time::{FOREVER, SHORT, TICKS_PER_SECOND};

const SECOND: f32 = TICKS_PER_SECOND as f32;
const OLD: i32 = SHORT * TICKS_PER_SECOND;

/// A number of ticks in seconds.
pub fn seconds(ticks: Expr) -> Expr {
    ticks.to_float() / SECOND
}

/// The nearest number of ticks, as a float.
pub fn nearest_ticks(seconds: Expr) -> Expr {
    (seconds * SECOND).round()
}

#[derive(Clone, Copy)]
pub struct Age<'b> {
    stamp: Expr<'b>,
    /// Whole seconds of age that the stamp no longer counts.
    banked: Expr<'b>,
    /// Ticks since the stamp: at least `OLD` once anything is banked.
    ticks: Expr<'b>,
}

impl<'b> Age<'b> {
    /// From the two stored words.
    pub fn new([stamp, banked]: [Expr<'b>; 2], clock: Expr<'b>) -> Self {
        Self {
            stamp,
            banked,
            ticks: clock - stamp,
        }
    }

    fn is_old(&self) -> Expr<'b> {
        self.ticks.gt(OLD - 1)
    }

    /// The whole seconds, and the ticks left over.
    fn split(&self) -> (Expr<'b>, Expr<'b>) {
        let seconds = self.ticks / TICKS_PER_SECOND;
        (
            self.banked + seconds,
            self.ticks - seconds * TICKS_PER_SECOND,
        )
    }

    /// The two words to store.
    pub fn words(&self) -> [Expr<'b>; 2] {
        let spare = self.ticks / TICKS_PER_SECOND - SHORT;
        let banked = [self.stamp + spare * TICKS_PER_SECOND, self.banked + spare];
        [
            self.is_old().select(banked[0], self.stamp),
            self.is_old().select(banked[1], self.banked),
        ]
    }

    /// In seconds, rounded once.
    pub fn seconds(&self) -> Expr<'b> {
        // The fraction is cut to 21 bits, with the last one set if anything was lost. From 16
        // seconds up, the sum then rounds as the exact one would. 720,000 is 5,625 · 2^7.
        const SCALE: f32 = (1 << 21) as f32;
        let (whole, part) = self.split();
        let estimate = (seconds(part) * SCALE).to_int();
        let lost = (part << 14) - estimate * (TICKS_PER_SECOND >> 7);
        let fraction = lost.lt(0).select(estimate - 1, estimate) | lost.equals(0).select(0, 1);
        self.is_old().select(
            whole.to_float() + fraction.to_float() / SCALE,
            seconds(self.ticks),
        )
    }

    /// Whether it has reached `lifetime`, and by how many ticks, as a float. A lifetime is rounded as
    /// [`motes_ir::time::ticks`] does it.
    pub fn past(&self, lifetime: Expr<'b>) -> (Expr<'b>, Expr<'b>) {
        let builder = lifetime.builder();
        if lifetime
            .as_f32()
            .is_some_and(|lifetime| lifetime >= FOREVER)
        {
            return (builder.of(false), builder.of(0.0));
        }
        let (young, life) = (self.ticks.to_float(), nearest_ticks(lifetime));
        let (whole, part) = self.split();
        let life_whole = lifetime.lt(SHORT as f32).select(0.0, lifetime.floor());
        let old = (whole.to_float() - life_whole) * SECOND
            + (part.to_float() - nearest_ticks(lifetime - life_whole));
        (
            self.is_old().select(old.ge(0.0), young.ge(life)),
            self.is_old().select(old, young - life),
        )
    }
}
