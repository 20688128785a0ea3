use motes_import::psi::{Options, Picture, Psi, Sprite};

use crate::{numbered, numbered_wide, with_records};

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn with_sprite(change: impl FnOnce(&mut Sprite)) -> Options {
    let mut sprite = Sprite::new("a.png", [0.0, 0.0, 8.0, 8.0]);
    change(&mut sprite);
    options(|options| options.picture = Picture::Sprite(sprite))
}

fn warnings(bytes: &[u8], options: &Options) -> String {
    Psi::from_bytes(bytes)
        .unwrap()
        .to_effect(options)
        .unwrap()
        .warnings
        .join("\n")
}

#[test]
fn the_hint_needs_small_speeds_that_are_off_the_slider() {
    for (speed, pull, expected) in [
        ([0.3, 0.5], 2.0, true),
        ([0.0, -7.0], -30.0, true),
        ([0.0, 9.523_81], 2.0, false),
        ([0.3, 11.0], 2.0, false),
        ([0.3, 0.5], -31.0, false),
    ] {
        let mut psi = Psi::default();
        (psi.speed, psi.tangential[1]) = (speed, pull);
        assert_eq!(psi.looks_per_step(), expected);
        assert_eq!(
            warnings(&psi.to_bytes(), &Options::default()).contains("per step"),
            expected
        );
        assert_eq!(
            warnings(&psi.to_bytes(), &options(|o| o.per_step_rate = Some(1.0))),
            ""
        );
    }
}

#[test]
fn a_per_step_rate_scales_speeds_and_accelerations_alone() {
    let psi = Psi::from_bytes(&numbered()).unwrap();
    let mut expected = numbered();
    for offset in (32..64).step_by(4) {
        expected[offset..][..4].copy_from_slice(&(offset as f32 * 50.0).to_le_bytes());
    }
    let expected = Psi::from_bytes(&expected)
        .unwrap()
        .to_effect(&Options::default());
    assert_eq!(
        psi.to_effect(&options(|o| o.per_step_rate = Some(50.0))),
        expected
    );
}

#[test]
fn warnings_name_what_is_not_carried_over() {
    let plain = Options::default();
    assert_eq!(warnings(&numbered(), &plain), "");
    assert!(warnings(&numbered_wide(), &plain).contains("no frame or blend"));
    assert!(warnings(&numbered(), &with_sprite(|s| s.tint[1] = 0.0)).contains("tint is not used"));
    let mut adds_color = numbered();
    adds_color[2] = 5;
    assert!(warnings(&adds_color, &plain).contains("multiplied"));
    let popcap = warnings(&with_records(), &plain);
    for part in [
        "per step",
        "(1, 2)",
        "\"star\"",
        "polygon",
        "way points",
        "playback",
        "3 bytes",
    ] {
        assert!(popcap.contains(part), "{part} is not in {popcap}");
    }
}

#[test]
fn a_popcap_record_overrides_the_blend_word() {
    let text = |bytes: &[u8]| {
        Psi::from_bytes(bytes)
            .unwrap()
            .to_effect(&Options::default())
            .unwrap()
            .text
    };
    assert!(text(&numbered()).contains("blend: alpha"));
    assert!(text(&with_records()).contains("blend: add"));
}

#[test]
fn what_cannot_be_imported_is_named() {
    let mut psi = Psi::from_bytes(&numbered()).unwrap();
    for (options, expected) in [
        (options(|o| o.per_step_rate = Some(0.0)), "per-step rate"),
        (
            options(|o| o.per_step_rate = Some(f32::NAN)),
            "per-step rate",
        ),
        (options(|o| o.per_step_rate = Some(1e38)), "`speed`"),
        (options(|o| o.capacity = u32::MAX), "capacity"),
        (
            options(|o| o.picture = Picture::Atlas("a\n.png".into())),
            "texture",
        ),
        (with_sprite(|s| s.texture.clear()), "texture"),
        (with_sprite(|s| s.rectangle[3] = 0.0), "rectangle"),
        (with_sprite(|s| s.rectangle[0] = f32::NAN), "rectangle"),
        (with_sprite(|s| s.pivot[1] = f32::INFINITY), "pivot"),
        (with_sprite(|s| s.tint[2] = f32::NAN), "tint"),
    ] {
        let message = psi.to_effect(&options).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    psi.spread = f32::NAN;
    assert!(
        psi.to_effect(&Options::default())
            .unwrap_err()
            .to_string()
            .contains("`spread`")
    );
}
