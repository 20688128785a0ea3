//! How exported records reach the host: those of all instances go with a step's report.

use motes_ir::Export;

use super::forecast::follow;
use super::{Engine, saturated};
use crate::Result;
use crate::lists::Form;
use crate::machine::{Download, Jobs};
use crate::tools::Tool;

/// The records that a parcel has room for, unless recent steps have had more.
const USUAL: u32 = 4096;

/// The records of one export in one step.
pub struct Parcel {
    queue: usize,
    slots: Vec<usize>,
    /// How many each slot had, and then as many of them as there was room for.
    words: Download,
}

impl Engine {
    /// Empties the exports' queues; into parcels, if the host is to hear of them.
    pub(super) fn send_exports(&mut self, is_heard: bool) -> Result<Vec<Parcel>> {
        let mut parcels = Vec::new();
        for queue in self.program.generators.len()..self.program.queues() {
            if is_heard && self.waits() && self.exported(queue) > USUAL {
                self.catch_up()?;
            }
            parcels.extend(self.send_export(queue, is_heard)?);
        }
        Ok(parcels)
    }

    pub fn shift_exported(&mut self, slot: usize, offset: [f32; 3]) {
        let instance = &mut self.instances[slot];
        let queues = &mut instance.queues[self.program.generators.len()..];
        for (export, queue) in self.program.exports.iter().zip(queues) {
            shift(export, &mut queue.held, offset);
        }
        instance.drifts.push((self.reports.next(), offset));
        (instance.drifts).retain(|&(report, _)| report > self.reports.first_awaited());
    }

    /// How many records all instances have in a queue at most.
    fn exported(&self, queue: usize) -> u32 {
        let bounds = self
            .instances
            .iter()
            .map(|instance| instance.queues[queue].stock.bound);
        saturated(bounds.map(u64::from).sum())
    }

    fn send_export(&mut self, queue: usize, is_heard: bool) -> Result<Option<Parcel>> {
        let all = 0..self.instances.len();
        let slots = Vec::from_iter(all.filter(|&slot| self.records(slot, queue).bound > 0));
        if slots.is_empty() {
            return Ok(None);
        }
        let reserves = slots
            .iter()
            .flat_map(|&slot| &self.instances[slot].emitters);
        let reserved = saturated(reserves.map(|particles| u64::from(particles.reserve)).sum());
        let room = match (is_heard, self.waits()) {
            (false, _) => 0,
            (true, true) => u32::MAX,
            (true, false) => self.demands[queue]
                .saturating_mul(2)
                .max(USUAL)
                .max(reserved),
        };
        let (room, columns) = (
            room.min(self.exported(queue)),
            self.record_words(queue) as u32,
        );

        let lists = slots.iter().map(|&slot| self.records(slot, queue));
        let jobs: Jobs = lists.map(|list| (list.bound, list.words())).collect();
        (slots.iter()).for_each(|&slot| self.instances[slot].queues[queue].stock.bound = 0);
        let words = slots.len() as u64 + u64::from(room) * u64::from(columns);
        let block = self.machine.allocate(words)?;
        let (counts, count) = (block.start(), slots.len() as u32);
        self.machine.run(Tool::Empty, &jobs, &[counts])?;
        if !is_heard {
            return Ok(None);
        }
        let sums = self.machine.scan(counts, count, Form::Words)?;
        let [within, blocks] = sums.words();
        let given = [within, blocks, counts, columns, counts + count, room];
        self.machine.run(Tool::Pack, &jobs, &given)?;
        let words = self.machine.download(counts..counts + words as u32)?;
        Ok(Some(Parcel {
            queue,
            slots,
            words,
        }))
    }

    /// Hands its records to their instances. Each that had no room is an overrun.
    pub(super) fn open_parcel(&mut self, parcel: Parcel, report: u64) -> Result<()> {
        let Parcel {
            queue,
            slots,
            words,
        } = parcel;
        let (words, columns) = (self.machine.receive(words)?, self.record_words(queue));
        let export = queue - self.program.generators.len();
        let (counts, mut records) = words.split_at(slots.len());
        let total = saturated(counts.iter().copied().map(u64::from).sum());
        self.demands[queue] = follow(self.demands[queue], total);
        for (slot, &count) in slots.into_iter().zip(counts) {
            let own;
            (own, records) = records.split_at((count as usize * columns).min(records.len()));
            let instance = &mut self.instances[slot];
            if report >= instance.made_at {
                let (export, held) = (
                    &self.program.exports[export],
                    &mut instance.queues[queue].held,
                );
                let first = held.len();
                held.extend(own);
                for &(_, offset) in instance.drifts.iter().filter(|drift| drift.0 > report) {
                    shift(export, &mut held[first..], offset);
                }
                instance.overruns += u64::from(count) - (own.len() / columns) as u64;
            }
        }
        Ok(())
    }
}

fn shift(export: &Export, records: &mut [u32], offset: [f32; 3]) {
    for record in records.chunks_mut(export.record_words()) {
        (export.places()).for_each(|place| place.shift(&mut record[place.word], offset));
    }
}
