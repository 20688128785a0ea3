//! From the world to the screen. This is in `f64`, so that no finite sprite overflows.

use glam::{DMat3, DVec2, DVec3, Vec3};
use motes_core::{Camera, Projection, Quad};

use crate::error::{Error, require};

/// A camera and the frame that it fills.
pub struct View {
    /// As it was given.
    pub camera: Camera,
    /// In pixels.
    pub size: DVec2,
    /// The least depth that is seen. In perspective it is above 0.
    pub near: f64,
    /// The greatest depth that is seen.
    pub far: f64,
    perspective: bool,
    /// The height of a pixel in the world, at a depth of 1.
    pixel_height: f64,
    /// From an offset in the world to pixels right of and below the centre at a depth of 1, and
    /// depth.
    to_screen: DMat3,
}

/// A sprite's rectangle in homogeneous pixels: a point (x, y, z) is seen at (x / z, y / z).
pub(crate) struct Projected {
    pub center: DVec3,
    pub across: DVec3,
    pub down: DVec3,
    /// The depth of the centre, and how much it grows along `across` and `down`.
    pub depth: [f64; 3],
}

/// A place in homogeneous pixels, and its depth.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seen {
    pub pixel: DVec3,
    pub depth: f64,
}

impl View {
    /// Checks the camera. `size` is in pixels.
    pub fn new(camera: &Camera, size: [u32; 2]) -> Result<Self, Error> {
        let [position, right, up, forward] =
            [camera.position, camera.right, camera.up, camera.forward].map(widen);
        let half_height = f64::from(camera.half_height(1.0));
        let positive = |value: f64| value > 0.0 && value.is_finite();
        let volume = right.cross(up).dot(forward).abs();
        require(position.is_finite(), "the camera's position", "finite")?;
        require(
            positive(volume),
            "the camera's axes",
            "finite and at right angles",
        )?;
        require(
            positive(camera.aspect.into()),
            "the camera's aspect",
            "finite and above 0",
        )?;
        require(
            camera.near < camera.far,
            "the camera's near depth",
            "less than its far depth",
        )?;
        let perspective = match camera.projection {
            Projection::Perspective { fov } => {
                let valid = fov < std::f32::consts::PI && fov > 0.0 && positive(half_height);
                require(valid, "the camera's field of view", "between 0° and 180°")?;
                true
            }
            _ => {
                require(
                    positive(half_height),
                    "the camera's height",
                    "finite and above 0",
                )?;
                false
            }
        };
        let size = DVec2::from(size.map(f64::from));
        let scale = size / 2.0 / DVec2::new(half_height * f64::from(camera.aspect), half_height);
        let near = f64::from(camera.near);
        Ok(Self {
            camera: *camera,
            size,
            near: if perspective { near.max(1e-9) } else { near },
            far: camera.far.into(),
            perspective,
            pixel_height: scale.y.recip(),
            to_screen: DMat3::from_cols(right * scale.x, up * -scale.y, forward).transpose(),
        })
    }

    #[inline]
    pub(crate) fn see(&self, position: DVec3) -> Seen {
        let seen = self.to_screen * (position - widen(self.camera.position));
        let weight = if self.perspective { seen.z } else { 1.0 };
        Seen {
            pixel: (seen.truncate() + self.size / 2.0 * weight).extend(weight),
            depth: seen.z,
        }
    }

    /// The way in which the camera looks at a position, of any length.
    pub fn sight(&self, position: DVec3) -> DVec3 {
        match self.perspective {
            true => position - widen(self.camera.position),
            false => widen(self.camera.forward),
        }
    }

    /// The height of a pixel in the world, at a depth.
    pub fn pixel_height(&self, depth: f64) -> f64 {
        match self.perspective {
            true => self.pixel_height * depth.max(self.near),
            false => self.pixel_height,
        }
    }

    #[inline]
    pub(crate) fn project(&self, quad: &Quad) -> Projected {
        let (across, down) = (widen(quad.across), widen(quad.down));
        let center = widen(quad.corner) + (across + down) / 2.0 - widen(self.camera.position);
        let (center, across, down) = (
            self.to_screen * center,
            self.to_screen * across,
            self.to_screen * down,
        );
        let homogeneous = |seen: DVec3, orthographic_weight: f64| {
            let weight = if self.perspective {
                seen.z
            } else {
                orthographic_weight
            };
            (seen.truncate() + self.size / 2.0 * weight).extend(weight)
        };
        Projected {
            center: homogeneous(center, 1.0),
            across: homogeneous(across, 0.0),
            down: homogeneous(down, 0.0),
            depth: [center.z, across.z, down.z],
        }
    }
}

#[inline]
pub(crate) fn widen(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

impl Projected {
    /// The least and the greatest depth.
    #[inline]
    pub fn depth_range(&self) -> [f64; 2] {
        let [center, across, down] = self.depth;
        let reach = (across.abs() + down.abs()) / 2.0;
        [center - reach, center + reach]
    }

    /// The least and greatest pixel coordinates of the part that is not nearer than `near`.
    pub fn bounds_beyond(&self, near: f64) -> [DVec2; 2] {
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[u, v]| {
            let clearance = self.depth[0] + self.depth[1] * u + self.depth[2] * v - near;
            (self.center + self.across * u + self.down * v, clearance)
        });
        let [mut least, mut greatest] = [DVec2::INFINITY, DVec2::NEG_INFINITY];
        let mut include = |point: DVec3| {
            let seen = point.truncate() / point.z.max(near);
            [least, greatest] = [least.min(seen), greatest.max(seen)];
        };
        for (index, &(corner, clearance)) in corners.iter().enumerate() {
            let (next, next_clearance) = corners[(index + 1) % 4];
            if clearance >= 0.0 {
                include(corner);
            }
            if (clearance >= 0.0) != (next_clearance >= 0.0) {
                include(corner.lerp(next, clearance / (clearance - next_clearance)));
            }
        }
        [least, greatest]
    }
}
