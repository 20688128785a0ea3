//! Builds a grid for each instance: sorts its entrants by cell, caps the cells, and lists those.

use motes_ir::Context;

use super::Engine;
use super::run::Seat;
use crate::Result;
use crate::lists::Sheet;
use crate::machine::{Block, Jobs, NONE};
use crate::recipe::Purpose;
use crate::tools::Tool;

/// The columns of a kept particle, and the words of a summary, as in `cells.wgsl`.
const KEPT_COLUMNS: usize = 7;
const SUMMARY_WORDS: u32 = 7;

/// A table has room for this many cells for each particle, and some more. The cells of a sparser grid
/// are found by searching.
const CELLS_EACH: u32 = 4;
const MORE_CELLS: u32 = 63;

/// One grid, in each instance of a pass.
pub struct Grids {
    kept: Sheet,
    summaries: Block,
    tables: Sheet,
    rolls: Option<Sheet>,
}

impl Grids {
    /// A `Grid` of the shaders.
    pub fn words(&self, job: usize) -> [u32; 5] {
        let [base, room, count] = self.kept.lists[job].words();
        let summary = self.summaries.start() + job as u32 * SUMMARY_WORDS;
        [base, room, count, summary, self.tables.lists[job].base]
    }

    pub fn roll(&self, job: usize) -> u32 {
        self.rolls
            .as_ref()
            .map_or(NONE, |rolls| rolls.lists[job].base)
    }
}

impl Engine {
    pub(super) fn build_grid(
        &mut self,
        index: usize,
        has_roll: bool,
        seats: &[Seat],
        context: &Context,
    ) -> Result<Grids> {
        let entrants = self.output(Purpose::Entrants(index), seats, context, false)?;
        let living = self.ledger.living(self.program.grids[index].emitter);
        let items = self.reported(seats, living);
        let (machine, bounds) = (&mut self.machine, entrants.bounds());
        let sorted = machine.sort(&entrants.lists, 3, items)?;
        let cells = bounds
            .clone()
            .map(|bound| bound.saturating_mul(CELLS_EACH).saturating_add(MORE_CELLS));
        let blank = vec![0; seats.len() * SUMMARY_WORDS as usize];
        let grids = Grids {
            kept: Sheet::new(machine, bounds.clone(), KEPT_COLUMNS)?,
            summaries: machine.allocate(blank.len() as u64)?,
            tables: Sheet::new(machine, cells.map(|cells| cells.saturating_add(1)), 1)?,
            rolls: has_roll
                .then(|| Sheet::new(machine, bounds.clone(), 3))
                .transpose()?,
        };
        machine.put([(grids.summaries.start(), &blank[..])])?;

        let grid = &self.program.grids[index];
        let census = |(job, seat): (usize, &Seat)| {
            let lists = [entrants.lists[job].words(), sorted.lists[job].words()];
            let living = self.address(seat.slot, living);
            let rest = [
                grids.roll(job),
                living,
                seat.row[grid.cap],
                grids.tables.lists[job].room - 1,
            ];
            (grids.words(job).into_iter())
                .chain(lists.into_iter().flatten())
                .chain(rest)
        };
        let records = || seats.iter().enumerate().map(census);
        let each_entrant: Jobs = bounds.zip(records()).collect();
        let each_cell: Jobs = grids.tables.bounds().zip(records()).collect();

        let machine = &mut self.machine;
        let sieve = machine.sift(&each_entrant, 1, |machine, masks| {
            machine.run(Tool::Keep, &each_entrant, &[0, 0, masks])
        })?;
        let [within, blocks] = sieve.sums.words();
        // It reads each cell, and then moves each entrant from where the sort found it.
        machine.count_traffic(items, 3 + 1 + 2 * KEPT_COLUMNS);
        machine.run(
            Tool::File,
            &each_entrant,
            &[within, blocks, sieve.masks.start()],
        )?;
        machine.run(Tool::Tabulate, &each_cell, &[])?;
        Ok(grids)
    }
}
