//! An instance outside any pool.

use crate::{Emitter, Tally};

/// All that a pool keeps of one instance, in a form that is the same for every back end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Saved {
    /// For each emitter.
    pub emitters: Vec<SavedParticles>,
    /// For each of the program's [queues](crate::Program::queues), its waiting records, end to end.
    pub queues: Vec<Vec<u32>>,
    /// [`Pool::overruns`](crate::Pool::overruns).
    pub overruns: u64,
}

/// One emitter's particles in a [`Saved`] instance.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SavedParticles {
    /// For each column, a word of each [stored](Tally::stored) particle, in order of id.
    pub columns: Vec<Vec<u32>>,
    /// Its counts.
    pub tally: Tally,
}

impl SavedParticles {
    /// Those of an emitter that has never had any.
    pub fn none(emitter: &Emitter) -> Self {
        Self {
            columns: vec![Vec::new(); emitter.columns],
            tally: Tally::default(),
        }
    }
}
