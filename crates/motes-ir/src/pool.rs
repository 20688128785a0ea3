//! What a back end does.

use std::ops::Range;

use motes_core::{BatchData, Jobs};

use crate::{Buffer, Buffers, Drawn, KernelId, Pass, Rows, Saved};

/// The particles of all the instances of one effect, and the means to run its kernels on them.
///
/// An instance is known by its slot: a small index that the driver picks, and uses again. No pass
/// gives a count back, and the driver asks for them only between steps, so a pool may live on
/// another device. Its counts and exported records may then be those of an earlier step.
pub trait Pool: Send + Sync {
    /// Makes `slot` a new instance, with no particles, records or counts.
    fn reset(&mut self, slot: usize);

    /// Removes an instance's particles and waiting records, and raises no event.
    fn clear(&mut self, slot: usize);

    /// Makes `to` an exact copy of `from`.
    fn copy(&mut self, from: usize, to: usize);

    /// An instance as the last step left it, unless a failure has lost it. It waits for a device.
    fn save(&self, slot: usize) -> Option<Saved>;

    /// Makes `slot` the instance that a pool of this program has saved, as [`copy`](Self::copy) would.
    fn restore(&mut self, slot: usize, saved: &Saved);

    /// Adds `offset` to each [`Place`](crate::Place) of an instance's particles and records.
    fn shift(&mut self, slot: usize, offset: [f32; 3]);

    /// Runs a kernel once for each of these instances, from its row and into it.
    fn run_rows(&mut self, kernel: KernelId, rows: &mut Rows, context: &Context);

    /// Adds whole records to the queue of a generator, and counts `refused` births as dropped.
    fn fire(&mut self, generator: usize, slot: usize, records: &[u32], refused: u64);

    /// Runs one pass of a step. Births go to instances in the order of [`Context::slots`].
    fn run_pass(&mut self, pass: Pass, rows: &Rows, context: &Context);

    /// Precedes the first step of an update of these instances.
    fn begin_update(&mut self, _slots: &[usize]) {}

    /// Follows the last pass of a step. Unless it `is_heard`, what the step exports will be dropped.
    fn end_step(&mut self, _is_heard: bool) {}

    /// Adds `offset` to each place in what an instance has exported, and the host has yet to take.
    fn shift_exported(&mut self, _slot: usize, _offset: [f32; 3]) {}

    /// Shows `read` an instance's records for the export at this index, end to end, and drops them.
    fn take_exported(&mut self, export: usize, slot: usize, read: &mut dyn FnMut(&[u32]));

    /// Draws a drawing with one of its kernels. It may leave out an instance that is not in `sight`.
    fn draw(
        &mut self,
        drawing: usize,
        kernel: KernelId,
        sight: Sight,
        rows: &Rows,
        context: &Context,
    );

    /// What the last [`draw`](Self::draw) of a drawing made, for a range of its slots.
    fn drawn(&self, drawing: usize, instances: Range<usize>) -> Drawn<'_>;

    /// A kernel's outputs for each of `copies` of each particle of an emitter, by id, apart from
    /// those that it removes, in the context's one instance. `row` stands for that instance's row.
    fn read(
        &self,
        emitter: usize,
        kernel: KernelId,
        copies: usize,
        row: &[u32],
        context: &Context,
    ) -> Vec<u32>;

    /// An instance's counts for one emitter.
    fn tally(&self, slot: usize, emitter: usize) -> Tally;

    /// How many times a loop was cut short, or births were refused by a limit, in an instance.
    fn overruns(&self, slot: usize) -> u64;

    /// Whether an instance has no particles and no waiting records.
    fn is_idle(&self, slot: usize) -> bool;

    /// The particles that all instances [store](Tally::stored).
    fn stored(&self) -> usize;

    /// The bytes that it holds for particles and records, in use or spare.
    fn bytes(&self) -> usize;

    /// Has a pool that grows late keep room for this many particles of an emitter in an instance.
    fn reserve(&mut self, _slot: usize, _emitter: usize, _particles: usize) {}

    /// Waits until its counts are those of the last step.
    fn catch_up(&self) {}

    /// Why it has lost its particles since the last call, if it has.
    fn take_failure(&mut self) -> Option<String> {
        None
    }
}

/// Given a slot and what its instance draws, says whether any of that may be seen. With `None`, all is.
pub type Sight<'a> = Option<&'a dyn Fn(usize, BatchData) -> bool>;

/// What a run of a kernel applies to.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The instances, each once.
    pub slots: &'a [usize],
    /// What [`Node::Fetch`](crate::Node::Fetch) reads.
    pub data: Buffers<'a>,
    /// For each of those, if known, a number that changes whenever its words do.
    pub revisions: [Option<u64>; Buffer::ALL.len()],
    /// [`Input::Repetition`](crate::Input::Repetition).
    pub repetition: u32,
    /// The limits on the work.
    pub budget: Budget,
    /// The threads.
    pub jobs: &'a dyn Jobs,
}

/// Limits on a pool's work.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The most particles in the pool.
    pub pool_particles: usize,
    /// The most particles in one instance.
    pub instance_particles: usize,
    /// The most loop turns for one particle in one block.
    pub particle_turns: u32,
    /// The most loop turns for all of an instance's particles in one block.
    pub block_turns: u64,
}

impl Budget {
    /// [`Input::TurnLimit`](crate::Input::TurnLimit) for each of `count` particles.
    pub fn turn_limit(&self, count: usize) -> u32 {
        let share = self.block_turns / count.max(1) as u64;
        share.min(self.particle_turns.into()).min(i32::MAX as u64) as u32
    }

    /// How many of the `asked` births fit, given the particles stored in the emitter, its instance
    /// and the pool; and whether a limit, and not just `capacity`, refused some, which is an overrun.
    pub fn admit(
        &self,
        asked: u64,
        capacity: u32,
        [emitter, instance, pool]: [usize; 3],
    ) -> (usize, bool) {
        let wanted = asked.min((capacity as usize).saturating_sub(emitter) as u64) as usize;
        let in_instance = self.instance_particles.saturating_sub(instance);
        let room = in_instance.min(self.pool_particles.saturating_sub(pool));
        (wanted.min(room), wanted > room)
    }
}

/// The counts of one emitter in one instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Particles that take up room.
    pub stored: usize,
    /// Those of them that have died, and are kept for their flyweights.
    pub retired: usize,
    /// Births so far. Its low 32 bits are the next id.
    pub born: u64,
    /// Births that found no room.
    pub dropped: u64,
}

impl Tally {
    /// The stored particles that have not died.
    #[inline]
    pub fn living(self) -> usize {
        self.stored - self.retired
    }
}
