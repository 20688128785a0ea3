//! Takes the loops that query a grid out of a kernel.

use std::iter;
use std::ops::Range;
use std::sync::Arc;

use motes_ir::{Graph, Input, Kernel, LoopId, Node, Query, Store, Value};

use super::requests::{Inbox, POINT};
use super::turn::{ANSWER, Turn, Turns};
use crate::vm::{Code, Role, Sharing, Target};

/// A kernel, lowered.
pub struct Routine {
    /// What is left of it. It takes each errand's results as inputs.
    pub code: Code,
    pub(super) errands: Vec<Errand>,
    /// `None` if it reads nothing of other particles.
    pub(super) needs: Option<Needs>,
}

/// What must be up to date for a routine to run.
#[derive(Default)]
pub struct Needs {
    pub surveys: Vec<usize>,
    /// Those whose rolls it reads, or that it queries.
    pub grids: Vec<usize>,
    pub forms: Vec<Arc<Form>>,
}

/// What a query reads of each particle that it finds.
#[derive(PartialEq, Eq)]
pub struct Form {
    pub grid: usize,
    pub fields: Vec<Field>,
}

impl Form {
    /// The words in a particle's record: whole groups of 4.
    pub fn width(&self) -> usize {
        self.fields.len().next_multiple_of(4)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Index,
    Survey(usize),
}

/// A word that is known before a loop starts.
#[derive(Clone, Copy)]
pub enum Known {
    Constant(u32),
    /// Which word of the particle's record.
    Asked(usize),
}

/// An outermost loop that is a query, or holds one.
pub struct Errand {
    /// Outputs the first words of a particle's record, which are this many.
    pub ask: Code,
    pub asked: usize,
    /// The words in a record: whole groups of 4. It ends as [`Node::Spent`], and then each variable.
    pub width: usize,
    pub course: Course,
    pub turns: Turns,
    /// How many columns a page of turns has, and those that take a record of a query's form.
    pub columns: usize,
    pub fields: Range<usize>,
    /// How many variables the loop has, with its flag.
    pub variables: usize,
    /// The columns that are filled before the first turn.
    pub firsts: Vec<(usize, Known)>,
}

impl Errand {
    /// Whether its results depend on nothing of a particle's own but the number of its turns.
    pub fn only_counts(&self) -> bool {
        let is_constant = |(_, first): &(usize, Known)| matches!(first, Known::Constant(_));
        matches!(self.course, Course::Query { .. })
            && self.fields.is_empty()
            && self.firsts.iter().all(is_constant)
    }
}

/// Where an errand's turns come from.
#[expect(clippy::large_enum_variant, reason = "few are made")]
pub enum Course {
    /// It goes on until it is removed. A record starts with the flag that lets it begin.
    Plain,
    Query {
        form: Arc<Form>,
        /// Writes each record's [`Request`](motes_ir::Request) in an [`Inbox`].
        request: Code,
    },
}

/// The input that stands for a word of an errand's results.
#[derive(Clone, Copy)]
pub struct Symbol {
    pub errand: usize,
    pub word: usize,
}

impl Symbol {
    /// More than an effect may have.
    const ERRANDS: usize = 1 << 10;

    fn input(self) -> Input {
        Input::Symbol(self.word * Self::ERRANDS + self.errand)
    }

    pub fn of(input: Input) -> Option<Self> {
        let Input::Symbol(code) = input else {
            return None;
        };
        Some(Self {
            errand: code % Self::ERRANDS,
            word: code / Self::ERRANDS,
        })
    }
}

impl Routine {
    /// Lowers `kernel` for pages of `columns` columns.
    pub fn new(
        kernel: &Kernel,
        columns: usize,
        role: Role,
        sharing: Sharing,
        target: Target,
    ) -> Self {
        let graph = &kernel.graph;
        if !graph.reads_others() {
            let code = Code::new(kernel, columns, role, sharing, target);
            return Self {
                code,
                errands: Vec::new(),
                needs: None,
            };
        }
        let splitter = Splitter {
            graph,
            loops: errand_loops(graph),
            columns,
            target,
        };
        let errands: Vec<_> = splitter
            .loops
            .iter()
            .map(|&id| splitter.errand(id))
            .collect();
        Self {
            code: Code::new(
                &splitter.outside(kernel.clone()),
                columns,
                role,
                sharing,
                target,
            ),
            needs: Some(Needs::of(graph, &errands)),
            errands,
        }
    }
}

impl Needs {
    fn of(graph: &Graph, errands: &[Errand]) -> Self {
        let mut needs = Self::default();
        for errand in errands {
            if let Course::Query { form, .. } = &errand.course {
                needs.forms.push(form.clone());
            }
            if let Turns::InStep(Routine {
                needs: Some(inner), ..
            }) = &errand.turns
            {
                needs.forms.extend(inner.forms.iter().cloned());
            }
        }
        needs.grids.extend(needs.forms.iter().map(|form| form.grid));
        for input in graph.inputs() {
            match input {
                Input::Survey(survey) => needs.surveys.push(survey),
                Input::Roll(grid) => needs.grids.push(grid),
                _ => {}
            }
        }
        needs
    }
}

/// In the order in which they run.
fn errand_loops(graph: &Graph) -> Vec<LoopId> {
    let queries = graph.loops().filter(|(_, own)| own.query.is_some());
    let outermost = |id| iter::successors(Some(id), |&id| graph.loop_of(id).parent).last();
    let mut loops: Vec<_> = queries.filter_map(|(id, _)| outermost(id)).collect();
    loops.dedup();
    loops
}

struct Splitter<'a> {
    graph: &'a Graph,
    loops: Vec<LoopId>,
    columns: usize,
    target: Target,
}

impl Splitter<'_> {
    /// Gives `kernel` what its results need from outside the errands.
    fn outside(&self, kernel: Kernel) -> Kernel {
        let kernel = kernel.imported(self.graph, |builder, value| {
            let (id, word) = match self.graph.node(value) {
                Node::Spent(id) => (id, 0),
                Node::Exit(id, variable) => (id, variable),
                _ => return None,
            };
            let errand = self.loops.binary_search(&id).ok()?;
            Some(builder.input(self.graph.ty(value), Symbol { errand, word }.input()))
        });
        kernel.pruned()
    }

    fn errand(&self, id: LoopId) -> Errand {
        let (definition, turn) = (self.graph.loop_of(id), Turn::new(self.graph, id));
        let variables = definition.carried.len();
        let mut asked = match definition.query {
            Some(query) => self.essentials(query),
            None => vec![definition.carried[0].first],
        };
        let mut known =
            |value| match self.graph.constant(value) {
                Some(word) => Known::Constant(word),
                None => Known::Asked(asked.iter().position(|&own| own == value).unwrap_or_else(
                    || {
                        asked.push(value);
                        asked.len() - 1
                    },
                )),
            };

        let firsts = definition.carried[1..].iter().map(|own| own.first);
        let firsts = (ANSWER + 1..).zip(firsts.chain(turn.captured.iter().copied()));
        let firsts = firsts
            .map(|(column, value)| (column, known(value)))
            .collect();
        let course = definition
            .query
            .map_or(Course::Plain, |query| Course::Query {
                form: Arc::new(Form {
                    grid: query.grid,
                    fields: turn.fields.clone(),
                }),
                request: self.request(query, &asked),
            });

        let ask = self.outside(storing(&asked));
        let sharing = Sharing::OneInstance;
        Errand {
            ask: Code::new(&ask, self.columns, Role::Reads, sharing, self.target),
            asked: asked.len(),
            width: asked.len().max(variables).next_multiple_of(4),
            course,
            turns: turn.lower(self.target),
            columns: turn.field_columns().end,
            fields: turn.field_columns(),
            variables,
            firsts,
        }
    }

    /// The words of a request that its record must hold: its point, and those that do not follow from
    /// that. Records are read in no order, so a small one is worth working its cells out again.
    fn essentials(&self, query: Query) -> Vec<Value> {
        let (graph, point) = (self.graph, &query.request[POINT]);
        let mut follows = vec![false; graph.size()];
        for value in graph.values() {
            follows[value.index()] = match graph.node(value) {
                _ if point.contains(&value) => true,
                Node::Const(..) => true,
                Node::Input(_, input) => is_known_to_batch(input),
                Node::Op(..) => {
                    let mut all = true;
                    graph.for_each_need(value, |need| all &= follows[need.index()]);
                    all
                }
                _ => false,
            };
        }
        let others = query.request.iter().filter(|word| !follows[word.index()]);
        let mut essentials = Vec::new();
        for &word in point.iter().chain(others) {
            if !essentials.contains(&word) {
                essentials.push(word);
            }
        }
        essentials
    }

    /// The code that works out a request from a record of the `asked` values.
    fn request(&self, query: Query, asked: &[Value]) -> Code {
        let kernel = storing(&query.request).imported(self.graph, |builder, value| {
            let column = Inbox::FIRST_ASKED + asked.iter().position(|&own| own == value)?;
            Some(builder.input(self.graph.ty(value), Input::Column(column)))
        });
        let (columns, sharing) = (Inbox::columns(asked.len()), Sharing::OneInstance);
        Code::new(
            &kernel.pruned(),
            columns,
            Role::Writes,
            sharing,
            self.target,
        )
    }
}

/// Whether a batch can be given `input` as a scalar. It does not know how many particles the limit on
/// turns was shared among.
pub fn is_known_to_batch(input: Input) -> bool {
    input.is_shared() && input != Input::TurnLimit
}

/// A kernel that stores `values` in order, and has no graph yet.
fn storing(values: &[Value]) -> Kernel {
    let stores = (0..)
        .zip(values)
        .map(|(word, &value)| Store { word, value });
    Kernel {
        stores: stores.collect(),
        ..Kernel::default()
    }
}
