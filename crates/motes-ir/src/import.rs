//! Copying the live part of one graph into another.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Builder, Expr, Graph, LoopId, Node, Value};

impl Builder {
    /// Copies what `roots` need from `source`, folding it afresh, and gives the roots' copies.
    ///
    /// `replace` is asked once about each value that is needed. Where it gives an expression, that
    /// stands for the value, whose own operands are then not needed.
    pub fn import<'b>(
        &'b self,
        source: &Graph,
        roots: &[Value],
        mut replace: impl FnMut(Value) -> Option<Expr<'b>>,
    ) -> Vec<Expr<'b>> {
        let mut copies = FxHashMap::default();
        let mut needed = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = roots.to_vec();
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            if let Some(replacement) = replace(value) {
                copies.insert(value, replacement);
            } else {
                needed.push(value);
                source.for_each_need(value, |need| pending.push(need));
            }
        }
        needed.sort_unstable();

        let mut import = Import {
            target: self,
            source,
            copies,
            loops: FxHashMap::default(),
        };
        needed.into_iter().for_each(|value| import.copy(value));
        roots.iter().map(|root| import.copies[root]).collect()
    }
}

struct Import<'b, 's> {
    target: &'b Builder,
    source: &'s Graph,
    copies: FxHashMap<Value, Expr<'b>>,
    /// Each loop's copy, and which variables of the original it carries.
    loops: FxHashMap<LoopId, (LoopId, Vec<usize>)>,
}

impl Import<'_, '_> {
    fn copy(&mut self, value: Value) {
        let Self {
            target,
            source,
            copies,
            loops,
        } = self;
        let copy = match source.node(value) {
            Node::Const(ty, bits) => target.constant(ty, bits),
            Node::Input(ty, input) => target.input(ty, input),
            Node::Op(op, operands) => target.op(op, &operands.map(|v| copies[&v])[..op.arity()]),
            Node::Fetch(ty, buffer, index) => target.fetch(ty, buffer, copies[&index]),
            Node::Carried(id, 0) => {
                let definition = source.loop_of(id);
                // One turn of a loop can be copied without the loop.
                let parent = (definition.parent).and_then(|parent| Some(loops.get(&parent)?.0));
                let copy = target.begin_loop(parent, copies[&definition.carried[0].first]);
                if let Some(query) = definition.query {
                    target.query(copy, query.grid, query.request.map(|word| copies[&word]));
                }
                loops.insert(id, (copy, Vec::new()));
                return;
            }
            Node::Carried(id, variable) => {
                let carried = source.loop_of(id).carried[variable];
                let first = copies[&carried.first];
                match loops.get_mut(&id) {
                    Some((copy, variables)) if carried.next != value => {
                        variables.push(variable);
                        target.carry(*copy, first)
                    }
                    _ => first,
                }
            }
            Node::Loop(id) => {
                let (copy, variables) = &loops[&id];
                let carried = &source.loop_of(id).carried;
                let turn = |&k: &usize| (copies[&carried[k].current], copies[&carried[k].next]);
                let turns: Vec<_> = variables.iter().map(turn).collect();
                let exits = target.end_loop(*copy, copies[&carried[0].next], &turns);
                // The body is done with, so a variable's entry now holds its value after the loop.
                for (&variable, exit) in variables.iter().zip(exits) {
                    copies.insert(carried[variable].current, exit);
                }
                return;
            }
            Node::Exit(id, variable) => copies[&source.loop_of(id).carried[variable].current],
            Node::Found(id) => target.found(loops[&id].0),
            Node::Spent(id) => target.spent(loops[&id].0),
        };
        copies.insert(value, copy);
    }
}
