//! The pass that updates an emitter's particles, or runs a stage, and removes the dead.

use motes_ir::{Context, Kernel, KernelId, Rows};

use crate::PREFETCH_FROM;
use crate::crew::{Shares, Worker};
use crate::easel::Easel;
use crate::others::Answers;
use crate::outbox::{Outbox, deliver};
use crate::page::Page;
use crate::pool::CpuPool;
use crate::scene::Scene;
use crate::sitting::{Sitting, Tour};
use crate::vm::{Code, Role, Sharing};

/// How many pages a thread updates before it draws them: few enough for the second level of cache.
const DRAWN_TOGETHER: usize = 12;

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

        let work = lanes.saturating_mul(routine.code.cost());
        let mut shares = Shares::new(self.lent.len(), work, context.jobs);
        let due = self.forecasts[emitter].note_step(context.slots, rows);
        let easel = due.filter(|_| lanes >= PREFETCH_FROM).map(|(drawing, id)| {
            shares = shares.at_most(DRAWN_TOGETHER);
            let code = &self.codes.for_copies(id, emitter, 1).code;
            let (layout, row) = (
                self.program.drawings[drawing].layout,
                rows.row(context.slots[0]),
            );
            Easel::new(&mut self.sheets[drawing], code, layout, row, lanes)
        });
        let scene = Scene::new(&self.codes, &self.instances, rows, context);
        let (scene, answers) = self.lookout.findings(routine, scene);
        let update = Update {
            kernel,
            code: &routine.code,
            tour: Tour {
                scene,
                emitter,
                copies: 1,
            },
            answers,
            lanes,
            is_whole: shares.is_whole(),
        };
        let parts = (self.lent.chunks_mut(shares.blocks)).zip(self.sittings.chunks(shares.blocks));
        let parts = parts.enumerate().map(|(index, (pages, sittings))| Part {
            index,
            pages,
            sittings,
        });
        let outboxes = self
            .crew
            .run(shares, context.jobs, parts, |part, worker, outbox| {
                update.run(part, easel.as_ref(), worker, outbox);
            });
        if easel.is_some() {
            self.forecasts[emitter].set_ready(self.lent.iter().map(Page::len).sum());
        }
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

/// What all the threads of the pass share.
struct Update<'a> {
    kernel: &'a Kernel,
    code: &'a Code,
    tour: Tour<'a>,
    answers: Answers<'a>,
    /// How many particles it has.
    lanes: usize,
    /// Whether it is all one part.
    is_whole: bool,
}

/// Some pages that one thread updates.
struct Part<'a> {
    index: usize,
    pages: &'a mut [Page],
    sittings: &'a [Sitting],
}

impl Update<'_> {
    /// With an `easel`, it also draws the survivors.
    fn run(&self, part: Part, easel: Option<&Easel>, worker: &mut Worker, outbox: &mut Outbox) {
        let Self { tour, answers, .. } = self;
        let keeps_order = tour.scene.program().emitters[tour.emitter]
            .unordered_ids
            .is_none();
        let mut processor = worker.machine.load(self.code, tour.scene.context.data);
        let mut brush = easel.map(|easel| easel.brush(part.index, &mut worker.second_machine));
        // A lone part knows where each sprite goes, and draws page by page.
        let mut at_once = brush.take_if(|_| self.is_whole);
        if let Some(brush) = &mut at_once {
            brush.claim(self.lanes);
        }
        let mut rest = &mut *part.pages;
        for (index, sitting) in part.sittings.iter().enumerate() {
            let page = rest.split_off_first_mut().expect("each has a page");
            let ahead = sitting.lookahead();
            let next = rest.get(ahead - 1).filter(|_| self.lanes >= PREFETCH_FROM);
            if let Some(next) = next {
                tour.expect(&part.sittings[index + ahead], next, &mut processor);
            }
            tour.present(sitting, page, &mut processor, &mut worker.lineage);
            answers.present(sitting.slot, sitting.at, page.len(), &mut processor);
            let results = processor.write(page);
            outbox.collect(self.kernel, &results, |_| sitting.slot);
            match results.removed() {
                Some(dead) if keeps_order => page.remove(dead, self.code.simd()),
                Some(dead) => page.fill_holes(dead),
                None => {}
            }
            if let Some(brush) = &mut at_once {
                brush.draw(page, next);
            }
        }
        if let Some(brush) = &mut brush {
            brush.claim(part.pages.iter().map(Page::len).sum());
            part.pages.iter().for_each(|page| brush.draw(page, None));
        }
    }
}
