//! Playing, parameters, speed, copies, and stepping one instance alone.

use motes::{ErrorKind, State, Transform, Value};

use crate::assert_fails;
use crate::support::{DT, Run, assert_near, camera, sprites};

const STREAM: &str = "emitter p {
    spawn rate(60) { velocity = in_sphere(1); lifetime = 0.5 }
    draw sprite() {}
}";

#[test]
fn a_start_resets_the_time_and_keeps_particles_ids_and_variables() {
    let source = "var starts = 0
        update { if started { starts += 1 } }
        emitter p { attr mark = vec2(0)\n spawn burst(1, at: 0.01) { mark = vec2(starts, time) } }";
    for mut run in Run::of(source) {
        assert_eq!(run.steps(30).get().age(), 0.5);
        run.get_mut().start();
        assert_eq!(run.get().age(), 0.0);
        assert_eq!(
            run.steps(30).read::<[f32; 2]>("p", "mark"),
            [[1.0, 0.01], [2.0, 0.01]]
        );
        assert_eq!(run.read::<i32>("p", "id"), [0, 1]);
        assert_eq!(run.read::<f32>("p", "age"), [0.99, 0.49]);
    }
}

#[test]
fn it_plays_then_stops_then_finishes() {
    for mut run in Run::of(STREAM) {
        assert_eq!(run.steps(10).state(), State::Playing);
        run.get_mut().stop();
        assert_eq!((run.steps(29).state(), run.alive()), (State::Stopped, 1));
        assert_eq!((run.steps(1).state(), run.born()), (State::Finished, 10));
    }
}

#[test]
fn clearing_raises_no_death_and_plays_on_unless_it_is_stopped_too() {
    for mut run in Run::of(&format!(
        "{STREAM}\n emitter ash {{ spawn burst(1) on p.death {{}} }}"
    )) {
        run.steps(10).get_mut().clear();
        assert_eq!((run.alive(), run.state()), (0, State::Playing));
        assert_eq!(run.steps(2).read::<i32>("p", "id"), [10, 11]);
        run.get_mut().stop_and_clear();
        assert_eq!((run.sprites().len(), run.state()), (0, State::Finished));
        assert_eq!(run.steps(60).get().counts().born, 12);
    }
}

#[test]
fn parameters_of_each_type_reach_one_instance_and_read_back() {
    let source = "param f = 0\n param i: int = 0\n param b = false
        param two = vec2(0)\n param three = vec3(0)\n param four = vec4(0)
        emitter p {
            spawn burst(1) { size = if b { f + i + two.y + three.z + four.w } else { -1.0 } }
        }";
    let values = [
        ("f", Value::from(0.5)),
        ("i", Value::from(-2)),
        ("b", Value::from(true)),
        ("two", Value::from([0.0, 10.0])),
        ("three", Value::from([0.0, 0.0, 100.0])),
        ("four", Value::from([0.0, 0.0, 0.0, 1000.0])),
    ];
    for mut run in Run::of(source) {
        let effect = run.get().effect().clone();
        let other = run.world.spawn(&effect, [0.0; 3]).unwrap();
        for (name, value) in values {
            run.get_mut().set(name, value).unwrap();
            assert_eq!(run.get().get(name).unwrap(), value);
        }
        assert_eq!(run.steps(1).read::<f32>("p", "size"), [1108.5]);
        run.handle = other;
        assert_eq!(run.read::<f32>("p", "size"), [-1.0]);

        let mut instance = run.get_mut();
        instance.set("f", 3).unwrap();
        assert_eq!(f32::try_from(instance.get("f").unwrap()).unwrap(), 3.0);
        assert_fails(
            instance.set("i", 0.5),
            ErrorKind::WrongType,
            "`int`, not `float`",
        );
        assert_fails(
            instance.set("three", [1.0; 2]),
            ErrorKind::WrongType,
            "`three`",
        );
        assert_fails(instance.set("g", 1), ErrorKind::UnknownName, "`f`, `i`");
        assert_fails(instance.get("g"), ErrorKind::UnknownName, "`f`, `i`");
    }
}

#[test]
fn a_parameter_that_draw_reads_shows_without_an_update() {
    let source =
        "param width = 1\n emitter p { spawn burst(1) {}\n draw sprite() { size = width * 2 } }";
    for mut run in Run::of(source) {
        run.steps(1).get_mut().set("width", 4).unwrap();
        assert_eq!(
            run.get().drawn_attribute::<f32>("p", "size").unwrap(),
            [8.0]
        );
        assert_eq!(run.sprites()[0].size, 8.0);
    }
}

#[test]
fn all_that_is_set_reads_back_and_is_copied() {
    let transform = Transform::at([1.0, 2.0, 3.0])
        .with_rotation([0.0, 2.0, 0.0, -2.0])
        .with_scale([1.0, -2.0, 0.0]);
    for mut run in Run::of(STREAM) {
        let mut instance = run.get_mut();
        instance.set_transform(transform).unwrap();
        instance.set_seed(u32::MAX);
        instance.set_speed(0.25).unwrap();
        instance.set_visible(false);
        instance.set_tint([0.1, 0.2, 3.0, 0.4]).unwrap();
        instance.set_layer(-4);
        instance.set_order(7);
        instance.set_draw_offset([4.0, 5.0, 6.0]).unwrap();
        instance.set_draw_scale(1.5).unwrap();
        let copy = run.duplicate();
        run.steps(1);
        for instance in [run.get(), run.world.get(copy).unwrap()] {
            assert_eq!(
                (instance.transform(), instance.position()),
                (transform, [1.0, 2.0, 3.0])
            );
            assert_eq!((instance.seed(), instance.speed()), (u32::MAX, 0.25));
            assert_eq!((instance.is_visible(), instance.is_kept()), (false, true));
            assert_eq!(instance.tint(), [0.1, 0.2, 3.0, 0.4]);
            assert_eq!((instance.layer(), instance.order()), (-4, 7));
            assert_eq!(
                (instance.draw_offset(), instance.draw_scale()),
                ([4.0, 5.0, 6.0], 1.5)
            );
        }
    }
}

#[test]
fn speed_scales_one_instances_time() {
    for (speed, rate) in [(2.0, 30), (0.5, 120), (15.0, 4)] {
        for (mut run, mut twin) in Run::of(STREAM).into_iter().zip(Run::of(STREAM)) {
            let other = run.duplicate();
            run.get_mut().set_speed(speed).unwrap();
            assert_eq!(
                run.steps(12).get().hash(),
                twin.steps_at(12, rate).get().hash()
            );
            assert_eq!(run.world.get(other).unwrap().counts().born, 12);
        }
    }
}

#[test]
fn at_a_speed_of_zero_it_pauses_and_still_draws() {
    for (mut run, mut twin) in Run::of(STREAM).into_iter().zip(Run::of(STREAM)) {
        let before = run.steps(10).sprites();
        run.get_mut().set_speed(0.0).unwrap();
        assert_eq!((run.steps(100).sprites(), before.len()), (before, 10));
        run.get_mut().set_speed(1.0).unwrap();
        assert_eq!(run.steps(5).sprites(), twin.steps(15).sprites());
    }
}

#[test]
fn a_copy_runs_on_alike_and_apart() {
    // Fractions of births, a variable, a path ahead, and events that wait for the next step.
    let source = "var total_time = 0\n update { total_time += dt }
        emitter last { spawn burst(1) on child.birth {}\n draw sprite() {} }
        emitter child { spawn rate(77) on p {} }
        emitter p {
            spawn rate(37) { size = total_time }
            spawn burst(1, every: 0.11) {}
            spawn distance(0.7) {}
            update { velocity += in_sphere(1) }
            draw sprite() {}
        }";
    for mut run in Run::of(source) {
        run.steps(10).get_mut().move_to([5.0, 0.0, 0.0]).unwrap();
        let copy = run.duplicate();
        for _ in 0..10 {
            assert_eq!(run.world.get(copy).unwrap().hash(), run.get().hash());
            run.steps(1);
        }
        let hash = run.get().hash();
        run.world.kill(run.handle);
        assert_eq!(run.world.get(copy).unwrap().hash(), hash);
    }
}

#[test]
fn it_steps_and_draws_alone() {
    for (mut run, mut twin) in Run::of(STREAM).into_iter().zip(Run::of(STREAM)) {
        let other = run.steps(3).duplicate();
        run.world
            .get_mut(other)
            .unwrap()
            .carry_to([9.0; 3])
            .unwrap();
        let before = run.world.get(other).unwrap().hash();
        run.get_mut().update(DT).unwrap();
        assert_eq!(run.world.get(other).unwrap().hash(), before);
        assert_eq!(
            sprites(run.get_mut().draw(&camera())),
            twin.steps(4).sprites()
        );
    }
}

#[test]
fn a_transform_places_turns_scales_and_mirrors_births() {
    let source = "emitter p { spawn burst(1) { position = vec3(1, 2, 3); velocity.x = 60 } }";
    let transform = Transform::at([10.0, 0.0, 0.0])
        .with_rotation([0.0, 0.0, 3.0, 3.0])
        .with_scale([-2.0, 2.0, 2.0]);
    for mut run in Run::at(source, transform) {
        assert_near(
            &run.steps(1).positions("p")[0].to_array(),
            &[6.0, -4.0, 6.0],
            1e-5,
        );
        assert_near(&run.read("p", "size"), &[2.0], 1e-6);
    }
}
