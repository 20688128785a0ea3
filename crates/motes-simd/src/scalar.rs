//! One lane, in plain Rust.

use crate::level::Sealed;
use crate::{Lanes, Routine, Task};

pub(crate) fn task<T: Task>(task: T) -> T::Output {
    task.run::<Scalar>()
}

pub(crate) unsafe fn routine<A, R: Routine<A>>(args: &A) {
    // SAFETY: the caller keeps the routine's contract.
    unsafe { R::run::<Scalar>(args) }
}

#[derive(Clone, Copy)]
struct Scalar(u32);

impl Sealed for Scalar {}

impl Lanes for Scalar {
    const WIDTH: usize = 1;

    operations! {
        fadd(a, b) => (float(a) + float(b)).to_bits();
        fsub(a, b) => (float(a) - float(b)).to_bits();
        fmul(a, b) => (float(a) * float(b)).to_bits();
        fdiv(a, b) => (float(a) / float(b)).to_bits();
        fsqrt(a) => float(a).sqrt().to_bits();
        floor(a) => float(a).floor().to_bits();
        ceil(a) => float(a).ceil().to_bits();
        trunc(a) => float(a).trunc().to_bits();
        round(a) => float(a).round_ties_even().to_bits();
        fmin(a, b) => if float(a) < float(b) { a } else { b };
        fmax(a, b) => if float(a) > float(b) { a } else { b };
        feq(a, b) => mask(float(a) == float(b));
        flt(a, b) => mask(float(a) < float(b));
        fle(a, b) => mask(float(a) <= float(b));
        iadd(a, b) => a.wrapping_add(b);
        isub(a, b) => a.wrapping_sub(b);
        imul(a, b) => a.wrapping_mul(b);
        ieq(a, b) => mask(a == b);
        ilt(a, b) => mask((a as i32) < b as i32);
        imin(a, b) => (a as i32).min(b as i32) as u32;
        imax(a, b) => (a as i32).max(b as i32) as u32;
        and(a, b) => a & b;
        or(a, b) => a | b;
        xor(a, b) => a ^ b;
        and_not(a, b) => a & !b;
        to_float(a) => (a as i32 as f32).to_bits();
        to_int(a) => float(a) as i32 as u32;
    }

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(word)
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        // SAFETY: the caller vouches for the words.
        Self(unsafe { from.read() })
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u32) {
        // SAFETY: the caller vouches for the words.
        unsafe { to.write(self.0) }
    }

    #[inline(always)]
    fn shl_by(self, count: u32) -> Self {
        self.shl(Self(count))
    }

    #[inline(always)]
    fn shr_by(self, count: u32) -> Self {
        self.shr(Self(count))
    }

    #[inline(always)]
    fn sar_by(self, count: u32) -> Self {
        self.sar(Self(count))
    }

    #[inline(always)]
    fn select(mask: Self, a: Self, b: Self) -> Self {
        if mask.0 != 0 { a } else { b }
    }

    #[inline(always)]
    fn bitmask(self) -> u32 {
        self.0 >> 31
    }

    #[inline(always)]
    unsafe fn compress_store(self, _keep_bits: u32, to: *mut u32) {
        // SAFETY: the caller vouches for the words.
        unsafe { self.store(to) }
    }

    #[inline(always)]
    unsafe fn store_records4([a, b, c, d]: [Self; 4], to: *mut u32, _stride_words: usize) {
        // SAFETY: the caller vouches for the words.
        unsafe { to.cast::<[u32; 4]>().write([a.0, b.0, c.0, d.0]) }
    }
}

#[inline(always)]
fn float(word: u32) -> f32 {
    f32::from_bits(word)
}

#[inline(always)]
fn mask(set: bool) -> u32 {
    u32::from(set).wrapping_neg()
}
