//! The scalar evaluator: what a graph means.

use crate::{Buffers, FALSE, Graph, Input, Loop, LoopId, Node, Request, Value};

/// Computes every node of a graph, in order, for one particle.
#[derive(Clone, Debug, Default)]
pub struct Evaluator {
    words: Vec<u32>,
    next: Vec<u32>,
    /// For each loop with a query: what it has found while it runs, and then what it spent.
    queries: Vec<u32>,
}

/// What comes of a [`Request`].
#[derive(Clone, Debug)]
pub struct Answer {
    /// [`Node::Spent`].
    pub spent: i32,
    /// The index of each particle that it finds.
    pub found: Vec<u32>,
}

impl Evaluator {
    /// Evaluates `graph`, which queries no grid. `data` is what [`Node::Fetch`] reads.
    pub fn run(&mut self, graph: &Graph, data: &Buffers, input: impl Fn(Input) -> u32) {
        self.run_among(graph, data, input, &|_, _| unreachable!("it has no grids"));
    }

    /// Evaluates any graph. `ask` takes the index of a grid.
    pub fn run_among(
        &mut self,
        graph: &Graph,
        data: &Buffers,
        input: impl Fn(Input) -> u32,
        ask: &dyn Fn(usize, Request) -> Answer,
    ) {
        self.words.resize(graph.size(), 0);
        self.queries.resize(graph.loops.len(), 0);
        let mut run = Run {
            evaluator: self,
            graph,
            data,
            input: &input,
            ask,
        };
        for value in graph.values().filter(|&value| graph.scope(value).is_none()) {
            run.compute(value);
        }
    }

    /// The bits of `value` in the last run.
    pub fn word(&self, value: Value) -> u32 {
        self.words[value.index()]
    }

    /// Whether `condition` is given, and was true in the last run.
    pub fn holds(&self, condition: impl Into<Option<Value>>) -> bool {
        condition
            .into()
            .is_some_and(|value| self.word(value) != FALSE)
    }
}

struct Run<'a, F> {
    evaluator: &'a mut Evaluator,
    graph: &'a Graph,
    data: &'a Buffers<'a>,
    input: &'a F,
    ask: &'a dyn Fn(usize, Request) -> Answer,
}

impl<F: Fn(Input) -> u32> Run<'_, F> {
    fn compute(&mut self, value: Value) {
        let word = |value| self.evaluator.word(value);
        self.evaluator.words[value.index()] = match self.graph.node(value) {
            Node::Const(_, bits) => bits,
            Node::Input(_, input) => (self.input)(input),
            Node::Op(op, operands) => op.apply(operands.map(word)),
            Node::Fetch(_, buffer, index) => {
                let found = self.data[buffer as usize].get(word(index) as usize);
                found.copied().unwrap_or(0)
            }
            Node::Exit(id, variable) => word(self.graph.loop_of(id).carried[variable].current),
            Node::Found(id) | Node::Spent(id) => self.evaluator.queries[id.0 as usize],
            Node::Carried(..) => return,
            Node::Loop(id) => return self.repeat(id),
        };
    }

    fn repeat(&mut self, id: LoopId) {
        let definition = self.graph.loop_of(id);
        for carried in &definition.carried {
            self.evaluator.words[carried.current.index()] = self.evaluator.word(carried.first);
        }
        let goes_on = |run: &Self| run.evaluator.holds(definition.carried[0].current);
        let Some(query) = definition.query else {
            while goes_on(self) {
                self.turn(definition);
            }
            return;
        };
        let request = query.request.map(|word| self.evaluator.word(word));
        let answer = (self.ask)(query.grid, bytemuck::cast(request));
        for found in answer.found {
            if goes_on(self) {
                self.evaluator.queries[id.0 as usize] = found;
                self.turn(definition);
            }
        }
        self.evaluator.queries[id.0 as usize] = answer.spent.cast_unsigned();
    }

    fn turn(&mut self, definition: &Loop) {
        (definition.body.iter()).for_each(|&value| self.compute(value));
        let Evaluator { words, next, .. } = &mut *self.evaluator;
        next.clear();
        next.extend((definition.carried.iter()).map(|carried| words[carried.next.index()]));
        for (carried, &word) in definition.carried.iter().zip(&*next) {
            words[carried.current.index()] = word;
        }
    }
}
