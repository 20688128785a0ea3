//! What the host does to instances between steps. It is put off, so that all share its dispatches.

use std::mem;

use super::Engine;
use crate::Result;
use crate::lists::List;
use crate::machine::Jobs;
use crate::tools::Tool;

impl Engine {
    pub fn shift(&mut self, slot: usize, offset: [f32; 3]) -> Result<()> {
        // The sum of two offsets would round differently.
        if self.instances[slot].chores.shift.is_some() {
            self.tidy()?;
        }
        self.instances[slot].chores.shift = Some(offset);
        self.untidy.push(slot);
        Ok(())
    }

    /// Does the chores of every instance.
    pub(super) fn tidy(&mut self) -> Result<()> {
        if self.untidy.is_empty() {
            return Ok(());
        }
        self.extend_ledger()?;
        let (mut stale, mut shifts) = (Vec::new(), Jobs::new());
        for slot in mem::take(&mut self.untidy) {
            let chores = mem::take(&mut self.instances[slot].chores);
            if chores.stale_words > 0 {
                stale.push((self.address(slot, 0), slot, chores.stale_words));
            }
            if let Some(offset) = chores.shift {
                self.plan_shift(slot, offset, &mut shifts);
            }
        }
        let rows = stale.into_iter();
        (self.machine).put(
            rows.map(|(address, slot, words)| (address, &self.instances[slot].counts[..words])),
        )?;
        self.machine.run(Tool::Shift, &shifts, &[])
    }

    fn plan_shift(&self, slot: usize, offset: [f32; 3], jobs: &mut Jobs) {
        let emitters = self.program.emitters.iter().enumerate();
        let particles = emitters.map(|(index, own)| (self.particles(slot, index), &own.places));
        let generators = self.program.generators.iter().enumerate();
        let records = generators.map(|(index, own)| (self.records(slot, index), &own.places));
        for (list, places) in particles.chain(records).filter(|(list, _)| list.bound > 0) {
            for place in places {
                let column = list.skip(place.word).words();
                jobs.push(
                    list.bound,
                    column.into_iter().chain([offset[place.axis].to_bits()]),
                );
            }
        }
    }

    /// Makes room for a row for each slot.
    fn extend_ledger(&mut self) -> Result<()> {
        let needed = self.instances.len() * self.ledger.row_words();
        if (self.rows.as_ref()).is_some_and(|rows| rows.words().len() >= needed) {
            return Ok(());
        }
        let larger = self.machine.allocate(2 * needed as u64)?;
        let base = larger.start();
        let Some(old) = self.rows.replace(larger) else {
            return Ok(());
        };
        let words = old.words().len() as u32;
        let lists = [old.start(), base].map(|base| {
            List {
                base,
                ..List::default()
            }
            .words()
        });
        let record = lists.into_iter().flatten().chain([words, 1]);
        (self.machine).run(Tool::Copy, &Jobs::from_iter([(words, record)]), &[])
    }
}
