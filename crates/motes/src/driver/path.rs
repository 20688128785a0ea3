//! The way that an instance travels during an update.

use std::array;

use glam::Vec3;
use motes_ir::Pose;

use super::stride::Stride;

/// From where the last update left an instance to where the host wants it, in the effect's space.
/// The two rotations are in one hemisphere, so that mixing them takes the short way round.
#[derive(Clone, Copy)]
pub(crate) struct Path {
    pub from: Pose,
    pub to: Pose,
    /// Whether it has skipped some of the way since its last step.
    pub teleported: bool,
    pub stride: Stride,
}

impl Path {
    pub fn at(pose: Pose) -> Self {
        Self {
            from: pose,
            to: pose,
            teleported: false,
            stride: Stride::at(pose),
        }
    }

    /// The pose at `fraction` of the short way from one to another.
    pub fn between(from: Pose, to: Pose, fraction: f64) -> Pose {
        let mut path = Self::at(from);
        path.head_for(to);
        path.along(fraction)
    }

    pub fn head_for(&mut self, mut pose: Pose) {
        if dot(pose.rotation, self.from.rotation) < 0.0 {
            pose.rotation = pose.rotation.map(|component| -component);
        }
        self.to = pose;
    }

    /// Leaves no way to travel, or to draw it along.
    pub fn arrive(&mut self) {
        self.teleported |= self.from != self.to;
        self.from = self.to;
        self.stride.jump(self.to);
    }

    pub fn shift(&mut self, offset: Vec3) {
        for pose in [&mut self.from, &mut self.to] {
            pose.position = (Vec3::from(pose.position) + offset).into();
        }
        self.stride.shift(offset);
    }

    /// The pose at `fraction` of the way.
    pub fn along(&self, fraction: f64) -> Pose {
        let (from, to) = (&self.from, &self.to);
        let turned = (from.rotation != to.rotation)
            .then(|| normalized(mix(from.rotation, to.rotation, fraction)));
        Pose {
            position: mix(from.position, to.position, fraction),
            rotation: turned.flatten().unwrap_or(to.rotation),
            scale: mix(from.scale, to.scale, fraction),
        }
    }
}

/// The quaternion scaled to a length of 1, unless it is zero.
pub(crate) fn normalized(quaternion: [f32; 4]) -> Option<[f32; 4]> {
    let length = dot(quaternion, quaternion).sqrt();
    (length > 0.0).then(|| quaternion.map(|component| (f64::from(component) / length) as f32))
}

fn dot(a: [f32; 4], b: [f32; 4]) -> f64 {
    (0..4).map(|i| f64::from(a[i]) * f64::from(b[i])).sum()
}

fn mix<const N: usize>(from: [f32; N], to: [f32; N], fraction: f64) -> [f32; N] {
    let (from, to) = (from.map(f64::from), to.map(f64::from));
    array::from_fn(|i| (from[i] + (to[i] - from[i]) * fraction) as f32)
}
