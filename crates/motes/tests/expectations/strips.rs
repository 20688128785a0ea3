//! Ribbons and trails.

use glam::Vec3;
use motes::{State, StripPoint};

use crate::support::{DT, Run, assert_near, series};

fn xs(strip: &[StripPoint]) -> Vec<f32> {
    strip.iter().map(|point| point.position[0]).collect()
}

fn us(strip: &[StripPoint]) -> Vec<f32> {
    strip.iter().map(|point| point.u).collect()
}

fn length(strip: &[StripPoint]) -> f32 {
    let step = |ends: &[StripPoint]| Vec3::from(ends[0].position).distance(ends[1].position.into());
    strip.windows(2).map(step).sum()
}

#[test]
fn a_ribbon_is_joined_by_order_of_birth_while_its_slots_are_reused() {
    let source = "emitter p {
        spawn rate(6000) { position.x = id; lifetime = random(0.05, 0.4) }
        draw ribbon
    }";
    for mut run in Run::of(source) {
        for _ in 0..60 {
            let strips = run.steps(1).strips();
            assert_eq!(strips.len(), 1);
            assert_eq!(xs(&strips[0]), run.xs("p"));
            assert!(xs(&strips[0]).is_sorted());
        }
        assert!(run.born() > 4 * run.alive() as u64);
    }
}

#[test]
fn groups_and_instances_are_never_joined_and_a_lone_point_is_left_out() {
    let source = "emitter p {
        spawn burst(7) { position.x = nth }
        draw ribbon(group: if id == 6 { 9 } else { -(id % 2) }, order: -position.x, where: id != 2)
    }";
    for mut run in Run::of(source) {
        let effect = run.get().effect().clone();
        run.world.spawn(&effect, [10.0, 0.0, 0.0]).unwrap();
        let strips: Vec<_> = run.steps(1).strips().iter().map(|own| xs(own)).collect();
        let expected: [&[f32]; 4] = [&[5., 3., 1.], &[4., 0.], &[15., 13., 11.], &[14., 10.]];
        assert_eq!(strips, expected);
    }
}

#[test]
fn copies_can_make_a_ribbon_of_each_particle_or_repeat_a_whole_one() {
    for (group, expected) in [
        ("id", [[0., 10.], [1., 11.]]),
        ("copy", [[0., 1.], [10., 11.]]),
    ] {
        let source = format!(
            "emitter p {{
                spawn burst(2) {{ position.x = nth }}
                draw ribbon(copies: 2, group: {group}) {{ position.x += 10 * copy }}
            }}"
        );
        for mut run in Run::of(&source) {
            let strips: Vec<_> = run.steps(1).strips().iter().map(|own| xs(own)).collect();
            assert_eq!(strips, expected);
        }
    }
}

#[test]
fn a_picture_is_spread_by_distance_or_repeats_for_each_tile() {
    let cases = [
        ("", "nth * nth", [0.0, 0.25, 1.0]),
        ("tile: 0.5", "nth * nth", [0.0, 2.0, 8.0]),
        ("", "0", [0.0; 3]),
    ];
    for (settings, x, expected) in cases {
        let source = format!(
            "emitter p {{ spawn burst(3) {{ position.x = {x} }}; draw ribbon({settings}) }}"
        );
        for mut run in Run::of(&source) {
            run.get_mut().set_draw_scale(3.0).unwrap();
            assert_near(&us(&run.steps(1).strips()[0]), &expected, 1e-6);
        }
    }
}

const COMET: &str = "emitter p {
    spawn burst(1) { velocity.x = 10; lifetime = 1 }
    draw trail(seconds: 0.5) { size = along }
}";

#[test]
fn a_trail_reaches_from_its_particle_back_over_its_seconds_at_any_frame_rate() {
    for (rate, mut run) in Run::at_each_rate(COMET) {
        for step in 1..rate {
            let now = step as f32 / rate as f32;
            let strips = run.steps_at(1, rate).strips();
            let [trail] = &strips[..] else {
                panic!("{} trails at {now} s", strips.len());
            };
            let ends = [trail[0], trail[trail.len() - 1]];
            let expected = [(now - 0.5).max(0.0) * 10.0, now * 10.0];
            assert_near(&xs(&ends), &expected, 2e-3);
            assert!(xs(trail).is_sorted() && trail.len() <= 24 + 4, "{trail:?}");
        }
        assert_eq!(run.get().counts().alive, 1);
    }
}

#[test]
fn a_trail_fades_towards_its_end_unless_told_not_to() {
    for (settings, fade) in [("0.5", 1.0), ("0.5, fade: false", 0.0)] {
        for mut run in Run::of(&COMET.replace("0.5", settings)) {
            for point in run.steps(45).strips().remove(0) {
                let along = (7.5 - point.position[0]) / 5.0;
                let got = [point.u, point.width, point.rgba()[3]];
                assert_near(&got, &[along, along, 1.0 - along * fade], 0.04);
            }
        }
    }
}

#[test]
fn a_trail_runs_out_after_its_particle_has_died_and_the_instance_waits() {
    for mut run in Run::of(COMET) {
        let trail = run.steps(75).strips().remove(0);
        assert_near(&[xs(&trail)[0], length(&trail)], &[7.5, 2.5], 2e-3);
        assert_eq!((run.alive(), run.state()), (0, State::Playing));
        assert!(run.steps(16).strips().is_empty());
        assert_eq!(run.steps(3).state(), State::Finished);
    }
}

#[test]
fn a_trail_shows_its_particle_as_it_was() {
    let source = "emitter p {
        attr mark = 0
        spawn burst(1) { velocity.x = 1; lifetime = 2 }
        update { mark = 3 * age }
        draw trail(seconds: 1) { size = mark + life }
    }";
    for mut run in Run::of(source) {
        for point in run.steps(40).strips().remove(0) {
            assert_near(&[point.width], &[3.5 * point.position[0]], 1e-4);
        }
    }
}

#[test]
fn each_particle_has_a_trail_of_its_own() {
    let source = "emitter p {
        spawn rate(300) { position.y = id; velocity.x = 1; lifetime = random(0.001, 0.3) }
        update { if random() < 0.05 { kill } }
        draw trail(seconds: 0.2)
    }";
    for mut run in Run::of(source) {
        for _ in 0..40 {
            let strips = run.steps(1).strips();
            assert!(strips.len() + 1 >= run.alive());
            for trail in strips {
                let y = trail[0].position[1];
                assert!(trail.iter().all(|point| point.position[1] == y));
                assert!(xs(&trail).is_sorted(), "{trail:?}");
            }
        }
    }
}

#[test]
fn a_flyweights_trail_is_where_it_has_been_in_the_world() {
    let source = "emitter core { spawn burst(1) { velocity.x = 6 } }
        emitter p of core {
            spawn burst(1) on core.birth { position.x = 100 }
            draw trail(seconds: 1, points: 60)
        }";
    for mut run in Run::of(source) {
        let mut trail = xs(&run.steps(5).strips()[0]);
        trail.dedup();
        assert_near(&trail, &series(100.0, 6.0 * DT, 6), 1e-4);
    }
}

#[test]
fn bounds_hold_a_trail_and_its_width() {
    for mut run in Run::of(&COMET.replace("along", "2")) {
        let bounds = run.steps(45).get().bounds().unwrap();
        for corner in [[2.5, 1.0, 0.0], [7.5, -1.0, 0.0], [5.0, 0.0, 1.0]] {
            assert!(bounds.contains(corner), "{bounds:?}");
        }
        assert!(!bounds.contains([-2.5, 0.0, 0.0]), "{bounds:?}");
    }
}

#[test]
fn trails_and_flyweights_shift_with_the_origin() {
    let source =
        "emitter core { spawn rate(20) { velocity = on_sphere(3) }; draw trail(seconds: 0.3) }
        emitter p of core {
            spawn rate(30) on core { position = on_sphere(1) }
            draw ribbon(group: parent.id)
            draw trail(seconds: 0.1)
        }";
    let jump = Vec3::new(-512.0, 64.0, 128.0);
    for (mut run, mut twin) in Run::of(source).into_iter().zip(Run::of(source)) {
        run.steps(20).world.shift(jump).unwrap();
        let [got, plain] = [run.steps(3), twin.steps(23)].map(|run| run.strips().concat());
        assert!(got.len() == plain.len() && got.len() > 100);
        for (got, plain) in got.iter().zip(plain) {
            let expected = Vec3::from(plain.position) + jump;
            assert_near(&got.position, &expected.to_array(), 1e-3);
        }
    }
}

#[test]
fn clearing_an_instance_clears_its_trails() {
    for mut run in Run::of(COMET) {
        run.steps(10).get_mut().clear();
        assert!(run.strips().is_empty() && run.steps(1).strips().is_empty());
    }
}
