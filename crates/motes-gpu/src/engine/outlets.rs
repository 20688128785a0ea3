//! Where the lanes that a kernel flags go: to its results, to queues, or only into a count.

use super::Engine;
use super::forecast::Estimate;
use super::run::{Run, Seat};
use crate::Result;
use crate::lists::{List, Mover, Sieve};
use crate::machine::Jobs;
use crate::recipe::{Channel, Needs, Role};
use crate::tools::Tool;

/// `manner` in `outlet.wgsl`.
#[derive(Clone, Copy)]
enum Manner {
    Replace,
    Append,
    Count,
}

impl Engine {
    /// Makes room in queues for all that a kernel may emit, from these lanes of each seat.
    pub(super) fn expect_records(
        &mut self,
        needs: &Needs,
        seats: &[Seat],
        lanes: &[Estimate],
    ) -> Result<()> {
        let mut mover = Mover::new();
        for (seat, &lanes) in seats.iter().zip(lanes) {
            let queues = &mut self.instances[seat.slot].queues;
            for emission in needs.emissions() {
                let sharing = needs
                    .emissions()
                    .filter(|other| other.queue == emission.queue);
                // A stock moves once at most, so the first of these makes room for all.
                if sharing.clone().next() == Some(emission) {
                    let stock = &mut queues[emission.queue].stock;
                    let records = stock
                        .bound
                        .saturating_add(lanes.bound.saturating_mul(sharing.count() as u32));
                    mover.grow(&mut self.machine, stock, records, emission.words)?;
                    stock.bound = records;
                }
                queues[emission.queue].asks.add(emission, seat.row, lanes);
            }
        }
        mover.finish(&mut self.machine)
    }

    /// Counts the flags of a run, and moves what it has staged.
    pub(super) fn pour(&mut self, run: &Run, jobs: &Jobs, stage: u32, sieve: &Sieve) -> Result<()> {
        let needs = &run.recipe.needs;
        let channels = needs.channels.len();
        let starts = self.machine.allocate((jobs.len() * channels) as u64)?;
        let outlets = |job| {
            let (engine, channels) = (&*self, needs.channels.iter());
            channels.flat_map(move |&channel| engine.outlet(run, job, channel))
        };
        let jobs: Jobs = run.bounds().zip((0..).map(outlets)).collect();
        let [within, blocks] = sieve.sums.words();
        let given = [
            within,
            blocks,
            sieve.masks.start(),
            channels as u32,
            stage,
            starts.start(),
        ];
        self.machine.run(Tool::Settle, &jobs, &given)?;
        if needs.staged == 0 {
            return Ok(());
        }
        if needs.channels.contains(&Channel::Kept) {
            let lanes = self.reported_lanes(run);
            self.machine.count_traffic(lanes, 2 * needs.columns);
        }
        self.machine.run(Tool::Gather, &jobs, &given)
    }

    /// An `Outlet` of the shaders.
    fn outlet(&self, run: &Run, job: usize, channel: Channel) -> [u32; 6] {
        let (needs, slot) = (&run.recipe.needs, run.seats[job].slot);
        let manner = match needs.role {
            Role::Birth(_) => Manner::Append,
            _ => Manner::Replace,
        };
        let counter = |word| List {
            count: self.address(slot, word),
            ..List::default()
        };
        let (list, manner, first, columns) = match channel {
            Channel::Emit(own) => (
                self.records(slot, own.queue),
                Manner::Append,
                own.first,
                own.words,
            ),
            Channel::Kept => (run.lanes[job].results, manner, 0, needs.columns),
            Channel::Living => (counter(self.ledger.living(needs.emitter)), manner, 0, 0),
            Channel::Overrun if run.counts_overruns => {
                (counter(self.ledger.overruns()), Manner::Count, 0, 0)
            }
            Channel::Overrun => (counter(self.ledger.unheeded()), Manner::Count, 0, 0),
        };
        let [base, room, count] = list.words();
        [
            base,
            room,
            count,
            manner as u32,
            first as u32,
            columns as u32,
        ]
    }
}
