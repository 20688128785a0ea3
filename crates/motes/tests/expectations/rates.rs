//! `rate` and `each_step`.

use crate::support::{DT, Run, assert_near, series};

const SETTABLE: &str = "param r = 0\n emitter p { spawn rate(r) {} }";

#[test]
fn births_and_their_values_do_not_depend_on_the_frame_rate() {
    let source = "emitter p {
        attr mark = vec4(0)
        spawn rate(7) { mark = vec4(in_sphere(3), time); size = random(1, 2) }
    }";
    let outcomes = Run::at_each_rate(source).map(|(rate, mut run)| {
        assert_eq!(run.steps_at(10 * rate, rate).born(), 70, "at {rate}");
        let floats = ["size", "age"].map(|name| run.read::<f32>("p", name));
        (run.read::<[f32; 4]>("p", "mark"), floats)
    });
    let outcomes = Vec::from_iter(outcomes);
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]));
    let times = Vec::from_iter(outcomes[0].0.iter().map(|mark| mark[3]));
    assert_near(&times, &series(1.0 / 7.0, 1.0 / 7.0, 70), 3e-6);
}

#[test]
fn uneven_steps_give_the_same_births() {
    for mut run in Run::of("emitter p { spawn rate(7) {} }") {
        let (mut rng, mut seconds) = (fastrand::Rng::with_seed(1), 0.0);
        for _ in 0..300 {
            let dt = rng.f32().powi(4) * 0.3;
            seconds += f64::from(dt);
            assert_eq!(run.update(dt).born(), (seconds * 7.0) as u64);
        }
    }
}

#[test]
fn a_rate_that_was_not_positive_owes_nothing_and_is_owed_nothing() {
    for idle in [0.0, -100.0] {
        for mut run in Run::of(SETTABLE) {
            run.get_mut().set("r", idle).unwrap();
            assert_eq!(run.steps(300).born(), 0);
            run.get_mut().set("r", 100.0).unwrap();
            assert_eq!(run.steps(1).born(), 1);
            assert_eq!(run.steps(59).born(), 100);
        }
    }
}

#[test]
fn setting_a_rate_keeps_the_fraction() {
    for (rate, mut run) in Run::at_each_rate(SETTABLE) {
        for _ in 0..2 * rate {
            run.get_mut().set("r", 10.0).unwrap();
            run.steps_at(1, rate);
        }
        assert_eq!(run.born(), 20);
    }
}

#[test]
fn a_changing_rate_is_summed() {
    for mut run in Run::of(SETTABLE) {
        // Half a birth, nothing, then the other half.
        for (rate, steps, born) in [(1.0, 30, 0), (0.0, 100, 0), (2.0, 14, 0), (2.0, 1, 1)] {
            run.get_mut().set("r", rate).unwrap();
            assert_eq!(run.steps(steps).born(), born);
        }
    }
}

#[test]
fn a_full_emitter_saves_up_no_flood() {
    let source = "param room = 5\n emitter p { capacity: room\n spawn rate(60) {} }";
    for mut run in Run::of(source) {
        run.steps(300).get_mut().set("room", 1000).unwrap();
        assert_eq!(run.steps(1).alive(), 6);
    }
}

#[test]
fn a_long_update_leaves_as_many_alive_as_short_ones() {
    for settings in ["", "effect { max_step: FOREVER }"] {
        let source = format!("{settings}\n emitter p {{ spawn rate(50) {{ lifetime = 1 }} }}");
        for mut run in Run::of(&source) {
            run.update(60.0);
            assert_eq!((run.alive(), run.born()), (50, 3000));
            assert_near(&run.read("p", "age"), &series(0.98, -0.02, 50), 1e-6);
            assert_eq!(run.world.overruns(), 0);
        }
    }
}

#[test]
fn a_window_inside_one_step_gives_its_share() {
    for (delay, first_age) in [(0.0, DT - 0.001), (0.01, DT - 0.011)] {
        let source =
            format!("emitter p {{ delay: {delay:?}, duration: 0.005\n spawn rate(1000) {{}} }}");
        for mut run in Run::of(&source) {
            assert_eq!(run.steps(1).born(), 5);
            assert_near(&run.read("p", "age"), &series(first_age, -0.001, 5), 1e-6);
            assert_eq!(run.steps(5).born(), 5);
        }
    }
}

#[test]
fn a_looping_rate_has_no_seam() {
    let source = "emitter p { delay: 1, duration: 0.013, loop: true\n spawn rate(7) {} }";
    for (rate, mut run) in Run::at_each_rate(source) {
        assert_eq!(run.steps_at(rate, rate).born(), 0);
        assert_eq!(run.steps_at(2 * rate, rate).born(), 14);
    }
}

#[test]
fn a_newborn_runs_the_rest_of_its_step() {
    let source = "emitter p {
        attr mark = 0.0
        spawn rate(240) { velocity.x = 240 }
        update { mark += dt * 240 }
    }";
    for mut run in Run::of(source) {
        run.steps(1);
        assert_near(&run.xs("p"), &[3.0, 2.0, 1.0, 0.0], 1e-5);
        assert_near(&run.read("p", "mark"), &[3.0, 2.0, 1.0, 0.0], 1e-5);
    }
}

#[test]
fn many_births_in_one_tick_are_all_made() {
    for mut run in Run::of("emitter p { spawn rate(2500000) {} }") {
        assert_eq!(run.update(0.001).born(), 2500);
        assert!(run.read::<f32>("p", "age").is_sorted_by(|a, b| a >= b));
    }
}

#[test]
fn each_step_fires_at_the_end_of_each_step_in_its_window() {
    let source = "emitter p { delay: 0.5, duration: 1\n spawn each_step(2.9) { lifetime = 0.1 } }";
    for (rate, mut run) in Run::at_each_rate(source) {
        assert_eq!(run.steps_at(rate / 2, rate).born(), 0);
        assert_eq!(run.steps_at(1, rate).read::<f32>("p", "age"), [0.0; 2]);
        assert_eq!(run.steps_at(2 * rate, rate).born(), 2 * u64::from(rate));
    }
}

#[test]
fn a_decimal_rate_gives_its_last_birth_at_the_end_of_its_duration() {
    for tenths in [3, 7, 9, 23, 1001] {
        let rate = f64::from(tenths) / 10.0;
        let source = format!("emitter p {{ duration: 10; spawn rate({rate}) {{}} }}");
        for (frame_rate, mut run) in Run::at_each_rate(&source).filter(|(rate, _)| *rate < 1000) {
            run.steps_at(11 * frame_rate, frame_rate);
            assert_eq!(f64::from(tenths), run.born() as f64, "at {frame_rate}");
        }
    }
}
