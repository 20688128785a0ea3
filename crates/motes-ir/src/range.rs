//! What can be known of a float without running anything.

use crate::{Graph, Node, Op, Value};

impl Graph {
    /// Finite ends between which the float `value` always lies, if any are known.
    ///
    /// Rounding keeps order, so ends that are worked out in `f32` hold for the rounded result.
    /// -0 counts as less than 0.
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
            Node::Const(_, bits) => hull([f32::from_bits(bits)]),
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
            Node::Op(Op::Select, [_, a, b]) => hull(of(a)?.into_iter().chain(of(b)?)),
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
    let turning_points = |[low, high]: [f32; 2]| {
        let is_inside = move |x: &f32| low.total_cmp(x).is_le() && x.total_cmp(&high).is_le();
        [low, high, -0.0, 0.0]
            .into_iter()
            .filter(is_inside)
            .map(f32::to_bits)
    };
    let results =
        turning_points(a).flat_map(|x| turning_points(b).map(move |y| op.apply([x, y, 0])));
    hull(results.map(f32::from_bits))
}

/// The least and the greatest, if all are finite.
fn hull(values: impl IntoIterator<Item = f32, IntoIter: Clone>) -> Option<[f32; 2]> {
    let values = values.into_iter();
    let (low, high) = (
        values.clone().min_by(f32::total_cmp)?,
        values.max_by(f32::total_cmp)?,
    );
    (low.is_finite() && high.is_finite()).then_some([low, high])
}
