use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};
use motes_core::{Blend, BuiltinTexture, Camera, Facing, Filter, Sprites};

use crate::stage::*;

const QUARTERS: [[f32; 4]; 4] = [RED, GREEN, BLUE, WHITE];

/// Where the ray through a point of the stage meets the first sprite's plane, from 0 to 1 over it.
fn trace(layer: &Layer, camera: &Camera, pixel: Vec2) -> Option<Vec2> {
    let quad = Sprites::new(&layer.sprites, &layer.shapes).quad(0, &layer.style, 1.0, camera);
    let screen = pixel / 32.0 - 1.0;
    let aside = Vec3::from(camera.right) * screen.x - Vec3::from(camera.up) * screen.y;
    let start = Vec3::from(camera.position) + aside * camera.half_height(0.0);
    let ray =
        Vec3::from(camera.forward) + aside * (camera.half_height(1.0) - camera.half_height(0.0));
    let basis = glam::Mat3::from_cols(quad.across.into(), quad.down.into(), -ray);
    let hit = basis.inverse() * (start - Vec3::from(quad.corner));
    (camera.near..camera.far)
        .contains(&hit.z)
        .then_some(hit.truncate())
}

#[test]
fn every_facing_and_projection_agrees_with_a_ray_tracer() {
    let (mut stage, mut rng) = (Stage::new(), fastrand::Rng::with_seed(3));
    let mut layer = stage.textured(2, &QUARTERS);
    layer.style.filter = Filter::Nearest;
    let mut vector = move |reach: f32| [(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * reach);
    let mut lit = 0;
    for round in 0..240 {
        stage.camera = match round % 3 {
            0 => Camera::orthographic(vector(3.0), [0.0; 3], 6.0, 1.0),
            _ => Camera::perspective(vector(3.0), [0.0; 3], 1.2, 1.0),
        };
        if round % 5 == 0 {
            (stage.camera.near, stage.camera.far) = (1.5, 3.5);
        }
        layer.style.facing =
            [Facing::Camera, Facing::Velocity, Facing::Up, Facing::Free][round % 4];
        let [x, y, rotation] = vector(1.0);
        (layer.style.pivot, layer.style.y_down) = ([0.5 + x / 2.0, 0.5 + y / 2.0], round % 7 == 0);
        layer.sprites[0] = sprite(vector(1.0), 3.0, WHITE);
        layer.sprites[0].rotation = rotation * 3.0;
        let shape = &mut layer.shapes[0];
        (shape.up, shape.right, shape.stretch) = (vector(1.0), vector(1.0), [1.0, 1.5]);

        let traced = |pixel: Vec2| match trace(&layer, &stage.camera, pixel)
            .map(|place| (place * 2.0).floor())
        {
            Some(cell) if cell.min_element() >= 0.0 && cell.max_element() < 2.0 => {
                QUARTERS[(cell.x + 2.0 * cell.y) as usize]
            }
            _ => BLACK,
        };
        let expected: Vec<_> = (0..64 * 64)
            .map(|index| {
                let center = Vec2::new((index % 64) as f32, (index / 64) as f32) + 0.5;
                let around = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
                    .map(|step| traced(center + step * 0.1));
                (around == [around[0]; 4]).then_some(around[0])
            })
            .collect();
        let area = expected
            .iter()
            .flatten()
            .filter(|&&color| color != BLACK)
            .count();
        // A sliver is widened on purpose.
        if area > 64 {
            lit += 1;
            for (found, expected) in stage.draw(&[&layer]).linear.into_iter().zip(expected) {
                assert_near(found, expected.unwrap_or(found), 1e-4);
            }
        }
    }
    assert!(lit > 150, "only {lit} rounds drew anything");
}

#[test]
fn rotation_is_anticlockwise_unless_y_is_down() {
    let mut stage = Stage::new();
    let mut layer = stage.textured(2, &QUARTERS);
    assert_near(stage.draw(&[&layer]).at(18, 18), RED, 1e-4);
    layer.sprites[0].rotation = FRAC_PI_2;
    assert_near(stage.draw(&[&layer]).at(18, 18), GREEN, 1e-4);
    layer.style.y_down = true;
    assert_near(stage.draw(&[&layer]).at(18, 18), BLUE, 1e-4);
}

#[test]
fn a_squares_edges_are_anti_aliased() {
    let mut layer = Layer::square(Blend::Alpha, WHITE);
    layer.sprites[0].position = [32.25, 32.5, 0.0];
    let picture = Stage::new().draw(&[&layer]);
    let red = [(15, 32), (16, 32), (17, 32), (48, 32), (32, 16), (48, 48)]
        .map(|(x, y)| picture.at(x, y)[0]);
    assert_near(red, [0.0, 0.75, 1.0, 0.25, 0.5, 0.125], 1e-4);
}

#[test]
fn a_floor_that_passes_under_the_camera_fills_the_view_to_the_horizon() {
    let mut stage = Stage::new();
    stage.camera = Camera::perspective([0.0, 1.0, 0.0], [0.0, 1.0, -1.0], FRAC_PI_2, 1.0);
    let mut floor = stage.textured(2, &[WHITE, BLACK, BLACK, WHITE]);
    (floor.style.facing, floor.style.wrap) = (Facing::Free, motes_core::Wrap::Repeat);
    floor.sprites[0] = sprite([0.0; 3], 400.0, WHITE);
    let shape = &mut floor.shapes[0];
    (shape.up, shape.right, shape.uv_scale) = ([0.0, 0.0, -1.0], [1.0, 0.0, 0.0], [400.0; 2]);
    let picture = stage.draw(&[&floor]);
    let contrast = |y| {
        (0..64)
            .map(|x| (picture.at(x, y)[0] - 0.5).abs())
            .fold(0.0, f32::max)
    };
    assert!(
        picture.linear[..31 * 64]
            .iter()
            .all(|&pixel| pixel == BLACK)
    );
    assert!(contrast(33) < 0.02, "far squares blur to grey");
    assert!(contrast(58) > 0.4, "near squares stay sharp");
}

#[test]
fn the_scenes_depth_hides_sprites_and_fades_soft_ones() {
    let mut stage = Stage::new();
    let mut layer = Layer::new(
        BuiltinTexture::Square,
        Blend::Add,
        &[sprite([32.0, 32.0, 10.0], 64.0, WHITE)],
    );
    let mut depth: Vec<f32> = (0..64 * 64).map(|index| (index % 64) as f32).collect();
    depth[64 * 64 - 1] = f32::INFINITY;
    for (soft, expected) in [(0.0, [0.0, 1.0, 1.0, 1.0]), (8.0, [0.0, 0.25, 0.75, 1.0])] {
        layer.style.soft = soft;
        let frame = stage.renderer.render_with_depth(
            [layer.batch()],
            &stage.camera,
            &stage.settings,
            &depth,
        );
        let picture = Picture::new(frame.unwrap());
        assert_near(
            [9, 12, 16, 63].map(|x| picture.at(x, 63)[0]),
            expected,
            1e-4,
        );
    }
    assert_near(stage.draw(&[&layer]).at(9, 63), WHITE, 1e-4);
}
