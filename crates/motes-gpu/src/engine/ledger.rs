//! Where an instance's counts are in its row of the ledger, on the device and in the host's copy.

use std::ops::Range;

use motes_ir::Program;

/// A row has, in this order: what each emitter stores, and how many of those live; the records in each
/// queue; each emitter's births and drops; each generator's demand; and overruns.
pub struct Ledger {
    /// For each emitter, whether it stores any that have died.
    retires: Vec<bool>,
    queues: usize,
    generators: usize,
}

impl Ledger {
    pub fn new(program: &Program) -> Self {
        let emitters = program.emitters.iter();
        Self {
            retires: emitters.map(|emitter| emitter.parent.is_some()).collect(),
            queues: program.queues(),
            generators: program.generators.len(),
        }
    }

    pub fn stored(&self, emitter: usize) -> usize {
        emitter
    }

    pub fn living(&self, emitter: usize) -> usize {
        emitter + usize::from(self.retires[emitter]) * self.retires.len()
    }

    pub fn queued(&self, queue: usize) -> usize {
        2 * self.retires.len() + queue
    }

    /// The words above, which are 0 in an instance that has been cleared.
    pub fn contents(&self) -> Range<usize> {
        0..self.queued(self.queues)
    }

    /// Two words.
    pub fn born(&self, emitter: usize) -> usize {
        self.contents().end + 4 * emitter
    }

    /// Two words.
    pub fn dropped(&self, emitter: usize) -> usize {
        self.born(emitter) + 2
    }

    /// The births that the generator's last pass would have made, given the memory.
    pub fn wanted(&self, generator: usize) -> usize {
        self.born(self.retires.len()) + generator
    }

    /// Two words.
    pub fn overruns(&self) -> usize {
        self.wanted(self.generators)
    }

    /// Two words, for the overruns of reads and surveys, which do not count.
    pub fn unheeded(&self) -> usize {
        self.overruns() + 2
    }

    pub fn row_words(&self) -> usize {
        self.unheeded() + 2
    }
}

pub fn wide(row: &[u32], word: usize) -> u64 {
    u64::from(row[word]) | u64::from(row[word + 1]) << 32
}

pub fn halves(count: u64) -> [u32; 2] {
    [count as u32, (count >> 32) as u32]
}
