use motes_core::{Blend, BlendSpace, BuiltinTexture, Factor};

use crate::stage::*;

#[test]
fn each_blend_follows_its_formula() {
    let mut stage = Stage::new();
    stage.settings.background = [0.5, 0.25, 1.0, 1.0];
    for (blend, alpha, expected) in [
        (Blend::Alpha, 0.25, [0.625, 0.3125, 0.75, 1.0]),
        (Blend::Add, 0.25, [0.75, 0.375, 1.0, 1.0]),
        (Blend::Premultiplied, 0.25, [1.375, 0.6875, 0.75, 1.0]),
        (Blend::Premultiplied, 0.0, [1.5, 0.75, 1.0, 1.0]),
        (Blend::Multiply, 0.25, [0.5, 0.21875, 0.75, 1.0]),
        (Blend::Opaque, 0.5, [1.0, 0.5, 0.0, 1.0]),
        (Blend::Opaque, 0.49, [0.5, 0.25, 1.0, 1.0]),
    ] {
        let picture = stage.draw(&[&Layer::square(blend, [1.0, 0.5, 0.0, alpha])]);
        assert_near(picture.at(16, 47), expected, 1e-5);
        assert_eq!(picture.at(15, 47), stage.settings.background);
    }
}

#[test]
fn every_pair_of_factors_blends_as_a_gpu_does() {
    use Factor::*;
    let (color, behind, texel_alpha) = ([1.0, 0.5, 0.25, 0.75], [0.5, 0.25, 0.75, 1.0], 0.6);
    let alpha = color[3] * texel_alpha;
    let factors = |source: f32, destination: f32| {
        [
            (Zero, 0.0),
            (One, 1.0),
            (SourceColor, source),
            (OneMinusSourceColor, 1.0 - source),
            (SourceAlpha, alpha),
            (OneMinusSourceAlpha, 1.0 - alpha),
            (DestinationColor, destination),
            (OneMinusDestinationColor, 1.0 - destination),
        ]
    };
    let mut stage = Stage::new();
    (stage.settings.background, stage.settings.bloom) = (behind, 0.0);
    let textured = stage.textured(1, &[[1.0, 1.0, 1.0, texel_alpha]]);
    for (pair, blend) in
        (0..64).flat_map(|pair| [Blend::Add, Blend::Alpha].map(|blend| (pair, blend)))
    {
        let chosen = |channel: usize| {
            [pair / 8, pair % 8]
                .map(|it| factors(color[channel] * texel_alpha, behind[channel])[it])
        };
        let mut layer = Layer::square(blend, color);
        layer.style.texture = textured.style.texture.clone();
        layer.style.factors = Some(chosen(0).map(|factor| factor.0));
        let mut expected = behind;
        for channel in 0..3 {
            let [(_, first), (_, second)] = chosen(channel);
            expected[channel] = color[channel] * texel_alpha * first + behind[channel] * second;
        }
        let picture = stage.draw(&[&layer]);
        assert_near(picture.at(16, 47), expected, 1e-5);
        assert_eq!(picture.at(15, 47), behind);
    }
}

#[test]
fn a_small_sprite_keeps_its_light_when_alpha_counts_twice() {
    let light = |size: f32| {
        let mut layer = Layer::new(
            BuiltinTexture::Soft,
            Blend::Add,
            &[sprite([32.0, 32.0, 0.0], size, WHITE)],
        );
        layer.style.factors = Some([Factor::SourceAlpha, Factor::One]);
        Stage::new().draw(&[&layer]).light() / (size * size)
    };
    assert!((light(0.5) / light(40.0) - 1.0).abs() < 0.05);
}

#[test]
fn opaque_cuts_out_by_the_texture() {
    let mut stage = Stage::new();
    let mut layer = stage.textured(2, &[[1.0, 0.0, 0.0, 0.4], [1.0, 0.0, 0.0, 0.6]]);
    layer.style.blend = Blend::Opaque;
    let picture = stage.draw(&[&layer]);
    assert_eq!(picture.at(31, 32), BLACK);
    assert_near(picture.at(32, 32), RED, 1e-5);
}

#[test]
fn later_sprites_and_batches_lie_on_top_however_many() {
    let mut stage = Stage::new();
    let dot = |index: usize, color| sprite([(index % 64) as f32, 8.0, 0.0], 2.0, color);
    let dots = |count, color| {
        (0..count)
            .map(|index| dot(index, color))
            .collect::<Vec<_>>()
    };
    let layer = |sprites: &[_]| Layer::new(BuiltinTexture::Square, Blend::Alpha, sprites);
    let many = layer(&[dots(40_000, RED), dots(20, GREEN)].concat());
    let picture = stage.draw(&[&layer(&[]), &many, &layer(&[]), &layer(&dots(10, BLUE))]);
    for (x, color) in [(5, BLUE), (15, GREEN), (25, RED)] {
        assert_near(picture.at(x, 8), color, 1e-5);
    }
}

#[test]
fn each_sprite_is_drawn_once() {
    let dots = vec![sprite([8.0, 16.0, 0.0], 2.0, WHITE); 9001];
    let layer = Layer::new(BuiltinTexture::Square, Blend::Add, &dots);
    assert_eq!(Stage::new().draw(&[&layer; 4]).light(), 4.0 * 4.0 * 9001.0);
}

#[test]
fn srgb_values_blend_as_they_are_and_clamp() {
    let mut stage = Stage::new();
    (stage.settings.blend_space, stage.settings.bloom) = (BlendSpace::Srgb, 1.0);
    let mut glow = stage.textured(1, &[[0.8, 0.2, 0.0, 1.0]]);
    let mut shade = Layer::square(Blend::Alpha, [0.0, 0.0, 0.0, 0.25]);
    glow.style.blend = Blend::Add;
    (glow.style.blend_space, shade.style.blend_space) = (BlendSpace::Srgb, BlendSpace::Srgb);
    let picture = stage.draw(&[&glow, &glow, &glow, &shade]);
    assert_eq!(picture.shown(32, 32), [191, 115, 0, 255]);
    assert_eq!(picture.shown(15, 32), [0, 0, 0, 255]);
    assert_near(picture.at(32, 32), [0.5225, 0.1706, 0.0, 1.0], 1e-4);
}

#[test]
fn colours_are_converted_to_the_frames_space() {
    let mut stage = Stage::new();
    let linear = Layer::square(Blend::Alpha, [0.5, 0.0, 1.0, 1.0]);
    let mut srgb = linear.clone();
    srgb.style.blend_space = BlendSpace::Srgb;
    assert_near(
        stage.draw(&[&srgb]).at(32, 32),
        [0.214, 0.0, 1.0, 1.0],
        1e-4,
    );
    stage.settings.blend_space = BlendSpace::Srgb;
    assert_eq!(stage.draw(&[&linear]).shown(32, 32), [188, 0, 255, 255]);
}

#[test]
fn a_transparent_frame_has_straight_alpha() {
    let mut stage = Stage::new();
    stage.settings.background = [1.0, 1.0, 0.0, 0.0];
    let picture = stage.draw(&[&Layer::square(Blend::Alpha, [1.0, 0.5, 0.0, 0.25])]);
    assert_eq!(picture.shown(32, 32), [255, 188, 0, 64]);
    assert_near(picture.at(32, 32), [0.25, 0.125, 0.0, 0.25], 1e-5);
    assert_eq!(picture.shown(0, 0), [0; 4]);

    let shadow = stage.draw(&[&Layer::square(Blend::Multiply, [0.25, 0.25, 0.25, 1.0])]);
    assert_eq!(shadow.shown(32, 32), [0, 0, 0, 191]);
}

#[test]
fn transparent_light_looks_the_same_over_black() {
    for space in [BlendSpace::Linear, BlendSpace::Srgb] {
        let mut stage = Stage::new();
        let mut layer = Layer::square(Blend::Add, [0.25, 0.125, 0.0, 1.0]);
        (stage.settings.blend_space, layer.style.blend_space) = (space, space);
        let opaque = stage.draw(&[&layer]).shown(32, 32).map(f32::from);
        stage.settings.background = [0.0; 4];
        let picture = stage.draw(&[&layer]);
        let [red, green, blue, alpha] = picture.shown(32, 32).map(f32::from);
        let over_black = [red, green, blue].map(|value| value * alpha / 255.0);
        assert_near(over_black, [opaque[0], opaque[1], 0.0], 3.0);
        assert_eq!((red, picture.at(32, 32)[3]), (255.0, 0.0));
    }
}
