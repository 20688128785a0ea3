//! A host with other axes and units sees the same picture.

use glam::{Mat3, Quat, Vec3};
use motes::{Axes, Camera, Effect, ErrorKind, Projection, Transform, Units};

use crate::assert_fails;
use crate::support::{Run, assert_near, backends, camera, corners};

/// Each with its ways right, up and towards the viewer.
const AXES: [(Axes, [Vec3; 3]); 5] = [
    (Axes::YUp, [Vec3::X, Vec3::Y, Vec3::Z]),
    (Axes::YDown, [Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z]),
    (Axes::ZUp, [Vec3::X, Vec3::Z, Vec3::NEG_Y]),
    (Axes::YUpLeftHanded, [Vec3::X, Vec3::Y, Vec3::NEG_Z]),
    (Axes::ZUpLeftHanded, [Vec3::Y, Vec3::Z, Vec3::NEG_X]),
];
const SCALE: f32 = 100.0;

/// Uses all that crosses the API: the transform, its path, cameras, and every facing.
const SCENE: &str = "
    emitter p {
        spawn distance(4) {
            velocity = in_sphere(3)
            rotation = random(0, TAU)
            stretch.y = 2
            orientation = normalize(random(vec4(-1), vec4(1)))
        }
        spawn burst(1) { position.x = 30 }
        update { gravity(); kill_out_of_view() }
        draw sprite(sort: depth) { size *= length(camera.position - position) / 10 }
        draw sprite(facing: velocity) {}
        draw sprite(facing: up, pivot: vec2(0.1, 1)) {}
        draw sprite(facing: free) { position += camera.forward + camera.up }
    }
    emitter halo {
        space: local
        spawn burst(2) { position = in_sphere(2); rotation = 1 }
        draw sprite(facing: free) {}
    }";

/// The corners that a host is given for one scene, which is told in y-up metres and converted with
/// `basis` and `scale`, as are the corners.
fn play(mut run: Run, basis: Mat3, scale: f32) -> Vec<f32> {
    let point = |point: [f32; 3]| (basis * Vec3::from(point) * scale).to_array();
    let turn = Mat3::from_quat(Quat::from_scaled_axis(Vec3::new(0.4, -0.9, 0.7)));
    let transform = Transform::at(point([1.0, 2.0, -1.0]))
        .with_rotation(Quat::from_mat3(&(basis * turn * basis.transpose())))
        .with_scale(basis.abs() * Vec3::new(1.0, 2.0, 0.5));
    let mut camera = Camera::perspective([3.0, 4.0, 12.0], [0.0; 3], 1.0, 1.0);
    camera.position = point(camera.position);
    for direction in [&mut camera.forward, &mut camera.up, &mut camera.right] {
        *direction = (basis * Vec3::from(*direction)).into();
    }
    (camera.near, camera.far) = (0.1 * scale, 50.0 * scale);

    run.world.set_cameras(&[camera]).unwrap();
    run.get_mut().set_transform(transform).unwrap();
    run.steps(5)
        .get_mut()
        .carry_to(point([0.0, 1.0, 1.0]))
        .unwrap();
    run.get_mut().move_to(point([1.0, 1.0, 2.0])).unwrap();
    run.steps(5).world.shift(point([0.5, -0.25, 1.0])).unwrap();
    run.get_mut()
        .set_draw_offset(point([0.0, 1.0, 2.0]))
        .unwrap();
    assert_eq!((run.steps(1).born(), run.alive()), (16, 15));

    let corners = corners(&mut run.world, &camera).into_iter();
    let back = |corner| (basis.transpose() * Vec3::from(corner) / scale).to_array();
    corners.flat_map(back).collect()
}

#[test]
fn every_host_is_given_the_same_picture() {
    let [_, plain] = Run::of(SCENE);
    let expected = play(plain, Mat3::IDENTITY, 1.0);
    for (axes, [right, up, back]) in AXES {
        let units = Units::new(axes, SCALE).unwrap();
        for run in Run::with(SCENE, [0.0; 3], |world| world.units(units)) {
            assert_eq!(run.world.units(), Some(units));
            assert_near(
                &play(run, Mat3::from_cols(right, up, back), SCALE),
                &expected,
                1e-4,
            );
        }
    }
}

#[test]
fn things_fall_towards_the_hosts_down_whichever_way_the_effects_y_points() {
    for y_down in [false, true] {
        let source = format!(
            "effect {{ y_down: {y_down} }}
            emitter p {{ spawn burst(1) {{ velocity.x = 1; size = 2 }}\n update {{ gravity() }} }}"
        );
        for (axes, [right, up, _]) in AXES {
            let units = Units::new(axes, SCALE).unwrap();
            for mut run in Run::with(&source, [0.0; 3], |world| world.units(units)) {
                let velocity = run.steps(60).read::<[f32; 3]>("p", "velocity")[0];
                assert_near(&velocity, &((right - up * 9.81) * SCALE).to_array(), 0.01);
                assert_eq!(run.read::<f32>("p", "size"), [2.0 * SCALE]);
            }
        }
    }
}

#[test]
fn a_pixel_effect_keeps_its_look_in_a_y_up_world() {
    let source = "effect { y_down: true }
        emitter p {
            spawn burst(1) { position = vec3(64, 32, 0); rotation = 0.5; size = 32 }
            draw sprite(soft: 16, pivot: vec2(0.2, 0.1)) {}
            draw sprite(facing: free, soft: 16) {}
        }";
    let units = Units::new(Axes::YUp, 1.0 / 32.0).unwrap();
    let runs = Run::with(source, [0.0; 3], |world| world.units(units));
    for (mut run, mut plain) in runs.into_iter().zip(Run::of(source)) {
        let on_screen = corners(&mut plain.steps(1).world, &Camera::screen(800.0, 600.0));
        let expected = on_screen
            .iter()
            .flat_map(|[x, y, _]| [x / 32.0, -y / 32.0, 0.0]);
        let got = corners(&mut run.steps(1).world, &camera());
        assert_near(got.as_flattened(), &Vec::from_iter(expected), 1e-5);
        assert_eq!(run.read::<f32>("p", "rotation"), [-0.5]);
        assert_eq!(run.world.draw(&camera()).next().unwrap().style.soft, 0.5);
    }
}

#[test]
fn an_orientation_is_read_in_the_hosts_axes() {
    let source = "emitter p { spawn burst(1) { orientation = normalize(vec4(1, 2, 3, 4)) } }";
    let own = Mat3::from_quat(Quat::from_xyzw(1.0, 2.0, 3.0, 4.0).normalize());
    for (axes, [right, up, back]) in AXES {
        let (units, basis) = (
            Units::new(axes, SCALE).unwrap(),
            Mat3::from_cols(right, up, back),
        );
        for mut run in Run::with(source, [0.0; 3], |world| world.units(units)) {
            let read = Quat::from_array(run.steps(1).read("p", "orientation")[0]);
            assert!(Mat3::from_quat(read).abs_diff_eq(basis * own * basis.transpose(), 1e-5));
        }
    }
}

#[test]
fn a_colliders_hit_is_read_in_the_hosts_units() {
    let source = "emitter p {
        spawn burst(1) { position = vec3(1, 0.1, 2); velocity.y = -3 }
        update { bounce_plane() }
    }";
    let kept = ["hit_position", "hit_normal", "hit_speed"];
    let effect = Effect::builder().keep(kept).parse(source).unwrap();
    for builder in backends() {
        let mut world = builder.units(Units::new(Axes::ZUp, SCALE).unwrap()).build();
        let handle = world.spawn(&effect, [0.0; 3]).unwrap();
        let mut run = Run { world, handle };
        run.steps(5);
        let read = |name| run.read::<[f32; 3]>("p", name)[0];
        assert_near(&read("hit_position"), &[100.0, -200.0, 0.0], 1e-3);
        assert_eq!(read("hit_normal"), [0.0, 0.0, 1.0]);
        assert_eq!(run.read::<f32>("p", "hit_speed"), [300.0]);
    }
}

#[test]
fn an_orthographic_camera_is_converted_too() {
    let source =
        "emitter p { spawn burst(4) { position.y = nth }\n update { kill_out_of_view(0.25) } }";
    let units = Units::new(Axes::YDown, SCALE).unwrap();
    for mut run in Run::with(source, [400.0, 300.0, 0.0], |world| world.units(units)) {
        let mut screen = Camera::screen(800.0, 600.0);
        screen.projection = Projection::Orthographic { height: 360.0 };
        run.world.set_cameras(&[screen]).unwrap();
        let ys = run.steps(1).positions("p").into_iter().map(|at| at.y);
        assert_eq!(Vec::from_iter(ys), [300.0, 200.0, 100.0]);
    }
}

#[test]
fn by_default_nothing_is_converted() {
    let source = "effect { y_down: true }
        emitter p { spawn burst(1) { position = vec3(1, 2, 3); rotation = 1 }\n draw sprite() {} }";
    for mut run in Run::of(source) {
        let sprite = run.steps(1).sprites()[0];
        assert_eq!(
            (sprite.position, sprite.size, sprite.rotation),
            ([1.0, 2.0, 3.0], 1.0, 1.0)
        );
        assert!(run.world.draw(&camera()).all(|batch| batch.style.y_down));
        assert_eq!(run.world.units(), None);
    }
}

#[test]
fn a_scale_must_be_positive_and_finite() {
    for scale in [0.0, -1.0, 1e-45, f32::NAN, f32::INFINITY] {
        assert_fails(
            Units::new(Axes::YUp, scale),
            ErrorKind::InvalidArgument,
            "above 0",
        );
    }
}
