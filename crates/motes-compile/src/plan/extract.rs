//! Turns drafts into kernels: numbers the columns, and hoists what a whole instance shares.

use motes_ir::{Builder, Emit, Expr, Graph, Input, Kernel, KernelId, Node, Rate, Store, Value};
use rustc_hash::FxHashMap;

use super::draft::{Draft, Drafts, Phase, Target};
use super::storage::Storage;

pub struct Kernels {
    /// One for each draft, and then the two that prepare an instance.
    pub all: Vec<Kernel>,
    pub prepare_step: KernelId,
    pub prepare_draw: KernelId,
    pub first_row: Vec<u32>,
}

pub struct Extractor<'a> {
    graph: &'a Graph,
    storage: &'a Storage,
    row: Vec<u32>,
    /// [`Drafts::surveyed`].
    surveyed: Vec<Option<u32>>,
    words: FxHashMap<(Phase, Value), usize>,
    /// What the instance's kernel for each phase computes.
    hoisted: [Vec<Store>; 2],
}

impl<'a> Extractor<'a> {
    pub fn new(graph: &'a Graph, storage: &'a Storage, row: Vec<u32>) -> Self {
        Self {
            graph,
            storage,
            row,
            surveyed: Vec::new(),
            words: FxHashMap::default(),
            hoisted: Default::default(),
        }
    }

    pub fn extract(mut self, drafts: Drafts) -> Kernels {
        self.surveyed = drafts.surveyed;
        for store in drafts.prepared {
            let constant = self.graph.constant(store.value);
            self.row.push(constant.unwrap_or(0));
            self.hoisted[Phase::Step as usize].extend(constant.is_none().then_some(store));
        }
        let mut all: Vec<_> = drafts
            .kernels
            .into_iter()
            .map(|draft| self.kernel(draft, &[]))
            .collect();
        let [step, draw] = std::mem::take(&mut self.hoisted);
        let [prepare_step, prepare_draw] =
            [(step, &drafts.overruns[..]), (draw, &[])].map(|(stores, overruns)| {
                all.push(self.kernel(
                    Draft {
                        stores,
                        ..Draft::new(None, Target::Words, None, &[])
                    },
                    overruns,
                ));
                KernelId(all.len() - 1)
            });
        Kernels {
            all,
            prepare_step,
            prepare_draw,
            first_row: self.row,
        }
    }

    /// `overruns` are further flags, beside the draft's own.
    fn kernel(&mut self, mut draft: Draft, overruns: &[Value]) -> Kernel {
        self.drop_unstored(&mut draft);
        let builder = Builder::default();
        let mut kernel = Kernel {
            graph: Graph::default(),
            stores: draft.stores.clone(),
            removes: draft.removes,
            emits: draft.emits.clone(),
            overrun: None,
        };
        let flags: Vec<_> = overruns.iter().copied().chain(draft.overrun).collect();
        let roots: Vec<_> = flags.iter().copied().chain(kernel.results()).collect();
        let copies = self.copy(&builder, &draft, &roots);

        let (flags, results) = copies.split_at(flags.len());
        kernel
            .results_mut()
            .zip(results)
            .for_each(|(value, copy)| *value = copy.value());
        kernel.overrun = flags
            .iter()
            .copied()
            .reduce(|any, flag| any | flag)
            .map(Expr::value);
        kernel.graph = builder.into_graph();
        match draft.target {
            Target::Update | Target::Birth(_) => kernel.pruned().for_survivors(),
            Target::Words => kernel.pruned(),
        }
    }

    fn copy<'b>(&mut self, builder: &'b Builder, draft: &Draft, roots: &[Value]) -> Vec<Expr<'b>> {
        builder.import(self.graph, roots, |value| {
            self.replace(builder, draft, value)
        })
    }

    fn drop_unstored(&self, draft: &mut Draft) {
        if let (Some(emitter), Target::Update | Target::Birth(_)) = (draft.emitter, draft.target) {
            let kept = self.storage.columns[emitter].iter().enumerate();
            let changes = |&(_, slot): &(usize, usize)| !matches!(self.graph.node(draft.stores[slot].value), Node::Input(_, Input::Column(own)) if own == slot);
            draft.stores = kept
                .filter(changes)
                .map(|(word, slot)| Store {
                    word,
                    ..draft.stores[slot]
                })
                .collect();
        }
        for Emit { queue, record, .. } in &mut draft.emits {
            *record = self.storage.fields[*queue]
                .iter()
                .map(|word| record[word])
                .collect();
        }
    }

    fn replace<'b>(
        &mut self,
        builder: &'b Builder,
        draft: &Draft,
        value: Value,
    ) -> Option<Expr<'b>> {
        if let Some((survey, _)) = self.graph.surveyed(value) {
            return Some(builder.constant(self.graph.ty(value), self.surveyed[survey]?));
        }
        let input = match (self.graph.node(value), draft.target) {
            (Node::Input(_, Input::Column(slot)), _) => {
                let emitter = draft.emitter?;
                if let Some(formula) = self.storage.formula(emitter, slot) {
                    return Some(self.copy(builder, draft, &[formula])[0]);
                }
                Input::Column(self.storage.columns[emitter].place_of(slot)?)
            }
            (Node::Input(_, Input::Ancestor { emitter, column }), _) => Input::Ancestor {
                emitter,
                column: self.storage.columns[emitter].place_of(column)?,
            },
            (Node::Input(_, Input::Field(word)), Target::Birth(generator)) => {
                Input::Field(self.storage.fields[generator].place_of(word)?)
            }
            (Node::Op(..) | Node::Fetch(..), _) if self.graph.rate(value) == Rate::Instance => {
                Input::Uniform(self.hoist(draft.phase?, value))
            }
            _ => return None,
        };
        Some(builder.input(self.graph.ty(value), input))
    }

    fn hoist(&mut self, phase: Phase, value: Value) -> usize {
        *self.words.entry((phase, value)).or_insert_with(|| {
            self.hoisted[phase as usize].push(Store {
                word: self.row.len(),
                value,
            });
            self.row.push(0);
            self.row.len() - 1
        })
    }
}
