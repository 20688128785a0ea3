//! When an instance is finished.

use motes::State;

use crate::support::Run;

/// The first step after which the instance is finished, if that is within 5 seconds.
fn last_step(run: &mut Run) -> Option<u32> {
    (1..=300).find(|_| run.steps(1).state() == State::Finished)
}

#[track_caller]
fn assert_last_step(source: &str, expected: Option<u32>) {
    for mut run in Run::of(source) {
        assert_eq!(run.state(), State::Playing);
        assert_eq!(last_step(&mut run), expected);
    }
}

fn emitter(settings: &str, generator: &str) -> String {
    format!("param n = 0\n emitter p {{ {settings}\n spawn {generator} {{ lifetime = 0.1 }} }}")
}

#[test]
fn a_looping_emitter_is_not_finished_in_its_delay_or_between_bursts() {
    for generator in ["burst(1)", "burst(1, at: 0.5)", "rate(1)", "each_step(n)"] {
        let source = emitter("delay: 2, duration: 1, loop: true", generator);
        assert_last_step(&source, None);
    }
}

#[test]
fn it_waits_for_a_delay_and_for_the_last_burst() {
    assert_last_step(&emitter("", "burst(1)"), Some(6));
    assert_last_step(&emitter("delay: 1", "burst(1)"), Some(66));
    assert_last_step(
        &emitter("", "burst(1, at: 1, every: 1, times: 2)"),
        Some(126),
    );
    assert_last_step(&emitter("delay: 1, duration: 1", "rate(10)"), Some(126));
}

#[test]
fn it_does_not_wait_for_a_burst_that_will_never_come() {
    assert_last_step(&emitter("duration: 1", "burst(1, at: 2)"), Some(1));
    assert_last_step(&emitter("duration: 1.5", "burst(1, every: 1)"), Some(66));
}

#[test]
fn a_generator_that_the_host_could_wake_keeps_it_playing() {
    for generator in [
        "rate(n)",
        "distance(1)",
        "each_step(n)",
        "burst(n, every: 1)",
    ] {
        assert_last_step(&emitter("", generator), None);
    }
}

#[test]
fn it_is_not_finished_until_the_last_child_has_died() {
    let parent = "emitter p { spawn burst(1) { lifetime = 0.5 } }";
    let child = "emitter child { spawn burst(2) on p.death { lifetime = 0.5 } }";
    let grandchild = "emitter last { spawn burst(2) on child.death { lifetime = 0.5 } }";
    assert_last_step(&[parent, child].join("\n"), Some(60));
    assert_last_step(&[grandchild, child, parent].join("\n"), Some(90));
}

#[test]
fn an_event_that_waits_for_the_next_step_keeps_it_alive() {
    let source = "
        emitter last { spawn burst(2) on flash.death { lifetime = 0.5 } }
        emitter flash { spawn burst(1) on p.death { kill } }
        emitter p { spawn burst(1) { lifetime = 0.5 } }";
    for mut run in Run::of(source) {
        run.get_mut().set_kept(false);
        assert_eq!(run.steps(30).get().counts().alive, 0);
        assert_eq!(run.steps(29).counts("last").alive, 2);
        run.steps(1);
        assert!(!run.world.is_alive(run.handle));
    }
}

#[test]
fn a_stopped_instances_particles_still_have_children() {
    let source = "
        emitter p { spawn rate(60) { lifetime = 0.5 } }
        emitter trail { spawn rate(10) on p { lifetime = 0.1 } }
        emitter child { spawn burst(2) on p.death { lifetime = 0.5 } }";
    for mut run in Run::of(source) {
        run.steps(1).get_mut().stop();
        assert_eq!(run.state(), State::Stopped);
        assert_eq!(last_step(&mut run), Some(60));
        assert_eq!(
            ["p", "trail", "child"].map(|name| run.counts(name).born),
            [1, 5, 2]
        );
    }
}

#[test]
fn an_effect_can_stop_itself_before_a_steps_births() {
    let source = "update { if time >= 0.5 { stop() } }
        emitter p { spawn each_step(1) { lifetime = 0.1 } }";
    for mut run in Run::of(source) {
        assert_eq!((last_step(&mut run), run.born()), (Some(35), 29));
    }
}
