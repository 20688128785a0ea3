//! How particles see each other.
//!
//! Before a pass that reads others, each instance's [`tables`] are brought up to date, its grids'
//! [`cells`] among them. A loop that queries a grid then runs ahead of its kernel, as an [`errand`]:
//!
//! 1. at the [`desk`], each particle leaves a record of where it asks and of what the loop reads;
//! 2. the records are put in order of cell, so that those who ask together find the same few others;
//! 3. a [`clerk`] works out a batch's [`requests`], has a [`finder`] list what they find, and runs
//!    their turns side by side;
//! 4. the loop's results replace the records, and the rest of the kernel reads them.

mod candidates;
mod cells;
mod census;
mod clerk;
mod desk;
mod errand;
mod finder;
mod introduce;
mod requests;
mod sieve;
mod surveyor;
mod tables;
#[cfg(test)]
mod tests;
mod turn;

use motes_ir::Program;

use crate::crew::Crew;
use crate::scene::Scene;
use crate::sitting::{Sitting, Tour};
pub use clerk::Clerk;
pub use desk::Answers;
use desk::{Desk, Present};
pub use errand::Routine;
use surveyor::Surveyor;
pub use tables::Others;

/// The work of writing a record to a scattered place, in the units of [`Shares`](crate::crew::Shares).
const RECORD_WORK: usize = 64;

/// What a pool keeps for particles to see each other.
pub struct Lookout {
    /// By slot, up to the last instance that has looked.
    others: Vec<Others>,
    surveyor: Surveyor,
    desk: Desk,
}

impl Lookout {
    pub fn new(program: &Program) -> Self {
        Self {
            others: Vec::new(),
            surveyor: Surveyor::new(program),
            desk: Desk::default(),
        }
    }

    /// Brings what `routine` reads up to date, in these instances.
    pub fn refresh(
        &mut self,
        routine: &Routine,
        scene: Scene,
        slots: impl Iterator<Item = usize>,
        crew: &mut Crew,
    ) {
        let Some(needs) = &routine.needs else { return };
        for slot in slots {
            (self.others).resize_with(self.others.len().max(slot + 1), Others::default);
            (self.surveyor).refresh(&mut self.others[slot], slot, needs, scene, crew);
        }
    }

    /// Runs the errands of `routine` for some blocks, each given by its slot and its length.
    pub fn run_errands<'p>(
        &mut self,
        routine: &Routine,
        scene: Scene,
        blocks: impl Iterator<Item = (usize, usize)>,
        crew: &mut Crew,
        present: Present<'_, 'p>,
    ) {
        let scene = Scene {
            others: &self.others,
            ..scene
        };
        self.desk.run(routine, scene, blocks, crew, present);
    }

    /// Does both for the blocks of a tour.
    pub fn prepare_tour(
        &mut self,
        routine: &Routine,
        tour: Tour,
        sittings: &[Sitting],
        crew: &mut Crew,
    ) {
        let instances = sittings.chunk_by(|a, b| a.slot == b.slot);
        self.refresh(routine, tour.scene, instances.map(|own| own[0].slot), crew);
        let blocks = (sittings.iter()).map(|sitting| (sitting.slot, sitting.lanes.len()));
        self.run_errands(
            routine,
            tour.scene,
            blocks,
            crew,
            &|scene, index, processor, lineage| {
                let page = tour.page(&sittings[index]);
                Tour { scene, ..tour }.present(&sittings[index], page, processor, lineage);
                (tour.copies == 1).then_some(page)
            },
        );
    }

    /// What the pass that has been prepared is to read.
    pub fn findings<'a>(
        &'a self,
        routine: &'a Routine,
        scene: Scene<'a>,
    ) -> (Scene<'a>, Answers<'a>) {
        let scene = Scene {
            others: &self.others,
            ..scene
        };
        (scene, self.desk.answers(routine, scene))
    }

    /// Notes that a pass may have changed these columns of an emitter.
    #[inline]
    pub fn note_writes(
        &mut self,
        slot: usize,
        emitter: usize,
        columns: impl IntoIterator<Item = usize>,
    ) {
        if let Some(others) = self.others.get_mut(slot) {
            others.note_writes(emitter, columns);
        }
    }

    /// Notes that anything of an instance may have changed.
    pub fn forget(&mut self, slot: usize) {
        self.others
            .get_mut(slot)
            .into_iter()
            .for_each(Others::forget);
    }

    pub fn bytes(&self) -> usize {
        let others: usize = self.others.iter().map(Others::bytes).sum();
        others + self.surveyor.bytes() + self.desk.bytes()
    }
}

fn bytes_of<T>(list: &Vec<T>) -> usize {
    list.capacity() * size_of::<T>()
}
