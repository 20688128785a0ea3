//! Finds the attributes that `update` works out from a particle's age.
//!
//! A drawing can work such an attribute out again, to the same bits. So unless a step or the host
//! reads it, it needs no column, and the update does not work it out at all.

use motes_ir::{Input, KernelId, Node, Store, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Drafts, Target};
use super::scene::Scene;
use super::storage::Storage;
use crate::attributes::slot;
use crate::checked::Symbol;

/// A formula is no larger than this, since a frame may have several drawings for one step.
const MOST_NODES: usize = 96;

/// A slot of an emitter's particles, as a value of their other slots and the clock. It holds between
/// steps.
#[derive(Clone, Copy)]
pub struct Formula {
    pub slot: usize,
    pub value: Value,
}

/// Adds a kernel for each formula in use, by emitter and slot. A reload that comes to store the slot
/// runs it.
pub fn kernels(storage: &Storage, drafts: &mut Drafts) -> FxHashMap<[usize; 2], KernelId> {
    let mut kernels = FxHashMap::default();
    for (emitter, formulas) in storage.formulas.iter().enumerate() {
        for &Formula { slot, value } in formulas {
            let draft = Draft {
                stores: vec![Store { word: 0, value }],
                ..Draft::new(Some(emitter), Target::Words, None, &[])
            };
            kernels.insert([emitter, slot], drafts.add(draft));
        }
    }
    kernels
}

impl Scene<'_> {
    pub fn formulas(&self, emitter: usize) -> Vec<Formula> {
        let definition = &self.checked.emitters[emitter];
        // A dead parent stays as it died. Copies would each repeat the work.
        let has_copies = definition.drawings.iter().any(|drawing| drawing.copies > 1);
        if has_copies || self.checked.is_parent(emitter) {
            return Vec::new();
        }
        let is_fixed = self.fixed_slots(emitter);
        let staged = || definition.stages.iter().flat_map(|stage| &stage.writes);
        let formula = |&(slot, value): &(usize, Value)| {
            let first = self.same_at_birth(emitter, slot)?;
            let is_candidate = self.constants(emitter)[slot].is_none()
                && !self.is_place(emitter, slot)
                && self.follows_age(value, &is_fixed)
                && staged().all(|write| write.0 != slot);
            is_candidate.then(|| {
                let stored = self.stored_particle(emitter);
                let updated = self.import(&[value], &stored, &self.now())[0];
                // One that is born at the very end of a step has not been updated.
                let has_lived = self
                    .age_of(emitter, &stored)
                    .at_most(self.builder.of(1))
                    .gt(0);
                let value = has_lived.select(updated, self.builder.constant(updated.ty(), first));
                Formula {
                    slot,
                    value: value.value(),
                }
            })
        };
        definition
            .update
            .writes
            .iter()
            .filter_map(formula)
            .collect()
    }

    /// For each slot, whether it stays as it was born, and every kernel folds it alike.
    fn fixed_slots(&self, emitter: usize) -> Vec<bool> {
        let (definition, constants) = (&self.checked.emitters[emitter], self.constants(emitter));
        let mut is_fixed = vec![true; constants.len()];
        for birth in self.births(emitter) {
            for (is_fixed, first) in is_fixed.iter_mut().zip(&birth.spawned.particle) {
                *is_fixed &= first.constant().is_none();
            }
        }
        let written = definition.changes().flat_map(|block| &block.writes);
        let changing = (written.map(|write| write.0))
            .chain(slot::PREVIOUS_POSITION..slot::PREVIOUS_VELOCITY + 3)
            .chain(definition.attributes.places(false).map(|place| place.0))
            .chain(self.borrowed_slots(emitter));
        changing.for_each(|slot| is_fixed[slot] = false);
        for (is_fixed, constant) in is_fixed.iter_mut().zip(constants) {
            *is_fixed |= constant.is_some();
        }
        is_fixed
    }

    fn is_place(&self, emitter: usize, slot: usize) -> bool {
        let attributes = &self.checked.emitters[emitter].attributes;
        attributes.places(false).any(|place| place.0 == slot)
    }

    /// Whether a checked value is a small function of the age and of fixed slots, and nothing else.
    /// Even a parameter or the seed may change between a step and a drawing.
    fn follows_age(&self, value: Value, is_fixed: &[bool]) -> bool {
        let graph = &self.checked.graph;
        let (mut seen, mut pending, mut reads_age) = (FxHashSet::default(), vec![value], false);
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            match graph.node(value) {
                _ if seen.len() > MOST_NODES => return false,
                Node::Const(..) | Node::Op(..) => graph.for_each_need(value, |it| pending.push(it)),
                Node::Input(_, Input::Symbol(code)) => match Symbol::from_code(code) {
                    Symbol::Own(slot::AGE) => reads_age = true,
                    Symbol::Own(slot) if is_fixed[slot] => {}
                    _ => return false,
                },
                _ => return false,
            }
        }
        reads_age
    }
}
