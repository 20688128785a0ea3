//! What the words of an instance mean, in names that outlast an edit of the effect.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::KernelId;

/// A digest of what identifies something. The text could be long, and repeated many times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(u64);

impl Name {
    /// It is the same throughout one build of Motes.
    pub fn of(parts: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        parts.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// The names of all that lasts from one step of an instance to the next. Equal names in two
/// programs have equal types and meanings.
#[derive(Clone, Debug, Default)]
pub struct Legend {
    /// The effect's text, apart from its numbers and comments.
    pub wording: Name,
    /// Each component of each of the instance's variables, with its word of the row.
    pub variables: Vec<(Name, usize)>,
    /// For each emitter.
    pub emitters: Vec<EmitterLegend>,
    /// For each generator.
    pub generators: Vec<GeneratorLegend>,
}

/// The names of an emitter's words.
#[derive(Clone, Debug)]
pub struct EmitterLegend {
    /// It tells the emitter's space and parent too.
    pub name: Name,
    /// Each component of each attribute.
    pub attributes: Vec<Slot>,
    /// What the planner keeps with those: the age, the clocks of generators that follow it, and its
    /// pace for drawing between steps.
    pub clocks: Vec<Slot>,
}

impl EmitterLegend {
    /// Every word that a particle could have.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.attributes.iter().chain(&self.clocks)
    }
}

/// A word of a particle.
#[derive(Clone, Debug)]
pub struct Slot {
    /// No other of the emitter has it.
    pub name: Name,
    /// Where it is.
    pub kept: Kept,
    /// What a particle may take if an earlier program did not keep the word.
    pub stand_in: StandIn,
}

/// Where a [`Slot`] is.
#[derive(Clone, Copy, Debug)]
pub enum Kept {
    /// In the column at this index.
    Column(usize),
    /// All the particles have these bits.
    Constant(u32),
    /// This kernel outputs it, from the columns and the clock alone.
    Formula(KernelId),
    /// Nothing reads it.
    Nowhere,
}

/// A value for a [`Slot`] that was not kept.
#[derive(Clone, Copy, Debug)]
pub enum StandIn {
    /// An attribute's default, which its particle may well have changed.
    Guess(u32),
    /// A clock that has not begun.
    Zero,
    /// The instance's clock, as a moment of birth.
    Now,
    /// Ids that rise to that of the last birth.
    Id,
}

/// The names of a generator and of the words of its records.
#[derive(Clone, Debug)]
pub struct GeneratorLegend {
    /// No other of the program has it.
    pub name: Name,
    /// For each word of a record.
    pub fields: Vec<Name>,
}
