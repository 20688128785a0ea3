//! What `reload` keeps of the host's choices, and when it starts an instance again.

use motes::{Effect, ErrorKind, Limits, State, Transform, Value};

use crate::assert_fails;
use crate::support::{Run, assert_near, effect};

impl Run {
    pub fn reload(&mut self, source: &str) -> &mut Self {
        let old = self.get().effect().clone();
        self.world.reload(&old, &effect(source)).unwrap();
        self
    }
}

const STREAM: &str = "emitter p { spawn rate(60) { velocity.x = 1 } }";
/// It has an attribute that [`STREAM`] lacks.
const MARKED: &str = "emitter p { attr mark = 1; spawn rate(60) { velocity.x = 1 } }";

#[test]
fn an_instance_keeps_all_that_the_host_chose_whether_or_not_it_starts_again() {
    let transform = Transform {
        position: [1.0, 2.0, 3.0],
        rotation: [0.0, 1.0, 0.0, 0.0],
        scale: [2.0; 3],
    };
    for (edited, age) in [(STREAM, 0.25), (MARKED, 0.0)] {
        for mut run in Run::at(STREAM, transform) {
            let mut instance = run.get_mut();
            instance.set_seed(77);
            instance.set_speed(0.5).unwrap();
            instance.set_tint([1.0, 0.5, 0.25, 1.0]).unwrap();
            instance.set_layer(3);
            let backend = run.update(0.5).get().backend().clone();

            let instance = run.reload(edited).get();
            assert_eq!((instance.effect().source(), instance.age()), (edited, age));
            assert_eq!((instance.transform(), instance.seed()), (transform, 77));
            assert_eq!((instance.speed(), instance.layer()), (0.5, 3));
            assert_eq!(instance.tint(), [1.0, 0.5, 0.25, 1.0]);
            assert!(instance.is_kept() && *instance.backend() == backend);
            assert_eq!(instance.state(), State::Playing);
        }
    }
}

#[test]
fn parameters_that_were_set_stay_and_the_others_take_their_new_defaults() {
    let old = "param a = 1; param b = 2; param same = 3; param retyped = 4; param gone = 5";
    let new = "param retyped = vec2(8); param same = 30; param b = 20; param a = 10";
    for mut run in Run::of(&format!("{old}; {STREAM}")) {
        for (name, value) in [("a", 7.0), ("same", 3.0), ("retyped", 9.0), ("gone", 9.0)] {
            run.get_mut().set(name, value).unwrap();
        }
        run.handle = run.duplicate();
        for emitter in [STREAM, MARKED] {
            let instance = run.reload(&format!("{new}; {emitter}")).get();
            let values = ["a", "b", "same", "retyped"].map(|name| instance.get(name).unwrap());
            let expected: [Value; 4] = [7.0.into(), 20.0.into(), 3.0.into(), [8.0; 2].into()];
            assert_eq!(values, expected);
        }
    }
}

#[test]
fn a_new_instance_inherits_no_setting_from_one_that_is_gone() {
    for mut run in Run::of(&format!("param a = 1; {STREAM}")) {
        run.get_mut().set("a", 7.0).unwrap();
        let old = run.get().effect().clone();
        run.world.kill(run.handle);
        run.handle = run.world.spawn(&old, [0.0; 3]).unwrap();
        let instance = run.reload(&format!("param a = 2; {STREAM}")).get();
        assert_eq!(instance.get("a").unwrap(), 2.0.into());
    }
}

#[test]
fn data_that_was_set_stays_and_the_old_defaults_are_freed() {
    let source = |params| {
        format!(
            "{params}; emitter p {{ spawn burst(1); update {{ position.x = a[0].x + b[0].x }} }}"
        )
    };
    let old = source("param a: vec3[] = [vec3(1)]; param b: vec3[] = [vec3(2)]");
    let new = source("param b: vec3[] = [vec3(20)]; param a: vec3[] = [vec3(10)]");
    for mut run in Run::of(&old) {
        run.get_mut().set_data("a", vec![[300.0; 3]]).unwrap();
        let _still_held = run.get().effect().clone();
        assert_eq!(run.steps(1).xs("p"), [302.0]);
        assert_eq!(run.reload(&new).steps(1).xs("p"), [320.0]);
        run.world.kill_all();
        assert_eq!(run.steps(1).world.data_bytes(), 0);
    }
}

#[test]
fn a_reload_that_fails_changes_nothing() {
    let source = |read| {
        format!(
            "param a: vec3[]; param b: vec3[] = [vec3(1)]; emitter p {{ spawn rate(60) {{ position = b[0] + {read} }} }}"
        )
    };
    let (old, new) = (effect(&source("UP")), effect(&source("a[0]")));
    let mut limits = Limits::default();
    limits.data_bytes = 1000;
    for builder in crate::support::backends() {
        let mut world = builder.limits(limits).build();
        let handles = [0; 2].map(|_| world.spawn(&old, [0.0; 3]).unwrap());
        // The list takes no room until an effect reads it.
        let mut second = world.get_mut(handles[1]).unwrap();
        second.set_data("a", vec![[0.0; 3]; 1000]).unwrap();
        world.update(0.1).unwrap();
        let state = |world: &motes::World| {
            let instances = handles.map(|handle| world.get(handle).unwrap());
            let instances = instances.map(|it| (it.effect().clone(), it.hash()));
            (instances, world.data_bytes(), world.counts())
        };
        let before = state(&world);

        assert_fails(world.reload(&old, &new), ErrorKind::Limit, "1000 bytes");
        assert_eq!(state(&world), before);
        world.update(0.1).unwrap();
        assert_eq!(world.counts().alive, 24);
    }
}

#[test]
fn it_changes_every_instance_of_the_old_effect_and_no_other() {
    for mut run in Run::of(STREAM) {
        let (old, new, other) = (run.get().effect().clone(), effect(STREAM), effect(STREAM));
        let handles = [&old, &new, &other].map(|it| run.world.spawn(it, [0.0; 3]).unwrap());
        run.steps(6).world.reload(&old, &old).unwrap();
        run.world.reload(&old, &new).unwrap();
        let effects = handles.map(|handle| run.world.get(handle).unwrap().effect().clone());
        assert_eq!(effects, [new.clone(), new.clone(), other]);
        assert_eq!(run.get().effect(), &new);
        assert_eq!(run.steps(6).world.counts().alive, 48);
    }
}

#[test]
fn starting_again_prewarms_and_leaves_the_worlds_counts_of_births() {
    for mut run in Run::of(STREAM) {
        run.steps(30)
            .reload(&format!("effect {{ prewarm: 0.1 }}; {MARKED}"));
        assert_eq!((run.alive(), run.world.counts().born), (0, 30));
        assert_eq!((run.steps(1).born(), run.world.counts().born), (7, 37));
    }
}

#[test]
fn an_instance_that_is_not_playing_is_not_started() {
    let flash = "emitter p { spawn burst(1) { lifetime = 0.01 } }";
    for (source, stops) in [(STREAM, true), (flash, false)] {
        for mut run in Run::of(source) {
            if stops {
                run.steps(5).get_mut().stop();
            }
            run.steps(5).reload(MARKED).steps(5);
            assert_eq!((run.state(), run.born()), (State::Finished, 0));
            run.get_mut().start();
            assert_eq!(run.steps(5).born(), 5);
        }
    }
}

#[test]
fn events_that_wait_are_served_by_the_new_effect() {
    let source = |events| {
        format!(
            "{events}; emitter p {{ spawn burst(1) on shot {{ position.x = source.a + source.b }} }}"
        )
    };
    for mut run in Run::of(&source("event gone {}; event shot { a = 0; b = 0 }")) {
        run.get_mut().send("gone", &[]).unwrap();
        let fields = [("a", 1.0.into()), ("b", 20.0.into())];
        run.get_mut().send("shot", &fields).unwrap();
        run.reload(&source("event shot { more = 500; b = 0; a = 0 }"));
        assert_near(&run.steps(1).xs("p"), &[21.0], 0.0);
    }
}

#[test]
fn particles_that_would_pass_the_limit_on_memory_are_not_carried_over() {
    let source =
        |copies| format!("emitter p {{ spawn burst(1000); draw sprite(copies: {copies}) {{}} }}");
    let [old, new] = [1, 100].map(|copies| Effect::parse(&source(copies)).unwrap());
    let mut limits = Limits::default();
    limits.effect_bytes = 200_000;
    for builder in crate::support::backends() {
        let mut world = builder.limits(limits).build();
        world.spawn(&old, [0.0; 3]).unwrap();
        world.update(0.1).unwrap();
        assert_eq!(world.counts().alive, 1000);
        world.reload(&old, &new).unwrap();
        assert_eq!(world.counts().alive, 0);
    }
}

#[test]
fn particles_that_would_pass_the_limit_on_operations_are_not_carried_over() {
    let source = |repeat| {
        format!(
            "emitter p {{ spawn burst(1000); repeat {repeat} {{ stage s {{ size += age }} }}; draw point }}"
        )
    };
    let [old, cheap, dear] = [1, 2, 1000].map(|repeat| Effect::parse(&source(repeat)).unwrap());
    let mut limits = Limits::default();
    limits.frame_operations = 3_000_000;
    let mut world = motes::World::builder().limits(limits).build();
    world.spawn(&old, [0.0; 3]).unwrap();
    world.update(0.1).unwrap();
    world.reload(&old, &cheap).unwrap();
    assert_eq!(world.counts().alive, 1000);
    world.reload(&cheap, &dear).unwrap();
    assert_eq!(world.counts().alive, 0);
}
