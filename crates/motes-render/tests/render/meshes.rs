//! Meshes: their outlines, their light, and which of their faces show.

use std::f32::consts::FRAC_PI_4;

use glam::{Mat3, Vec3};
use motes_core::{Blend, Camera, Filter, Mesh, Vertex};

use crate::stage::*;

/// Orthographic, from +z, with a pixel to a unit and the origin in the middle.
fn front() -> Stage {
    let mut stage = Stage::new();
    stage.camera = Camera::orthographic([0.0, 0.0, 100.0], [0.0; 3], 64.0, 1.0);
    stage
}

fn one(blend: Blend, mesh: Mesh, axes: Mat3, color: [f32; 4]) -> Layer {
    Layer::meshes(blend, mesh, axes, &[sprite([0.0; 3], 32.0, color)])
}

/// Unit squares that face +z, with the picture upright. `change` alters each corner of each.
fn cards(count: u32, change: impl Fn(u32, &mut Vertex)) -> Mesh {
    let vertices = (0..4 * count).map(|index| {
        let uv @ [u, v] = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]][index as usize % 4];
        let mut vertex = Vertex {
            uv,
            ..Vertex::from([u - 0.5, 0.5 - v, 0.0])
        };
        change(index / 4, &mut vertex);
        vertex
    });
    let triangles = (0..count)
        .flat_map(|card| [[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|at| 4 * card + at)));
    Mesh::new(vertices, triangles).unwrap()
}

fn card() -> Mesh {
    cards(1, |_, _| {})
}

#[test]
fn a_cube_covers_its_outline_with_no_seam() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let axes = Mat3::from_rotation_x(rng.f32() * 6.3) * Mat3::from_rotation_y(rng.f32() * 6.3);
        let area = 1024.0 * axes.row(2).abs().element_sum();
        // What blends shows its far side too.
        for (blend, layers) in [(Blend::Opaque, 1.0), (Blend::Add, 2.0)] {
            let picture = front().draw(&[&one(blend, cube(), axes, WHITE)]);
            assert_near([picture.light() / (area * layers)], [1.0], 0.005);
            for at in 0..400 {
                assert_near([picture.at(22 + at % 20, 22 + at / 20)[0]], [layers], 1e-4);
            }
        }
    }
}

#[test]
fn a_face_is_lit_by_its_angle_to_the_light_however_it_is_mirrored() {
    let mut stage = front();
    let settings = &mut stage.settings;
    settings.light_direction = [-3.0, 0.0, 0.0];
    (settings.light, settings.ambient) = ([1.0, 0.5, 0.0], [0.0, 0.125, 0.25]);
    for mirror in [1.0, -1.0] {
        let axes = Mat3::from_rotation_y(FRAC_PI_4) * mirror;
        let mut layer = one(Blend::Opaque, cube(), axes, WHITE);
        assert_near(stage.draw(&[&layer]).at(40, 32), WHITE, 1e-4);
        layer.style.lit = true;
        let (picture, lit) = (stage.draw(&[&layer]), FRAC_PI_4.cos());
        assert_near(
            picture.at(24, 32),
            [lit, 0.125 + lit / 2.0, 0.25, 1.0],
            1e-4,
        );
        assert_near(picture.at(40, 32), [0.0, 0.125, 0.25, 1.0], 1e-4);
    }
}

#[test]
fn normals_follow_a_stretch_and_either_side_of_a_face_is_lit() {
    let mut stage = front();
    let settings = &mut stage.settings;
    (settings.light_direction, settings.light, settings.ambient) =
        ([0.0, 0.0, 1.0], [1.0; 3], [0.0; 3]);
    let slanted = cards(1, |_, vertex| vertex.normal = [5.0, 0.0, 5.0]);
    for (mesh, stretch, light) in [
        (card(), [-1.0, 1.0, -1.0], 1.0),
        (slanted.clone(), [1.0; 3], 0.5f32.sqrt()),
        (slanted.clone(), [-1.0, 1.0, -1.0], 0.5f32.sqrt()),
        (slanted.clone(), [1.0, 1.0, 0.75], 0.8),
        (slanted, [1.0, 1.0, 0.0], 1.0),
    ] {
        let mut layer = one(
            Blend::Opaque,
            mesh,
            Mat3::from_diagonal(stretch.into()),
            WHITE,
        );
        layer.style.lit = true;
        assert_near([stage.draw(&[&layer]).at(30, 30)[0]], [light], 1e-4);
    }
}

#[test]
fn a_texture_lies_on_a_mesh_in_perspective() {
    let mut stage = Stage::perspective();
    let floor = Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y);
    let mut layer = Layer::meshes(
        Blend::Opaque,
        card(),
        floor,
        &[sprite([0.0, -2.0, 0.0], 4.0, WHITE)],
    );
    layer.style.texture = stage.textured(2, &[RED, GREEN, BLUE, WHITE]).style.texture;
    layer.style.filter = Filter::Nearest;
    let picture = stage.draw(&[&layer]);
    // The floor runs from row 42.7 to 64, and its middle is seen at row 48.
    for (x, y, color) in [
        (31, 47, RED),
        (32, 47, GREEN),
        (31, 48, BLUE),
        (32, 48, WHITE),
    ] {
        assert_near(picture.at(x, y), color, 1e-4);
    }
}

#[test]
fn the_nearest_face_shows_whatever_the_order_of_the_triangles() {
    let mut stage = front();
    let texture = stage.textured(3, &[RED, GREEN, BLUE]).style.texture;
    for blend in [Blend::Opaque, Blend::Alpha] {
        for depths in [[0.2, 0.1, 0.0], [0.0, 0.2, 0.1], [0.1, 0.0, 0.2]] {
            let stack = cards(3, |card, vertex| {
                vertex.position[2] = depths[card as usize];
                vertex.uv = [(card as f32 + 0.5) / 3.0, 0.5];
            });
            let mut layer = one(blend, stack, Mat3::IDENTITY, WHITE);
            layer.style.texture = texture.clone();
            let nearest = depths.iter().position(|&z| z == 0.2).unwrap();
            assert_near(
                stage.draw(&[&layer]).at(30, 30),
                [RED, GREEN, BLUE][nearest],
                1e-3,
            );
        }
    }
}

#[test]
fn a_translucent_mesh_has_its_near_side_over_its_far_side() {
    let mut stage = front();
    let settings = &mut stage.settings;
    (settings.light_direction, settings.light, settings.ambient) =
        ([-1.0, 0.0, 0.0], [2f32.sqrt(); 3], [0.0; 3]);
    for mirror in [1.0, -1.0] {
        let axes = Mat3::from_rotation_y(FRAC_PI_4) * mirror;
        let mut layer = one(Blend::Alpha, cube(), axes, [1.0, 1.0, 1.0, 0.5]);
        layer.style.lit = true;
        // The light falls on the near face on the left, and on the far one on the right.
        let picture = stage.draw(&[&layer]);
        assert_near([24, 40].map(|x| picture.at(x, 32)[0]), [0.5, 0.25], 1e-4);
    }
}

#[test]
fn a_camera_inside_a_mesh_sees_its_walls() {
    let room = one(Blend::Add, cube(), Mat3::from_rotation_y(0.5), WHITE);
    for pixel in Stage::perspective().draw(&[&room]).linear {
        assert_near(pixel, WHITE, 1e-4);
    }
}

#[test]
fn each_of_many_meshes_is_drawn_once() {
    let copies = [sprite([0.0; 3], 2.0, WHITE); 3001];
    let picture = front().draw(&[&Layer::meshes(Blend::Add, cube(), Mat3::IDENTITY, &copies)]);
    assert_near([picture.at(32, 32)[0]], [6002.0], 0.1);
    let pile = cards(20_000, |_, _| {});
    let picture = front().draw(&[&Layer::meshes(
        Blend::Add,
        pile,
        Mat3::IDENTITY,
        &copies[..2],
    )]);
    assert_near([picture.at(32, 32)[0]], [40_000.0], 0.1);
}
