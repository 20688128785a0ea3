//! The host's cameras, as an effect sees them.

use glam::Vec3;
use motes_ir::time::FOREVER;
use motes_ir::{CAMERA_PLANES, TRUE, Viewpoint};

use crate::error::finite;
use crate::units::Conversion;
use crate::{Camera, Error, Result};

/// The read-only data when there is no camera.
pub(super) const NO_CAMERAS: &[u32] = &[0];

/// Refuses a camera with a number that is not finite. `near` and `far` may be infinite.
pub(crate) fn require_finite_camera(camera: &Camera) -> Result<()> {
    finite("a camera's position", camera.position)?;
    for axis in [camera.forward, camera.up, camera.right] {
        finite("a camera's direction", axis)?;
    }
    finite("a camera's projection", [camera.half_height(1.0)])?;
    finite("a camera's aspect", [camera.aspect])?;
    if camera.near.is_nan() || camera.far.is_nan() {
        return Err(Error::invalid("a camera's depths must not be NaN"));
    }
    Ok(())
}

/// Some cameras, in one effect's space.
#[derive(Default)]
pub(super) struct Cameras {
    viewpoints: Vec<Viewpoint>,
    /// For [`Context::data`](motes_ir::Context::data).
    pub data: Vec<u32>,
}

impl Cameras {
    pub fn set(&mut self, cameras: &[Camera], conversion: &Conversion) {
        self.viewpoints.clear();
        self.data.clear();
        self.data.push(cameras.len() as u32);
        for camera in cameras {
            let position = conversion.point_to_effect(camera.position);
            self.viewpoints.push(Viewpoint {
                valid: TRUE,
                position: position.into(),
                forward: conversion.direction_to_effect(camera.forward).into(),
                up: conversion.direction_to_effect(camera.up).into(),
                host_forward: camera.forward,
            });
            for (normal, distance) in planes(camera, 1.0) {
                let normal = conversion.direction_to_effect(normal);
                let offset = conversion.length_to_effect(distance) - normal.dot(position);
                self.data
                    .extend([normal.x, normal.y, normal.z, offset].map(f32::to_bits));
            }
        }
    }

    /// The first of the cameras nearest to `point`, or one that is not valid.
    pub fn nearest(&self, point: [f32; 3]) -> Viewpoint {
        let distance =
            |camera: &Viewpoint| Vec3::from(camera.position).distance_squared(point.into());
        let nearest = (self.viewpoints.iter()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.copied().unwrap_or_default()
    }
}

/// For each plane around what `camera` sees, made `wider` by a factor: its inward unit normal, and
/// how far inside it the camera is.
pub(super) fn planes(camera: &Camera, wider: f32) -> [(Vec3, f32); CAMERA_PLANES] {
    let [forward, up, right] = [camera.forward, camera.up, camera.right].map(Vec3::from);
    let half_height = camera.half_height(0.0);
    let slope = camera.half_height(1.0) - half_height;
    let side = |outward: Vec3, width: f32| {
        let length = (1.0 + (slope * width) * (slope * width)).sqrt();
        let normal = (forward * (slope * width) - outward) / length;
        (normal, half_height * width / length)
    };
    [
        (forward, -camera.near.clamp(-FOREVER, FOREVER)),
        (-forward, camera.far.clamp(-FOREVER, FOREVER)),
        side(up, wider),
        side(-up, wider),
        side(right, camera.aspect * wider),
        side(-right, camera.aspect * wider),
    ]
}
