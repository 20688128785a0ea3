//! Machine code as it is written: operands, jumps and constants.

use iced_x86::Code::{self, *};
use iced_x86::{Encoder, Instruction, OpKind, Register};
use rustc_hash::FxHashMap;

use super::WIDTH;
use crate::page::Aligned;

/// The bytes in a vector.
pub const VECTOR: usize = 4 * WIDTH;

/// The vector registers below this one hold slots, and the rest are for working out one instruction.
pub const FIRST_SCRATCH: u32 = 11;
pub const REGISTERS: u32 = 16;

// The general registers. None has to be saved for the caller, and `rax` is free for any use.
pub const FRAME: Register = Register::RDI;
pub const CONSTANTS: Register = Register::RSI;
pub const SPLATS: Register = Register::RDX;
/// Counts the vectors that are left. The others move on with each one.
pub const LEFT: Register = Register::ECX;
pub const COLUMNS: Register = Register::R8;
pub const OWN: Register = Register::R9;
pub const SETS: Register = Register::R10;
pub const SPRITES: Register = Register::R11;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A vector register, by number.
    Ymm(u32),
    General(Register),
    /// A base, and an offset in bytes.
    Memory(Register, usize),
    /// A base, an index with its scale, and an offset in bytes.
    Indexed(Register, Register, u32, usize),
    /// The words at a base, indexed by the lanes of a vector register.
    Gathered(Register, u32),
    /// The low half of a vector register.
    Xmm(u32),
    Immediate(OpKind, i32),
}

impl Operand {
    pub fn byte(value: u8) -> Self {
        Self::Immediate(OpKind::Immediate8, value.into())
    }

    /// The low half of a vector register.
    pub fn low(self) -> Self {
        match self {
            Self::Ymm(number) => Self::Xmm(number),
            other => other,
        }
    }
}

/// A jump whose target is yet to be set.
#[must_use]
pub struct Jump {
    code: Code,
    at: usize,
}

/// Machine code, and the constants that it reads.
pub struct Assembly {
    encoder: Encoder,
    len: usize,
    /// Each jump, with its target.
    jumps: Vec<(Jump, usize)>,
    /// Where each general register was last used.
    last_uses: FxHashMap<Register, usize>,
    constants: Vec<u32>,
    indices: FxHashMap<u32, usize>,
}

impl Assembly {
    pub fn new() -> Self {
        Self {
            encoder: Encoder::new(64),
            len: 0,
            jumps: Vec::new(),
            last_uses: FxHashMap::default(),
            constants: Vec::new(),
            indices: FxHashMap::default(),
        }
    }

    /// The code, and a vector of each constant.
    pub fn finish(mut self) -> (Vec<u8>, Aligned) {
        let mut bytes = self.encoder.take_buffer();
        for (Jump { code, at }, target) in std::mem::take(&mut self.jumps) {
            self.len = at;
            self.branch(code, target);
            bytes[at..self.len].copy_from_slice(&self.encoder.take_buffer());
        }
        let mut vectors = Aligned::default();
        vectors.grow_to(self.constants.len() * WIDTH);
        for (vector, &word) in vectors.chunks_mut(WIDTH).zip(&self.constants) {
            vector.fill(word);
        }
        (bytes, vectors)
    }

    /// Where the next instruction goes.
    pub fn here(&self) -> usize {
        self.len
    }

    pub fn emit(&mut self, code: Code, operands: &[Operand]) {
        let mut instruction = Instruction::new();
        instruction.set_code(code);
        for (index, &operand) in (0..).zip(operands) {
            set_operand(&mut instruction, index, operand);
            if let Operand::General(register) | Operand::Memory(register, _) = operand {
                self.last_uses.insert(register, self.len);
            }
        }
        self.encode(&instruction);
    }

    /// Whether an instruction at `start` or after it uses `register`.
    pub fn is_used_from(&self, start: usize, register: Register) -> bool {
        self.last_uses.get(&register).is_some_and(|&at| at >= start)
    }

    fn encode(&mut self, instruction: &Instruction) {
        let encoded = self.encoder.encode(instruction, self.len as u64);
        self.len += encoded.expect("each instruction is given operands that it takes");
    }

    fn branch(&mut self, code: Code, target: usize) {
        self.encode(&Instruction::with_branch(code, target as u64).expect("it is a branch"));
    }

    /// Adds a jump, which must be one with a 32-bit offset.
    pub fn jump(&mut self, code: Code) -> Jump {
        let at = self.len;
        self.branch(code, at);
        Jump { code, at }
    }

    pub fn aim(&mut self, jump: Jump, target: usize) {
        self.jumps.push((jump, target));
    }

    /// Loads the pointer at this offset in the frame.
    pub fn load_pointer(&mut self, to: Register, offset: usize) {
        self.emit(
            Mov_r64_rm64,
            &[Operand::General(to), Operand::Memory(FRAME, offset)],
        );
    }

    pub fn advance(&mut self, pointer: Register, bytes: usize) {
        let bytes = Operand::Immediate(OpKind::Immediate32to64, bytes as i32);
        self.emit(Add_rm64_imm32, &[Operand::General(pointer), bytes]);
    }

    /// `word` in every lane.
    pub fn constant(&mut self, word: u32) -> Operand {
        let index = *self.indices.entry(word).or_insert_with(|| {
            self.constants.push(word);
            self.constants.len() - 1
        });
        Operand::Memory(CONSTANTS, index * VECTOR)
    }

    /// The word in every lane of `operand`, if it is a constant.
    pub fn known(&self, operand: Operand) -> Option<u32> {
        let Operand::Memory(CONSTANTS, offset) = operand else {
            return None;
        };
        Some(self.constants[offset / VECTOR])
    }

    /// A register that holds the vector `operand`: its own, or else `spare`.
    pub fn register(&mut self, operand: Operand, spare: Operand) -> Operand {
        if let Operand::Ymm(_) = operand {
            return operand;
        }
        self.copy(spare, operand);
        spare
    }

    /// Copies a vector. One of the two must be a register.
    pub fn copy(&mut self, to: Operand, from: Operand) {
        match to {
            _ if to == from => {}
            Operand::Ymm(_) => self.emit(VEX_Vmovups_ymm_ymmm256, &[to, from]),
            _ => self.emit(VEX_Vmovups_ymmm256_ymm, &[to, from]),
        }
    }
}

/// Operands are registers unless they are made something else.
fn set_operand(instruction: &mut Instruction, index: u32, operand: Operand) {
    match operand {
        Operand::Ymm(number) => instruction.set_op_register(index, Register::YMM0 + number),
        Operand::Xmm(number) => instruction.set_op_register(index, Register::XMM0 + number),
        Operand::General(register) => instruction.set_op_register(index, register),
        Operand::Memory(base, offset) => {
            instruction.set_op_kind(index, OpKind::Memory);
            instruction.set_memory_base(base);
            instruction.set_memory_displacement64(offset as u64);
            // This asks for the shortest that fits.
            instruction.set_memory_displ_size(1);
        }
        Operand::Indexed(base, register, scale, offset) => {
            set_operand(instruction, index, Operand::Memory(base, offset));
            instruction.set_memory_index(register);
            instruction.set_memory_index_scale(scale);
        }
        Operand::Gathered(base, lanes) => {
            instruction.set_op_kind(index, OpKind::Memory);
            instruction.set_memory_base(base);
            instruction.set_memory_index(Register::YMM0 + lanes);
            instruction.set_memory_index_scale(4);
        }
        Operand::Immediate(kind, value) => {
            instruction.set_op_kind(index, kind);
            instruction.set_immediate_i32(index, value);
        }
    }
}
