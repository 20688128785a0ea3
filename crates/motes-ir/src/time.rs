//! The unit of the clock.

/// Ticks in a second. It divides by 24, 25, 30, 48, 50, 60, 72, 90, 120, 144, 240 and 1000.
pub const TICKS_PER_SECOND: i32 = 720_000;

/// The seconds that stand for never.
pub const FOREVER: f32 = 1e30;

/// The longest step, in seconds. Two of them fit in 31 bits of ticks, with room to spare.
pub const LONGEST_STEP: f32 = 600.0;

/// Below this many seconds, a count of ticks is exact as a float.
pub const SHORT: i32 = 16;

/// The nearest tick to `seconds`, at least 0, by the formula that kernels use for a lifetime: so a
/// lifetime and a period that are written alike are equal.
pub fn ticks(seconds: f32) -> u64 {
    let whole = if seconds < SHORT as f32 {
        0.0
    } else {
        seconds.floor()
    };
    let part = ((seconds - whole) * TICKS_PER_SECOND as f32).round_ties_even();
    (whole as u64)
        .saturating_mul(TICKS_PER_SECOND as u64)
        .saturating_add(part as u64)
}

/// `ticks` in seconds.
#[inline]
pub fn seconds(ticks: u64) -> f64 {
    ticks as f64 / f64::from(TICKS_PER_SECOND)
}
