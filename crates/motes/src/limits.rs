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
    /// Operations in a sixtieth of a second of one instance and a draw of it, at worst. For each
    /// effect it lowers `instance_particles`, `step_firings` and `block_turns` until they fit.
    /// Default: `u64::MAX`, which is none, since a frame of a film may take minutes.
    pub frame_operations: u64,
}

impl Limits {
    /// The limits of an effect with this workload.
    #[inline]
    pub(crate) fn for_workload(mut self, workload: &Workload) -> Self {
        let Some(share) = self.share(workload) else {
            return self;
        };
        let most = |each: u64, limit: u64| share.checked_div(each).unwrap_or(limit).min(limit);
        self.instance_particles = most(workload.particle, self.instance_particles as u64) as usize;
        self.step_firings = most(workload.firing, self.step_firings.into()) as u32;
        let turn = workload.turn + workload.firing_turn * u64::from(self.step_firings);
        self.block_turns = most(turn, self.block_turns);
        self
    }

    /// Whether `frame_operations` leaves an instance room for this many particles.
    pub(crate) fn affords(self, workload: &Workload, particles: usize) -> bool {
        let operations = workload.particle.saturating_mul(particles as u64);
        self.share(workload).is_none_or(|share| operations <= share)
    }

    /// The operations in a step that particles, firings and loops may each take. The shares are
    /// fixed, so that no result depends on the order of the work.
    #[inline]
    fn share(self, workload: &Workload) -> Option<u64> {
        let steps = workload.steps.min(self.update_steps.into()).max(1);
        (self.frame_operations < u64::MAX).then(|| self.frame_operations / (3 * steps))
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
