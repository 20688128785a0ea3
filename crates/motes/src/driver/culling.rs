//! Which instances a view can leave out.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};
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
    /// The same again as x, y and z of the normals and the distances, for the four sides and then
    /// for the two ends.
    packed: [[Vec4; 4]; 2],
}

impl Frustum {
    pub fn new(view: &View) -> Self {
        let camera: &Camera = &view.camera;
        let planes = view.culls.then(|| planes(camera, 1.0 + MARGIN));
        let rows = (planes.unwrap_or_default()).map(|(normal, inside)| normal.extend(inside));
        let pack = |[a, b, c, d]: [usize; 4]| {
            let columns = Mat4::from_cols(rows[a], rows[b], rows[c], rows[d]).transpose();
            [0, 1, 2, 3].map(|index| columns.col(index))
        };
        Self {
            eye: camera.position.into(),
            planes,
            packed: [[2, 3, 4, 5], [0, 1, 0, 1]].map(pack),
        }
    }

    /// The same for things that are drawn moved by `offset`.
    pub fn offset_by(mut self, offset: Vec3) -> Self {
        self.eye -= offset;
        self
    }

    /// False if `ball`, a centre and then a radius, lies outside one plane.
    #[inline]
    pub fn may_see_ball(&self, ball: Vec4) -> bool {
        let ball = ball - self.eye.extend(0.0);
        self.packed.iter().all(|&[x, y, z, inside]| {
            let depths = x * ball.xxxx() + y * ball.yyyy() + z * ball.zzzz() + inside;
            !depths.cmplt(-ball.wwww()).any()
        })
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
