//! A curve as an expression, with no more in it than it needs.

use super::{Curve, Keys, Range};
use crate::params::Params;
use crate::text::number;

/// When a curve's two ends are drawn.
pub enum Draw<'a> {
    /// Where the expression stands. In `spawn` and `draw`, that is once for each particle.
    InPlace,
    /// Into attributes, whose declarations are added here.
    Kept(&'a mut String),
    /// Once in each cycle of this clock, as its numbers from this one on.
    EachCycle(&'a str, usize),
}

/// What a curve stands for.
pub struct Quantity<'a> {
    /// One word, which names its parameter and its attributes.
    pub word: &'a str,
    pub doc: &'a str,
    pub slider: Range,
    /// Whether libGDX truncates its draws.
    pub is_whole: bool,
}

impl Curve {
    /// Whether libGDX takes it to change, even if its keys are all equal.
    pub fn has_several_keys(&self) -> bool {
        self.keys.len() > 1
    }

    /// Its value at the moment `t`. Its high range becomes a parameter whose name starts with `prefix`.
    pub fn formula(
        &self,
        quantity: &Quantity,
        t: &str,
        mut draw: Draw,
        prefix: &str,
        params: &mut Params,
    ) -> String {
        let share = timeline(&self.keys, t, number);
        let whole = |range: Range| match quantity.is_whole && range[0] == range[1] {
            true => range.map(f32::trunc),
            false => range,
        };
        let (low, high) = (whole(self.low), whole(self.high));
        let is_high = share == "1" && (!self.is_relative || low == [0.0; 2]);
        let low = match low.map(number) {
            [a, b] if is_high || a == b => a,
            [a, b] => draw.between(quantity, 0, &a, &b),
        };
        if share == "0" || self.high == [0.0; 2] && (self.is_relative || low == "0" && !is_high) {
            return low;
        }

        let name = format!("{prefix}{}", quantity.word);
        let high = if high[0] == high[1] {
            params.float(&name, quantity.doc, high[0], quantity.slider);
            name
        } else {
            params.vector(
                &name,
                &format!("{}: drawn between these two", quantity.doc),
                high,
                quantity.slider,
            );
            draw.between(quantity, 1, &format!("{name}.x"), &format!("{name}.y"))
        };
        match (&*low, &*share) {
            _ if is_high => high,
            ("0", _) => format!("{high} * {share}"),
            (_, "1") => format!("{low} + {high}"),
            _ if self.is_relative => format!("{low} + {high} * {share}"),
            _ => format!("mix({low}, {high}, {share})"),
        }
    }
}

impl Draw<'_> {
    /// `end` is 0 for the low end, and 1 for the high.
    fn between(&mut self, quantity: &Quantity, end: usize, a: &str, b: &str) -> String {
        let drawn = match self {
            Self::EachCycle(clock, first) => {
                format!("gdx_cycle_random({clock}, {}, {a}, {b})", *first + end)
            }
            _ => format!("random({a}, {b})"),
        };
        match self {
            Self::Kept(declarations) => {
                let name = format!("{}_{}", quantity.word, ["low", "high"][end]);
                **declarations += &format!("    attr {name} = {drawn}\n");
                name
            }
            _ if quantity.is_whole => format!("trunc({drawn})"),
            _ => drawn,
        }
    }
}

/// A draw from a range.
pub fn random(range: Range) -> String {
    match range.map(number) {
        [a, b] if a == b => a,
        [a, b] => format!("random({a}, {b})"),
    }
}

/// Straight lines through `keys`, at the moment `t`.
pub fn timeline<T: Copy + PartialEq>(
    keys: &Keys<T>,
    t: &str,
    write: impl Fn(T) -> String,
) -> String {
    /// The editor makes a jump from two keys at one moment, and the language needs them to rise.
    const LEAST_GAP: f32 = 1e-5;
    let mut keys = &keys[..];
    while let [rest @ .., last] = keys
        && rest.last().is_some_and(|before| before.1 == last.1)
    {
        keys = rest;
    }
    if let [(_, only)] = keys {
        return write(*only);
    }
    let mut earliest = f32::MIN;
    let points = keys.iter().map(|&(moment, value)| {
        let moment = moment.max(earliest);
        earliest = (moment + LEAST_GAP).max(moment.next_up());
        format!("{}: {}", number(moment), write(value))
    });
    format!("curve({t}, {})", Vec::from_iter(points).join(", "))
}
