//! The points of a strip, as a camera sees them.

use glam::{DVec3, Vec3};

use crate::{Camera, Projection, Strips};

pub(super) fn widen(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

/// From 0 to 1, how nearly end-on something is of which this share of the length is seen. It is 0
/// until 45° from the line of sight.
pub(super) fn end_on(seen_share: f64) -> f64 {
    (1.0 - 2.0 * seen_share * seen_share).max(0.0)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub index: usize,
    pub position: DVec3,
    pub width: f64,
    /// The unit vector along which the camera looks at it.
    pub sight: DVec3,
    /// What turns an [`Eye::offset`] into a length beside this node.
    pub distance: f64,
}

impl Node {
    pub fn new(strips: &Strips, index: usize, eye: &Eye) -> Self {
        let point = &strips.points[index];
        let position = widen(point.position);
        let (sight, distance) = match eye.position {
            Some(eye) => (position - eye).normalize_and_length(),
            None => (eye.forward, 1.0),
        };
        Self {
            index,
            position,
            width: (point.width * strips.shape(index).stretch[0]).abs().into(),
            sight,
            distance,
        }
    }
}

pub(super) struct Eye {
    /// `None` if the camera is orthographic.
    position: Option<DVec3>,
    forward: DVec3,
    pub up: DVec3,
    /// −1 in a left-handed world.
    handedness: f64,
}

impl Eye {
    pub fn new(camera: &Camera) -> Self {
        let [position, right, up, forward] =
            [camera.position, camera.right, camera.up, camera.forward].map(widen);
        let perspective = matches!(camera.projection, Projection::Perspective { .. });
        Self {
            position: perspective.then_some(position),
            forward: forward.normalize_or(DVec3::NEG_Z),
            up: up.normalize_or(DVec3::Y),
            handedness: forward.cross(up).dot(right).signum(),
        }
    }

    /// Where `to` is seen, from where `from` is seen, at a [`Node::distance`] of 1.
    pub fn offset(&self, from: &Node, to: &Node) -> DVec3 {
        match self.position {
            Some(_) => to.sight - from.sight,
            None => (to.position - from.position).reject_from_normalized(self.forward),
        }
    }

    /// The way to the top of the picture on a segment. It is square to the sight of both ends.
    pub fn top(&self, from: &Node, to: &Node) -> DVec3 {
        let top = (to.position - from.position).cross(from.sight) * self.handedness;
        top.try_normalize()
            .unwrap_or_else(|| from.sight.any_orthonormal_vector())
    }

    /// The way that a strip is seen to run at `node`, given the way to its top.
    pub fn onward(&self, node: &Node, top: DVec3) -> DVec3 {
        node.sight.cross(top) * self.handedness
    }
}
