//! Four lanes, on x86-64 with SSE4.1.

use std::arch::x86_64::*;
use std::mem::transmute;

use crate::level::{COMPRESS_FOUR, Sealed};
use crate::{Lanes, Routine, Task};

pub(crate) fn detected() -> bool {
    is_x86_feature_detected!("sse4.1")
}

#[target_feature(enable = "sse4.1")]
pub(crate) fn task<T: Task>(task: T) -> T::Output {
    task.run::<Sse>()
}

#[target_feature(enable = "sse4.1")]
pub(crate) unsafe fn routine<A, R: Routine<A>>(args: &A) {
    // SAFETY: the caller keeps the routine's contract.
    unsafe { R::run::<Sse>(args) }
}

const TO_ZERO: i32 = _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC;
const TO_EVEN: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;

#[derive(Clone, Copy)]
struct Sse(__m128i);

impl Sealed for Sse {}

impl Lanes for Sse {
    const WIDTH: usize = 4;

    operations! {
        fadd(a, b) => words(_mm_add_ps(floats(a), floats(b)));
        fsub(a, b) => words(_mm_sub_ps(floats(a), floats(b)));
        fmul(a, b) => words(_mm_mul_ps(floats(a), floats(b)));
        fdiv(a, b) => words(_mm_div_ps(floats(a), floats(b)));
        fmin(a, b) => words(_mm_min_ps(floats(a), floats(b)));
        fmax(a, b) => words(_mm_max_ps(floats(a), floats(b)));
        fsqrt(a) => words(_mm_sqrt_ps(floats(a)));
        floor(a) => words(_mm_floor_ps(floats(a)));
        ceil(a) => words(_mm_ceil_ps(floats(a)));
        trunc(a) => words(_mm_round_ps::<TO_ZERO>(floats(a)));
        round(a) => words(_mm_round_ps::<TO_EVEN>(floats(a)));
        feq(a, b) => words(_mm_cmpeq_ps(floats(a), floats(b)));
        flt(a, b) => words(_mm_cmplt_ps(floats(a), floats(b)));
        fle(a, b) => words(_mm_cmple_ps(floats(a), floats(b)));
        iadd(a, b) => _mm_add_epi32(a, b);
        isub(a, b) => _mm_sub_epi32(a, b);
        imul(a, b) => _mm_mullo_epi32(a, b);
        ieq(a, b) => _mm_cmpeq_epi32(a, b);
        imin(a, b) => _mm_min_epi32(a, b);
        imax(a, b) => _mm_max_epi32(a, b);
        ilt(a, b) => _mm_cmpgt_epi32(b, a);
        and(a, b) => _mm_and_si128(a, b);
        or(a, b) => _mm_or_si128(a, b);
        xor(a, b) => _mm_xor_si128(a, b);
        and_not(a, b) => _mm_andnot_si128(b, a);
        to_float(a) => words(_mm_cvtepi32_ps(a));
    }

    #[inline(always)]
    fn splat(word: u32) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        Self(unsafe { _mm_set1_epi32(word as i32) })
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        // SAFETY: the caller vouches for the words.
        Self(unsafe { _mm_loadu_si128(from.cast()) })
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u32) {
        // SAFETY: the caller vouches for the words.
        unsafe { _mm_storeu_si128(to.cast(), self.0) }
    }

    #[inline(always)]
    fn shl_by(self, count: u32) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        Self(unsafe { _mm_sll_epi32(self.0, _mm_cvtsi32_si128(count as i32 & 31)) })
    }

    #[inline(always)]
    fn shr_by(self, count: u32) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        Self(unsafe { _mm_srl_epi32(self.0, _mm_cvtsi32_si128(count as i32 & 31)) })
    }

    #[inline(always)]
    fn sar_by(self, count: u32) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        Self(unsafe { _mm_sra_epi32(self.0, _mm_cvtsi32_si128(count as i32 & 31)) })
    }

    #[inline(always)]
    fn select(mask: Self, a: Self, b: Self) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        Self(words(unsafe {
            _mm_blendv_ps(floats(b.0), floats(a.0), floats(mask.0))
        }))
    }

    #[inline(always)]
    fn bitmask(self) -> u32 {
        // SAFETY: this type is only used on a CPU that has the level.
        unsafe { _mm_movemask_ps(floats(self.0)) as u32 }
    }

    #[inline(always)]
    fn to_int(self) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        let truncated = Self(unsafe { _mm_cvttps_epi32(floats(self.0)) });
        // The instruction gives `i32::MIN` for NaN and for all that is out of range.
        let too_great = Self::splat_f32(-(i32::MIN as f32)).fle(self);
        truncated.xor(too_great).and(self.feq(self))
    }

    #[inline(always)]
    unsafe fn compress_store(self, keep_bits: u32, to: *mut u32) {
        let order = &COMPRESS_FOUR[keep_bits as usize % 16];
        // SAFETY: `order` has the sixteen bytes that are read, and the caller vouches for `to`.
        unsafe {
            Self(_mm_shuffle_epi8(
                self.0,
                _mm_loadu_si128(order.as_ptr().cast()),
            ))
            .store(to)
        }
    }

    #[inline(always)]
    fn from_records4<'a>(record: impl Fn(usize) -> &'a [u32; 4]) -> [Self; 4] {
        let (a, b) = (Self::read(record(0)), Self::read(record(1)));
        let [a, b, c, d] = transpose(a, b, Self::read(record(2)), Self::read(record(3)));
        [
            Self(words(a)),
            Self(words(b)),
            Self(words(c)),
            Self(words(d)),
        ]
    }

    #[inline(always)]
    unsafe fn store_records4([a, b, c, d]: [Self; 4], to: *mut u32, stride_words: usize) {
        for (lane, &record) in transpose(a, b, c, d).iter().enumerate() {
            // SAFETY: the caller vouches for each lane's record.
            unsafe { _mm_storeu_ps(to.add(lane * stride_words).cast(), record) }
        }
    }

    #[inline(always)]
    unsafe fn stream_records8([a, b, c, d, e, f, g, h]: [Self; 8], to: *mut u32) {
        let (front, back) = (transpose(a, b, c, d), transpose(e, f, g, h));
        for lane in 0..4 {
            // SAFETY: the caller vouches for each lane's record, its alignment and the fence.
            unsafe {
                _mm_stream_ps(to.add(lane * 8).cast(), front[lane]);
                _mm_stream_ps(to.add(lane * 8 + 4).cast(), back[lane]);
            }
        }
    }
}

/// Result `k` holds lane `k` of each input.
#[inline(always)]
fn transpose(a: Sse, b: Sse, c: Sse, d: Sse) -> [__m128; 4] {
    let [a, b, c, d] = [floats(a.0), floats(b.0), floats(c.0), floats(d.0)];
    // SAFETY: the arguments' type is only used on a CPU that has the level.
    unsafe {
        let (ab01, cd01) = (_mm_unpacklo_ps(a, b), _mm_unpacklo_ps(c, d));
        let (ab23, cd23) = (_mm_unpackhi_ps(a, b), _mm_unpackhi_ps(c, d));
        [
            _mm_shuffle_ps::<0x44>(ab01, cd01),
            _mm_shuffle_ps::<0xee>(ab01, cd01),
            _mm_shuffle_ps::<0x44>(ab23, cd23),
            _mm_shuffle_ps::<0xee>(ab23, cd23),
        ]
    }
}

#[inline(always)]
fn floats(words: __m128i) -> __m128 {
    // SAFETY: the two types have one size, and any bits are valid in both.
    unsafe { transmute(words) }
}

#[inline(always)]
fn words(floats: __m128) -> __m128i {
    // SAFETY: the two types have one size, and any bits are valid in both.
    unsafe { transmute(floats) }
}
