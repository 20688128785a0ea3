//! Drawing, and the host's reads of particles.

use motes_ir::{Context, KernelId, Rows, Sort};

use super::run::Seat;
use super::{Engine, named};
use crate::Result;
use crate::lists::{Sheet, transposed};
use crate::recipe::Purpose;

/// What a drawing has drawn, with a list for each instance.
pub struct Sketch {
    /// Its kernel's outputs, by id.
    pub outputs: Sheet,
    /// Their keys in order, if it has any, each with its place among them.
    pub sorted: Option<Sheet>,
    /// The scale of each instance's look.
    pub scales: Vec<f32>,
}

impl Engine {
    pub fn draw(
        &mut self,
        drawing: usize,
        kernel: KernelId,
        rows: &Rows,
        context: &Context,
    ) -> Result<()> {
        let program = self.program.clone();
        let definition = &program.drawings[drawing];
        let (emitter, layout) = (definition.emitter, definition.layout);
        (self.machine).begin_pass(|| named(&program, "draw", emitter));
        self.sketches[drawing] = None;
        if (context.slots.iter()).all(|&slot| self.particles(slot, emitter).bound == 0) {
            return Ok(());
        }
        self.tidy()?;
        let purpose = Purpose::to_draw(definition, kernel);
        let seats = Seat::all(rows, context);
        let outputs = self.output(purpose, &seats, context, true)?;
        let items = self.reported(&seats, self.ledger.living(emitter)) * definition.copies as u64;
        let keys = outputs
            .lists
            .iter()
            .map(|list| list.skip(layout.words() - layout.keys));
        let sort = || self.machine.sort(&Vec::from_iter(keys), layout.keys, items);
        let sorted = (definition.sort == Sort::ByKeys).then(sort).transpose()?;
        let scales = context
            .slots
            .iter()
            .map(|&slot| rows.header(slot).look.scale);
        self.sketches[drawing] = Some(Sketch {
            outputs,
            sorted,
            scales: scales.collect(),
        });
        if self.waits() && program[kernel].overrun.is_some() {
            self.catch_up()?;
        }
        // It is submitted with what a renderer asks of it, or else with the next step.
        Ok(())
    }

    /// As [`Pool::read`](motes_ir::Pool::read). It waits for the device.
    pub fn read(&mut self, purpose: Purpose, row: &[u32], context: &Context) -> Result<Vec<u32>> {
        self.machine.begin_pass(|| "read".into());
        self.tidy()?;
        let (slot, recipe) = (context.slots[0], self.recipe(purpose.clone()));
        if self.particles(slot, recipe.needs.emitter).bound == 0 {
            return Ok(Vec::new());
        }
        let sheet = self.output(purpose, &[Seat { slot, row }], context, false)?;
        let list = sheet.lists[0];
        let count = self.machine.read(list.count..list.count + 1)?[0] as usize;
        let columns = self.read_columns(list, count, recipe.needs.columns)?;
        Ok(transposed(&columns.concat(), count).collect())
    }
}
