//! Whole instances: their copies on the device, and their way to the host and back.

use motes_ir::{Saved, SavedParticles};

use super::Engine;
use super::forecast::Asks;
use super::ledger::halves;
use crate::Result;
use crate::lists::{List, Mover, Stock, transposed};

impl Engine {
    pub fn copy(&mut self, from: usize, to: usize) -> Result<()> {
        self.reset(to);
        self.tidy()?;
        self.catch_up()?;
        let words =
            Vec::from_iter((0..self.program.queues()).map(|queue| self.record_words(queue)));
        let [original, copy] =
            (self.instances.get_disjoint_mut([from, to])).expect("a copy has a slot of its own");
        let mut mover = Mover::new();
        let mut duplicate =
            |stock: &Stock, columns| mover.copy(&mut self.machine, stock, stock.bound, columns);
        for (index, (own, other)) in copy.emitters.iter_mut().zip(&original.emitters).enumerate() {
            own.stock = duplicate(&other.stock, self.program.emitters[index].columns)?;
            (own.likely, own.reserve, own.refused) = (other.likely, other.reserve, other.refused);
        }
        for ((own, other), words) in copy.queues.iter_mut().zip(&original.queues).zip(words) {
            own.stock = duplicate(&other.stock, words)?;
            (own.asks, own.demand) = (other.asks, other.demand);
        }
        (copy.counts, copy.overruns) = (original.counts.clone(), original.overruns);
        copy.chores.stale_words = self.ledger.row_words();
        (copy.made_at, copy.fed_at) = (self.reports.next(), self.reports.next());
        self.untidy.push(to);
        mover.finish(&mut self.machine)
    }

    pub fn save(&mut self, slot: usize) -> Result<Saved> {
        self.tidy()?;
        self.catch_up()?;
        let mut saved = Saved {
            overruns: self.overruns(slot),
            ..Saved::default()
        };
        for emitter in 0..self.program.emitters.len() {
            let (tally, columns) = (
                self.tally(slot, emitter),
                self.program.emitters[emitter].columns,
            );
            let columns =
                self.read_columns(self.particles(slot, emitter), tally.stored, columns)?;
            saved.emitters.push(SavedParticles { columns, tally });
        }
        for queue in 0..self.program.queues() {
            let count = self.instances[slot].counts[self.ledger.queued(queue)] as usize;
            let columns =
                self.read_columns(self.records(slot, queue), count, self.record_words(queue))?;
            let held = self.instances[slot].queues[queue].held.iter().copied();
            saved
                .queues
                .push(held.chain(transposed(&columns.concat(), count)).collect());
        }
        Ok(saved)
    }

    pub fn restore(&mut self, slot: usize, saved: &Saved) -> Result<()> {
        self.reset(slot);
        let (instance, ledger) = (&mut self.instances[slot], &self.ledger);
        instance.overruns = saved.overruns;
        for (emitter, SavedParticles { tally, .. }) in saved.emitters.iter().enumerate() {
            instance.counts[ledger.stored(emitter)] = tally.stored as u32;
            instance.counts[ledger.living(emitter)] = tally.living() as u32;
            instance.counts[ledger.born(emitter)..][..2].copy_from_slice(&halves(tally.born));
            instance.emitters[emitter].refused = tally.dropped;
        }
        for (emitter, SavedParticles { columns, tally }) in saved.emitters.iter().enumerate() {
            let stock = self.stock_of(columns.iter().map(Vec::as_slice), tally.stored)?;
            let particles = &mut self.instances[slot].emitters[emitter];
            (particles.likely, particles.stock) = (stock.bound, stock);
        }
        for (index, records) in saved
            .queues
            .iter()
            .enumerate()
            .filter(|(_, records)| !records.is_empty())
        {
            if index >= self.program.generators.len() {
                self.instances[slot].queues[index].held.clone_from(records);
                continue;
            }
            let words = self.record_words(index);
            let (count, columns) = (
                records.len() / words,
                Vec::from_iter(transposed(records, words)),
            );
            let stock = self.stock_of(columns.chunks(count), count)?;
            let instance = &mut self.instances[slot];
            instance.counts[self.ledger.queued(index)] = stock.bound;
            instance.queues[index].stock = stock;
            instance.queues[index].asks = Asks::of_records(records, words);
        }
        Ok(())
    }

    /// The first `count` words of each column of a list. It waits for them.
    pub(super) fn read_columns(
        &mut self,
        list: List,
        count: usize,
        columns: usize,
    ) -> Result<Vec<Vec<u32>>> {
        if count == 0 {
            return Ok(vec![Vec::new(); columns]);
        }
        let starts = (0..columns).map(|column| list.skip(column).base);
        let downloads = starts.map(|start| self.machine.download(start..start + count as u32));
        let downloads: Vec<_> = downloads.collect::<Result<_>>()?;
        (downloads.into_iter())
            .map(|download| self.machine.receive(download))
            .collect()
    }

    fn stock_of<'a>(
        &mut self,
        columns: impl ExactSizeIterator<Item = &'a [u32]>,
        count: usize,
    ) -> Result<Stock> {
        let mut stock = Stock::default();
        Mover::new().grow(&mut self.machine, &mut stock, count as u32, columns.len())?;
        stock.bound = count as u32;
        let starts = (0..).map(|column| stock.list(0).skip(column).base);
        self.machine.put(starts.zip(columns))?;
        Ok(stock)
    }
}
