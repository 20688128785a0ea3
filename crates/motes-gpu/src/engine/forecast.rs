//! How many births to have room for, before the device has said how many are asked.

use motes_ir::Generator;

use super::saturated;
use crate::recipe::Emission;

/// The births in a step that all of an effect's instances together keep room for: on the mere chance
/// of them, the same if they follow only a few sources, and where there are signs of them.
const ON_CHANCE: u32 = 1 << 12;
const FOR_FEW: u32 = 1 << 8;
const ON_SIGNS: u32 = 1 << 18;

/// The births in a step that a living source is taken to ask for: until some have, and after that.
const FIRST_PACE: u32 = 16;
const PACE: u32 = 4;

/// The least that an instance keeps room for.
const LEAST: u32 = 8;

/// What the host knows of a count of particles or births.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    /// The most that it can be.
    pub bound: u32,
    /// What it is if nothing uncertain has happened.
    pub likely: u32,
    /// How much of it the host has reserved room for.
    pub reserved: u32,
}

/// What the host can tell of the records in a queue.
#[derive(Clone, Copy, Default)]
pub struct Asks {
    /// The births that they ask for at most, and for certain.
    pub most: u32,
    pub certain: u32,
    /// The particles that may each have added an uncertain record.
    sources: Estimate,
    /// The most that one of them is known to ask for.
    each: u32,
}

impl Asks {
    /// Of records that the host has, each of this many words.
    pub fn of_records(records: &[u32], words: usize) -> Self {
        let births = saturated(records.iter().step_by(words).copied().map(u64::from).sum());
        Self {
            most: births,
            certain: births,
            ..Self::default()
        }
    }

    /// Adds what this many lanes may emit.
    pub fn add(&mut self, emission: Emission, row: &[u32], lanes: Estimate) {
        let Estimate {
            bound,
            likely,
            reserved,
        } = lanes;
        let births = emission.births.at_most(row);
        let most = bound.saturating_mul(births.unwrap_or(u32::MAX));
        self.most = self.most.saturating_add(most);
        match (emission.when.exactly(row), births) {
            (Some(1..), Some(births)) => {
                self.certain = self
                    .certain
                    .saturating_add(likely.max(reserved).saturating_mul(births));
            }
            _ => {
                self.sources = Estimate {
                    bound: self.sources.bound.max(bound),
                    likely: self.sources.likely.max(likely),
                    reserved: self.sources.reserved.max(reserved),
                };
                self.each = self.each.max(births.unwrap_or(0));
            }
        }
    }

    /// The births to have room for. It takes the most that recent steps have asked for in this
    /// instance, and then in any of the effect's `instances`.
    pub fn allowance(&self, generator: &Generator, [own, any]: [u32; 2], instances: usize) -> u32 {
        let (mut on_chance, mut pace) = (ON_CHANCE, 1);
        if generator.follows {
            on_chance = (self.sources.bound.saturating_mul(FIRST_PACE)).clamp(FOR_FEW, ON_CHANCE);
            pace = if any == 0 { FIRST_PACE } else { PACE };
        }
        let [on_chance, on_signs] = [on_chance, ON_SIGNS].map(|all| all / instances.max(1) as u32);
        let signs = (any.saturating_mul(2)).max(self.sources.likely.saturating_mul(pace));
        let reserved = self.sources.reserved.saturating_mul(pace.min(PACE));
        let own = own.max(self.each).saturating_mul(2);
        let uncertain = own
            .max(reserved)
            .max(signs.min(on_signs))
            .max(on_chance)
            .max(LEAST);
        self.certain.saturating_add(uncertain).min(self.most)
    }
}

/// A demand after a report of `wanted`. A large one falls by half in about 700 steps.
pub fn follow(demand: u32, wanted: u32) -> u32 {
    wanted.max(demand - demand / 1024)
}
