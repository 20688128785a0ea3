//! The pass that updates an emitter's particles, or runs a stage, and removes the dead.

use motes_ir::{Context, KernelId, Rows};

use crate::PREFETCH_FROM;
use crate::crew::Shares;
use crate::outbox::deliver;
use crate::pool::CpuPool;
use crate::scene::Scene;
use crate::sitting::Tour;
use crate::vm::{Role, Sharing};

impl CpuPool {
    pub(crate) fn update(&mut self, emitter: usize, id: KernelId, rows: &Rows, context: &Context) {
        let kernel = &self.program[id];
        let routine = (self.codes).for_particles(id, emitter, Role::Writes, Sharing::OneInstance);
        let tour = Tour {
            scene: Scene::new(&self.codes, &self.instances, rows, context),
            emitter,
            copies: 1,
        };
        let lanes = tour.seat(context.slots, &mut self.sittings);
        (self.lookout).prepare_tour(routine, tour, &self.sittings, &mut self.crew);
        for &slot in context.slots {
            (self.lent).extend(self.instances[slot].emitters[emitter].drain());
        }

        let code = &routine.code;
        let scene = Scene::new(&self.codes, &self.instances, rows, context);
        let (scene, answers) = self.lookout.findings(routine, scene);
        let tour = Tour {
            scene,
            emitter,
            copies: 1,
        };
        let shares = Shares::new(
            self.lent.len(),
            lanes.saturating_mul(code.cost()),
            context.jobs,
        );
        let parts = (self.lent.chunks_mut(shares.blocks)).zip(self.sittings.chunks(shares.blocks));
        let outboxes = self.crew.run(
            shares,
            context.jobs,
            parts,
            |(mut pages, sittings), worker, outbox| {
                let mut processor = worker.machine.load(code, context.data);
                for sitting in sittings {
                    let page = pages.split_off_first_mut().expect("each has a page");
                    tour.expect(
                        pages.first().filter(|_| lanes >= PREFETCH_FROM),
                        &mut processor,
                    );
                    tour.present(sitting, page, &mut processor, &mut worker.lineage);
                    answers.present(sitting.slot, sitting.at, page.len(), &mut processor);
                    let results = processor.write(page);
                    outbox.collect(kernel, &results, |_| sitting.slot);
                    if let Some(dead) = results.removed() {
                        page.remove(dead, code.simd());
                    }
                }
            },
        );
        deliver(outboxes, kernel, &mut self.instances);

        self.stored -= lanes;
        for (page, sitting) in self.lent.drain(..).zip(&self.sittings) {
            self.stored += page.len();
            self.instances[sitting.slot].emitters[emitter].push(page, &mut self.spares[emitter]);
        }
        for &slot in context.slots {
            self.instances[slot].emitters[emitter].count_retired(&self.program.emitters[emitter]);
            (self.lookout).note_writes(slot, emitter, kernel.stores.iter().map(|store| store.word));
        }
    }
}
