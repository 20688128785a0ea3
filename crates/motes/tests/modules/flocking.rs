//! Each rule of a flock alone, and the order that they make together.

use glam::Vec3;

use crate::{DT, Run, assert_near};

fn birds(count: u32, spawn: &str, update: &str) -> [Run; 2] {
    let source = format!(
        "grid near of p {{ cell_size: 2 }}
        emitter p {{ spawn burst({count}) {{ {spawn} }}; update {{ {update} }} }}"
    );
    Run::of(&source, [0.0; 3]).map(|mut run| {
        // A newborn's first update sees no others.
        run.step(1, 1e-5);
        run
    })
}

#[test]
fn alignment_shrinks_the_difference_from_the_others_mean_at_any_step() {
    let spawn = "velocity = vec3(nth * nth, 1, 0)";
    for dt in [DT, 0.1] {
        for mut run in birds(3, spawn, "flock(near, 2, 30, cohesion: 0, separation: 0)") {
            let velocities = run.step(1, dt).vectors("p", "velocity");
            for (got, (own, mean)) in velocities.iter().zip([(0.0, 2.5), (1.0, 2.0), (4.0, 0.5)]) {
                let expected = mean + (own - mean) * (-30.0 * dt).exp();
                assert_near(*got, [expected, 1.0, 0.0], 1e-5);
            }
        }
    }
}

#[test]
fn cohesion_and_separation_pull_as_they_say_and_only_within_sight() {
    // At x = 0, 0.5 and 2: the first and last are out of each other's sight. Two more share a place.
    let spawn = "position.x = if nth < 3 { nth * nth * 0.5 } else { 9 }";
    for (rules, accelerations) in [
        ("cohesion: 3.6, separation: 0", [1.0, 1.0, -3.0, 0.0, 0.0]),
        (
            "cohesion: 0, separation: 8, spacing: 1",
            [-2.0, 2.0, 0.0, 0.0, 0.0],
        ),
    ] {
        for mut run in birds(5, spawn, &format!("flock(near, 1.8, {rules})")) {
            let velocities = run.step(1, DT).vectors("p", "velocity");
            for (velocity, expected) in velocities.into_iter().zip(accelerations) {
                assert_near(velocity / DT, Vec3::X * expected, 1e-4);
            }
        }
    }
}

#[test]
fn cruising_brings_the_speed_to_its_own_at_any_rate_of_steps() {
    for steps in [10, 144] {
        for mut run in birds(3, "velocity = vec3(3, 4, 0) * nth", "cruise(7, 1.5)") {
            let velocities = run.step(steps, 1.0 / steps as f32).vectors("p", "velocity");
            let after = |speed: f32| 7.0 + (speed - 7.0) * (-1.5_f32).exp();
            for (got, speed) in velocities.into_iter().zip([0.0, after(5.0), after(10.0)]) {
                assert_near(got, Vec3::new(0.6, 0.8, 0.0) * speed, 1e-3);
            }
        }
    }
}

#[test]
fn a_crowd_with_random_headings_becomes_one_flock_that_keeps_apart() {
    let spawn = "position = in_sphere(1.5); velocity = on_sphere(1)";
    let order = |run: &Run| {
        let headings = run.vectors("p", "velocity").into_iter();
        headings.map(Vec3::normalize).sum::<Vec3>().length() / 40.0
    };
    for rate in [30, 90] {
        for mut run in birds(40, spawn, "flock(near, 2); cruise(1)") {
            assert!(order(&run) < 0.3);
            let places = run.step(8 * rate, 1.0 / rate as f32).positions();
            assert!(order(&run) > 0.95, "{}", order(&run));
            for (nth, place) in places.iter().enumerate() {
                let others = places.iter().enumerate().filter(|it| it.0 != nth);
                let gaps = others.map(|it| it.1.distance(*place));
                let gap = gaps.fold(f32::MAX, f32::min);
                assert!((0.5..1.5).contains(&gap), "its closest is {gap} away");
            }
        }
    }
}
