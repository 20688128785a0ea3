//! The instruction set: each operation alone, and the trees of them that effects are full of.
//!
//! A fused tree still rounds once for each operation, so it changes no bit.

use motes_ir::Buffer;
use motes_simd::Simd;
use smallvec::SmallVec;

use super::formula::*;
use super::routines::{self, Call, Entry, MAX_INPUTS, Map};

/// A tree that one instruction computes.
#[derive(Debug)]
pub struct Pattern {
    pub shape: Shape,
    pub entry: fn(Simd) -> Entry,
    /// The same, also setting a flag. Trees that give a bool have one.
    pub testing_entry: Option<fn(Simd) -> Entry>,
}

/// Something for each leaf of a tree. Few have more than fit in place.
pub type PerLeaf<T> = SmallVec<[T; 6]>;

const fn leaves(shape: Shape) -> usize {
    let Shape::Op(_, operands) = shape else {
        return 1;
    };
    let (mut sum, mut k) = (0, 0);
    while k < operands.len() {
        sum += leaves(operands[k]);
        k += 1;
    }
    sum
}

const fn value<F: Formula>() -> Pattern {
    assert!(leaves(F::SHAPE) <= MAX_INPUTS);
    Pattern {
        shape: F::SHAPE,
        entry: Simd::entry::<Call, Map<F, true, false>>,
        testing_entry: None,
    }
}

const fn condition<F: Formula>() -> Pattern {
    Pattern {
        testing_entry: Some(Simd::entry::<Call, Map<F, true, true>>),
        ..value::<F>()
    }
}

const fn test<F: Formula>() -> Pattern {
    Pattern {
        shape: F::SHAPE,
        entry: Simd::entry::<Call, Map<F, false, true>>,
        testing_entry: Some(Simd::entry::<Call, Map<F, false, true>>),
    }
}

const fn fetch<const BUFFER: usize>() -> Pattern {
    Pattern {
        shape: Shape::Fetch(Buffer::ALL[BUFFER]),
        entry: Simd::entry::<Call, routines::Fetch<BUFFER>>,
        testing_entry: None,
    }
}

pub static COPY: Pattern = value::<L>();
pub static FILL: Pattern = value::<S>();
pub static TEST_LANES: Pattern = test::<L>();
pub static TEST_SCALAR: Pattern = test::<S>();
pub static AND: Pattern = condition::<And<L, L>>();
pub static SELECT: Pattern = value::<Select<L, L, L>>();
/// For each buffer.
pub static FETCH: [Pattern; Buffer::ALL.len()] =
    [fetch::<0>(), fetch::<1>(), fetch::<2>(), fetch::<3>()];

macro_rules! patterns {
    ($($make:ident: [$($formula:ty),+ $(,)?])+) => {
        &[$($($make::<$formula>(),)+)+]
    };
}

type Clamp<X> = Min<Max<X, S>, S>;
/// A segment of a curve, and the first one if it starts at 0.
type Ramp = Clamp<Mul<Sub<L, S>, S>>;
type FirstRamp = Clamp<Mul<L, S>>;
/// The ticks since a particle's birth.
type Ticks = ToFloat<ISub<S, L>>;
/// The top bits of a hash as a float, which is a random draw.
type Draw<X> = Mul<ToFloat<ShrLogical<Hash<X>, S>>, S>;

/// Every operation has a pattern of lanes alone, so every graph can be covered. The operands of
/// one that commutes match either way round.
pub static PATTERNS: &[Pattern] = patterns! {
    condition: [
        Eq<L, L>, Eq<L, S>, Lt<L, L>, Lt<L, S>, Lt<S, L>, Le<L, L>, Le<L, S>, Le<S, L>,
        IEq<L, L>, IEq<L, S>, ILt<L, L>, ILt<L, S>, ILt<S, L>,
        And<L, L>, And<L, S>, And<L, Not<L>>, Or<L, L>, Or<L, S>, Xor<L, L>, Xor<L, S>, Not<L>,
    ]
    value: [
        Add<L, L>, Add<L, S>, Sub<L, L>, Sub<L, S>, Sub<S, L>, Mul<L, L>, Mul<L, S>,
        Div<L, L>, Div<L, S>, Div<S, L>, Min<L, L>, Min<L, S>, Min<S, L>, Max<L, L>, Max<L, S>,
        Sqrt<L>, Abs<L>, Neg<L>, Floor<L>, Ceil<L>, Trunc<L>, Round<L>,
        IAdd<L, L>, IAdd<L, S>, ISub<L, L>, ISub<L, S>, ISub<S, L>, IMul<L, L>, IMul<L, S>,
        IDiv<L, L>, IRem<L, L>, IMin<L, L>, IMin<L, S>, IMax<L, L>, IMax<L, S>,
        Shl<L, L>, Shl<L, S>, Shr<L, L>, Shr<L, S>, ShrLogical<L, L>, ShrLogical<L, S>,
        Select<L, L, L>, Select<L, L, S>, Select<L, S, L>, Select<L, S, S>, Select<S, L, L>,
        Hash<L>, ToFloat<L>, ToInt<L>, Bits<L>, FromBits<L>, PackHalves<L, L>,
    ]
    // Products and sums: motion, blends, transforms and polynomials.
    value: [
        Add<Mul<L, L>, L>, Add<Mul<L, L>, S>, Add<Mul<L, S>, L>, Add<Mul<L, S>, S>,
        Sub<L, Mul<L, L>>, Sub<L, Mul<L, S>>, Sub<S, Mul<L, L>>, Sub<Mul<L, L>, Mul<L, L>>,
        Mul<Add<L, S>, S>, Mul<Add<L, S>, L>, Mul<Sub<L, S>, S>, Mul<Sub<L, L>, S>,
        Mul<Sub<L, L>, L>, Mul<Mul<L, L>, L>, Mul<Mul<L, L>, S>, Mul<Mul<L, S>, L>,
        Add<Mul<L, L>, Mul<L, L>>, Add<Mul<L, S>, Mul<L, S>>,
        Add<Mul<Sub<L, L>, L>, L>, Add<Mul<Sub<L, S>, S>, S>,
        Add<Mul<Add<Mul<L, S>, S>, L>, S>, Add<Mul<Add<Mul<L, L>, S>, L>, S>,
        Add<Add<Mul<L, S>, Mul<L, S>>, Mul<L, S>>, Add<Add<Mul<L, L>, Mul<L, L>>, Mul<L, L>>,
    ]
    // Curves.
    value: [
        Clamp<L>, Ramp, FirstRamp, Add<Mul<Ramp, S>, S>, Add<Mul<FirstRamp, S>, S>,
        Add<Mul<Ramp, S>, L>, Add<Add<Mul<L, S>, S>, Mul<L, S>>,
        Add<Add<Mul<L, S>, L>, Mul<L, S>>, PackHalves<L, Min<S, L>>, PackHalves<H, H>,
    ]
    // Ages.
    condition: [Le<Round<Mul<L, S>>, Ticks>, Le<S, Ticks>]
    value: [
        Round<Mul<L, S>>, Div<ToFloat<L>, S>, Mul<ToFloat<L>, S>, Sub<ToFloat<L>, L>,
        Div<Ticks, S>, Div<Div<Ticks, S>, L>, Div<Div<Ticks, S>, S>,
    ]
    // Random numbers.
    value: [Hash<IAdd<L, S>>, Hash<IAdd<L, L>>, Draw<IAdd<L, S>>]
};
