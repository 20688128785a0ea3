//! The pool, and its operations that are not passes over particles.

use std::ops::Range;
use std::sync::Arc;

use motes_core::BatchData;
use motes_ir::{Context, Drawn, KernelId, Pass, Pool, Program, Rows, Saved, Sight, Tally};
use motes_simd::Simd;

use crate::codes::Codes;
use crate::crew::{Crew, Worker};
use crate::forecast::Forecast;
use crate::instance::{Instance, in_order};
use crate::others::Lookout;
use crate::page::{Page, Spares};
use crate::scene::{RowSource, Scene};
use crate::sheet::Sheet;
use crate::sitting::{Sitting, Tour};
use crate::spawn::Nursery;
use crate::vm::Target;

/// The particles of all the instances of one effect, in this CPU's memory.
///
/// It keeps what it has allocated, so a steady step allocates nothing.
pub struct CpuPool {
    pub(crate) program: Arc<Program>,
    pub(crate) codes: Codes,
    pub(crate) instances: Vec<Instance>,
    pub(crate) stored: usize,
    /// For each emitter.
    pub(crate) spares: Vec<Spares>,
    pub(crate) forecasts: Vec<Forecast>,
    /// For each drawing.
    pub(crate) sheets: Vec<Sheet>,
    pub(crate) crew: Crew,
    pub(crate) lookout: Lookout,
    pub(crate) nursery: Nursery,
    /// The blocks of a pass.
    pub(crate) sittings: Vec<Sitting>,
    /// For each block of a drawing, how many of its lanes are drawn.
    pub(crate) shown: Vec<usize>,
    /// The pages that are out of their instances for a pass.
    pub(crate) lent: Vec<Page>,
}

impl CpuPool {
    /// A pool with no instances, whose kernels run at the level `simd`. With `jit`, they run as
    /// native code where that can be.
    pub fn new(program: Arc<Program>, simd: Simd, jit: bool) -> Self {
        Self {
            codes: Codes::new(program.clone(), Target { simd, jit }),
            instances: Vec::new(),
            stored: 0,
            spares: (program.emitters.iter())
                .map(|emitter| Spares::new(emitter.columns))
                .collect(),
            forecasts: (0..program.emitters.len())
                .map(|emitter| Forecast::new(&program, emitter))
                .collect(),
            sheets: program.drawings.iter().map(Sheet::new).collect(),
            crew: Crew::default(),
            lookout: Lookout::new(&program),
            lent: Vec::new(),
            nursery: Nursery::default(),
            sittings: Vec::new(),
            shown: Vec::new(),
            program,
        }
    }

    /// Drops what was made from an instance's particles, which have changed outside a pass.
    fn forget(&mut self, slot: usize) {
        self.lookout.forget(slot);
        (self.forecasts.iter_mut()).for_each(|forecast| forecast.set_ready(0));
    }
}

impl Pool for CpuPool {
    fn reset(&mut self, slot: usize) {
        let len = self.instances.len().max(slot + 1);
        self.instances
            .resize_with(len, || Instance::new(&self.program));
        self.clear(slot);
        let instance = &mut self.instances[slot];
        (instance.emitters.iter_mut()).for_each(|particles| particles.tally = Tally::default());
        instance.overruns = 0;
    }

    fn clear(&mut self, slot: usize) {
        let instance = &mut self.instances[slot];
        self.stored -= instance.stored();
        for (particles, spares) in instance.emitters.iter_mut().zip(&mut self.spares) {
            particles.drain().for_each(|page| spares.give(page));
        }
        instance.queues.iter_mut().for_each(Vec::clear);
        self.forget(slot);
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.reset(to);
        let [from, to] =
            (self.instances.get_disjoint_mut([from, to])).expect("a copy has a slot of its own");
        for (index, (copy, original)) in to.emitters.iter_mut().zip(&from.emitters).enumerate() {
            for page in original.pages() {
                copy.append(page, 0..page.len(), &mut self.spares[index]);
            }
            copy.tally = original.tally;
        }
        to.queues.clone_from(&from.queues);
        to.overruns = from.overruns;
        self.stored += to.stored();
    }

    fn save(&self, slot: usize) -> Option<Saved> {
        Some(self.instances[slot].save(&self.program))
    }

    fn restore(&mut self, slot: usize, saved: &Saved) {
        self.reset(slot);
        self.instances[slot].restore(saved, &mut self.spares);
        self.stored += self.instances[slot].stored();
    }

    fn shift(&mut self, slot: usize, offset: [f32; 3]) {
        self.instances[slot].shift(offset, &self.program);
        self.forget(slot);
    }

    fn run_rows(&mut self, id: KernelId, rows: &mut Rows, context: &Context) {
        self.work_out_rows(id, rows, context);
    }

    fn fire(&mut self, generator: usize, slot: usize, records: &[u32], refused: u64) {
        let instance = &mut self.instances[slot];
        instance.enqueue(generator, records);
        let tally = &mut instance.emitters[self.program.generators[generator].emitter].tally;
        tally.dropped = tally.dropped.saturating_add(refused);
    }

    fn run_pass(&mut self, pass: Pass, rows: &Rows, context: &Context) {
        match pass {
            Pass::Update(emitter) => self.update(
                emitter,
                self.program.emitters[emitter].update,
                rows,
                context,
            ),
            Pass::Stage {
                emitter,
                kernel,
                repetition,
            } => self.update(
                emitter,
                kernel,
                rows,
                &Context {
                    repetition,
                    ..*context
                },
            ),
            Pass::Spawn(generator) => self.spawn(generator, rows, context),
            Pass::Release(emitter) => self.release(emitter, context),
        }
    }

    fn take_exported(&mut self, export: usize, slot: usize, read: &mut dyn FnMut(&[u32])) {
        let queue = &mut self.instances[slot].queues[self.program.generators.len() + export];
        read(queue);
        queue.clear();
    }

    fn draw(
        &mut self,
        drawing: usize,
        kernel: KernelId,
        sight: Sight,
        rows: &Rows,
        context: &Context,
    ) {
        self.fill(drawing, kernel, rows, context);
        let slots = context.slots;
        let scale = |place: usize| rows.header(slots[place]).look.scale;
        let is_seen =
            sight.map(|is_seen| move |place: usize, data: BatchData| is_seen(slots[place], data));
        self.sheets[drawing].finish(context.jobs, scale, is_seen);
    }

    fn drawn(&self, drawing: usize, instances: Range<usize>) -> Drawn<'_> {
        self.sheets[drawing].drawn(instances)
    }

    fn read(
        &self,
        emitter: usize,
        id: KernelId,
        copies: usize,
        row: &[u32],
        context: &Context,
    ) -> Vec<u32> {
        let routine = self.codes.for_copies(id, emitter, copies);
        let scene = Scene {
            codes: &self.codes,
            instances: &self.instances,
            others: &[],
            rows: RowSource::One(row),
            context,
        };
        let (mut sittings, mut lookout) = (Vec::new(), Lookout::new(&self.program));
        let tour = Tour {
            scene,
            emitter,
            copies,
        };
        let lanes = tour.seat(context.slots, &mut sittings);
        lookout.prepare_tour(routine, tour, &sittings, &mut Crew::default());
        let (scene, answers) = lookout.findings(routine, scene);
        let tour = Tour { scene, ..tour };

        let (mut worker, outputs) = (Worker::default(), self.program[id].stores.len());
        let mut processor = worker.machine.load(&routine.code, context.data);
        let mut words = Vec::with_capacity(lanes * outputs);
        // For each record in `words`, the place of its particle.
        let (unordered_ids, mut places) =
            (self.program.emitters[emitter].unordered_ids, Vec::new());
        for sitting in &sittings {
            let (page, bare) = (tour.page(sitting), Page::bare(sitting.lanes.len()));
            tour.present(sitting, page, &mut processor, &mut worker.lineage);
            answers.present(sitting.slot, sitting.at, bare.len(), &mut processor);
            let results = processor.read(if copies == 1 { page } else { &bare });
            let hidden = results.removed().unwrap_or_default();
            for lane in hidden.complement(results.count()).lanes() {
                words.extend((0..outputs).map(|output| results.output(output)[lane]));
                places.extend(unordered_ids.map(|_| (sitting.at + lane) / copies));
            }
        }
        let Some(ids) = unordered_ids else {
            return words;
        };
        let ranks = self.instances[context.slots[0]].emitters[emitter].ranks(ids);
        let order = in_order(&Vec::from_iter(places.iter().map(|&place| ranks[place])));
        let record = |index: usize| &words[index * outputs..][..outputs];
        order.into_iter().flat_map(record).copied().collect()
    }

    fn tally(&self, slot: usize, emitter: usize) -> Tally {
        self.instances[slot].emitters[emitter].tally
    }

    fn overruns(&self, slot: usize) -> u64 {
        self.instances[slot].overruns
    }

    fn is_idle(&self, slot: usize) -> bool {
        let instance = &self.instances[slot];
        instance.stored() == 0 && instance.queues.iter().all(Vec::is_empty)
    }

    fn stored(&self) -> usize {
        self.stored
    }

    fn bytes(&self) -> usize {
        let queues = self.instances.iter().flat_map(|instance| &instance.queues);
        let queues = queues.map(|queue| queue.capacity() * size_of::<u32>());
        let pages = self.spares.iter().map(Spares::bytes);
        pages.chain(queues).sum::<usize>() + self.lookout.bytes()
    }
}
