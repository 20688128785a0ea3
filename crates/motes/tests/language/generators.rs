//! Timed generators, and the settings of an emitter.

use motes::State;

use crate::run::{Run, assert_near};
use crate::tables::{MEMBERS, assert_errors};

/// Checks the moments of the births in the first second, at several frame rates.
#[track_caller]
fn assert_births(members: &str, expected: &[f32]) {
    for steps in [10, 60, 144] {
        let mut run = Run::new(&format!(
            "param half = 0.5\nemitter p {{ attr born = time; {members} }}"
        ));
        run.step(steps, 1.0 / steps as f32);
        assert_near(run.floats("p.born"), expected);
        let ages: Vec<_> = expected.iter().map(|born| 1.0 - born).collect();
        assert_near(run.floats("p.age"), ages);
    }
}

#[test]
fn rate() {
    assert_births("spawn rate(4)", &[0.25, 0.5, 0.75, 1.0]);
    assert_births("spawn rate(2.5)", &[0.4, 0.8]);
    assert_births(
        "spawn rate(if time > half { 6 } else { 1 })",
        &[7.0 / 12.0, 0.75, 11.0 / 12.0],
    );
    assert_births("spawn rate(-4); spawn rate(0)", &[]);
}

#[test]
fn burst() {
    assert_births("spawn burst(2.9)", &[0.0, 0.0]);
    assert_births("spawn burst(-2)", &[]);
    assert_births("spawn burst(1, at: 0.33)", &[0.33]);
    assert_births("spawn burst(1, every: half)", &[0.0, 0.5, 1.0]);
    assert_births("spawn burst(1, 0.01, 0.02, 3)", &[0.01, 0.03, 0.05]);
    assert_births("spawn burst(1, times: 0)", &[]);
}

#[test]
fn delay_duration_and_loop() {
    assert_births("delay: half; spawn rate(4)", &[0.75, 1.0]);
    assert_births("delay: 0.1, duration: half; spawn rate(4)", &[0.35, 0.6]);
    assert_births(
        "duration: 0; spawn rate(99); spawn burst(1); spawn burst(1, at: 0.1)",
        &[0.0],
    );
    assert_births(
        "duration: half; spawn burst(1, every: 0.25)",
        &[0.0, 0.25, 0.5],
    );
    assert_births(
        "duration: half, loop: true; spawn burst(1, every: 0.25)",
        &[0.0, 0.25, 0.5, 0.75, 1.0],
    );
    assert_births(
        "delay: 0.1, duration: 0.4, loop: half > 0; spawn burst(1, at: 0.05)",
        &[0.15, 0.55, 0.95],
    );
}

#[test]
fn a_newborn_runs_update_for_the_rest_of_its_step() {
    let mut run = Run::new(
        "emitter p { spawn rate(40) { velocity.x = 1; lifetime = 0.06 }; update { size = dt } }
        emitter q { spawn each_step(2.5); update { size = 7 } }",
    );
    run.step(1, 0.1);
    assert_eq!(run.ints("p.id"), [1, 2, 3]);
    assert_near(run.floats("p.size"), [0.05, 0.025, 1.0]);
    assert_near(
        run.vectors("p.position").concat(),
        [0.05, 0.0, 0.0, 0.025, 0.0, 0.0, 0.0, 0.0, 0.0],
    );
    assert_eq!(run.step(1, 0.1).floats("q.size"), [7.0, 7.0, 1.0, 1.0]);
}

#[test]
fn births_follow_the_origins_path() {
    let mut run = Run::new(
        "emitter far { spawn distance(0.5) { size = origin.x } }
        emitter timed { spawn rate(20) }",
    );
    run.step(1, 0.01)
        .change(|instance| instance.move_to([5.0, 0.0, 0.0]).unwrap())
        .step(1, 0.1);
    assert_near(
        run.vectors("timed.position").concat(),
        [2.0, 0.0, 0.0, 4.5, 0.0, 0.0],
    );
    run.change(|instance| instance.teleport([50.0, 0.0, 0.0]).unwrap());
    run.change(|instance| instance.move_to([52.0, 0.0, 0.0]).unwrap())
        .step(1, 0.1);
    assert_near(run.floats("far.size"), [2.0, 4.0, 51.0]);
    assert_near(run.vectors("far.position")[2], [51.0, 0.0, 0.0]);
}

#[test]
fn exactly_one_generation_is_alive_after_every_step() {
    for steps in [30, 60, 144] {
        let mut run = Run::new("emitter p { spawn burst(3, every: 1) { lifetime = 1 } }");
        for _ in 0..20 * steps {
            assert_eq!(run.step(1, 1.0 / steps as f32).alive("p"), 3);
        }
    }
}

#[test]
fn ages_and_births_stay_exact_for_a_month() {
    let mut run = Run::new(
        "effect { max_step: 600 }
        emitter old { spawn burst(1, at: 0.25); spawn burst(1) { lifetime = 2591999.5 } }
        emitter young { spawn burst(1, every: 150) { lifetime = 500 } }",
    );
    assert_eq!(
        run.step(30 * 144 - 1, 600.0).floats("old.age"),
        [2_591_399.8, 2_591_400.0]
    );
    assert_eq!(run.step(1, 600.0).floats("old.age"), [2_591_999.8]);
    assert_eq!(run.floats("young.age"), [450.0, 300.0, 150.0, 0.0]);
}

#[test]
fn births_past_the_capacity_take_no_id_and_are_counted() {
    let mut run = Run::new(
        "param room = 3.5
        emitter p { capacity: room; spawn burst(5, every: 0.15) { size = nth } }",
    );
    run.step(1, 0.1).set("room", 5.0).step(1, 0.1);
    assert_eq!(run.ints("p.id"), [0, 1, 2, 3, 4]);
    assert_eq!(run.floats("p.size"), [0.0, 1.0, 2.0, 0.0, 1.0]);
    assert_eq!(run.get(|instance| instance.counts().dropped), 5);
}

#[test]
fn an_instance_finishes_when_nothing_can_spawn_again() {
    for (members, state) in [
        ("spawn burst(1, every: 0.1, times: 2)", State::Finished),
        ("duration: 0.2; spawn rate(10)", State::Finished),
        ("spawn burst(1, at: 9)", State::Playing),
        ("duration: 9, loop: true; spawn burst(1)", State::Playing),
    ] {
        let mut run = Run::new(&format!("emitter p {{ attr lifetime = 0.1; {members} }}"));
        assert_eq!(
            run.step(5, 0.1).get(|instance| instance.state()),
            state,
            "{members}"
        );
    }
}

#[test]
fn generators_and_settings_that_cannot_work() {
    assert_errors(
        MEMBERS,
        &[
            ("spawn §brust(3)", "did you mean `burst`?"),
            ("spawn §burst()", "`burst` needs `count`"),
            ("spawn burst(3, §evry: 1)", "did you mean `every`?"),
            ("spawn rate(§UP)", "expected a `float`, found a `vec3`"),
            ("spawn rate(10, §lifetime: 2)", "`lifetime` is an attribute"),
            ("§rate: 10", "write `spawn rate(…) { … }`"),
            ("§lifetime: 2", "set it inside a block"),
            ("loop: §1", "write `true` or `false`"),
            ("delay: 1, §delay: 2", "`delay` is given twice"),
        ],
    );
}
