//! `rate` and `distance`: a birth each time that a running sum reaches a whole number.

use motes_ir::Firing;

use super::clock::SECOND;
use super::timer::{Firings, Step};

/// A birth, in the units of the running sum. In these a rate adds itself at each tick, and a
/// float times a count of ticks is exact as an `f64`: so the moments of births do not depend on
/// where the steps fall.
const BIRTH: f64 = SECOND;

/// Stands for any greater rate, so that the sums stay finite.
const FLOOD: f64 = 1e30;

#[derive(Clone, Copy, Default)]
pub(super) struct Stream {
    /// The running sum, less the births so far.
    owed: f64,
}

impl Stream {
    /// Gives the share `detail` of `per_second`, over `part` of `step`.
    pub fn rate(
        &mut self,
        per_second: f32,
        detail: f32,
        part: (u64, u64),
        step: Step,
        out: &mut Firings,
    ) {
        if per_second > 0.0 && detail > 0.0 && part.0 < part.1 {
            let per_tick = as_written(per_second).min(FLOOD) * f64::from(detail);
            let gain = per_tick * f64::from((part.1 - part.0) as u32);
            self.flow(gain, per_tick, part, out, |moment, _| {
                step.firing(moment, 0)
            });
        }
    }

    /// Gives the share of `births` that falls in `part` of `step`, each at its exact place.
    pub fn distance(&mut self, births: f64, part: (u64, u64), step: Step, out: &mut Firings) {
        if births > 0.0 && part.0 < part.1 {
            let whole = births.min(FLOOD) * BIRTH;
            let gain = whole * ((part.1 - part.0) as f64 / step.ticks());
            let ticks_left = (step.end - part.0) as f64;
            self.flow(gain, whole / step.ticks(), part, out, |moment, exact| {
                Firing {
                    ahead: ((ticks_left - exact) / step.ticks()).clamp(0.0, 1.0) as f32,
                    ..step.firing(moment, 0)
                }
            });
        }
    }

    /// Adds `gain` to the sum over (`start`, `end`], and fires once for each tick that has births.
    /// `firing` takes that tick, and the exact ticks from `start` to the first of them.
    fn flow(
        &mut self,
        gain: f64,
        per_tick: f64,
        (start, end): (u64, u64),
        out: &mut Firings,
        firing: impl Fn(u64, f64) -> Firing,
    ) {
        let before = self.owed;
        self.owed += gain;
        if self.owed < BIRTH {
            return;
        }
        let asked = (self.owed / BIRTH) as u64;
        let left = self.owed - asked as f64 * BIRTH;
        // Only a sum too great for its fraction to matter leaves something else.
        self.owed = if (0.0..BIRTH).contains(&left) {
            left
        } else {
            0.0
        };

        let births = asked.min(out.room.into()) as u32;
        out.refuse(asked - u64::from(births));
        let (ticks, total) = ((end - start) as u32, asked.min(i32::MAX as u64) as u32);
        let mut first = 0;
        while first < births {
            let exact = (f64::from(first + 1) * BIRTH - before) / per_tick;
            let tick = ceiling(exact).clamp(1, ticks);
            let next = if tick == ticks {
                births
            } else if per_tick <= BIRTH {
                first + 1
            } else {
                let so_far = (before + per_tick * f64::from(tick)) / BIRTH;
                (so_far as u32).clamp(first + 1, births)
            };
            out.push(Firing {
                count: next - first,
                first,
                total,
                ..firing(start + u64::from(tick), exact)
            });
            first = next;
        }
    }
}

/// A rate that is the nearest float to a short decimal, as a hair more than that decimal. The float
/// for 0.7 is too small, and would not give its seventh birth within ten seconds.
fn as_written(rate: f32) -> f64 {
    const SCALE: f64 = 1e4;
    let exact = f64::from(rate);
    let decimal = (exact * SCALE + 0.5) as i64 as f64 / SCALE;
    if decimal != exact && decimal as f32 == rate && decimal < 1e3 {
        decimal * (1.0 + 1e-12)
    } else {
        exact
    }
}

/// `f64::ceil` is a call on CPUs that may lack SSE4.1, and this runs for each birth.
fn ceiling(value: f64) -> u32 {
    let floor = value as u32;
    floor.saturating_add(u32::from(f64::from(floor) < value))
}
