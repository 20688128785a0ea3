//! Finds the attributes that every particle of an emitter has alike, which then need no column.

use motes_ir::{Builder, Expr, Input};

use super::age::{Age, can_grow_old};
use super::flyweight::linking_slots;
use super::scene::{Circumstances, Particle, Scene};
use crate::attributes::slot;

/// How often the guess is narrowed before all that any block assigns is taken to vary.
const ROUNDS: usize = 4;

impl<'b> Scene<'b> {
    /// A particle as kernels find it between steps, with its age as of the instance's clock.
    pub fn stored_particle(&self, emitter: usize) -> Particle<'b> {
        self.particle_from(emitter, Input::Column)
    }

    /// The same, where `input` gives each slot that is stored.
    pub fn particle_from(&self, emitter: usize, input: impl Fn(usize) -> Input) -> Particle<'b> {
        let mut particle = self.load(emitter, self.constants(emitter), &input);
        let first = particle.len();
        let own = self.own_slot_types(emitter).enumerate();
        particle.extend(own.map(|(k, ty)| self.builder.input(ty, input(first + k))));
        particle[slot::AGE] = self.age_of(emitter, &particle).seconds();
        for slot in self.borrowed_slots(emitter) {
            particle[slot] = self.parent_of(emitter)[slot];
        }
        particle
    }

    /// For each slot, the bits that all of an emitter's particles have there, if they do.
    pub fn constants(&self, emitter: usize) -> &[Option<u32>] {
        (self.known[emitter].constants).get_or_init(|| self.constant_slots(emitter))
    }

    /// The two slots after the attributes hold the age.
    pub fn age_slot(&self, emitter: usize) -> usize {
        self.checked.emitters[emitter].attributes.slots.len()
    }

    pub fn age_of(&self, emitter: usize, particle: &[Expr<'b>]) -> Age<'b> {
        Age::new(
            [0, 1].map(|k| particle[self.age_slot(emitter) + k]),
            self.clock(),
            *self.known[emitter]
                .can_grow_old
                .get_or_init(|| can_grow_old(self.checked, emitter)),
        )
    }

    fn load(
        &self,
        emitter: usize,
        constants: &[Option<u32>],
        input: impl Fn(usize) -> Input,
    ) -> Particle<'b> {
        let slots = self.checked.emitters[emitter]
            .attributes
            .slots
            .iter()
            .zip(constants)
            .enumerate();
        let load = slots.map(|(index, (slot, constant))| match constant {
            Some(bits) => self.builder.constant(slot.ty, *bits),
            None => self.builder.input(slot.ty, input(index)),
        });
        load.collect()
    }

    /// The bits that all of an emitter's generators put in a slot, if they do.
    pub fn same_at_birth(&self, emitter: usize, slot: usize) -> Option<u32> {
        let births = self.births(emitter).iter();
        let mut values = births.map(|birth| birth.spawned.particle[slot].constant());
        let first = values.next()??;
        values.all(|other| other == Some(first)).then_some(first)
    }

    /// Guesses that whatever all generators set alike is constant, and narrows the guess until
    /// `update` and the stages bear it out.
    fn constant_slots(&self, index: usize) -> Vec<Option<u32>> {
        let emitter = &self.checked.emitters[index];
        let at_birth = |slot| self.same_at_birth(index, slot);
        let mut constants: Vec<_> = (0..emitter.attributes.slots.len()).map(at_birth).collect();
        constants[slot::AGE..=slot::ID].fill(None);
        linking_slots(self.checked, index).for_each(|slot| constants[slot] = None);
        emitter
            .attributes
            .places(emitter.has_local_positions())
            .for_each(|(slot, _)| constants[slot] = None);

        for _ in 0..ROUNDS {
            let scratch = Builder::default();
            let trial = Scene::new(&scratch, self.checked);
            let parent = emitter.parent.map(|parent| {
                let unknown = vec![None; self.age_slot(parent)];
                trial.load(parent, &unknown, |column| Input::Ancestor {
                    emitter: parent,
                    column,
                })
            });
            let at = Circumstances {
                parent: parent.unwrap_or_default(),
                ..trial.now()
            };
            let particle = trial.load(index, &constants, Input::Column);
            let mut narrowed = constants.clone();
            for block in emitter.changes() {
                let doubted = (block.writes.iter()).filter(|write| narrowed[write.0].is_some());
                let (slots, values): (Vec<_>, Vec<_>) = doubted.copied().unzip();
                for (slot, value) in slots.into_iter().zip(trial.import(&values, &particle, &at)) {
                    narrowed[slot].take_if(|&mut guess| value.constant() != Some(guess));
                }
            }
            if narrowed == constants {
                return constants;
            }
            constants = narrowed;
        }
        (emitter.changes().flat_map(|block| &block.writes))
            .for_each(|&(slot, _)| constants[slot] = None);
        constants
    }
}
