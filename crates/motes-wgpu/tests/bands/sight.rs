//! What triangles show at a place.

use glam::{DVec2, Vec2, Vec3};
use motes_core::Camera;

use crate::batch::{Triangle, Vertex};

pub fn front() -> Camera {
    Camera::orthographic([0.0, 0.0, 30.0], [0.0; 3], 20.0, 1.0)
}

/// Where a position is seen on the plane through the origin that faces the camera.
pub fn seen(camera: &Camera, position: [f32; 3]) -> Vec2 {
    let [middle, own] = [[0.0; 3], position].map(|at| camera.half_height(camera.depth(at)));
    let along = |axis: [f32; 3]| Vec3::from(position).dot(axis.into());
    Vec2::new(along(camera.right), along(camera.up)) * (middle / own)
}

/// Each corner's share of a place, if that is inside them.
fn shares(corners: [Vec2; 3], place: Vec2) -> Option<[f32; 3]> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec2() - place.as_dvec2());
    let areas = [(b, c), (c, a), (a, b)].map(|(a, b)| DVec2::perp_dot(a, b));
    let shares = areas.map(|area| (area / areas.iter().sum::<f64>()) as f32);
    shares.iter().all(|&share| share > 0.0).then_some(shares)
}

/// Triangles as a camera sees them.
pub struct Sight<'a>(Vec<([Vec2; 3], &'a Triangle)>);

impl<'a> Sight<'a> {
    pub fn new(triangles: &'a [Triangle], camera: &Camera) -> Self {
        let corners =
            |triangle: &Triangle| triangle.map(|vertex| seen(camera, vertex.data.position));
        Self(
            triangles
                .iter()
                .map(|triangle| (corners(triangle), triangle))
                .collect(),
        )
    }

    /// The sums of some values of the triangles at a place, each times its opacity.
    pub fn sums<const N: usize>(
        &self,
        place: Vec2,
        values: impl Fn(&Vertex) -> [f32; N],
    ) -> [f32; N] {
        let mut sums = [0.0; N];
        for (corners, triangle) in &self.0 {
            for (share, vertex) in shares(*corners, place).into_iter().flatten().zip(*triangle) {
                for (sum, value) in sums.iter_mut().zip(values(vertex)) {
                    *sum += share * vertex.data.opacity * value;
                }
            }
        }
        sums
    }
}

/// How many times a place is covered.
pub fn cover(triangles: &[Triangle], camera: &Camera, place: Vec2) -> f32 {
    Sight::new(triangles, camera).sums(place, |_| [1.0])[0]
}
