//! `burst`, with `delay`, `duration` and `loop`.

use motes::State;

use crate::support::{Run, assert_near};

/// Checks the `time` of each birth in the first `seconds`, at every frame rate.
#[track_caller]
fn assert_moments(settings: &str, generator: &str, seconds: u32, expected: &[f32]) {
    let source = format!(
        "emitter p {{ {settings}\n attr mark = 0.0\n spawn {generator} {{ mark = time }} }}"
    );
    for (rate, mut run) in Run::at_each_rate(&source) {
        let moments = run.steps_at(seconds * rate, rate).read::<f32>("p", "mark");
        assert_eq!(moments, expected, "at {rate} steps a second");
    }
}

#[test]
fn a_burst_with_no_duration_fires_in_the_first_step_of_each_play() {
    for looping in [false, true] {
        let source =
            format!("emitter p {{ duration: 0, loop: {looping}\n spawn burst(100) {{}} }}");
        for (rate, mut run) in Run::at_each_rate(&source) {
            for born in [100, 200] {
                assert_eq!(run.steps_at(1, rate).born(), born);
                assert_eq!(run.steps_at(3, rate).born(), born);
                run.get_mut().start();
            }
        }
    }
}

#[test]
fn no_duration_leaves_only_the_bursts_at_zero() {
    assert_moments("duration: 0", "burst(1, every: 0.25)", 1, &[0.0]);
    assert_moments("duration: 0", "burst(1, at: 0.25)", 1, &[]);
    assert_moments("duration: 0", "rate(1000)", 1, &[]);
    assert_moments("duration: 0, delay: 0.5", "burst(1)", 1, &[0.5]);
}

#[test]
fn a_looping_burst_fires_once_a_cycle_at_any_frame_rate() {
    let source = "emitter p { duration: 1, loop: true\n spawn burst(10) { lifetime = 0.01 } }";
    for (rate, mut run) in Run::at_each_rate(source) {
        assert_eq!(run.steps_at(rate * 19 / 2, rate).born(), 100);
    }
    for mut run in Run::of(source) {
        assert_eq!(run.update(9.5).born(), 100);
    }
}

#[test]
fn cycles_shorter_than_a_step_all_fire() {
    let source = "emitter p { duration: 0.002, loop: true\n spawn burst(1) { lifetime = 0.01 } }";
    for (rate, mut run) in Run::at_each_rate(source) {
        assert_eq!(run.steps_at(rate, rate).born(), 501);
    }
}

#[test]
fn a_burst_keeps_to_at_every_and_times() {
    let generator = "burst(1, at: 0.125, every: 0.25, times: 3)";
    assert_moments("", generator, 2, &[0.125, 0.375, 0.625]);
    assert_moments("delay: 1", generator, 2, &[1.125, 1.375, 1.625]);
    assert_moments("", "burst(1, times: 0)", 1, &[]);
    let looping = "delay: 0.5, duration: 0.5, loop: true";
    assert_moments(
        looping,
        generator,
        2,
        &[0.625, 0.875, 1.125, 1.375, 1.625, 1.875],
    );
}

#[test]
fn a_duration_includes_its_end_unless_it_loops() {
    assert_moments("duration: 1", "burst(1, every: 0.5)", 2, &[0.0, 0.5, 1.0]);
    assert_moments("duration: 1", "rate(2)", 2, &[0.5, 1.0]);
    let looping = "duration: 1, loop: true";
    assert_moments(
        looping,
        "burst(1, every: 0.5)",
        2,
        &[0.0, 0.5, 1.0, 1.5, 2.0],
    );
    assert_moments(looping, "burst(1, at: 1)", 2, &[]);
}

#[test]
fn each_firing_draws_its_own_arguments_alike_at_any_frame_rate() {
    let source = "emitter p {
        attr mark = vec2(0)
        spawn burst(random(1, 6), every: random(0.1, 0.3)) { mark = vec2(time, total) }
    }";
    let outcomes = Run::at_each_rate(source)
        .map(|(rate, mut run)| run.steps_at(2 * rate, rate).read::<[f32; 2]>("p", "mark"));
    let mut outcomes = Vec::from_iter(outcomes);
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]));
    let firings = &mut outcomes[0];
    firings.dedup();
    assert!(firings.iter().any(|firing| firing[1] != firings[0][1]));
    let gaps = Vec::from_iter(firings.windows(2).map(|pair| pair[1][0] - pair[0][0]));
    assert!(gaps.iter().all(|gap| (0.1..=0.3).contains(gap)));
    assert!(gaps.iter().any(|gap| (gap - gaps[0]).abs() > 0.01));
}

#[test]
fn nth_and_total_describe_each_firing() {
    let source = "emitter p {
        attr mark = 0.0
        spawn burst(4, every: 0.01) { mark = float(nth) / total }
    }";
    for mut run in Run::of(source) {
        let marks = run.steps(1).read("p", "mark");
        assert_near(&marks, &[0.0, 0.25, 0.5, 0.75].repeat(2), 0.0);
    }
}

#[test]
fn a_stop_before_the_first_step_cancels_the_burst() {
    for mut run in Run::of("emitter p { spawn burst(100) {} }") {
        run.get_mut().stop();
        assert_eq!((run.steps(1).born(), run.state()), (0, State::Finished));
    }
}

#[test]
fn a_shortened_cycle_makes_up_no_past_bursts() {
    let source = "param d = 100\n emitter p { duration: d, loop: true\n spawn burst(1) {} }";
    for mut run in Run::of(source) {
        run.steps(600).get_mut().set("d", 0.5).unwrap();
        assert_eq!(run.steps(1).born(), 2);
        assert_eq!(run.steps(59).born(), 4);
    }
}

#[test]
fn a_parameter_can_give_more_to_do_to_a_generator_that_was_over() {
    for (generator, before, after) in [
        ("spawn burst(1, every: 0.2, times: more)", 1, 4),
        ("duration: more * 0.25; spawn burst(1, every: 0.2)", 2, 5),
        ("duration: more * 0.25; spawn rate(100)", 25, 75),
    ] {
        for mut run in Run::of(&format!("param more = 1.0; emitter p {{ {generator} }}")) {
            assert_eq!(run.update(0.5).born(), before, "{generator}");
            run.get_mut().set("more", 100.0).unwrap();
            assert_eq!(run.update(0.5).born(), after, "{generator}");
        }
    }
}
