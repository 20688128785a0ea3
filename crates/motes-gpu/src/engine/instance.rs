//! What the host keeps of one instance.

use motes_ir::{Program, Tally};

use super::forecast::{Asks, Estimate};
use super::ledger::{Ledger, wide};
use crate::lists::Stock;

pub struct Instance {
    /// Its row of the ledger, as of the last report.
    pub counts: Vec<u32>,
    pub emitters: Vec<Particles>,
    pub queues: Vec<Queue>,
    /// What the host has cut short, beside the overruns in `counts`.
    pub overruns: u64,
    pub chores: Chores,
    /// The number of the first report since it was made, since it was cleared, and since the host
    /// gave it something.
    pub made_at: u64,
    pub cleared_at: u64,
    pub fed_at: u64,
    /// The frame of its last update.
    pub updated_in: Option<u64>,
    /// Shifts of the world that exported records may yet miss, each with the first report after it.
    pub drifts: Vec<(u64, [f32; 3])>,
}

/// Those of one emitter.
#[derive(Default)]
pub struct Particles {
    pub stock: Stock,
    /// How many there are if none has died since the last report, and no uncertain birth took place.
    pub likely: u32,
    pub granted: Granted,
    /// The room that the host has asked for.
    pub reserve: u32,
    /// The births that the driver has dropped.
    pub refused: u64,
}

impl Particles {
    pub fn estimate(&self) -> Estimate {
        Estimate {
            bound: self.stock.bound,
            likely: self.likely,
            reserved: self.reserve.min(self.stock.bound),
        }
    }

    /// Counts in the births of a pass, after which it stores at most `room`.
    pub fn grant(&mut self, births: Estimate, room: u32) {
        self.stock.bound = self.stock.bound.saturating_add(births.bound).min(room);
        self.likely = (self.likely.saturating_add(births.likely)).min(self.stock.bound);
        self.granted.possible += u64::from(births.bound);
        self.granted.certain += u64::from(births.likely);
    }
}

/// The births that passes have had room for so far.
#[derive(Clone, Copy, Default)]
pub struct Granted {
    pub possible: u64,
    pub certain: u64,
}

#[derive(Default)]
pub struct Queue {
    /// The records that kernels have added.
    pub stock: Stock,
    pub asks: Asks,
    /// The most births that recent reports have shown it to ask for in a step.
    pub demand: u32,
    /// Records on the host, end to end: those fired for a generator, or those of an export.
    pub held: Vec<u32>,
}

/// What has yet to be done on the device.
#[derive(Default)]
pub struct Chores {
    /// How many words at the start of `counts` are to be written there.
    pub stale_words: usize,
    pub shift: Option<[f32; 3]>,
}

impl Instance {
    /// One with nothing, of which the device knows nothing yet.
    pub fn new(program: &Program, ledger: &Ledger, next_report: u64) -> Self {
        Self {
            counts: vec![0; ledger.row_words()],
            emitters: program
                .emitters
                .iter()
                .map(|_| Particles::default())
                .collect(),
            queues: (0..program.queues()).map(|_| Queue::default()).collect(),
            overruns: 0,
            chores: Chores {
                stale_words: ledger.row_words(),
                shift: None,
            },
            made_at: next_report,
            cleared_at: next_report,
            fed_at: next_report,
            updated_in: None,
            drifts: Vec::new(),
        }
    }

    pub fn clear(&mut self, ledger: &Ledger, next_report: u64) {
        for particles in &mut self.emitters {
            (particles.stock, particles.likely) = (Stock::default(), 0);
        }
        self.queues.fill_with(Queue::default);
        self.counts[ledger.contents()].fill(0);
        self.chores.stale_words = self.chores.stale_words.max(ledger.contents().end);
        self.cleared_at = next_report;
    }

    /// Takes the counts to be exact, and its bounds from them.
    pub fn tighten(&mut self, ledger: &Ledger) {
        for (emitter, particles) in self.emitters.iter_mut().enumerate() {
            particles.likely = self.counts[ledger.stored(emitter)];
            particles.stock.bound = particles.likely;
        }
        for (index, queue) in self.queues.iter_mut().enumerate() {
            queue.stock.bound = self.counts[ledger.queued(index)];
            if queue.stock.bound == 0 {
                queue.asks = Asks::default();
            }
        }
    }

    pub fn tally(&self, ledger: &Ledger, emitter: usize) -> Tally {
        let [stored, living] =
            [ledger.stored(emitter), ledger.living(emitter)].map(|word| self.counts[word] as usize);
        let dropped = wide(&self.counts, ledger.dropped(emitter));
        Tally {
            stored,
            retired: stored - living,
            born: wide(&self.counts, ledger.born(emitter)),
            dropped: dropped.saturating_add(self.emitters[emitter].refused),
        }
    }

    pub fn all_overruns(&self, ledger: &Ledger) -> u64 {
        wide(&self.counts, ledger.overruns()).saturating_add(self.overruns)
    }

    /// How many particles it stores at most.
    pub fn bound(&self) -> u64 {
        let bounds = self.emitters.iter().map(|particles| particles.stock.bound);
        bounds.map(u64::from).sum()
    }

    /// Whether it is known to have nothing, for itself or for the host.
    pub fn is_idle(&self) -> bool {
        let is_empty = |queue: &Queue| queue.stock.bound == 0 && queue.held.is_empty();
        self.bound() == 0 && self.queues.iter().all(is_empty)
    }
}
