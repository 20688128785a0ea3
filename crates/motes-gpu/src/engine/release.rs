//! The pass that counts each parent's flyweights, and lets go of the dead that have none.

use motes_ir::Context;

use super::Engine;
use super::run::Seat;
use crate::Result;
use crate::machine::Jobs;
use crate::recipe::Purpose;
use crate::tools::Tool;

impl Engine {
    pub(super) fn release(
        &mut self,
        emitter: usize,
        seats: &[Seat],
        context: &Context,
    ) -> Result<()> {
        self.update(Purpose::Unlink(emitter), seats, context)?;
        let columns = (self.program.emitters[emitter].parent).expect("only parents are released");
        let mut jobs = Jobs::new();
        for &Seat { slot, .. } in seats {
            let parents = self.particles(slot, emitter);
            let flyweights = (self.program.flyweights_of(emitter))
                .map(|(index, column)| (self.particles(slot, index).skip(column), false));
            let records = (self.program.generators_on(emitter))
                .map(|(index, word)| (self.records(slot, index).skip(word), true));
            for (links, is_record) in flyweights
                .chain(records)
                .filter(|(links, _)| links.bound > 0)
            {
                let lists = [links.words(), parents.skip(columns.id).words()];
                let rest = [parents.skip(columns.links).base, is_record.into()];
                jobs.push(links.bound, lists.into_iter().flatten().chain(rest));
            }
        }
        self.machine.run(Tool::Link, &jobs, &[])?;
        self.update(Purpose::Release(emitter), seats, context)
    }
}
