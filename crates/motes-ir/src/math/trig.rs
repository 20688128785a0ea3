//! The circular functions and their inverses, in radians.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use super::{odd_series, polynomial, signed_as};
use crate::Expr;

/// π/2 as a sum. The first two parts have few bits, so their whole multiples are exact.
const QUARTER_TURN: [f32; 3] = [201.0 / 128.0, 8117.0 / 16_777_216.0, 1.5893255e-8];

/// Fitted up to π/4.
const SIN: [f32; 3] = [-0.16666655, 0.008332189, -0.00019518285];
/// In x², fitted up to π/4.
const COS: [f32; 5] = [1.0, -0.5, 0.041666646, -0.0013887311, 2.4432558e-5];
/// Fitted up to 1/2.
const ASIN: [f32; 5] = [
    0.16666752,
    0.074953094,
    0.04546915,
    0.024184778,
    0.042158306,
];
/// Fitted up to 1.
const ATAN: [f32; 8] = [
    -0.33333153,
    0.19993769,
    -0.14211024,
    0.10665893,
    -0.075519934,
    0.043209426,
    -0.01636652,
    0.0029203598,
];

/// The sine. Past 10⁵ the angle is only as good as its last bit.
pub fn sin(x: Expr) -> Expr {
    let angle = HalfTurn::of(x);
    angle.sin * angle.sign
}

/// The cosine. It shares nearly all its work with [`sin`].
pub fn cos(x: Expr) -> Expr {
    let angle = HalfTurn::of(x);
    angle.cos * angle.sign
}

/// The tangent.
pub fn tan(x: Expr) -> Expr {
    let angle = HalfTurn::of(x);
    angle.sin / angle.cos
}

/// The sine and cosine of an angle less its whole half turns, and the sign that those give.
struct HalfTurn<'b> {
    sin: Expr<'b>,
    cos: Expr<'b>,
    sign: Expr<'b>,
}

impl<'b> HalfTurn<'b> {
    fn of(x: Expr<'b>) -> Self {
        let quarters = (x * FRAC_2_PI).round();
        let rest = QUARTER_TURN
            .iter()
            .fold(x, |rest, &part| rest - quarters * part);
        // A huge angle leaves a rest that is mostly rounding error.
        let rest = rest.clamp(-1.0, 1.0);
        let (sin, cos) = (odd_series(rest, &SIN), polynomial(rest * rest, &COS));
        let quarters = quarters.to_int();
        let even = (quarters & 1).equals(0);
        Self {
            sin: even.select(sin, cos),
            cos: even.select(cos, -sin),
            sign: 1.0 - (quarters & 2).to_float(),
        }
    }
}

/// The arcsine of `x` clamped to -1..1.
pub fn asin(x: Expr) -> Expr {
    let steep = signed_as(FRAC_PI_2 - acos_near_one(x.abs()), x);
    x.abs().gt(0.5).select(steep, odd_series(x, &ASIN))
}

/// The arccosine of `x` clamped to -1..1.
pub fn acos(x: Expr) -> Expr {
    let angle = acos_near_one(x.abs());
    let steep = x.lt(0.0).select(PI - angle, angle);
    x.abs()
        .gt(0.5)
        .select(steep, FRAC_PI_2 - odd_series(x, &ASIN))
}

/// By the half-angle formula. Past 1 the root is 0, which is the clamp.
fn acos_near_one(x: Expr) -> Expr {
    odd_series((0.5 - x * 0.5).sqrt(), &ASIN) * 2.0
}

/// The arctangent.
pub fn atan(x: Expr) -> Expr {
    atan2(x, x.builder().of(1.0))
}

/// The angle of (`x`, `y`), in -π..=π. It is 0 at the origin, and π along -x.
pub fn atan2<'b>(y: Expr<'b>, x: Expr<'b>) -> Expr<'b> {
    let (rise, run) = (y.abs(), x.abs());
    let octant = odd_series(rise.min(run) / rise.max(run), &ATAN);
    let quadrant = rise.gt(run).select(FRAC_PI_2 - octant, octant);
    signed_as(x.lt(0.0).select(PI - quadrant, quadrant), y)
}
