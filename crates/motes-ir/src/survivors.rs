//! What a kernel stores matters only for the particles that it does not remove.

use crate::{Graph, Kernel, Node, Op, Value};

impl Kernel {
    /// The same kernel, with no choice between values for a removed particle and a surviving one.
    /// Such choices follow every `kill`.
    #[must_use]
    pub fn for_survivors(mut self) -> Self {
        let Some(removes) = self.removes else {
            return self;
        };
        // Records and flags count for the removed too.
        let emitted = (self.emits.iter()).flat_map(|emit| emit.record.iter().chain([&emit.when]));
        let heeded = emitted.copied().chain(self.overrun).chain([removes]);
        let heeded = self.graph.needed_by(heeded);
        let known = known_of_survivors(&self.graph, removes);

        for index in heeded.zeroes() {
            let Node::Op(Op::Select, [condition, yes, no]) = self.graph.entries[index].node else {
                continue;
            };
            let side = known[condition.index()].map(|holds| if holds { yes } else { no });
            // A constant could fold its users, as in `x * 0`, to other bits.
            if let Some(side) = side.filter(|&side| self.graph.constant(side).is_none()) {
                // Pruning folds a choice between equals away.
                self.graph.entries[index].node = Node::Op(Op::Select, [condition, side, side]);
            }
        }
        let is_settled =
            |value| matches!(self.graph.node(value), Node::Op(Op::Select, [_, a, b]) if a == b);
        if !self.graph.values().any(is_settled) {
            return self;
        }
        let graph = std::mem::take(&mut self.graph);
        self.imported(&graph, |_, _| None).pruned()
    }
}

/// For each value, whether it is true or false wherever `removes` is false, if that follows.
fn known_of_survivors(graph: &Graph, removes: Value) -> Vec<Option<bool>> {
    let mut known = vec![None; graph.size()];
    let mut pending = vec![(removes, false)];
    while let Some((value, holds)) = pending.pop() {
        if known[value.index()].replace(holds).is_some() {
            continue;
        }
        match (graph.node(value), holds) {
            (Node::Op(Op::Or, [a, b, _]), false) | (Node::Op(Op::And, [a, b, _]), true) => {
                pending.extend([(a, holds), (b, holds)])
            }
            (Node::Op(Op::Not, [a, ..]), _) => pending.push((a, !holds)),
            _ => {}
        }
    }
    known
}
