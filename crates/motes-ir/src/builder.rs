//! Making graphs.

use std::cell::{Ref, RefCell};

use rustc_hash::FxHashMap;

use crate::fold::{Folded, fold};
use crate::graph::Entry;
use crate::{
    Buffer, Carried, Expr, Extent, FALSE, Graph, Input, IntoExpr, Loop, LoopId, Node, Op, Query,
    Rate, Request, Type, Value,
};

/// Makes a [`Graph`], folding what is constant and sharing what is equal.
#[derive(Debug, Default)]
pub struct Builder {
    // Cells let an `Expr` be a plain copyable value with operators.
    pub(crate) graph: RefCell<Graph>,
    known: RefCell<Known>,
}

/// The value of each node. The common kinds have their keys packed small.
#[derive(Debug, Default)]
struct Known {
    packed: FxHashMap<(u64, u64), Value>,
    others: FxHashMap<Node, Value>,
}

impl Known {
    /// The value of `node`, which is `fresh` if it had none.
    #[inline(always)]
    fn value_or(&mut self, node: Node, fresh: Value) -> Value {
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        // The kinds of leaf count down from the top, so that they meet no operation.
        let leaf = |kind: u32, ty: Type, word: usize| (pair(!kind, ty as u32), word as u64);
        let key = match node {
            Node::Op(op, [a, b, c]) => (pair(op as u32, a.0), pair(c.0, b.0)),
            Node::Const(ty, bits) => leaf(0, ty, bits as usize),
            Node::Input(ty, Input::Uniform(word)) => leaf(1, ty, word),
            Node::Input(ty, Input::Column(word)) => leaf(2, ty, word),
            Node::Input(ty, Input::Symbol(word)) => leaf(3, ty, word),
            _ => return *self.others.entry(node).or_insert(fresh),
        };
        *self.packed.entry(key).or_insert(fresh)
    }
}

impl Builder {
    /// The graph made so far. Values keep their meaning in it.
    pub fn finish(&self) -> Graph {
        self.graph.borrow().clone()
    }

    /// The same with no copy. Nothing can be built while it is held.
    pub fn graph(&self) -> Ref<'_, Graph> {
        self.graph.borrow()
    }

    /// The same for a builder that is done with.
    pub fn into_graph(self) -> Graph {
        let mut graph = self.graph.into_inner();
        graph.entries.shrink_to_fit();
        graph
    }

    /// Makes room for this many more nodes.
    pub fn reserve(&self, nodes: usize) {
        self.graph.borrow_mut().entries.reserve(nodes);
        self.known.borrow_mut().packed.reserve(nodes);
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
        let (rate, scope) = (index.rate(), self.graph.borrow().scope(index.value()));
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
        let operand = |k: usize| operands.get(k).unwrap_or(&operands[0]).value();
        let padded = [operand(0), operand(1), operand(2)];
        let graph = self.graph.borrow();
        let entry = |k: usize| &graph.entries[padded[k].index()];
        let (a, b, c) = (entry(0), entry(1), entry(2));
        let types = &[a.ty, b.ty, c.ty][..operands.len()];
        let Some(ty) = op.result(types) else {
            panic!("{op:?} cannot take {types:?}");
        };
        let rate = a.rate.max(b.rate).max(c.rate);
        let scope = a.scope.max(b.scope).max(c.scope);
        drop(graph);

        match fold(self, op, ty, operands) {
            Folded::To(simpler) => simpler,
            Folded::Swapped => self.op(op, &[operands[1], operands[0]]),
            Folded::Unchanged => self.intern(Node::Op(op, padded), ty, rate, scope),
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
                extent: Extent::Chosen,
                carried: Vec::new(),
                body: Vec::new(),
            });
            LoopId(loops.len() as u32 - 1)
        };
        self.carry(id, enter);
        id
    }

    /// Sets a loop's [`Extent`], which is [`Extent::Chosen`] at first.
    pub fn set_extent(&self, id: LoopId, extent: Extent) {
        self.graph.borrow_mut().loops[id.0 as usize].extent = extent;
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

    #[inline(always)]
    fn intern(&self, node: Node, ty: Type, rate: Rate, scope: Option<LoopId>) -> Expr<'_> {
        let mut graph = self.graph.borrow_mut();
        let fresh = Value(graph.size() as u32);
        let value = self.known.borrow_mut().value_or(node, fresh);
        if value == fresh {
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
        }
        Expr::new(self, value)
    }
}
