//! Drawing between steps: a particle is taken back to a moment inside the last update.
//!
//! Each stores its *pace*: its mean motion in a tick, over as much of the update as it has lived.
//! Unlike an earlier position, that needs no care when the world shifts or an update takes several
//! steps, and a flyweight's adds to its parent's. The header's `lag` says how far to go back. It is
//! 0 in a step and in all that the host reads, and then no bit changes.

use std::array;

use motes_ir::{Expr, Input, Type, header_word};

use super::age::seconds;
use super::scene::{Circumstances, Particle, Scene, set, vector, with_parent};
use crate::attributes::slot;
use crate::checked::REMEMBERED;
use crate::geometry::Vec3;

/// The slots that an effect which interpolates keeps last: the pace, and for the knot of a trail,
/// whether its particle died there.
pub const PACE_SLOTS: [Type; 4] = [Type::Float, Type::Float, Type::Float, Type::Bool];

impl<'b> Scene<'b> {
    /// The first of the [`PACE_SLOTS`], if the effect has them.
    pub fn pace_slot(&self, emitter: usize) -> Option<usize> {
        let end = self.age_slot(emitter) + self.own_slot_types(emitter).count();
        (self.checked.settings.interpolates).then(|| end - PACE_SLOTS.len())
    }

    /// Readies a particle for a block whose move will be measured.
    pub fn forget_jumps(&self, emitter: usize, particle: &mut [Expr<'b>]) {
        let jumps = self.checked.emitters[emitter].attributes.jumps();
        if let Some(jumps) = jumps {
            set(particle, jumps, [self.builder.of(0.0); 3]);
        }
    }

    /// Brings the pace up to date in a particle that a pass has moved `from` a position. `ticks` are
    /// how long that took, and how long before the end of the step it was over. A stage takes none.
    pub fn measure(
        &self,
        emitter: usize,
        from: Vec3<'b>,
        to: &mut [Expr<'b>],
        ticks: Option<[Expr<'b>; 2]>,
    ) {
        let definition = &self.checked.emitters[emitter];
        // The knot of a trail keeps the pace that its particle had.
        let (Some(pace), None) = (self.pace_slot(emitter), definition.follows) else {
            return;
        };
        let update = self.uniform(Type::Int, header_word!(update_ticks));
        let lived = self.age_of(emitter, to).at_most(update);
        // A birth that is served late has more to catch up on than the update has lasted.
        let lived = ticks.map_or(lived, |[ticks, early]| (lived - early).max(ticks));
        let weight = 1.0 / lived.to_float();
        let is_teleported = self.uniform(Type::Bool, header_word!(teleported));

        for axis in 0..3 {
            if ticks.is_none() && to[slot::POSITION + axis] == from[axis] {
                continue;
            }
            let mut way = to[slot::POSITION + axis] - from[axis];
            if let Some(jumps) = definition.attributes.jumps() {
                way = way - to[jumps + axis];
            }
            let (mut earlier, mut drift) = (to[pace + axis], self.builder.of(0.0));
            if let Some([ticks, _]) = ticks {
                let share = (lived - ticks).to_float() * weight;
                earlier = lived.gt(ticks).select(earlier * share, 0.0);
                drift = to[slot::VELOCITY + axis] * seconds(ticks);
            }
            // Its code may have followed the origin, so only its velocity can be trusted.
            to[pace + axis] = earlier + is_teleported.select(drift, way) * weight;
        }
    }

    /// The pace of a particle and its ancestors together. It is empty unless the effect interpolates.
    pub fn whole_pace(&self, emitter: usize, particle: &[Expr<'b>]) -> Vec<Expr<'b>> {
        let Some(pace) = self.pace_slot(emitter) else {
            return Vec::new();
        };
        let carried = (self.checked.emitters[emitter].parent)
            .map(|parent| self.whole_pace(parent, self.parent_of(emitter)));
        let along = |axis: usize| {
            let own = match self.moves(emitter)[axis] {
                true => particle[pace + axis],
                false => self.builder.of(0.0),
            };
            carried.as_ref().map_or(own, |carried| own + carried[axis])
        };
        (0..3).map(along).collect()
    }

    /// Whether an emitter's particles can move along each axis. Where not, they store no pace.
    fn moves(&self, emitter: usize) -> [bool; 3] {
        *self.known[emitter].moves.get_or_init(|| {
            let definition = &self.checked.emitters[emitter];
            if let Some(owner) = definition.follows {
                let pace = self.whole_pace(owner, &self.stored_particle(owner));
                return array::from_fn(|axis| pace[axis].constant().is_none());
            }
            let (stored, at) = (self.stored_particle(emitter), self.now_in(emitter));
            let from = vector(&stored, slot::POSITION);
            definition.changes().fold([false; 3], |moves, block| {
                let to = vector(&self.run(block, &stored, &at).particle, slot::POSITION);
                array::from_fn(|axis| moves[axis] || to[axis] != from[axis])
            })
        })
    }

    /// How many ticks before the end of the last update the moment that is drawn lies.
    fn lag(&self) -> Expr<'b> {
        self.uniform(Type::Int, header_word!(lag))
    }

    /// That moment, for a block of `emitter`. The driver has taken the pose back already.
    pub fn then_in(&self, emitter: usize) -> Circumstances<'b> {
        let now = self.now_in(emitter);
        if !self.checked.settings.interpolates {
            return now;
        }
        let parent = self.checked.emitters[emitter].parent.map(|parent| {
            let stored = self.particle_from(parent, |column| Input::Ancestor {
                emitter: parent,
                column,
            });
            with_parent(&self.rewound(parent, &stored), &self.then_in(parent).parent)
        });
        Circumstances {
            time: (now.time - seconds(self.lag())).max(0.0),
            parent: parent.unwrap_or_default(),
            ..now
        }
    }

    /// A stored particle as it was at that moment, or else at its birth.
    pub fn rewound(&self, emitter: usize, stored: &[Expr<'b>]) -> Particle<'b> {
        let mut then = stored.to_vec();
        let Some(pace) = self.pace_slot(emitter) else {
            return then;
        };
        let age = self.age_of(emitter, stored);
        let mut back = age.at_most(self.lag());
        then[slot::AGE] = age.seconds_before(back);
        if self.checked.emitters[emitter].follows.is_some() {
            // A knot stays where it was left. Before that, it is where its particle was.
            back = self.lag() - back;
            let remembered = self.age_slot(emitter) - REMEMBERED.len()..;
            for (slot, _) in remembered.zip(REMEMBERED).filter(|it| it.1 == slot::AGE) {
                then[slot] = (stored[slot] - seconds(back)).max(0.0);
            }
        }
        for axis in (0..3).filter(|&axis| self.moves(emitter)[axis]) {
            let way = stored[pace + axis] * back.to_float();
            for slot in [slot::POSITION + axis, slot::PREVIOUS_POSITION + axis] {
                then[slot] = self.lag().gt(0).select(stored[slot] - way, stored[slot]);
            }
        }
        then
    }

    /// Whether a stored particle is drawn at that moment: it had been born, or it heads a trail.
    pub fn was_there(&self, emitter: usize, stored: &[Expr<'b>]) -> Expr<'b> {
        let Some(pace) = self.pace_slot(emitter) else {
            return self.builder.of(true);
        };
        let lived = self.age_of(emitter, stored).at_most(self.lag());
        let is_knot = self.checked.emitters[emitter].follows.is_some();
        let is_head = (lived.equals(0) | stored[pace + 3]) & is_knot;
        lived.equals(self.lag()) | is_head
    }
}
