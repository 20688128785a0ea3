use std::iter::Sum;

use motes_ir::Tally;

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
