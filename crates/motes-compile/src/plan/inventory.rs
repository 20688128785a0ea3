//! What becomes of each of an emitter's attributes, in words for its author.

use motes_ir::{Inventory, Purpose};

use super::rewind::PACE_SLOTS;
use super::scene::Scene;
use super::storage::Storage;
use crate::attributes::{Attribute, slot};
use crate::checked::{Block, REMEMBERED};

pub fn inventory(scene: &Scene, storage: &Storage, index: usize) -> Inventory {
    let emitter = &scene.checked.emitters[index];
    let (columns, constants) = (&storage.columns[index], scene.constants(index));
    let names = |is_wanted: &dyn Fn(usize) -> bool| {
        let named = (emitter.attributes.list.iter()).filter(|it| is_public(it));
        let wanted = named.filter(|attribute| attribute.slots().any(is_wanted));
        wanted.map(|attribute| attribute.name.clone()).collect()
    };
    let assigns = |block: &Block, slot| block.writes.iter().any(|write| write.0 == slot);
    let is_drawn = |slot| (emitter.drawings.iter()).any(|drawing| assigns(&drawing.body, slot));
    let is_stored = |slot| columns.place_of(slot).is_some();
    let is_recomputed = |slot| storage.formula(index, slot).is_some();
    let is_unread = |attribute: &Attribute| {
        let is_used = |slot| {
            is_stored(slot) || is_recomputed(slot) || is_drawn(slot) || constants[slot].is_some()
        };
        let is_set = |slot| emitter.simulation().any(|block| assigns(block, slot));
        attribute.in_file && attribute.slots().any(is_set) && !attribute.slots().any(is_used)
    };
    Inventory {
        trail_of: emitter.follows,
        columns: (columns.iter().map(|slot| purpose(scene, index, slot))).collect(),
        drawn: names(&|slot| !is_stored(slot) && (is_drawn(slot) || is_recomputed(slot))),
        unstored: (emitter.attributes.list.iter().filter(|it| is_unread(it)))
            .map(|attribute| attribute.name.clone())
            .collect(),
    }
}

fn is_public(attribute: &Attribute) -> bool {
    attribute.in_file || !(attribute.name.is_empty() || attribute.name.starts_with('_'))
}

fn purpose(scene: &Scene, index: usize, slot: usize) -> Purpose {
    let emitter = &scene.checked.emitters[index];
    let age = scene.age_slot(index);
    let is_pace = |first: usize| (first..first + PACE_SLOTS.len()).contains(&slot);
    // A knot keeps its particle's lifetime, age and id in its last slots.
    let remembered = (age - REMEMBERED.len()..).zip(REMEMBERED);
    let mut remembered = remembered.filter(|it| emitter.follows.is_some() && it.0 == slot);
    let own = remembered.next().map_or(slot, |it| it.1);
    let mut attributes = emitter.attributes.list.iter();
    match attributes.find(|attribute| attribute.slots().contains(&own)) {
        _ if [slot::PARENT, slot::LINKS, slot::ALIVE].contains(&slot) => Purpose::Flyweights,
        Some(attribute) if is_public(attribute) => Purpose::Attribute(attribute.name.clone()),
        Some(_) => Purpose::Private,
        None if slot < age + 2 => Purpose::Attribute("age".into()),
        None if scene.pace_slot(index).is_some_and(is_pace) => Purpose::Pace,
        None => Purpose::Followers,
    }
}
