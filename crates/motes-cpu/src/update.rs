//! The pass that updates an emitter's particles and removes the dead.

use motes_ir::{Context, Rows};

use crate::PREFETCH_FROM;
use crate::crew::Shares;
use crate::outbox::deliver;
use crate::page::Page;
use crate::pool::CpuPool;
use crate::sitting::{Sitting, Tour};
use crate::vm::{Role, Sharing};

/// The pages that are out of their instances for a pass.
pub type Lent = Vec<(Sitting, Page)>;

impl CpuPool {
    pub(crate) fn update(&mut self, emitter: usize, rows: &Rows, context: &Context) {
        let id = self.program.emitters[emitter].update;
        let kernel = &self.program[id];
        let code = self
            .codes
            .for_particles(id, emitter, Role::Writes, Sharing::OneInstance);
        let mut lanes = 0;
        for &slot in context.slots {
            let particles = &mut self.instances[slot].emitters[emitter];
            let (among, mut first) = (particles.tally.stored, 0);
            for (index, page) in particles.drain().enumerate() {
                let sitting = Sitting {
                    slot,
                    page: index,
                    first,
                    among,
                    lanes: 0..page.len(),
                };
                first += page.len();
                self.lent.push((sitting, page));
            }
            lanes += among;
        }

        let shares = Shares::new(
            self.lent.len(),
            lanes.saturating_mul(code.cost()),
            context.jobs,
        );
        let tour = Tour {
            program: &self.program,
            instances: &self.instances,
            emitter,
            copies: 1,
            context,
        };
        let parts = self.lent.chunks_mut(shares.blocks);
        let outboxes = self
            .crew
            .run(shares, context.jobs, parts, |mut part, worker, outbox| {
                let mut processor = worker.machine.load(code, context.data);
                while let Some((sitting, page)) = part.split_off_first_mut() {
                    let next = part.first().filter(|_| lanes >= PREFETCH_FROM);
                    tour.expect(next.map(|(_, next)| next), &mut processor);
                    let row = rows.row(sitting.slot);
                    tour.present(sitting, page, row, &mut processor, &mut worker.lineage);
                    let results = processor.write(page);
                    outbox.collect(kernel, &results, |_| sitting.slot);
                    if let Some(dead) = results.removed() {
                        page.remove(dead, code.simd());
                    }
                }
            });
        deliver(outboxes, kernel, &mut self.instances);

        self.stored -= lanes;
        for (sitting, page) in self.lent.drain(..) {
            self.stored += page.len();
            self.instances[sitting.slot].emitters[emitter].push(page, &mut self.spares[emitter]);
        }
    }
}
