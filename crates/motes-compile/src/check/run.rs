//! The state of one block while it is checked.

use std::mem;

use motes_ir::{Builder, Expr, Input, Type, ValueType};
use motes_syntax::Span;
use motes_syntax::ast::Name;
use rustc_hash::FxHashMap;

use super::Checker;
use super::control::Exits;
use super::items::Item;
use super::object::Object;
use super::value::Val;
use super::variables::{Variable, Variables};
use crate::checked::{Block, Symbol};
use crate::report::Result;

/// The kind of text that is being checked, which decides what it may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// A value that is known at compile time.
    Constant,
    /// The instance's `update`.
    Instance,
    /// The first value of a `private var`.
    FirstState,
    /// An emitter's settings.
    Setting,
    /// The first value of an attribute.
    FirstValue,
    /// A generator's arguments.
    Arguments,
    Spawn,
    Update,
    /// A `stage` block.
    Pass,
    Draw,
    /// A grid's `where`.
    Entry,
    /// A grid's other settings, which are worked out as the instance's `update` ends.
    Grid,
    /// A function that nothing calls. It may do whatever some block could.
    Uncalled,
}

impl Stage {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Constant => "a constant",
            Self::Instance => "the instance's `update`",
            Self::FirstState => "the first value of a variable",
            Self::Setting => "an emitter's settings",
            Self::FirstValue => "the first value of an attribute",
            Self::Arguments => "a generator's arguments",
            Self::Spawn => "`spawn`",
            Self::Update => "`update`",
            Self::Pass => "a `stage`",
            Self::Draw => "`draw`",
            Self::Entry => "a grid's `where`",
            Self::Grid => "a grid's settings",
            Self::Uncalled => "a function",
        }
    }

    /// Whether there is a particle to read and write.
    pub fn has_particle(self) -> bool {
        matches!(
            self,
            Self::Spawn | Self::Update | Self::Pass | Self::Draw | Self::Entry | Self::Uncalled
        )
    }
}

/// What a name that a function or block declares stands for.
#[derive(Clone, Copy)]
pub enum Local<'a> {
    /// A `let`, an argument or a loop's counter, and where it is declared.
    Fixed(Val<'a>, Span),
    Mutable(ValueType, Variable),
    /// An attribute that a function declares, and its first slot.
    Attribute(ValueType, usize),
    /// A `let` or an argument that names an object, and where it is declared.
    Object(Object, Span),
}

/// The block's own text, or one inlined call.
#[derive(Default)]
pub struct Frame<'a> {
    /// The name in the call.
    pub call: Option<&'a Name>,
    pub locals: FxHashMap<&'a str, Result<Local<'a>>>,
    /// What each declaration hid, so that it can come back when its block ends.
    hidden: Vec<(&'a str, Option<Result<Local<'a>>>)>,
    /// The locals that hide an attribute and have not been read, with their places in `hidden`.
    pub unread: Vec<(usize, &'a Name)>,
    /// Where `return` puts its value, if it gives one.
    pub result: Option<Result<(ValueType, Variable)>>,
    pub loops: usize,
    /// A digest of the calls that led here.
    pub place: u32,
    /// How many calls and random draws it has made.
    pub calls: u32,
}

impl<'a> Frame<'a> {
    pub fn new(call: Option<&'a Name>, place: u32) -> Self {
        Self {
            call,
            place,
            ..Self::default()
        }
    }

    pub fn declare(&mut self, name: &'a Name, local: Result<Local<'a>>) {
        self.hidden
            .push((&name.text, self.locals.insert(&name.text, local)));
    }

    /// A mark for [`forget_since`](Self::forget_since).
    pub fn declarations(&self) -> usize {
        self.hidden.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for (name, hidden) in self.hidden.drain(mark..).rev() {
            match hidden {
                Some(local) => self.locals.insert(name, local),
                None => self.locals.remove(name),
            };
        }
    }
}

/// Something that a block can change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Word {
    /// A slot of the particle.
    Own(usize),
    /// A word of the instance's row.
    Row(usize),
}

pub struct Run<'a> {
    pub stage: Stage,
    pub emitter: Option<usize>,
    /// The emitter or the event that `source` is of.
    pub source: Option<Result<Item>>,
    /// Whether `position` is in the instance's space.
    pub is_local: bool,
    /// Whether it draws a trail.
    pub is_trail: bool,
    /// Which of a drawing's copies it draws.
    pub copy: Expr<'a>,
    /// Whether random draws change from step to step.
    pub draws_afresh: bool,
    /// What random draws take as the particle's id.
    pub id: Expr<'a>,
    /// A digest of the turns of the open loops.
    pub turns: Expr<'a>,
    /// How many of the open loops query a grid.
    pub open_queries: usize,
    /// Whether the point that is being checked is reached.
    pub reached: Expr<'a>,
    pub exits: Exits<'a>,
    pub variables: Variables<'a>,
    /// The variable of each word that the block has named, with its value as the block began.
    pub words: FxHashMap<Word, (Variable, Expr<'a>)>,
    pub signals: Vec<(&'a str, Variable)>,
    pub frames: Vec<Frame<'a>>,
}

/// The variables that every run begins with.
pub const TURNS_LEFT: Variable = 0;
pub const OVERRUN: Variable = 1;
pub const INTEGRATED: Variable = 2;

impl<'a> Run<'a> {
    /// `place` sets this run's random draws apart from all others.
    pub fn new(builder: &'a Builder, stage: Stage, place: u32) -> Self {
        let mut variables = Variables::default();
        let no = builder.of(false);
        variables.add_lasting(&[builder.input(Type::Int, Input::TurnLimit), no, no]);
        Self {
            stage,
            emitter: None,
            source: None,
            is_local: false,
            is_trail: false,
            copy: builder.of(0),
            draws_afresh: false,
            id: builder.of(0),
            turns: builder.of(0),
            open_queries: 0,
            reached: builder.of(true),
            exits: Exits::none(builder),
            variables,
            words: FxHashMap::default(),
            signals: Vec::new(),
            frames: vec![Frame::new(None, place)],
        }
    }

    pub fn frame(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("a run has its own frame")
    }

    /// The variable for a word, which began as `first`.
    pub fn word(&mut self, word: Word, first: Expr<'a>) -> Variable {
        self.words
            .entry(word)
            .or_insert_with(|| (self.variables.add_lasting(&[first]), first))
            .0
    }

    /// The variable for a slot of the particle.
    pub fn own(&mut self, slot: usize, ty: Type) -> Variable {
        self.word(
            Word::Own(slot),
            Symbol::Own(slot).expr(self.id.builder(), ty),
        )
    }

    pub fn read(&mut self, ty: ValueType, first: Variable) -> Val<'a> {
        Val::from_fn(ty, |k| self.variables.get(first + k))
    }

    pub fn write(&mut self, first: Variable, value: Val<'a>) {
        for (k, &part) in value.parts().iter().enumerate() {
            self.variables.set(first + k, part);
        }
    }

    fn finish(mut self, results: &[Expr<'a>]) -> Block {
        let written = self.words.iter().filter_map(|(&word, &(variable, first))| {
            let (Word::Own(slot) | Word::Row(slot)) = word;
            let last = self.variables.get(variable);
            (last != first).then_some((slot, last.value()))
        });
        let mut writes: Vec<_> = written.collect();
        writes.sort_unstable();
        let signals = self
            .signals
            .iter()
            .map(|&(name, flag)| (name.to_owned(), self.variables.get(flag).value()));
        Block {
            writes,
            results: results.iter().map(|result| result.value()).collect(),
            signals: signals.collect(),
            killed: self.exits.killed.value(),
            overrun: self.variables.get(OVERRUN).value(),
        }
    }
}

impl<'a> Checker<'a> {
    /// Checks some text as `run`, apart from whatever is being checked now.
    pub(super) fn apart<T>(&mut self, run: Run<'a>, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = Box::new(mem::replace(&mut self.run, run));
        let result = check(self);
        self.run = *outer;
        result
    }

    /// Checks a block as `run`. `check` gives the block's results.
    pub(super) fn block_of(
        &mut self,
        run: Run<'a>,
        check: impl FnOnce(&mut Self) -> Vec<Expr<'a>>,
    ) -> Block {
        let outer = mem::replace(&mut self.run, run);
        let results = check(self);
        mem::replace(&mut self.run, outer).finish(&results)
    }
}
