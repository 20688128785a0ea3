//! Which instances a view can leave out.

use glam::Vec3;
use motes_ir::{CAMERA_PLANES, Drawing, Figure};

use super::cameras::planes;
use crate::{BatchData, Camera, Style, View};

/// How far the view is widened, as a share of its height. A renderer may draw what is thinner than
/// a pixel a little larger than it is.
const MARGIN: f32 = 0.02;

/// What a view sees, in the host's space.
pub(super) struct Frustum {
    eye: Vec3,
    /// Each an inward unit normal, and how far inside the eye is. There are none if nothing is culled.
    planes: Option<[(Vec3, f32); CAMERA_PLANES]>,
}

impl Frustum {
    pub fn new(view: &View) -> Self {
        let camera: &Camera = &view.camera;
        Self {
            eye: camera.position.into(),
            planes: view.culls.then(|| planes(camera, 1.0 + MARGIN)),
        }
    }

    /// False if all the `balls`, each a centre and a radius, lie outside one plane. Then so does
    /// everything between them. It stops as soon as it knows, which in view is mostly at the first.
    #[inline]
    pub fn may_see(&self, balls: impl IntoIterator<Item = ([f32; 3], f32)>) -> bool {
        let Some(planes) = &self.planes else {
            return true;
        };
        let mut outside = [true; CAMERA_PLANES];
        balls.into_iter().any(|(center, radius)| {
            let from_eye = Vec3::from(center) - self.eye;
            for (outside, (normal, inside)) in outside.iter_mut().zip(planes) {
                *outside &= normal.dot(from_eye) + inside < -radius;
            }
            !outside.contains(&true)
        })
    }

    /// Whether it may see any of what one instance's `drawing` has drawn. It keeps what has no known
    /// extent: points, sprites of an unknown aspect, and what a material may move.
    pub fn may_see_drawn(&self, data: BatchData, drawing: &Drawing, style: &Style) -> bool {
        let aspect = match drawing.figure {
            Figure::Sprite => super::data::aspect(drawing, style),
            Figure::Point => None,
            Figure::Strip(_) | Figure::Mesh => Some(1.0),
        };
        aspect
            .filter(|_| style.material.is_none())
            .is_none_or(|aspect| {
                self.may_see((0..data.len()).filter_map(|index| data.ball(index, style, aspect)))
            })
    }
}
