//! Four lanes, on AArch64.

use std::arch::aarch64::*;
use std::arch::aarch64::{
    vreinterpretq_f32_u32 as to_f32, vreinterpretq_s32_u32 as to_i32,
    vreinterpretq_u32_f32 as from_f32, vreinterpretq_u32_s32 as from_i32,
};

use crate::level::{COMPRESS_FOUR, Sealed};
use crate::{Lanes, Routine, Task};

pub(crate) fn task<T: Task>(task: T) -> T::Output {
    task.run::<Neon>()
}

pub(crate) unsafe fn routine<A, R: Routine<A>>(args: &A) {
    // SAFETY: the caller keeps the routine's contract.
    unsafe { R::run::<Neon>(args) }
}

#[derive(Clone, Copy)]
struct Neon(uint32x4_t);

impl Sealed for Neon {}

impl Lanes for Neon {
    const WIDTH: usize = 4;

    operations! {
        fadd(a, b) => from_f32(vaddq_f32(to_f32(a), to_f32(b)));
        fsub(a, b) => from_f32(vsubq_f32(to_f32(a), to_f32(b)));
        fmul(a, b) => from_f32(vmulq_f32(to_f32(a), to_f32(b)));
        fdiv(a, b) => from_f32(vdivq_f32(to_f32(a), to_f32(b)));
        fsqrt(a) => from_f32(vsqrtq_f32(to_f32(a)));
        floor(a) => from_f32(vrndmq_f32(to_f32(a)));
        ceil(a) => from_f32(vrndpq_f32(to_f32(a)));
        trunc(a) => from_f32(vrndq_f32(to_f32(a)));
        round(a) => from_f32(vrndnq_f32(to_f32(a)));
        // NEON's own minimum and maximum treat NaN and zeros differently.
        fmin(a, b) => vbslq_u32(vcltq_f32(to_f32(a), to_f32(b)), a, b);
        fmax(a, b) => vbslq_u32(vcgtq_f32(to_f32(a), to_f32(b)), a, b);
        feq(a, b) => vceqq_f32(to_f32(a), to_f32(b));
        flt(a, b) => vcltq_f32(to_f32(a), to_f32(b));
        fle(a, b) => vcleq_f32(to_f32(a), to_f32(b));
        iadd(a, b) => vaddq_u32(a, b);
        isub(a, b) => vsubq_u32(a, b);
        imul(a, b) => vmulq_u32(a, b);
        ieq(a, b) => vceqq_u32(a, b);
        and(a, b) => vandq_u32(a, b);
        or(a, b) => vorrq_u32(a, b);
        xor(a, b) => veorq_u32(a, b);
        and_not(a, b) => vbicq_u32(a, b);
        ilt(a, b) => vcltq_s32(to_i32(a), to_i32(b));
        imin(a, b) => from_i32(vminq_s32(to_i32(a), to_i32(b)));
        imax(a, b) => from_i32(vmaxq_s32(to_i32(a), to_i32(b)));
        shl(a, counts) => vshlq_u32(a, modulo_32(counts));
        shr(a, counts) => vshlq_u32(a, vnegq_s32(modulo_32(counts)));
        sar(a, counts) => from_i32(vshlq_s32(to_i32(a), vnegq_s32(modulo_32(counts))));
        to_float(a) => from_f32(vcvtq_f32_s32(to_i32(a)));
        to_int(a) => from_i32(vcvtq_s32_f32(to_f32(a)));
    }

    #[inline(always)]
    fn splat(word: u32) -> Self {
        // SAFETY: this module is only built for targets that have NEON.
        Self(unsafe { vdupq_n_u32(word) })
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        // SAFETY: the caller vouches for the words.
        Self(unsafe { vld1q_u32(from) })
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u32) {
        // SAFETY: the caller vouches for the words.
        unsafe { vst1q_u32(to, self.0) }
    }

    #[inline(always)]
    fn shl_by(self, count: u32) -> Self {
        self.shl(Self::splat(count))
    }

    #[inline(always)]
    fn shr_by(self, count: u32) -> Self {
        self.shr(Self::splat(count))
    }

    #[inline(always)]
    fn sar_by(self, count: u32) -> Self {
        self.sar(Self::splat(count))
    }

    #[inline(always)]
    fn select(mask: Self, a: Self, b: Self) -> Self {
        // SAFETY: this module is only built for targets that have NEON.
        Self(unsafe { vbslq_u32(mask.0, a.0, b.0) })
    }

    #[inline(always)]
    fn bitmask(self) -> u32 {
        // SAFETY: this module is only built for targets that have NEON.
        unsafe { vaddvq_u32(self.and(Self::read(&[1, 2, 4, 8])).0) }
    }

    #[inline(always)]
    unsafe fn compress_store(self, keep_bits: u32, to: *mut u32) {
        let order = &COMPRESS_FOUR[keep_bits as usize % 16];
        // SAFETY: `order` has the sixteen bytes that are read, and the caller vouches for `to`.
        unsafe {
            let packed = vqtbl1q_u8(vreinterpretq_u8_u32(self.0), vld1q_u8(order.as_ptr()));
            vst1q_u8(to.cast(), packed);
        }
    }

    #[inline(always)]
    unsafe fn store_records4([a, b, c, d]: [Self; 4], to: *mut u32, stride_words: usize) {
        // SAFETY: the caller vouches for each lane's record.
        unsafe {
            let (ac, bd) = (vzipq_u32(a.0, c.0), vzipq_u32(b.0, d.0));
            let (front, back) = (vzipq_u32(ac.0, bd.0), vzipq_u32(ac.1, bd.1));
            for (lane, &record) in [front.0, front.1, back.0, back.1].iter().enumerate() {
                vst1q_u32(to.add(lane * stride_words), record);
            }
        }
    }
}

#[inline(always)]
fn modulo_32(counts: uint32x4_t) -> int32x4_t {
    // SAFETY: this module is only built for targets that have NEON.
    unsafe { to_i32(vandq_u32(counts, vdupq_n_u32(31))) }
}
