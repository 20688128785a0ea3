use glam::{Mat3, Vec2, Vec3};
use motes_core::{Blend, BuiltinTexture, Camera, Projection};
use motes_render::Framing;

use crate::stage::*;

const SIZE: [u32; 2] = [640, 360];

/// Sprites that fill a box.
fn cloud(center: [f32; 3], extent: [f32; 3], color: [f32; 4]) -> Layer {
    let mut rng = fastrand::Rng::with_seed(4);
    let sprites = (0..2000).map(|_| {
        let offset = Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5;
        sprite(
            (Vec3::from(center) + offset * Vec3::from(extent)).into(),
            extent[1] / 50.0,
            color,
        )
    });
    Layer::new(
        BuiltinTexture::Soft,
        Blend::Add,
        &sprites.collect::<Vec<_>>(),
    )
}

fn frame(layers: &[&Layer]) -> Camera {
    let mut framing = Framing::new();
    for layer in layers {
        framing.add([layer.batch()]);
    }
    framing.camera(SIZE)
}

/// How far the sprites reach from the middle of the view, where 1 is its edge.
fn reach(camera: &Camera, layer: &Layer) -> f32 {
    let reaches = layer.sprites.iter().map(|sprite| {
        let (offset, depth) = (
            Vec3::from(sprite.position) - Vec3::from(camera.position),
            camera.depth(sprite.position),
        );
        assert!(depth > camera.near);
        let seen = Vec2::new(
            offset.dot(camera.right.into()) / camera.aspect,
            offset.dot(camera.up.into()),
        );
        seen.abs().max_element() / camera.half_height(depth)
    });
    reaches.fold(0.0, f32::max)
}

#[test]
fn an_effect_fills_the_view_at_any_scale() {
    for scale in [1e-3, 1.0, 1e4] {
        for extent in [
            [1.0, 5.0, 1.0],
            [9.0, 0.5, 9.0],
            [1.0, 1.0, 0.0],
            [9.0, 1.0, 0.0],
        ] {
            let layer = cloud([7.0 * scale; 3], extent.map(|side| side * scale), WHITE);
            let camera = frame(&[&layer]);
            assert_near([reach(&camera, &layer)], [0.88], 0.05);
            let flat = matches!(camera.projection, Projection::Orthographic { .. });
            assert_eq!(flat, extent[2] == 0.0);
            assert!(if flat {
                camera.forward == [0.0, 0.0, -1.0]
            } else {
                camera.forward[1] < -0.1
            });
            assert!(camera.up[1] > 0.8);
        }
    }
}

#[test]
fn strays_and_invisible_sprites_are_left_out() {
    let effect = cloud([0.0; 3], [2.0; 3], WHITE);
    let faded = cloud([50.0; 3], [2.0; 3], [1.0, 1.0, 1.0, 0.0]);
    let dark = cloud([-50.0; 3], [2.0; 3], BLACK);
    let odd = [
        ([1e3; 3], 0.04),
        ([-90.0, 0.0, 0.0], 0.04),
        ([f32::NAN; 3], 1.0),
        ([0.0; 3], f32::MAX),
    ];
    let strays = Layer::new(
        BuiltinTexture::Soft,
        Blend::Add,
        &odd.map(|(position, size)| sprite(position, size, WHITE)),
    );
    assert_eq!(frame(&[&faded, &effect, &dark, &strays]), frame(&[&effect]));
}

#[test]
fn a_long_run_remembers_its_start_and_its_end() {
    let [start, middle, end] = [-20.0, 0.0, 20.0].map(|x| cloud([x, 0.0, 0.0], [2.0; 3], WHITE));
    let camera = frame(&[vec![&start; 5], vec![&middle; 90], vec![&end; 5]].concat());
    assert_near(
        [reach(&camera, &start), reach(&camera, &end)],
        [0.9; 2],
        0.05,
    );
}

#[test]
fn the_head_of_a_growing_trail_is_in_view() {
    // An emitter that speeds up leaves sprites that never die.
    for (steps, each_step, power) in [(240, 1, 2), (240, 10, 2), (600, 1, 3), (20, 5, 2)] {
        let mut trail = Layer::new(BuiltinTexture::Soft, Blend::Add, &[]);
        let mut framing = Framing::new();
        for step in 1..=steps {
            let x = (step as f32).powi(power) / 100.0;
            let born = vec![sprite([x, 0.0, 0.0], 0.1, WHITE); each_step];
            let sprites = [trail.sprites, born].concat();
            trail = Layer::new(BuiltinTexture::Soft, Blend::Add, &sprites);
            framing.add([trail.batch()]);
        }
        assert_near([reach(&framing.camera(SIZE), &trail)], [0.92], 0.05);
    }
}

#[test]
fn a_few_sprites_that_outlast_the_effect_are_strays() {
    let effect = cloud([0.0; 3], [2.0; 3], WHITE);
    let mut sparks = cloud([40.0; 3], [2.0; 3], WHITE);
    sparks.sprites.truncate(5);
    sparks.shapes.truncate(5);
    let run = [vec![&effect; 2], vec![&sparks; 60]].concat();
    assert_eq!(frame(&run), frame(&[&effect]));
}

#[test]
fn a_y_down_effect_has_a_pixel_to_a_unit_if_it_suits() {
    for (side, is_to_scale) in [(100.0, true), (900.0, false), (2.0, false)] {
        let mut layer = cloud([400.3, 300.0, 0.0], [side, side, 0.0], WHITE);
        layer.style.y_down = true;
        let camera = frame(&[&layer]);
        assert_eq!(
            (camera.right, camera.up),
            ([1.0, 0.0, 0.0], [0.0, -1.0, 0.0])
        );
        if is_to_scale {
            assert_eq!(
                camera.projection,
                Projection::Orthographic { height: 360.0 }
            );
            assert_eq!(camera.position[..2], [400.0, 300.0]);
        } else {
            assert_near([reach(&camera, &layer)], [0.88], 0.05);
        }
    }
}

#[test]
fn nothing_or_one_sprite_still_gives_a_camera() {
    let mut stage = Stage::new();
    let layer = Layer::new(
        BuiltinTexture::Square,
        Blend::Add,
        &[sprite([0.0; 3], 0.5, WHITE)],
    );
    for seen in [&[][..], &[&layer]] {
        stage.camera = frame(seen);
        let picture = stage.draw(&[&layer]);
        assert_near(picture.at(32, 32), WHITE, 1e-4);
        assert_eq!(picture.at(32, 0), BLACK);
    }
}

#[test]
fn every_kind_fills_the_view() {
    let sprites = cloud([70.0; 3], [4.0, 5.0, 3.0], WHITE);
    let boxes = vec![turned(Mat3::IDENTITY); 2000];
    for kind in [
        Kind::Points,
        Kind::Strips(vec![20; 100]),
        Kind::Meshes(boxes),
    ] {
        let mut layer = Layer {
            kind,
            ..sprites.clone()
        };
        layer.style.mesh = Some(cube());
        if let Kind::Points = layer.kind {
            layer.sprites.iter_mut().for_each(|point| point.size = 8.0);
        }
        assert_near([reach(&frame(&[&layer]), &layer)], [0.88], 0.05);
    }
}

#[test]
fn one_point_mesh_or_trail_is_seen_whole() {
    let mut point = Layer::square(Blend::Add, WHITE);
    point.kind = Kind::Points;
    let plank = Mat3::from_diagonal(Vec3::new(9.0, 2.0, 1.0));
    let mesh = Layer::meshes(Blend::Opaque, cube(), plank, &point.sprites);
    let path = [[0.0; 3], [50.0, 9.0, 0.0], [f32::INFINITY; 3]];
    let mut trail = Layer::strip(Blend::Add, &path, 8.0, WHITE);
    trail.sprites[0] = sprite(path[0], 0.0, [0.0; 4]);
    for layer in [point, mesh, trail] {
        let mut framing = Framing::new();
        framing.add([layer.batch()]);
        let mut stage = Stage::new();
        stage.camera = framing.camera(stage.settings.size);
        let picture = stage.draw(&[&layer]);
        let dark = |x| (0..64).all(|y| picture.at(x, y) == BLACK);
        assert!(dark(0) && !dark(18) && !dark(45) && dark(63));
    }
}
