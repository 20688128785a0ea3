use motes::Camera;

use crate::{DT, Run};

/// Checks how many of ten particles are alive after each of some runs of steps.
#[track_caller]
fn assert_survivors(spawn: &str, update: &str, expected: &[(u32, u64)]) {
    for mut run in Run::in_each_space(10, spawn, update, "") {
        for &(steps, alive) in expected {
            assert_eq!(
                run.step(steps, DT).counts("p").alive as u64,
                alive,
                "{update}"
            );
        }
    }
}

#[test]
fn a_threshold_kills_only_what_is_below_it() {
    assert_survivors("heat = nth", "kill_below_heat(3)", &[(1, 7)]);
    assert_survivors("brightness = nth", "kill_below_brightness(4)", &[(1, 6)]);
}

#[test]
fn kill_at_rest_waits_for_an_unbroken_rest() {
    let spawn = "velocity.x = nth";
    assert_survivors(spawn, "kill_at_rest(2.5)", &[(1, 7)]);
    assert_survivors(
        spawn,
        "kill_at_rest(2.5, seconds: 0.49)",
        &[(29, 10), (1, 7)],
    );
    let jolted = "velocity = vec3(select(0, 50, abs(age - 0.25) < 0.001)); kill_at_rest(1, 0.49)";
    assert_survivors("", jolted, &[(44, 10), (1, 0)]);
    // Each call keeps its own time.
    assert_survivors(
        spawn,
        "kill_at_rest(2.5, 0.49); kill_at_rest(0.5, 0.24)",
        &[(14, 10), (1, 9), (15, 7)],
    );
}

#[test]
fn kill_outside_box_kills_in_the_step_that_leaves() {
    for (axis, alive) in [("x", 2), ("y", 3), ("z", 5)] {
        for sign in ["", "-"] {
            let spawn = format!("position = origin; velocity.{axis} = {sign}60 * nth");
            assert_survivors(&spawn, "kill_outside_box(vec3(3, 5, 9))", &[(1, alive)]);
        }
    }
    assert_survivors(
        "position.x = nth",
        "kill_outside_box(vec3(3), center: vec3(8, 0, 0))",
        &[(1, 3)],
    );
}

#[test]
fn kill_behind_plane_kills_in_the_step_that_crosses() {
    let spawn = "position = origin + vec3(0, nth + 0.5, 0); velocity.y = -60";
    assert_survivors(spawn, "kill_behind_plane()", &[(1, 9), (2, 7)]);
    assert_survivors(
        "position.x = nth",
        "kill_behind_plane(vec3(3.5, 0, 0), vec3(-9, 0, 0))",
        &[(1, 4)],
    );
}

#[test]
fn kill_out_of_view_spares_what_any_camera_sees() {
    let at = |x| Camera::orthographic([x, 0.0, 5.0], [x, 0.0, 0.0], 3.0, 1.0);
    for (cameras, margin, alive) in [
        (&[][..], 0, 10),
        (&[at(0.0)], 0, 2),
        (&[at(0.0)], 2, 4),
        (&[at(0.0), at(7.0)], 0, 5),
    ] {
        for mut run in Run::in_each_space(
            10,
            "position.x = nth",
            &format!("kill_out_of_view({margin})"),
            "",
        ) {
            run.world.set_cameras(cameras).unwrap();
            assert_eq!(run.step(1, DT).counts("p").alive, alive);
        }
    }
}

#[test]
fn kill_outside_sphere_kills_in_the_step_that_leaves() {
    let spawn = "position = origin; velocity = on_sphere(60 * nth)";
    assert_survivors(spawn, "kill_outside_sphere(4.5)", &[(1, 5), (1, 3)]);
    let update = "kill_outside_sphere(1.5, center: vec3(7, 0, 0))";
    assert_survivors("position.x = nth", update, &[(1, 3)]);
}

#[test]
fn the_old_and_the_faint_die() {
    let update = "kill_older_than(0.25 * (id + 1))";
    assert_survivors("", update, &[(14, 10), (1, 9), (15, 8)]);
    assert_survivors("color.a = nth / 8.0", "kill_below_opacity(0.25)", &[(1, 8)]);
}
