//! A bad argument is an error that names it, and changes nothing.

use motes::{Axes, Camera, ErrorKind, Result, Transform, Units};

use crate::assert_fails;
use crate::support::{Run, camera};

const SOURCE: &str = "param width = 1\n param wind = vec3(0)
    emitter p {
        spawn rate(60) { size = width; velocity = wind }
        spawn distance(1) {}
        update { kill_out_of_view() }
        draw sprite() {}
    }";

type Call = fn(&mut Run, f32) -> Result<()>;

fn spawn(run: &mut Run, at: Transform) -> Result<()> {
    let effect = run.get().effect().clone();
    let stopped = run.world.spawn_stopped(&effect, at).map(drop);
    run.world.spawn(&effect, at).map(drop).or(stopped)
}

fn transform(run: &mut Run, transform: Transform) -> Result<()> {
    run.get_mut().set_transform(transform)
}

const AT: Transform = Transform {
    position: [1.0; 3],
    ..Transform::IDENTITY
};

const CALLS: &[(&str, Call)] = &[
    ("`dt`", |run, x| run.world.update(x)),
    ("`dt`", |run, x| run.get_mut().update(x)),
    ("speed", |run, x| run.get_mut().set_speed(x)),
    ("position", |run, x| {
        spawn(run, Transform::at([0.0, 0.0, x]))
    }),
    ("rotation", |run, x| spawn(run, AT.with_rotation([x; 4]))),
    ("position", |run, x| run.get_mut().start_at([1.0, x, 1.0])),
    ("position", |run, x| run.get_mut().move_to([1.0, x, 1.0])),
    ("position", |run, x| run.get_mut().teleport([1.0, x, 1.0])),
    ("position", |run, x| run.get_mut().carry_to([1.0, x, 1.0])),
    ("position", |run, x| transform(run, Transform::at([x; 3]))),
    ("rotation", |run, x| {
        transform(run, AT.with_rotation([0.0, 0.0, 1.0, x]))
    }),
    ("scale", |run, x| {
        transform(run, AT.with_scale([1.0, x, 1.0]))
    }),
    ("`width`", |run, x| run.get_mut().set("width", x)),
    ("`wind`", |run, x| run.get_mut().set("wind", [1.0, 1.0, x])),
    ("tint", |run, x| run.get_mut().set_tint([0.0, 0.0, 0.0, x])),
    ("scale", |run, x| run.get_mut().set_draw_scale(x)),
    ("offset", |run, x| {
        run.get_mut().set_draw_offset([1.0, x, 1.0])
    }),
    ("offset", |run, x| run.world.set_draw_offset([1.0, x, 1.0])),
    ("offset", |run, x| run.world.shift([1.0, x, 1.0])),
    ("camera", |run, x| {
        run.world
            .set_cameras(&[Camera::screen(1.0, 1.0), Camera::screen(x, 1.0)])
    }),
    ("camera", |run, x| {
        run.world
            .set_cameras(&[Camera::perspective([9.0; 3], [0.0; 3], x, 1.0)])
    }),
];

/// Checks that `refused` leaves a world running as its twin does.
fn assert_harmless(runs: impl Fn() -> [Run; 2], refused: impl Fn(&mut Run)) {
    for (mut run, mut twin) in runs().into_iter().zip(runs()) {
        refused(run.steps(2));
        assert_eq!(run.steps(2).sprites(), twin.steps(4).sprites());
        assert_eq!(run.get().transform(), twin.get().transform());
        assert_eq!(
            (run.world.handles().len(), run.get().age()),
            (1, twin.get().age())
        );
    }
}

#[test]
fn nan_and_infinity_are_refused_everywhere() {
    assert_harmless(
        || Run::of(SOURCE),
        |run| {
            for (words, call) in CALLS {
                for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
                    assert_fails(call(run, bad), ErrorKind::InvalidArgument, words);
                }
            }
        },
    );
}

#[test]
fn time_cannot_run_backwards_nor_a_rotation_be_zero() {
    assert_harmless(
        || Run::of(SOURCE),
        |run| {
            for (_, call) in &CALLS[..3] {
                assert_fails(
                    call(run, -0.01),
                    ErrorKind::InvalidArgument,
                    "at least 0, not -0.01",
                );
            }
            let mirrored = run.get_mut().set_draw_scale(-1.0);
            assert_fails(mirrored, ErrorKind::InvalidArgument, "at least 0, not -1");
            let zero = transform(run, AT.with_rotation([0.0; 4]));
            assert_fails(zero, ErrorKind::InvalidArgument, "all zeros");
        },
    );
}

#[test]
fn a_position_that_would_overflow_is_refused() {
    let units = Units::new(Axes::ZUp, 1e-3).unwrap();
    assert_harmless(
        || Run::with(SOURCE, [0.0; 3], |world| world.units(units)),
        |run| {
            assert_fails(
                run.get_mut().move_to([1e38; 3]),
                ErrorKind::InvalidArgument,
                "effect's units",
            );
            assert_fails(
                run.world.shift([1e38; 3]),
                ErrorKind::InvalidArgument,
                "effect's units",
            );
        },
    );
    for mut run in Run::of(SOURCE) {
        let mut far = camera();
        far.position[0] = 3e38;
        run.world.set_cameras(&[far]).unwrap();
        assert_fails(
            run.world.shift([3e38; 3]),
            ErrorKind::InvalidArgument,
            "camera",
        );
        assert_eq!(
            (run.world.cameras(), run.get().position()),
            (&[far][..], [0.0; 3])
        );
    }
}

#[test]
fn a_camera_with_a_nan_sees_nothing_and_one_with_no_far_plane_sees_all() {
    for mut run in Run::of(SOURCE) {
        let mut odd = camera();
        odd.far = f32::INFINITY;
        run.world.set_cameras(&[odd]).unwrap();
        assert_eq!((run.steps(3).alive(), run.world.draw(&odd).len()), (3, 1));
        odd.up[1] = f32::NAN;
        assert_eq!(run.world.draw(&odd).len(), 0);
    }
}
