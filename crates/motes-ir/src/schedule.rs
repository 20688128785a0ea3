//! Recovers branches from a kernel's graph.
//!
//! A value that is needed only where some condition holds sinks under a guard, which a back end may
//! skip when no lane takes it. A value that does not change with a loop's turns rises out of it.

use std::mem;

use rustc_hash::FxHashMap;

use crate::{Graph, Kernel, LoopId, Node, Op, Type, Value};

/// Guards nest no deeper than this, which bounds the work of placing a value.
const DEEPEST_GUARD: usize = 24;

/// A guard over fewer steps than this costs more than it saves.
const SMALLEST_GUARD: usize = 4;

/// One step of a scheduled kernel. Constants, inputs, and loops' variables and finds need none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Computes an operation or a fetch.
    Compute(Value),
    /// What follows, up to the matching `EndGuard`, matters only where the condition is as given.
    Guard(Value, bool),
    /// Ends the innermost guard.
    EndGuard,
    /// Starts a loop, whose body follows.
    Loop(LoopId),
    /// Ends a turn of that loop.
    EndLoop(LoopId),
    /// Carries out the kernel's emit at this index.
    Emit(usize),
}

/// The steps of `kernel`. After them, its stores, `removes` and `overrun` are ready.
pub fn schedule(kernel: &Kernel) -> Vec<Step> {
    let graph = &kernel.graph;
    let mut tree = Tree::new(graph);
    let results = kernel.stores.iter().map(|store| store.value);
    for value in results.chain(kernel.removes).chain(kernel.overrun) {
        tree.need(value, ROOT);
    }
    let mut emits = Vec::new();
    for (index, emit) in kernel.emits.iter().enumerate() {
        tree.need(emit.when, ROOT);
        let region = tree.guard(ROOT, emit.when, true);
        emit.record
            .iter()
            .for_each(|&value| tree.need(value, region));
        emits.push((Step::Emit(index), region));
    }
    graph.values().rev().for_each(|value| tree.place(value));

    let step = |value: Value| match graph.node(value) {
        Node::Op(..) | Node::Fetch(..) => Some((Step::Compute(value), tree.homes[value.index()]?)),
        Node::Loop(id) => Some((Step::Loop(id), tree.homes[value.index()]?)),
        _ => None,
    };
    let mut waiting = vec![Work::new(); tree.regions.len()];
    waiting[ROOT].extend(graph.values().filter_map(step).chain(emits));
    let mut steps = Vec::new();
    tree.lay_out(ROOT, &mut waiting, &mut steps);
    steps
}

type RegionId = usize;
const ROOT: RegionId = 0;

/// Steps, each with its region, operands first.
type Work = Vec<(Step, RegionId)>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Root,
    Guard(Value, bool),
    Loop(LoopId),
}

#[derive(Clone, Copy)]
struct Region {
    kind: Kind,
    parent: RegionId,
    depth: usize,
    innermost_loop: Option<LoopId>,
}

/// Nested regions, and the one that each value is computed in.
struct Tree<'a> {
    graph: &'a Graph,
    regions: Vec<Region>,
    children: FxHashMap<(RegionId, Kind), RegionId>,
    homes: Vec<Option<RegionId>>,
}

impl<'a> Tree<'a> {
    fn new(graph: &'a Graph) -> Self {
        let root = Region {
            kind: Kind::Root,
            parent: ROOT,
            depth: 0,
            innermost_loop: None,
        };
        Self {
            graph,
            regions: vec![root],
            children: FxHashMap::default(),
            homes: vec![None; graph.size()],
        }
    }

    fn child(&mut self, parent: RegionId, kind: Kind) -> RegionId {
        *self.children.entry((parent, kind)).or_insert_with(|| {
            let outer = self.regions[parent];
            self.regions.push(Region {
                kind,
                parent,
                depth: outer.depth + 1,
                innermost_loop: match kind {
                    Kind::Loop(id) => Some(id),
                    _ => outer.innermost_loop,
                },
            });
            self.regions.len() - 1
        })
    }

    fn guard(&mut self, parent: RegionId, condition: Value, taken: bool) -> RegionId {
        if self.regions[parent].depth >= DEEPEST_GUARD || self.graph.constant(condition).is_some() {
            return parent;
        }
        self.child(parent, Kind::Guard(condition, taken))
    }

    /// Notes that `region` reads `value`.
    fn need(&mut self, value: Value, mut region: RegionId) {
        let mut home = self.homes[value.index()].unwrap_or(region);
        while home != region {
            if self.regions[home].depth < self.regions[region].depth {
                mem::swap(&mut home, &mut region);
            }
            home = self.regions[home].parent;
        }
        self.homes[value.index()] = Some(home);
    }

    /// Settles the home of `value`, all of whose readers have been placed.
    fn place(&mut self, value: Value) {
        let graph = self.graph;
        let Some(mut home) = self.homes[value.index()] else {
            return;
        };
        while self.regions[home].innermost_loop > graph.scope(value) {
            home = self.regions[home].parent;
        }
        self.homes[value.index()] = Some(home);

        let need_where = |tree: &mut Self, operand, condition, taken| {
            let region = tree.guard(home, condition, taken);
            tree.need(operand, region);
        };
        match graph.node(value) {
            Node::Op(Op::Select, [condition, yes, no]) => {
                self.need(condition, home);
                need_where(self, yes, condition, true);
                need_where(self, no, condition, false);
            }
            Node::Op(op @ (Op::And | Op::Or), [first, second, _])
                if graph.ty(value) == Type::Bool =>
            {
                self.need(first, home);
                need_where(self, second, first, op == Op::And);
            }
            Node::Loop(id) => {
                let body = self.child(home, Kind::Loop(id));
                for carried in &graph.loop_of(id).carried {
                    self.need(carried.first, home);
                    self.need(carried.next, body);
                }
                let request = graph
                    .loop_of(id)
                    .query
                    .iter()
                    .flat_map(|query| query.request);
                request.for_each(|word| self.need(word, home));
            }
            Node::Exit(id, _) | Node::Spent(id) => self.need(graph.loop_of(id).node, home),
            Node::Carried(..) | Node::Found(_) => {}
            _ => graph.for_each_need(value, |operand| self.need(operand, home)),
        }
    }

    /// Orders the work that waits in `region`. The work of an inner region waits on there until
    /// something here reads it, so that it lands under as few guards as can be.
    fn lay_out(&self, region: RegionId, waiting: &mut [Work], steps: &mut Vec<Step>) {
        for (step, home) in mem::take(&mut waiting[region]) {
            if home != region {
                let mut inner = home;
                while self.regions[inner].parent != region {
                    inner = self.regions[inner].parent;
                }
                waiting[inner].push((step, home));
                if let Step::Emit(_) = step {
                    self.lay_out_inner(inner, waiting, steps);
                }
                continue;
            }
            let mut flush = |kind, steps: &mut Vec<Step>| {
                if let Some(&inner) = self.children.get(&(region, kind)) {
                    self.lay_out_inner(inner, waiting, steps);
                }
            };
            if let Step::Compute(value) = step
                && let Node::Op(Op::Select | Op::And | Op::Or, [condition, ..]) =
                    self.graph.node(value)
            {
                flush(Kind::Guard(condition, false), steps);
                flush(Kind::Guard(condition, true), steps);
            }
            steps.push(step);
            if let Step::Loop(id) = step {
                flush(Kind::Loop(id), steps);
                steps.push(Step::EndLoop(id));
            }
        }
    }

    fn lay_out_inner(&self, region: RegionId, waiting: &mut [Work], steps: &mut Vec<Step>) {
        let start = steps.len();
        self.lay_out(region, waiting, steps);
        if let Kind::Guard(condition, taken) = self.regions[region].kind
            && steps.len() - start >= SMALLEST_GUARD
        {
            steps.insert(start, Step::Guard(condition, taken));
            steps.push(Step::EndGuard);
        }
    }
}
