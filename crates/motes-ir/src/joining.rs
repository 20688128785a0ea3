//! Makes a strip of a row of points.

use std::ops::Range;

use glam::Vec3;
use motes_core::StripPoint;

/// How a drawing's points become a strip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joining {
    /// Whether the points are the knots of a trail: oldest first, each with its share of the trail's
    /// seconds as `u`.
    pub is_trail: bool,
    /// The length that the picture covers each time, in the effect's units, if it repeats.
    pub tile: Option<f32>,
}

impl Joining {
    /// Gives each of `points` its `u`, and returns those that are drawn: none, or at least two.
    /// `scale` is the factor that their positions are drawn with.
    pub fn join(self, points: &mut [StripPoint], scale: f32) -> Range<usize> {
        let first = if self.is_trail { cut_tail(points) } else { 0 };
        let drawn = first..points.len();
        let points = &mut points[first..];
        if points.len() < 2 {
            return 0..0;
        }
        match (self.tile.map(|tile| tile * scale.abs()), self.is_trail) {
            (None, true) => {}
            (Some(tile), true) => {
                let length = measure(points);
                (points.iter_mut()).for_each(|point| point.u = share(length - point.u, tile));
            }
            (tile, false) => {
                let length = measure(points);
                let whole = tile.unwrap_or(length);
                (points.iter_mut()).for_each(|point| point.u = share(point.u, whole));
            }
        }
        drawn
    }
}

fn share(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// Sets each `u` to the distance from the first point, and returns the last.
fn measure(points: &mut [StripPoint]) -> f32 {
    let (mut last, mut length) = (Vec3::from(points[0].position), 0.0);
    for point in points {
        let step = last.distance(point.position.into());
        // One lost particle must not spoil the picture on the rest.
        length += if step.is_finite() { step } else { 0.0 };
        (last, point.u) = (point.position.into(), length);
    }
    length
}

/// Moves the last knot that is too old to where the trail ends, so that the end glides from knot to
/// knot. Returns the index of the first to draw.
fn cut_tail(knots: &mut [StripPoint]) -> usize {
    let too_old = knots.iter().take_while(|knot| knot.u >= 1.0).count();
    let first = too_old.saturating_sub(1);
    if let (1.., [end, next, ..]) = (too_old, &mut knots[first..]) {
        let [from, to] = [end.position, next.position].map(Vec3::from);
        end.position = (from + (to - from) * ((end.u - 1.0) / (end.u - next.u))).into();
        end.u = 1.0;
    }
    first
}
