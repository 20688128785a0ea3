//! What hides what, and fading into it, for every kind of particle.

use glam::{Mat3, Vec3};
use motes_core::{Blend, BuiltinTexture, Filter, Mesh, Vertex};

use crate::stage::*;

/// A square mesh of 32 pixels, with its middle at `x` and at a depth.
fn wall(blend: Blend, x: f32, depth: f32, color: [f32; 4]) -> Layer {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|uv @ [u, v]| Vertex {
        uv,
        ..Vertex::from([u - 0.5, v - 0.5, 0.0])
    });
    let square = Mesh::new(corners, [[0, 1, 2], [0, 2, 3]]).unwrap();
    Layer::meshes(
        blend,
        square,
        Mat3::IDENTITY,
        &[sprite([x, 32.0, depth], 32.0, color)],
    )
}

/// A red sprite, point, strip and mesh, which each add their light to the middle 32 pixels.
fn every_kind(depth: f32, soft: f32) -> [Layer; 4] {
    let square = Layer::new(
        BuiltinTexture::Square,
        Blend::Add,
        &[sprite([32.0, 32.0, depth], 32.0, RED)],
    );
    let point = Layer {
        kind: Kind::Points,
        ..square.clone()
    };
    let strip = Layer::strip(
        Blend::Add,
        &[16.0, 48.0].map(|x| [x, 32.0, depth]),
        32.0,
        RED,
    );
    [square, point, strip, wall(Blend::Add, 32.0, depth, RED)].map(|mut layer| {
        layer.style.soft = soft;
        layer
    })
}

/// A depth, a soft distance, and how much shows before something at a depth of 10.
const CASES: [(f32, f32, f32); 6] = [
    (9.0, 0.0, 1.0),
    (11.0, 0.0, 0.0),
    (5.0, 4.0, 1.0),
    (9.0, 4.0, 0.25),
    (7.0, 4.0, 0.75),
    (11.0, 4.0, 0.0),
];

#[test]
fn an_opaque_mesh_hides_and_softens_what_is_drawn_after_it() {
    let wall = wall(Blend::Opaque, 16.25, 10.0, BLUE);
    for (depth, soft, shown) in CASES {
        for layer in every_kind(depth, soft) {
            let picture = Stage::new().draw(&[&wall, &layer]);
            assert_near(picture.at(24, 30), [shown, 0.0, 1.0, 1.0], 1e-4);
            assert_near(
                picture.at(32, 30),
                [0.75 + shown / 4.0, 0.0, 0.25, 1.0],
                1e-4,
            );
            assert_near(picture.at(40, 30), RED, 1e-4);
        }
    }
}

#[test]
fn the_scene_hides_and_softens_every_kind_with_or_without_opaque_meshes() {
    let Stage {
        mut renderer,
        camera,
        settings,
    } = Stage::new();
    let hidden = wall(Blend::Opaque, 32.0, 20.0, BLUE);
    for (depth, soft, shown) in CASES {
        for layer in every_kind(depth, soft) {
            for batches in [vec![layer.batch()], vec![hidden.batch(), layer.batch()]] {
                let frame = renderer.render_with_depth(batches, &camera, &settings, &[10.0; 4096]);
                assert_near(
                    Picture::new(frame.unwrap()).at(24, 30),
                    [shown, 0.0, 0.0, 1.0],
                    1e-4,
                );
            }
        }
    }
}

#[test]
fn nothing_is_drawn_nearer_or_farther_than_the_camera_sees() {
    let mut stage = Stage::new();
    (stage.camera.near, stage.camera.far) = (1.0, 10.0);
    for (depth, shown) in [(0.5, BLACK), (5.0, RED), (11.0, BLACK)] {
        for layer in every_kind(depth, 0.0) {
            assert_near(stage.draw(&[&layer]).at(24, 30), shown, 1e-4);
        }
    }
}

#[test]
fn opaque_meshes_cut_through_each_other_in_either_order() {
    let flat = wall(Blend::Opaque, 32.0, 10.0, BLUE);
    let mut slanted = wall(Blend::Opaque, 32.0, 10.0, RED);
    let axes = Mat3::from_cols(Vec3::X + Vec3::Z, Vec3::Y, Vec3::Z - Vec3::X);
    slanted.kind = Kind::Meshes(vec![turned(axes)]);
    for layers in [[&flat, &slanted], [&slanted, &flat]] {
        let picture = Stage::new().draw(&layers);
        assert_near(picture.at(31, 30), RED, 1e-4);
        assert_near(picture.at(32, 30), BLUE, 1e-4);
    }
}

#[test]
fn a_soft_opaque_mesh_fades_into_others_and_not_into_itself() {
    let copies = [sprite([32.0, 32.0, 8.0], 32.0, RED)];
    let slab = Mat3::from_diagonal(Vec3::new(1.0, 1.0, 2.0 / 32.0));
    let mut slab = Layer::meshes(Blend::Opaque, cube(), slab, &copies);
    slab.style.soft = 4.0;
    let picture = Stage::new().draw(&[&wall(Blend::Opaque, 16.0, 10.0, BLUE), &slab]);
    assert_near(picture.at(24, 30), [0.75, 0.0, 0.25, 1.0], 1e-4);
    assert_near(picture.at(40, 30), RED, 1e-4);
}

#[test]
fn only_the_solid_texels_of_an_opaque_mesh_hide_anything() {
    let mut stage = Stage::new();
    let [behind, ..] = every_kind(11.0, 0.0);
    let mut leaf = wall(Blend::Opaque, 32.0, 10.0, BLUE);
    leaf.style.texture = stage
        .textured(2, &[WHITE, [1.0, 1.0, 1.0, 0.4]])
        .style
        .texture;
    leaf.style.filter = Filter::Nearest;
    let picture = stage.draw(&[&leaf, &behind]);
    assert_near(picture.at(24, 30), BLUE, 1e-4);
    assert_near(picture.at(40, 30), RED, 1e-4);

    let glass = wall(Blend::Alpha, 32.0, 10.0, BLUE);
    assert_near(
        stage.draw(&[&glass, &behind]).at(24, 30),
        [1.0, 0.0, 1.0, 1.0],
        1e-4,
    );
}

#[test]
fn a_mesh_hides_nothing_in_the_next_frame() {
    let mut stage = Stage::new();
    stage.draw(&[&wall(Blend::Opaque, 32.0, 10.0, BLUE)]);
    let ([behind, ..], aside) = (every_kind(11.0, 0.0), wall(Blend::Opaque, 60.0, 10.0, BLUE));
    assert_near(stage.draw(&[&aside, &behind]).at(24, 30), RED, 1e-4);
    assert_near(stage.draw(&[&behind]).at(46, 30), RED, 1e-4);
}
