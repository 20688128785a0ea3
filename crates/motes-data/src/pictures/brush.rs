//! The strokes that the textures are made of.

use std::f32::consts::TAU;

/// The width of a texel. A picture runs from −1 to 1.
pub(super) const TEXEL: f32 = 2.0 / super::CELL as f32;

/// The radius of the largest sharp circle whose edge fades out inside the picture.
pub(super) const RIM: f32 = 1.0 - 1.5 * TEXEL;

/// A place in a picture: x runs right and y up, each from −1 to 1.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn radius(self) -> f32 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// The angle from straight up, in turns from 0 to 1.
    pub fn turns(self) -> f32 {
        0.5 - libm::atan2f(self.x, -self.y) / TAU
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }

    /// This point as seen from `(x, y)`.
    pub fn relative_to(self, x: f32, y: f32) -> Self {
        Self::new(self.x - x, self.y - y)
    }

    /// This point with the diagonals as its axes.
    pub fn diagonal(self) -> Self {
        Self::new(self.x - self.y, self.x + self.y).scaled(std::f32::consts::FRAC_1_SQRT_2)
    }

    /// Reflects what lies on the side of a mirror through the centre that the unit vector
    /// `(x, y)` points to. A few mirrors make a kaleidoscope.
    pub fn mirrored(self, x: f32, y: f32) -> Self {
        let depth = 2.0 * (self.x * x + self.y * y).max(0.0);
        self.relative_to(depth * x, depth * y)
    }

    /// The distance to the segment between two points.
    pub fn distance_to(self, [ax, ay]: [f32; 2], [bx, by]: [f32; 2]) -> f32 {
        let (p, dx, dy) = (self.relative_to(ax, ay), bx - ax, by - ay);
        let along = ((p.x * dx + p.y * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
        p.relative_to(along * dx, along * dy).radius()
    }
}

/// Eases from 0 at `from` to 1 at `to`, which may be the smaller.
pub(super) fn ease(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The coverage of a texel whose centre lies `distance` outside a sharp edge.
pub(super) fn fill(distance: f32) -> f32 {
    ease(TEXEL, -TEXEL, distance)
}

/// A bell that is 1 at `x = 0` and comes smoothly to 0 at `x = ±reach`.
pub(super) fn bell(x: f32, reach: f32) -> f32 {
    let t = (1.0 - x * x / (reach * reach)).max(0.0);
    t * t * t
}

/// Like [`bell`], but with a bright core, half gone at about `x = ±core`, and a long skirt.
pub(super) fn glow(x: f32, core: f32, reach: f32) -> f32 {
    bell(x, reach) / (1.0 + x * x / (core * core))
}

/// Two rays along the axes, that thin and fade towards their tips.
pub(super) fn cross(p: Point, length: f32, width: f32) -> f32 {
    let ray = |along: f32, across: f32| {
        let left = (1.0 - along.abs() / length).max(0.0);
        left * bell(across, 2.0 * TEXEL + width * left * left)
    };
    over(ray(p.x, p.y), ray(p.y, p.x))
}

/// The opacity of one layer over another.
pub(super) fn over(a: f32, b: f32) -> f32 {
    a + b - a * b
}
