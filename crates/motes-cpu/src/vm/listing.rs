//! Instructions in order, before their variables have slots.

use motes_ir::Input;
use rustc_hash::FxHashMap;

use super::patterns::{COPY, FILL, Pattern, PerLeaf};

/// A word for each lane. Those of a graph's values have the values' indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(pub usize);

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Lanes(Variable),
    /// An index into the scalars.
    Scalar(u32),
}

impl Operand {
    pub fn variable(self) -> Option<Variable> {
        match self {
            Self::Lanes(variable) => Some(variable),
            Self::Scalar(_) => None,
        }
    }

    /// The pattern that puts it in a slot.
    pub fn mover(self) -> &'static Pattern {
        match self {
            Self::Lanes(_) => &COPY,
            Self::Scalar(_) => &FILL,
        }
    }
}

#[derive(Debug)]
pub struct Computation {
    pub pattern: &'static Pattern,
    pub inputs: PerLeaf<Operand>,
    pub output: Option<Variable>,
    /// The flag that it sets.
    pub test: Option<u32>,
    /// For a select: its condition's flag, and the side that few blocks are expected to take.
    pub rare_side: Option<(u32, bool)>,
}

impl Computation {
    pub fn new(
        pattern: &'static Pattern,
        inputs: impl IntoIterator<Item = Operand>,
        output: Option<Variable>,
    ) -> Self {
        Self {
            pattern,
            inputs: inputs.into_iter().collect(),
            output,
            test: None,
            rare_side: None,
        }
    }

    /// The variables that it reads.
    pub fn reads(&self) -> impl Iterator<Item = Variable> {
        self.inputs.iter().filter_map(|input| input.variable())
    }

    /// The input that the output equals, always or as a rule.
    pub fn usual_source(&self) -> Option<Variable> {
        match self.rare_side {
            Some((_, side)) => self.inputs[usual_input(side)].variable(),
            None if std::ptr::eq(self.pattern, &COPY) => self.inputs[0].variable(),
            None => None,
        }
    }
}

/// Which input a select gives where its rare side is not taken.
pub fn usual_input(rare_side: bool) -> usize {
    if rare_side { 2 } else { 1 }
}

#[derive(Debug)]
pub enum Item {
    Compute(Computation),
    /// What follows is skipped unless, by this flag, some lane takes this side.
    Guard(u32, bool),
    EndGuard,
    /// What follows is repeated while, by this flag, some lane is true.
    Loop(u32),
    EndLoop,
}

/// A bool, and its flag.
pub type Flagged = (Operand, u32);

/// The fields that are not described here become those of a [`Code`](super::Code).
pub struct Listing {
    pub items: Vec<Item>,
    /// How many variables there are.
    pub variables: usize,
    /// The mask of the lanes that hold a particle.
    pub live: Variable,
    /// The variables that are given from the start.
    pub inputs: Vec<(Input, Variable)>,
    /// The variables that hold one word throughout.
    pub constants: Vec<(Variable, u32)>,
    /// What must end in each column that is written.
    pub stores: Vec<(usize, Operand)>,
    pub flags: FxHashMap<Variable, u32>,
    pub scalars: Vec<u32>,
    pub shared_inputs: Vec<(Input, u32)>,
    pub outputs: Vec<Variable>,
    pub emits: Vec<(Flagged, Vec<Operand>)>,
    pub removes: Option<Flagged>,
    pub overrun: Option<Flagged>,
}

impl Listing {
    /// An empty listing for a graph of `values` values.
    pub fn new(values: usize) -> Self {
        Self {
            items: Vec::new(),
            variables: values + 1,
            live: Variable(values),
            inputs: Vec::new(),
            constants: Vec::new(),
            stores: Vec::new(),
            flags: FxHashMap::default(),
            scalars: Vec::new(),
            shared_inputs: Vec::new(),
            outputs: Vec::new(),
            emits: Vec::new(),
            removes: None,
            overrun: None,
        }
    }

    pub fn temporary(&mut self) -> Variable {
        self.variables += 1;
        Variable(self.variables - 1)
    }

    pub fn constant(&mut self, word: u32) -> Variable {
        if let Some(&(known, _)) = self.constants.iter().find(|known| known.1 == word) {
            return known;
        }
        let variable = self.temporary();
        self.constants.push((variable, word));
        variable
    }

    /// The index of the flag that sums up `condition`.
    pub fn flag(&mut self, condition: Variable) -> u32 {
        let next = self.flags.len() as u32;
        *self.flags.entry(condition).or_insert(next)
    }

    /// The variables that must outlast the run.
    pub fn results(&self) -> impl Iterator<Item = Variable> {
        let emitted = (self.emits.iter()).flat_map(|(when, record)| record.iter().chain([&when.0]));
        let conditions = self
            .removes
            .iter()
            .chain(&self.overrun)
            .map(|flagged| &flagged.0);
        let stored = self.stores.iter().map(|store| &store.1);
        (emitted.chain(conditions).chain(stored))
            .filter_map(|operand| operand.variable())
            .chain(self.outputs.iter().copied())
            .chain(self.constants.iter().map(|constant| constant.0))
            .chain([self.live])
    }
}
