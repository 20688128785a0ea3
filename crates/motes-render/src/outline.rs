//! The pixels that a sprite covers, and where on the sprite each one lies.

use glam::{DVec2, DVec3};
use motes_simd::Lanes;

use crate::view::{Projected, View};
use crate::wide::Wide;

/// A sprite or a strip is drawn at least this many pixels thick, and dimmed to keep its light.
pub(crate) const LEAST_PIXELS: f64 = 2.0;
/// Perspective within a sprite is ignored if it would move no point by more pixels than this.
const FLAT_PIXELS: f64 = 0.1;
/// Turns a distance in pixels into coverage that is all or nothing.
const HARD: f64 = 1e4;
/// Settles ties where a hard edge runs through pixel centres.
const NUDGE: DVec2 = DVec2::new(1.0 / 256.0, 1.0 / 384.0);

/// A linear function of a pixel's column and row, counted from an [`Outline`]'s top left.
#[derive(Clone, Copy)]
pub(crate) struct Gradient {
    pub per_column: f32,
    pub per_row: f32,
    pub start: f32,
}

impl Gradient {
    #[inline(always)]
    pub fn along<V: Lanes>(&self, columns: Wide<V>, row: f32) -> Wide<V> {
        columns * self.per_column + (self.per_row * row + self.start)
    }

    #[inline(always)]
    pub fn within<V: Lanes>(&self, columns: Wide<V>, rows: Wide<V>) -> Wide<V> {
        columns * self.per_column + (rows * self.per_row + self.start)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Outline {
    /// The first column and row.
    pub origin: [u16; 2],
    /// The number of columns and rows.
    pub size: [u16; 2],
    /// The coverage by the left, right, top and bottom edges, before it is clamped.
    pub edges: [Gradient; 4],
    /// The place on the sprite, from 0 to 1, times `divisor`.
    pub place: [Gradient; 2],
    /// Absent where it is 1 throughout.
    pub divisor: Option<Gradient>,
}

/// How a pair of opposite edges is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edge {
    /// Fading over one pixel.
    Smooth,
    /// Cut off: this many pixels out, if the sprite is flat.
    Hard(f64),
}

/// A sprite on the screen, before its edges are chosen.
pub(crate) struct Shape {
    quad: Projected,
    /// Whether it is a parallelogram, in which case `quad` is in plain pixels.
    pub flat: bool,
    /// The pixels between its left and right edges, and its top and bottom, at its centre.
    pub thickness: [f64; 2],
    /// The lesser of those before it was widened.
    pub true_thickness: f64,
    /// Its true area over that which is drawn.
    pub dimming: f64,
}

impl Shape {
    /// `None` if it has no area. With `pixel_art`, a thickness of one pixel is left as it is.
    #[inline(always)]
    pub fn new(mut quad: Projected, pixel_art: bool) -> Option<Self> {
        let (weight, tilt) = (quad.center.z, quad.across.z.abs() + quad.down.z.abs());
        if tilt >= 2.0 * weight {
            // It reaches behind the eye, so it has no size on the screen.
            let large = f64::INFINITY;
            return Some(Self {
                quad,
                flat: false,
                thickness: [large; 2],
                true_thickness: large,
                dimming: 1.0,
            });
        }
        let per_weight = weight.recip();
        let center = quad.center.truncate() * per_weight;
        let seen = |side: DVec3| (side.truncate() - center * side.z) * per_weight;
        let (mut across, mut down) = (seen(quad.across), seen(quad.down));
        let area = across.perp_dot(down).abs();
        let lengths = [across.length(), down.length()];
        if !(area > 0.0 && area.is_finite()) {
            return None;
        }
        let flat = (lengths[0] + lengths[1]) * tilt * per_weight <= 4.0 * FLAT_PIXELS;
        let mut thickness = [area / lengths[1], area / lengths[0]];
        let (true_thickness, mut dimming) = (thickness[0].min(thickness[1]), 1.0);
        if true_thickness < LEAST_PIXELS && !(pixel_art && fills_a_pixel(true_thickness)) {
            let drawn_area = match lengths[0] >= lengths[1] {
                true => widen(&mut across, &mut down, lengths[0]),
                false => widen(&mut down, &mut across, lengths[1]),
            };
            thickness = [drawn_area / down.length(), drawn_area / across.length()];
            dimming = area / drawn_area;
        }
        let slope = if flat { 0.0 } else { per_weight };
        let side = |seen: DVec2, tilt: f64| (seen + center * (tilt * slope)).extend(tilt * slope);
        let scale = if flat { 1.0 } else { weight };
        quad.center = center.extend(1.0) * scale;
        quad.across = side(across, quad.across.z) * scale;
        quad.down = side(down, quad.down.z) * scale;
        Some(Self {
            quad,
            flat,
            thickness,
            true_thickness,
            dimming,
        })
    }

    /// `None` if it covers no pixel of the view.
    #[inline(always)]
    pub fn outline(&self, edges: [Edge; 2], view: &View) -> Option<Outline> {
        let Projected {
            center,
            across,
            down,
            ..
        } = self.quad;
        // The rows of the inverse of the matrix that takes (u, v, 1) to the screen.
        let corner = center - (across + down) / 2.0;
        let normal = across.cross(down);
        let scale = normal.dot(corner).recip();
        let (u, v, divisor) = (
            down.cross(corner) * scale,
            corner.cross(across) * scale,
            normal * scale,
        );
        // For an edge where `row` is 0: how far out it reaches, and the slope of its coverage.
        let fade = |row: DVec3, axis: usize| match edges[axis] {
            // The width of a pixel across the edge. Any other would make diagonal edges shimmer.
            Edge::Smooth => {
                let width = row.x.abs() + row.y.abs();
                (width / 2.0, width.recip())
            }
            Edge::Hard(reach) if self.flat => {
                (reach / self.thickness[axis], HARD * self.thickness[axis])
            }
            Edge::Hard(_) => (0.0, HARD * row.truncate().length_recip()),
        };
        let fades = [fade(u, 0), fade(v, 1)];
        let [least, greatest] = if self.flat {
            let half = across.truncate().abs() * (0.5 + fades[0].0)
                + down.truncate().abs() * (0.5 + fades[1].0);
            [center.truncate() - half, center.truncate() + half]
        } else {
            let [least, greatest] = self.quad.bounds_beyond(view.near);
            [least - 2.0, greatest + 2.0]
        };
        let sample = if edges[0] == Edge::Hard(0.0) {
            NUDGE + 0.5
        } else {
            DVec2::splat(0.5)
        };
        let origin = (least - sample).ceil().max(DVec2::ZERO);
        let size = (greatest - sample).ceil().min(view.size) - origin;
        if !(size.x > 0.0 && size.y > 0.0) {
            return None;
        }

        let first = (origin + sample).extend(1.0);
        let gradient = |row: DVec3| Gradient {
            per_column: row.x as f32,
            per_row: row.y as f32,
            start: row.dot(first) as f32,
        };
        let edge =
            |row: DVec3, (reach, slope): (f64, f64)| gradient((row + DVec3::Z * reach) * slope);
        let (right, bottom) = (divisor - u, divisor - v);
        let far_fades = if self.flat {
            fades
        } else {
            [fade(right, 0), fade(bottom, 1)]
        };
        (scale.is_finite() && first.is_finite()).then(|| Outline {
            origin: [origin.x as u16, origin.y as u16],
            size: [size.x as u16, size.y as u16],
            edges: [
                edge(u, fades[0]),
                edge(right, far_fades[0]),
                edge(v, fades[1]),
                edge(bottom, far_fades[1]),
            ],
            place: [gradient(u), gradient(v)],
            divisor: (!self.flat).then(|| gradient(divisor)),
        })
    }
}

/// Whether a thickness is a pixel or more, allowing for rounding.
pub(crate) fn fills_a_pixel(thickness: f64) -> bool {
    thickness > 0.999
}

/// Makes a parallelogram thick enough, and gives its new area. It grows at right angles to its
/// long side, since one that is seen edge-on would otherwise grow longer too.
#[inline(always)]
fn widen(long: &mut DVec2, short: &mut DVec2, length: f64) -> f64 {
    let heading = *long / length;
    let thickness = heading.perp_dot(*short);
    let (length, wider) = (length.max(LEAST_PIXELS), thickness.abs().max(LEAST_PIXELS));
    *long = heading * length;
    *short += heading.perp() * (wider.copysign(thickness) - thickness);
    length * wider
}
