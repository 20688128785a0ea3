//! Eight lanes, on x86-64 with AVX2 and F16C.

use std::arch::x86_64::*;
use std::mem::transmute;

use crate::level::Sealed;
use crate::{Lanes, Routine, Task};

pub(crate) fn detected() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("f16c")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,f16c,popcnt")]
pub(crate) fn task<T: Task>(task: T) -> T::Output {
    task.run::<Avx2>()
}

#[target_feature(enable = "avx2,f16c,popcnt")]
pub(crate) unsafe fn routine<A, R: Routine<A>>(args: &A) {
    // SAFETY: the caller keeps the routine's contract.
    unsafe { R::run::<Avx2>(args) }
}

const TO_ZERO: i32 = _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC;
const TO_EVEN: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;

#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Sealed for Avx2 {}

impl Lanes for Avx2 {
    const WIDTH: usize = 8;

    operations! {
        fadd(a, b) => words(_mm256_add_ps(floats(a), floats(b)));
        fsub(a, b) => words(_mm256_sub_ps(floats(a), floats(b)));
        fmul(a, b) => words(_mm256_mul_ps(floats(a), floats(b)));
        fdiv(a, b) => words(_mm256_div_ps(floats(a), floats(b)));
        fmin(a, b) => words(_mm256_min_ps(floats(a), floats(b)));
        fmax(a, b) => words(_mm256_max_ps(floats(a), floats(b)));
        fsqrt(a) => words(_mm256_sqrt_ps(floats(a)));
        floor(a) => words(_mm256_floor_ps(floats(a)));
        ceil(a) => words(_mm256_ceil_ps(floats(a)));
        trunc(a) => words(_mm256_round_ps::<TO_ZERO>(floats(a)));
        round(a) => words(_mm256_round_ps::<TO_EVEN>(floats(a)));
        feq(a, b) => words(_mm256_cmp_ps::<_CMP_EQ_OQ>(floats(a), floats(b)));
        flt(a, b) => words(_mm256_cmp_ps::<_CMP_LT_OQ>(floats(a), floats(b)));
        fle(a, b) => words(_mm256_cmp_ps::<_CMP_LE_OQ>(floats(a), floats(b)));
        iadd(a, b) => _mm256_add_epi32(a, b);
        isub(a, b) => _mm256_sub_epi32(a, b);
        imul(a, b) => _mm256_mullo_epi32(a, b);
        ieq(a, b) => _mm256_cmpeq_epi32(a, b);
        imin(a, b) => _mm256_min_epi32(a, b);
        imax(a, b) => _mm256_max_epi32(a, b);
        ilt(a, b) => _mm256_cmpgt_epi32(b, a);
        and(a, b) => _mm256_and_si256(a, b);
        or(a, b) => _mm256_or_si256(a, b);
        xor(a, b) => _mm256_xor_si256(a, b);
        and_not(a, b) => _mm256_andnot_si256(b, a);
        shl(a, counts) => _mm256_sllv_epi32(a, Self(counts).and(Self::splat(31)).0);
        shr(a, counts) => _mm256_srlv_epi32(a, Self(counts).and(Self::splat(31)).0);
        sar(a, counts) => _mm256_srav_epi32(a, Self(counts).and(Self::splat(31)).0);
        to_float(a) => words(_mm256_cvtepi32_ps(a));
    }

    #[inline(always)]
    fn splat(word: u32) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        Self(unsafe { _mm256_set1_epi32(word as i32) })
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        // SAFETY: the caller vouches for the words.
        Self(unsafe { _mm256_loadu_si256(from.cast()) })
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u32) {
        // SAFETY: the caller vouches for the words.
        unsafe { _mm256_storeu_si256(to.cast(), self.0) }
    }

    #[inline(always)]
    fn shl_by(self, count: u32) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        Self(unsafe { _mm256_sll_epi32(self.0, _mm_cvtsi32_si128(count as i32 & 31)) })
    }

    #[inline(always)]
    fn shr_by(self, count: u32) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        Self(unsafe { _mm256_srl_epi32(self.0, _mm_cvtsi32_si128(count as i32 & 31)) })
    }

    #[inline(always)]
    fn sar_by(self, count: u32) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        Self(unsafe { _mm256_sra_epi32(self.0, _mm_cvtsi32_si128(count as i32 & 31)) })
    }

    #[inline(always)]
    fn select(mask: Self, a: Self, b: Self) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        Self(words(unsafe {
            _mm256_blendv_ps(floats(b.0), floats(a.0), floats(mask.0))
        }))
    }

    #[inline(always)]
    fn bitmask(self) -> u32 {
        // SAFETY: this type is only used on a CPU that has the level.
        unsafe { _mm256_movemask_ps(floats(self.0)) as u32 }
    }

    #[inline(always)]
    fn to_int(self) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        let truncated = Self(unsafe { _mm256_cvttps_epi32(floats(self.0)) });
        // The instruction gives `i32::MIN` for NaN and for all that is out of range.
        let too_great = Self::splat_f32(-(i32::MIN as f32)).fle(self);
        truncated.xor(too_great).and(self.feq(self))
    }

    #[inline(always)]
    fn pack_clamped_halves(low: Self, high: Self) -> Self {
        // SAFETY: this type is only used on a CPU that has the level.
        Self(unsafe {
            let low = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(floats(low.0));
            let high = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(floats(high.0));
            _mm256_set_m128i(_mm_unpackhi_epi16(low, high), _mm_unpacklo_epi16(low, high))
        })
    }

    #[inline(always)]
    fn gather(table: &[u32], index: Self) -> Self {
        let (zero, length) = (Self::splat(0), table.len().min(i32::MAX as usize) as u32);
        let inside = index.ilt(Self::splat(length)).and_not(index.ilt(zero));
        // SAFETY: only the lanes whose index is inside the table are read.
        Self(unsafe {
            _mm256_mask_i32gather_epi32::<4>(zero.0, table.as_ptr().cast(), index.0, inside.0)
        })
    }

    #[inline(always)]
    unsafe fn compress_store(self, keep_bits: u32, to: *mut u32) {
        let order = Self::read(&COMPRESS_EIGHT.0[keep_bits as usize % 256]);
        // SAFETY: this CPU has the level, and the caller vouches for `to`.
        unsafe { Self(_mm256_permutevar8x32_epi32(self.0, order.0)).store(to) }
    }

    #[inline(always)]
    fn from_records4<'a>(record: impl Fn(usize) -> &'a [u32; 4]) -> [Self; 4] {
        let mut pairs = [Self::splat(0); 4];
        for (lane, pair) in pairs.iter_mut().enumerate() {
            let (low, high) = (record(lane).as_ptr(), record(lane + 4).as_ptr());
            // SAFETY: each record has the four words that are read, and this CPU has the level.
            pair.0 = unsafe { _mm256_loadu2_m128i(high.cast(), low.cast()) };
        }
        let [a, b, c, d] = transpose(pairs[0], pairs[1], pairs[2], pairs[3]);
        [
            Self(words(a)),
            Self(words(b)),
            Self(words(c)),
            Self(words(d)),
        ]
    }

    #[inline(always)]
    unsafe fn store_records4([a, b, c, d]: [Self; 4], to: *mut u32, stride_words: usize) {
        for (lane, &pair) in transpose(a, b, c, d).iter().enumerate() {
            // SAFETY: the caller vouches for each lane's record.
            unsafe {
                let (low, high) = (
                    to.add(lane * stride_words),
                    to.add((lane + 4) * stride_words),
                );
                _mm256_storeu2_m128(high.cast(), low.cast(), pair);
            }
        }
    }

    #[inline(always)]
    unsafe fn store_records8(fields: [Self; 8], to: *mut u32) {
        for (lane, &record) in records(fields).iter().enumerate() {
            // SAFETY: the caller vouches for each lane's record.
            unsafe { _mm256_storeu_ps(to.add(lane * 8).cast(), record) }
        }
    }

    #[inline(always)]
    unsafe fn stream_records8(fields: [Self; 8], to: *mut u32) {
        for (lane, &record) in records(fields).iter().enumerate() {
            // SAFETY: the caller vouches for each lane's record, its alignment and the fence.
            unsafe { _mm256_stream_ps(to.add(lane * 8).cast(), record) }
        }
    }
}

#[repr(align(32))]
struct Orders([[u32; 8]; 256]);

/// For each choice of eight lanes, their numbers in order.
static COMPRESS_EIGHT: Orders = {
    let mut table = [[0; 8]; 256];
    let mut keep = 0;
    while keep < 256 {
        let (mut left, mut to) = (keep as u8, 0);
        while left != 0 {
            table[keep][to] = left.trailing_zeros();
            left &= left - 1;
            to += 1;
        }
        keep += 1;
    }
    Orders(table)
};

/// Result `k` holds lane `k` of each field.
#[inline(always)]
fn records([a, b, c, d, e, f, g, h]: [Avx2; 8]) -> [__m256; 8] {
    let (front, back) = (transpose(a, b, c, d), transpose(e, f, g, h));
    let mut records = [front[0]; 8];
    for lane in 0..4 {
        // SAFETY: the arguments' type is only used on a CPU that has the level.
        unsafe {
            records[lane] = _mm256_permute2f128_ps::<0x20>(front[lane], back[lane]);
            records[lane + 4] = _mm256_permute2f128_ps::<0x31>(front[lane], back[lane]);
        }
    }
    records
}

/// Result `k` holds lane `k` of each input in its low half, and lane `k + 4` in its high half.
#[inline(always)]
fn transpose(a: Avx2, b: Avx2, c: Avx2, d: Avx2) -> [__m256; 4] {
    let [a, b, c, d] = [floats(a.0), floats(b.0), floats(c.0), floats(d.0)];
    // SAFETY: the arguments' type is only used on a CPU that has the level.
    unsafe {
        let (ab01, cd01) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
        let (ab23, cd23) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0x44>(ab01, cd01),
            _mm256_shuffle_ps::<0xee>(ab01, cd01),
            _mm256_shuffle_ps::<0x44>(ab23, cd23),
            _mm256_shuffle_ps::<0xee>(ab23, cd23),
        ]
    }
}

#[inline(always)]
fn floats(words: __m256i) -> __m256 {
    // SAFETY: the two types have one size, and any bits are valid in both.
    unsafe { transmute(words) }
}

#[inline(always)]
fn words(floats: __m256) -> __m256i {
    // SAFETY: the two types have one size, and any bits are valid in both.
    unsafe { transmute(floats) }
}
