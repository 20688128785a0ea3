//! The loop over a page's vectors, and a code's instructions inside it.

use std::mem::offset_of;

use iced_x86::Code::*;
use iced_x86::Register::{AL, EAX, RAX};
use motes_ir::{Op, SPRITE_WORDS};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::access::{inputs_of, output_of};
use super::assembly::Operand::{self, General, Memory, Ymm};
use super::assembly::{
    Assembly, COLUMNS, FIRST_SCRATCH, FRAME, LEFT, OWN, SETS, SPLATS, SPRITES, VECTOR,
};
use super::stages::{Stage, stages};
use super::{Frame, operations, sprites};
use crate::BLOCK;
use crate::lane_set::LaneSet;
use crate::vm::code::{Code, Compute, FIRST_COLUMN, Instruction, LIVE, Place};
use crate::vm::formula::Shape;
use crate::vm::routines::SOME_TRUE;

/// Adds a function of a [`Frame`] and the constants, for pages of `capacity`.
pub fn assemble(assembly: &mut Assembly, code: &Code, capacity: usize) {
    let sprite = code.outputs.first_chunk::<SPRITE_WORDS>();
    let stages = stages(code, sprite.map_or(&[], |sprite| sprite));
    let mut kernel = Kernel::new(assembly, code, &stages[0], capacity);
    kernel.enter();
    let columns = FIRST_COLUMN..code.first_own_slot() as u32;
    let (busy, idle): (Vec<_>, Vec<_>) = columns.partition(|slot| code.busy_columns.contains(slot));
    for (index, stage) in stages.iter().enumerate() {
        kernel.stage = stage;
        let sprite = sprite.filter(|_| index + 1 == stages.len());
        let share = |columns: &Vec<u32>| {
            Vec::from_iter(columns.iter().copied().skip(index).step_by(stages.len()))
        };
        kernel.each_vector([&busy, &idle].map(share), sprite);
    }
    assembly.emit(VEX_Vzeroupper, &[]);
    assembly.emit(Retnq, &[]);
}

pub struct Kernel<'a> {
    pub assembly: &'a mut Assembly,
    code: &'a Code,
    stage: &'a Stage,
    capacity: usize,
    /// For each scalar that is no constant, the index of its vector.
    splats: FxHashMap<u32, usize>,
}

impl<'a> Kernel<'a> {
    pub fn new(
        assembly: &'a mut Assembly,
        code: &'a Code,
        stage: &'a Stage,
        capacity: usize,
    ) -> Self {
        let shared = code.shared_inputs.iter().map(|input| input.1);
        Self {
            assembly,
            code,
            stage,
            capacity,
            splats: shared.zip(0..).collect(),
        }
    }

    pub fn enter(&mut self) {
        self.assembly
            .load_pointer(SPLATS, offset_of!(Frame, splats));
        self.assembly
            .load_pointer(SPRITES, offset_of!(Frame, sprites));
        self.assembly.load_pointer(RAX, offset_of!(Frame, scalars));
        for &(_, scalar) in &self.code.shared_inputs {
            let (word, splat) = (Memory(RAX, 4 * scalar as usize), self.scalar(scalar));
            self.assembly
                .emit(VEX_Vbroadcastss_ymm_m32, &[Ymm(0), word]);
            self.assembly.copy(splat, Ymm(0));
        }
    }

    /// The loop of the present stage, which also fetches some of the next page's busy and idle columns.
    fn each_vector(&mut self, ahead: [Vec<u32>; 2], sprite: Option<&[u32; SPRITE_WORDS]>) {
        self.assembly
            .load_pointer(COLUMNS, offset_of!(Frame, columns));
        self.assembly.load_pointer(OWN, offset_of!(Frame, own));
        self.assembly.load_pointer(SETS, offset_of!(Frame, sets));
        let vectors = Memory(FRAME, offset_of!(Frame, vectors));
        self.assembly.emit(Mov_r32_rm32, &[General(LEFT), vectors]);

        let top = self.assembly.here();
        for (kind, columns) in ahead.iter().enumerate() {
            self.prefetch(kind, columns);
        }
        for &slot in &self.stage.loads {
            self.assembly.copy(self.home(slot), self.memory(slot));
        }
        self.instructions();
        for &slot in &self.stage.stores {
            self.assembly.copy(self.memory(slot), self.home(slot));
        }
        if let Some(sprite) = sprite {
            let fields = sprite.map(|slot| self.home(slot));
            sprites::write(self.assembly, fields);
        }

        for (pointer, bytes) in [(COLUMNS, VECTOR), (OWN, VECTOR), (SETS, 1)] {
            if self.assembly.is_used_from(top, pointer) {
                self.assembly.advance(pointer, bytes);
            }
        }
        self.assembly.emit(Dec_rm32, &[General(LEFT)]);
        let again = self.assembly.jump(Jne_rel32_64);
        self.assembly.aim(again, top);
    }

    /// A page's columns are too short for the CPU to see what is coming by itself.
    fn prefetch(&mut self, kind: usize, columns: &[u32]) {
        if columns.is_empty() {
            return;
        }
        let turns = Memory(FRAME, offset_of!(Frame, prefetch_turns) + 4 * kind);
        self.assembly.emit(Test_rm32_r32, &[turns, General(LEFT)]);
        let skip = self.assembly.jump(Je_rel32_64);
        self.assembly
            .load_pointer(RAX, offset_of!(Frame, to_next_page));
        self.assembly
            .emit(Add_r64_rm64, &[General(RAX), General(COLUMNS)]);
        // A whole block would push the present one out of the first level of cache.
        let instruction = if self.capacity == BLOCK {
            Prefetcht1_m8
        } else {
            Prefetcht0_m8
        };
        for &slot in columns {
            let line = Memory(RAX, self.column_offset(slot));
            self.assembly.emit(instruction, &[line]);
        }
        self.assembly.aim(skip, self.assembly.here());
    }

    fn column_offset(&self, slot: u32) -> usize {
        4 * (slot - FIRST_COLUMN) as usize * self.capacity
    }

    fn scalar(&mut self, index: u32) -> Operand {
        match self.splats.get(&index) {
            Some(splat) => Memory(SPLATS, splat * VECTOR),
            None => self.assembly.constant(self.code.scalars[index as usize]),
        }
    }

    /// Where this vector of a column, or of one of the machine's own slots, is in memory.
    fn memory(&self, slot: u32) -> Operand {
        match (slot as usize).checked_sub(self.code.first_own_slot()) {
            Some(own) => Memory(OWN, 4 * own * BLOCK),
            None => Memory(COLUMNS, self.column_offset(slot)),
        }
    }

    pub fn home(&self, slot: u32) -> Operand {
        self.stage.register(slot).unwrap_or(self.memory(slot))
    }

    /// The live mask is read only as a loop begins, so no register keeps pointing at it.
    fn live(&mut self) -> Operand {
        let [own, live] =
            [offset_of!(Frame, own), offset_of!(Frame, live)].map(|at| Memory(FRAME, at));
        self.assembly
            .emit(Mov_r64_rm64, &[General(RAX), General(OWN)]);
        self.assembly.emit(Sub_r64_rm64, &[General(RAX), own]);
        self.assembly.emit(Add_r64_rm64, &[General(RAX), live]);
        Memory(RAX, 0)
    }

    pub fn instructions(&mut self) {
        let (mut starts, mut jumps) = (Vec::new(), Vec::new());
        let range = self.stage.instructions.clone();
        for instruction in &self.code.instructions[range.clone()] {
            starts.push(self.assembly.here());
            match *instruction {
                Instruction::Compute(ref compute) => self.compute(compute),
                Instruction::Jump { unless: 0, to, .. } => {
                    jumps.push((self.assembly.jump(Jmp_rel32_64), to))
                }
                Instruction::Jump { flag, unless, to } => {
                    // Lanes past the page's end may ask for work that is not needed, which is harmless.
                    let skips = if unless == SOME_TRUE { 0 } else { u8::MAX };
                    self.assembly
                        .emit(Cmp_rm8_imm8, &[set(flag), Operand::byte(skips)]);
                    jumps.push((self.assembly.jump(Je_rel32_64), to));
                }
            }
        }
        starts.push(self.assembly.here());
        for (jump, to) in jumps {
            self.assembly.aim(jump, starts[to as usize - range.start]);
        }
    }

    fn compute(&mut self, compute: &Compute) {
        let output = output_of(compute).map(|slot| self.home(slot));
        let to = output
            .filter(|home| matches!(home, Ymm(_)))
            .unwrap_or(Ymm(FIRST_SCRATCH));
        let mut inputs = inputs_of(compute).into_iter();
        let result = self.tree(compute.pattern.shape, &mut inputs, to, FIRST_SCRATCH);
        let result = self.assembly.register(result, to);
        if let Some(output) = output {
            self.assembly.copy(output, result);
        }
        if compute.tests {
            self.assembly
                .emit(VEX_Vmovmskps_r32_ymm, &[General(EAX), result]);
            self.assembly
                .emit(Mov_rm8_r8, &[set(compute.operands.flag), General(AL)]);
        }
    }

    /// Works out a tree into the register `to`, or finds a leaf. It may use those from `scratch` up.
    fn tree(
        &mut self,
        shape: Shape,
        inputs: &mut dyn Iterator<Item = Place>,
        to: Operand,
        scratch: u32,
    ) -> Operand {
        let mut operands = |shapes: &[Shape]| -> SmallVec<[_; 3]> {
            let each = shapes.iter().zip(scratch..);
            each.map(|(&shape, own)| self.tree(shape, inputs, Ymm(own), own))
                .collect()
        };
        match shape {
            Shape::Op(Op::PackHalves, shapes @ [Shape::Halves, Shape::Halves]) => {
                let operands = operands(shapes);
                operations::pack_clamped_halves(
                    self.assembly,
                    [operands[0], operands[1]],
                    to,
                    scratch,
                );
            }
            Shape::Op(op, shapes) => {
                let operands = operands(shapes);
                operations::apply(self.assembly, op, &operands, to, scratch);
            }
            Shape::Fetch(buffer) => {
                let index = operands(&[Shape::Lanes])[0];
                operations::fetch(self.assembly, buffer, index, to, scratch);
            }
            Shape::Lanes | Shape::Halves | Shape::Scalar => {
                return match inputs.next().expect("each leaf has an input") {
                    Place::Slot(LIVE) => self.live(),
                    Place::Slot(slot) => self.home(slot),
                    Place::Scalar(index) => self.scalar(index),
                };
            }
        }
        to
    }
}

/// This vector's byte of a flag's set.
pub fn set(flag: u32) -> Operand {
    Memory(SETS, flag as usize * size_of::<LaneSet>())
}
