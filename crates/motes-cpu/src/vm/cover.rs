//! Tiles a graph with patterns: from the results back, the largest that fits each time.

use motes_ir::{Graph, Kernel, Node, Op, Value};

use super::formula::Shape;
use super::patterns::{PATTERNS, Pattern, PerLeaf};

/// A pattern, laid over a value and some of what it is computed from.
pub struct Cover {
    pub pattern: &'static Pattern,
    /// The value at each leaf, and whether the pattern takes it as a scalar.
    pub leaves: PerLeaf<(Value, bool)>,
}

/// The cover of each operation that is not inside another's. None hides a value that `is_watched`.
pub fn cover(
    kernel: &Kernel,
    is_scalar: impl Fn(Value) -> bool,
    is_watched: impl Fn(Value) -> bool,
) -> Vec<Option<Cover>> {
    let graph = &kernel.graph;
    let mut uses = vec![0_u32; graph.size()];
    kernel.results().for_each(|value| uses[value.index()] += 1);
    for value in graph.values() {
        graph.for_each_need(value, |need| uses[need.index()] += 1);
    }

    let is_scalar = Vec::from_iter(graph.values().map(is_scalar));
    let is_private = |value: Value| uses[value.index()] == 1 && !is_watched(value);
    let is_private = Vec::from_iter(graph.values().map(is_private));

    let mut hidden = vec![false; graph.size()];
    let mut covers: Vec<_> = graph.values().map(|_| None).collect();
    for root in graph.values().rev() {
        let (Node::Op(op, _), false) = (graph.node(root), hidden[root.index()]) else {
            continue;
        };
        let matcher = Matcher {
            graph,
            root,
            is_scalar: &is_scalar,
            is_private: &is_private,
        };
        let (pattern, _) = (PATTERNS.iter())
            .filter(|pattern| matches!(pattern.shape, Shape::Op(top, _) if top == op))
            .filter_map(|pattern| Some((pattern, matcher.gain(pattern.shape, root)?)))
            .max_by_key(|&(_, gain)| gain)
            .expect("every operation has a pattern of lanes alone");
        let mut leaves = PerLeaf::new();
        matcher.lay(pattern.shape, root, &mut leaves, &mut hidden);
        covers[root.index()] = Some(Cover { pattern, leaves });
    }
    covers
}

struct Matcher<'a> {
    graph: &'a Graph,
    root: Value,
    is_scalar: &'a [bool],
    /// Whether each value is seen by its one user alone.
    is_private: &'a [bool],
}

impl Matcher<'_> {
    /// Whether `value` may be an operation in the root's pattern.
    fn can_cover(&self, value: Value) -> bool {
        // What does not change with a loop's turns must not be drawn into it.
        let is_in_scope = || self.graph.scope(value) == self.graph.scope(self.root);
        value == self.root || (self.is_private[value.index()] && is_in_scope())
    }

    /// How good a fit `shape` is for `value`, if it fits: 2 for each instruction that it saves, and
    /// -3 for each scalar that must be spread over lanes.
    // Most shapes are leaves, which then cost `operands` no call.
    #[inline(always)]
    fn gain(&self, shape: Shape, value: Value) -> Option<i32> {
        match shape {
            Shape::Scalar => self.is_scalar[value.index()].then_some(0),
            Shape::Lanes => Some(if self.is_scalar[value.index()] { -3 } else { 0 }),
            Shape::Halves => {
                let [low, high] = self.graph.range(value)?;
                let fits = low.is_sign_positive() && high <= Op::GREATEST_HALF;
                Some(self.gain(Shape::Lanes, value)? + 1).filter(|_| fits)
            }
            _ => Some(self.operands(shape, value)?.1 + if value == self.root { 0 } else { 2 }),
        }
    }

    /// The operands of `value` in the order that suits `shape` best, and their gain.
    fn operands(&self, shape: Shape, value: Value) -> Option<([Value; 3], i32)> {
        let (Shape::Op(wanted, shapes), Node::Op(op, [a, b, c])) = (shape, self.graph.node(value))
        else {
            return None;
        };
        if op != wanted || !self.can_cover(value) {
            return None;
        }
        let with_gain = |order: [Value; 3]| {
            let gains = shapes
                .iter()
                .zip(order)
                .map(|(&shape, operand)| self.gain(shape, operand));
            Some((order, gains.sum::<Option<i32>>()?))
        };
        let orders = [Some([a, b, c]), op.commutes().then_some([b, a, c])];
        (orders.into_iter().flatten().filter_map(with_gain)).max_by_key(|&(_, gain)| gain)
    }

    /// Lays a shape that fits over `value`: notes its leaves, and hides what is inside it.
    fn lay(
        &self,
        shape: Shape,
        value: Value,
        leaves: &mut PerLeaf<(Value, bool)>,
        hidden: &mut [bool],
    ) {
        if let (Shape::Op(_, shapes), Some((operands, _))) = (shape, self.operands(shape, value)) {
            hidden[value.index()] = true;
            for (&shape, operand) in shapes.iter().zip(operands) {
                self.lay(shape, operand, leaves, hidden);
            }
        } else {
            leaves.push((value, matches!(shape, Shape::Scalar)));
        }
    }
}
