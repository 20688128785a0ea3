//! How counts reach the host: each step asks for the ledger, and a later step reads it.
//!
//! That is a fixed number of steps later, and not whenever it happens to arrive. So what the host
//! makes of it, such as the room for births, is the same in every run.

use std::collections::VecDeque;
use std::mem;

use super::exports::Parcel;
use super::forecast::follow;
use super::instance::Granted;
use super::{Engine, saturated};
use crate::Result;
use crate::machine::Download;

struct Report {
    number: u64,
    /// How many steps had ended.
    step: u64,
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
    steps: u64,
}

impl Reports {
    /// The number that the next will have.
    pub fn next(&self) -> u64 {
        self.asked
    }

    pub fn abandon(&mut self) {
        self.awaited.clear();
        self.has_news = false;
    }
}

impl Engine {
    pub fn end_step(&mut self, is_heard: bool) -> Result<()> {
        self.machine.begin_pass(|| "report".into());
        self.reports.steps += 1;
        let parcels = self.send_exports(is_heard)?;
        self.ask_for_report(parcels)?;
        self.machine.submit()?;
        let latency = if self.waits() {
            0
        } else {
            self.settings.latency
        };
        let steps = self.reports.steps;
        self.read_reports(|report| report.step + u64::from(latency) <= steps)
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
            step: self.reports.steps,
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
