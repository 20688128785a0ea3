//! Ribbons and trails. The tests of `motes-core` hold the shape of their turns.

use glam::Vec2;
use motes_core::{Blend, BuiltinTexture, Facing, Filter, Texture, Wrap};
use motes_render::builtin_texture;

use crate::stage::*;

const ACROSS: [[f32; 3]; 2] = [[0.0, 32.0, 0.0], [64.0, 32.0, 0.0]];
const HALF_WHITE: [f32; 4] = [1.0, 1.0, 1.0, 0.5];

#[test]
fn a_straight_strip_blends_as_a_sprite_does() {
    let mut stage = Stage::new();
    stage.settings.background = [0.2, 0.4, 0.6, 0.9];
    let color = [0.5, 0.25, 1.0, 0.75];
    let path = [16.0, 21.3, 48.0].map(|x| [x, 32.0, 0.0]);
    for blend in [
        Blend::Alpha,
        Blend::Add,
        Blend::Premultiplied,
        Blend::Multiply,
        Blend::Opaque,
    ] {
        let expected = stage.draw(&[&Layer::square(blend, color)]);
        let found = stage.draw(&[&Layer::strip(blend, &path, 32.0, color)]);
        for (found, expected) in found.linear.iter().zip(expected.linear) {
            assert_near(*found, expected, 1e-3);
        }
    }
}

#[test]
fn a_zigzag_shows_no_seam_and_no_overlap() {
    let corners = [
        [4.0, 6.0],
        [54.0, 14.0],
        [12.0, 34.0],
        [52.0, 40.0],
        [50.0, 58.0],
    ]
    .map(Vec2::from);
    for steps in [1, 50] {
        let legs = corners.windows(2).flat_map(|leg| {
            (0..steps).map(move |step| leg[0].lerp(leg[1], step as f32 / steps as f32))
        });
        let path = Vec::from_iter(legs.chain([corners[4]]).map(|at| [at.x, at.y, 0.0]));
        let picture = Stage::new().draw(&[&Layer::strip(Blend::Alpha, &path, 7.0, HALF_WHITE)]);
        assert!(picture.linear.iter().all(|pixel| pixel[0] < 0.5001));
        for leg in corners[1..4].windows(2) {
            for step in 0..=100 {
                let at = leg[0].lerp(leg[1], step as f32 / 100.0);
                for offset in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                    let [x, y] = (at + offset * 1.5).to_array().map(|at| at as usize);
                    assert_near([picture.at(x, y)[0]], [0.5], 1e-4);
                }
            }
        }
    }
}

#[test]
fn u_runs_along_and_v_across_and_the_picture_may_repeat() {
    let mut stage = Stage::new();
    let mut layer = Layer::strip(Blend::Alpha, &ACROSS, 32.0, WHITE);
    layer.style.texture = stage.textured(2, &[RED, GREEN, BLUE, WHITE]).style.texture;
    layer.style.filter = Filter::Nearest;
    let mut row = |layer: &Layer, y| {
        let picture = stage.draw(&[layer]);
        [8, 24, 40, 56].map(|x| picture.at(x, y))
    };
    assert_eq!(row(&layer, 20), [RED, RED, GREEN, GREEN]);
    assert_eq!(row(&layer, 44), [BLUE, BLUE, WHITE, WHITE]);
    layer.sprites[1].rotation = 2.0;
    assert_eq!(row(&layer, 20), [RED, GREEN, GREEN, GREEN]);
    layer.style.wrap = Wrap::Repeat;
    assert_eq!(row(&layer, 20), [RED, GREEN, RED, GREEN]);
}

#[test]
fn the_picture_stays_straight_where_a_strip_tapers() {
    let mut stage = Stage::new();
    let mut layer = Layer::strip(Blend::Alpha, &ACROSS, 60.0, WHITE);
    layer.style.texture = stage.textured(1, &[RED, GREEN, BLUE, WHITE]).style.texture;
    (layer.style.filter, layer.sprites[1].size) = (Filter::Nearest, 12.0);
    let picture = stage.draw(&[&layer]);
    for x in 0..64 {
        let border = 32.0 - (60.0 - 48.0 * (x as f32 + 0.5) / 64.0) / 4.0;
        let [above, below] = [border - 1.0, border + 1.0].map(|y| picture.at(x, y as usize));
        assert_near(above, RED, 1e-4);
        assert_near(below, GREEN, 1e-4);
    }
}

#[test]
fn colour_and_frame_blend_from_point_to_point() {
    let mut stage = Stage::new();
    let mut colored = Layer::strip(Blend::Alpha, &ACROSS, 20.0, RED);
    let mut flipbook = Layer::strip(Blend::Alpha, &ACROSS, 20.0, WHITE);
    colored.sprites[1].color = sprite([0.0; 3], 0.0, BLUE).color;
    flipbook.style.texture = stage.textured(2, &[RED, BLUE]).style.texture;
    (flipbook.style.frames, flipbook.sprites[1].frame) = ([2, 1], 1.0);
    for layer in [colored, flipbook] {
        let picture = stage.draw(&[&layer]);
        for x in 0..64 {
            let blue = (x as f32 + 0.5) / 64.0;
            assert_near(picture.at(x, 30), [1.0 - blue, 0.0, blue, 1.0], 5e-3);
        }
    }
}

#[test]
fn a_thin_strip_keeps_its_light_in_every_column() {
    let (mut stage, mut rng) = (Stage::new(), fastrand::Rng::with_seed(3));
    for texture in [BuiltinTexture::Square, BuiltinTexture::Line] {
        let image = builtin_texture(texture);
        let alphas = image
            .rgba()
            .chunks(4)
            .map(|texel| f32::from(texel[3]) / 255.0);
        let worth = alphas.sum::<f32>() / (image.width() * image.height()) as f32;
        let glows = [0.01, 0.3, 1.0, 2.0, 3.0, 6.0].map(|width| (Blend::Add, width));
        for (blend, width) in glows.into_iter().chain([(Blend::Opaque, 0.3)]) {
            for _ in 0..24 {
                let (y, slope) = (31.0 + rng.f32(), rng.f32().powi(3) * 0.8);
                let path = [-40.0, -3.3, 40.0].map(|x| [32.0 + x, y + slope * x, 0.0]);
                let mut layer = Layer::strip(blend, &path, width, WHITE);
                layer.style.texture = Texture::Builtin(texture);
                let picture = stage.draw(&[&layer]);
                let due = worth * width * slope.hypot(1.0);
                assert_near([picture.light() / (64.0 * due)], [1.0], 0.04);
                for x in 0..64 {
                    let column: f32 = (0..64).map(|y| picture.at(x, y)[0]).sum();
                    // A column has at least 16 samples, and each edge may gain or lose one and a bit.
                    assert_near([column / due], [1.0], 2.5 / 16.0);
                }
            }
        }
    }
}

#[test]
fn a_strip_that_passes_the_camera_is_cut_at_the_near_plane() {
    let mut stage = Stage::perspective();
    let path = [[0.0, -1.0, 30.0], [0.0, -1.0, -12.0]];
    for facing in [Facing::Camera, Facing::Free] {
        let mut road = Layer::strip(Blend::Add, &path, 1.0, WHITE);
        road.style.facing = facing;
        road.shapes
            .iter_mut()
            .for_each(|shape| shape.up = [1.0, 0.0, 0.0]);
        for (near, end) in [(0.01, 64), (2.0, 48)] {
            stage.camera.near = near;
            let picture = stage.draw(&[&road]);
            for y in (0..33).chain(37..64) {
                // A road as wide as the eye is high is as wide as it is seen below the horizon.
                let due = if (32..end).contains(&y) && y > 34 {
                    y as f32 - 31.5
                } else {
                    0.0
                };
                assert_near([(0..64).map(|x| picture.at(x, y)[0]).sum()], [due], 0.13);
            }
        }
    }
}

#[test]
fn a_beam_aimed_at_the_camera_is_a_round_glow() {
    let path = [[32.0, 32.0, -50.0], [32.0, 32.0, 50.0]];
    let mut beam = Layer::strip(Blend::Add, &path, 40.0, WHITE);
    beam.style.texture = Texture::Builtin(BuiltinTexture::Line);
    let glow = Layer::new(
        BuiltinTexture::Soft,
        Blend::Add,
        &[sprite([32.0, 32.0, 0.0], 40.0, WHITE)],
    );
    let [found, expected] = [beam, glow].map(|layer| Stage::new().draw(&[&layer]));
    for (found, expected) in found.linear.iter().zip(expected.linear) {
        assert_near(*found, expected, 0.03);
    }
}

#[test]
fn each_of_many_strips_is_drawn_once_and_joins_no_other() {
    let row = |index: usize| {
        let y = [16.0, 48.0][index % 2];
        (0..7).map(move |step| [4.0 + 9.0 * step as f32, y, 0.0])
    };
    let path = Vec::from_iter((0..5000).flat_map(row));
    let mut layer = Layer::strip(Blend::Add, &path, 2.0, WHITE);
    layer.kind = Kind::Strips(vec![7; 5000]);
    let picture = Stage::new().draw(&[&layer]);
    assert_near(
        [15, 32, 48].map(|y| picture.at(30, y)[0]),
        [2500.0, 0.0, 2500.0],
        0.1,
    );
}
