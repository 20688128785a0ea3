//! Picks the slots that live in registers.

use std::cmp::Reverse;

use super::assembly::{FIRST_SCRATCH, Operand};
use crate::vm::code::{Code, Compute, Instruction, LIVE, Place};
use crate::vm::formula::Shape;

/// A slot has one home throughout, so a jump has nothing to put in order.
pub struct Homes {
    /// The slot in each register.
    slots: Vec<u32>,
}

impl Homes {
    /// Gives the registers to the machine's own slots that are likely to be used most.
    pub fn new(code: &Code) -> Self {
        let mut uses = vec![0_u64; code.first_own_slot() + code.own_slots];
        // For each open guard or loop: where it ends, and how often its body runs, in 256ths.
        let mut open: Vec<(usize, u64)> = Vec::new();
        for (at, instruction) in code.instructions.iter().enumerate() {
            open.retain(|&(end, _)| end > at);
            let often = open.last().map_or(256, |&(_, often)| often);
            match instruction {
                Instruction::Compute(compute) => {
                    let read = inputs_of(compute).into_iter().filter_map(slot_of);
                    read.chain(output_of(compute))
                        .for_each(|slot| uses[slot as usize] += often);
                }
                &Instruction::Jump { to, .. } if to as usize > at => {
                    let last = &code.instructions[to as usize - 1];
                    let repeats =
                        matches!(last, &Instruction::Jump { to, .. } if to as usize == at);
                    let often = if repeats { often * 8 } else { often / 2 };
                    open.push((to as usize, often.clamp(1, 1 << 32)));
                }
                Instruction::Jump { .. } => {}
            }
        }

        let is_constant = |slot| {
            code.constant_slots
                .iter()
                .any(|constant| constant.0 == slot)
        };
        let own = code.first_own_slot() as u32..uses.len() as u32;
        let mut slots: Vec<_> = own.filter(|&slot| !is_constant(slot)).collect();
        slots.sort_by_key(|&slot| Reverse(uses[slot as usize]));
        slots.truncate(FIRST_SCRATCH as usize);
        Self { slots }
    }

    pub fn register(&self, slot: u32) -> Option<Operand> {
        self.slots
            .iter()
            .position(|&own| own == slot)
            .map(|index| Operand::Ymm(index as u32))
    }
}

/// Where each leaf of an instruction is.
pub fn inputs_of(compute: &Compute) -> Vec<Place> {
    fn leaves(shape: Shape, places: &mut Vec<Place>, inputs: &[u32]) {
        match shape {
            Shape::Op(_, shapes) => shapes
                .iter()
                .for_each(|&shape| leaves(shape, places, inputs)),
            Shape::Scalar => places.push(Place::Scalar(inputs[places.len()])),
            Shape::Lanes | Shape::Fetch => places.push(Place::Slot(inputs[places.len()])),
        }
    }
    let mut places = Vec::new();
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
