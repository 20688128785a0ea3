//! An instance that moves, and a world whose origin does.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use motes::Transform;

use crate::support::{Run, assert_near, series};

const STREAM: &str = "emitter p { spawn rate(600) {} }";
const AWAY: [f32; 3] = [10.0, 0.0, 0.0];

#[test]
fn births_are_spread_along_the_way() {
    for source in [STREAM, "emitter p { spawn distance(1) {} }"] {
        for mut run in Run::of(source) {
            run.get_mut().move_to(AWAY).unwrap();
            assert_near(&run.steps(1).xs("p"), &series(1.0, 1.0, 10), 1e-5);
        }
    }
}

#[test]
fn the_way_is_shared_by_the_steps_of_a_long_update() {
    for generator in ["rate(10)", "distance(1)", "burst(1, at: 0.1, every: 0.1)"] {
        for mut run in Run::of(&format!("emitter p {{ spawn {generator} {{}} }}")) {
            run.get_mut().move_to(AWAY).unwrap();
            assert_near(&run.update(1.0).xs("p"), &series(1.0, 1.0, 10), 1e-5);
        }
    }
}

#[test]
fn distance_keeps_its_fraction_across_steps_and_rests() {
    for mut run in Run::of("emitter p { spawn distance(2) {} }") {
        for step in 1..=30 {
            run.get_mut()
                .move_to([0.17 * step as f32, 0.0, 0.0])
                .unwrap();
            run.steps(2);
        }
        assert_near(&run.xs("p"), &series(0.5, 0.5, 10), 1e-5);
    }
}

#[test]
fn nothing_is_born_along_a_teleport() {
    let source =
        "emitter p { spawn rate(600) { velocity = origin_velocity }\n spawn distance(1) {} }";
    for mut run in Run::of(source) {
        run.steps(1).get_mut().teleport(AWAY).unwrap();
        assert_eq!(run.steps(1).xs("p"), [[0.0; 10], [10.0; 10]].concat());
    }
}

#[test]
fn a_move_after_a_teleport_starts_where_that_ended() {
    for mut run in Run::of(STREAM) {
        run.get_mut().move_to([-50.0, 0.0, 0.0]).unwrap();
        run.get_mut().teleport(AWAY).unwrap();
        run.get_mut().move_to([20.0, 0.0, 0.0]).unwrap();
        assert_near(&run.steps(1).xs("p"), &series(11.0, 1.0, 10), 1e-5);
    }
}

#[test]
fn nothing_is_born_along_a_move_made_while_stopped() {
    for mut run in Run::of(STREAM) {
        run.get_mut().stop();
        run.get_mut().move_to(AWAY).unwrap();
        run.get_mut().start();
        assert_eq!(run.steps(1).xs("p"), [10.0; 10]);
    }
}

#[test]
fn each_birth_takes_the_turn_and_scale_of_its_moment() {
    let quarter = Quat::from_rotation_z(FRAC_PI_2);
    // Both quaternions are the same quarter turn.
    for rotation in [quarter, -quarter] {
        for mut run in Run::of("emitter p { spawn rate(120) { position.x = 1 } }") {
            let turned = Transform::IDENTITY
                .with_rotation(rotation)
                .with_scale([3.0; 3]);
            run.get_mut().set_transform(turned).unwrap();
            let places = run.steps(1).positions("p");
            assert!(places[0].abs_diff_eq(Vec3::new(1.0, 1.0, 0.0) * 2f32.sqrt(), 1e-5));
            assert!(places[1].abs_diff_eq(Vec3::Y * 3.0, 1e-5));
            assert_near(&run.read("p", "size"), &[2.0, 3.0], 1e-5);
        }
    }
}

#[test]
fn old_particles_stay_in_world_space_and_follow_in_local_space() {
    let moved = Transform::at(AWAY).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    for (space, place) in [("world", [1.0, 0.0, 0.0]), ("local", [10.0, 1.0, 0.0])] {
        let source = format!(
            "emitter p {{ space: {space}\n spawn burst(1) {{ position.x = 1 }}\n draw sprite() {{}} }}"
        );
        for mut run in Run::of(&source) {
            run.steps(1).get_mut().set_transform(moved).unwrap();
            assert_near(&run.sprites()[0].position, &place, 1e-6);
            assert_near(&run.steps(1).sprites()[0].position, &place, 1e-6);
        }
    }
}

/// Both spaces, a path, a collider, and an event that waits for the next step.
const BUSY: &str = "
    emitter late {
        spawn burst(1) on echo.birth {}
        draw sprite() {}
    }
    emitter echo {
        spawn burst(1) on p.hit { position = source.hit_position }
        draw sprite() {}
    }
    emitter p {
        spawn distance(1.9) { position.y = 0.5; velocity.y = -11 }
        update { bounce_plane() }
        draw sprite() {}
    }
    emitter halo {
        space: local
        spawn rate(60) { position.y = 1 }
        draw sprite() {}
    }";

#[test]
fn everything_shifts_with_the_origin_and_nothing_is_born_along_the_jump() {
    let jump = Vec3::new(-512.0, 64.0, 128.0);
    for (mut run, mut twin) in Run::of(BUSY).into_iter().zip(Run::of(BUSY)) {
        let mut shift = Vec3::ZERO;
        for step in 1..=10 {
            let place = Vec3::X * step as f32;
            twin.get_mut().move_to(place).unwrap();
            run.get_mut().move_to(place + shift).unwrap();
            if step == 6 {
                run.world.shift(jump).unwrap();
                shift = jump;
            }
            assert_eq!(run.get().position(), (place + shift).to_array());
            let [got, plain] = [&mut run, &mut twin].map(|run| run.steps(1).sprites());
            assert_eq!(got.len(), plain.len());
            for (got, plain) in got.iter().zip(plain) {
                let expected = Vec3::from(plain.position) + shift;
                assert_near(&got.position, &expected.to_array(), 1e-3);
            }
        }
        assert!(run.counts("late").born > 5);
    }
}

#[test]
fn carrying_moves_the_particles_and_gives_no_births() {
    for mut run in Run::of(BUSY) {
        run.get_mut().move_to([1.0, 0.0, 0.0]).unwrap();
        let before = run.steps(1).sprites();
        run.get_mut().carry_to([101.0, 0.0, 0.0]).unwrap();
        let expected = Vec::from_iter(before.iter().map(|sprite| sprite.position[0] + 100.0));
        let xs = Vec::from_iter(run.sprites().iter().map(|sprite| sprite.position[0]));
        assert_near(&xs, &expected, 1e-4);
        assert_eq!(run.steps(1).born(), 1);
    }
}
