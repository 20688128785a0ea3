//! Instances sleep while they are out of view, unless that would put off something that ends.

use motes::{Axes, Backend, Camera, ErrorKind, State, Transform, Units, World};

use crate::assert_fails;
use crate::support::{DT, Run, effect, sprites, whole};

const TORCH: &str = "emitter p { spawn rate(60) { lifetime = 0.5 }; draw sprite }";
const AWAY: [f32; 3] = [100.0, 0.0, 0.0];

/// It sees 5 units to each side of `x`.
fn camera_at(x: f32) -> Camera {
    Camera::orthographic([x, 0.0, 10.0], [x, 0.0, 0.0], 10.0, 1.0)
}

fn look_at(run: &mut Run, x: f32) -> &mut Run {
    run.world.set_cameras(&[camera_at(x)]).unwrap();
    run
}

/// `source` at the origin with a radius of 1, and a camera that looks elsewhere.
fn unseen(source: &str) -> [Run; 2] {
    Run::of(source).map(|mut run| {
        run.get_mut().set_sleep_radius(Some(1.0)).unwrap();
        look_at(&mut run, 50.0);
        run
    })
}

/// A torch that has burnt in view for a second, and fallen asleep.
fn sleepers() -> [Run; 2] {
    unseen(TORCH).map(|mut run| {
        look_at(&mut run, 0.0).steps(60);
        assert!(!run.get().is_asleep());
        assert!(look_at(&mut run, 50.0).steps(2).get().is_asleep());
        run
    })
}

/// The steps that it takes before it sleeps, if it does within 5 seconds.
fn steps_awake(run: &mut Run) -> Option<u32> {
    (0..300).find(|_| run.steps(1).get().is_asleep())
}

#[test]
fn a_sleeper_goes_on_from_where_it_was_in_the_update_that_sees_it() {
    for (mut run, mut awake) in sleepers().into_iter().zip(Run::of(TORCH)) {
        let before = (run.get().hash(), run.get().age());
        run.steps(100);
        assert_eq!((run.get().hash(), run.get().age()), before);
        assert_eq!(run.state(), State::Playing);

        assert!(!look_at(&mut run, 0.0).steps(1).get().is_asleep());
        assert_eq!(run.get().hash(), awake.steps(62).get().hash());
    }
}

#[test]
fn out_of_view_means_out_of_all_the_cameras_and_there_must_be_one() {
    for (xs, sleeps) in [
        (&[][..], false),
        (&[50.0, -50.0], true),
        (&[50.0, 0.0], false),
        (&[0.0, 50.0], false),
    ] {
        let cameras = Vec::from_iter(xs.iter().map(|&x| camera_at(x)));
        for mut run in sleepers().into_iter().chain(unseen(TORCH)) {
            run.world.set_cameras(&cameras).unwrap();
            assert_eq!(run.steps(3).get().is_asleep(), sleeps, "{xs:?}");
        }
    }
}

#[test]
fn nothing_sleeps_unless_it_is_given_a_radius() {
    for mut run in sleepers() {
        assert_eq!(run.get().sleep_radius(), Some(1.0));
        run.get_mut().set_sleep_radius(None).unwrap();
        assert_eq!(steps_awake(&mut run), None);
        for bad in [-1.0, f32::NAN, f32::INFINITY] {
            let result = run.get_mut().set_sleep_radius(Some(bad));
            assert_fails(result, ErrorKind::InvalidArgument, "a radius");
        }
    }
}

#[test]
fn each_plane_of_a_perspective_view_counts() {
    let mut camera = Camera::perspective([0.0; 3], [0.0, 0.0, -1.0], 1.0, 2.0);
    (camera.near, camera.far) = (5.0, 20.0);
    for (inside, outside) in [
        ([0.0, 0.0, -4.5], [0.0, 0.0, -3.5]),
        ([0.0, 0.0, -20.5], [0.0, 0.0, -21.5]),
        ([0.0, 6.0, -10.0], [0.0, 7.0, -10.0]),
        ([0.0, -6.0, -10.0], [0.0, -7.0, -10.0]),
        ([12.0, 0.0, -10.0], [13.0, 0.0, -10.0]),
        ([-12.0, 0.0, -10.0], [-13.0, 0.0, -10.0]),
    ] {
        for mut run in unseen(TORCH) {
            run.world.set_cameras(&[camera]).unwrap();
            run.get_mut().move_to(outside).unwrap();
            assert!(run.steps(3).get().is_asleep(), "{outside:?}");
            run.get_mut().move_to(inside).unwrap();
            assert!(!run.steps(1).get().is_asleep(), "{inside:?}");
        }
    }
}

#[test]
fn the_ball_is_where_the_instance_is_drawn_and_as_large() {
    let into_view: [fn(&mut Run) -> motes::Result<()>; 7] = [
        |run| run.get_mut().set_sleep_radius(Some(46.0)),
        |run| (run.get_mut()).set_transform(Transform::IDENTITY.with_scale([1.0, -46.0, 1.0])),
        |run| run.get_mut().set_draw_scale(46.0),
        |run| run.get_mut().set_draw_offset([45.0, 0.0, 0.0]),
        |run| run.world.set_draw_offset([45.0, 0.0, 0.0]),
        |run| run.get_mut().teleport([45.0, 0.0, 0.0]),
        |run| run.get_mut().carry_to([45.0, 0.0, 0.0]),
    ];
    for (index, change) in into_view.into_iter().enumerate() {
        for mut run in sleepers() {
            change(&mut run).unwrap();
            assert!(!run.steps(1).get().is_asleep(), "change {index}");
        }
        for mut run in unseen(TORCH) {
            change(&mut run).unwrap();
            assert_eq!(steps_awake(&mut run), None, "change {index}, while awake");
        }
    }
}

#[test]
fn an_effects_bounds_count_in_the_hosts_units() {
    let source = format!("effect {{ bounds: 2 }}\n{TORCH}");
    let units = Units::new(Axes::YUp, 10.0).unwrap();
    for (x, sleeps) in [(24.0, false), (26.0, true)] {
        for mut run in Run::with(&source, [x, 0.0, 0.0], |builder| builder.units(units)) {
            run.get_mut().set_sleep_radius(Some(0.0)).unwrap();
            assert_eq!(look_at(&mut run, 0.0).steps(3).get().is_asleep(), sleeps);
        }
    }
}

#[test]
fn it_wakes_with_its_particles_around_it_and_none_along_the_way() {
    let source = "emitter p { spawn rate(60) { lifetime = 1 }; spawn distance(10) }";
    for mut run in unseen(source) {
        assert!(run.steps(3).get().is_asleep());
        for x in [-30.0, -60.0, -90.0] {
            run.get_mut().move_to([x, 0.0, 0.0]).unwrap();
            assert!(run.steps(1).get().is_asleep());
        }
        run.get_mut().move_to([50.0, 0.0, 0.0]).unwrap();
        assert_eq!(run.steps(1).xs("p"), [50.0; 3]);
    }
}

#[test]
fn a_shift_moves_sleepers_too() {
    for mut run in sleepers() {
        run.world.shift([-50.0, 0.0, 0.0]).unwrap();
        assert!(run.steps(1).get().is_asleep());
        assert_eq!(look_at(&mut run, -50.0).steps(1).xs("p"), [-50.0; 30]);
        assert!(!run.get().is_asleep());
    }
}

#[test]
fn a_view_that_sees_a_sleeper_draws_it_as_it_stands() {
    for mut run in sleepers() {
        assert_eq!(run.world.draw(&camera_at(50.0)).len(), 0);
        assert_eq!(sprites(run.world.draw(&camera_at(0.0))).len(), 30);
        assert_eq!(sprites(run.world.draw(whole(&camera_at(50.0)))).len(), 30);
        assert_eq!(sprites(run.get_mut().draw(&camera_at(0.0))).len(), 30);
        assert!(run.get().is_asleep());

        run.get_mut().carry_to([50.0, 0.0, 0.0]).unwrap();
        assert_eq!(sprites(run.world.draw(&camera_at(50.0))).len(), 30);
    }
}

#[test]
fn a_one_shot_ends_on_time_out_of_view() {
    for source in [
        "emitter p { spawn burst(5) { lifetime = 1 } }",
        "emitter p { spawn burst(5, at: 0.5) { lifetime = 0.5 } }",
        "emitter p { spawn burst(5, every: 0.3, times: 3) { lifetime = 0.1 } }",
        "emitter p { delay: 0.2; duration: 0.5; spawn rate(50) { lifetime = 0.3 } }",
        "emitter p { duration: 0.5; spawn burst(1, every: 0.1) { lifetime = 0.3 } }",
        "emitter p { spawn burst(1); update { if age > 1 { kill } } }",
        "emitter p { spawn burst(1); stage end { if age > 1 { kill } } }",
        "update { if time > 0.5 { stop() } }; emitter p { spawn rate(50) { lifetime = 0.5 } }",
        "emitter q { spawn burst(3) on p.death { lifetime = 0.5 } }
         emitter p { spawn burst(1) on r.death { lifetime = 0.001 } }
         emitter r { spawn burst(1) { lifetime = 0.1 } }",
        "emitter p { spawn burst(1) { lifetime = 0.5 } }
         emitter q of p { spawn rate(30) on p { lifetime = 0.5 } }",
    ] {
        for (mut run, mut seen) in unseen(source).into_iter().zip(Run::of(source)) {
            let [ended, expected] = [&mut run, &mut seen].map(|run| {
                run.get_mut().set_kept(false);
                (0..300).find(|_| run.steps(1).world.handles().len() == 0)
            });
            assert!(expected > Some(20), "{source}");
            assert_eq!(ended, expected, "{source}");
        }
    }
}

#[test]
fn what_would_go_on_for_ever_sleeps() {
    for source in [
        TORCH,
        "emitter p { spawn distance(1) }",
        "emitter p { spawn each_step(1) { lifetime = 1 } }",
        "emitter p { spawn burst(5, every: 1) { lifetime = 0.1 } }",
        "emitter p { duration: 1; loop: true; spawn burst(5) { lifetime = 0.1 } }",
        "emitter p { spawn burst(5); update { gravity() } }",
        "emitter p { spawn rate(90) { lifetime = 1 }; draw trail(seconds: 1) }",
        "emitter p { spawn burst(1) }; emitter q of p { spawn rate(90) on p { lifetime = 1 } }",
        "emitter r { spawn burst(1) on q.birth { lifetime = 1 } }
         emitter q { spawn burst(1) on p.birth { lifetime = 1 } }
         emitter p { spawn rate(90) { lifetime = 1 } }",
        "event shot {}; emitter p { spawn burst(1) on shot { lifetime = 1 } }",
    ] {
        for mut run in unseen(source) {
            let steps = steps_awake(&mut run);
            assert!(matches!(steps, Some(1 | 2)), "{source}: {steps:?}");
        }
    }
}

#[test]
fn the_opening_of_an_endless_effect_plays_out_before_it_sleeps() {
    for rest in [
        "emitter q { spawn burst(3) { lifetime = 1 } }; emitter p { spawn rate(9) }",
        "emitter q { spawn burst(3) on p.birth { lifetime = 1 } }; emitter p { spawn burst(1) }",
    ] {
        for mut run in unseen(rest) {
            assert!(matches!(steps_awake(&mut run), Some(60..=63)), "{rest}");
            assert_eq!(run.counts("q").alive, 0);
        }
    }
}

#[test]
fn it_is_prewarmed_before_it_sleeps() {
    for mut run in unseen(&format!("effect {{ prewarm: 1 }}\n{TORCH}")) {
        assert!(run.steps(3).get().is_asleep());
        assert_eq!(run.alive(), 30);
    }
}

#[test]
fn a_sleeper_that_is_stopped_finishes() {
    for mut run in sleepers() {
        run.get_mut().stop();
        assert_eq!(run.steps(30).state(), State::Finished);
        assert!(run.steps(2).get().is_asleep());

        run.get_mut().start();
        assert_eq!(run.steps(1).alive(), 1);
        run.get_mut().stop_and_clear();
        assert!(run.steps(2).get().is_asleep());
        run.get_mut().set_kept(false);
        assert_eq!(run.steps(1).world.handles().len(), 0);
    }
}

#[test]
fn a_parameter_wakes_it_only_if_that_may_bring_its_end() {
    let source = "param seconds = FOREVER
        emitter p { duration: seconds; spawn rate(60) { lifetime = 0.1 } }";
    for mut run in unseen(source) {
        run.steps(3).get_mut().set("seconds", 1e30).unwrap();
        assert!(run.get().is_asleep());
        run.get_mut().set("seconds", 0.5).unwrap();
        assert_eq!(run.steps(40).state(), State::Finished);
    }
    for mut run in unseen("param flow = 60; emitter p { spawn rate(flow) }") {
        run.steps(3).get_mut().set("flow", 600.0).unwrap();
        assert_eq!(run.steps(3).born(), 2);
        assert_eq!(look_at(&mut run, 0.0).steps(1).born(), 12);
    }
}

#[test]
fn an_event_wakes_it_until_what_that_started_is_over() {
    let source = "event shot {}; export p.death { position }
        emitter p { spawn burst(4) on shot { lifetime = 0.49 } }";
    for mut run in unseen(source) {
        assert!(run.steps(3).get().is_asleep());
        run.get_mut().send("shot", &[]).unwrap();
        assert_eq!(run.steps(30).world.exported().len(), 4);
        assert!(run.steps(2).get().is_asleep());
    }
}

#[test]
fn an_update_of_its_own_steps_it() {
    for mut run in sleepers() {
        let born = run.born();
        run.get_mut().update(10.0 * DT).unwrap();
        assert_eq!(run.born(), born + 10);
    }
}

#[test]
fn a_copy_a_reload_and_a_new_back_end_sleep_again_where_it_was_moved() {
    let changes: [fn(&mut Run); 3] = [
        |run| run.handle = run.duplicate(),
        |run| {
            let (old, new) = (run.get().effect().clone(), effect(TORCH));
            run.world.reload(&old, &new).unwrap();
        },
        |run| {
            let other = World::builder().reference_backend().build();
            let backend = match *run.get().backend() == Backend::CPU {
                true => other.backend().clone(),
                false => Backend::CPU,
            };
            run.get_mut().set_backend(backend).unwrap();
        },
    ];
    for change in changes {
        for mut run in sleepers() {
            run.get_mut().move_to(AWAY).unwrap();
            change(&mut run);
            assert_eq!(steps_awake(&mut run), Some(1));
            assert_eq!(run.xs("p"), [AWAY[0]; 30]);
        }
    }
}

#[test]
fn the_slot_of_a_killed_sleeper_serves_an_instance_that_is_awake() {
    for mut run in sleepers() {
        let torch = run.get().effect().clone();
        run.world.kill(run.handle);
        assert_eq!(look_at(&mut run, 0.0).steps(1).world.counts().alive, 0);
        run.handle = run.world.spawn(&torch, AWAY).unwrap();
        assert_eq!(steps_awake(&mut run), None);
    }
}
