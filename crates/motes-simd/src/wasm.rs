//! Four lanes, on WebAssembly built with `simd128`.

use std::arch::wasm32::*;

use crate::level::{COMPRESS_FOUR, Sealed};
use crate::{Lanes, Routine, Task};

pub(crate) fn task<T: Task>(task: T) -> T::Output {
    task.run::<Wasm>()
}

pub(crate) unsafe fn routine<A, R: Routine<A>>(args: &A) {
    // SAFETY: the caller keeps the routine's contract.
    unsafe { R::run::<Wasm>(args) }
}

#[derive(Clone, Copy)]
struct Wasm(v128);

impl Sealed for Wasm {}

impl Lanes for Wasm {
    const WIDTH: usize = 4;

    operations! {
        fadd(a, b) => f32x4_add(a, b);
        fsub(a, b) => f32x4_sub(a, b);
        fmul(a, b) => f32x4_mul(a, b);
        fdiv(a, b) => f32x4_div(a, b);
        feq(a, b) => f32x4_eq(a, b);
        flt(a, b) => f32x4_lt(a, b);
        fle(a, b) => f32x4_le(a, b);
        fsqrt(a) => f32x4_sqrt(a);
        floor(a) => f32x4_floor(a);
        ceil(a) => f32x4_ceil(a);
        trunc(a) => f32x4_trunc(a);
        round(a) => f32x4_nearest(a);
        // These two give their first argument unless the second beats it.
        fmin(a, b) => f32x4_pmin(b, a);
        fmax(a, b) => f32x4_pmax(b, a);
        iadd(a, b) => i32x4_add(a, b);
        isub(a, b) => i32x4_sub(a, b);
        imul(a, b) => i32x4_mul(a, b);
        ieq(a, b) => i32x4_eq(a, b);
        ilt(a, b) => i32x4_lt(a, b);
        imin(a, b) => i32x4_min(a, b);
        imax(a, b) => i32x4_max(a, b);
        and(a, b) => v128_and(a, b);
        or(a, b) => v128_or(a, b);
        xor(a, b) => v128_xor(a, b);
        and_not(a, b) => v128_andnot(a, b);
        to_float(a) => f32x4_convert_i32x4(a);
        to_int(a) => i32x4_trunc_sat_f32x4(a);
    }

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(u32x4_splat(word))
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        // SAFETY: the caller vouches for the words.
        Self(unsafe { v128_load(from.cast()) })
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u32) {
        // SAFETY: the caller vouches for the words.
        unsafe { v128_store(to.cast(), self.0) }
    }

    #[inline(always)]
    fn shl_by(self, count: u32) -> Self {
        Self(u32x4_shl(self.0, count))
    }

    #[inline(always)]
    fn shr_by(self, count: u32) -> Self {
        Self(u32x4_shr(self.0, count))
    }

    #[inline(always)]
    fn sar_by(self, count: u32) -> Self {
        Self(i32x4_shr(self.0, count))
    }

    #[inline(always)]
    fn select(mask: Self, a: Self, b: Self) -> Self {
        Self(v128_bitselect(a.0, b.0, mask.0))
    }

    #[inline(always)]
    fn bitmask(self) -> u32 {
        u32x4_bitmask(self.0).into()
    }

    #[inline(always)]
    unsafe fn compress_store(self, keep_bits: u32, to: *mut u32) {
        let order = &COMPRESS_FOUR[keep_bits as usize % 16];
        // SAFETY: `order` has the sixteen bytes that are read, and the caller vouches for `to`.
        unsafe { Self(u8x16_swizzle(self.0, v128_load(order.as_ptr().cast()))).store(to) }
    }

    #[inline(always)]
    unsafe fn store_records4([a, b, c, d]: [Self; 4], to: *mut u32, stride_words: usize) {
        let (ac, bd) = (zip(a.0, c.0), zip(b.0, d.0));
        let (front, back) = (zip(ac.0, bd.0), zip(ac.1, bd.1));
        for (lane, &record) in [front.0, front.1, back.0, back.1].iter().enumerate() {
            // SAFETY: the caller vouches for each lane's record.
            unsafe { Self(record).store(to.add(lane * stride_words)) }
        }
    }
}

/// The lanes of `a` and `b` by turns.
#[inline(always)]
fn zip(a: v128, b: v128) -> (v128, v128) {
    (
        u32x4_shuffle::<0, 4, 1, 5>(a, b),
        u32x4_shuffle::<2, 6, 3, 7>(a, b),
    )
}
