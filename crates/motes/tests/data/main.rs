//! Data parameters and the host's colliders, on the default and the reference pool.

mod colliders;
mod drawing;
mod files;
mod messages;
mod reading;
mod response;
mod storage;
#[path = "../support/mod.rs"]
mod support;

use glam::Vec3;
use motes::{
    Collider, ColliderHandle, ColliderShape, Effect, Image, Mesh, Transform, Vertex, WorldBuilder,
};

use support::{Run, backends};

impl Run {
    /// `source` at the origin on each back end, with every attribute that these tests read.
    fn keeping(source: &str) -> [Self; 2] {
        Self::keeping_with(source, |builder| builder)
    }

    fn keeping_with(source: &str, set_up: impl Fn(WorldBuilder) -> WorldBuilder) -> [Self; 2] {
        let kept = [
            "position", "velocity", "color", "mark", "note", "normal", "uv",
        ];
        let contact = ["hit_position", "hit_normal", "hit_speed", "hit_tag"];
        let effect = Effect::builder().keep(kept).keep(contact).parse(source);
        let effect = effect.unwrap();
        backends().map(|builder| {
            let mut world = set_up(builder).build();
            let handle = world.spawn(&effect, [0.0; 3]).unwrap();
            world.get_mut(handle).unwrap().set_kept(true);
            Self { world, handle }
        })
    }

    fn vectors(&self, name: &str) -> Vec<Vec3> {
        let vectors = self.read::<[f32; 3]>("p", name);
        vectors.into_iter().map(Vec3::from).collect()
    }

    fn add(&mut self, shape: &ColliderShape, at: impl Into<Transform>) -> ColliderHandle {
        let collider = Collider::new(shape.clone(), at);
        self.world.add_collider(collider).unwrap()
    }
}

/// 3 × 2 texels, of which four can be seen, with alphas of 1, 0.2, 0.4 and 0.4.
fn picture() -> Image {
    let top = [[255, 0, 0, 255], [0, 255, 0, 0], [0, 0, 255, 51]];
    let bottom = [[188, 188, 188, 102], [0; 4], [0, 0, 0, 102]];
    Image::new(3, 2, [top, bottom].concat().concat()).unwrap()
}

fn white(width: u32, height: u32) -> Image {
    Image::new(width, height, vec![255; (4 * width * height) as usize]).unwrap()
}

/// A level square of this `side` about zero, facing up. Its uv runs along x and z.
fn square(side: f32) -> Mesh {
    let vertices = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|uv: [f32; 2]| Vertex {
        uv,
        ..[(uv[0] - 0.5) * side, 0.0, (uv[1] - 0.5) * side].into()
    });
    Mesh::new(vertices, [[0, 1, 2], [0, 2, 3]]).unwrap()
}

#[track_caller]
fn assert_near(got: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(
        got.abs_diff_eq(expected, tolerance),
        "{got} is not {expected}"
    );
}
