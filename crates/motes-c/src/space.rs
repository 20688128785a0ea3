//! Places, transforms and cameras.

use motes::{Camera, Projection, Transform};

/// A point or a direction, in the host's axes and units.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl From<MotesVec3> for [f32; 3] {
    fn from(MotesVec3 { x, y, z }: MotesVec3) -> Self {
        [x, y, z]
    }
}

impl From<[f32; 3]> for MotesVec3 {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

/// A scale, then a turn, then a move.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesTransform {
    pub position: MotesVec3,
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    pub scale: MotesVec3,
}

impl From<MotesTransform> for Transform {
    fn from(it: MotesTransform) -> Self {
        Self::at(it.position)
            .with_rotation(it.rotation)
            .with_scale(it.scale)
    }
}

impl From<Transform> for MotesTransform {
    fn from(it: Transform) -> Self {
        Self {
            position: it.position.into(),
            rotation: it.rotation,
            scale: it.scale.into(),
        }
    }
}

/// The transform that only moves to this position.
#[unsafe(no_mangle)]
pub extern "C" fn motes_at(x: f32, y: f32, z: f32) -> MotesTransform {
    Transform::at([x, y, z]).into()
}

/// A point of view.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesCamera {
    pub position: MotesVec3,
    /// The unit vector into the screen.
    pub forward: MotesVec3,
    /// The unit vector up the screen.
    pub up: MotesVec3,
    /// The unit vector to the right of the screen.
    pub right: MotesVec3,
    /// The angle from the bottom of the view to its top, in radians; or 0 if it is orthographic.
    pub fov: f32,
    /// If it is orthographic, the distance from the bottom of the view to its top.
    pub height: f32,
    /// The view's width over its height.
    pub aspect: f32,
    /// The least depth that it sees.
    pub near_depth: f32,
    /// The greatest depth that it sees.
    pub far_depth: f32,
}

impl From<MotesCamera> for Camera {
    fn from(it: MotesCamera) -> Self {
        let mut camera = Self::screen(1.0, 1.0);
        [camera.position, camera.forward, camera.up, camera.right] =
            [it.position, it.forward, it.up, it.right].map(Into::into);
        camera.projection = match it.fov {
            0.0 => Projection::Orthographic { height: it.height },
            fov => Projection::Perspective { fov },
        };
        (camera.aspect, camera.near, camera.far) = (it.aspect, it.near_depth, it.far_depth);
        camera
    }
}

impl From<Camera> for MotesCamera {
    fn from(it: Camera) -> Self {
        Self {
            position: it.position.into(),
            forward: it.forward.into(),
            up: it.up.into(),
            right: it.right.into(),
            fov: if let Projection::Perspective { fov } = it.projection {
                fov
            } else {
                0.0
            },
            height: 2.0 * it.half_height(0.0),
            aspect: it.aspect,
            near_depth: it.near,
            far_depth: it.far,
        }
    }
}

/// A camera in a right-handed world with +y up. `fov` is vertical, in radians.
#[unsafe(no_mangle)]
pub extern "C" fn motes_camera_perspective(
    eye: MotesVec3,
    target: MotesVec3,
    fov: f32,
    aspect: f32,
) -> MotesCamera {
    Camera::perspective(eye.into(), target.into(), fov, aspect).into()
}

/// The same, but orthographic: it sees `height` units from bottom to top.
#[unsafe(no_mangle)]
pub extern "C" fn motes_camera_orthographic(
    eye: MotesVec3,
    target: MotesVec3,
    height: f32,
    aspect: f32,
) -> MotesCamera {
    Camera::orthographic(eye.into(), target.into(), height, aspect).into()
}

/// The camera of a 2D game whose screen runs from (0, 0) at the top left to (`width`, `height`).
#[unsafe(no_mangle)]
pub extern "C" fn motes_camera_screen(width: f32, height: f32) -> MotesCamera {
    Camera::screen(width, height).into()
}
