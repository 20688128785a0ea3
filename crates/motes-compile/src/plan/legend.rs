//! Names what is stored, so that an edited effect can take over the particles of this one.

use motes_ir::legend::{EmitterLegend, GeneratorLegend, Kept, Legend, Slot, StandIn};
use rustc_hash::FxHashMap;

use super::events::word;
use super::scene::Scene;
use super::storage::Storage;
use crate::attributes::slot;
use crate::checked::{Checked, Emitter, Event, Generator, Sender};

pub fn legend(scene: &Scene, storage: &Storage) -> Legend {
    let checked = scene.checked;
    let emitters = unique((checked.emitters.iter()).map(|own| emitter_name(checked, own)));
    let homes = checked.emitters.iter().zip(&emitters);
    let generators: Vec<_> = homes
        .flat_map(|(emitter, home)| emitter.generators.iter().map(move |own| (own, home)))
        .collect();
    let generator_names = unique(generators.iter().map(|(generator, home)| {
        let sender = match &generator.sender {
            None => String::new(),
            Some(Sender::Host(event)) => checked.events[*event].name.clone(),
            Some(Sender::Emitter(it)) => format!("{}.{:?}", emitters[it.emitter], it.event),
        };
        format!("{home} {:?} on {sender}", generator.kind)
    }));
    let namer = Namer {
        scene,
        storage,
        slots: checked.emitters.iter().map(slot_names).collect(),
        generators: generator_names,
    };
    let (variables, words): (Vec<_>, Vec<_>) = checked.variables.iter().cloned().unzip();
    Legend {
        wording: checked.wording,
        variables: unique(variables).into_iter().zip(words).collect(),
        generators: (generators.iter().enumerate())
            .map(|(index, (generator, _))| namer.generator(index, generator))
            .collect(),
        emitters: (emitters.into_iter().enumerate())
            .map(|(index, name)| namer.emitter(index, name))
            .collect(),
    }
}

struct Namer<'a, 'b> {
    scene: &'a Scene<'b>,
    storage: &'a Storage,
    /// For each emitter, the name of each slot of its attributes.
    slots: Vec<Vec<String>>,
    generators: Vec<String>,
}

impl Namer<'_, '_> {
    fn emitter(&self, index: usize, name: String) -> EmitterLegend {
        let (checked, constants) = (self.scene.checked, self.scene.constants(index));
        let kept = |slot: usize| match self.storage.columns[index].place_of(slot) {
            Some(column) => Kept::Column(column),
            None => (constants.get(slot).copied().flatten()).map_or(Kept::Nowhere, Kept::Constant),
        };
        let slots = checked.emitters[index].attributes.slots.iter();
        let attributes = slots.enumerate().map(|(slot, own)| Slot {
            name: self.slots[index][slot].clone(),
            kept: kept(slot),
            stand_in: match slot {
                slot::ID => StandIn::Id,
                _ => StandIn::Guess(checked.graph.constant(own.first).unwrap_or(0)),
            },
        });

        let listeners = self.scene.listeners[index].iter();
        let followers = listeners
            .filter(|listener| *listener.event == Event::Living)
            .flat_map(|listener| [0, 1].map(|k| format!("{} {k}", self.generators[listener.index])))
            .map(|name| (name, StandIn::Zero));
        let age = [("born", StandIn::Now), ("banked", StandIn::Zero)];
        let clocks = (age.map(|(name, it)| (name.to_owned(), it)).into_iter())
            .chain(followers)
            .zip(self.scene.age_slot(index)..)
            .map(|((name, stand_in), slot)| Slot {
                name,
                kept: kept(slot),
                stand_in,
            });
        EmitterLegend {
            name,
            attributes: attributes.collect(),
            clocks: clocks.collect(),
        }
    }

    fn generator(&self, index: usize, generator: &Generator) -> GeneratorLegend {
        let field = |word: usize| match (generator.source(), word.checked_sub(word::SOURCE)) {
            (Some(source), Some(slot)) => self.slots[source.emitter][slot].clone(),
            // Only the records that particles send outlast a step, so the others need no better name.
            _ => word.to_string(),
        };
        GeneratorLegend {
            name: self.generators[index].clone(),
            fields: self.storage.fields[index].iter().map(field).collect(),
        }
    }
}

fn emitter_name(checked: &Checked, emitter: &Emitter) -> String {
    let other = |index: Option<usize>| index.map(|index| &checked.emitters[index].name);
    let (parent, owner) = (other(emitter.parent), other(emitter.follows));
    format!("{} {:?}", emitter.name, (emitter.local, parent, owner))
}

fn slot_names(emitter: &Emitter) -> Vec<String> {
    // A knot's last slots belong to no attribute.
    let mut names = vec!["remembered".to_owned(); emitter.attributes.slots.len()];
    for attribute in &emitter.attributes.list {
        let (name, path, ty) = (&attribute.name, &attribute.private_path, attribute.ty);
        for (k, slot) in attribute.slots().enumerate() {
            names[slot] = format!("{name}/{path}: {ty} {k}");
        }
    }
    unique(names)
}

/// Tells equal names apart by their order.
fn unique(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut counts = FxHashMap::<String, usize>::default();
    let number = |name: String| {
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        format!("{name} #{count}")
    };
    names.into_iter().map(number).collect()
}
