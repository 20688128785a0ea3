//! How counts reach the host: each step asks for the ledger, and a later update reads it.
//!
//! That is a fixed number of frames later, and not whenever it happens to arrive. So what the host
//! makes of it, such as the room for births, is the same in every run.

use std::collections::VecDeque;
use std::mem;

use super::exports::Parcel;
use super::forecast::follow;
use super::instance::Granted;
use super::{Engine, saturated};
use crate::Result;
use crate::machine::Download;

/// The most that are awaited at once. Bounds widen with each, and each holds a ledger.
const MOST_AWAITED: u64 = 64;

struct Report {
    number: u64,
    frame: u64,
    ledger: Download,
    /// For each emitter of each slot.
    granted: Vec<Granted>,
    parcels: Vec<Parcel>,
}

#[derive(Default)]
pub struct Reports {
    /// Whether a pass may have changed the ledger since the last was asked for.
    pub has_news: bool,
    awaited: VecDeque<Report>,
    asked: u64,
    /// It ends when an instance is updated again, so instances that are updated one by one share it.
    frame: u64,
}

impl Reports {
    /// The number that the next will have.
    pub fn next(&self) -> u64 {
        self.asked
    }

    /// The number of the first that has not been read.
    pub fn first_awaited(&self) -> u64 {
        (self.awaited.front()).map_or(self.asked, |report| report.number)
    }

    pub fn abandon(&mut self) {
        self.awaited.clear();
        self.has_news = false;
    }
}

impl Engine {
    pub fn begin_update(&mut self, slots: &[usize]) {
        let frame = &mut self.reports.frame;
        let is_again = |&slot: &usize| self.instances[slot].updated_in == Some(*frame);
        *frame += u64::from(slots.iter().any(is_again));
        (slots.iter()).for_each(|&slot| self.instances[slot].updated_in = Some(*frame));
    }

    pub fn end_step(&mut self, is_heard: bool) -> Result<()> {
        self.machine.begin_pass(|| "report".into());
        let parcels = self.send_exports(is_heard)?;
        self.ask_for_report(parcels)?;
        self.machine.submit()?;
        // A prewarm is many steps in one update, and needs their counts to grow by.
        let latency = u64::from(if is_heard { self.settings.latency } else { 0 });
        let Reports { asked, frame, .. } = self.reports;
        self.read_reports(|report| {
            report.frame + latency <= frame || report.number + MOST_AWAITED < asked
        })
    }

    /// Waits for the device, so that every count and bound is exact.
    pub fn catch_up(&mut self) -> Result<()> {
        self.ask_for_report(Vec::new())?;
        self.read_reports(|_| true)
    }

    fn ask_for_report(&mut self, parcels: Vec<Parcel>) -> Result<()> {
        if !mem::take(&mut self.reports.has_news) && parcels.is_empty() {
            return Ok(());
        }
        self.tidy()?;
        let rows = self.address(0, 0)..self.address(self.instances.len(), 0);
        let emitters = self
            .instances
            .iter()
            .flat_map(|instance| &instance.emitters);
        self.reports.awaited.push_back(Report {
            number: self.reports.asked,
            frame: self.reports.frame,
            ledger: self.machine.download(rows)?,
            granted: emitters.map(|particles| particles.granted).collect(),
            parcels,
        });
        self.reports.asked += 1;
        Ok(())
    }

    fn read_reports(&mut self, is_due: impl Fn(&Report) -> bool) -> Result<()> {
        while let Some(report) = self.reports.awaited.pop_front_if(|report| is_due(report)) {
            let rows = self.machine.receive(report.ledger)?;
            for (slot, row) in rows.chunks(self.ledger.row_words()).enumerate() {
                let granted = &report.granted[slot * self.program.emitters.len()..];
                self.read_row(slot, report.number, row, granted);
            }
            for parcel in report.parcels {
                self.open_parcel(parcel, report.number)?;
            }
        }
        Ok(())
    }

    fn read_row(&mut self, slot: usize, report: u64, row: &[u32], granted: &[Granted]) {
        let (instance, ledger) = (&mut self.instances[slot], &self.ledger);
        if report < instance.made_at {
            return;
        }
        let contents = ledger.contents();
        instance.counts[contents.end..].copy_from_slice(&row[contents.end..]);
        if report < instance.cleared_at {
            return;
        }
        instance.counts[contents.clone()].copy_from_slice(&row[contents.clone()]);

        for generator in 0..self.program.generators.len() {
            let (demand, wanted) = (
                &mut instance.queues[generator].demand,
                row[ledger.wanted(generator)],
            );
            *demand = follow(*demand, wanted);
            // The effect's falls once in a report, however many instances there are.
            let shared = &mut self.demands[generator];
            *shared = if slot == 0 {
                follow(*shared, wanted)
            } else {
                wanted.max(*shared)
            };
        }
        // Nothing comes of nothing, however much room later steps were given.
        let stays_empty =
            report >= instance.fed_at && row[contents].iter().all(|&count| count == 0);
        if stays_empty || self.reports.awaited.is_empty() && !self.reports.has_news {
            return instance.tighten(ledger);
        }
        for (emitter, (particles, then)) in instance.emitters.iter_mut().zip(granted).enumerate() {
            let stored_and =
                |now, then| saturated(u64::from(row[ledger.stored(emitter)]) + now - then);
            let bound = stored_and(particles.granted.possible, then.possible);
            particles.stock.bound = particles.stock.bound.min(bound);
            particles.likely =
                stored_and(particles.granted.certain, then.certain).min(particles.stock.bound);
        }
    }
}
