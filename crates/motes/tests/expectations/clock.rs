//! The clock: steps of no length, exact ages, and no drift.

use crate::support::{DT, Run};

const TICKS_PER_SECOND: u64 = 720_000;
const MONTH: u64 = 30 * 24 * 3600;

/// The exact number of seconds, rounded once.
fn seconds(ticks: u64) -> f32 {
    (ticks as f64 / TICKS_PER_SECOND as f64) as f32
}

/// Takes a month in the longest steps that there are.
fn run_for_a_month(run: &mut Run) {
    for _ in 0..30 {
        run.update((MONTH / 30) as f32);
    }
    assert_eq!((run.get().age(), run.world.overruns()), (MONTH as f64, 0));
}

#[test]
fn an_update_of_no_time_changes_nothing() {
    let source = "var steps = 0
        update { steps += 1 }
        emitter p {
            spawn burst(3) {}
            spawn each_step(1) { size = steps }
            spawn distance(1) {}
            update { position.y += 1 + random() }
            draw sprite() {}
        }";
    for (mut run, mut twin) in Run::of(source).into_iter().zip(Run::of(source)) {
        assert_eq!(run.update(0.0).update(-0.0).born(), 0);
        for x in [2.0, 5.0] {
            for run in [&mut run, &mut twin] {
                run.steps(1).get_mut().move_to([x, 0.0, 0.0]).unwrap();
            }
            let before = (run.get().hash(), run.get().age());
            run.update(0.0).get_mut().update(0.0).unwrap();
            assert_eq!((run.get().hash(), run.get().age()), before);
        }
        assert_eq!(run.steps(1).sprites(), twin.steps(1).sprites());
    }
}

#[test]
fn steps_shorter_than_a_tick_add_up() {
    for mut run in Run::of("emitter p { spawn rate(10000) {} }") {
        for _ in 0..10_500 {
            run.update(1e-7);
        }
        assert_eq!(run.born(), 10);
        assert!((run.get().age() - 0.00105).abs() <= 1.0 / TICKS_PER_SECOND as f64);
    }
}

#[test]
fn a_step_that_is_no_whole_number_of_ticks_carries_its_remainder() {
    for mut run in Run::of("emitter p { spawn burst(1) {} }") {
        let exact = 5000.0 * f64::from(1.0f32 / 59.0);
        let error = run.steps_at(5000, 59).get().age() - exact;
        assert!(error.abs() <= 1.0 / TICKS_PER_SECOND as f64, "{error}");
    }
}

#[test]
fn an_age_is_the_exact_time_rounded_once() {
    for (rate, mut run) in Run::at_each_rate("emitter p { spawn burst(1) {} }") {
        for step in 1..=20 * u64::from(rate.min(144)) {
            let age = seconds(step * TICKS_PER_SECOND / u64::from(rate));
            assert_eq!(run.steps_at(1, rate).read::<f32>("p", "age"), [age]);
        }
    }
}

#[test]
fn exactly_one_generation_is_alive_after_every_step() {
    for period in ["1", "0.1", "0.7", "1.0 / 3"] {
        let source =
            format!("emitter p {{ spawn burst(3, every: {period}) {{ lifetime = {period} }} }}");
        for (rate, mut run) in Run::at_each_rate(&source) {
            for step in 0..10 * rate.min(144) {
                let alive = run.steps_at(1, rate).alive();
                assert_eq!(alive, 3, "every {period}, step {step} at {rate}");
            }
        }
    }
}

#[test]
fn after_a_month_there_is_still_one_generation() {
    let source = "effect { max_step: FOREVER }
        param period = 600
        emitter p { spawn burst(3, every: period) { lifetime = 1 } }";
    for mut run in Run::of(source) {
        run_for_a_month(&mut run);
        assert_eq!(run.born(), 3 * (MONTH / 600 + 1));
        run.get_mut().set("period", 1).unwrap();
        for rate in [30, 60, 144] {
            for _ in 0..3 * rate {
                assert_eq!(run.steps_at(1, rate).alive(), 3);
            }
        }
    }
}

#[test]
fn after_a_month_births_are_as_even_as_in_the_first_second() {
    let source = "effect { max_step: FOREVER }
        param r = 0.0078125
        emitter p { spawn rate(r) { lifetime = 1; velocity.x = 1 } }";
    for (mut old, mut young) in Run::of(source).into_iter().zip(Run::of(source)) {
        run_for_a_month(&mut old);
        assert_eq!(old.born(), MONTH / 128);
        let [old, young] = [&mut old, &mut young].map(|run| {
            run.get_mut().set("r", 70).unwrap();
            (run.steps(90).read::<f32>("p", "age"), run.xs("p"))
        });
        assert_eq!(old.0.len(), 70);
        assert_eq!(old, young);
    }
}

#[test]
fn a_particle_a_month_old_has_its_age_and_dies_on_time() {
    let source = format!(
        "effect {{ max_step: FOREVER }}\n emitter p {{ spawn burst(1) {{ lifetime = {} }} }}",
        MONTH + 1
    );
    for mut run in Run::of(&source) {
        run_for_a_month(&mut run);
        for step in 1..60 {
            let age = seconds(MONTH * TICKS_PER_SECOND + step * TICKS_PER_SECOND / 60);
            assert_eq!(run.steps(1).read::<f32>("p", "age"), [age]);
        }
        assert_eq!(run.steps(1).alive(), 0);
    }
}

#[test]
fn a_long_update_is_cut_into_equal_steps() {
    let emitter = "emitter p { attr mark = 0.0\n spawn each_step(1) { mark = time } }";
    for (settings, dt, steps) in [
        ("", 0.1, 1),
        ("", 0.25, 3),
        ("effect { max_step: 0.01 }", DT, 2),
    ] {
        for mut run in Run::of(&format!("{settings}\n{emitter}")) {
            let ticks = (dt * TICKS_PER_SECOND as f32).round() as u64;
            let ends = Vec::from_iter((1..=steps).map(|step| seconds(ticks * step / steps)));
            assert_eq!(run.update(dt).read::<f32>("p", "mark"), ends);
        }
    }
}

#[test]
fn a_life_that_the_compiler_knows_to_be_short_runs_as_any_other() {
    let effect = |most: &str| {
        format!(
            "param most = 15.8
             emitter p {{ spawn rate(40) {{ lifetime = random(15, {most}) }}; draw sprite {{ size = age }} }}
             emitter q {{ spawn burst(1) on p.death; draw sprite {{ size = age }} }}"
        )
    };
    for (mut known, mut unknown) in Run::of(&effect("15.8"))
        .into_iter()
        .zip(Run::of(&effect("most")))
    {
        assert_eq!(known.update(17.0).sprites(), unknown.update(17.0).sprites());
        assert!(known.counts("q").born > 40);
    }
}
