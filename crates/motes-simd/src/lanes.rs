use crate::level::{Sealed, clamp_to_half, each_lane, to_half};

/// The most lanes that any level has. Every [`Lanes::WIDTH`] divides it.
pub const MAX_WIDTH: usize = 8;

/// A vector of untyped 32-bit words.
///
/// Methods that start with `f` read the words as `f32`, and those that start with `i` as `i32`,
/// wrapping on overflow. A *mask* has all ones or all zeros in each lane.
///
/// The types that implement this are private, and reached only through [`Simd`](crate::Simd),
/// which has checked the CPU. That is what makes the methods safe.
pub trait Lanes: Sealed + Copy + 'static {
    /// The number of lanes: 1, 4 or 8.
    const WIDTH: usize;

    /// `word` in every lane.
    fn splat(word: u32) -> Self;

    /// `value` in every lane.
    #[inline(always)]
    fn splat_f32(value: f32) -> Self {
        Self::splat(value.to_bits())
    }

    /// The integers from 0 to `WIDTH - 1`.
    #[inline(always)]
    fn lane_numbers() -> Self {
        Self::read(&[0, 1, 2, 3, 4, 5, 6, 7])
    }

    /// Loads consecutive words.
    ///
    /// # Safety
    /// `from` is valid for reading `WIDTH` words. It need only be aligned as a `u32` is.
    unsafe fn load(from: *const u32) -> Self;

    /// Stores consecutive words.
    ///
    /// # Safety
    /// `to` is valid for writing `WIDTH` words. It need only be aligned as a `u32` is.
    unsafe fn store(self, to: *mut u32);

    /// Loads the first `WIDTH` words. Panics if there are fewer.
    #[inline(always)]
    fn read(from: &[u32]) -> Self {
        // SAFETY: the slice has just been cut to `WIDTH` words.
        unsafe { Self::load(from[..Self::WIDTH].as_ptr()) }
    }

    /// Overwrites the first `WIDTH` words. Panics if there are fewer.
    #[inline(always)]
    fn write(self, to: &mut [u32]) {
        // SAFETY: the slice has just been cut to `WIDTH` words, for which any bits are valid.
        unsafe { self.store(to[..Self::WIDTH].as_mut_ptr()) }
    }

    /// Loads the first `WIDTH` floats. Panics if there are fewer.
    #[inline(always)]
    fn read_f32(from: &[f32]) -> Self {
        // SAFETY: the slice has just been cut to `WIDTH` words.
        unsafe { Self::load(from[..Self::WIDTH].as_ptr().cast()) }
    }

    /// Overwrites the first `WIDTH` floats. Panics if there are fewer.
    #[inline(always)]
    fn write_f32(self, to: &mut [f32]) {
        // SAFETY: the slice has just been cut to `WIDTH` words, for which any bits are valid.
        unsafe { self.store(to[..Self::WIDTH].as_mut_ptr().cast()) }
    }

    /// The sum.
    fn fadd(self, other: Self) -> Self;
    /// The difference.
    fn fsub(self, other: Self) -> Self;
    /// The product.
    fn fmul(self, other: Self) -> Self;
    /// The quotient.
    fn fdiv(self, other: Self) -> Self;
    /// The square root.
    fn fsqrt(self) -> Self;
    /// Rounds a float down.
    fn floor(self) -> Self;
    /// Rounds a float up.
    fn ceil(self) -> Self;
    /// Rounds a float towards zero.
    fn trunc(self) -> Self;
    /// Rounds a float to the nearest whole number, with ties to even.
    fn round(self) -> Self;
    /// `if self < other { self } else { other }`: so `other`, if either is NaN or both are zero.
    fn fmin(self, other: Self) -> Self;
    /// `if self > other { self } else { other }`: so `other`, if either is NaN or both are zero.
    fn fmax(self, other: Self) -> Self;
    /// The mask of `self == other`.
    fn feq(self, other: Self) -> Self;
    /// The mask of `self < other`.
    fn flt(self, other: Self) -> Self;
    /// The mask of `self <= other`.
    fn fle(self, other: Self) -> Self;

    /// The sum.
    fn iadd(self, other: Self) -> Self;
    /// The difference.
    fn isub(self, other: Self) -> Self;
    /// The low 32 bits of the product.
    fn imul(self, other: Self) -> Self;
    /// The mask of `self == other`.
    fn ieq(self, other: Self) -> Self;
    /// The mask of `self < other`.
    fn ilt(self, other: Self) -> Self;
    /// The lesser.
    fn imin(self, other: Self) -> Self;
    /// The greater.
    fn imax(self, other: Self) -> Self;

    /// `self & other`
    fn and(self, other: Self) -> Self;
    /// `self | other`
    fn or(self, other: Self) -> Self;
    /// `self ^ other`
    fn xor(self, other: Self) -> Self;
    /// `self & !other`
    fn and_not(self, other: Self) -> Self;

    /// Shifts each lane left by its own count, modulo 32.
    #[inline(always)]
    fn shl(self, counts: Self) -> Self {
        each_lane(self, counts, u32::wrapping_shl)
    }

    /// Shifts each lane right, filling with zeros, by its own count, modulo 32.
    #[inline(always)]
    fn shr(self, counts: Self) -> Self {
        each_lane(self, counts, u32::wrapping_shr)
    }

    /// Shifts each lane right, filling with the sign, by its own count, modulo 32.
    #[inline(always)]
    fn sar(self, counts: Self) -> Self {
        each_lane(self, counts, |word, count| {
            (word as i32).wrapping_shr(count) as u32
        })
    }

    /// Shifts every lane left by `count`, modulo 32.
    fn shl_by(self, count: u32) -> Self;
    /// Shifts every lane right, filling with zeros, by `count`, modulo 32.
    fn shr_by(self, count: u32) -> Self;
    /// Shifts every lane right, filling with the sign, by `count`, modulo 32.
    fn sar_by(self, count: u32) -> Self;

    /// `a` where `mask` is set, and `b` elsewhere.
    fn select(mask: Self, a: Self, b: Self) -> Self;
    /// One bit for each lane of a mask, with lane 0 lowest.
    fn bitmask(self) -> u32;

    /// The float nearest to an `i32`.
    fn to_float(self) -> Self;
    /// As Rust's `as i32`: truncates and saturates, and NaN gives 0.
    fn to_int(self) -> Self;

    /// Two half floats in each word, rounded to nearest with ties to even. Each input is first
    /// clamped to between 0 and 65504, and NaN and -0 give 0.
    #[inline(always)]
    fn pack_halves(low: Self, high: Self) -> Self {
        Self::pack_clamped_halves(clamp_to_half(low), clamp_to_half(high))
    }

    /// As [`pack_halves`](Self::pack_halves), for inputs that clamping would not change. Any other
    /// gives bits that differ between levels.
    #[inline(always)]
    fn pack_clamped_halves(low: Self, high: Self) -> Self {
        (to_half(low).and(Self::splat(0xffff))).or(to_half(high).shl_by(16))
    }

    /// The word of `table` at each `i32` of `index`, or 0 where that is out of range.
    #[inline(always)]
    fn gather(table: &[u32], index: Self) -> Self {
        let table = &table[..table.len().min(i32::MAX as usize)];
        each_lane(index, index, |at, _| {
            table.get(at as usize).copied().unwrap_or(0)
        })
    }

    /// Stores the lanes whose bits are set in `keep_bits`, packed to the front and in order.
    /// Bits from `WIDTH` up are ignored.
    ///
    /// # Safety
    /// `to` is valid for writing `WIDTH` words, all of which may change.
    unsafe fn compress_store(self, keep_bits: u32, to: *mut u32);

    /// As [`compress_store`](Self::compress_store), over the first `WIDTH` words. Panics if there
    /// are fewer.
    #[inline(always)]
    fn write_compressed(self, keep_bits: u32, to: &mut [u32]) {
        // SAFETY: the slice has just been cut to `WIDTH` words, for which any bits are valid.
        unsafe { self.compress_store(keep_bits, to[..Self::WIDTH].as_mut_ptr()) }
    }

    /// Takes a record of four words for each lane: field `k` has word `k` of each.
    #[inline(always)]
    fn from_records4<'a>(record: impl Fn(usize) -> &'a [u32; 4]) -> [Self; 4] {
        let mut fields = [[0; MAX_WIDTH]; 4];
        for lane in 0..Self::WIDTH {
            for (field, &word) in fields.iter_mut().zip(record(lane)) {
                field[lane] = word;
            }
        }
        let [a, b, c, d] = &fields;
        [Self::read(a), Self::read(b), Self::read(c), Self::read(d)]
    }

    /// Stores a record of four words for each lane, `stride_words` apart: word `k` of a record is
    /// that lane of `fields[k]`.
    ///
    /// # Safety
    /// `to.add(lane * stride_words)` is valid for writing four words, for each lane.
    unsafe fn store_records4(fields: [Self; 4], to: *mut u32, stride_words: usize);

    /// Stores a record of eight words for each lane, one after another: word `k` of a record is
    /// that lane of `fields[k]`.
    ///
    /// # Safety
    /// `to` is valid for writing `8 * WIDTH` words.
    #[inline(always)]
    unsafe fn store_records8(fields: [Self; 8], to: *mut u32) {
        let [a, b, c, d, e, f, g, h] = fields;
        // SAFETY: these are the two halves of each record that the caller vouches for.
        unsafe {
            Self::store_records4([a, b, c, d], to, 8);
            Self::store_records4([e, f, g, h], to.add(4), 8);
        }
    }

    /// As [`store_records8`](Self::store_records8), but past the cache where the level can.
    ///
    /// # Safety
    /// `to` is aligned to 32 bytes, and valid for writing `8 * WIDTH` words. This thread calls
    /// [`stream_fence`](crate::stream_fence) before any thread touches those words again.
    #[inline(always)]
    unsafe fn stream_records8(fields: [Self; 8], to: *mut u32) {
        // SAFETY: the caller promises more than this needs.
        unsafe { Self::store_records8(fields, to) }
    }
}
