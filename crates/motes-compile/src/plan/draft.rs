//! Kernels before it is known what is stored.
//!
//! In a draft, `Input::Column` and the stores count slots, and `Input::Field` counts every word that
//! a record could hold. All drafts share one graph.

use motes_ir::{Emit, Expr, KernelId, Store, Value};

use super::formula::Formula;
use super::scene::Ran;

/// Where a draft's stores go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// The slots of a stored particle.
    Update,
    /// The slots of a particle that the generator at this index makes.
    Birth(usize),
    /// Words of an output, or of the instance's row.
    Words,
}

/// Which instance kernel computes what is hoisted out of a draft.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Phase {
    Step,
    Draw,
}

pub struct Draft {
    /// The emitter whose particles it runs on.
    pub emitter: Option<usize>,
    pub target: Target,
    /// `None` if it can run at any time, and so has nothing hoisted.
    pub phase: Option<Phase>,
    pub stores: Vec<Store>,
    pub removes: Option<Value>,
    pub emits: Vec<Emit>,
    pub overrun: Option<Value>,
}

impl Draft {
    /// A draft that stores `values` in consecutive words or slots.
    pub fn new(
        emitter: Option<usize>,
        target: Target,
        phase: Option<Phase>,
        values: &[Expr],
    ) -> Self {
        let stores = values.iter().enumerate().map(|(word, value)| Store {
            word,
            value: value.value(),
        });
        Self {
            emitter,
            target,
            phase,
            stores: stores.collect(),
            removes: None,
            emits: Vec::new(),
            overrun: None,
        }
    }
}

/// A flag, unless it is never raised.
pub fn flag(condition: Expr) -> Option<Value> {
    (!condition.is_never()).then(|| condition.value())
}

pub struct Drafts {
    pub kernels: Vec<Draft>,
    /// What the driver and the back ends read from the row in a step.
    pub prepared: Vec<Store>,
    /// Whether a loop in those was cut short.
    pub overruns: Vec<Value>,
    /// For each survey, the bits that all particles have there, if they do.
    pub surveyed: Vec<Option<u32>>,
    /// For each emitter.
    pub formulas: Vec<Vec<Formula>>,
    row_words: usize,
}

impl Drafts {
    pub fn new(row_words: usize) -> Self {
        Self {
            kernels: Vec::new(),
            prepared: Vec::new(),
            overruns: Vec::new(),
            surveyed: Vec::new(),
            formulas: Vec::new(),
            row_words,
        }
    }

    pub fn add(&mut self, draft: Draft) -> KernelId {
        self.kernels.push(draft);
        KernelId(self.kernels.len() - 1)
    }

    /// Has one of a block's results put in a new word of the row as each step begins.
    pub fn prepare(&mut self, ran: &Ran, result: usize) -> usize {
        let word = self.row_words + self.prepared.len();
        self.prepared.push(Store {
            word,
            value: ran.results[result].value(),
        });
        self.overruns.extend(flag(ran.overrun));
        word
    }
}
