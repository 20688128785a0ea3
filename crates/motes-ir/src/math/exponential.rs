//! Exponentials, logarithms and powers.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use super::polynomial;
use crate::Expr;

const FRACTION_BITS: i32 = 23;
const EXPONENT_BIAS: i32 = 127;

/// ln 2 as a sum. The first part has few bits, so its whole multiples are exact.
const LN_2_PARTS: [f32; 2] = [355.0 / 512.0, -0.00021219444];

/// (eˣ - 1 - x) / x², fitted within ±(ln 2)/2.
const EXP: [f32; 5] = [
    0.49999994,
    0.16666521,
    0.04166826,
    0.008368668,
    0.0013821303,
];
/// Fitted within ±1/2.
const EXP2: [f32; 7] = [
    1.0,
    LN_2,
    0.24022648,
    0.0555036,
    0.009618506,
    0.0013390806,
    0.00015326461,
];
/// 2 atanh(s) / s - 2, in s², fitted up to s = 3 - √8.
const ATANH: [f32; 4] = [0.0, 0.66666776, 0.39977577, 0.29871053];

/// Constant whole exponents up to this are multiplied out.
const MOST_MULTIPLIED: f32 = 32.0;

/// e to the power `x`.
pub fn exp(x: Expr) -> Expr {
    let x = x.clamp(-105.0, 89.0);
    let whole = (x * LOG2_E).round();
    let rest = x - whole * LN_2_PARTS[0] - whole * LN_2_PARTS[1];
    times_power_of_two(rest * rest * polynomial(rest, &EXP) + rest + 1.0, whole)
}

/// 2 to the power `x`, exact where `x` is whole.
pub fn exp2(x: Expr) -> Expr {
    let x = x.clamp(-151.0, 128.0);
    let whole = x.round();
    times_power_of_two(polynomial(x - whole, &EXP2), whole)
}

/// In two factors, so that the result underflows and overflows as any product does.
fn times_power_of_two<'b>(x: Expr<'b>, power: Expr<'b>) -> Expr<'b> {
    let both = power.to_int() + 2 * EXPONENT_BIAS;
    let first = both >> 1;
    x * (first << FRACTION_BITS).reinterpret() * ((both - first) << FRACTION_BITS).reinterpret()
}

/// The natural logarithm, or 0 unless `x` is positive.
pub fn log(x: Expr) -> Expr {
    logarithm(x, |exponent, rest| exponent * LN_2 + rest)
}

/// The logarithm to base 2, exact at powers of two, or 0 unless `x` is positive.
pub fn log2(x: Expr) -> Expr {
    logarithm(x, |exponent, rest| exponent + rest * LOG2_E)
}

/// Splits `x` into a power of two and a factor near 1. `join` takes the power, and the natural
/// logarithm of the factor.
fn logarithm<'b>(x: Expr<'b>, join: fn(Expr<'b>, Expr<'b>) -> Expr<'b>) -> Expr<'b> {
    let scaled_by = |power: i32| {
        let bits = (x * (1 << power) as f32).bits();
        let exponent = (bits - FRAC_1_SQRT_2.to_bits().cast_signed()) >> FRACTION_BITS;
        let f = (bits - (exponent << FRACTION_BITS)).reinterpret() - 1.0;
        // ln(1 + f) = 2 atanh(s), and 2s = f - sf, which keeps the exact f as the leading term.
        let s = f / (f + 2.0);
        join(
            (exponent - power).to_float(),
            f - s * (f - polynomial(s * s, &ATANH)),
        )
    };
    let subnormal = x.gt(0.0).select(scaled_by(FRACTION_BITS), 0.0);
    x.ge(f32::MIN_POSITIVE).select(scaled_by(0), subnormal)
}

/// `x` to the power `y`. It is 1 where `y` is 0, and 0 where it is not defined: for a negative `x`
/// with a `y` that is not whole, and for a zero `x` with a negative `y`.
pub fn pow<'b>(x: Expr<'b>, y: Expr<'b>) -> Expr<'b> {
    match y.as_f32() {
        Some(0.5) => return x.sqrt(),
        Some(y) if y.fract() == 0.0 && y.abs() <= MOST_MULTIPLIED => {
            let product = multiplied_out(x, y.abs() as u32);
            return if y < 0.0 { 1.0 / product } else { product };
        }
        _ => {}
    }
    let is_whole = |y: Expr<'b>| y.floor().equals(y);
    let magnitude = exp2(y * log2(x.abs()));
    let signed = is_whole(y * 0.5).select(magnitude, -magnitude);
    let defined = is_whole(y) & (x.lt(0.0) | y.equals(0.0));
    x.gt(0.0).select(magnitude, defined.select(signed, 0.0))
}

fn multiplied_out(x: Expr, power: u32) -> Expr {
    if power == 0 {
        return x.builder().of(1.0);
    }
    let root = multiplied_out(x, power / 2);
    if power % 2 == 1 {
        root * root * x
    } else {
        root * root
    }
}
