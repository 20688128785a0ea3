//! Turns a vector of each of a sprite's eight words into eight sprites.

use std::mem::offset_of;

use iced_x86::Code::{self, *};
use motes_ir::SPRITE_WORDS;

use super::assembly::Operand::{self, Memory, Ymm};
use super::assembly::{Assembly, FRAME, REGISTERS, SPRITES, VECTOR};
use super::{Frame, WIDTH};

/// Writes this vector's sprites. It may use any vector register, so it must come last.
pub fn write(s: &mut Assembly, fields: [Operand; SPRITE_WORDS]) {
    let front = transpose(s, &fields[..4], &fields);
    let back = transpose(s, &fields[4..], &[&front, &fields[4..]].concat());

    let streams = Memory(FRAME, offset_of!(Frame, streams));
    s.emit(Cmp_rm8_imm8, &[streams, Operand::byte(0)]);
    let if_cached = s.jump(Je_rel32_64);
    store(s, VEX_Vmovntps_m256_ymm, front, back);
    let streamed = s.jump(Jmp_rel32_64);
    s.aim(if_cached, s.here());
    store(s, VEX_Vmovups_ymmm256_ymm, front, back);
    s.aim(streamed, s.here());
    s.advance(SPRITES, WIDTH * VECTOR);
}

fn store(s: &mut Assembly, instruction: Code, front: [Operand; 4], back: [Operand; 4]) {
    const UPPER_HALVES: u8 = 0x31;
    let [sprite] = unused([front, back].as_flattened());
    for lane in 0..WIDTH {
        let (front, back) = (front[lane % 4], back[lane % 4]);
        if lane < 4 {
            s.emit(
                VEX_Vinsertf128_ymm_ymm_xmmm128_imm8,
                &[sprite, front, back.low(), Operand::byte(1)],
            );
        } else {
            s.emit(
                VEX_Vperm2f128_ymm_ymm_ymmm256_imm8,
                &[sprite, front, back, Operand::byte(UPPER_HALVES)],
            );
        }
        s.emit(instruction, &[Memory(SPRITES, lane * VECTOR), sprite]);
    }
}

/// `N` registers that are not among `busy`.
fn unused<const N: usize>(busy: &[Operand]) -> [Operand; N] {
    let mut free = (0..REGISTERS)
        .map(Ymm)
        .filter(|register| !busy.contains(register));
    [(); N].map(|()| free.next().expect("at most eight are busy"))
}

/// Result `k` holds lane `k` of each of four fields in its low half, and lane `k + 4` in its high.
fn transpose(s: &mut Assembly, fields: &[Operand], busy: &[Operand]) -> [Operand; 4] {
    let [first, second, third, fourth, ab, cd] = unused(busy);
    let (a, c) = (s.register(fields[0], third), s.register(fields[2], fourth));
    for (interleave, even, odd) in [
        (VEX_Vunpcklps_ymm_ymm_ymmm256, first, second),
        (VEX_Vunpckhps_ymm_ymm_ymmm256, third, fourth),
    ] {
        s.emit(interleave, &[ab, a, fields[1]]);
        s.emit(interleave, &[cd, c, fields[3]]);
        s.emit(VEX_Vunpcklpd_ymm_ymm_ymmm256, &[even, ab, cd]);
        s.emit(VEX_Vunpckhpd_ymm_ymm_ymmm256, &[odd, ab, cd]);
    }
    [first, second, third, fourth]
}
