//! What the host can know of a kernel's int or bool before the device has worked it out.

use motes_ir::{Graph, Input, Node, Op, Value};

/// How many operations back a bound is looked for.
const DEPTH: u32 = 6;

/// A bound above this is a guard against overflow, and says nothing of what will be asked.
const TELLING: i32 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foresight {
    Constant(u32),
    /// It is this word of the instance's row.
    Word(usize),
    /// It is an int that is no greater than this.
    AtMost(i32),
    Unknown,
}

impl Foresight {
    pub fn of(graph: &Graph, value: Value) -> Self {
        match graph.node(value) {
            Node::Const(_, bits) => Self::Constant(bits),
            Node::Input(_, Input::Uniform(word)) => Self::Word(word),
            _ => greatest(graph, value, DEPTH)
                .filter(|&most| most <= TELLING)
                .map_or(Self::Unknown, Self::AtMost),
        }
    }

    /// Its bits in the instance that has `row`.
    pub fn exactly(self, row: &[u32]) -> Option<u32> {
        match self {
            Self::Constant(bits) => Some(bits),
            Self::Word(word) => Some(row[word]),
            Self::AtMost(_) | Self::Unknown => None,
        }
    }

    /// A bound on it there, as a count.
    pub fn at_most(self, row: &[u32]) -> Option<u32> {
        let most = match self {
            Self::AtMost(most) => most,
            _ => self.exactly(row)?.cast_signed(),
        };
        Some(most.max(0).cast_unsigned())
    }
}

/// A bound on an int, such as that of `random(200, 400)`.
fn greatest(graph: &Graph, value: Value, depth: u32) -> Option<i32> {
    let of = |operand| greatest(graph, operand, depth.checked_sub(1)?);
    match graph.node(value) {
        Node::Const(_, bits) => Some(bits.cast_signed()),
        Node::Op(Op::ToInt, [float, ..]) => Some(graph.range(float)?[1] as i32),
        Node::Op(Op::Select, [_, a, b]) | Node::Op(Op::IMax, [a, b, _]) => Some(of(a)?.max(of(b)?)),
        Node::Op(Op::IMin, [a, b, _]) => of(a).into_iter().chain(of(b)).min(),
        _ => None,
    }
}
