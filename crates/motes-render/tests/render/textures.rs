use motes_core::{BlendSpace, Filter, Wrap};

use crate::stage::*;

/// 64 × 64 texels, with a colour in each quarter.
fn atlas(stage: &mut Stage) -> Layer {
    let texels =
        (0..64 * 64).map(|index| [RED, GREEN, BLUE, WHITE][index % 64 / 32 + index / 2048 * 2]);
    stage.textured(64, &texels.collect::<Vec<_>>())
}

#[test]
fn texels_drawn_one_to_a_pixel_come_out_unchanged() {
    let mut rng = fastrand::Rng::with_seed(5);
    let bytes: Vec<_> = (0..32 * 32)
        .map(|index| [index as u8, rng.u8(..), rng.u8(..), 255])
        .collect();
    let texels: Vec<_> = bytes
        .iter()
        .map(|texel| texel.map(|byte| f32::from(byte) / 255.0))
        .collect();
    let mut stage = Stage::new();
    let layer = stage.textured(32, &texels);
    for space in [BlendSpace::Linear, BlendSpace::Srgb] {
        stage.settings.blend_space = space;
        let picture = stage.draw(&[&layer]);
        for (index, &texel) in bytes.iter().enumerate() {
            assert_eq!(picture.shown(16 + index % 32, 16 + index / 32), texel);
        }
    }
}

#[test]
fn filters_interpolate_or_not() {
    let mut stage = Stage::new();
    let mut layer = stage.textured(2, &[BLACK, WHITE]);
    let mut reds = |layer: &Layer| {
        let picture = stage.draw(&[layer]);
        [16, 31, 32, 47].map(|x| picture.at(x, 32)[0])
    };
    assert_near(reds(&layer), [0.0, 15.0 / 32.0, 17.0 / 32.0, 1.0], 1e-4);
    layer.style.wrap = Wrap::Repeat;
    assert_near(
        reds(&layer),
        [15.0, 15.0, 17.0, 17.0].map(|share| share / 32.0),
        1e-4,
    );
    layer.style.filter = Filter::Nearest;
    assert_near(reds(&layer), [0.0, 0.0, 1.0, 1.0], 1e-4);
}

#[test]
fn pixel_art_covers_whole_pixels_wherever_it_is() {
    let mut stage = Stage::new();
    let mut layer = stage.textured(1, &[WHITE]);
    layer.style.filter = Filter::Nearest;
    for (size, step) in (0..16).flat_map(|step| [(1.0, step as f32), (3.0, step as f32)]) {
        layer.sprites[0] = sprite([20.0 + step / 4.0, 20.0 + step / 2.0, 0.0], size, WHITE);
        let lit: Vec<_> = stage
            .draw(&[&layer])
            .bytes
            .into_iter()
            .filter(|pixel| pixel[0] > 0)
            .collect();
        assert_eq!(lit, vec![[255; 4]; (size * size) as usize]);
    }
}

#[test]
fn uv_is_scaled_then_offset_and_wraps_within_the_region() {
    let mut stage = Stage::new();
    let mut layer = stage.textured(4, &[WHITE, RED, GREEN, WHITE]);
    (layer.style.region, layer.style.filter) = (Some([1.0, 0.0, 2.0, 1.0]), Filter::Nearest);
    (layer.shapes[0].uv_scale, layer.shapes[0].uv_offset) = ([2.0, 1.0], [-0.5, 0.0]);
    for (wrap, expected) in [
        (Wrap::Clamp, [RED, RED, GREEN, GREEN]),
        (Wrap::Repeat, [GREEN, RED, GREEN, RED]),
    ] {
        layer.style.wrap = wrap;
        let picture = stage.draw(&[&layer]);
        for (x, color) in [20, 28, 36, 44].into_iter().zip(expected) {
            assert_near(picture.at(x, 24), color, 1e-4);
        }
        assert_eq!(
            picture.at(20, 23),
            BLACK,
            "the sprite has the region's aspect"
        );
    }
}

#[test]
fn frames_wrap_and_their_fractions_blend() {
    let mut stage = Stage::new();
    let mut layer = atlas(&mut stage);
    layer.style.frames = [2, 2];
    for (frame, expected) in [
        (0.0, RED),
        (1.0, GREEN),
        (6.0, BLUE),
        (-1.0, WHITE),
        (-1e-20, RED),
        (0.25, [0.75, 0.25, 0.0, 1.0]),
        (3.5, [1.0, 0.5, 0.5, 1.0]),
        (f32::NAN, RED),
    ] {
        layer.sprites[0].frame = frame;
        assert_near(stage.draw(&[&layer]).at(32, 32), expected, 1e-4);
    }
}

#[test]
fn no_cell_bleeds_into_another_at_any_size() {
    let mut stage = Stage::new();
    let mut flipbook = atlas(&mut stage);
    let mut region = flipbook.clone();
    (flipbook.style.frames, region.style.region) = ([2, 2], Some([0.0, 0.0, 32.0, 32.0]));
    for mut layer in [flipbook, region] {
        for (wrap, offset) in [(Wrap::Clamp, 0.0), (Wrap::Clamp, 0.4), (Wrap::Repeat, 0.4)] {
            for size in [0.3, 1.7, 3.0, 9.0, 31.0, 60.0] {
                (layer.style.wrap, layer.shapes[0].uv_offset) = (wrap, [offset; 2]);
                (layer.sprites[0].size, layer.sprites[0].rotation) = (size, 0.1);
                let picture = stage.draw(&[&layer]);
                assert!(picture.light() > 0.9 * size * size);
                assert!(
                    picture
                        .linear
                        .iter()
                        .all(|pixel| pixel[1] == 0.0 && pixel[2] == 0.0)
                );
            }
        }
    }
}

#[test]
fn transparent_texels_leave_no_fringe() {
    let mut stage = Stage::new();
    stage.settings.background = RED;
    let hidden_green = [0.0, 1.0, 0.0, 0.0];
    let texels: Vec<_> = (0..256)
        .map(|index| if index % 3 == 0 { RED } else { hidden_green })
        .collect();
    let mut layer = stage.textured(16, &texels);
    for size in [3.0, 11.0, 50.0] {
        layer.sprites[0].size = size;
        for pixel in stage.draw(&[&layer]).linear {
            assert_near(pixel, RED, 1e-4);
        }
    }
}

#[test]
fn each_axis_has_its_own_mip_level() {
    let mut stage = Stage::new();
    // Fine stripes across, in the top half alone.
    let texels = (0..32 * 32).map(|index| {
        if index % 2 == 0 && index < 512 {
            WHITE
        } else {
            BLACK
        }
    });
    let mut layer = stage.textured(32, &texels.collect::<Vec<_>>());
    layer.shapes[0].stretch = [0.23, 1.0];
    let picture = stage.draw(&[&layer]);
    assert_near(
        [30, 31, 32, 33].map(|x| picture.at(x, 31)[0]),
        [0.5; 4],
        0.01,
    );
    assert_near(picture.at(32, 32), BLACK, 1e-4);
}

#[test]
fn a_texture_can_be_replaced() {
    let mut stage = Stage::new();
    for color in [RED, GREEN] {
        let layer = stage.textured(1, &[color]);
        assert_near(stage.draw(&[&layer]).at(32, 32), color, 1e-4);
    }
}
