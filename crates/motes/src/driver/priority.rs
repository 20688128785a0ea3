//! Shares out the world's particles among instances of different priorities.
//!
//! They step in tiers, from the highest down. A tier's births take no account of the particles below
//! it, and whole instances there are then cleared until the world fits its limit again.

use std::cmp::Reverse;

use slab::Slab;

use super::journey::Span;
use super::step::Stepper;
use super::{Address, Environment, Group, Scope};

/// Lower tiers leave free one particle for each so many above them. Without that they would take
/// up every dip in the count there, and be cleared when it rose again.
const HEADROOM: usize = 8;

/// The particles of a group's instances at each priority but 0, which has the rest.
#[derive(Default)]
pub(super) struct Census {
    tiers: Vec<Tier>,
}

struct Tier {
    priority: i32,
    instances: usize,
    particles: usize,
}

impl Census {
    pub fn is_empty(&self) -> bool {
        self.tiers.is_empty()
    }

    fn tier(&mut self, priority: i32) -> usize {
        let found = (self.tiers).binary_search_by_key(&priority, |tier| tier.priority);
        found.unwrap_or_else(|index| {
            let tier = Tier {
                priority,
                instances: 0,
                particles: 0,
            };
            self.tiers.insert(index, tier);
            index
        })
    }

    /// Adds an instance, with no particles.
    pub fn enter(&mut self, priority: i32) {
        if priority != 0 {
            let index = self.tier(priority);
            self.tiers[index].instances += 1;
        }
    }

    /// Removes an instance that was last counted to have `particles`.
    pub fn leave(&mut self, priority: i32, particles: usize) {
        if priority != 0 {
            let index = self.tier(priority);
            self.tiers[index].instances -= 1;
            self.tiers[index].particles -= particles;
            if self.tiers[index].instances == 0 {
                self.tiers.remove(index);
            }
        }
    }
}

impl Group {
    pub fn set_priority(&mut self, slot: usize, priority: i32) {
        let member = &mut self.members[slot];
        self.census.leave(member.policy.priority, member.counted);
        self.census.enter(priority);
        (member.policy.priority, member.counted) = (priority, 0);
        self.recount(slot);
    }

    /// Brings the census up to date with an instance's particles.
    pub(super) fn recount(&mut self, slot: usize) {
        let priority = self.members[slot].policy.priority;
        if priority != 0 {
            let (stored, index) = (self.stored(slot), self.census.tier(priority));
            let before = std::mem::replace(&mut self.members[slot].counted, stored);
            let particles = &mut self.census.tiers[index].particles;
            *particles = *particles - before + stored;
        }
    }

    /// The particles of its instances below and above `priority`.
    fn around(&self, priority: i32) -> [usize; 2] {
        let tiers = (self.census.tiers.iter()).map(|tier| (tier.priority, tier.particles));
        let ranked: usize = tiers.clone().map(|(_, particles)| particles).sum();
        let rest = (0, self.pool.stored().saturating_sub(ranked));
        let mut sums = [0; 2];
        for (own, particles) in tiers.chain([rest]).filter(|&(own, _)| own != priority) {
            sums[usize::from(own > priority)] += particles;
        }
        sums
    }
}

/// An instance's claim to keep its particles: its priority, whether it is awake, and its serial.
type Rank = (i32, bool, u64);

/// Steps a world that has priorities. It keeps its memory, so that a steady update allocates nothing.
#[derive(Default)]
pub(super) struct Marshal {
    /// The priority, group and slot of each instance that may step.
    roster: Vec<(Reverse<i32>, usize, usize)>,
    slots: Vec<usize>,
    /// Who may be cleared, the first last: by priority, then sleepers, then the oldest.
    victims: Vec<(Reverse<Rank>, Address)>,
}

impl Marshal {
    pub fn step(
        &mut self,
        stepper: &mut Stepper,
        groups: &mut Slab<Group>,
        scope: Scope,
        span: Span,
        environment: &Environment,
    ) {
        let mut roster = std::mem::take(&mut self.roster);
        roster.clear();
        for (index, group) in groups.iter().filter(|(_, group)| span.concerns(group)) {
            scope.awake(index, group, &mut self.slots);
            let rank = |slot: usize| Reverse(group.members[slot].policy.priority);
            roster.extend(self.slots.iter().map(|&slot| (rank(slot), index, slot)));
        }
        roster.sort_unstable();

        let limit = environment.limits.world_particles;
        for tier in roster.chunk_by(|a, b| a.0 == b.0) {
            let Reverse(priority) = tier[0].0;
            let (mut stored, mut below, mut above) = (0, 0, 0);
            for (_, group) in groups.iter() {
                let [lower, higher] = group.around(priority);
                (stored, below, above) =
                    (stored + group.pool.stored(), below + lower, above + higher);
            }
            // A limit that has been lowered removes no particle by itself.
            let most = limit.max(stored);
            let ceiling = limit.saturating_sub(above / HEADROOM).saturating_add(below);
            for run in tier.chunk_by(|a, b| a.1 == b.1) {
                let group = &mut groups[run[0].1];
                self.slots.clear();
                self.slots.extend(run.iter().map(|&(.., slot)| slot));
                let elsewhere = stored - group.pool.stored();
                let room = ceiling.saturating_sub(elsewhere);
                stepper.run(group, &self.slots, scope, span, room, environment);
                self.slots.iter().for_each(|&slot| group.recount(slot));
                stored = elsewhere + group.pool.stored();
            }
            if stored > most {
                self.evict(groups, priority, stored - most);
            }
        }
        self.roster = roster;
    }

    /// Clears instances below `priority` until `excess` particles are gone.
    fn evict(&mut self, groups: &mut Slab<Group>, priority: i32, mut excess: usize) {
        self.victims.clear();
        for (index, group) in groups.iter() {
            for (slot, member) in &group.members {
                if member.policy.priority < priority && group.stored(slot) > 0 {
                    let rank = (
                        member.policy.priority,
                        !group.is_asleep(slot),
                        member.serial,
                    );
                    (self.victims).push((Reverse(rank), Address { group: index, slot }));
                }
            }
        }
        self.victims.sort_unstable_by_key(|&(rank, _)| rank);
        while excess > 0
            && let Some((_, Address { group, slot })) = self.victims.pop()
        {
            let group = &mut groups[group];
            excess = excess.saturating_sub(group.stored(slot));
            group.clear(slot);
            group.members[slot].overruns += 1;
        }
    }
}
