//! Making graphs.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::fold::{Folded, fold};
use crate::graph::Entry;
use crate::{
    Buffer, Carried, Expr, FALSE, Graph, Input, IntoExpr, Loop, LoopId, Node, Op, Query, Rate,
    Request, Type, Value,
};

/// Makes a [`Graph`], folding what is constant and sharing what is equal.
#[derive(Debug, Default)]
pub struct Builder {
    // Cells let an `Expr` be a plain copyable value with operators.
    pub(crate) graph: RefCell<Graph>,
    known: RefCell<FxHashMap<Node, Value>>,
}

impl Builder {
    /// The graph made so far. Values keep their meaning in it.
    pub fn finish(&self) -> Graph {
        self.graph.borrow().clone()
    }

    /// How many nodes have been made.
    pub fn size(&self) -> usize {
        self.graph.borrow().size()
    }

    /// An `f32`, `i32` or `bool` as a constant; an expression as it is.
    pub fn of<'b>(&'b self, value: impl IntoExpr<'b>) -> Expr<'b> {
        value.into_expr(self)
    }

    /// A constant with these bits.
    pub fn constant(&self, ty: Type, bits: u32) -> Expr<'_> {
        self.intern(Node::Const(ty, bits), ty, Rate::Constant, None)
    }

    /// A word from outside.
    pub fn input(&self, ty: Type, input: Input) -> Expr<'_> {
        let rate = match input {
            Input::Uniform(_) => Rate::Instance,
            _ => Rate::Particle,
        };
        self.intern(Node::Input(ty, input), ty, rate, None)
    }

    /// A word of the read-only data.
    pub fn fetch<'b>(&'b self, ty: Type, buffer: Buffer, index: Expr<'b>) -> Expr<'b> {
        let Entry { rate, scope, .. } = self.entry(index.value());
        self.intern(
            Node::Fetch(ty, buffer, index.value()),
            ty,
            rate.max(Rate::Instance),
            scope,
        )
    }

    /// An operation.
    ///
    /// # Panics
    /// If the operands' types do not fit: the compiler has checked them.
    pub fn op<'b>(&'b self, op: Op, operands: &[Expr<'b>]) -> Expr<'b> {
        let padded = std::array::from_fn(|k| operands.get(k).unwrap_or(&operands[0]).value());
        let entries: [Entry; 3] = padded.map(|value| self.entry(value));
        let types = &entries.map(|entry| entry.ty)[..operands.len()];
        let Some(ty) = op.result(types) else {
            panic!("{op:?} cannot take {types:?}");
        };
        match fold(self, op, ty, operands) {
            Folded::To(simpler) => simpler,
            Folded::Swapped => self.op(op, &[operands[1], operands[0]]),
            Folded::Unchanged => {
                let [a, b, c] = entries;
                let rate = a.rate.max(b.rate).max(c.rate);
                self.intern(
                    Node::Op(op, padded),
                    ty,
                    rate,
                    a.scope.max(b.scope).max(c.scope),
                )
            }
        }
    }

    /// Opens a loop inside `parent`. It takes a first turn if `enter` is true.
    pub fn begin_loop<'b>(&'b self, parent: Option<LoopId>, enter: Expr<'b>) -> LoopId {
        let id = {
            let loops = &mut self.graph.borrow_mut().loops;
            loops.push(Loop {
                parent,
                node: enter.value(),
                query: None,
                carried: Vec::new(),
                body: Vec::new(),
            });
            LoopId(loops.len() as u32 - 1)
        };
        self.carry(id, enter);
        id
    }

    /// Has a loop that has just been opened take its turns from a query of the grid at this index.
    pub fn query<'b>(&'b self, id: LoopId, grid: usize, request: [Expr<'b>; Request::WORDS]) {
        let request = request.map(Expr::value);
        self.graph.borrow_mut().loops[id.0 as usize].query = Some(Query { grid, request });
    }

    /// [`Node::Found`] of an open loop.
    pub fn found(&self, id: LoopId) -> Expr<'_> {
        self.intern(Node::Found(id), Type::Int, Rate::Particle, Some(id))
    }

    /// [`Node::Spent`] of a loop that has been closed.
    pub fn spent(&self, id: LoopId) -> Expr<'_> {
        let parent = self.graph.borrow().loop_of(id).parent;
        self.intern(Node::Spent(id), Type::Int, Rate::Particle, parent)
    }

    /// Adds a variable to an open loop, and gives its value as a turn begins.
    pub fn carry<'b>(&'b self, id: LoopId, first: Expr<'b>) -> Expr<'b> {
        let variable = self.graph.borrow().loop_of(id).carried.len();
        let current = self.intern(
            Node::Carried(id, variable),
            first.ty(),
            Rate::Particle,
            Some(id),
        );
        self.graph.borrow_mut().loops[id.0 as usize]
            .carried
            .push(Carried {
                first: first.value(),
                current: current.value(),
                next: current.value(),
            });
        current
    }

    /// Closes a loop, which takes another turn if `again` is true. `turns` pairs each variable from
    /// [`carry`](Self::carry) with its next value. Gives those variables' values after the loop.
    pub fn end_loop<'b>(
        &'b self,
        id: LoopId,
        again: Expr<'b>,
        turns: &[(Expr<'b>, Expr<'b>)],
    ) -> Vec<Expr<'b>> {
        let parent = self.graph.borrow().loop_of(id).parent;
        let node = self.intern(Node::Loop(id), Type::Bool, Rate::Particle, parent);
        let set_next = |variable: usize, next: Expr<'b>| {
            let definition = &mut self.graph.borrow_mut().loops[id.0 as usize];
            definition.node = node.value();
            definition.carried[variable].next = next.value();
            Expr::new(self, definition.carried[variable].first)
        };
        let never_entered = set_next(0, again).constant() == Some(FALSE);
        let exit = |&(current, next): &(Expr<'b>, Expr<'b>)| {
            let Node::Carried(_, variable) = current.node() else {
                panic!("{current:?} is no variable of a loop");
            };
            let first = set_next(variable, next);
            if never_entered || next == current || next == first {
                return first;
            }
            self.intern(Node::Exit(id, variable), first.ty(), Rate::Particle, parent)
        };
        turns.iter().map(exit).collect()
    }

    pub(crate) fn entry(&self, value: Value) -> Entry {
        self.graph.borrow().entries[value.index()]
    }

    fn intern(&self, node: Node, ty: Type, rate: Rate, scope: Option<LoopId>) -> Expr<'_> {
        let value = *self.known.borrow_mut().entry(node).or_insert_with(|| {
            let mut graph = self.graph.borrow_mut();
            let value = Value(graph.size() as u32);
            let range = (ty == Type::Float).then(|| graph.range_of(node)).flatten();
            graph.entries.push(Entry {
                node,
                ty,
                rate,
                scope,
                range,
            });
            if let Some(id) = scope {
                graph.loops[id.0 as usize].body.push(value);
            }
            value
        });
        Expr::new(self, value)
    }
}
