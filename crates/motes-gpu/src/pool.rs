//! The [`Pool`] of a GPU: a lock around an [`Engine`], which a renderer shares.

use std::ops::Range;
use std::sync::Arc;

use motes_core::{BatchData, DeviceData};
use motes_ir::{Context, Drawn, Figures, KernelId, Pass, Pool, Program, Rows, Saved, Sight, Tally};
use parking_lot::Mutex;

use crate::depot::Source;
use crate::engine::Engine;
use crate::recipe::Purpose;
use crate::{Gpu, GpuSettings, Result};

pub struct GpuPool {
    engine: Arc<Mutex<Engine>>,
    /// For each drawing.
    sources: Vec<Source>,
    /// For each drawing, if they are read back.
    figures: Option<Vec<Figures>>,
}

impl GpuPool {
    pub fn new(gpu: &Gpu, settings: &GpuSettings, program: Arc<Program>) -> Self {
        let engine = Arc::new(Mutex::new(Engine::new(gpu, settings, program.clone())));
        let drawings = program.drawings.len();
        let source = |drawing| Source::new(gpu, &engine, &program, drawing);
        Self {
            sources: (0..drawings).map(source).collect(),
            figures: settings
                .read_back
                .then(|| vec![Figures::default(); drawings]),
            engine,
        }
    }

    fn attempt<T>(&self, work: impl FnOnce(&mut Engine) -> Result<T>) -> Option<T> {
        self.engine.lock().attempt(work)
    }
}

impl Pool for GpuPool {
    fn reset(&mut self, slot: usize) {
        self.engine.lock().reset(slot);
    }

    fn clear(&mut self, slot: usize) {
        self.engine.lock().clear(slot);
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.attempt(|engine| engine.copy(from, to));
    }

    fn save(&self, slot: usize) -> Option<Saved> {
        self.attempt(|engine| engine.save(slot))
    }

    fn restore(&mut self, slot: usize, saved: &Saved) {
        self.attempt(|engine| engine.restore(slot, saved));
    }

    fn shift(&mut self, slot: usize, offset: [f32; 3]) {
        self.attempt(|engine| engine.shift(slot, offset));
    }

    fn run_rows(&mut self, kernel: KernelId, rows: &mut Rows, context: &Context) {
        self.engine.lock().run_rows(kernel, rows, context);
    }

    fn fire(&mut self, generator: usize, slot: usize, records: &[u32], refused: u64) {
        self.engine.lock().fire(generator, slot, records, refused);
    }

    fn run_pass(&mut self, pass: Pass, rows: &Rows, context: &Context) {
        self.attempt(|engine| engine.run_pass(pass, rows, context));
    }

    fn begin_update(&mut self, slots: &[usize]) {
        self.engine.lock().begin_update(slots);
    }

    fn end_step(&mut self, is_heard: bool) {
        self.attempt(|engine| engine.end_step(is_heard));
    }

    fn shift_exported(&mut self, slot: usize, offset: [f32; 3]) {
        self.engine.lock().shift_exported(slot, offset);
    }

    fn take_exported(&mut self, export: usize, slot: usize, read: &mut dyn FnMut(&[u32])) {
        let records = self.engine.lock().take_exported(export, slot);
        read(&records);
    }

    fn draw(&mut self, drawing: usize, kernel: KernelId, _: Sight, rows: &Rows, context: &Context) {
        self.attempt(|engine| engine.draw(drawing, kernel, rows, context));
        self.sources[drawing].look_again(context.slots.len());
        if let Some(figures) = &mut self.figures {
            figures[drawing] = self.sources[drawing].read_back();
        }
    }

    fn drawn(&self, drawing: usize, instances: Range<usize>) -> Drawn<'_> {
        let source = &self.sources[drawing];
        if let Some(figures) = &self.figures {
            return figures[drawing].drawn(source.drawing(), instances);
        }
        let bound = source.bound(instances.clone()) as usize;
        Drawn {
            data: BatchData::Device(DeviceData::new(source, instances, bound)),
            values: &[],
        }
    }

    fn read(
        &self,
        emitter: usize,
        kernel: KernelId,
        copies: usize,
        row: &[u32],
        context: &Context,
    ) -> Vec<u32> {
        let kernel = kernel.0;
        let purpose = Purpose::Output {
            emitter,
            kernel,
            copies,
        };
        (self.attempt(|engine| engine.read(purpose, row, context))).unwrap_or_default()
    }

    fn tally(&self, slot: usize, emitter: usize) -> Tally {
        self.engine.lock().tally(slot, emitter)
    }

    fn overruns(&self, slot: usize) -> u64 {
        self.engine.lock().overruns(slot)
    }

    fn is_idle(&self, slot: usize) -> bool {
        self.engine.lock().is_idle(slot)
    }

    fn stored(&self) -> usize {
        self.engine.lock().stored()
    }

    fn bytes(&self) -> usize {
        (self.engine.lock().machine.bytes().try_into()).unwrap_or(usize::MAX)
    }

    fn reserve(&mut self, slot: usize, emitter: usize, particles: usize) {
        self.engine.lock().reserve(slot, emitter, particles);
    }

    fn catch_up(&self) {
        self.attempt(Engine::catch_up);
    }

    fn take_failure(&mut self) -> Option<String> {
        let failure = self.engine.lock().failure.take();
        failure.map(|error| error.to_string())
    }
}
