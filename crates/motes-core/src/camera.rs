use glam::Vec3;

/// A point of view, in the host's axes and units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is.
    pub position: [f32; 3],
    /// The unit vector into the screen.
    pub forward: [f32; 3],
    /// The unit vector up the screen.
    pub up: [f32; 3],
    /// The unit vector to the right of the screen. Negate it in a left-handed world.
    pub right: [f32; 3],
    /// How much it sees from bottom to top.
    pub projection: Projection,
    /// The view's width over its height.
    pub aspect: f32,
    /// The least depth that it sees.
    pub near: f32,
    /// The greatest depth that it sees.
    pub far: f32,
}

/// How a [`Camera`] maps space to the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// The angle from the bottom of the view to its top, in radians.
        fov: f32,
    },
    /// Depth does not change size.
    Orthographic {
        /// The distance from the bottom of the view to its top.
        height: f32,
    },
}

/// Stands for no limit on depth, and stays finite through a change of units.
const UNLIMITED: f32 = 1e30;

impl Camera {
    /// A perspective camera at `eye`, with +y up. `fov` is vertical, in radians. It sees from a
    /// depth of 0.01 on.
    pub fn perspective(eye: [f32; 3], target: [f32; 3], fov: f32, aspect: f32) -> Self {
        Self {
            projection: Projection::Perspective { fov },
            near: 0.01,
            ..Self::orthographic(eye, target, 1.0, aspect)
        }
    }

    /// An orthographic camera at `eye`, with +y up, that sees `height` units from bottom to top,
    /// at any depth.
    pub fn orthographic(eye: [f32; 3], target: [f32; 3], height: f32, aspect: f32) -> Self {
        let forward = (Vec3::from(target) - Vec3::from(eye)).normalize_or(Vec3::NEG_Z);
        let unrolled = Self {
            position: eye,
            forward: forward.into(),
            up: Vec3::Y.into(),
            right: Vec3::X.into(),
            projection: Projection::Orthographic { height },
            aspect,
            near: -UNLIMITED,
            far: UNLIMITED,
        };
        unrolled.with_up(Vec3::Y.into())
    }

    /// The camera of a 2D game whose screen runs from (0, 0) at the top left to (`width`,
    /// `height`).
    pub fn screen(width: f32, height: f32) -> Self {
        let [x, y] = [width / 2.0, height / 2.0];
        Self::orthographic([x, y, 0.0], [x, y, 1.0], height, width / height)
            .with_up(Vec3::NEG_Y.into())
    }

    /// The same camera, rolled so that `up` points up the screen, in a right-handed world.
    #[must_use]
    pub fn with_up(self, up: [f32; 3]) -> Self {
        let forward = Vec3::from(self.forward);
        let right = forward.cross(up.into()).try_normalize();
        let right = right.or_else(|| Vec3::X.reject_from(forward).try_normalize());
        let right = right.unwrap_or(Vec3::Y);
        Self {
            right: right.into(),
            up: right.cross(forward).into(),
            ..self
        }
    }

    /// How far `point` is in front of the camera.
    #[inline]
    pub fn depth(&self, point: [f32; 3]) -> f32 {
        (Vec3::from(point) - Vec3::from(self.position)).dot(self.forward.into())
    }

    /// The way from the eye to `point`, of any length.
    #[inline]
    pub(crate) fn sight(&self, point: Vec3) -> Vec3 {
        match self.projection {
            Projection::Perspective { .. } => point - Vec3::from(self.position),
            Projection::Orthographic { .. } => self.forward.into(),
        }
    }

    /// Half of the distance from the bottom of the view to its top, at `depth`.
    pub fn half_height(&self, depth: f32) -> f32 {
        match self.projection {
            // Effects can ask what a camera sees, so this must not be the platform's tangent.
            Projection::Perspective { fov } => depth * libm::tanf(fov / 2.0),
            Projection::Orthographic { height } => height / 2.0,
        }
    }
}
