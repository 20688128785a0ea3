//! Events from the host, and those that are exported to it.

use glam::Vec3;
use motes::{Axes, ErrorKind, Limits, State, Transform, Units, Value};

use crate::assert_fails;
use crate::support::{DT, Run, assert_near, effect};

const SHOTS: &str = "
    /// A bullet lands.
    event shot { position = vec3(0), normal = UP, count: int = 1 }
    export p.birth { position, velocity }
    emitter p {
        attr mark: int = 0
        spawn burst(source.count) on shot { velocity = source.normal; mark = source.id * 100 + nth }
    }";

fn shoot(run: &mut Run, position: [f32; 3], count: i32) {
    let fields = [("position", position.into()), ("count", count.into())];
    run.get_mut().send("shot", &fields).unwrap();
}

fn exported(run: &Run, name: &str) -> Vec<[f32; 3]> {
    let values = run.world.exported().map(|event| event.get(name).unwrap());
    values.map(|value| value.try_into().unwrap()).collect()
}

#[test]
fn fifty_events_in_one_step_each_give_their_particles_at_their_places() {
    for mut run in Run::at(SHOTS, Transform::at([9.0; 3]).with_scale([2.0; 3])) {
        (0..50).for_each(|k| shoot(&mut run, [k as f32, 0.0, 0.0], 20));
        run.steps(1);
        let each = |value: fn(i32, i32) -> i32| (0..1000).map(move |k| value(k / 20, k % 20));
        assert!(
            run.read::<i32>("p", "mark")
                .into_iter()
                .eq(each(|shot, nth| shot * 100 + nth))
        );
        // They were born as the step began, and no transform was applied.
        let places = each(|shot, _| shot).map(|x| Vec3::new(x as f32, DT, 0.0));
        assert!(run.positions("p").into_iter().eq(places));
        assert_eq!(run.steps(1).born(), 1000);
    }
}

#[test]
fn an_event_with_no_position_is_at_the_origin_as_its_step_begins() {
    for space in ["world", "local"] {
        let source = format!(
            "event pop {{}}\n event at {{ position = UP }}
             emitter p {{ space: {space}; spawn burst(1) on pop; spawn burst(1) on at }}"
        );
        for mut run in Run::at(&source, [5.0, 0.0, 0.0]) {
            run.get_mut().send("at", &[]).unwrap();
            run.get_mut().send("pop", &[]).unwrap();
            run.get_mut().move_to([7.0, 0.0, 0.0]).unwrap();
            let carried = if space == "local" { 2.0 } else { 0.0 };
            assert_near(&run.steps(1).xs("p"), &[5.0 + carried, carried], 1e-6);
        }
    }
}

#[test]
fn an_effect_that_listens_runs_until_it_is_stopped_and_has_served_all() {
    let source = "event pop {}\n emitter p { spawn burst(1) on pop { lifetime = 0.1 } }";
    for mut run in Run::of(source) {
        assert_eq!(run.steps(10).state(), State::Playing);
        run.get_mut().stop();
        assert_eq!(run.state(), State::Finished);
        run.get_mut().send("pop", &[]).unwrap();
        assert_eq!(run.state(), State::Stopped);
        assert_eq!(run.steps(1).alive(), 1);
        assert_eq!(run.steps(10).state(), State::Finished);
    }
}

#[test]
fn a_waiting_event_is_copied_shifted_and_cleared_with_its_instance() {
    for mut run in Run::of(SHOTS) {
        shoot(&mut run, [1.0, 0.0, 0.0], 1);
        let (copy, cleared) = (run.duplicate(), run.duplicate());
        run.world.get_mut(cleared).unwrap().clear();
        run.world.shift([10.0, 0.0, 0.0]).unwrap();
        assert_eq!(exported(run.steps(1), "position"), [[11.0, 0.0, 0.0]; 2]);
        assert!(
            run.world
                .exported()
                .map(|event| event.handle())
                .eq([run.handle, copy])
        );
    }
}

#[test]
fn prewarming_serves_no_event_and_exports_none() {
    let source = "effect { prewarm: 1 }\n event pop {}\n export p.birth { mark }
        emitter p { attr mark = time; spawn burst(1, at: 0.5); spawn burst(1) on pop }";
    for mut run in Run::of(source) {
        run.get_mut().send("pop", &[]).unwrap();
        let moments: Vec<_> = run
            .update(0.25)
            .world
            .exported()
            .map(|event| event.get("mark").unwrap())
            .collect();
        let [Value::Float(moment)] = moments[..] else {
            panic!("{moments:?}");
        };
        assert_near(&[moment], &[1.0], 1e-6);
    }
}

#[test]
fn an_export_has_the_place_of_its_moment_in_the_world_and_outlasts_its_instance() {
    let source = "export p.death { position, life }
        emitter p { space: local; spawn burst(1) { velocity.y = 16; lifetime = 0.03125 } }";
    for mut run in Run::of(source) {
        run.get_mut().set_kept(false);
        run.get_mut().move_to([8.0, 0.0, 0.0]).unwrap();
        assert_near(
            &exported(run.update(0.0625), "position").concat(),
            &[4.0, 0.5, 0.0],
            1e-5,
        );
        assert!(!run.world.is_alive(run.handle));
        let event = run.world.exported().next().unwrap();
        assert_eq!(
            (event.name(), event.get("life").unwrap()),
            ("p.death", Value::Float(1.0))
        );
        assert_fails(
            event.get("size"),
            ErrorKind::UnknownName,
            "`position`, `life`",
        );
        assert_eq!(run.update(0.0).world.exported().len(), 0);
    }
}

#[test]
fn every_step_of_a_long_update_exports() {
    let source = "export p.birth { position }\n emitter p { spawn rate(10) }";
    for mut run in Run::of(source) {
        assert_eq!(run.update(2.0).world.exported().len(), 20);
    }
}

#[test]
fn events_cross_in_the_hosts_units() {
    let units = Units::new(Axes::ZUp, 128.0).unwrap();
    for mut run in Run::with(SHOTS, [0.0; 3], |world| world.units(units)) {
        shoot(&mut run, [10.0, 20.0, 30.0], 1);
        run.get_mut()
            .send("shot", &[("normal", [0.0, 1.0, 0.0].into())])
            .unwrap();
        assert_eq!(
            exported(run.steps(1), "position"),
            [[10.0, 20.0, 30.0], [0.0; 3]]
        );
        assert_eq!(
            exported(&run, "velocity"),
            [[0.0, 0.0, 128.0], [0.0, 128.0, 0.0]]
        );
    }
}

#[test]
fn a_bad_event_is_refused_whole() {
    for mut run in Run::of(SHOTS) {
        let mut send =
            |name, field: (&str, Value)| run.get_mut().send(name, &[("count", 2.into()), field]);
        assert_fails(
            send("shoot", ("count", 1.into())),
            ErrorKind::UnknownName,
            "`shot`",
        );
        assert_fails(
            send("shot", ("place", 1.into())),
            ErrorKind::UnknownName,
            "`position`",
        );
        assert_fails(
            send("shot", ("count", 1.5.into())),
            ErrorKind::WrongType,
            "field `count`",
        );
        assert_fails(
            send("shot", ("normal", [f32::NAN; 3].into())),
            ErrorKind::InvalidArgument,
            "finite",
        );
        assert_eq!(run.steps(1).born(), 0);
    }
}

#[test]
fn events_past_the_limits_are_refused_or_counted() {
    let mut limits = Limits::default();
    (limits.waiting_events, limits.exported_events) = (2, 5);
    for mut run in Run::with(SHOTS, [0.0; 3], |world| world.limits(limits)) {
        (0..2).for_each(|_| shoot(&mut run, [0.0; 3], 4));
        assert_fails(
            run.get_mut().send("shot", &[]),
            ErrorKind::Limit,
            "2 waiting events",
        );
        assert_eq!(run.steps(1).born(), 8);
        assert_eq!((run.world.exported().len(), run.world.overruns()), (5, 3));
    }
}

#[test]
fn an_effect_lists_its_events() {
    let effect = effect(SHOTS);
    let [shot] = effect.events() else {
        panic!("{:?}", effect.events());
    };
    assert_eq!((shot.name(), shot.doc()), ("shot", "A bullet lands."));
    let fields: Vec<_> = shot
        .fields()
        .iter()
        .map(|field| (field.name(), field.default()))
        .collect();
    let up = [0.0, 1.0, 0.0].into();
    assert_eq!(
        fields,
        [
            ("position", [0.0; 3].into()),
            ("normal", up),
            ("count", 1.into())
        ]
    );
}
