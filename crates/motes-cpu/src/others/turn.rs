//! One turn of an errand's loop, as a kernel on a page whose lanes are those who take it.

use std::ops::Range;

use motes_ir::{Builder, Expr, Graph, Input, Kernel, LoopId, Node, Op, Store, Type, Value};
use rustc_hash::FxHashMap;

use super::clerk::BATCH;
use super::errand::{Field, Routine, is_known_to_batch};
use crate::vm::{Role, Sharing, Sweep, Target};

/// The first columns of a page of turns: which lane of the pass it is, where its finds start, and how
/// many they are.
pub const LANE: usize = 0;
pub const START: usize = 1;
pub const COUNT: usize = 2;

/// Its answer follows: [`Node::Spent`], and each variable but the flag. Then come the values that the
/// loop reads from outside, and the fields of the particle that has been found.
pub const ANSWER: usize = 3;

/// How a batch takes its turns.
#[allow(
    clippy::large_enum_variant,
    reason = "without the JIT, a sweep is empty and never made"
)]
pub enum Turns {
    /// All lanes take each turn together. This removes those that take no more.
    InStep(Routine),
    /// Each vector of lanes takes all of its turns, and counts [`COUNT`] down.
    Native(Sweep),
}

impl Turns {
    /// A rough measure of the work of one.
    pub fn cost(&self) -> usize {
        match self {
            Self::InStep(routine) => routine.code.cost(),
            Self::Native(sweep) => sweep.code().cost(),
        }
    }
}

/// What a turn is given, besides the loop's variables.
#[derive(Clone, Copy)]
enum Given {
    Captured,
    Field(Field),
}

pub struct Turn<'a> {
    graph: &'a Graph,
    id: LoopId,
    /// The values from outside the loop that it reads.
    pub captured: Vec<Value>,
    /// What it reads of the particle that has been found, in order.
    pub fields: Vec<Field>,
    given: FxHashMap<Value, Given>,
}

impl<'a> Turn<'a> {
    pub fn new(graph: &'a Graph, id: LoopId) -> Self {
        let mut turn = Self {
            graph,
            id,
            captured: Vec::new(),
            fields: Vec::new(),
            given: FxHashMap::default(),
        };
        let (mut pending, mut seen) = (turn.nexts(), vec![false; graph.size()]);
        while let Some(value) = pending.pop() {
            let is_variable = matches!(graph.node(value), Node::Carried(own, _) if own == id);
            if std::mem::replace(&mut seen[value.index()], true) || is_variable {
                continue;
            }
            let Some(given) = turn.given_as(value) else {
                graph.for_each_need(value, |need| pending.push(need));
                continue;
            };
            turn.given.insert(value, given);
            match given {
                Given::Captured => turn.captured.push(value),
                Given::Field(field) => turn.fields.push(field),
            }
        }
        turn.fields.sort_unstable();
        turn.fields.dedup();
        turn
    }

    /// The last columns of its page: whole groups of 4.
    pub fn field_columns(&self) -> Range<usize> {
        let start = self.first_captured() + self.captured.len();
        start..start + self.fields.len().next_multiple_of(4)
    }

    pub fn lower(&self, target: Target) -> Turns {
        let columns = self.field_columns();
        // A lane that has ended goes through the motions in a sweep, which a loop could make costly.
        let is_simple = self.graph.loop_of(self.id).query.is_some()
            && (self.graph.loops()).all(|(_, other)| other.parent != Some(self.id));
        if target.jit
            && is_simple
            && let Some(sweep) = Sweep::new(&self.masked(), [columns.end, BATCH], START, target)
        {
            return Turns::Native(sweep);
        }
        let builder = Builder::default();
        let nexts = self.import(&builder, |field| Input::Column(columns.start + field));
        let kernel = kernel((ANSWER..).zip(nexts.iter().copied()).skip(1), !nexts[0]);
        let (role, sharing) = (Role::Writes, Sharing::OneInstance);
        Turns::InStep(Routine::new(&kernel, columns.end, role, sharing, target))
    }

    /// The kernel of a sweep, in which a lane with no turn left keeps its variables.
    fn masked(&self) -> Kernel {
        let builder = Builder::default();
        let nexts = self.import(&builder, Input::Field);
        let count = builder.input(Type::Int, Input::Column(COUNT));
        let (takes, left) = (count.gt(0), nexts[0].select(count - 1, 0));
        let variables = (ANSWER..).zip(nexts).skip(1).map(|(column, next)| {
            let kept = builder.input(next.ty(), Input::Column(column));
            // A variable that only some turns change needs no second select.
            let masked = match next.operands_of(Op::Select) {
                Some([changes, new, old]) if old == kept => (changes & takes).select(new, kept),
                Some([stays, old, new]) if old == kept => (!stays & takes).select(new, kept),
                _ => takes.select(next, kept),
            };
            (column, masked)
        });
        kernel(variables.chain([(COUNT, left)]), left.lt(1))
    }

    fn first_captured(&self) -> usize {
        ANSWER + self.graph.loop_of(self.id).carried.len()
    }

    fn nexts(&self) -> Vec<Value> {
        let carried = &self.graph.loop_of(self.id).carried;
        carried.iter().map(|variable| variable.next).collect()
    }

    /// The variables after a turn. `field` gives the input for the field at an index.
    fn import<'b>(&self, builder: &'b Builder, field: impl Fn(usize) -> Input) -> Vec<Expr<'b>> {
        builder.import(self.graph, &self.nexts(), |value| {
            let input = match self.graph.node(value) {
                Node::Carried(own, variable) if own == self.id => Input::Column(ANSWER + variable),
                _ => match self.given.get(&value)? {
                    Given::Field(own) => field(self.fields.binary_search(own).ok()?),
                    Given::Captured => {
                        let nth = self.captured.iter().position(|&own| own == value)?;
                        Input::Column(self.first_captured() + nth)
                    }
                },
            };
            Some(builder.input(self.graph.ty(value), input))
        })
    }

    /// How a turn is given `value`, unless it works that out.
    fn given_as(&self, value: Value) -> Option<Given> {
        let graph = self.graph;
        let is_found = |index| graph.node(index) == Node::Found(self.id);
        match (graph.node(value), graph.surveyed(value)) {
            _ if is_found(value) => Some(Given::Field(Field::Index)),
            (_, Some((survey, index))) if is_found(index) => {
                Some(Given::Field(Field::Survey(survey)))
            }
            (Node::Const(..), _) => None,
            (Node::Input(_, input), _) if is_known_to_batch(input) => None,
            _ => graph.scope(value).is_none().then_some(Given::Captured),
        }
    }
}

/// One that stores each value in its column, and removes the lanes where `ends` holds.
fn kernel<'b>(stores: impl Iterator<Item = (usize, Expr<'b>)>, ends: Expr<'b>) -> Kernel {
    let stores = stores.map(|(word, value)| Store {
        word,
        value: value.value(),
    });
    let kernel = Kernel {
        stores: stores.collect(),
        removes: (!ends.is_never()).then_some(ends.value()),
        graph: ends.builder().finish(),
        ..Kernel::default()
    };
    kernel.pruned()
}
