//! What can be known of a float without running anything.

use std::cmp::{max_by, min_by};

use crate::{Graph, Node, Op, Value};

impl Graph {
    /// Finite ends between which the float `value` always lies, if any are known.
    ///
    /// Rounding keeps order, so ends that are worked out in `f32` hold for the rounded result.
    /// -0 counts as less than 0.
    #[inline]
    pub fn range(&self, value: Value) -> Option<[f32; 2]> {
        self.entries[value.index()].range
    }

    /// The range of a float node that is about to be added.
    pub(crate) fn range_of(&self, node: Node) -> Option<[f32; 2]> {
        if let Some(ends) = self.clamp_ends(node) {
            return Some(ends);
        }
        let of = |operand| self.range(operand);
        match node {
            Node::Const(_, bits) => Some([f32::from_bits(bits); 2]).filter(|[x, _]| x.is_finite()),
            Node::Op(op @ (Op::Add | Op::Sub | Op::Mul | Op::Min | Op::Max), [a, b, _]) => {
                apply(op, of(a)?, of(b)?)
            }
            Node::Op(Op::Div, [a, b, _]) => {
                let divisor = of(b).filter(|&[low, high]| low > 0.0 || high < 0.0)?;
                apply(Op::Div, of(a)?, divisor)
            }
            Node::Op(op @ (Op::Neg | Op::Sqrt | Op::Floor | Op::Ceil | Op::Round), [a, ..]) => {
                apply(op, of(a)?, [0.0; 2])
            }
            Node::Op(Op::Select, [_, a, b]) => of(b)?.into_iter().try_fold(of(a)?, widen),
            // The top bits of a word, as in a random draw.
            Node::Op(Op::ToFloat, [word, ..]) => {
                let Node::Op(Op::ShrLogical, [_, count, _]) = self.node(word) else {
                    return None;
                };
                let count = self
                    .constant(count)
                    .filter(|count| (1..32).contains(count))?;
                Some([0.0, (u32::MAX >> count) as f32])
            }
            _ => None,
        }
    }

    /// The ends of a clamp to constants, which hold whatever it is given, even NaN.
    fn clamp_ends(&self, node: Node) -> Option<[f32; 2]> {
        let Node::Op(Op::Min, [raised, high, _]) = node else {
            return None;
        };
        let Node::Op(Op::Max, [_, low, _]) = self.node(raised) else {
            return None;
        };
        let [low, high] = [self.constant(low)?, self.constant(high)?].map(f32::from_bits);
        (low < high && (high - low).is_finite()).then_some([low, high])
    }
}

/// The range of `op`, which must rise or fall steadily with each operand, except at zero.
fn apply(op: Op, a: [f32; 2], b: [f32; 2]) -> Option<[f32; 2]> {
    let (a, b) = (turning_points(a), turning_points(b));
    let mut ends = [f32::INFINITY, f32::NEG_INFINITY];
    for x in &a.0[..a.1] {
        for y in &b.0[..b.1] {
            ends = widen(
                ends,
                f32::from_bits(op.apply([x.to_bits(), y.to_bits(), 0])),
            )?;
        }
    }
    Some(ends)
}

/// The ends of a range and any zeros between them, and how many those are.
fn turning_points([low, high]: [f32; 2]) -> ([f32; 4], usize) {
    let count = match low.is_sign_negative() && high.is_sign_positive() {
        true => 4,
        false if low == high => 1,
        false => 2,
    };
    ([low, high, -0.0, 0.0], count)
}

/// A range that takes in `x` too, if that is finite.
fn widen([low, high]: [f32; 2], x: f32) -> Option<[f32; 2]> {
    let ends = [
        min_by(low, x, f32::total_cmp),
        max_by(high, x, f32::total_cmp),
    ];
    x.is_finite().then_some(ends)
}
