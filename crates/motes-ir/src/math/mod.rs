//! Functions written once over the primitive operations, so that every CPU gives the same bits.
//!
//! Each polynomial is a minimax fit of relative error, refitted as each coefficient was rounded to
//! `f32`. No finite argument gives a NaN.

mod exponential;
mod hyperbolic;
mod noise;
#[cfg(test)]
mod tests;
mod trig;

pub use exponential::{exp, exp2, log, log2, pow};
pub use hyperbolic::{acosh, asinh, atanh, cosh, sinh, tanh};
pub use noise::{curl_noise, noise};
pub use trig::{acos, asin, atan, atan2, cos, sin, tan};

use crate::Expr;

/// `c[0] + c[1] x + c[2] x² + …`
fn polynomial<'b>(x: Expr<'b>, c: &[f32]) -> Expr<'b> {
    let zero = x.builder().of(0.0);
    c.iter().rfold(zero, |sum, &c| sum * x + c)
}

/// `x + c[0] x³ + c[1] x⁵ + …`, with the largest term added last, where it loses least.
fn odd_series<'b>(x: Expr<'b>, c: &[f32]) -> Expr<'b> {
    let square = x * x;
    x + x * (square * polynomial(square, c))
}

/// `value`, negated where `x` is negative.
fn signed_as<'b>(value: Expr<'b>, x: Expr<'b>) -> Expr<'b> {
    x.lt(0.0).select(-value, value)
}
