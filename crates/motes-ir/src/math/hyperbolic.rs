//! The hyperbolic functions and their inverses.

use std::f32::consts::LN_2;

use super::{exp, log, odd_series, signed_as};
use crate::Expr;

/// Fitted up to 1.
const SINH: [f32; 3] = [0.16666716, 0.008330273, 0.00020372945];
/// Fitted up to 5/8.
const TANH: [f32; 5] = [
    -0.3333328,
    0.13331406,
    -0.053736515,
    0.020628167,
    -0.005692296,
];

/// From here on, x² ± 1 rounds to x².
const LARGE: f32 = 8192.0;

/// The hyperbolic sine.
pub fn sinh(x: Expr) -> Expr {
    let half = exp(x.abs()) * 0.5;
    let far = signed_as(half - 0.25 / half, x);
    x.abs().lt(1.0).select(odd_series(x, &SINH), far)
}

/// The hyperbolic cosine.
pub fn cosh(x: Expr) -> Expr {
    let half = exp(x.abs()) * 0.5;
    half + 0.25 / half
}

/// The hyperbolic tangent.
pub fn tanh(x: Expr) -> Expr {
    let far = signed_as(1.0 - 2.0 / (exp(x.abs() * 2.0) + 1.0), x);
    x.abs().lt(0.625).select(odd_series(x, &TANH), far)
}

/// The inverse of [`sinh`].
pub fn asinh(x: Expr) -> Expr {
    let (size, square) = (x.abs(), x * x);
    let near = log_1p(size + square / (1.0 + (1.0 + square).sqrt()));
    signed_as(size.lt(LARGE).select(near, log(size) + LN_2), x)
}

/// The inverse of [`cosh`], or 0 below 1.
pub fn acosh(x: Expr) -> Expr {
    let excess = x.max(1.0) - 1.0;
    let near = log_1p(excess + (excess * (excess + 2.0)).sqrt());
    x.lt(LARGE).select(near, log(x) + LN_2)
}

/// The inverse of [`tanh`], or 0 unless `x` is strictly between -1 and 1.
pub fn atanh(x: Expr) -> Expr {
    let size = x.abs().min(1.0);
    signed_as(log_1p(size * 2.0 / (1.0 - size)) * 0.5, x)
}

/// ln(1 + x), with what the sum rounded off put back.
fn log_1p(x: Expr) -> Expr {
    let sum = x + 1.0;
    log(sum) + (x - (sum - 1.0)) / sum
}
