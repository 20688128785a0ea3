//! Cameras, in an update and in a draw.

use motes::Camera;

use crate::support::{Run, assert_near, camera, sprites};

/// Sees 2 units to either side of `x`.
fn above(x: f32) -> Camera {
    Camera::orthographic([x, 0.0, 5.0], [x, 0.0, 0.0], 2.0, 2.0)
}

#[test]
fn out_of_view_means_out_of_all_cameras() {
    let source = "emitter p {
        spawn burst(5) { position.x = 10 * nth }
        update { kill_out_of_view() }
    }";
    for mut run in Run::of(source) {
        assert_eq!(run.steps(1).alive(), 5);
        let cameras = [above(9.0), above(31.5), above(42.5)];
        run.world.set_cameras(&cameras).unwrap();
        assert_eq!(run.world.cameras(), cameras);
        assert_eq!(run.steps(1).xs("p"), [10.0, 30.0]);
        run.world.set_cameras(&[]).unwrap();
        assert_eq!(run.steps(1).alive(), 2);
    }
}

#[test]
fn a_perspective_camera_sees_its_frustum_and_a_margin() {
    let source = "param at = vec3(0)\n param margin = 0
        emitter p { attr mark = false\n spawn burst(1) {}\n update { mark = camera.sees(at, margin) } }";
    let mut camera = Camera::perspective([0.0; 3], [0.0, 0.0, -1.0], 90f32.to_radians(), 2.0);
    (camera.near, camera.far) = (1.0, 100.0);
    for mut run in Run::of(source) {
        run.world.set_cameras(&[camera]).unwrap();
        for (at, margin, seen) in [
            ([-19.9, 9.9, -10.0], 0.0, true),
            ([20.1, 0.0, -10.0], 0.0, false),
            ([0.0, -11.0, -10.0], 0.70, false),
            ([0.0, -11.0, -10.0], 0.71, true),
            ([0.0, 0.0, -0.9], 0.0, false),
            ([0.0, 0.0, -100.1], 0.0, false),
            ([0.0, 0.0, 10.0], 0.0, false),
        ] {
            run.get_mut().set("at", at).unwrap();
            run.get_mut().set("margin", margin).unwrap();
            assert_eq!(run.steps(1).read::<bool>("p", "mark"), [seen], "{at:?}");
        }
    }
}

#[test]
fn an_update_knows_the_nearest_camera_which_shifts_with_the_origin() {
    let source = "emitter p {
        attr mark = 0.0
        spawn each_step(1) { mark = if camera.valid { camera.position.x } else { -1.0 } }
    }";
    for mut run in Run::of(source) {
        run.steps(1)
            .world
            .set_cameras(&[above(50.0), above(7.0)])
            .unwrap();
        run.steps(1).get_mut().teleport([40.0, 0.0, 0.0]).unwrap();
        run.steps(1).world.shift([100.0, 0.0, 0.0]).unwrap();
        assert_eq!(
            run.steps(1).read::<f32>("p", "mark"),
            [-1.0, 7.0, 50.0, 150.0]
        );
    }
}

#[test]
fn a_draw_knows_only_the_camera_that_is_drawing() {
    let source = "emitter p {
        spawn burst(3) { position.x = 10 * nth }
        draw sprite(where: camera.sees(position, 0)) { size = camera.position.x }
    }";
    for mut run in Run::of(source) {
        run.steps(1).world.set_cameras(&[above(0.0)]).unwrap();
        for (eye, seen) in [(11.0, 10.0), (19.0, 20.0)] {
            let drawn = sprites(run.world.draw(&above(eye)));
            let drawn = drawn.iter().map(|sprite| (sprite.position[0], sprite.size));
            assert_eq!(Vec::from_iter(drawn), [(seen, eye)]);
        }
    }
}

#[test]
fn depth_is_sorted_afresh_for_each_camera() {
    let source = "emitter p {
        spawn burst(4) { position.z = (nth * 3) % 4 }
        draw sprite(sort: depth) {}
    }";
    let behind = Camera::perspective([0.0, 0.0, -20.0], [0.0; 3], 1.0, 1.0);
    for mut run in Run::of(source) {
        run.steps(1);
        for (camera, expected) in [
            (camera(), [0.0, 1.0, 2.0, 3.0]),
            (behind, [3.0, 2.0, 1.0, 0.0]),
        ] {
            let zs = sprites(run.world.draw(&camera))
                .into_iter()
                .map(|sprite| sprite.position[2]);
            assert_near(&Vec::from_iter(zs), &expected, 0.0);
        }
    }
}

#[test]
fn drawing_and_reading_change_nothing() {
    let source = "emitter p {
        spawn distance(3) { velocity = origin_velocity + in_sphere(1) + camera.position }
        update { size += random() + length(previous_origin) }
        draw sprite(sort: depth) { size *= camera.position.z + 1; position.y += 1 }
    }";
    for (mut watched, mut unwatched) in Run::of(source).into_iter().zip(Run::of(source)) {
        for step in 1..10 {
            for run in [&mut watched, &mut unwatched] {
                run.steps(1)
                    .get_mut()
                    .move_to([step as f32, 0.0, 0.0])
                    .unwrap();
            }
            let first = watched.sprites();
            watched.world.draw(&above(3.0));
            watched.get().bounds();
            assert_eq!(watched.sprites(), first);
        }
        assert_eq!(watched.get().hash(), unwatched.get().hash());
    }
}
