//! Each operation in AVX2. Only the last instruction of one writes its result, which may therefore
//! go to an operand's register.

use std::mem::offset_of;

use iced_x86::Code::{self, *};
use iced_x86::Register::RAX;
use motes_ir::{Buffer, Op, TRUE};

use super::Frame;
use super::assembly::Operand::{self, Gathered, Memory, Ymm};
use super::assembly::{Assembly, FRAME, REGISTERS};

const SIGN: u32 = 1 << 31;

// The predicates of `vcmpps`.
const EQUAL: u8 = 0x00;
const LESS: u8 = 0x11;
const AT_MOST: u8 = 0x12;
const AT_LEAST: u8 = 0x1d;
const GREATER: u8 = 0x1e;

// The modes of `vroundps` and `vcvtps2ph`.
const TO_EVEN: u8 = 8;
const DOWN: u8 = 9;
const UP: u8 = 10;
const TO_ZERO: u8 = 11;

/// Puts `op` of `operands` in the register `to`. Operand `k` may be in register `scratch + k`, or be
/// loaded into it, and those after are free.
pub fn apply(s: &mut Assembly, op: Op, operands: &[Operand], to: Operand, scratch: u32) {
    match *operands {
        [a] => unary(s, op, a, to, scratch),
        // The first operand must be in a register, and the second need not be.
        [a @ Memory(..), b @ Ymm(_)] if op.commutes() => binary(s, op, b, a, to, scratch),
        [a, b] if op == Op::ILt => {
            let b = s.register(b, Ymm(scratch + 1));
            s.emit(VEX_Vpcmpgtd_ymm_ymm_ymmm256, &[to, b, a]);
        }
        [a, b] => {
            let a = s.register(a, Ymm(scratch));
            binary(s, op, a, b, to, scratch);
        }
        [condition, yes, no] => {
            let [first, _, third] = registers(scratch);
            let (condition, no) = (s.register(condition, first), s.register(no, third));
            s.emit(VEX_Vblendvps_ymm_ymm_ymmm256_ymm, &[to, no, yes, condition]);
        }
        _ => unreachable!("an operation has one to three operands"),
    }
}

/// `N` registers from `first` on.
fn registers<const N: usize>(first: u32) -> [Operand; N] {
    assert!(first + N as u32 <= REGISTERS, "no pattern is this deep");
    std::array::from_fn(|k| Ymm(first + k as u32))
}

/// The instruction for an operation that is just one.
fn plain(op: Op) -> Code {
    match op {
        Op::Add => VEX_Vaddps_ymm_ymm_ymmm256,
        Op::Sub => VEX_Vsubps_ymm_ymm_ymmm256,
        Op::Mul => VEX_Vmulps_ymm_ymm_ymmm256,
        Op::Min => VEX_Vminps_ymm_ymm_ymmm256,
        Op::Max => VEX_Vmaxps_ymm_ymm_ymmm256,
        Op::IAdd => VEX_Vpaddd_ymm_ymm_ymmm256,
        Op::ISub => VEX_Vpsubd_ymm_ymm_ymmm256,
        Op::IMul => VEX_Vpmulld_ymm_ymm_ymmm256,
        Op::IMin => VEX_Vpminsd_ymm_ymm_ymmm256,
        Op::IMax => VEX_Vpmaxsd_ymm_ymm_ymmm256,
        Op::IEq => VEX_Vpcmpeqd_ymm_ymm_ymmm256,
        Op::And => VEX_Vpand_ymm_ymm_ymmm256,
        Op::Or => VEX_Vpor_ymm_ymm_ymmm256,
        Op::Xor => VEX_Vpxor_ymm_ymm_ymmm256,
        _ => unreachable!("{op:?} is more than one instruction"),
    }
}

fn compare(s: &mut Assembly, to: Operand, a: Operand, predicate: u8, b: Operand) {
    s.emit(
        VEX_Vcmpps_ymm_ymm_ymmm256_imm8,
        &[to, a, b, Operand::byte(predicate)],
    );
}

fn unary(s: &mut Assembly, op: Op, a: Operand, to: Operand, scratch: u32) {
    let [own, t, u] = registers(scratch);
    let with = |s: &mut Assembly, op, word| {
        let operands = [a, s.constant(word)];
        apply(s, op, &operands, to, scratch);
    };
    let round = |s: &mut Assembly, mode| {
        s.emit(VEX_Vroundps_ymm_ymmm256_imm8, &[to, a, Operand::byte(mode)])
    };
    match op {
        Op::Abs => with(s, Op::And, !SIGN),
        Op::Neg => with(s, Op::Xor, SIGN),
        Op::Not => with(s, Op::Xor, TRUE),
        Op::Floor => round(s, DOWN),
        Op::Ceil => round(s, UP),
        Op::Trunc => round(s, TO_ZERO),
        Op::Round => round(s, TO_EVEN),
        Op::ToFloat => s.emit(VEX_Vcvtdq2ps_ymm_ymmm256, &[to, a]),
        Op::FromBits => s.copy(to, a),
        Op::Sqrt => {
            let (a, zero) = (s.register(a, own), s.constant(0));
            compare(s, t, a, GREATER, zero);
            s.emit(VEX_Vsqrtps_ymm_ymmm256, &[u, a]);
            s.emit(plain(Op::And), &[to, u, t]);
        }
        Op::ToInt => {
            // The instruction gives `i32::MIN` for NaN and for all that is out of range.
            let (a, limit) = (s.register(a, own), s.constant((SIGN as f32).to_bits()));
            compare(s, t, a, AT_LEAST, limit);
            s.emit(VEX_Vcvttps2dq_ymm_ymmm256, &[u, a]);
            s.emit(plain(Op::Xor), &[u, u, t]);
            compare(s, t, a, EQUAL, a);
            s.emit(plain(Op::And), &[to, u, t]);
        }
        Op::Bits => {
            let (a, nan) = (s.register(a, own), s.constant(Op::NAN_BITS));
            compare(s, t, a, EQUAL, a);
            apply(s, Op::Select, &[t, a, nan], to, scratch);
        }
        Op::Hash => {
            let mix = |s: &mut Assembly, to, word, shift| {
                s.emit(VEX_Vpsrld_ymm_ymm_imm8, &[t, word, Operand::byte(shift)]);
                s.emit(plain(Op::Xor), &[to, t, word]);
            };
            let mut word = s.register(a, own);
            for (shift, factor) in [16, 15].into_iter().zip(Op::HASH_FACTORS) {
                let factor = s.constant(factor);
                mix(s, t, word, shift);
                s.emit(plain(Op::IMul), &[own, t, factor]);
                word = own;
            }
            mix(s, to, word, 16);
        }
        _ => unreachable!("{op:?} takes more operands"),
    }
}

/// `a` is in a register.
fn binary(s: &mut Assembly, op: Op, a: Operand, b: Operand, to: Operand, scratch: u32) {
    match op {
        Op::Eq => compare(s, to, a, EQUAL, b),
        Op::Lt => compare(s, to, a, LESS, b),
        Op::Le => compare(s, to, a, AT_MOST, b),
        Op::Div if s.known(b).is_some_and(|word| f32::from_bits(word) != 0.0) => {
            s.emit(VEX_Vdivps_ymm_ymm_ymmm256, &[to, a, b]);
        }
        Op::Div => {
            let [quotient, own, t] = registers(scratch);
            let (b, zero) = (s.register(b, own), s.constant(0));
            compare(s, t, b, EQUAL, zero);
            s.emit(VEX_Vdivps_ymm_ymm_ymmm256, &[quotient, a, b]);
            s.emit(VEX_Vpandn_ymm_ymm_ymmm256, &[to, t, quotient]);
        }
        Op::Shl | Op::Shr | Op::ShrLogical => shift(s, op, a, b, to, scratch),
        Op::IDiv | Op::IRem => divide_ints(s, op, a, b, to, scratch),
        Op::PackHalves => {
            let (own, zero, most) = (
                registers(scratch),
                s.constant(0),
                s.constant(Op::GREATEST_HALF.to_bits()),
            );
            for (own, value) in own.into_iter().zip([a, b]) {
                let value = s.register(value, own);
                s.emit(plain(Op::Max), &[own, value, zero]);
                s.emit(plain(Op::Min), &[own, own, most]);
            }
            pack_clamped_halves(s, own, to, scratch);
        }
        _ => s.emit(plain(op), &[to, a, b]),
    }
}

fn shift(s: &mut Assembly, op: Op, a: Operand, count: Operand, to: Operand, scratch: u32) {
    let (by_constant, by_lanes) = match op {
        Op::Shl => (VEX_Vpslld_ymm_ymm_imm8, VEX_Vpsllvd_ymm_ymm_ymmm256),
        Op::Shr => (VEX_Vpsrad_ymm_ymm_imm8, VEX_Vpsravd_ymm_ymm_ymmm256),
        _ => (VEX_Vpsrld_ymm_ymm_imm8, VEX_Vpsrlvd_ymm_ymm_ymmm256),
    };
    if let Some(count) = s.known(count) {
        return s.emit(by_constant, &[to, a, Operand::byte((count % 32) as u8)]);
    }
    let [_, own] = registers(scratch);
    let (count, mask) = (s.register(count, own), s.constant(31));
    s.emit(plain(Op::And), &[own, count, mask]);
    s.emit(by_lanes, &[to, a, own]);
}

/// In doubles, whose rounding is too fine to carry a quotient of two ints over a whole number.
fn divide_ints(s: &mut Assembly, op: Op, a: Operand, b: Operand, to: Operand, scratch: u32) {
    let [_, own, low, high, t] = registers(scratch);
    let (b, zero, upper) = (s.register(b, own), s.constant(0), Operand::byte(1));
    let divide_four = |s: &mut Assembly, to: Operand, a: Operand, b: Operand| {
        s.emit(VEX_Vcvtdq2pd_ymm_xmmm128, &[to, a.low()]);
        s.emit(VEX_Vcvtdq2pd_ymm_xmmm128, &[t, b.low()]);
        s.emit(VEX_Vdivpd_ymm_ymm_ymmm256, &[to, to, t]);
        s.emit(VEX_Vcvttpd2dq_xmm_ymmm256, &[to.low(), to]);
    };
    divide_four(s, low, a, b);
    s.emit(VEX_Vextracti128_xmmm128_ymm_imm8, &[high.low(), a, upper]);
    s.emit(VEX_Vextracti128_xmmm128_ymm_imm8, &[t.low(), b, upper]);
    divide_four(s, high, high, t);
    s.emit(
        VEX_Vinserti128_ymm_ymm_xmmm128_imm8,
        &[low, low, high.low(), upper],
    );
    if op == Op::IRem {
        s.emit(plain(Op::IMul), &[low, low, b]);
        s.emit(plain(Op::ISub), &[low, a, low]);
    }
    s.emit(plain(Op::IEq), &[t, b, zero]);
    s.emit(VEX_Vpandn_ymm_ymm_ymmm256, &[to, t, low]);
}

/// [`Op::PackHalves`] of values that need no clamping.
pub fn pack_clamped_halves(s: &mut Assembly, values: [Operand; 2], to: Operand, scratch: u32) {
    let [low, high, t] = registers(scratch);
    for (own, value) in [low, high].into_iter().zip(values) {
        let value = s.register(value, own);
        s.emit(
            VEX_Vcvtps2ph_xmmm128_ymm_imm8,
            &[own.low(), value, Operand::byte(TO_EVEN)],
        );
    }
    s.emit(
        VEX_Vpunpckhwd_xmm_xmm_xmmm128,
        &[t, low, high].map(Operand::low),
    );
    s.emit(
        VEX_Vpunpcklwd_xmm_xmm_xmmm128,
        &[low, low, high].map(Operand::low),
    );
    s.emit(
        VEX_Vinserti128_ymm_ymm_xmmm128_imm8,
        &[to, low, t.low(), Operand::byte(1)],
    );
}

/// Puts the word of `buffer` at each lane of `index` in `to`, or 0 out of range.
pub fn fetch(s: &mut Assembly, buffer: Buffer, index: Operand, to: Operand, scratch: u32) {
    let [own, inside, words] = registers(scratch);
    s.copy(own, index);
    s.emit(
        VEX_Vbroadcastss_ymm_m32,
        &[
            inside,
            Memory(FRAME, offset_of!(Frame, data_len) + 4 * buffer as usize),
        ],
    );
    s.emit(VEX_Vpcmpgtd_ymm_ymm_ymmm256, &[inside, inside, own]);
    // A gather reads only the sign of its mask, so this rules out a negative index.
    s.emit(VEX_Vpandn_ymm_ymm_ymmm256, &[inside, own, inside]);
    s.emit(plain(Op::Xor), &[words, words, words]);
    s.load_pointer(RAX, offset_of!(Frame, data) + 8 * buffer as usize);
    s.emit(
        VEX_Vpgatherdd_ymm_vm32y_ymm,
        &[words, Gathered(RAX, scratch), inside],
    );
    s.copy(to, words);
}
