//! Planes, spheres, boxes and capsules: each is all that lies within some distance of a box.

use motes_ir::Expr;

use super::contact::{Parts, Way, approach};
use crate::flow::Flow;
use crate::vector::Vector;

/// The earlier of `first` and the contact with what is within `rounding` of a box.
pub fn meet<'b>(
    flow: &mut Flow<'b>,
    way: &Way<'b>,
    [low, high]: [Vector<'b>; 2],
    rounding: Expr<'b>,
    first: Parts<'b>,
) -> Parts<'b> {
    approach(flow, way, first, |point| {
        let away = point - point.zip(low, Expr::max).zip(high, Expr::min);
        let distance = away.length();

        // From inside, the way out is through the nearest face.
        let (below, above) = (low - point, point - high);
        let gaps = below.zip(above, Expr::max);
        let sides = below.zip(above, |below, above| below.gt(above).select(-1.0, 1.0));
        let ([x, y, _], gap) = (gaps.0, gaps.fold(Expr::max));
        let (by_y, by_x) = (y.equals(gap), x.equals(gap));
        let face = Vector([!by_y & by_x, by_y, !(by_y | by_x)]);
        let out = face.zip(sides, |is_nearest, side| is_nearest.select(side, 0.0));

        let is_outside = distance.gt(1e-18);
        let normal = (away / distance).or_else(is_outside, out);
        (is_outside.select(distance, gap) - rounding, normal)
    })
}
