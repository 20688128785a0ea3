//! An effect whose names and types are checked and whose calls are inlined: what `check` hands to
//! `plan`. Every [`Value`] here is in [`Checked::graph`].

use std::sync::Arc;

use motes_core::Style;
use motes_ir::{
    Builder, Expr, Graph, HostEvent, Input, Param, Preview, Settings, Sort, Type, Value,
};
use motes_syntax::Span;

use crate::attributes::{Attribute, Attributes, slot};

/// Where [`Symbol::Source`] has the fields of the host's event. Its ordinal is in the place of an id.
pub const FIRST_FIELD: usize = slot::ID + 1;

/// A word whose meaning depends on how a block is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Dt,
    Time,
    Index,
    Nth,
    Total,
    /// A word of the instance's [`Pose`](motes_ir::Pose).
    Pose(usize),
    /// A slot of the particle as the block begins.
    Own(usize),
    /// A slot of its source.
    Source(usize),
}

impl Symbol {
    const KINDS: usize = 8;

    pub fn expr(self, builder: &Builder, ty: Type) -> Expr<'_> {
        let (kind, word) = match self {
            Self::Dt => (0, 0),
            Self::Time => (1, 0),
            Self::Index => (2, 0),
            Self::Nth => (3, 0),
            Self::Total => (4, 0),
            Self::Pose(word) => (5, word),
            Self::Own(slot) => (6, slot),
            Self::Source(slot) => (7, slot),
        };
        builder.input(ty, Input::Symbol(word * Self::KINDS + kind))
    }

    pub fn from_code(code: usize) -> Self {
        let word = code / Self::KINDS;
        let kinds = [
            Self::Dt,
            Self::Time,
            Self::Index,
            Self::Nth,
            Self::Total,
            Self::Pose(word),
            Self::Own(word),
            Self::Source(word),
        ];
        kinds[code % Self::KINDS]
    }
}

pub struct Checked {
    pub graph: Graph,
    pub settings: Settings,
    pub preview: Preview,
    pub params: Vec<Param>,
    /// A blank header, then the parameters' defaults and the instance's variables.
    pub first_row: Vec<u32>,
    /// The instance's `update`, which writes words of the row.
    pub advance: Block,
    pub emitters: Vec<Emitter>,
    /// They have no listeners yet.
    pub events: Vec<HostEvent>,
    pub exports: Vec<Export>,
    pub assets: Vec<Arc<str>>,
}

/// What a block does.
pub struct Block {
    /// The slots that it may change, and their values at its end.
    pub writes: Vec<(usize, Value)>,
    /// The values of the expressions that belong to it, such as arguments.
    pub results: Vec<Value>,
    pub signals: Vec<(String, Value)>,
    pub killed: Value,
    pub overrun: Value,
}

pub struct Emitter {
    pub name: String,
    pub span: Span,
    pub local: bool,
    pub attributes: Attributes,
    /// Its results are `capacity` (an int), `delay`, `duration` and `loop`.
    pub settings: Block,
    pub update: Block,
    pub generators: Vec<Generator>,
    pub drawings: Vec<Drawing>,
}

pub struct Generator {
    pub kind: GeneratorKind,
    /// `None` if it is timed.
    pub sender: Option<Sender>,
    /// Its results are as [`GeneratorKind`] says.
    pub arguments: Block,
    /// Whether the instance's transform is applied after the block.
    pub transformed: bool,
    pub body: Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GeneratorKind {
    /// Births a second.
    Rate,
    /// Births a unit.
    Distance,
    /// An int.
    EachStep,
    /// An int, then `at`, `every` and `times`.
    Burst,
}

impl Generator {
    /// The particles that it spawns from, if any.
    pub fn source(&self) -> Option<&Source> {
        match &self.sender {
            Some(Sender::Emitter(source)) => Some(source),
            _ => None,
        }
    }
}

/// What follows `on`.
pub enum Sender {
    Emitter(Source),
    /// The host's event at this index.
    Host(usize),
}

pub struct Export {
    pub name: String,
    pub source: Source,
    pub attributes: Vec<Attribute>,
}

pub struct Source {
    pub emitter: usize,
    pub event: Event,
    pub span: Span,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Event {
    /// No event: each living particle spawns as time passes.
    Living,
    Birth,
    Death,
    Signal(String),
}

pub struct Drawing {
    pub style: Style,
    pub aspect: f32,
    pub layer: Option<i32>,
    pub sort: Sort,
    /// Its results are `where`, then the three components of `snap`.
    pub body: Block,
}
