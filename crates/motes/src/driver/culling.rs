//! Which instances a view can leave out.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};
use motes_ir::{Drawing, Figure};

use super::cameras::planes;
use crate::{BatchData, Style, View};

/// How far the view is widened, as a share of its height. A renderer may draw what is thinner than
/// a pixel a little larger than it is.
const MARGIN: f32 = 0.02;

/// Four planes, one in each lane.
#[derive(Clone, Copy)]
struct Planes {
    /// The x, y and z of their inward unit normals.
    normals: [Vec4; 3],
    /// How far inside each the eye is.
    inside: Vec4,
}

impl Planes {
    fn new(planes: [(Vec3, f32); 4]) -> Self {
        let [a, b, c, d] = planes.map(|(normal, inside)| normal.extend(inside));
        let lanes = Mat4::from_cols(a, b, c, d).transpose();
        Self {
            normals: [lanes.x_axis, lanes.y_axis, lanes.z_axis],
            inside: lanes.w_axis,
        }
    }

    /// A bit for each plane that `ball` lies outside. Its centre is measured from the eye.
    #[inline]
    fn excluding(&self, ball: Vec4) -> u32 {
        let [x, y, z] = self.normals;
        let depths = x * ball.xxxx() + y * ball.yyyy() + z * ball.zzzz() + self.inside;
        depths.cmplt(-ball.wwww()).bitmask()
    }

    /// The normal and the depth of one plane, each in every lane.
    fn spread(&self, plane: usize) -> [Vec4; 4] {
        let [x, y, z] = self.normals;
        [x, y, z, self.inside].map(|lanes| Vec4::splat(lanes[plane]))
    }
}

/// What a view sees, in the host's space. A *ball* is a centre, and then a radius.
pub(super) struct Frustum {
    /// Its fourth component is 0.
    eye: Vec4,
    culls: bool,
    sides: Planes,
    /// The near and the far plane, twice.
    ends: Planes,
}

impl Frustum {
    pub fn new(view: &View) -> Self {
        let [near, far, sides @ ..] = planes(&view.camera, 1.0 + MARGIN);
        Self {
            eye: Vec3::from(view.camera.position).extend(0.0),
            culls: view.culls,
            sides: Planes::new(sides),
            ends: Planes::new([near, far, near, far]),
        }
    }

    /// The same for things that are drawn moved by `offset`.
    pub fn offset_by(mut self, offset: Vec3) -> Self {
        self.eye -= offset.extend(0.0);
        self
    }

    /// False if `ball` lies outside one plane.
    #[inline]
    pub fn may_see_ball(&self, ball: Vec4) -> bool {
        let ball = ball - self.eye;
        (self.sides.excluding(ball) == 0 && self.ends.excluding(ball) == 0) || !self.culls
    }

    /// A function that takes the x, y, z and radius of four balls, and gives a bit for each that
    /// [it may see](Self::may_see_ball).
    #[inline]
    pub fn for_four_balls(&self) -> impl Fn(&[Vec4; 4]) -> u32 {
        const ALL: u32 = 0b1111;
        let sides = [0, 1, 2, 3].map(|plane| self.sides.spread(plane));
        let ends = [0, 1].map(|plane| self.ends.spread(plane));
        let eye = [self.eye.xxxx(), self.eye.yyyy(), self.eye.zzzz()];
        move |&[x, y, z, radius]| {
            let (x, y, z) = (x - eye[0], y - eye[1], z - eye[2]);
            let exclude = |outside: u32, &[a, b, c, inside]: &[Vec4; 4]| {
                outside | (a * x + b * y + c * z + inside).cmplt(-radius).bitmask()
            };
            match sides.iter().fold(0, exclude) {
                _ if !self.culls => ALL,
                ALL => 0,
                outside => ends.iter().fold(outside, exclude) ^ ALL,
            }
        }
    }

    /// False if all the `balls` lie outside one plane. Then so does everything between them. It
    /// stops as soon as it knows, which in view is mostly at the first.
    #[inline]
    pub fn may_see(&self, balls: impl IntoIterator<Item = ([f32; 3], f32)>) -> bool {
        let mut excluding = u32::MAX;
        !self.culls
            || balls.into_iter().any(|(center, radius)| {
                let ball = Vec3::from(center).extend(radius) - self.eye;
                excluding &= self.sides.excluding(ball) | self.ends.excluding(ball) << 4;
                excluding == 0
            })
    }

    /// Whether it may see any of what one instance has drawn in `style`, at its [`known_aspect`].
    #[inline]
    pub fn may_see_drawn(&self, data: BatchData, style: &Style, aspect: Option<f32>) -> bool {
        aspect.is_none_or(|aspect| {
            self.may_see((0..data.len()).filter_map(|index| data.ball(index, style, aspect)))
        })
    }
}

/// The aspect of what `drawing` draws in `style`, unless its extent is unknown, as is that of points,
/// of sprites of an unknown aspect, and of what a material may move.
pub(super) fn known_aspect(drawing: &Drawing, style: &Style) -> Option<f32> {
    let aspect = match drawing.figure {
        Figure::Sprite => super::data::aspect(drawing, style),
        Figure::Point => None,
        Figure::Strip(_) | Figure::Mesh => Some(1.0),
    };
    aspect.filter(|_| style.material.is_none())
}
