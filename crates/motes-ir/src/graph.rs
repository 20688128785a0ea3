//! The SSA graph.

use crate::{Op, Type};

/// A node of a [`Graph`], and the value that it computes. Operands come before their users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(crate) u32);

impl Value {
    /// Its place in the graph, for tables beside it.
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
    /// The particle's place among those of its emitter and instance, in order of id.
    Index,
    /// How many loop turns the particle may take in one block.
    TurnLimit,
    /// A placeholder of the compiler's. None is left in a kernel.
    Symbol(usize),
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
}

impl Buffer {
    /// Each of them, in the order of [`Buffers`].
    pub const ALL: [Self; 3] = [Self::Cameras, Self::Colliders, Self::Params];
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
    /// Its variables.
    pub carried: Vec<Carried>,
    /// The nodes that change with its turns, and not with those of an inner loop.
    pub body: Vec<Value>,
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
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// Every node, operands first.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        (0..self.entries.len() as u32).map(Value)
    }

    /// How `value` is computed.
    pub fn node(&self, value: Value) -> Node {
        self.entries[value.index()].node
    }

    /// The type of `value`.
    pub fn ty(&self, value: Value) -> Type {
        self.entries[value.index()].ty
    }

    /// How often `value` can change.
    pub fn rate(&self, value: Value) -> Rate {
        self.entries[value.index()].rate
    }

    /// The innermost loop with whose turns `value` changes.
    pub fn scope(&self, value: Value) -> Option<LoopId> {
        self.entries[value.index()].scope
    }

    /// The bits of `value`, if it is a constant.
    pub fn constant(&self, value: Value) -> Option<u32> {
        match self.node(value) {
            Node::Const(_, bits) => Some(bits),
            _ => None,
        }
    }

    /// A loop's definition.
    pub fn loop_of(&self, id: LoopId) -> &Loop {
        &self.loops[id.0 as usize]
    }

    /// Calls `need` with each value that `value` cannot be computed without.
    pub fn for_each_need(&self, value: Value, mut need: impl FnMut(Value)) {
        match self.node(value) {
            Node::Const(..) | Node::Input(..) => {}
            Node::Op(op, operands) => operands[..op.arity()].iter().copied().for_each(need),
            Node::Fetch(_, _, index) => need(index),
            Node::Carried(id, variable) => {
                let carried = self.loop_of(id).carried[variable];
                need(carried.first);
                need(carried.next);
            }
            Node::Loop(id) => need(self.loop_of(id).carried[0].current),
            Node::Exit(id, variable) => {
                need(self.loop_of(id).node);
                need(self.loop_of(id).carried[variable].current);
            }
        }
    }
}
