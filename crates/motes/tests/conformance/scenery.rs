//! Random data and colliders.

use fastrand::Rng;
use motes::{Collider, ColliderShape, Image, Mesh, Transform, World};

pub fn point(rng: &mut Rng) -> [f32; 3] {
    [0; 3].map(|_| rng.f32() * 4.0 - 2.0)
}

pub fn image(rng: &mut Rng) -> Image {
    let [width, height] = [0; 2].map(|_| rng.u32(1..6));
    let bytes = (0..4 * width * height).map(|_| rng.u8(..).saturating_sub(60));
    Image::new(width, height, bytes.collect()).unwrap()
}

pub fn mesh(rng: &mut Rng) -> Mesh {
    let vertices = [0; 6].map(|_| point(rng));
    Mesh::new(vertices, [0; 5].map(|_| [0; 3].map(|_| rng.u32(..6)))).unwrap()
}

fn shape(rng: &mut Rng) -> motes::Result<ColliderShape> {
    match rng.u8(..6) {
        0 => ColliderShape::plane(point(rng)),
        1 => ColliderShape::sphere(rng.f32()),
        2 => ColliderShape::cuboid(point(rng).map(f32::abs)),
        3 => ColliderShape::capsule(rng.f32(), point(rng), point(rng)),
        4 => ColliderShape::height_field(4, &[0; 12].map(|_| rng.f32()), [1.5, 2.0]),
        _ => ColliderShape::mesh(&mesh(rng)),
    }
}

fn transform(rng: &mut Rng) -> Transform {
    let [x, y, z] = point(rng);
    let scale = [[1.0; 3], [0.5, -1.5, 1.0]][rng.usize(..2)];
    Transform::at(point(rng))
        .with_rotation([x, y, z, 3.0])
        .with_scale(scale)
}

/// Moves and removes some colliders, and adds others until there are five.
pub fn rearrange(world: &mut World, rng: &mut Rng) {
    for handle in world.colliders().collect::<Vec<_>>() {
        match rng.u8(..6) {
            0 => assert!(world.remove_collider(handle)),
            1 | 2 => world.move_collider(handle, transform(rng)).unwrap(),
            _ => {}
        }
    }
    while world.colliders().len() < 5 {
        let collider = Collider::new(shape(rng).unwrap(), transform(rng));
        let collider = collider.with_mask(rng.u32(1..8)).with_tag(rng.i32(..));
        world.add_collider(collider).unwrap();
    }
}
