//! Decides what is stored: a slot gets a column, and a word a place in a record, only if something
//! that is drawn, read by the host or needed for a birth or a death depends on it.

use std::collections::BTreeSet;

use motes_ir::{Graph, Input, Node, Place, Value};
use rustc_hash::FxHashMap;

use super::draft::{Draft, Drafts, Phase, Target};
use super::flyweight::linking_slots;
use super::formula::Formula;
use crate::attributes::slot;
use crate::checked::Checked;

/// The slots or words that are kept, in rising order.
#[derive(Clone, Default)]
pub struct Kept(Vec<usize>);

impl Kept {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied()
    }

    /// Where `word` is kept, if it is.
    pub fn place_of(&self, word: usize) -> Option<usize> {
        self.0.binary_search(&word).ok()
    }

    /// Those of `places`, each a word and an axis, that are kept.
    pub fn places(&self, places: impl Iterator<Item = (usize, usize)>) -> Vec<Place> {
        places
            .filter_map(|(word, axis)| {
                Some(Place {
                    word: self.place_of(word)?,
                    axis,
                })
            })
            .collect()
    }
}

pub struct Storage {
    /// For each emitter.
    pub columns: Vec<Kept>,
    /// For each queue.
    pub fields: Vec<Kept>,
    /// For each emitter, the slots that only its drawings read, and work out again.
    pub formulas: Vec<Vec<Formula>>,
    /// For each emitter, whether nothing depends on the order of its particles. Then ids are kept.
    pub is_unordered: Vec<bool>,
}

impl Storage {
    pub fn formula(&self, emitter: usize, slot: usize) -> Option<Value> {
        find(&self.formulas[emitter], slot).map(|formula| formula.value)
    }

    /// `fixed_words` says how many words at the start of each queue's records must be kept.
    /// `surveyed` are the emitters whose particles others can look at.
    pub fn decide(
        graph: &Graph,
        drafts: &Drafts,
        checked: &Checked,
        fixed_words: &[usize],
        surveyed: &[usize],
    ) -> Self {
        let emitters = checked.emitters.len();
        let mut search = Search {
            pending: Vec::new(),
            columns: vec![BTreeSet::new(); emitters],
            fields: vec![BTreeSet::new(); fixed_words.len()],
            writers: vec![Vec::new(); emitters],
            senders: vec![Vec::new(); fixed_words.len()],
        };
        let mut is_unordered = Vec::from_iter(
            (0..emitters).map(|own| takes_any_order(checked, own) && !surveyed.contains(&own)),
        );
        for (index, draft) in drafts.kernels.iter().enumerate() {
            search.add_roots(index, draft);
            if let (Target::Update, Some(emitter)) = (draft.target, draft.emitter) {
                is_unordered[emitter] &= draft.emits.is_empty();
            }
        }
        for (index, &words) in fixed_words.iter().enumerate() {
            (0..words).for_each(|word| search.keep_field(index, word));
        }
        for emitter in 0..emitters {
            linking_slots(checked, emitter).for_each(|slot| search.keep_column(emitter, slot));
        }

        let mut formulas = vec![Vec::<Formula>::new(); emitters];
        // A bit for each value, 64 to an entry: those of one draft lie close together.
        let mut seen = FxHashMap::<_, u64>::default();
        while let Some((index, value)) = search.pending.pop() {
            let (bits, bit) = (
                seen.entry((index, value.index() / 64)).or_default(),
                1 << (value.index() % 64),
            );
            if *bits & bit != 0 {
                continue;
            }
            *bits |= bit;
            let draft = &drafts.kernels[index];
            match (graph.node(value), draft.emitter, draft.target) {
                (Node::Input(_, Input::Column(slot)), Some(emitter), _) => {
                    let is_drawing = draft.phase == Some(Phase::Draw);
                    match find(&drafts.formulas[emitter], slot).filter(|_| is_drawing) {
                        Some(formula) => {
                            formulas[emitter].push(formula);
                            search.pending.push((index, formula.value));
                        }
                        None => search.keep_column(emitter, slot),
                    }
                }
                (Node::Input(_, Input::Ancestor { emitter, column }), ..) => {
                    search.keep_column(emitter, column)
                }
                (Node::Input(_, Input::Field(word)), _, Target::Birth(generator)) => {
                    search.keep_field(generator, word)
                }
                (Node::Input(_, Input::Index), Some(emitter), Target::Update | Target::Words) => {
                    is_unordered[emitter] = false
                }
                _ => graph.for_each_need(value, |need| search.pending.push((index, need))),
            }
        }
        // An id depends on nothing else, so the search need not go on.
        for emitter in (0..emitters).filter(|&own| is_unordered[own]) {
            search.columns[emitter].insert(slot::ID);
        }
        for (formulas, columns) in formulas.iter_mut().zip(&search.columns) {
            formulas.retain(|formula| !columns.contains(&formula.slot));
            formulas.sort_by_key(|formula| formula.slot);
            formulas.dedup_by_key(|formula| formula.slot);
        }
        let kept = |sets: Vec<BTreeSet<usize>>| {
            sets.into_iter()
                .map(|set| Kept(set.into_iter().collect()))
                .collect()
        };
        Self {
            columns: kept(search.columns),
            fields: kept(search.fields),
            formulas,
            is_unordered,
        }
    }
}

/// Whether all of an emitter's drawings do. Flyweights and their parents are found by their order.
fn takes_any_order(checked: &Checked, index: usize) -> bool {
    let emitter = &checked.emitters[index];
    let is_linked = emitter.parent.is_some() || checked.is_parent(index);
    let drawings = &emitter.drawings;
    !is_linked && !drawings.is_empty() && drawings.iter().all(|drawing| drawing.takes_any_order)
}

fn find(formulas: &[Formula], slot: usize) -> Option<Formula> {
    formulas
        .iter()
        .copied()
        .find(|formula| formula.slot == slot)
}

struct Search<'a> {
    /// Values that are needed, each with the index of the draft that needs it.
    pending: Vec<(usize, Value)>,
    columns: Vec<BTreeSet<usize>>,
    fields: Vec<BTreeSet<usize>>,
    /// The drafts that store each emitter's slots.
    writers: Vec<Vec<(usize, &'a Draft)>>,
    /// The records that drafts send to each generator.
    senders: Vec<Vec<(usize, &'a [Value])>>,
}

impl<'a> Search<'a> {
    fn add_roots(&mut self, index: usize, draft: &'a Draft) {
        match (draft.target, draft.emitter) {
            (Target::Update | Target::Birth(_), Some(emitter)) => {
                self.writers[emitter].push((index, draft))
            }
            _ => self
                .pending
                .extend(draft.stores.iter().map(|store| (index, store.value))),
        }
        for emit in &draft.emits {
            self.senders[emit.queue].push((index, &emit.record));
            self.pending.push((index, emit.when));
        }
        self.pending.extend(
            draft
                .removes
                .into_iter()
                .chain(draft.overrun)
                .map(|flag| (index, flag)),
        );
    }

    fn keep_column(&mut self, emitter: usize, slot: usize) {
        if self.columns[emitter].insert(slot) {
            self.pending.extend(
                self.writers[emitter]
                    .iter()
                    .map(|&(index, draft)| (index, draft.stores[slot].value)),
            );
        }
    }

    fn keep_field(&mut self, generator: usize, word: usize) {
        if self.fields[generator].insert(word) {
            self.pending.extend(
                self.senders[generator]
                    .iter()
                    .map(|&(index, record)| (index, record[word])),
            );
        }
    }
}
