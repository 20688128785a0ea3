//! Takes the loops that query a grid out of a kernel.

use std::iter;
use std::sync::Arc;

use motes_ir::{Builder, Expr, Graph, Input, Kernel, LoopId, Node, Op, Request, Store, Value};

use crate::vm::{Code, Role, Sharing, Target};

/// The first columns of a page of turns: which of its batch a lane is, and where its finds start.
/// The loop's variables follow, so that variable `k` is in column `START + k`.
pub const TICKET: usize = 0;
pub const START: usize = 1;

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
    /// Outputs a particle's record.
    pub ask: Code,
    /// The words in a record: whole groups of 4. It ends as [`Node::Spent`], and then each variable.
    pub width: usize,
    pub course: Course,
    /// Takes one turn, and removes the lanes that take no more.
    pub turn: Routine,
    /// How many columns the pages of that have.
    pub columns: usize,
    /// How many variables the loop has, with its flag.
    pub variables: usize,
    /// The columns that are filled before the first turn.
    pub firsts: Vec<(usize, Known)>,
}

/// Where an errand's turns come from.
pub enum Course {
    /// It goes on until it is removed. A record starts with the flag that lets it begin.
    Plain,
    /// A record starts with its [`Request`].
    Query(Query),
}

pub struct Query {
    pub form: Arc<Form>,
    /// The column of each of the form's fields.
    pub columns: Vec<usize>,
}

/// The request that a query's record starts with.
#[inline]
pub fn request_in(record: &[u32]) -> &Request {
    bytemuck::from_bytes(bytemuck::cast_slice(&record[..Request::WORDS]))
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
            if let Course::Query(query) = &errand.course {
                needs.forms.push(query.form.clone());
            }
            let inner = errand.turn.needs.iter().flat_map(|needs| &needs.forms);
            needs.forms.extend(inner.cloned());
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

/// What a column of a page of turns holds, past the loop's variables.
enum Column {
    /// A value from outside the loop.
    Captured(Value),
    Field(Field),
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
        let (definition, (turn, further)) = (self.graph.loop_of(id), self.turn(id));
        let variables = definition.carried.len();
        let mut asked = match definition.query {
            Some(query) => query.request.to_vec(),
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

        let carried = (START..).zip(&definition.carried).skip(1);
        let mut firsts: Vec<_> = carried
            .map(|(column, own)| (column, known(own.first)))
            .collect();
        let mut fields = Vec::new();
        for (column, held) in (START + variables..).zip(&further) {
            match *held {
                Column::Captured(value) => firsts.push((column, known(value))),
                Column::Field(field) => fields.push((field, column)),
            }
        }
        fields.sort_unstable();
        let course = match definition.query {
            None => Course::Plain,
            Some(query) => {
                let (fields, columns) = fields.into_iter().unzip();
                let form = Arc::new(Form {
                    grid: query.grid,
                    fields,
                });
                Course::Query(Query { form, columns })
            }
        };

        let stores = asked
            .iter()
            .enumerate()
            .map(|(word, &value)| Store { word, value });
        let ask = self.outside(Kernel {
            stores: stores.collect(),
            ..Kernel::default()
        });
        let (columns, sharing) = (START + variables + further.len(), Sharing::OneInstance);
        Errand {
            ask: Code::new(&ask, self.columns, Role::Reads, sharing, self.target),
            width: asked.len().max(variables).next_multiple_of(4),
            course,
            turn: Routine::new(&turn, columns, Role::Writes, sharing, self.target),
            columns,
            variables,
            firsts,
        }
    }

    /// The kernel for one turn of a loop, and its columns after those of the variables.
    fn turn(&self, id: LoopId) -> (Kernel, Vec<Column>) {
        let (graph, carried) = (self.graph, &self.graph.loop_of(id).carried);
        let (builder, mut further) = (Builder::default(), Vec::new());
        let nexts: Vec<_> = carried.iter().map(|variable| variable.next).collect();
        let nexts = builder.import(graph, &nexts, |value| {
            let column = match graph.node(value) {
                Node::Carried(own, variable) if own == id => START + variable,
                _ => {
                    further.push(self.column_for(id, value)?);
                    START + carried.len() + further.len() - 1
                }
            };
            Some(builder.input(graph.ty(value), Input::Column(column)))
        });
        let stores = (START..).zip(&nexts).skip(1);
        let ends = builder.op(Op::Not, &nexts[..1]);
        let kernel = Kernel {
            stores: stores
                .map(|(word, next)| Store {
                    word,
                    value: next.value(),
                })
                .collect(),
            removes: (!ends.is_never()).then_some(ends).map(Expr::value),
            graph: builder.finish(),
            ..Kernel::default()
        };
        (kernel.pruned(), further)
    }

    /// The column that a turn of a loop reads `value` from, unless it works that out.
    fn column_for(&self, id: LoopId, value: Value) -> Option<Column> {
        let graph = self.graph;
        let is_found = |index| graph.node(index) == Node::Found(id);
        match (graph.node(value), graph.surveyed(value)) {
            _ if is_found(value) => Some(Column::Field(Field::Index)),
            (_, Some((survey, index))) if is_found(index) => {
                Some(Column::Field(Field::Survey(survey)))
            }
            (Node::Const(..), _) => None,
            // A page of turns does not know how many particles its limit was shared among.
            (Node::Input(_, input), _) if input.is_shared() && input != Input::TurnLimit => None,
            _ => graph
                .scope(value)
                .is_none()
                .then_some(Column::Captured(value)),
        }
    }
}
