//! A particle's age, exact for months, in 32-bit words.
//!
//! A particle stores the clock at its birth, and so ages with no write. Once it is old, whole
//! seconds move from that stamp to a second word, so that the ticks never wrap. Young particles,
//! which are nearly all, skip that work, and an emitter whose lives are all short has none of it.

use motes_ir::time::{FOREVER, SHORT, TICKS_PER_SECOND};
use motes_ir::{Expr, FALSE};

use crate::attributes::slot;
use crate::checked::{Block, Checked};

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

/// Whether a particle of an emitter might still be there when it is old.
pub fn can_grow_old(checked: &Checked, emitter: usize) -> bool {
    let assigned = |block: &Block| {
        let mut writes = block.writes.iter();
        Some(writes.find(|write| write.0 == slot::LIFETIME)?.1)
    };
    // The step in which a life runs out counts too.
    let longest = SHORT as f32 - checked.settings.max_step;
    let is_short =
        |lifetime| (checked.graph.range(lifetime)).is_some_and(|[_, high]| high < longest);
    // A parent is kept for as long as its flyweights live.
    let is_parent = checked.is_parent(emitter);
    let emitter = &checked.emitters[emitter];
    let mut births = emitter
        .generators
        .iter()
        .map(|generator| assigned(&generator.body));
    is_parent
        || emitter.changes().any(|block| assigned(block).is_some())
        || !births.all(|lifetime| lifetime.is_some_and(is_short))
}

#[derive(Clone, Copy)]
pub struct Age<'b> {
    stamp: Expr<'b>,
    /// Whole seconds of age that the stamp no longer counts.
    banked: Expr<'b>,
    /// Ticks since the stamp: at least `OLD` once anything is banked.
    ticks: Expr<'b>,
    is_old: Expr<'b>,
}

impl<'b> Age<'b> {
    /// From the two stored words.
    pub fn new([stamp, banked]: [Expr<'b>; 2], clock: Expr<'b>, can_grow_old: bool) -> Self {
        let ticks = clock - stamp;
        Self {
            stamp,
            banked,
            ticks,
            is_old: ticks.gt(OLD - 1) & can_grow_old,
        }
    }

    /// The whole seconds, and the ticks left over.
    fn split(&self) -> (Expr<'b>, Expr<'b>) {
        let (seconds, ticks) = self.unbanked();
        (self.banked + seconds, ticks)
    }

    /// The same for the time since the stamp. No CPU divides ints in SIMD, so this mends a guess
    /// that is never too high and at most 1 too low.
    fn unbanked(&self) -> (Expr<'b>, Expr<'b>) {
        let guess = (self.ticks.to_float() * (0.9999 / SECOND)).to_int();
        let left = self.ticks - guess * TICKS_PER_SECOND;
        let short = left.gt(TICKS_PER_SECOND - 1).select(1, 0);
        (guess + short, left - short * TICKS_PER_SECOND)
    }

    /// The two words to store.
    pub fn words(&self) -> [Expr<'b>; 2] {
        let spare = self.unbanked().0 - SHORT;
        let banked = [self.stamp + spare * TICKS_PER_SECOND, self.banked + spare];
        [
            self.is_old.select(banked[0], self.stamp),
            self.is_old.select(banked[1], self.banked),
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
        self.is_old.select(
            whole.to_float() + fraction.to_float() / SCALE,
            seconds(self.ticks),
        )
    }

    /// The same as it was `ticks` ago, which must be within [`at_most`](Self::at_most).
    pub fn seconds_before(&self, ticks: Expr<'b>) -> Expr<'b> {
        let old = self.seconds() - seconds(ticks);
        self.is_old.select(old, seconds(self.ticks - ticks))
    }

    /// In ticks, but no more than `limit`, which must be at most [`SHORT`] seconds.
    pub fn at_most(&self, limit: Expr<'b>) -> Expr<'b> {
        self.ticks.min(limit)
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
        if self.is_old.constant() == Some(FALSE) {
            return (young.ge(life), young - life);
        }
        let (whole, part) = self.split();
        let life_whole = lifetime.lt(SHORT as f32).select(0.0, lifetime.floor());
        let old = (whole.to_float() - life_whole) * SECOND
            + (part.to_float() - nearest_ticks(lifetime - life_whole));
        let overdue = self.is_old.select(old, young - life);
        (overdue.ge(0.0), overdue)
    }
}
