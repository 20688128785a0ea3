//! Tiles a graph with patterns: from the results back, the largest that fits each time.

use motes_ir::{Graph, Kernel, Node, Value};

use super::formula::Shape;
use super::patterns::{PATTERNS, Pattern};

/// A pattern, laid over a value and some of what it is computed from.
pub struct Cover {
    pub pattern: &'static Pattern,
    /// The value at each leaf, and whether the pattern takes it as a scalar.
    pub leaves: Vec<(Value, bool)>,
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

    let mut hidden = vec![false; graph.size()];
    let mut covers: Vec<_> = graph.values().map(|_| None).collect();
    for root in graph.values().rev() {
        let (Node::Op(op, _), false) = (graph.node(root), hidden[root.index()]) else {
            continue;
        };
        // What does not change with a loop's turns must not be drawn into it.
        let can_hide = |value: Value| {
            uses[value.index()] == 1
                && !is_watched(value)
                && graph.scope(value) == graph.scope(root)
        };
        let matcher = Matcher {
            graph,
            is_scalar: &is_scalar,
            can_hide: &can_hide,
        };
        let (pattern, fit) = (PATTERNS.iter())
            .filter(|pattern| matches!(pattern.shape, Shape::Op(top, _) if top == op))
            .filter_map(|pattern| Some((pattern, matcher.fit(pattern.shape, root, true)?)))
            .max_by_key(|(_, fit)| fit.gain)
            .expect("every operation has a pattern of lanes alone");
        fit.inner
            .iter()
            .for_each(|value| hidden[value.index()] = true);
        covers[root.index()] = Some(Cover {
            pattern,
            leaves: fit.leaves,
        });
    }
    covers
}

/// One way in which a shape lies over a graph.
#[derive(Default)]
struct Fit {
    leaves: Vec<(Value, bool)>,
    inner: Vec<Value>,
    /// 2 for each instruction that it saves, and -3 for each scalar that must be spread over lanes.
    gain: i32,
}

struct Matcher<'a> {
    graph: &'a Graph,
    is_scalar: &'a dyn Fn(Value) -> bool,
    can_hide: &'a dyn Fn(Value) -> bool,
}

impl Matcher<'_> {
    fn fit(&self, shape: Shape, value: Value, is_root: bool) -> Option<Fit> {
        let leaf = |as_scalar, gain| Fit {
            leaves: vec![(value, as_scalar)],
            inner: Vec::new(),
            gain,
        };
        match (shape, self.graph.node(value)) {
            (Shape::Scalar, _) => (self.is_scalar)(value).then(|| leaf(true, 0)),
            (Shape::Lanes, _) => Some(leaf(false, if (self.is_scalar)(value) { -3 } else { 0 })),
            (Shape::Op(wanted, shapes), Node::Op(op, [a, b, c]))
                if op == wanted && (is_root || (self.can_hide)(value)) =>
            {
                let orders = [Some([a, b, c]), op.commutes().then_some([b, a, c])];
                let fits = orders.into_iter().flatten();
                let fits = fits.filter_map(|operands| self.fit_each(shapes, operands));
                let mut fit = fits.max_by_key(|fit| fit.gain)?;
                if !is_root {
                    fit.inner.push(value);
                    fit.gain += 2;
                }
                Some(fit)
            }
            _ => None,
        }
    }

    fn fit_each(&self, shapes: &[Shape], operands: [Value; 3]) -> Option<Fit> {
        let mut all = Fit::default();
        for (&shape, operand) in shapes.iter().zip(operands) {
            let fit = self.fit(shape, operand, false)?;
            all.leaves.extend(fit.leaves);
            all.inner.extend(fit.inner);
            all.gain += fit.gain;
        }
        Some(all)
    }
}
