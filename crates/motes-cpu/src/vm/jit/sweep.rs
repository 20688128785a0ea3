//! Native code for a loop over lists of records, in which each lane has a list of its own.
//!
//! A vector of lanes takes all of its turns before the next one starts, so its variables stay at hand,
//! and the fields of each record go straight to registers.

use std::mem::{self, offset_of};

use iced_x86::Code::*;
use iced_x86::Register::{
    self, EBP, EBX, ECX, R11, R11D, R12, R12D, R13, R13D, R14, R14D, R15, R15D, RAX, RBP, RBX, RCX,
};
use motes_ir::{Input, Kernel};

use super::assembly::Operand::{self, General, Indexed, Memory, Ymm};
use super::assembly::{Assembly, COLUMNS, FIRST_SCRATCH, FRAME, OWN, SETS, VECTOR};
use super::{Frame, Native, WIDTH, kernel, stages};
use crate::page::Page;
use crate::vm::code::{Code, Role, Sharing, Target};
use crate::vm::machine::Processor;

/// While a turn's fields are loaded: where the records are, and each lane's find.
const RECORDS: Register = RAX;
const FINDS: [Register; WIDTH] = [RBX, RBP, R12, R13, R14, R15, R11, RCX];
const LOW_HALVES: [Register; WIDTH] = [EBX, EBP, R12D, R13D, R14D, R15D, R11D, ECX];

/// Those of them that the caller expects back.
const SAVED: [Register; 6] = [RBX, RBP, R12, R13, R14, R15];

#[repr(C)]
struct SweepFrame {
    /// Its `vectors` count down.
    common: Frame,
    records: *const u32,
    finds: *const u32,
    /// `finds`, moved on by a word for each turn that this vector has taken.
    cursor: *const u32,
}

/// A kernel that is run again and again, until it removes every lane of a vector at once.
pub struct Sweep {
    code: Code,
    native: Native,
    capacity: usize,
}

impl Sweep {
    /// For pages of `columns` and `capacity`, unless there can be no native code. Each [`Input::Field`]
    /// of `kernel` is a word of the turn's record, and the column `starts` says where each list starts.
    pub fn new(
        kernel: &Kernel,
        [columns, capacity]: [usize; 2],
        starts: usize,
        target: Target,
    ) -> Option<Self> {
        assert!(starts < columns && kernel.stores.iter().all(|store| store.word != starts));
        let code = Code::new(kernel, columns, Role::Writes, Sharing::OneInstance, target);
        let native = Native::assemble(&code, |s| assemble(s, &code, capacity, starts))?;
        Some(Self {
            code,
            native,
            capacity,
        })
    }

    /// What a machine must be loaded with.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// Runs it on `page`. The lists are in `finds`, which say where records start, in pairs of words.
    ///
    /// # Safety
    /// For each lane of the page's vectors, `finds` has a word from the lane's start on for each turn
    /// that its vector takes. Each is of a record that has the kernel's fields, in whole groups of 4.
    pub unsafe fn run(
        &self,
        processor: &mut Processor,
        page: &mut Page,
        finds: &[u32],
        records: &[u32],
    ) {
        assert!(std::ptr::eq(processor.code, &self.code) && page.capacity() == self.capacity);
        let mut frame = SweepFrame {
            common: Frame::new(processor, page.words_mut().as_mut_ptr(), page),
            records: records.as_ptr(),
            finds: finds.as_ptr(),
            cursor: finds.as_ptr(),
        };
        // SAFETY: `assemble` put a function of this type there, for a CPU that has been checked. The
        // machine and the page are those for its code, and the caller vouches for the lists.
        unsafe {
            let function: unsafe extern "sysv64" fn(&mut SweepFrame, *const u32) =
                mem::transmute(self.native.buffer.as_ptr());
            function(&mut frame, self.native.constants.as_ptr());
        }
    }
}

/// Adds a function of a [`SweepFrame`] and the constants.
fn assemble(s: &mut Assembly, code: &Code, capacity: usize, starts: usize) {
    let (stage, ends) = (stages::whole(code), code.removes.expect("a sweep ends"));
    let cursor = Memory(FRAME, offset_of!(SweepFrame, cursor));
    SAVED
        .iter()
        .for_each(|&own| s.emit(Push_r64, &[General(own)]));
    let mut body = kernel::Kernel::new(s, code, &stage, capacity);
    body.enter();
    let mut fields = Vec::new();
    for &(input, slot) in &code.lane_inputs {
        let Input::Field(word) = input else {
            unreachable!("a sweep is not given {input:?}")
        };
        fields.resize(fields.len().max(word / 4 + 1), [None; 4]);
        fields[word / 4][word % 4] = Some(body.home(slot));
    }

    let s = &mut *body.assembly;
    s.load_pointer(COLUMNS, offset_of!(Frame, columns));
    s.load_pointer(OWN, offset_of!(Frame, own));
    s.load_pointer(SETS, offset_of!(Frame, sets));
    let each_vector = s.here();
    s.load_pointer(RAX, offset_of!(SweepFrame, finds));

    let each_turn = s.here();
    s.emit(Mov_rm64_r64, &[cursor, General(RAX)]);
    if !fields.is_empty() {
        load_finds(s, 4 * starts * capacity);
    }
    (fields.iter().zip(0..)).for_each(|(&homes, group)| load_fields(s, group, homes));
    body.instructions();

    let s = &mut *body.assembly;
    s.emit(Mov_r64_rm64, &[General(RAX), cursor]);
    s.advance(RAX, 4);
    s.emit(
        Cmp_rm8_imm8,
        &[kernel::set(ends.flag), Operand::byte(u8::MAX)],
    );
    let again = s.jump(Jne_rel32_64);
    s.aim(again, each_turn);

    s.advance(COLUMNS, VECTOR);
    s.emit(Dec_rm32, &[Memory(FRAME, offset_of!(Frame, vectors))]);
    let again = s.jump(Jne_rel32_64);
    s.aim(again, each_vector);
    (SAVED.iter().rev()).for_each(|&own| s.emit(Pop_r64, &[General(own)]));
    s.emit(VEX_Vzeroupper, &[]);
    s.emit(Retnq, &[]);
}

/// Fills [`FINDS`] from the cursor in `rax`, and the starts at this offset in the columns.
fn load_finds(s: &mut Assembly, starts: usize) {
    for (lane, (find, low)) in FINDS.into_iter().zip(LOW_HALVES).enumerate() {
        s.emit(
            Mov_r32_rm32,
            &[General(low), Memory(COLUMNS, starts + 4 * lane)],
        );
        s.emit(Mov_r32_rm32, &[General(low), Indexed(RAX, find, 4, 0)]);
    }
    s.load_pointer(RECORDS, offset_of!(SweepFrame, records));
}

/// Puts those of a group of four fields that have `homes` there.
fn load_fields(s: &mut Assembly, group: usize, homes: [Option<Operand>; 4]) {
    let [a, b, c, d, spare] = std::array::from_fn(|k| Ymm(FIRST_SCRATCH + k as u32));
    let record = |lane: usize| Indexed(RECORDS, FINDS[lane], 8, 16 * group);
    for (lane, pair) in [a, b, c, d].into_iter().enumerate() {
        s.emit(VEX_Vmovups_xmm_xmmm128, &[pair.low(), record(lane)]);
        let operands = [pair, pair, record(lane + 4), Operand::byte(1)];
        s.emit(VEX_Vinsertf128_ymm_ymm_xmmm128_imm8, &operands);
    }
    // Each of these then has two fields of four lanes.
    s.emit(VEX_Vunpcklps_ymm_ymm_ymmm256, &[spare, a, b]);
    s.emit(VEX_Vunpckhps_ymm_ymm_ymmm256, &[a, a, b]);
    s.emit(VEX_Vunpcklps_ymm_ymm_ymmm256, &[b, c, d]);
    s.emit(VEX_Vunpckhps_ymm_ymm_ymmm256, &[c, c, d]);
    let (even, odd) = (VEX_Vunpcklpd_ymm_ymm_ymmm256, VEX_Vunpckhpd_ymm_ymm_ymmm256);
    let fields = [(even, spare, b), (odd, spare, b), (even, a, c), (odd, a, c)];
    for (home, (pick, front, back)) in homes.into_iter().zip(fields) {
        let Some(home) = home else { continue };
        let to = if matches!(home, Ymm(_)) { home } else { d };
        s.emit(pick, &[to, front, back]);
        s.copy(home, to);
    }
}
