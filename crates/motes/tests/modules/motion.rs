//! The instance's motion, orbits and spin.

use glam::{Quat, Vec3};
use motes::Transform;

use crate::{DT, ORIGIN, Run, assert_near};

#[test]
fn births_follow_the_motion_of_a_turned_instance() {
    let turn = Quat::from_rotation_z(1.0);
    let at = |x: f32| Transform::at([x, 0.0, 0.0]).with_rotation(turn.to_array());
    for (value, still, moving) in [
        ("inherit_velocity(0.5)", Vec3::ZERO, Vec3::X * 30.0),
        ("velocity = motion_direction()", turn * Vec3::Y, Vec3::X),
    ] {
        for space in ["world", "local"] {
            let source = format!(
                "emitter p {{ space: {space}
                    attr world_velocity = vec3(0)
                    spawn each_step(1) {{ {value} }}
                    draw sprite {{ world_velocity = to_world_direction(velocity) }}
                }}"
            );
            for mut run in Run::of(&source, at(0.0)) {
                run.step(1, DT);
                let mut instance = run.world.get_mut(run.handle).unwrap();
                instance.set_transform(at(1.0)).unwrap();
                let velocities = run.step(1, DT).velocities();
                assert_near(velocities[0], still, 1e-4);
                assert_near(velocities[1], moving, 1e-3);
            }
        }
    }
}

#[test]
fn an_orbit_keeps_its_radius_and_period_at_any_step() {
    let (arm, axis) = (Vec3::new(2.0, 1.0, 0.0), Vec3::new(0.0, 0.6, 0.8));
    let update = "orbit(20, axis: vec3(0, 3, 4))";
    for steps in [10, 144] {
        for mut run in Run::in_each_space(1, "position = origin + vec3(2, 1, 0)", update, "") {
            let offset = run.step(steps, 1.0 / steps as f32).positions()[0] - Vec3::from(ORIGIN);
            assert_near(offset, Quat::from_axis_angle(axis, 20.0) * arm, 1e-3);
        }
    }
}

#[test]
fn spin_turns_steadily_at_any_step() {
    let first = Quat::from_rotation_x(1.0);
    for (turning, steps) in [
        ([0.0, 3.0, 4.0], 10),
        ([0.0, 3.0, 4.0], 144),
        ([0.0; 3], 10),
    ] {
        let [x, y, z] = turning;
        let source = format!(
            "emitter p {{
                spawn burst(1) {{ rotation = 1; orientation = axis_angle(vec3(2, 0, 0), 1) }}
                update {{ spin(-3); spin_3d(vec3({x}, {y}, {z})) }}
            }}"
        );
        for mut run in Run::of(&source, ORIGIN) {
            run.step(steps, 1.0 / steps as f32);
            assert!((run.read::<f32>("p", "rotation")[0] + 2.0).abs() < 1e-4);
            let got = Quat::from_array(run.read("p", "orientation")[0]);
            let expected = first * Quat::from_scaled_axis(turning.into());
            assert!(got.abs_diff_eq(expected, 1e-4), "{got} is not {expected}");
        }
    }
}
