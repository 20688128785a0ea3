//! Trees of operations as types, so that each tree compiles to one loop with no temporaries.
#![allow(unsafe_code)]

use motes_ir::{Buffer, Op};
use motes_simd::{Lanes, MAX_WIDTH};

use super::routines::Frame;

/// A [`Formula`] as data, to match against a graph.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Lanes,
    /// Lanes that are known to need no clamping to be half floats.
    Halves,
    Scalar,
    Op(Op, &'static [Shape]),
    /// A look-up in a buffer, at lanes.
    #[cfg_attr(
        not(all(feature = "jit", target_arch = "x86_64")),
        expect(dead_code, reason = "only native code asks which buffer it is")
    )]
    Fetch(Buffer),
}

/// A tree of operations whose leaves are bound to a machine's memory.
pub trait Formula: Copy {
    const SHAPE: Shape;

    /// Binds the leaves, from left to right, to the next of `inputs`.
    ///
    /// # Safety
    /// There is an input for each leaf, and it indexes a slot or a scalar of `frame`, as the leaf is.
    unsafe fn bind(frame: &Frame, inputs: &mut *const u32) -> Self;

    /// Its value for the vector that starts at `lane`.
    ///
    /// # Safety
    /// That vector lies within the lanes of the frame that it was bound to.
    unsafe fn at<V: Lanes>(self, lane: usize) -> V;

    /// Its one value, if it is a scalar.
    #[inline(always)]
    fn scalar(self) -> Option<u32> {
        None
    }
}

/// # Safety
/// `inputs` points into an array, before its end.
#[inline(always)]
unsafe fn next(inputs: &mut *const u32) -> usize {
    // SAFETY: as the caller promises.
    unsafe {
        let input = inputs.read();
        *inputs = inputs.add(1);
        input as usize
    }
}

/// A leaf with a word for each lane.
pub type L = Words<false>;
/// The same, as [`Shape::Halves`].
pub type H = Words<true>;

#[derive(Clone, Copy)]
pub struct Words<const HALVES: bool>(*const u32);

impl<const HALVES: bool> Formula for Words<HALVES> {
    const SHAPE: Shape = if HALVES { Shape::Halves } else { Shape::Lanes };

    #[inline(always)]
    unsafe fn bind(frame: &Frame, inputs: &mut *const u32) -> Self {
        // SAFETY: the caller promises that the input is there, and indexes a slot.
        Self(unsafe { *frame.slots.add(next(inputs)) })
    }

    #[inline(always)]
    unsafe fn at<V: Lanes>(self, lane: usize) -> V {
        // SAFETY: each slot of a frame holds all its lanes.
        unsafe { V::load(self.0.add(lane)) }
    }
}

/// A leaf that is the same in every lane.
#[derive(Clone, Copy)]
pub struct S(u32);

impl Formula for S {
    const SHAPE: Shape = Shape::Scalar;

    #[inline(always)]
    unsafe fn bind(frame: &Frame, inputs: &mut *const u32) -> Self {
        // SAFETY: the caller promises that the input is there, and indexes a scalar.
        Self(unsafe { *frame.scalars.add(next(inputs)) })
    }

    #[inline(always)]
    unsafe fn at<V: Lanes>(self, _: usize) -> V {
        V::splat(self.0)
    }

    #[inline(always)]
    fn scalar(self) -> Option<u32> {
        Some(self.0)
    }
}

/// Defines a formula for each [`Op`], under the same name. `|this|` gives the body the operands'
/// formulas as well as their values.
macro_rules! operations {
    ($($op:ident($($operand:ident: $kind:ident),+) $(|$this:ident|)? => $body:expr;)+) => {$(
        #[derive(Clone, Copy)]
        pub struct $op<$($kind),+> {
            $($operand: $kind),+
        }

        impl<$($kind: Formula),+> Formula for $op<$($kind),+> {
            const SHAPE: Shape = Shape::Op(Op::$op, &[$($kind::SHAPE),+]);

            #[inline(always)]
            unsafe fn bind(frame: &Frame, inputs: &mut *const u32) -> Self {
                // SAFETY: the operands' leaves are this formula's, in the same order.
                unsafe { Self { $($operand: $kind::bind(frame, inputs)),+ } }
            }

            #[inline(always)]
            unsafe fn at<V: Lanes>(self, lane: usize) -> V {
                // SAFETY: the operands were bound to the same frame.
                let ($($operand,)+) = unsafe { ($(self.$operand.at::<V>(lane),)+) };
                $(let $this = self;)?
                $body
            }
        }
    )+};
}

const SIGN: u32 = 1 << 31;

operations! {
    Add(a: A, b: B) => a.fadd(b);
    Sub(a: A, b: B) => a.fsub(b);
    Mul(a: A, b: B) => a.fmul(b);
    Div(a: A, b: B) => a.fdiv(b).and_not(b.feq(V::splat(0)));
    Sqrt(a: A) => a.fsqrt().and(V::splat(0).flt(a));
    Min(a: A, b: B) => a.fmin(b);
    Max(a: A, b: B) => a.fmax(b);
    Abs(a: A) => a.and(V::splat(!SIGN));
    Neg(a: A) => a.xor(V::splat(SIGN));
    Floor(a: A) => a.floor();
    Ceil(a: A) => a.ceil();
    Trunc(a: A) => a.trunc();
    Round(a: A) => a.round();
    Eq(a: A, b: B) => a.feq(b);
    Lt(a: A, b: B) => a.flt(b);
    Le(a: A, b: B) => a.fle(b);
    IAdd(a: A, b: B) => a.iadd(b);
    ISub(a: A, b: B) => a.isub(b);
    IMul(a: A, b: B) => a.imul(b);
    IDiv(a: A, b: B) => lane_by_lane(Op::IDiv, a, b);
    IRem(a: A, b: B) => lane_by_lane(Op::IRem, a, b);
    IMin(a: A, b: B) => a.imin(b);
    IMax(a: A, b: B) => a.imax(b);
    IEq(a: A, b: B) => a.ieq(b);
    ILt(a: A, b: B) => a.ilt(b);
    And(a: A, b: B) => a.and(b);
    Or(a: A, b: B) => a.or(b);
    Xor(a: A, b: B) => a.xor(b);
    Not(a: A) => a.xor(V::splat(u32::MAX));
    Shl(a: A, b: B) |this| => match this.b.scalar() {
        Some(count) => a.shl_by(count),
        None => a.shl(b),
    };
    Shr(a: A, b: B) |this| => match this.b.scalar() {
        Some(count) => a.sar_by(count),
        None => a.sar(b),
    };
    ShrLogical(a: A, b: B) |this| => match this.b.scalar() {
        Some(count) => a.shr_by(count),
        None => a.shr(b),
    };
    Hash(a: A) => hash(a);
    Select(a: A, b: B, c: C) => V::select(a, b, c);
    ToFloat(a: A) => a.to_float();
    ToInt(a: A) => a.to_int();
    Bits(a: A) => V::select(a.feq(a), a, V::splat(Op::NAN_BITS));
    FromBits(a: A) => a;
    PackHalves(a: A, b: B) => match (A::SHAPE, B::SHAPE) {
        (Shape::Halves, Shape::Halves) => V::pack_clamped_halves(a, b),
        _ => V::pack_halves(a, b),
    };
}

/// [`motes_ir::hash`] of each lane.
#[inline(always)]
fn hash<V: Lanes>(word: V) -> V {
    let word = word
        .xor(word.shr_by(16))
        .imul(V::splat(Op::HASH_FACTORS[0]));
    let word = word
        .xor(word.shr_by(15))
        .imul(V::splat(Op::HASH_FACTORS[1]));
    word.xor(word.shr_by(16))
}

/// For what no CPU does in SIMD.
#[inline(always)]
fn lane_by_lane<V: Lanes>(op: Op, a: V, b: V) -> V {
    let (mut left, mut right) = ([0; MAX_WIDTH], [0; MAX_WIDTH]);
    a.write(&mut left);
    b.write(&mut right);
    for lane in 0..V::WIDTH {
        left[lane] = op.apply([left[lane], right[lane], 0]);
    }
    V::read(&left)
}
