//! Keeping particles inside a box.

use glam::Vec3;

use crate::{DT, ORIGIN, Run, assert_near};

#[test]
fn no_particle_gets_out_however_fast_it_is_or_wherever_it_was_born() {
    let spawn = "position = origin + in_sphere(4); velocity = on_sphere(exp(random(0, 7)))";
    let update = "gravity(); keep_in_box(vec3(4, 2, 1), radius: 0.25, restitution: 0.9)";
    for mut run in Run::in_each_space(100, spawn, update, "") {
        for _ in 0..20 {
            for at in run.step(1, DT).positions() {
                let beyond = (at - Vec3::from(ORIGIN)).abs() - Vec3::new(1.75, 0.75, 0.25);
                assert!(beyond.max_element() < 1e-4, "{at}");
            }
        }
    }
}

#[test]
fn each_wall_bounces_by_the_restitution_and_the_friction() {
    for way in [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z] {
        let along = Vec3::new(way.y, way.z, way.x);
        let Vec3 { x, y, z } = way * 4.0 + along;
        let spawn = format!("position = origin; velocity = vec3({x}, {y}, {z})");
        let update = "keep_in_box(vec3(2.5), radius: 0.2, restitution: 0.25, friction: 0.5)";
        for mut run in Run::in_each_space(1, &spawn, update, "") {
            assert_near(run.step(30, DT).velocities()[0], along / 2.0 - way, 1e-4);
            assert_near(run.vectors("p", "hit_normal")[0], -way, 1e-6);
        }
    }
}

#[test]
fn a_box_with_no_depth_holds_particles_in_its_plane_with_no_friction() {
    let spawn = "position = origin + vec3(0, 0, 1); velocity = vec3(1, 0, 2)";
    let update = "keep_in_box(vec3(4, 4, 0), friction: 1)";
    for mut run in Run::in_each_space(1, spawn, update, "") {
        assert_near(run.step(60, DT).velocities()[0], Vec3::X, 1e-4);
        assert_near(run.positions()[0], Vec3::from(ORIGIN) + Vec3::X, 1e-4);
    }
}
