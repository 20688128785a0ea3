//! Copying the live part of one graph into another.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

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
        let mut import = Import {
            target: self,
            source,
            copies: Copies(self, vec![Value(0); source.size()]),
            loops: FxHashMap::default(),
        };
        let mut seen = FixedBitSet::with_capacity(source.size());
        let mut needed = seen.clone();
        let mut pending = roots.to_vec();
        while let Some(value) = pending.pop() {
            if seen.put(value.index()) {
                continue;
            }
            if let Some(replacement) = replace(value) {
                import.copies.set(value, replacement);
            } else {
                needed.insert(value.index());
                source.for_each_need(value, |need| pending.push(need));
            }
        }

        self.reserve(needed.count_ones(..));
        for index in needed.ones() {
            import.copy(Value(index as u32));
        }
        roots.iter().map(|&root| import.copies.of(root)).collect()
    }
}

/// For each value of the source that has been copied, its copy.
struct Copies<'b>(&'b Builder, Vec<Value>);

impl<'b> Copies<'b> {
    #[inline]
    fn of(&self, value: Value) -> Expr<'b> {
        Expr::new(self.0, self.1[value.index()])
    }

    #[inline]
    fn set(&mut self, value: Value, copy: Expr<'b>) {
        self.1[value.index()] = copy.value();
    }
}

struct Import<'b, 's> {
    target: &'b Builder,
    source: &'s Graph,
    copies: Copies<'b>,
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
            Node::Op(op, [a, b, c]) => target.op(
                op,
                &[copies.of(a), copies.of(b), copies.of(c)][..op.arity()],
            ),
            Node::Fetch(ty, buffer, index) => target.fetch(ty, buffer, copies.of(index)),
            Node::Carried(id, 0) => {
                let definition = source.loop_of(id);
                // One turn of a loop can be copied without the loop.
                let parent = (definition.parent).and_then(|parent| Some(loops.get(&parent)?.0));
                let copy = target.begin_loop(parent, copies.of(definition.carried[0].first));
                target.set_extent(copy, definition.extent);
                if let Some(query) = definition.query {
                    target.query(copy, query.grid, query.request.map(|word| copies.of(word)));
                }
                loops.insert(id, (copy, Vec::new()));
                return;
            }
            Node::Carried(id, variable) => {
                let carried = source.loop_of(id).carried[variable];
                let first = copies.of(carried.first);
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
                let turn = |&k: &usize| (copies.of(carried[k].current), copies.of(carried[k].next));
                let turns: Vec<_> = variables.iter().map(turn).collect();
                let exits = target.end_loop(*copy, copies.of(carried[0].next), &turns);
                // The body is done with, so a variable's entry now holds its value after the loop.
                for (&variable, exit) in variables.iter().zip(exits) {
                    copies.set(carried[variable].current, exit);
                }
                return;
            }
            Node::Exit(id, variable) => copies.of(source.loop_of(id).carried[variable].current),
            Node::Found(id) => target.found(loops[&id].0),
            Node::Spent(id) => target.spent(loops[&id].0),
        };
        copies.set(value, copy);
    }
}
