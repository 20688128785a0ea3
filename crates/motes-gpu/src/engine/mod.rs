//! All that a pool is, behind its lock: its memory on the device, and the host's account of that.

mod chores;
mod data;
mod draw;
mod exports;
mod forecast;
mod grid;
mod instance;
mod ledger;
mod others;
mod outlets;
mod release;
mod reports;
mod rows;
mod run;
mod saving;
mod spawn;

use std::mem;
use std::sync::Arc;

use motes_ir::{Context, Pass, Program, Rows, Tally};

pub use draw::Sketch;

use crate::lists::List;
use crate::machine::{Block, Machine};
use crate::recipe::{Book, Purpose, Recipe};
use crate::{Gpu, GpuError, GpuSettings, Result};
use data::HostData;
use instance::Instance;
use ledger::Ledger;
use reports::Reports;
use run::Seat;

pub struct Engine {
    pub machine: Machine,
    /// For each drawing, what it has drawn since the last step.
    pub sketches: Vec<Option<Sketch>>,
    pub failure: Option<GpuError>,
    program: Arc<Program>,
    settings: GpuSettings,
    recipes: Book,
    ledger: Ledger,
    /// The rows of the ledger, and room for more.
    rows: Option<Block>,
    instances: Vec<Instance>,
    /// The slots that may have [`Chores`](instance::Chores).
    untidy: Vec<usize>,
    /// For each queue, the most that recent steps have asked of it: births in any one instance, or
    /// exported records in all.
    demands: Vec<u32>,
    reports: Reports,
    data: HostData,
}

impl Engine {
    pub fn new(gpu: &Gpu, settings: &GpuSettings, program: Arc<Program>) -> Self {
        let mut engine = Self {
            machine: Machine::new(gpu, settings),
            sketches: program.drawings.iter().map(|_| None).collect(),
            failure: None,
            settings: settings.clone(),
            recipes: Book::default(),
            ledger: Ledger::new(&program),
            rows: None,
            instances: Vec::new(),
            untidy: Vec::new(),
            demands: vec![0; program.queues()],
            reports: Reports::default(),
            data: HostData::default(),
            program,
        };
        engine.attempt(Self::compile_ahead);
        engine
    }

    /// Runs `work`. If that fails, it drops all that is on the device, and notes why.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        work(self).map_err(|error| self.start_afresh(error)).ok()
    }

    pub fn reset(&mut self, slot: usize) {
        let (known, report) = (self.instances.len(), self.reports.next());
        let new = || Instance::new(&self.program, &self.ledger, report);
        match self.instances.get_mut(slot) {
            Some(instance) => *instance = new(),
            None => self.instances.resize_with(slot + 1, new),
        }
        self.untidy.extend(known.min(slot)..=slot);
    }

    pub fn clear(&mut self, slot: usize) {
        self.instances[slot].clear(&self.ledger, self.reports.next());
        self.untidy.push(slot);
    }

    pub fn reserve(&mut self, slot: usize, emitter: usize, particles: usize) {
        self.instances[slot].emitters[emitter].reserve = saturated(particles as u64);
    }

    pub fn fire(&mut self, generator: usize, slot: usize, records: &[u32], refused: u64) {
        let instance = &mut self.instances[slot];
        let particles = &mut instance.emitters[self.program.generators[generator].emitter];
        particles.refused = particles.refused.saturating_add(refused);
        if !records.is_empty() {
            instance.queues[generator].held.extend(records);
            instance.fed_at = self.reports.next();
        }
    }

    pub fn run_pass(&mut self, pass: Pass, rows: &Rows, context: &Context) -> Result<()> {
        // No batch outlives an update, so the step can have their memory.
        self.sketches.fill_with(|| None);
        (self.machine).begin_pass(|| pass_name(&self.program, pass));
        self.tidy()?;
        let seats = Seat::all(rows, context);
        let purpose = Purpose::of(&self.program, pass);
        match pass {
            Pass::Update(_) => self.update(purpose, &seats, context),
            Pass::Stage { repetition, .. } => self.update(
                purpose,
                &seats,
                &Context {
                    repetition,
                    ..*context
                },
            ),
            Pass::Spawn(generator) => self.spawn(generator, &seats, context),
            Pass::Release(emitter) => self.release(emitter, &seats, context),
        }
    }

    pub fn tally(&self, slot: usize, emitter: usize) -> Tally {
        self.instances[slot].tally(&self.ledger, emitter)
    }

    pub fn overruns(&self, slot: usize) -> u64 {
        self.instances[slot].all_overruns(&self.ledger)
    }

    pub fn is_idle(&self, slot: usize) -> bool {
        self.instances[slot].is_idle()
    }

    pub fn stored(&self) -> usize {
        let emitters = self.program.emitters.len();
        let counts = self
            .instances
            .iter()
            .flat_map(|instance| &instance.counts[..emitters]);
        counts.map(|&count| count as usize).sum()
    }

    /// Compiles the effect's kernels now, and not as the first particles reach each.
    fn compile_ahead(&mut self) -> Result<()> {
        let program = self.program.clone();
        let passes = program.plan.iter().map(|&pass| Purpose::of(&program, pass));
        let drawings = program.drawings.iter();
        for purpose in passes.chain(drawings.map(|own| Purpose::to_draw(own, own.plain_kernel))) {
            (self.recipe(purpose).shader).pipeline(self.machine.gpu(), 1)?;
        }
        Ok(())
    }

    fn start_afresh(&mut self, cause: GpuError) {
        self.failure.get_or_insert(cause);
        self.machine = Machine::new(self.machine.gpu(), &self.settings);
        self.sketches.fill_with(|| None);
        self.reports.abandon();
        (self.rows, self.data) = (None, HostData::default());
        self.demands.fill(0);
        for slot in 0..self.instances.len() {
            self.clear(slot);
            self.instances[slot].chores.stale_words = self.ledger.row_words();
        }
    }

    fn recipe(&mut self, purpose: Purpose) -> Arc<Recipe> {
        self.recipes.get(self.machine.gpu(), &self.program, purpose)
    }

    /// Whether the host waits for the device wherever that saves a birth or an event.
    fn waits(&self) -> bool {
        self.settings.latency == 0
    }

    /// The address of a word of a slot's row of the ledger, once that is [tidy](Self::tidy).
    fn address(&self, slot: usize, word: usize) -> u32 {
        self.rows.as_ref().map_or(0, Block::start) + (slot * self.ledger.row_words() + word) as u32
    }

    fn particles(&self, slot: usize, emitter: usize) -> List {
        let count = self.address(slot, self.ledger.stored(emitter));
        self.instances[slot].emitters[emitter].stock.list(count)
    }

    fn records(&self, slot: usize, queue: usize) -> List {
        let count = self.address(slot, self.ledger.queued(queue));
        self.instances[slot].queues[queue].stock.list(count)
    }

    /// For a meter: the sum of a word of the ledger over these instances, as last reported.
    fn reported(&self, seats: &[Seat], word: usize) -> u64 {
        let counts = seats
            .iter()
            .map(|seat| self.instances[seat.slot].counts[word]);
        counts.map(u64::from).sum()
    }

    fn record_words(&self, queue: usize) -> usize {
        match self.program.generators.get(queue) {
            Some(generator) => generator.record_words,
            None => self.program.exports[queue - self.program.generators.len()].record_words(),
        }
    }

    /// Takes the records of an export that have reached the host.
    pub fn take_exported(&mut self, export: usize, slot: usize) -> Vec<u32> {
        mem::take(&mut self.instances[slot].queues[self.program.generators.len() + export].held)
    }
}

fn saturated(count: u64) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

fn pass_name(program: &Program, pass: Pass) -> String {
    let (verb, emitter) = match pass {
        Pass::Update(emitter) => ("update", emitter),
        Pass::Stage { emitter, .. } => ("stages of", emitter),
        Pass::Spawn(generator) => ("spawn", program.generators[generator].emitter),
        Pass::Release(emitter) => ("release", emitter),
    };
    named(program, verb, emitter)
}

/// What a meter calls the passes that do this to an emitter.
fn named(program: &Program, verb: &str, emitter: usize) -> String {
    let emitter = &program.emitters[emitter];
    format!(
        "{verb} {}",
        if emitter.hidden {
            "(trails)"
        } else {
            &emitter.name
        }
    )
}
