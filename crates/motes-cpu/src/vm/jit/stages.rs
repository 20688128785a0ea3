//! Cuts a code into stages, and picks the slots that live in registers during each.
//!
//! A CPU overlaps one vector's work with the next only as far as it can look ahead. So a long chain
//! of steps that wait for each other is cut, and each piece runs over the whole page in turn.

use std::cmp::Reverse;
use std::ops::Range;

use motes_ir::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{output_of, slot_of, slots_read};
use super::assembly::{FIRST_SCRATCH, Operand};
use crate::vm::code::{Code, Compute, Instruction};
use crate::vm::formula::Shape;

/// The longest chain in a stage, in cycles, unless one instruction or guard is longer.
const LONGEST_CHAIN: u32 = 70;

/// One loop over a page's vectors.
pub struct Stage {
    /// A range of the code's, which no jump enters or leaves.
    pub instructions: Range<usize>,
    /// The slot in each register. It has one home throughout, so a jump has nothing to put in order.
    registers: Vec<u32>,
    /// Those of them that earlier stages have filled, and those that later ones need.
    pub loads: Vec<u32>,
    pub stores: Vec<u32>,
}

impl Stage {
    pub fn register(&self, slot: u32) -> Option<Operand> {
        let index = self.registers.iter().position(|&own| own == slot)?;
        Some(Operand::Ymm(index as u32))
    }
}

/// There is at least one. The last also writes the sprites, from the slots in `sprite`.
pub fn stages(code: &Code, sprite: &[u32]) -> Vec<Stage> {
    let records = code.emits.iter().flat_map(|(_, record)| record);
    let mut live: FxHashSet<_> = records.copied().filter_map(slot_of).collect();
    live.extend(&code.outputs[sprite.len()..]);

    let mut read_at_end = sprite;
    let mut stages: Vec<_> = (cuts(code).array_windows().rev())
        .map(|&[start, end]| {
            stage(
                code,
                start..end,
                std::mem::take(&mut read_at_end),
                &mut live,
            )
        })
        .collect();
    stages.reverse();
    stages
}

/// All of a code as one stage, whose lane inputs are put straight in their homes.
pub fn whole(code: &Code) -> Stage {
    assert!(code.constant_slots.is_empty(), "nothing would load them");
    let mut uses = FxHashMap::<_, i64>::default();
    for (compute, often) in computes(code, 0..code.instructions.len()) {
        for slot in slots_read(compute).chain(output_of(compute)) {
            *uses.entry(slot).or_default() += often;
        }
    }
    let is_own = |slot: &u32| *slot as usize >= code.first_own_slot();
    let mut registers: Vec<_> = uses.keys().copied().filter(is_own).collect();
    registers.sort_unstable_by_key(|slot| (Reverse(uses[slot]), *slot));
    registers.truncate(FIRST_SCRATCH as usize);
    Stage {
        instructions: 0..code.instructions.len(),
        registers,
        loads: Vec::new(),
        stores: Vec::new(),
    }
}

/// Takes `live` from the slots that are needed after the stage to those that are needed before it.
fn stage(
    code: &Code,
    range: Range<usize>,
    read_at_end: &[u32],
    live: &mut FxHashSet<u32>,
) -> Stage {
    let needed_after = live.clone();
    live.extend(read_at_end);
    let mut uses: FxHashMap<_, _> = read_at_end.iter().map(|&slot| (slot, ALWAYS)).collect();
    let mut written = FxHashSet::default();
    for (compute, often) in computes(code, range.clone()).into_iter().rev() {
        if let Some(output) = output_of(compute) {
            live.remove(&output);
            written.insert(output);
            *uses.entry(output).or_default() += often;
        }
        for slot in slots_read(compute) {
            live.insert(slot);
            *uses.entry(slot).or_default() += often;
        }
    }

    let is_loaded = |slot: &u32| live.contains(slot);
    let is_stored = |slot: &u32| written.contains(slot) && needed_after.contains(slot);
    let gain = |(slot, uses): (u32, i64)| {
        let moves = i64::from(is_loaded(&slot)) + i64::from(is_stored(&slot));
        (Reverse(uses - moves * ALWAYS), slot)
    };
    let own = uses
        .into_iter()
        .filter(|&(slot, _)| slot as usize >= code.first_own_slot());
    let mut ranked: Vec<_> = own.map(gain).filter(|(gain, _)| gain.0 > 0).collect();
    ranked.sort_unstable();
    let registers: Vec<_> = ranked
        .iter()
        .take(FIRST_SCRATCH as usize)
        .map(|ranked| ranked.1)
        .collect();
    Stage {
        instructions: range,
        loads: registers.iter().copied().filter(is_loaded).collect(),
        stores: registers.iter().copied().filter(is_stored).collect(),
        registers,
    }
}

/// How often an instruction runs if it is in no guard or loop.
const ALWAYS: i64 = 256;

/// The computations in a range of instructions, each with a guess at how often it runs.
pub fn computes(code: &Code, range: Range<usize>) -> Vec<(&Compute, i64)> {
    let mut computes = Vec::new();
    // For each open guard or loop: where it ends, and how often its body runs.
    let mut open: Vec<(usize, i64)> = Vec::new();
    for at in range {
        open.retain(|&(end, _)| end > at);
        let often = open.last().map_or(ALWAYS, |&(_, often)| often);
        match &code.instructions[at] {
            Instruction::Compute(compute) => computes.push((compute, often)),
            &Instruction::Jump { to, .. } if to as usize > at => {
                let last = &code.instructions[to as usize - 1];
                let repeats = matches!(last, &Instruction::Jump { to, .. } if to as usize == at);
                let often = if repeats { often * 8 } else { often / 2 };
                open.push((to as usize, often.clamp(1, 1 << 32)));
            }
            Instruction::Jump { .. } => {}
        }
    }
    computes
}

/// Where each stage starts, and then where the last one ends.
fn cuts(code: &Code) -> Vec<usize> {
    let mut cuts = vec![0];
    // When each slot that this stage has written is ready, in cycles.
    let mut ready = FxHashMap::default();
    let mut jumped_to = 0;
    for (at, instruction) in code.instructions.iter().enumerate() {
        match instruction {
            &Instruction::Jump { to, .. } => jumped_to = jumped_to.max(to as usize),
            Instruction::Compute(compute) if at >= jumped_to => {
                let own = latency(compute.pattern.shape);
                let waits = slots_read(compute)
                    .filter_map(|slot| ready.get(&slot))
                    .copied()
                    .max();
                let mut done = waits.unwrap_or(0) + own;
                if waits.is_some() && done > LONGEST_CHAIN {
                    cuts.push(at);
                    ready.clear();
                    done = own;
                }
                ready.extend(output_of(compute).map(|output| (output, done)));
            }
            Instruction::Compute(_) => {}
        }
    }
    cuts.push(code.instructions.len());
    cuts
}

/// Roughly, the cycles from a tree's leaves to its result.
fn latency(shape: Shape) -> u32 {
    let Shape::Op(op, operands) = shape else {
        return 0;
    };
    let own = match op {
        Op::Hash | Op::IDiv | Op::IRem => 26,
        Op::PackHalves => 18,
        Op::Div | Op::Sqrt => 12,
        Op::IMul | Op::Floor | Op::Ceil | Op::Trunc | Op::Round => 8,
        Op::Add | Op::Sub | Op::Mul | Op::Min | Op::Max | Op::ToFloat | Op::ToInt => 4,
        _ => 1,
    };
    own + operands.iter().copied().map(latency).max().unwrap_or(0)
}
