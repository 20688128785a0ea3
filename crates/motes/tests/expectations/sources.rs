//! Particles that are born from other particles.

use glam::{Quat, Vec3};
use motes::Transform;

use crate::support::{DT, Run, assert_near, series};

#[test]
fn fifty_events_in_one_step_each_get_their_own_births() {
    let ways = [
        ("birth", ""),
        ("death", "kill"),
        ("death", "lifetime = 0.01"),
        ("pop", "signal pop"),
    ];
    for (event, cause) in ways {
        let source = format!(
            "emitter p {{ spawn burst(50) {{ position.x = nth; {cause} }} }}
            emitter child {{ spawn burst(20) on p.{event} {{}} }}"
        );
        let expected = Vec::from_iter((0..1000).map(|k| (k / 20) as f32));
        for mut run in Run::of(&source) {
            assert_eq!(run.steps(1).xs("child"), expected, "{event} by `{cause}`");
            assert_eq!(run.steps(2).counts("child").born, 1000);
        }
    }
}

#[test]
fn each_event_evaluates_the_count_with_its_own_source() {
    let source = "emitter p { spawn burst(4) { position.x = nth; lifetime = 0.1 } }
        emitter child { spawn burst(source.position.x) on p.death {} }";
    for mut run in Run::of(source) {
        assert_eq!(run.steps(6).xs("child"), [1.0, 2.0, 2.0, 3.0, 3.0, 3.0]);
    }
}

#[test]
fn events_stay_in_their_instance() {
    let source = "emitter p { spawn burst(2) { lifetime = 0.1 } }
        emitter child { spawn burst(3) on p.death {} }";
    for mut run in Run::of(source) {
        let effect = run.get().effect().clone();
        let places = series(1.0, 1.0, 20);
        let spawn = |&x| run.world.spawn(&effect, [x, 0.0, 0.0]).unwrap();
        let handles = Vec::from_iter(places.iter().map(spawn));
        run.steps(6);
        for (handle, x) in handles.into_iter().zip(places) {
            run.handle = handle;
            assert_eq!(run.xs("child"), [x; 6]);
        }
    }
}

#[test]
fn a_child_starts_where_and_when_its_fast_parents_life_ran_out() {
    let source = "emitter p { spawn burst(1) { velocity.x = 1000; lifetime = 0.105 } }
        emitter child {
            attr mark = 0.0
            spawn burst(1) on p.death { mark = time; velocity.y = 10 }
        }";
    for (rate, mut run) in Run::at_each_rate(source) {
        run.steps_at(rate / 2, rate);
        assert_near(
            &run.positions("child")[0].to_array(),
            &[105.0, 3.95, 0.0],
            1e-3,
        );
        assert_near(&run.read("child", "mark"), &[0.105], 1e-6);
        assert_eq!(run.read::<f32>("child", "age"), [0.395]);
    }
}

#[test]
fn a_parent_that_is_born_and_dies_in_one_step_has_its_children() {
    let source = "emitter p { spawn rate(240) { velocity.x = 1000; lifetime = 0.001 } }
        emitter child { spawn burst(1) on p.death {} }";
    for mut run in Run::of(source) {
        assert_near(&run.steps(1).xs("child"), &[1.0; 3], 1e-5);
        let ages = series(0.75 * DT - 0.001, -0.25 * DT, 3);
        assert_near(&run.read("child", "age"), &ages, 1e-6);
    }
}

#[test]
fn an_event_served_late_gives_its_children_all_the_time_since() {
    let source = "
        emitter last { spawn burst(1) on child.birth { velocity.x = 1 } }
        emitter child { spawn burst(1) on p.death {} }
        emitter p { spawn burst(1) { lifetime = 0.01 } }";
    for mut run in Run::of(source) {
        assert_eq!(run.steps(1).counts("last").born, 0);
        assert_near(&run.steps(1).read("last", "age"), &[2.0 * DT - 0.01], 1e-6);
        assert_near(&run.xs("last"), &[2.0 * DT - 0.01], 1e-6);
    }
}

#[test]
fn a_trail_follows_each_parents_own_path_and_clock() {
    for generator in ["rate(10)", "distance(0.1)", "burst(1, at: 0.1, every: 0.1)"] {
        let source = format!(
            "emitter p {{ spawn burst(1, at: 0.013) {{ velocity.x = 100; lifetime = 0.55 }} }}
            emitter trail {{ spawn {generator} on p {{}} }}"
        );
        for (rate, mut run) in Run::at_each_rate(&source) {
            assert_near(
                &run.steps_at(rate, rate).xs("trail"),
                &series(10.0, 10.0, 5),
                2e-3,
            );
            assert_near(&run.read("trail", "age"), &series(0.887, -0.1, 5), 2e-5);
        }
    }
}

#[test]
fn a_particle_can_split() {
    let source = "emitter p {
        spawn burst(1) { lifetime = 0.1 }
        spawn burst(if source.size > 0.2 { 2 } else { 0 }) on p.death {
            size = source.size / 2
            lifetime = 0.1
        }
    }";
    for mut run in Run::of(source) {
        for count in [2, 4, 8] {
            assert_eq!(
                run.steps(6).read::<f32>("p", "size"),
                vec![1.0 / count as f32; count]
            );
        }
        assert_eq!((run.steps(6).alive(), run.born()), (0, 15));
    }
}

#[test]
fn a_child_starts_at_its_source_whatever_their_spaces() {
    let transform = Transform::at([5.0, 0.0, 0.0])
        .with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2))
        .with_scale([2.0; 3]);
    for [parent, child] in [
        ["world"; 2],
        ["world", "local"],
        ["local", "world"],
        ["local"; 2],
    ] {
        let source = format!(
            "emitter p {{ space: {parent}\n spawn burst(1) {{ position.x = 1 }} }}
            emitter child {{ space: {child}\n spawn burst(1) on p.birth {{}} }}"
        );
        for mut run in Run::at(&source, transform) {
            let place = run.steps(1).positions("child")[0];
            assert!(place.abs_diff_eq(Vec3::new(5.0, 2.0, 0.0), 1e-5), "{place}");
        }
    }
}

#[test]
fn only_capacity_loses_an_event_and_it_takes_the_last() {
    let source = "emitter p { spawn burst(5) { position.x = nth } }
        emitter child { capacity: 5\n spawn burst(2) on p.birth {} }";
    for mut run in Run::of(source) {
        assert_eq!(run.steps(2).xs("child"), [0.0, 0.0, 1.0, 1.0, 2.0]);
        assert_eq!(run.counts("child").dropped, 5);
    }
}
