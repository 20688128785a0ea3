//! A view leaves out the instances that it cannot see, and nothing else.

use glam::Vec3;
use motes::{Camera, Transform, View, World};

use crate::support::{DT, Run, corners, effect, whole, worlds};

/// It sees x and y from -5 to 5.
fn camera() -> Camera {
    Camera::orthographic([0.0, 0.0, 10.0], [0.0; 3], 10.0, 1.0)
}

fn count(world: &mut World, view: impl Into<View>) -> usize {
    world.draw(view).map(|batch| batch.data.len()).sum()
}

#[test]
fn what_reaches_into_view_is_kept_and_what_does_not_is_left_out() {
    for (spawn, drawing, is_kept) in [
        ("position.x = 8", "sprite", false),
        ("position.x = 8", "sprite { size = 7 }", true),
        ("position.x = 8", "sprite { position.x = 0 }", true),
        ("position.x = 8", "sprite(pivot: vec2(4, 0))", true),
        ("position.y = -8", "mesh", false),
        ("position.y = -8", "mesh { stretch.y = 7 }", true),
        ("position.x = 8 + nth", "ribbon", false),
        ("position.x = 80 * nth - 40", "ribbon", true),
        // Only the renderer knows how far these reach.
        ("position.x = 8", "point", true),
        ("position.x = 8", "sprite(material: swell)", true),
        ("position.x = 8", "sprite(texture: \"tall.png\")", true),
    ] {
        let source = format!("emitter p {{ spawn burst(2) {{ {spawn} }}; draw {drawing} }}");
        for mut run in Run::of(&source) {
            let world = &mut run.steps(1).world;
            assert_eq!(
                count(world, &camera()),
                2 * usize::from(is_kept),
                "{source}"
            );
            assert_eq!(count(world, whole(&camera())), 2, "{source}");
        }
    }
}

#[test]
fn no_instance_with_a_corner_in_view_is_left_out() {
    let puff = effect(
        "emitter p {
            spawn burst(3) { position = in_sphere(3); size = random(0, 4); rotation = random(0, TAU) }
            draw sprite
        }",
    );
    let (mut rng, mut outcomes) = (fastrand::Rng::with_seed(5), [0; 2]);
    let mut point = || [(); 3].map(|()| rng.f32() * 30.0 - 15.0);
    for mut world in worlds() {
        for _ in 0..300 {
            world.kill_all();
            world.spawn(&puff, point()).unwrap();
            world.update(DT).unwrap();
            let camera = Camera::perspective(point(), point(), 1.0, 1.5);
            let (forward, up) = (Vec3::from(camera.forward), Vec3::from(camera.up));
            let is_seen = corners(&mut world, &camera).into_iter().any(|corner| {
                let to = Vec3::from(corner) - Vec3::from(camera.position);
                let half = to.dot(forward) * 0.5f32.tan();
                to.dot(up).abs() < half && to.dot(forward.cross(up)).abs() < 1.5 * half
            });
            let is_kept = count(&mut world, &camera) > 0;
            assert!(is_kept || !is_seen);
            outcomes[usize::from(is_kept)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn instances_that_share_a_batch_are_left_out_one_by_one() {
    let dot = effect("emitter p { spawn burst(1); draw sprite(blend: add) }");
    for mut world in worlds() {
        for x in [-20.0, -1.0, 30.0, 2.0, 40.0] {
            world.spawn(&dot, [x, 0.0, 0.0]).unwrap();
        }
        world.update(DT).unwrap();
        let sprites = crate::support::sprites(world.draw(&camera()));
        let xs: Vec<_> = sprites.iter().map(|sprite| sprite.position[0]).collect();
        assert_eq!(xs, [-1.0, 2.0]);
    }
}

#[test]
fn declared_bounds_decide_without_a_look_at_the_particles() {
    let source = "effect { bounds: 2 }
        emitter p { spawn burst(1); draw point { position = 0 } }";
    for (x, scale, expected) in [(6.5, 1.0, 1), (7.5, 1.0, 0), (7.5, -2.0, 1)] {
        let at = Transform::at([x, 0.0, 0.0]).with_scale([1.0, scale, 1.0]);
        for mut run in Run::at(source, at) {
            assert_eq!(count(&mut run.steps(1).world, &camera()), expected);
            assert_eq!(count(&mut run.world, whole(&camera())), 1);
        }
    }
}
