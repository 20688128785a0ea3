//! Random numbers. A draw is a hash of who asks and where, so it needs no state and no order.

use motes_data::Chance;
use motes_ir::{Expr, ValueType, hash, header_word};
use motes_syntax::Span;
use motes_syntax::ast::{Argument, Name};

use super::Checker;
use super::value::Val;
use crate::report::Result;

/// The digest of a place inside the place `outer`.
pub fn place_in(outer: u32, ordinal: u32) -> u32 {
    hash(hash(outer).wrapping_add(ordinal).wrapping_add(1))
}

/// The digest of a named place inside the place `outer`.
pub fn place_named(outer: u32, name: &str) -> u32 {
    name.bytes()
        .fold(outer, |place, byte| place_in(place, byte.into()))
}

/// The top 24 bits of a hash, as a float in [0, 1).
fn unit(word: Expr) -> Expr {
    word.hash().shr_logical(8).to_float() * (1.0 / (1 << 24) as f32)
}

impl<'a> Checker<'a> {
    /// The place of the next call or draw in the function that is being checked.
    pub(super) fn next_place(&mut self) -> u32 {
        let frame = self.run.frame();
        frame.calls += 1;
        place_in(frame.place, frame.calls)
    }

    fn seed(&self) -> Expr<'a> {
        self.uniform(ValueType::Int, header_word!(seed))
            .scalar()
            .hash()
    }

    /// Fresh words to hash, one for each index.
    fn keys(&mut self) -> impl Fn(usize) -> Expr<'a> + use<'a> {
        let place = self.next_place();
        let step = self.uniform(ValueType::Int, header_word!(step)).scalar();
        let moment = if self.run.draws_afresh {
            (self.seed() + step).hash()
        } else {
            self.seed()
        };
        let key = (self.run.id.hash() + moment).hash() + self.run.turns;
        move |k| key + place_in(place, k as u32).cast_signed()
    }

    /// A fresh draw for each component of `ty`.
    fn draw(&mut self, ty: ValueType) -> Val<'a> {
        let key = self.keys();
        Val::from_fn(ty, |k| unit(key(k)))
    }

    /// The draws that choose a triangle or a texel, and those that place a point in it.
    pub(super) fn draws_for_a_point(&mut self) -> (Chance<'a>, [Expr<'a>; 2]) {
        let key = self.keys();
        let (bits, coin) = (key(0).hash(), unit(key(1)));
        (Chance { bits, coin }, [2, 3].map(|k| unit(key(k))))
    }

    pub(super) fn random(
        &mut self,
        name: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<Val<'a>> {
        self.require_running(name)?;
        if arguments.is_empty() {
            return Ok(self.draw(ValueType::Float));
        }
        let given = self.arguments(name, &["a", "b"], 2, arguments, span)?;
        let [a, b] = self.unify(given.first(), Some(ValueType::Float))?;
        let draw = self.draw(a.ty);
        Ok(Val::from_fn(a.ty, |k| {
            draw.part(k) * (b.part(k) - a.part(k)) + a.part(k)
        }))
    }

    pub(super) fn vary(&mut self, mean: Val<'a>, variance: Val<'a>) -> Val<'a> {
        let draw = self.draw(mean.ty);
        Val::from_fn(mean.ty, |k| {
            (draw.part(k) * 2.0 + -1.0) * variance.part(k) + mean.part(k)
        })
    }

    pub(super) fn random_at(&self, key: Expr<'a>) -> Expr<'a> {
        unit(key.hash() + (self.seed() + 1).hash())
    }
}
