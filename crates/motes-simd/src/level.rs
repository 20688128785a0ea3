//! What the levels have in common.

use crate::{Lanes, MAX_WIDTH};

/// Keeps other crates from implementing [`Lanes`], since unsafe code trusts its `WIDTH`.
pub trait Sealed {}

/// Defines methods of [`Lanes`] from expressions over the vectors that their arguments wrap.
macro_rules! operations {
    ($($name:ident($first:ident $(, $rest:ident)*) => $body:expr;)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe)]
        fn $name(self $(, $rest: Self)*) -> Self {
            let ($first, $($rest,)*) = (self.0, $($rest.0,)*);
            // SAFETY: a level's type is only used once the CPU is known to have its instructions,
            // and these touch no memory.
            Self(unsafe { $body })
        }
    )*};
}

/// For each choice of four lanes, the byte shuffle that moves them to the front.
#[allow(dead_code, reason = "targets with no four-lane level")]
pub(crate) static COMPRESS_FOUR: [[u8; 16]; 16] = {
    let mut table = [[0; 16]; 16];
    let mut keep = 0;
    while keep < 16 {
        let (mut from, mut to) = (0, 0);
        while from < 16 {
            if keep >> (from / 4) & 1 == 1 {
                table[keep][to] = from as u8;
                to += 1;
            }
            from += 1;
        }
        keep += 1;
    }
    table
};

/// Applies `operation` one lane at a time, where a level has no instruction for it.
#[inline(always)]
pub(crate) fn each_lane<V: Lanes>(a: V, b: V, operation: impl Fn(u32, u32) -> u32) -> V {
    let (mut left, mut right) = ([0; MAX_WIDTH], [0; MAX_WIDTH]);
    a.write(&mut left);
    b.write(&mut right);
    for lane in 0..V::WIDTH {
        left[lane] = operation(left[lane], right[lane]);
    }
    V::read(&left)
}

/// Clamps to the half floats that are finite and not negative.
#[inline(always)]
pub(crate) fn clamp_to_half<V: Lanes>(value: V) -> V {
    value.fmax(V::splat_f32(0.0)).fmin(V::splat_f32(65504.0))
}

/// In the low 16 bits, the half float nearest to a clamped `value`, with ties to even. The rest may be anything.
#[inline(always)]
pub(crate) fn to_half<V: Lanes>(value: V) -> V {
    const DROPPED_BITS: u32 = 13;
    const EXPONENT: u32 = 0xff << 23;
    const LEAST_NORMAL: u32 = (127 - 14) << 23;
    // It takes the least normal's exponent from the result's. It is even, and so moves no tie.
    const REBIAS: u32 = (LEAST_NORMAL >> DROPPED_BITS).wrapping_neg() & 0xffff;

    let exponent = value.and(V::splat(EXPONENT)).imax(V::splat(LEAST_NORMAL));
    // The last bit of this float is worth the half's, so adding it does the rounding. That leaves the half's
    // significand in the low bits, and its leading 1 carries into the exponent.
    let rounder = exponent.iadd(V::splat((DROPPED_BITS << 23) + REBIAS));
    value.fadd(rounder).iadd(exponent.shr_by(DROPPED_BITS))
}
