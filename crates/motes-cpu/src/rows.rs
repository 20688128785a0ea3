//! Runs an instance's own kernels, with a lane for each instance.

use motes_ir::{Context, Input, KernelId, Rows};

use crate::GROUP;
use crate::page::Page;
use crate::pool::CpuPool;
use crate::scene::Scene;

/// The lanes of a block. Each word is gathered from all their rows in turn, so those must stay in
/// the first level of cache.
const ROWS_AT_ONCE: usize = 2 * GROUP;

impl CpuPool {
    pub(crate) fn work_out_rows(&mut self, id: KernelId, rows: &mut Rows, context: &Context) {
        let routine = self.codes.for_instances(id);
        let scene = Scene::new(&self.codes, &self.instances, rows, context);
        let slots = context.slots.iter().copied();
        self.lookout.refresh(routine, scene, slots, &mut self.crew);
        let mut processor = self.crew.machine().load(&routine.code, context.data);
        for slots in context.slots.chunks(ROWS_AT_ONCE) {
            let scene = Scene::new(&self.codes, &self.instances, rows, context);
            let (scene, _) = self.lookout.findings(routine, scene);
            processor.fill_lanes(|input, lanes| match input {
                Input::Uniform(word) => rows.gather(word, slots, lanes),
                _ => (lanes.iter_mut().zip(slots))
                    .for_each(|(lane, &slot)| *lane = scene.shared(slot, 1)(input)),
            });
            let page = Page::bare(slots.len());
            let results = processor.read(&page);
            for (index, store) in self.program[id].stores.iter().enumerate() {
                rows.scatter(store.word, slots, results.output(index));
            }
            (results.overruns()).for_each(|lane| self.instances[slots[lane]].overruns += 1);
        }
    }
}
