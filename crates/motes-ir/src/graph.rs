//! The SSA graph.

use fixedbitset::FixedBitSet;

use crate::{Op, Query, Type};

/// A node of a [`Graph`], and the value that it computes. Operands come before their users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(crate) u32);

impl Value {
    /// Its place in the graph, for tables beside it.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A loop of a [`Graph`]. An inner loop has a greater id than the loops around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LoopId(pub(crate) u32);

/// A word that a back end supplies to a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A word of the instance's [row](crate::Rows).
    Uniform(usize),
    /// A word stored with the particle.
    Column(usize),
    /// A word stored with a flyweight's parent, or with the parent of that, and so on.
    Ancestor {
        /// The index of the ancestor's emitter.
        emitter: usize,
        /// Which of its columns.
        column: usize,
    },
    /// Which of a drawing's copies of the particle it is, from 0.
    Copy,
    /// A word of the record that a generator is serving.
    Field(usize),
    /// The id of the particle being born.
    Id,
    /// Its place among the births of its record.
    Nth,
    /// How many living particles of its emitter and instance have a lower id than the particle.
    Index,
    /// How many living particles the emitter at this index has in the instance.
    Count(usize),
    /// Where the [`Survey`](crate::Survey) at this index starts in [`Buffer::Others`].
    Survey(usize),
    /// Where the roll of the [`Grid`](crate::Grid) at this index starts there.
    Roll(usize),
    /// How often the stage has run before in this step.
    Repetition,
    /// How many loop turns the particle may take in one block.
    TurnLimit,
    /// A placeholder, for whoever rewrites a graph. None is left in a program's kernels.
    Symbol(usize),
}

impl Input {
    /// Whether it is the same for all of an instance's particles in a pass.
    pub fn is_shared(self) -> bool {
        use Input::*;
        matches!(
            self,
            Uniform(_) | TurnLimit | Count(_) | Survey(_) | Roll(_) | Repetition
        )
    }
}

/// Read-only words that kernels look things up in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Buffer {
    /// See [`CAMERA_PLANES`](crate::CAMERA_PLANES).
    Cameras,
    /// The host's colliders.
    Colliders,
    /// The images, meshes and lists that instances have as parameters.
    Params,
    /// What an instance's particles read of each other. The pool supplies it.
    Others,
}

impl Buffer {
    /// Each of them, in the order of [`Buffers`].
    pub const ALL: [Self; 4] = [Self::Cameras, Self::Colliders, Self::Params, Self::Others];
}

/// The words of each [`Buffer`].
pub type Buffers<'a> = [&'a [u32]; Buffer::ALL.len()];

/// How a value is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// These bits.
    Const(Type, u32),
    /// Supplied from outside.
    Input(Type, Input),
    /// An operation. Operands past its arity repeat the first.
    Op(Op, [Value; 3]),
    /// The word at an index of a buffer, or 0 out of range.
    Fetch(Type, Buffer, Value),
    /// One of a loop's variables as a turn begins.
    Carried(LoopId, usize),
    /// Runs a loop. It has no value of its own.
    Loop(LoopId),
    /// One of a loop's variables once it has run.
    Exit(LoopId, usize),
    /// The index of the particle that a loop's query has found for this turn.
    Found(LoopId),
    /// What a loop's query cost, or [`Request::REFUSED`](crate::Request::REFUSED).
    Spent(LoopId),
}

/// How often a value can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rate {
    /// Never.
    Constant,
    /// From one instance, step or drawing to the next.
    Instance,
    /// From one particle or loop turn to the next.
    Particle,
}

/// A variable of a [`Loop`].
#[derive(Clone, Copy, Debug)]
pub struct Carried {
    /// Its value before the first turn.
    pub first: Value,
    /// Its [`Node::Carried`].
    pub current: Value,
    /// Its value after a turn.
    pub next: Value,
}

/// While its first variable, a bool, is true, all its variables take their next values at once.
#[derive(Clone, Debug)]
pub struct Loop {
    /// The loop that it is in.
    pub parent: Option<LoopId>,
    /// Its [`Node::Loop`].
    pub node: Value,
    /// If it has one, it also ends when that finds no more.
    pub query: Option<Query>,
    /// What decides how many turns it takes.
    pub extent: Extent,
    /// Its variables.
    pub carried: Vec<Carried>,
    /// The nodes that change with its turns, and not with those of an inner loop.
    pub body: Vec<Value>,
}

/// What decides how many turns a [`Loop`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The effect, within the limit on turns.
    Chosen,
    /// The host's colliders, within that limit.
    Sweep,
    /// It is a binary search, or goes through the cameras. It has no loop inside it, and does not
    /// count towards the limit.
    Short,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub node: Node,
    pub ty: Type,
    pub rate: Rate,
    pub scope: Option<LoopId>,
    pub range: Option<[f32; 2]>,
}

/// Pure, typed SSA. Make one with a [`Builder`](crate::Builder).
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub(crate) entries: Vec<Entry>,
    pub(crate) loops: Vec<Loop>,
}

impl Graph {
    /// How many nodes it has.
    #[inline]
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// Every node, operands first.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        (0..self.entries.len() as u32).map(Value)
    }

    /// How `value` is computed.
    #[inline]
    pub fn node(&self, value: Value) -> Node {
        self.entries[value.index()].node
    }

    /// The type of `value`.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.entries[value.index()].ty
    }

    /// How often `value` can change.
    #[inline]
    pub fn rate(&self, value: Value) -> Rate {
        self.entries[value.index()].rate
    }

    /// The innermost loop with whose turns `value` changes.
    #[inline]
    pub fn scope(&self, value: Value) -> Option<LoopId> {
        self.entries[value.index()].scope
    }

    /// The bits of `value`, if it is a constant.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<u32> {
        match self.node(value) {
            Node::Const(_, bits) => Some(bits),
            _ => None,
        }
    }

    /// Every loop, outer ones first.
    pub fn loops(&self) -> impl Iterator<Item = (LoopId, &Loop)> {
        (0..).map(LoopId).zip(&self.loops)
    }

    /// Every input that it has.
    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.entries.iter().filter_map(|entry| match entry.node {
            Node::Input(_, input) => Some(input),
            _ => None,
        })
    }

    /// Whether it reads anything of other particles.
    pub fn reads_others(&self) -> bool {
        let is_of_others =
            |input| matches!(input, Input::Count(_) | Input::Survey(_) | Input::Roll(_));
        self.inputs().any(is_of_others) || self.loops.iter().any(|own| own.query.is_some())
    }

    /// A loop's definition.
    #[inline]
    pub fn loop_of(&self, id: LoopId) -> &Loop {
        &self.loops[id.0 as usize]
    }

    /// The index of each of `roots`, and of all that they need.
    pub(crate) fn needed_by(&self, roots: impl Iterator<Item = Value>) -> FixedBitSet {
        let mut needed = FixedBitSet::with_capacity(self.size());
        let mut pending = Vec::from_iter(roots);
        while let Some(value) = pending.pop() {
            if !needed.put(value.index()) {
                self.for_each_need(value, |need| pending.push(need));
            }
        }
        needed
    }

    /// Calls `need` with each value that `value` cannot be computed without.
    #[inline]
    pub fn for_each_need(&self, value: Value, mut need: impl FnMut(Value)) {
        match self.node(value) {
            Node::Const(..) | Node::Input(..) => {}
            Node::Op(op, operands) => operands[..op.arity()].iter().copied().for_each(need),
            Node::Fetch(_, _, index) => need(index),
            Node::Carried(id, variable) => {
                let definition = self.loop_of(id);
                need(definition.carried[variable].first);
                need(definition.carried[variable].next);
                if let (Some(query), 0) = (definition.query, variable) {
                    query.request.into_iter().for_each(need);
                }
            }
            Node::Loop(id) | Node::Found(id) => need(self.loop_of(id).carried[0].current),
            Node::Spent(id) => need(self.loop_of(id).node),
            Node::Exit(id, variable) => {
                need(self.loop_of(id).node);
                need(self.loop_of(id).carried[variable].current);
            }
        }
    }
}
