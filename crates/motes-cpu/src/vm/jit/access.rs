//! What an instruction reads and writes.

use crate::vm::code::{Compute, LIVE, Place};
use crate::vm::formula::Shape;
use crate::vm::patterns::PerLeaf;

/// Where each leaf of an instruction is.
pub fn inputs_of(compute: &Compute) -> PerLeaf<Place> {
    fn leaves(shape: Shape, places: &mut PerLeaf<Place>, inputs: &[u32]) {
        match shape {
            Shape::Op(_, shapes) => shapes
                .iter()
                .for_each(|&shape| leaves(shape, places, inputs)),
            Shape::Scalar => places.push(Place::Scalar(inputs[places.len()])),
            Shape::Lanes | Shape::Halves | Shape::Fetch(_) => {
                places.push(Place::Slot(inputs[places.len()]))
            }
        }
    }
    let mut places = PerLeaf::new();
    leaves(compute.pattern.shape, &mut places, &compute.operands.inputs);
    places
}

/// The slot that an instruction writes, unless it is only a test.
pub fn output_of(compute: &Compute) -> Option<u32> {
    Some(compute.operands.output).filter(|&slot| slot != LIVE)
}

pub fn slot_of(place: Place) -> Option<u32> {
    match place {
        Place::Slot(slot) => Some(slot),
        Place::Scalar(_) => None,
    }
}

pub fn slots_read(compute: &Compute) -> impl Iterator<Item = u32> + use<> {
    inputs_of(compute).into_iter().filter_map(slot_of)
}
