//! What the importer's options and odd settings do to the running effect.

use motes::psi::{self, Options, Picture, Psi};
use motes::{Assets, Blend, BlendSpace, BuiltinTexture, Effect, Style, Texture, Value, World};

use crate::{DT, compile, gap, quads, screen, sprites, steady};

fn after(steps: usize, psi: &Psi, options: &Options) -> World {
    let mut world = World::new();
    world
        .spawn(&compile(psi, options), [400.0, 300.0, 0.0])
        .unwrap();
    (0..steps).for_each(|_| world.update(DT).unwrap());
    world
}

fn showing(picture: Picture) -> Options {
    let mut options = Options::default();
    options.picture = picture;
    options
}

fn style(world: &mut World) -> Style {
    world.draw(&screen()).next().unwrap().style.clone()
}

#[test]
fn the_frame_comes_from_our_atlas_or_the_users() {
    let mut psi = steady();
    (psi.frame, psi.blend) = (21, psi::Blend::Alpha);
    for (picture, texture) in [
        (Picture::Builtin, Texture::Builtin(BuiltinTexture::Hge)),
        (
            Picture::Atlas("mine.png".into()),
            Texture::Asset("mine.png".into()),
        ),
    ] {
        let mut world = after(1, &psi, &showing(picture));
        let style = style(&mut world);
        assert_eq!((style.texture, style.frames), (texture, [4, 4]));
        assert_eq!(
            (style.blend, style.blend_space),
            (Blend::Alpha, BlendSpace::Srgb)
        );
        assert_eq!(sprites(world.draw(&screen()))[0].frame, 5.0);
    }
}

#[test]
fn any_sprite_is_drawn_with_hges_corners_and_tint() {
    let mut sprite = psi::Sprite::new("sheet.png", [64.0, 8.0, 10.0, 40.0]);
    (sprite.pivot, sprite.blend, sprite.tint) =
        ([2.0, 30.0], Some(psi::Blend::Alpha), [0.25, 0.5, 1.0]);
    let options = showing(Picture::Sprite(sprite));
    let mut psi = steady();
    (psi.size_start, psi.color_start) = (2.0, [-1.0, 0.0, 0.0, 0.75]);

    let mut world = after(1, &psi, &options);
    let style = style(&mut world);
    assert_eq!(
        (style.region, style.blend),
        (Some([64.0, 8.0, 10.0, 40.0]), Blend::Alpha)
    );
    let first = sprites(world.draw(&screen()))[0];
    assert_eq!(first.rgba(), [0.25, 0.5, 1.0, 0.75]);
    let [x, y, _] = first.position;
    let (left, top, right, bottom) = (x - 4.0, y - 60.0, x + 16.0, y + 20.0);
    assert!(
        gap(
            &quads(&mut world)[0],
            &[left, top, right, top, right, bottom, left, bottom]
        ) < 1e-3
    );

    let untinted = sprites(after(1, &steady(), &options).draw(&screen()));
    assert_eq!(untinted[0].rgba(), [1.0; 4]);
}

#[test]
fn a_file_name_stays_a_name() {
    for name in [
        "a\"), blend: add) {} } param x = 1; .png",
        "искра {1} 火.png",
    ] {
        let effect = compile(&steady(), &showing(Picture::Atlas(name.into())));
        assert_eq!(Vec::from_iter(effect.asset_names()), [name]);
    }
    // The compiler tidies separators, as in any name.
    for (name, tidied) in [("a\\\".png", "a/\".png"), ("a\" //.png", "a\" /.png")] {
        let effect = compile(&steady(), &showing(Picture::Atlas(name.into())));
        assert_eq!(Vec::from_iter(effect.asset_names()), [tidied]);
    }
}

#[test]
fn the_capacity_is_500_unless_it_is_raised() {
    let mut psi = steady();
    psi.emission = 6000;
    let mut options = Options::default();
    assert_eq!(after(9, &psi, &options).counts().alive, 500);
    options.capacity = 2000;
    assert_eq!(after(9, &psi, &options).counts().alive, 900);
}

#[test]
fn every_float_reads_back_to_the_same_bits() {
    let mut rng = fastrand::Rng::with_seed(1);
    let edges = [
        0.0,
        1e-45,
        0.1,
        7.0,
        9_999_999.0,
        16_777_218.0,
        3e9,
        1e16,
        f32::MAX,
    ];
    let random = (0..20).map(|_| f32::from_bits(rng.u32(..f32::MAX.to_bits())));
    for value in edges.into_iter().chain(random) {
        let mut psi = steady();
        (psi.speed, psi.color_end[1]) = ([value, -value], -value);
        let effect = compile(&psi, &Options::default());
        let bits = |name| match effect.param(name).unwrap().default() {
            Value::Float(value) | Value::Vec4([_, value, ..]) => value.to_bits(),
            other => panic!("{other:?}"),
        };
        assert_eq!(
            ["speed_min", "speed_max", "color_end"].map(bits),
            [value, -value, -value].map(f32::to_bits)
        );
    }
}

#[test]
fn each_setting_is_a_documented_parameter_with_the_editors_range() {
    let effect = compile(&steady(), &Options::default());
    assert_eq!(effect.params().len(), 26);
    for param in effect.params() {
        assert!(!param.doc().is_empty());
        assert_eq!(param.range().is_none(), param.name() == "relative");
    }
    assert_eq!(
        effect.param("radial_max").unwrap().range(),
        Some(-900.0..=900.0)
    );
}

#[test]
fn a_particle_with_no_life_is_drawn_once() {
    for life in [0.0, -1.0] {
        let mut psi = steady();
        (psi.life, psi.size_end) = ([life; 2], 3.0);
        let drawn = sprites(after(3, &psi, &Options::default()).draw(&screen()));
        assert_eq!(
            Vec::from_iter(drawn.iter().map(|sprite| sprite.size)),
            [32.0; 10]
        );
    }
}

#[test]
fn nothing_is_emitted_in_too_short_a_time_or_at_a_negative_rate() {
    for (emission, time) in [(600, DT), (600, 0.0), (600, -2.0), (-600, -1.0)] {
        let mut psi = steady();
        (psi.emission, psi.emission_time) = (emission, time);
        assert_eq!(after(3, &psi, &Options::default()).counts().born, 0);
    }
}

#[test]
fn a_per_step_file_gets_a_hint_and_moves_as_it_did_once_converted() {
    struct OneFile(Vec<u8>);
    impl Assets for OneFile {
        fn read(&self, _: &str) -> std::io::Result<Vec<u8>> {
            Ok(self.0.clone())
        }
    }

    let mut psi = steady();
    psi.speed = [0.5; 2];
    let loaded = Effect::load("old.psi", &OneFile(psi.to_bytes())).unwrap();
    let [hint] = loaded.warnings() else {
        panic!("{:?}", loaded.warnings());
    };
    assert_eq!((hint.file(), hint.line()), ("old.psi", None));
    assert!(
        hint.to_string()
            .contains("old.psi: its speeds look like pixels per step")
    );

    let mut options = Options::default();
    options.per_step_rate = Some(60.0);
    let [first, fifth] =
        [1, 5].map(|steps| sprites(after(steps, &psi, &options).draw(&screen()))[0].position[1]);
    assert!((first - fifth - 4.0 * 0.5).abs() < 1e-3);
}

#[test]
fn a_late_particle_has_the_draws_that_follow_all_earlier_ones() {
    let mut psi = steady();
    (psi.emission, psi.life) = (6_000_000, [1.0, 2.0]);
    let mut options = Options::default();
    options.capacity = 200_000;
    let mut world = World::new();
    let handle = world.spawn(&compile(&psi, &options), [0.0; 3]).unwrap();
    world.get_mut(handle).unwrap().set_seed(7);
    world.update(DT).unwrap();

    let instance = world.get(handle).unwrap();
    let lives = instance
        .attribute::<f32>(crate::EMITTER, "hge_life")
        .unwrap();
    assert!(lives.len() >= 99_999);
    let next = |state: &u32| Some(state.wrapping_mul(214_013).wrapping_add(2_531_011));
    let states = std::iter::successors(Some(7), next).skip(1).step_by(15);
    for (life, state) in lives.into_iter().zip(states) {
        assert_eq!(life, 1.0 + (state >> 16) as f32 * (1.0 / 65535.0));
    }
}
