//! Points are sprites that are measured in pixels.

use motes_core::{Blend, BuiltinTexture, Camera};

use crate::stage::*;

fn point(position: [f32; 3], size: f32) -> Layer {
    let sprites = [sprite(position, size, WHITE)];
    Layer {
        kind: Kind::Points,
        ..Layer::new(BuiltinTexture::Square, Blend::Add, &sprites)
    }
}

#[test]
fn a_point_has_its_size_at_any_distance_and_zoom() {
    let mut stage = Stage::new();
    let zoomed = |height| Camera::orthographic([0.0, 0.0, 4.0], [0.0; 3], height, 1.0);
    for camera in [Stage::perspective().camera, zoomed(0.1), zoomed(900.0)] {
        stage.camera = camera;
        for z in [3.9, 0.0, -5000.0] {
            let picture = stage.draw(&[&point([0.0, 0.0, z], 6.0)]);
            assert_near([picture.light()], [36.0], 0.01);
            assert_near(
                [29, 34, 28, 35].map(|x| picture.at(x, 32)[0]),
                [1.0, 1.0, 0.0, 0.0],
                1e-3,
            );
            let speck = stage.draw(&[&point([0.0, 0.0, z], 0.5)]);
            assert_near([speck.light()], [0.25], 0.01);
        }
    }
}

#[test]
fn a_point_behind_the_camera_is_not_seen() {
    let picture = Stage::perspective().draw(&[&point([0.0, 0.0, 5.0], 6.0)]);
    assert_eq!(picture.light(), 0.0);
}

#[test]
fn a_point_turns_stretches_and_pivots_as_a_sprite_does() {
    let mut stage = Stage::new();
    for y_down in [false, true] {
        let mut layer = stage.textured(2, &[RED, GREEN, BLUE, WHITE, BLACK, RED]);
        (layer.style.y_down, layer.style.pivot) = (y_down, [0.2, 0.9]);
        (layer.sprites[0].size, layer.sprites[0].rotation) = (12.0, 0.6);
        layer.shapes[0].stretch = [1.5, 0.8];
        let expected = stage.draw(&[&layer]);
        layer.kind = Kind::Points;
        for (found, expected) in stage.draw(&[&layer]).linear.iter().zip(expected.linear) {
            assert_near(*found, expected, 1e-3);
        }
    }
}
