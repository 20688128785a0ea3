//! From the world to pixels.

use glam::{DVec2, DVec3, UVec2, Vec3};
use motes::{Camera, Projection};

/// A camera, and the frame that it fills. Pixels count from the top left.
pub struct Lens {
    position: DVec3,
    right: DVec3,
    down: DVec3,
    forward: DVec3,
    near: f64,
    middle: DVec2,
    /// Pixels to a unit, at a depth of 1.
    zoom: f64,
    has_perspective: bool,
}

impl Lens {
    pub fn new(camera: &Camera, size: [u32; 2]) -> Self {
        let middle = UVec2::from(size).as_dvec2() / 2.0;
        Self {
            position: widened(camera.position),
            right: widened(camera.right),
            down: -widened(camera.up),
            forward: widened(camera.forward),
            near: camera.near.into(),
            middle,
            zoom: middle.y / f64::from(camera.half_height(1.0)),
            has_perspective: matches!(camera.projection, Projection::Perspective { .. }),
        }
    }

    pub fn depth(&self, point: DVec3) -> f64 {
        (point - self.position).dot(self.forward)
    }

    /// The way that the camera looks to see `point`.
    pub fn sight(&self, point: DVec3) -> DVec3 {
        match self.has_perspective {
            true => point - self.position,
            false => self.forward,
        }
    }

    /// Pixels to a unit at `depth`.
    pub fn zoom(&self, depth: f64) -> f64 {
        match self.has_perspective {
            true => self.zoom / depth.max(self.near),
            false => self.zoom,
        }
    }

    /// The pixel of `point`, unless it is behind the camera or not finite.
    pub fn point(&self, point: DVec3) -> Option<DVec2> {
        (self.depth(point) >= self.near && point.is_finite()).then(|| self.project(point))
    }

    /// The part of a line that is in front of the camera.
    pub fn line(&self, ends: [DVec3; 2]) -> Option<[DVec2; 2]> {
        let [a, b] = ends.map(|end| self.depth(end) - self.near);
        let cut = || ends[0].lerp(ends[1], a / (a - b));
        let seen = match (a >= 0.0, b >= 0.0) {
            (true, true) => ends,
            (true, false) => [ends[0], cut()],
            (false, true) => [cut(), ends[1]],
            (false, false) => return None,
        };
        let pixels = seen.map(|end| self.project(end));
        pixels.iter().all(|end| end.is_finite()).then_some(pixels)
    }

    /// The corners of the part of a quad that is in front of the camera.
    pub fn polygon(&self, quad: [DVec3; 4]) -> Vec<DVec2> {
        let sides = (0..4).filter_map(|side| self.line([quad[side], quad[(side + 1) % 4]]));
        let mut corners = Vec::with_capacity(8);
        corners.extend(sides.flatten());
        corners.dedup();
        corners
    }

    fn project(&self, point: DVec3) -> DVec2 {
        let offset = point - self.position;
        let across = DVec2::new(offset.dot(self.right), offset.dot(self.down));
        self.middle + across * self.zoom(self.depth(point))
    }
}

pub fn widened(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}
