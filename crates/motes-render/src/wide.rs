//! Float lanes with operators, so that vector code reads as arithmetic.

use std::ops::{Add, Div, Mul, Sub};

use motes_simd::Lanes;

/// One float for each of `V::WIDTH` neighbouring pixels.
#[derive(Clone, Copy)]
pub(crate) struct Wide<V>(pub V);

impl<V: Lanes> Wide<V> {
    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self(V::splat_f32(value))
    }

    /// The numbers of the columns or rows from `first` on.
    #[inline(always)]
    pub fn counting_from(first: usize) -> Self {
        Self(V::lane_numbers().iadd(V::splat(first as u32)).to_float())
    }

    #[inline(always)]
    pub fn read(from: &[f32], at: usize) -> Self {
        Self(V::read_f32(&from[at..at + V::WIDTH]))
    }

    #[inline(always)]
    pub fn write(self, to: &mut [f32], at: usize) {
        self.0.write_f32(&mut to[at..at + V::WIDTH]);
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.fmax(other.0))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.fmin(other.0))
    }

    /// Itself where `mask` is set, and 0 elsewhere.
    #[inline(always)]
    pub fn only(self, mask: V) -> Self {
        Self(self.0.and(mask))
    }

    #[inline(always)]
    pub fn any_positive(self) -> bool {
        V::splat(0).flt(self.0).bitmask() != 0
    }

    /// NaN gives `low`.
    #[inline(always)]
    pub fn at_least(self, low: f32) -> Self {
        self.max(Self::splat(low))
    }

    /// NaN gives `high`.
    #[inline(always)]
    pub fn at_most(self, high: f32) -> Self {
        Self(self.0.fmin(V::splat_f32(high)))
    }

    /// NaN gives `low`.
    #[inline(always)]
    pub fn clamp(self, low: f32, high: f32) -> Self {
        self.at_least(low).at_most(high)
    }

    #[inline(always)]
    pub fn floor(self) -> Self {
        Self(self.0.floor())
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.fsqrt())
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, share: Self) -> Self {
        self + (other - self) * share
    }

    /// Itself where `low <= high`, and 0 elsewhere.
    #[inline(always)]
    pub fn where_ordered(self, low: Self, high: Self) -> Self {
        Self(self.0.and(low.0.fle(high.0)))
    }

    /// The nearest integer, for values from 0 to 2²³. Cheaper than a saturating conversion.
    #[inline(always)]
    pub fn to_index(self) -> V {
        let shift = V::splat_f32((1 << 23) as f32);
        self.0.fadd(shift).isub(shift)
    }
}

/// For counts of pixels, which convert faster as `i32`.
#[inline(always)]
pub(crate) fn float(count: usize) -> f32 {
    count as i32 as f32
}

macro_rules! operator {
    ($trait:ident, $method:ident, $lanes:ident) => {
        impl<V: Lanes> $trait for Wide<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$lanes(other.0))
            }
        }

        impl<V: Lanes> $trait<f32> for Wide<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                Self(self.0.$lanes(V::splat_f32(other)))
            }
        }

        impl<V: Lanes> $trait<Wide<V>> for f32 {
            type Output = Wide<V>;

            #[inline(always)]
            fn $method(self, other: Wide<V>) -> Wide<V> {
                Wide(V::splat_f32(self).$lanes(other.0))
            }
        }
    };
}

operator!(Add, add, fadd);
operator!(Sub, sub, fsub);
operator!(Mul, mul, fmul);
operator!(Div, div, fdiv);
