use std::iter::Sum;

use motes_ir::{Tally, Workload};

/// How much work a world does for its effects, whatever they ask.
///
/// Work past a limit is cut short, and counts among the [`overruns`](crate::World::overruns). The
/// births that this loses count as [`dropped`](Counts::dropped) too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Particles in the world. Default: 2²⁵.
    pub world_particles: usize,
    /// Particles in one instance. Default: 2²⁴.
    pub instance_particles: usize,
    /// Bytes for the particles of all the instances of one effect, each taken to need the attributes
    /// and events of one particle of every emitter, and the room to draw, sort and read it. Default: 2³³.
    pub effect_bytes: u64,
    /// [Bytes for data parameters and colliders](crate::World::data_bytes). A call that needs more
    /// is refused. Default: 2³⁰.
    pub data_bytes: usize,
    /// Steps of one instance in one update, and in its prewarming; 0 counts as 1. Default: 1,000.
    pub update_steps: u32,
    /// Firings and loop cycles of one `burst` in one step. Default: 65,536.
    pub step_firings: u32,
    /// Events that wait for the next step of one instance. More are refused. Default: 2²⁰.
    pub waiting_events: usize,
    /// Events that are exported in one update. Each further one is an overrun. Default: 2²⁰.
    pub exported_events: usize,
    /// Loop turns of one particle in one block. Default: 60,000.
    pub particle_turns: u32,
    /// Loop turns in one block, shared equally by an emitter's particles in one instance.
    /// Default: 2³¹.
    pub block_turns: u64,
    /// Operations that one instance may ask for in a sixtieth of a second and a draw. For each effect
    /// it lowers the limits on particles, steps, firings, waiting events and turns until they fit.
    /// Default: `u64::MAX`, which is none, since a frame of a film may take minutes.
    pub frame_operations: u64,
}

impl Limits {
    /// The limits of an effect with this workload.
    ///
    /// Particles and loops each have a third of the operations, and steps, firings and events each
    /// a ninth. The shares are fixed, so that no result depends on the order of the work.
    #[inline]
    pub(crate) fn for_workload(mut self, workload: &Workload) -> Self {
        if self.frame_operations == u64::MAX {
            return self;
        }
        let most =
            |share: u64, each: u64, limit: u64| share.checked_div(each).unwrap_or(limit).min(limit);
        let ninth = self.frame_operations / 9;
        self.update_steps = most(ninth, workload.step, self.update_steps.into()) as u32;
        self.waiting_events = most(ninth, workload.event, self.waiting_events as u64) as usize;

        let steps = workload.steps.min(self.update_steps.into()).max(1);
        let third = self.frame_operations / 3 / steps;
        self.step_firings = most(ninth / steps, workload.firing, self.step_firings.into()) as u32;
        let particles = most(third, workload.particle, u64::MAX).saturating_sub(Workload::FEWEST);
        self.instance_particles = particles.min(self.instance_particles as u64) as usize;
        let evaluations = u64::from(self.step_firings) + 1;
        let turn = workload
            .turn
            .saturating_add(workload.firing_turn.saturating_mul(evaluations));
        self.block_turns = most(third, turn, self.block_turns);
        self.particle_turns =
            most(third / Workload::FEWEST, turn, self.particle_turns.into()) as u32;
        self
    }

    /// Whether `frame_operations` leaves an instance room for this many particles.
    pub(crate) fn affords(mut self, workload: &Workload, particles: usize) -> bool {
        self.instance_particles = usize::MAX;
        particles <= self.for_workload(workload).instance_particles
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            world_particles: 1 << 25,
            instance_particles: 1 << 24,
            effect_bytes: 1 << 33,
            data_bytes: 1 << 30,
            update_steps: 1000,
            step_firings: 1 << 16,
            waiting_events: 1 << 20,
            exported_events: 1 << 20,
            particle_turns: 60_000,
            block_turns: 1 << 31,
            frame_operations: u64::MAX,
        }
    }
}

/// How many particles an emitter, an instance or a world has, and has had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Particles alive now.
    pub alive: usize,
    /// Births so far.
    pub born: u64,
    /// Births that found no room, under an emitter's `capacity` or the [`Limits`].
    pub dropped: u64,
}

impl Counts {
    pub(crate) fn of(tally: Tally) -> Self {
        Self {
            alive: tally.living(),
            born: tally.born,
            dropped: tally.dropped,
        }
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |a, b| Self {
            alive: a.alive.saturating_add(b.alive),
            born: a.born.saturating_add(b.born),
            dropped: a.dropped.saturating_add(b.dropped),
        })
    }
}
