//! Forces and cooling.

use glam::Vec3;

use crate::{DT, Run, assert_near};

#[test]
fn gravity_pulls_down_in_any_space() {
    for (update, more, pull) in [
        ("gravity()", "", [0.0, -9.81, 0.0]),
        ("gravity()", "effect { y_down: true }", [0.0, 9.81, 0.0]),
        ("gravity(vec3(1, 2, -3))", "", [1.0, 2.0, -3.0]),
    ] {
        for mut run in Run::in_each_space(1, "mass = 5", update, more) {
            assert_near(run.step(60, DT).velocities()[0], pull, 1e-3);
            assert_near(
                run.positions()[0],
                Vec3::from(pull) * (0.5 + DT / 2.0),
                1e-3,
            );
        }
    }
}

#[test]
fn drag_approaches_the_wind_alike_at_any_step() {
    let (start, wind) = (Vec3::new(5.0, 0.0, -2.0), Vec3::new(1.0, 2.0, 0.0));
    for (amount, steps) in [(1.5_f32, 10), (1.5, 144), (1000.0, 10), (0.0, 10)] {
        let update = format!("drag({amount}, wind: vec3(1, 2, 0))");
        for mut run in Run::in_each_space(1, "velocity = vec3(5, 0, -2)", &update, "") {
            let velocity = run.step(steps, 1.0 / steps as f32).velocities()[0];
            assert_near(velocity, wind + (start - wind) * (-amount).exp(), 1e-4);
        }
    }
}

#[test]
fn limit_speed_slows_only_what_is_too_fast() {
    for mut run in Run::in_each_space(4, "velocity = vec3(3, 0, -4) * nth", "limit_speed(7.5)", "")
    {
        for (velocity, factor) in run
            .step(1, DT)
            .velocities()
            .into_iter()
            .zip([0.0, 1.0, 1.5, 1.5])
        {
            assert_near(velocity, Vec3::new(3.0, 0.0, -4.0) * factor, 1e-4);
        }
    }
}

#[test]
fn turbulence_is_curl_noise_of_the_stated_strength_and_scale() {
    let spawn = "position = in_box(vec3(200)); color = vec4(curl_noise(position / 4), 1)";
    for mut run in Run::in_each_space(3000, spawn, "turbulence(strength: 2, scale: 4)", "") {
        let velocities = run.step(1, DT).velocities();
        for (&velocity, [x, y, z, _]) in velocities.iter().zip(run.read::<[f32; 4]>("p", "color")) {
            assert_near(velocity / DT, Vec3::new(x, y, z) * 2.0, 2e-3);
        }
        let mean_square = velocities
            .iter()
            .map(|v| (v / DT).length_squared())
            .sum::<f32>()
            / 3000.0;
        assert!((mean_square.sqrt() - 2.0).abs() < 0.1, "{mean_square}");
    }
}

#[test]
fn cooling_follows_its_law_and_stops_at_zero() {
    for (update, expected) in [
        ("cool_linear(3)", 5.0),
        ("cool_linear(30)", 0.0),
        ("cool_exponential(half_life: 0.25)", 0.5),
        ("cool_exponential(half_life: 0)", 0.0),
    ] {
        for steps in [30, 144] {
            for mut run in Run::in_each_space(1, "heat = 8", update, "") {
                let heat = run.step(steps, 1.0 / steps as f32).read::<f32>("p", "heat")[0];
                assert!(
                    (heat - expected).abs() <= expected * 1e-4,
                    "{update}: {heat}"
                );
            }
        }
    }
}
