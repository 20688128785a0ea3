//! A graph, and what is done with its results.

use crate::{Builder, Expr, Graph, Node, Value};

/// A graph that runs once for each particle, or each instance. All reads come before all writes.
#[derive(Clone, Debug, Default)]
pub struct Kernel {
    /// The computation. All of it is live.
    pub graph: Graph,
    /// What it writes, with no word written twice.
    pub stores: Vec<Store>,
    /// Whether the particle dies; in a drawing, whether it is hidden.
    pub removes: Option<Value>,
    /// The records that it hands to generators, and to the host.
    pub emits: Vec<Emit>,
    /// Whether a loop was cut short.
    pub overrun: Option<Value>,
}

/// A result of a [`Kernel`].
#[derive(Clone, Copy, Debug)]
pub struct Store {
    /// Where it goes: a column in an update or a birth, a word of the row in an instance's kernel,
    /// and otherwise a word of the output, which the stores fill in order.
    pub word: usize,
    /// What goes there.
    pub value: Value,
}

/// A record that a [`Kernel`] may add to a queue of the particle's instance.
#[derive(Clone, Debug)]
pub struct Emit {
    /// Which of the [queues](crate::Program::queues).
    pub queue: usize,
    /// Whether it is added.
    pub when: Value,
    /// Its words. The first is how many particles it asks for, at least 1.
    pub record: Vec<Value>,
}

impl Kernel {
    /// Whether running it has no result.
    pub fn is_empty(&self) -> bool {
        self.graph.size() == 0
    }

    /// Every value that leaves the graph.
    pub fn results(&self) -> impl Iterator<Item = Value> {
        let stored = self.stores.iter().map(|store| store.value);
        let emitted = (self.emits.iter()).flat_map(|emit| emit.record.iter().chain([&emit.when]));
        stored
            .chain(emitted.copied())
            .chain(self.removes)
            .chain(self.overrun)
    }

    /// The same, to change.
    pub fn results_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let stored = self.stores.iter_mut().map(|store| &mut store.value);
        let emitted = self
            .emits
            .iter_mut()
            .flat_map(|emit| emit.record.iter_mut().chain([&mut emit.when]));
        stored
            .chain(emitted)
            .chain(&mut self.removes)
            .chain(&mut self.overrun)
    }

    /// The same kernel with no dead code.
    #[must_use]
    pub fn pruned(mut self) -> Self {
        if !self.has_dead_code() {
            return self;
        }
        let graph = std::mem::take(&mut self.graph);
        self.imported(&graph, |_, _| None)
    }

    fn has_dead_code(&self) -> bool {
        let graph = &self.graph;
        // A loop has an exit for each of its variables, whether or not that is read.
        let is_exit = |index| matches!(graph.node(Value(index as u32)), Node::Exit(..));
        let mut variables = graph.loops().flat_map(|(_, own)| &own.carried);
        variables.any(|variable| variable.next == variable.current)
            || !graph.needed_by(self.results()).zeroes().all(is_exit)
    }

    /// Takes its results to be values of `source`, and gives it a graph of what they need.
    /// `replace` is as for [`Builder::import`].
    #[must_use]
    pub fn imported(
        mut self,
        source: &Graph,
        mut replace: impl for<'b> FnMut(&'b Builder, Value) -> Option<Expr<'b>>,
    ) -> Self {
        let builder = Builder::default();
        let roots: Vec<_> = self.results().collect();
        let copies = builder.import(source, &roots, |value| replace(&builder, value));
        self.results_mut()
            .zip(copies)
            .for_each(|(value, copy)| *value = copy.value());
        self.graph = builder.into_graph();
        self
    }
}
