//! The vectors that candidates are tested in.
//!
//! A search is mostly comparing and packing, for which AVX-512 has instructions of its own. So it has
//! this small trait, and uses those on any CPU that has them.
#![allow(unsafe_code)]

use motes_simd::{Lanes, Simd, Task};

/// The most lanes in a [`Sieve`]. Whatever one reads or writes has this much padding.
pub const WIDEST: usize = 16;

/// A vector of words. Its methods are as those of [`Lanes`].
pub trait Sieve: Copy {
    const LANES: usize;

    fn all(word: u32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn squared(self) -> Self;
    fn clamped(self, low: Self, high: Self) -> Self;
    /// The sum of integers.
    fn offset(self, other: Self) -> Self;
    /// A bit for each lane in which `self <= other`.
    fn at_most(self, other: Self) -> u32;

    /// # Safety
    /// A whole vector can be read there.
    unsafe fn at(from: *const u32) -> Self;

    /// Stores the lanes whose bits are set in `kept`, packed to the front.
    ///
    /// # Safety
    /// A whole vector can be written there.
    unsafe fn pack(self, kept: u32, to: *mut u32);
}

/// Work that can run with any [`Sieve`].
pub trait Search {
    /// Mark it `#[inline(always)]`.
    fn run<V: Sieve>(self);
}

/// Runs `search` at the level `simd`, or with AVX-512 if that level is the best that this CPU has.
pub fn run(search: impl Search, simd: Simd) {
    #[cfg(target_arch = "x86_64")]
    if avx512::is_detected() && simd == Simd::best() {
        // SAFETY: the CPU has just been checked.
        return unsafe { avx512::run(search) };
    }
    simd.run(AtLevel(search));
}

struct AtLevel<S>(S);

impl<S: Search> Task for AtLevel<S> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        self.0.run::<V>();
    }
}

impl<V: Lanes> Sieve for V {
    const LANES: usize = V::WIDTH;

    #[inline(always)]
    fn all(word: u32) -> Self {
        V::splat(word)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.fadd(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.fsub(other)
    }

    #[inline(always)]
    fn squared(self) -> Self {
        self.fmul(self)
    }

    #[inline(always)]
    fn clamped(self, low: Self, high: Self) -> Self {
        self.fmax(low).fmin(high)
    }

    #[inline(always)]
    fn offset(self, other: Self) -> Self {
        self.iadd(other)
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> u32 {
        self.fle(other).bitmask()
    }

    #[inline(always)]
    unsafe fn at(from: *const u32) -> Self {
        // SAFETY: as the caller promises.
        unsafe { V::load(from) }
    }

    #[inline(always)]
    unsafe fn pack(self, kept: u32, to: *mut u32) {
        // SAFETY: as the caller promises.
        unsafe { self.compress_store(kept, to) }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::*;

    use super::{Search, Sieve};

    pub fn is_detected() -> bool {
        is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
    }

    #[target_feature(enable = "avx512f,bmi2,popcnt")]
    pub fn run(search: impl Search) {
        search.run::<Sixteen>();
    }

    /// Only [`run`] names it, so its methods run only on a CPU that has their instructions.
    #[derive(Clone, Copy)]
    struct Sixteen(__m512);

    #[allow(clippy::undocumented_unsafe_blocks, reason = "see `Sixteen`")]
    impl Sieve for Sixteen {
        const LANES: usize = 16;

        #[inline(always)]
        fn all(word: u32) -> Self {
            Self(unsafe { _mm512_set1_ps(f32::from_bits(word)) })
        }

        #[inline(always)]
        fn plus(self, other: Self) -> Self {
            Self(unsafe { _mm512_add_ps(self.0, other.0) })
        }

        #[inline(always)]
        fn minus(self, other: Self) -> Self {
            Self(unsafe { _mm512_sub_ps(self.0, other.0) })
        }

        #[inline(always)]
        fn squared(self) -> Self {
            Self(unsafe { _mm512_mul_ps(self.0, self.0) })
        }

        #[inline(always)]
        fn clamped(self, low: Self, high: Self) -> Self {
            Self(unsafe { _mm512_min_ps(_mm512_max_ps(self.0, low.0), high.0) })
        }

        #[inline(always)]
        fn offset(self, other: Self) -> Self {
            unsafe {
                let (a, b) = (_mm512_castps_si512(self.0), _mm512_castps_si512(other.0));
                Self(_mm512_castsi512_ps(_mm512_add_epi32(a, b)))
            }
        }

        #[inline(always)]
        fn at_most(self, other: Self) -> u32 {
            unsafe { _mm512_cmp_ps_mask::<_CMP_LE_OQ>(self.0, other.0) }.into()
        }

        #[inline(always)]
        unsafe fn at(from: *const u32) -> Self {
            Self(unsafe { _mm512_loadu_ps(from.cast()) })
        }

        /// On Zen 4, packing straight to memory is very slow, and packing over zeros waits for the
        /// register's last value.
        #[inline(always)]
        unsafe fn pack(self, kept: u32, to: *mut u32) {
            unsafe {
                let packed = _mm512_mask_compress_ps(self.0, kept as u16, self.0);
                _mm512_storeu_ps(to.cast(), packed);
            }
        }
    }
}
