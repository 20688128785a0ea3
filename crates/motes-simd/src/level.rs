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

/// The bits of the half float nearest to the clamped `value`, with ties to even.
#[inline(always)]
pub(crate) fn to_half<V: Lanes>(value: V) -> V {
    const DROPPED_BITS: u32 = 13;
    const REBIAS: u32 = (127 - 15) << 23;
    const LEAST_NORMAL: f32 = 1.0 / 16384.0;

    let value = clamp_to_half(value);
    let odd = value.shr_by(DROPPED_BITS).and(V::splat(1));
    let rounded = value.isub(V::splat(REBIAS - 0xfff)).iadd(odd);
    // The last bit of 0.5 is worth the least subnormal half, so adding 0.5 does the rounding.
    let half = V::splat_f32(0.5);
    V::select(
        value.flt(V::splat_f32(LEAST_NORMAL)),
        value.fadd(half).isub(half),
        rounded.shr_by(DROPPED_BITS),
    )
}
