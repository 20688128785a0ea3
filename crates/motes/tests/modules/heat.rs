//! Burning, and what heat drives.

use glam::{Vec3, Vec4};

use crate::{DT, Run, assert_near};

/// Checks `heat` after each quarter of a second, at two rates of steps.
#[track_caller]
fn assert_heats(spawn: &str, update: &str, expected: [f32; 4]) {
    for steps in [5, 36] {
        for mut run in Run::in_each_space(1, spawn, update, "") {
            for expected in expected {
                let heat = run
                    .step(steps, 0.25 / steps as f32)
                    .read::<f32>("p", "heat")[0];
                assert!(
                    (heat - expected).abs() < 1e-4,
                    "{update}: {heat} is not {expected}"
                );
            }
        }
    }
}

/// What `update` makes of the heats -1, 0, 1, 2 and 3.
fn heated(update: &str) -> impl Iterator<Item = Run> {
    Run::in_each_space(5, "heat = nth - 1; color.a = 0.5", update, "").map(|mut run| {
        run.step(1, DT);
        run
    })
}

fn black_body(kelvins: f32, more: &str) -> impl Iterator<Item = Vec3> {
    let spawn = format!("color = black_body({kelvins})");
    Run::in_each_space(1, &spawn, "", more).map(|mut run| {
        let [red, green, blue, alpha] = run.step(1, DT).read("p", "color")[0];
        assert_eq!(alpha, 1.0);
        Vec3::new(red, green, blue)
    })
}

#[test]
fn a_flash_and_a_slow_burn_follow_their_curves() {
    assert_heats("", "flash(8, half_life: 0.25)", [4.0, 2.0, 1.0, 0.5]);
    assert_heats("", "flash(2, at: 0.3, cooling: 4)", [0.0, 1.2, 0.2, 0.0]);
    assert_heats(
        "",
        "slow_burn(0.5, 8, half_life: 0.25)",
        [4.0, 8.0, 4.0, 2.0],
    );
    assert_heats("", "slow_burn(0.4, 8, cooling: 20)", [5.0, 6.0, 1.0, 0.0]);
    assert_heats("", "slow_burn(0, cooling: 1)", [0.75, 0.5, 0.25, 0.0]);
}

#[test]
fn fuel_burns_once_lit_and_gives_no_more_than_it_holds() {
    assert_heats("", "burn_fuel(1.6, 10)", [4.0, 8.0, 10.0, 10.0]);
    let update = "burn_fuel(4, ignition: 2)";
    assert_heats("heat = 2; fuel = 2.5", update, [3.0, 4.0, 4.5, 4.5]);
    assert_heats("heat = 1.5", update, [1.5; 4]);
}

#[test]
fn heat_drives_opacity() {
    for (arguments, expected) in [
        ("0, 2", [0.0, 0.0, 0.5, 1.0, 1.0]),
        ("2, 0", [1.0, 1.0, 0.5, 0.0, 0.0]),
        ("1, 1", [0.0, 0.0, 1.0, 1.0, 1.0]),
    ] {
        for run in heated(&format!("opacity_from_heat({arguments})")) {
            let colors = run.read::<[f32; 4]>("p", "color");
            assert_eq!(colors, expected.map(|alpha| [1.0, 1.0, 1.0, alpha]));
        }
    }
}

#[test]
fn cleaners_see_the_brightness_that_heat_gives() {
    for run in heated("brightness_from_heat(3); kill_below_brightness(1)") {
        let lights = run.read::<f32>("p", "brightness");
        assert_eq!(lights.len(), 3);
        assert_near(Vec3::from_slice(&lights), [3.0, 12.0, 27.0], 1e-4);
    }
}

#[test]
fn heat_picks_a_temperature_and_keeps_alpha() {
    let kelvins = [1000.0, 2000.0, 4000.0, 6000.0, 8000.0];
    let expected = kelvins.map(|kelvins| black_body(kelvins, "").next().unwrap());
    for run in heated("color_from_heat(cold: 2000, hot: 4000)") {
        for (color, rgb) in run.read::<[f32; 4]>("p", "color").into_iter().zip(expected) {
            assert!(
                Vec4::from(color).abs_diff_eq(rgb.extend(0.5), 1e-5),
                "{color:?}"
            );
        }
    }
}

#[test]
fn black_body_lies_on_the_planckian_locus() {
    // CIE 1931 chromaticities. The first is that of illuminant A.
    for (kelvins, x, y) in [
        (2856.0, 0.4476, 0.4074),
        (6500.0, 0.3135, 0.3237),
        (1e4, 0.2807, 0.2884),
    ] {
        for rgb in black_body(kelvins, "") {
            let rows = [
                [0.4124, 0.3576, 0.1805],
                [0.2126, 0.7152, 0.0722],
                [0.0193, 0.1192, 0.9505],
            ];
            let xyz = Vec3::from(rows.map(|row| rgb.dot(row.into())));
            assert_near(xyz / xyz.element_sum(), [x, y, 1.0 - x - y], 1e-3);
            assert_eq!(rgb.max_element(), 1.0);
        }
    }
}

#[test]
fn black_body_is_the_same_colour_in_either_blend_space() {
    let decode = |c: f32| {
        if c <= 0.04045 {
            c / 12.92
        } else {
            ((c + 0.055) / 1.055).powf(2.4)
        }
    };
    for kelvins in [0.0, 2000.0, 1e9] {
        let encoded = black_body(kelvins, "effect { blend_space: srgb }");
        for (encoded, linear) in encoded.zip(black_body(kelvins, "")) {
            assert_near(encoded.map(decode), linear, 1e-4);
        }
    }
}
