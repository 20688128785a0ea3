//! From a scheduled kernel to a listing: fused computations on variables, in guards and loops.

use std::collections::hash_map::Entry;

use motes_ir::schedule::{Step, schedule};
use motes_ir::{Graph, Input, Kernel, LoopId, Node, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Role, Sharing};
use super::cover::{Cover, cover};
use super::listing::{Computation, Item, Listing, Operand, Variable};
use super::patterns::{AND, FETCH, Pattern, SELECT, TEST_LANES, TEST_SCALAR};

pub fn select(kernel: &Kernel, role: Role, sharing: Sharing) -> Listing {
    let (graph, steps) = (&kernel.graph, schedule(kernel));
    let mut selector = Selector {
        graph,
        sharing,
        listing: Listing::new(graph.size()),
        scalars: FxHashMap::default(),
        guarded: guarded_work(&steps),
        tested: FxHashSet::default(),
        exits: FxHashMap::default(),
        loops: Vec::new(),
    };
    let whens = kernel.emits.iter().map(|emit| emit.when);
    let conditions = whens.chain(kernel.removes).chain(kernel.overrun);
    selector.tested = conditions.chain(selector.guarded.keys().copied()).collect();

    let covers = cover(
        kernel,
        |value| selector.is_scalar(value),
        |value| selector.tested.contains(&value),
    );
    selector.given_values();
    for step in steps {
        selector.step(step, &covers);
    }
    selector.results(kernel, role);
    selector.listing
}

/// For each condition that guards anything, how many steps it guards when false and when true.
fn guarded_work(steps: &[Step]) -> FxHashMap<Value, [usize; 2]> {
    let mut work = FxHashMap::<_, [usize; 2]>::default();
    let mut open = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        if let Step::Guard(condition, side) = *step {
            open.push((condition, side, index));
        } else if *step == Step::EndGuard
            && let Some((condition, side, start)) = open.pop()
        {
            work.entry(condition).or_default()[usize::from(side)] += index - start;
        }
    }
    work
}

struct Selector<'a> {
    graph: &'a Graph,
    sharing: Sharing,
    listing: Listing,
    scalars: FxHashMap<Value, u32>,
    guarded: FxHashMap<Value, [usize; 2]>,
    /// The conditions that get a flag as soon as they are known.
    tested: FxHashSet<Value>,
    exits: FxHashMap<LoopId, Vec<Value>>,
    /// For each open loop, the mask of the lanes that are taking this turn.
    loops: Vec<Variable>,
}

impl Selector<'_> {
    fn is_scalar(&self, value: Value) -> bool {
        match self.graph.node(value) {
            Node::Const(..) => true,
            Node::Input(_, input) if input.is_shared() => self.sharing == Sharing::OneInstance,
            _ => false,
        }
    }

    fn variable(&self, value: Value) -> Variable {
        Variable(match self.graph.node(value) {
            Node::Exit(id, variable) => self.graph.loop_of(id).carried[variable].current.index(),
            _ => value.index(),
        })
    }

    fn operand(&mut self, value: Value) -> Operand {
        if !self.is_scalar(value) {
            return Operand::Lanes(self.variable(value));
        }
        let listing = &mut self.listing;
        Operand::Scalar(match self.scalars.entry(value) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => {
                let index = listing.scalars.len() as u32;
                listing
                    .scalars
                    .push(self.graph.constant(value).unwrap_or(0));
                if let Node::Input(_, input) = self.graph.node(value) {
                    listing.shared_inputs.push((input, index));
                }
                *place.insert(index)
            }
        })
    }

    /// `value` with a word for each lane.
    fn lanes(&mut self, value: Value) -> Variable {
        match self.operand(value) {
            Operand::Lanes(variable) => variable,
            scalar => self.copy(scalar),
        }
    }

    fn copy(&mut self, from: Operand) -> Variable {
        let to = self.listing.temporary();
        self.assign(to, from);
        to
    }

    fn assign(&mut self, to: Variable, from: Operand) {
        self.push(Computation::new(from.mover(), [from], Some(to)));
    }

    fn push(&mut self, computation: Computation) {
        self.listing.items.push(Item::Compute(computation));
    }

    /// Adds a computation that also sets the flag of `condition`.
    fn push_testing(&mut self, mut computation: Computation, condition: Variable) {
        computation.test = Some(self.listing.flag(condition));
        self.push(computation);
    }

    fn live(&self) -> Variable {
        self.loops.last().copied().unwrap_or(self.listing.live)
    }

    /// Sets the flag of `value`, which has just become known, if it needs one.
    fn test(&mut self, value: Value) {
        if self.tested.contains(&value) {
            let pattern = if self.is_scalar(value) {
                &TEST_SCALAR
            } else {
                &TEST_LANES
            };
            let computation = Computation::new(pattern, [self.operand(value)], None);
            self.push_testing(computation, Variable(value.index()));
        }
    }

    /// Notes the values that no step computes.
    fn given_values(&mut self) {
        for value in self.graph.values() {
            match self.graph.node(value) {
                Node::Input(_, input) if !self.is_scalar(value) => {
                    self.listing.inputs.push((input, self.variable(value)));
                    self.test(value);
                }
                Node::Input(..) | Node::Const(..) => self.test(value),
                Node::Exit(id, _) => self.exits.entry(id).or_default().push(value),
                _ => {}
            }
        }
    }

    fn step(&mut self, step: Step, covers: &[Option<Cover>]) {
        match step {
            Step::Compute(value) => match (&covers[value.index()], self.graph.node(value)) {
                (Some(cover), _) => self.compute(value, cover.pattern, &cover.leaves),
                (None, Node::Fetch(_, buffer, index)) => {
                    self.compute(value, &FETCH[buffer as usize], &[(index, false)])
                }
                // It is inside another's pattern.
                (None, _) => {}
            },
            Step::Guard(condition, side) => {
                let flag = self.listing.flag(Variable(condition.index()));
                self.listing.items.push(Item::Guard(flag, side));
            }
            Step::EndGuard => self.listing.items.push(Item::EndGuard),
            Step::Loop(id) => self.begin_loop(id),
            Step::EndLoop(id) => self.end_loop(id),
            // Emits come last, so their records can wait for the end of the run.
            Step::Emit(_) => {}
        }
    }

    /// Each leaf says whether the pattern takes it as a scalar.
    fn compute(&mut self, value: Value, pattern: &'static Pattern, leaves: &[(Value, bool)]) {
        let output = Some(self.variable(value));
        let inputs = leaves.iter().map(|&(leaf, as_scalar)| match as_scalar {
            true => self.operand(leaf),
            false => Operand::Lanes(self.lanes(leaf)),
        });
        let mut computation = Computation::new(pattern, inputs, output);

        if let Node::Op(Op::Select, [condition, ..]) = self.graph.node(value)
            && let Some(&[if_false, if_true]) = self.guarded.get(&condition)
        {
            // Skipping gains most on the side with more work, so that is taken to be the rare one.
            let flag = self.listing.flag(Variable(condition.index()));
            computation.rare_side = Some((flag, if_true >= if_false));
        }
        if self.tested.contains(&value) && pattern.testing_entry.is_some() {
            self.push_testing(computation, self.variable(value));
        } else {
            self.push(computation);
            self.test(value);
        }
    }

    /// Narrows a loop's mask to the lanes of `live` for which `condition` holds.
    fn narrow(&mut self, mask: Variable, condition: Variable) -> u32 {
        let inputs = [self.live(), condition].map(Operand::Lanes);
        self.push_testing(Computation::new(&AND, inputs, Some(mask)), mask);
        self.listing.flag(mask)
    }

    fn begin_loop(&mut self, id: LoopId) {
        let carried = &self.graph.loop_of(id).carried;
        for variable in &carried[1..] {
            let first = self.operand(variable.first);
            self.assign(self.variable(variable.current), first);
        }
        let (mask, enters) = (
            self.variable(carried[0].current),
            self.lanes(carried[0].first),
        );
        let flag = self.narrow(mask, enters);
        self.listing.items.push(Item::Loop(flag));
        self.loops.push(mask);
        carried
            .iter()
            .for_each(|variable| self.test(variable.current));
    }

    fn end_loop(&mut self, id: LoopId) {
        let definition = self.graph.loop_of(id);
        // All variables change at once, so one that becomes another's value is saved first.
        let nexts: Vec<_> = (definition.carried.iter())
            .map(|variable| match self.graph.node(variable.next) {
                Node::Carried(own, _) if own == id => {
                    self.copy(Operand::Lanes(self.variable(variable.next)))
                }
                _ => self.lanes(variable.next),
            })
            .collect();
        let mask = self.live();
        for (variable, &next) in definition.carried.iter().zip(&nexts).skip(1) {
            let current = self.variable(variable.current);
            let inputs = [mask, next, current].map(Operand::Lanes);
            self.push(Computation::new(&SELECT, inputs, Some(current)));
        }
        self.narrow(mask, nexts[0]);
        self.listing.items.push(Item::EndLoop);
        self.loops.pop();

        for exit in self.exits.remove(&id).unwrap_or_default() {
            self.test(exit);
        }
    }

    fn results(&mut self, kernel: &Kernel, role: Role) {
        let overwritten: FxHashSet<_> = (kernel.stores.iter())
            .filter_map(|store| (role == Role::Writes).then_some(Input::Column(store.word)))
            .collect();
        // All reads come before all writes, so a column's old value is saved if it is a result.
        let result = |this: &mut Self, value| match (this.graph.node(value), this.operand(value)) {
            (Node::Input(_, input), old) if overwritten.contains(&input) => {
                Operand::Lanes(this.copy(old))
            }
            (_, operand) => operand,
        };
        let condition = |this: &mut Self, value: Value| {
            (
                result(this, value),
                this.listing.flag(Variable(value.index())),
            )
        };
        self.listing.removes = kernel.removes.map(|value| condition(self, value));
        self.listing.overrun = kernel.overrun.map(|value| condition(self, value));
        for emit in &kernel.emits {
            let when = condition(self, emit.when);
            let record = emit
                .record
                .iter()
                .map(|&value| result(self, value))
                .collect();
            self.listing.emits.push((when, record));
        }

        for store in &kernel.stores {
            if role == Role::Writes {
                let source = result(self, store.value);
                self.listing.stores.push((store.word, source));
            } else {
                let output = match self.graph.constant(store.value) {
                    Some(word) => self.listing.constant(word),
                    None => self.lanes(store.value),
                };
                self.listing.outputs.push(output);
            }
        }
    }
}
