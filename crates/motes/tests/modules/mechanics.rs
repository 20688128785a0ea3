//! Drag with mass, winds, pulls and springs.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::{DT, ORIGIN, Run, assert_near};

/// Checks the acceleration of a particle that starts still, at `offset` from the origin.
#[track_caller]
fn assert_acceleration(offset: &str, update: &str, expected: [f32; 3]) {
    let spawn = format!("position = origin + vec3({offset}); heat = 3; mass = 7");
    for mut run in Run::in_each_space(1, &spawn, update, "") {
        assert_near(run.step(1, DT).velocities()[0] / DT, expected, 1e-3);
    }
}

#[test]
fn drag_with_mass_follows_its_law_at_any_step() {
    let (wind, through_air) = (Vec3::new(1.0, 2.0, 0.0), Vec3::new(3.0, 0.0, -4.0));
    for (module, mass, kept) in [
        ("linear_drag", 4.0, (-0.5_f32).exp()),
        ("linear_drag", 0.0, 0.0),
        ("quadratic_drag", 4.0, 1.0 / 3.5),
        ("quadratic_drag", 0.001, 1.0 / 10_001.0),
        ("quadratic_drag", 0.0, 0.0),
    ] {
        let spawn = format!("mass = {mass}; velocity = vec3(4, 2, -4)");
        let update = format!("{module}(2, wind: vec3(1, 2, 0))");
        for steps in [10, 144] {
            for mut run in Run::in_each_space(1, &spawn, &update, "") {
                let velocity = run.step(steps, 1.0 / steps as f32).velocities()[0];
                assert_near(velocity, wind + through_air * kept, 1e-4);
            }
        }
    }
}

#[test]
fn a_fall_reaches_the_terminal_speed() {
    let update = "gravity(UP * -10); quadratic_drag(5)";
    for mut run in Run::in_each_space(1, "mass = 2", update, "") {
        // Gravity and drag take turns, which is worth up to half a step of gravity.
        let velocity = run.step(2000, 0.001).velocities()[0];
        assert_near(velocity, [0.0, -2.0, 0.0], 0.006);
    }
}

#[test]
fn gusts_have_the_stated_mean_strength_and_length() {
    let wind = Vec3::new(3.0, 0.0, 4.0);
    let update = "velocity = to_local_direction(gusting_wind(vec3(3, 0, 4), 0.4, 0.5, 20))
        integrate(); position = previous_position";
    for mut run in Run::in_each_space(3000, "position = in_box(vec3(1000))", update, "") {
        let [first, soon, late] = [1, 1, 60].map(|steps| run.step(steps, DT).velocities());
        let covariance = |other: &[Vec3]| {
            let products = first
                .iter()
                .zip(other)
                .map(|(a, b)| (a - wind).dot(b - wind));
            products.sum::<f32>() / 3000.0
        };
        assert_near(first.iter().sum::<Vec3>() / 3000.0, wind, 0.1);
        assert!((covariance(&first).sqrt() - 2.0).abs() < 0.1);
        assert!(covariance(&soon) > 0.9 * covariance(&first));
        assert!(covariance(&late).abs() < 0.1 * covariance(&first));
    }
}

#[test]
fn a_vortex_is_fastest_at_its_radius() {
    let update = "velocity = to_local_direction(vortex_wind(5, radius: 2))";
    for mut run in Run::in_each_space(5, "position = origin + vec3(nth, 9, 0)", update, "") {
        let speeds = [0.0, 4.0, 5.0, 60.0 / 13.0, 4.0];
        for (velocity, speed) in run.step(1, DT).velocities().into_iter().zip(speeds) {
            assert_near(velocity, [0.0, 0.0, -speed], 1e-4);
        }
    }
}

#[test]
fn accelerations_have_their_stated_size_and_sense() {
    assert_acceleration("0", "buoyancy(2)", [0.0, 6.0, 0.0]);
    assert_acceleration("0", "buoyancy(2, ambient: 4)", [0.0, -2.0, 0.0]);
    assert_acceleration("6, 0, -8", "radial_acceleration(5)", [3.0, 0.0, -4.0]);
    assert_acceleration("6, 9, -8", "tangential_acceleration(5)", [-4.0, 0.0, -3.0]);
    let flat = "tangential_acceleration(5, origin + UP, vec3(0, 0, 2))";
    assert_acceleration("2, 1, 0", flat, [0.0, 5.0, 0.0]);
    assert_acceleration("0, 2, 0", "attract(8, softening: 0)", [0.0, -2.0, 0.0]);
    assert_acceleration("3, 0, 0", "attract(-125, softening: 4)", [3.0, 0.0, 0.0]);
}

#[test]
fn at_the_centre_nothing_pulls() {
    for update in [
        "attract(5)",
        "attract(5, softening: 0)",
        "radial_acceleration(5)",
        "tangential_acceleration(5)",
        "drag(1, vortex_wind(5, radius: 0))",
        "spring(3)",
        "orbit(3)",
    ] {
        let source = format!("emitter p {{ spawn burst(1)\n update {{ {update} }} }}");
        for mut run in Run::of(&source, ORIGIN) {
            assert_near(run.step(3, DT).positions()[0], ORIGIN, 0.0);
        }
    }
}

#[test]
fn a_spring_keeps_its_frequency_and_decay_at_any_step() {
    for (damping, hertz) in [(0.0_f32, 20), (0.0, 144), (0.1, 20), (0.1, 144)] {
        // At this frequency a damped swing takes half a second.
        let frequency = 2.0 / (1.0 - damping * damping).sqrt();
        let update = format!("spring({frequency}, damping: {damping})");
        for mut run in Run::in_each_space(1, "position = origin + vec3(1, 2, 0)", &update, "") {
            for (quarters, sign) in [(1.0, -1.0), (2.0, 1.0), (3.0, -1.0), (4.0, 1.0)] {
                let offset =
                    run.step(hertz / 4, 1.0 / hertz as f32).positions()[0] - Vec3::from(ORIGIN);
                let reach = sign * (-damping * TAU * frequency * quarters / 4.0).exp();
                assert_near(offset, Vec3::new(1.0, 2.0, 0.0) * reach, 1e-3);
            }
        }
    }
}

#[test]
fn a_stiff_spring_settles_under_uneven_steps() {
    for frequency in [20, 60, 100_000] {
        let update = format!("spring({frequency})");
        for mut run in Run::in_each_space(1, "position = origin + UP", &update, "") {
            for dt in [0.1, 0.01, 0.033, 0.017].repeat(10) {
                assert_near(run.step(1, dt).positions()[0], ORIGIN, 1.0);
            }
            assert_near(run.positions()[0], ORIGIN, 1e-4);
        }
    }
}
