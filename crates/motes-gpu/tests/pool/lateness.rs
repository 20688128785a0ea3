//! Counts and events that reach the host late, and the room that is kept ahead of them.

use motes::{Backend, State, Value};

use crate::harness::{finish, gpu};
use crate::{DT, MEDLEY, Run, backend};

/// The default latency.
const LATE: u32 = 4;

/// After `seconds`, each of 100 shells asks for about 500 sparks.
fn volley(seconds: f32) -> String {
    format!(
        "emitter shell {{ spawn burst(100, every: 0.2) {{ lifetime = {seconds} }} }}
         emitter spark {{ spawn burst(500 + source.id % 2) on shell.death {{ lifetime = 0.1 }} }}"
    )
}
const VOLLEY: u64 = 50_050;

#[test]
fn counts_are_those_of_a_fixed_number_of_steps_ago() {
    let source = "emitter p { spawn each_step(3) {} }";
    for latency in [0, 1, LATE] {
        let mut run = Run::on(backend(gpu(), |own| own.latency = latency), source);
        for step in 1..10_u32 {
            let alive = run.steps(1).get().counts().alive as u32;
            assert_eq!(alive, 3 * step.saturating_sub(latency));
        }
        assert_eq!(run.true_counts("p").alive, 27);
    }
}

#[test]
fn exports_come_late_in_order_and_all_before_the_instance_is_removed() {
    let source = "export p.death { id }
                  emitter p { duration: 0.1\n spawn rate(300) { lifetime = random(0.01, 0.1) } }";
    let heard = |backend| {
        let mut run = Run::on(backend, source);
        run.get_mut().set_kept(false);
        let mut heard: Vec<(u32, Value)> = Vec::new();
        for step in 1..=30 {
            let events = run.steps(1).world.exported();
            heard.extend(events.map(|event| (step, event.get("id").unwrap())));
        }
        assert!(!run.world.is_alive(run.handle));
        assert_eq!(run.world.counts().born, 30);
        heard
    };
    let expected = heard(Backend::CPU)
        .into_iter()
        .map(|(step, id)| (step + LATE, id));
    assert_eq!(expected.len(), 30);
    assert_eq!(heard(gpu().backend()), Vec::from_iter(expected));
}

#[test]
fn nothing_that_a_prewarm_exports_is_heard() {
    let mut run = Run::late(
        "effect { prewarm: 0.2 }\nexport p.birth { id }\nemitter p { spawn each_step(1) {} }",
    );
    assert_eq!(run.steps(LATE).world.exported().len(), 0);
    let first = run
        .steps(1)
        .world
        .exported()
        .map(|event| event.get("id").unwrap());
    assert_eq!(Vec::from_iter(first), [Value::Int(12)]);
}

#[test]
fn exports_past_the_room_for_them_are_overruns_until_that_has_grown() {
    let source = "export p.birth { id }\nemitter p { spawn each_step(10000) { lifetime = 0.01 } }";
    let mut run = Run::late(source);
    let heard = run.steps(LATE + 1).world.exported().len() as u64;
    assert!(heard < 10_000);
    assert_eq!(run.get().overruns(), 10_000 - heard);
    assert_eq!(run.steps(LATE + 1).world.exported().len(), 10_000);

    let mut waiting = Run::on(backend(gpu(), |own| own.latency = 0), source);
    assert_eq!(waiting.steps(1).world.exported().len(), 10_000);
    let mut reserved = Run::late(source);
    reserved.get_mut().reserve("p", 10_000).unwrap();
    assert_eq!(reserved.steps(LATE + 1).world.exported().len(), 10_000);
}

#[test]
fn births_past_the_reserve_are_dropped_and_the_pool_grows_for_the_next() {
    let mut run = Run::late(&volley(0.05));
    let first = run.steps(6).true_counts("spark");
    assert!(first.born > 0 && first.dropped > 0, "{first:?}");
    assert_eq!(first.born + first.dropped, VOLLEY);
    let second = run.steps(12).true_counts("spark");
    assert_eq!(
        (second.born - first.born, second.dropped),
        (VOLLEY, first.dropped)
    );
    assert_eq!(run.get().overruns(), 0);
}

#[test]
fn a_host_can_reserve_more_or_wait() {
    let mut reserved = Run::late(&volley(0.05));
    reserved
        .get_mut()
        .reserve("spark", VOLLEY as usize)
        .unwrap();
    let waiting = Run::on(backend(gpu(), |own| own.latency = 0), &volley(0.05));
    for mut run in [reserved, waiting] {
        let counts = run.steps(6).true_counts("spark");
        assert_eq!((counts.born, counts.dropped), (VOLLEY, 0));
    }
}

#[test]
fn births_that_the_host_can_foresee_are_never_dropped() {
    let mut run = Run::late(
        "event boom {}
         emitter timed { spawn burst(100000, at: 0.1) {} }
         emitter sent { spawn burst(70000) on boom {} }
         emitter cloud { spawn burst(300) {} }
         emitter puff of cloud { spawn burst(200) on cloud.birth {} }",
    );
    run.steps(3).get_mut().send("boom", &[]).unwrap();
    run.steps(5);
    for (emitter, births) in [("timed", 100_000), ("sent", 70_000), ("puff", 60_000)] {
        assert_eq!(run.true_counts(emitter).alive, births, "{emitter}");
    }
}

#[test]
fn a_lone_event_gets_all_its_births_if_their_number_has_a_known_bound() {
    for count in ["9000", "sparks", "random(8000, 9000)"] {
        let mut run = Run::late(&format!(
            "param sparks: int = 9000
             emitter shell {{ spawn burst(1) {{ lifetime = 0.03 }} }}
             emitter spark {{ spawn burst({count}) on shell.death {{}} }}"
        ));
        let counts = run.steps(3).true_counts("spark");
        assert!(
            counts.born >= 8000 && counts.dropped == 0,
            "{count}: {counts:?}"
        );
    }
}

#[test]
fn a_late_run_is_the_cpus_and_repeats_exactly() {
    let trace = |backend| {
        let mut run = Run::on(backend, MEDLEY);
        run.steps(40);
        let counts = ["shell", "halo", "spark"].map(|emitter| run.true_counts(emitter));
        (counts, run.marks("spark"), run.get().hash())
    };
    let (cpu, first) = (trace(Backend::CPU), trace(gpu().backend()));
    assert!(cpu.1.len() > 200);
    assert_eq!((first.0, &first.1), (cpu.0, &cpu.1));
    assert_eq!(trace(gpu().backend()), first);
}

#[test]
fn a_run_that_drops_births_repeats_whether_or_not_the_device_keeps_up() {
    let trace = |keeps_up: bool| {
        let mut run = Run::late(
            "emitter p {
                capacity: 200000
                spawn burst(1) { lifetime = 0.01 }
                spawn burst(9 + source.id % 2) on p.death { lifetime = 0.015; position += in_sphere(1) }
                draw sprite() {}
            }",
        );
        for _ in 0..10 {
            run.steps(1);
            keeps_up.then(|| finish(gpu()));
        }
        (run.true_counts("p"), run.get().hash())
    };
    let first = trace(false);
    assert!(first.0.dropped > 0);
    assert_eq!(trace(true), first);
}

#[test]
fn an_effect_that_feeds_itself_finishes_once_it_has_died_out() {
    let mut run = Run::late(
        "emitter p {
            attr mark: int = 0
            spawn burst(1) { lifetime = 0.03 }
            spawn burst(if source.mark < 3 { 2 } else { 0 }) on p.death { mark = source.mark + 1; lifetime = 0.03 }
        }",
    );
    assert_eq!(run.steps(7).get().state(), State::Playing);
    assert_eq!(run.steps(2 + LATE).get().state(), State::Finished);
    assert_eq!(run.get().counts().born, 15);
}

#[test]
fn a_late_report_does_not_undo_a_clear_or_reach_the_next_instance_in_its_slot() {
    let mut run = Run::late("export p.birth { id }\nemitter p { spawn burst(50) {} }");
    run.steps(2).get_mut().clear();
    for _ in 0..2 * LATE {
        assert_eq!(run.steps(1).get().counts().alive, 0);
    }
    assert_eq!(run.get().counts().born, 50);

    run.get_mut().start();
    let effect = run.steps(1).get().effect().clone();
    run.world.kill(run.handle);
    run.handle = run.world.spawn_stopped(&effect, [0.0; 3]).unwrap();
    for _ in 0..2 * LATE {
        run.world.update(DT).unwrap();
        assert_eq!(
            (run.world.exported().len(), run.get().counts().born),
            (0, 0)
        );
    }
}

#[test]
fn an_instance_reads_late_counts_and_its_particles_read_true_ones() {
    let mut run = Run::late(
        "var seen: int = 0
         update { seen = p.count }
         emitter p {
            attr mark: int = 0
            spawn each_step(1) {}
            stage look { mark = 100 * seen + p.count }
         }",
    );
    assert_eq!(run.steps(10).marks("p"), [100 * (9 - LATE as i32) + 10; 10]);
}

#[test]
fn lateness_counts_updates_however_many_steps_or_calls_they_take() {
    let source = "effect { max_step: 0.002 }\nemitter p { spawn rate(60) {} }";
    let mut run = Run::late(source);
    let effect = run.get().effect().clone();
    let others = [(); 2].map(|()| run.world.spawn(&effect, [0.0; 3]).unwrap());
    assert_eq!(run.steps(LATE + 2).world.counts().alive, 3 * 2);

    run.world.kill(others[0]);
    run.true_counts("p");
    for frame in 0..LATE + 2 {
        for handle in [run.handle, others[1]] {
            run.world.get_mut(handle).unwrap().update(DT).unwrap();
        }
        let arrived = (frame + 1).saturating_sub(LATE);
        assert_eq!(run.get().counts().alive as u32, LATE + 2 + arrived);
    }
}

#[test]
fn events_that_are_on_their_way_shift_with_the_origin_but_not_with_a_carry() {
    let mut run = Run::late("export p.birth { id, position }\nemitter p { spawn each_step(1) {} }");
    run.steps(2).world.shift([-5000.0, 0.0, 1.0]).unwrap();
    run.steps(1).get_mut().carry_to([7.0; 3]).unwrap();
    let mut places = Vec::new();
    for _ in 0..LATE + 1 {
        let events = run.steps(1).world.exported();
        places.extend(events.map(|event| event.get("position").unwrap()));
    }
    let [shifted, carried] = [[-5000.0, 0.0, 1.0], [7.0; 3]].map(Value::Vec3);
    assert_eq!(places, [shifted, shifted, shifted, carried]);
}

#[test]
fn a_reserve_covers_trails_and_without_one_their_loss_is_an_overrun() {
    let source = "emitter shell { spawn burst(1) { lifetime = 0.03 } }
         emitter spark {
            spawn burst(6000) on shell.death { velocity = on_sphere(1) }
            draw trail(seconds: 0.2, points: 12) {}
         }";
    for reserve in [0, 6000] {
        let mut run = Run::late(source);
        run.get_mut().reserve("spark", reserve).unwrap();
        assert_eq!(run.steps(8).true_counts("spark").alive, 6000);
        assert_eq!(run.get().overruns() > 0, reserve == 0);
    }
}

#[test]
fn what_follows_living_sources_has_room_by_their_number() {
    let source = |sources, rate| {
        format!(
            "emitter a {{ spawn burst({sources}) {{}} }}\nemitter b {{ spawn rate({rate}) on a {{ lifetime = 0.1 }} }}"
        )
    };
    let counts = Run::late(&source(1000, 600)).steps(8).true_counts("b");
    assert_eq!((counts.born, counts.dropped), (80_000, 0));
    assert!(Run::late(&source(1, 10)).steps(20).world.simulation_bytes() < 200_000);
}
