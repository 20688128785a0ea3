//! Flyweights: what they take from their parents, and how a parent outlasts its own death.

use std::iter;

use motes_ir::{Expr, Input, Pass};

use super::age::seconds;
use super::scene::{Circumstances, Particle, Scene, with_parent};
use crate::attributes::slot;
use crate::checked::Checked;

impl<'b> Scene<'b> {
    /// The end of the step, for a block of `emitter`.
    pub fn now_in(&self, emitter: usize) -> Circumstances<'b> {
        Circumstances {
            parent: self.parent_of(emitter).to_vec(),
            ..self.now()
        }
    }

    /// The parent of a flyweight of `emitter`, as it is now. Any other particle's has no slots.
    pub fn parent_of(&self, emitter: usize) -> &[Expr<'b>] {
        let Some(parent) = self.checked.emitters[emitter].parent else {
            return &[];
        };
        self.known[parent].as_parent.get_or_init(|| {
            let input = |column| Input::Ancestor {
                emitter: parent,
                column,
            };
            self.as_others_see(parent, &self.particle_from(parent, input))
        })
    }

    /// A particle with its parent's place and motion added to its own.
    pub fn as_others_see(&self, emitter: usize, particle: &[Expr<'b>]) -> Particle<'b> {
        with_parent(particle, self.parent_of(emitter))
    }

    /// The same at a `moment` inside the step, when the parent had yet to come as far. `began` is the
    /// moment of the particle's birth, if that was in this step too.
    pub fn as_others_saw(
        &self,
        emitter: usize,
        particle: &[Expr<'b>],
        began: Option<Expr<'b>>,
        moment: Expr<'b>,
    ) -> Particle<'b> {
        let (mut seen, parent) = (
            self.as_others_see(emitter, particle),
            self.parent_of(emitter),
        );
        let moments = [
            (slot::POSITION, Some(moment)),
            (slot::PREVIOUS_POSITION, began),
        ];
        for (first, moment) in moments {
            let Some(moment) = moment.filter(|_| !parent.is_empty()) else {
                continue;
            };
            let since = seconds(self.clock() - moment);
            for axis in 0..3 {
                let then = parent[slot::POSITION + axis] - parent[slot::VELOCITY + axis] * since;
                seen[first + axis] = particle[first + axis] + then;
            }
        }
        seen
    }

    /// The slots of appearance that a flyweight of `emitter` has from `parent` at its birth: those
    /// that no `attr` gives a value.
    pub fn inheritance(&self, emitter: usize) -> impl Iterator<Item = usize> + use<'b> {
        let emitter = &self.checked.emitters[emitter];
        let attributes = emitter.attributes.list.iter();
        (attributes.filter(|attribute| emitter.parent.is_some() && !attribute.in_file))
            .flat_map(|attribute| attribute.slots())
            .filter(|&slot| slot::is_appearance(slot))
    }

    /// Those of them that it never sets, and so always reads from its parent.
    pub fn borrowed_slots(&self, emitter: usize) -> impl Iterator<Item = usize> + use<'b> {
        let definition = &self.checked.emitters[emitter];
        let writes = definition.simulation().flat_map(|block| &block.writes);
        (self.inheritance(emitter)).filter(move |&slot| writes.clone().all(|write| write.0 != slot))
    }
}

/// The slots that back ends read to keep parents and flyweights together.
pub fn linking_slots(checked: &Checked, emitter: usize) -> impl Iterator<Item = usize> + use<> {
    let as_flyweight = checked.emitters[emitter].parent.map(|_| slot::PARENT);
    let as_parent = checked
        .is_parent(emitter)
        .then_some([slot::ID, slot::LINKS, slot::ALIVE]);
    as_flyweight
        .into_iter()
        .chain(as_parent.into_iter().flatten())
}

/// The passes that end a step. A flyweight that goes may free its parent in turn, so the youngest
/// generation comes first.
pub fn releases(checked: &Checked) -> Vec<Pass> {
    let generation = |&emitter: &usize| {
        iter::successors(Some(emitter), |&own| checked.emitters[own].parent).count()
    };
    let mut parents: Vec<_> = (0..checked.emitters.len())
        .filter(|&emitter| checked.is_parent(emitter))
        .collect();
    parents.sort_by_key(generation);
    parents.into_iter().rev().map(Pass::Release).collect()
}
