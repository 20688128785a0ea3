//! Zero vectors, bounds, and a steady order.

use glam::{Quat, Vec3};
use motes::{Axes, Bounds, Camera, Transform, Units};

use crate::support::{Run, camera, corners};

#[test]
fn a_zero_vector_makes_no_nan_and_the_particle_is_drawn() {
    let updates = [
        "",
        "velocity = normalize(velocity)",
        "velocity += normalize(origin - position) / dot(position, position) * dt",
        "velocity += (origin - position) / length(origin - position)",
        "rotation = atan2(velocity.y, velocity.x)",
        "limit_speed(0)",
        "orientation = vec4(0)",
    ];
    for update in updates {
        let source = format!(
            "emitter p {{
                spawn burst(1) {{}}
                update {{ {update} }}
                draw sprite(facing: camera) {{}}
                draw sprite(facing: velocity) {{}}
                draw sprite(facing: up) {{}}
                draw sprite(facing: free) {{}}
            }}"
        );
        for mut run in Run::of(&source) {
            let corners = corners(&mut run.steps(2).world, &camera());
            assert_eq!(corners.len(), 4 * 4, "{update}");
            let distances = corners.iter().map(|&corner| Vec3::from(corner).length());
            assert!(
                distances
                    .into_iter()
                    .all(|distance| (distance - 0.5f32.sqrt()).abs() < 1e-6)
            );
        }
    }
}

#[test]
fn bounds_hold_every_drawn_corner() {
    let transform = Transform::at([30.0, -4.0, 9.0])
        .with_rotation(Quat::from_scaled_axis(Vec3::new(0.4, -0.9, 0.7)))
        .with_scale([2.0, -0.5, 1.25]);
    let units = Units::new(Axes::ZUp, 3.0).unwrap();
    let cameras = [[0.0, 0.0, 90.0], [30.0, 90.0, 9.0], [-70.0, -20.0, 5.0]]
        .map(|eye| Camera::perspective(eye, transform.position, 1.0, 1.0));
    for (space, settings) in [
        ("world", "facing: camera, pivot: vec2(-1, 2)"),
        ("local", "facing: velocity, frames: vec2(4, 1)"),
        ("world", "facing: up, region: vec4(0, 0, 10, 30)"),
        ("local", "facing: free, snap: 4"),
    ] {
        let source = format!(
            "emitter p {{
                space: {space}
                spawn burst(3) {{
                    velocity = in_sphere(5)
                    size = random(-3, 3)
                    stretch = random(vec3(0.1), vec3(4))
                    rotation = random(0, TAU)
                    orientation = normalize(random(vec4(-1), vec4(1)))
                }}
                draw sprite({settings}) {{ size *= 2; position.y += 7 }}
                draw sprite() {{ size = 0.1; position.x -= 20 }}
            }}"
        );
        for mut run in Run::with(&source, transform, |world| world.units(units)) {
            run.steps(5)
                .world
                .set_draw_offset([50.0, 0.0, 0.0])
                .unwrap();
            run.get_mut().set_draw_offset([0.0, -70.0, 0.0]).unwrap();
            run.get_mut().set_draw_scale(1.5).unwrap();
            let bounds = run.get().bounds().unwrap();
            for camera in &cameras {
                let corners = corners(&mut run.world, camera);
                assert_eq!(corners.len(), 6 * 4);
                assert!(
                    corners.into_iter().all(|corner| bounds.contains(corner)),
                    "{settings}"
                );
            }
        }
    }
}

#[test]
fn bounds_are_no_larger_than_turning_sprites_need() {
    let source = "emitter p {
        spawn burst(3) { position.x = 10 * nth; size = 2 }
        draw sprite(where: id < 2) {}
    }";
    for mut run in Run::of(source) {
        let Bounds { min, max } = run.steps(1).get().bounds().unwrap();
        let radius = Vec3::splat(2f32.sqrt());
        assert!(Vec3::from(min).abs_diff_eq(-radius, 1e-4));
        assert!(Vec3::from(max).abs_diff_eq(Vec3::X * 10.0 + radius, 1e-4));
    }
}

#[test]
fn the_order_of_survivors_never_flickers() {
    for (sort, rises) in [("none", true), ("depth", true), ("newest_behind", false)] {
        let source = format!(
            "emitter p {{
                spawn rate(900) {{ position.xy = in_circle(3).xy; lifetime = random(0.02, 0.5) }}
                update {{ if random() < 0.05 {{ kill }} }}
                draw sprite(sort: {sort}) {{ size = id }}
            }}"
        );
        for mut run in Run::of(&source) {
            for _ in 0..40 {
                let sprites = run.steps(1).sprites();
                assert_eq!(sprites.len(), run.alive());
                assert!(
                    sprites.is_sorted_by(|a, b| (a.size < b.size) == rises),
                    "{sort}"
                );
            }
            assert!(run.born() > 2 * run.alive() as u64);
        }
    }
}

#[test]
fn the_order_of_instances_at_one_depth_never_flickers() {
    for mut run in Run::of("emitter p { spawn burst(1) {}\n draw sprite() {} }") {
        let (dot, mut rng) = (run.get().effect().clone(), fastrand::Rng::with_seed(2));
        for x in 1..40 {
            run.world.spawn(&dot, [x as f32, 0.0, 0.0]).unwrap();
            if x % 3 == 0 {
                let victim = rng.choice(run.world.handles()).unwrap();
                run.world.kill(victim);
            }
            let sprites = run.steps(1).sprites();
            assert!(sprites.is_sorted_by(|a, b| a.position[0] < b.position[0]));
        }
    }
}
