//! Limits on the work, and counters.

use motes::{Counts, ErrorKind, Limits, State};

use crate::assert_fails;
use crate::support::{Run, effect};

type Change = fn(&mut Limits);

fn limited(source: &str, change: Change) -> [Run; 2] {
    let mut limits = Limits::default();
    change(&mut limits);
    Run::with(source, [0.0; 3], |world| world.limits(limits))
}

/// Alive, born and dropped.
fn tally(counts: Counts) -> [u64; 3] {
    [counts.alive as u64, counts.born, counts.dropped]
}

#[test]
fn births_past_a_capacity_are_dropped_from_the_end_and_take_no_id() {
    let source = "emitter p {
        capacity: 3
        spawn burst(5, every: 0.5) { position.x = nth; lifetime = 0.5 }
    }";
    for mut run in Run::of(source) {
        assert_eq!(run.steps(30).xs("p"), [0.0, 1.0, 2.0]);
        assert_eq!(run.read::<i32>("p", "id"), [3, 4, 5]);
        assert_eq!(tally(run.counts("p")), [3, 6, 4]);
        assert_eq!(run.world.overruns(), 0);
    }
}

#[test]
fn an_instances_limit_is_shared_by_its_emitters() {
    let source = "emitter p { spawn burst(6) {} }\n emitter q { spawn burst(1) on p.birth {} }";
    for mut run in limited(source, |limits| limits.instance_particles = 10) {
        run.duplicate();
        assert_eq!(tally(run.steps(1).counts("q")), [4, 4, 2]);
        assert_eq!(tally(run.get().counts()), [10, 10, 2]);
        assert_eq!(tally(run.world.counts()), [20, 20, 4]);
    }
}

#[test]
fn the_worlds_limit_is_shared_by_its_effects() {
    let source = "emitter p { spawn each_step(4) {} }";
    for mut run in limited(source, |limits| limits.world_particles = 18) {
        run.duplicate();
        let other = run.world.spawn(&effect(source), [0.0; 3]).unwrap();
        assert_eq!(tally(run.steps(2).world.counts()), [18, 18, 6]);
        assert_fails(
            run.world.duplicate(other),
            ErrorKind::Limit,
            "limit of 18 particles",
        );
        run.get_mut().update(0.01).unwrap();
        assert_eq!(tally(run.world.counts()), [18, 18, 10]);

        run.world.kill(other);
        assert_eq!(tally(run.steps(1).world.counts()), [18, 22, 14]);
    }
}

#[test]
fn a_lowered_limit_stops_births_and_removes_nothing() {
    for mut run in Run::of("emitter p { spawn each_step(4) {} }") {
        let mut limits = run.steps(2).world.limits();
        limits.world_particles = 3;
        run.world.set_limits(limits);
        assert_eq!(tally(run.steps(1).world.counts()), [8, 8, 4]);
    }
}

#[test]
fn a_flood_fills_the_room_and_no_more() {
    for generator in [
        "rate(3e38)",
        "distance(3e38)",
        "each_step(3e38)",
        "burst(3e38, every: 0)",
        "rate(3e38) on parent",
        "burst(3e38, every: 0) on parent",
        "burst(3e38) on parent.birth",
        "burst(1) {}\n spawn burst(3e38) on p.birth",
    ] {
        let source = format!(
            "emitter parent {{ spawn burst(3) {{}} }}\n emitter p {{ spawn {generator} {{}} }}"
        );
        for mut run in limited(&source, |limits| limits.instance_particles = 103) {
            run.get_mut().move_to([1e30; 3]).unwrap();
            let counts = run.steps(3).world.counts();
            assert!(
                counts.alive == 103 && counts.dropped > 1 << 30 && run.world.overruns() > 0,
                "{generator}: {counts:?}"
            );
        }
    }
}

#[test]
fn an_update_takes_at_most_a_thousand_steps() {
    for (dt, overruns) in [(100.0, 0), (100.1, 1), (f32::MAX, 1)] {
        for mut run in Run::of("emitter p { spawn each_step(1) { lifetime = 1 } }") {
            run.get_mut()
                .set_speed(if dt == f32::MAX { dt } else { 1.0 })
                .unwrap();
            assert_eq!((run.update(dt).born(), run.get().age()), (1000, 100.0));
            assert_eq!([run.get().overruns(), run.world.overruns()], [overruns; 2]);
        }
    }
}

#[test]
fn prewarming_keeps_to_the_limit_on_steps() {
    for (prewarm, age, overruns) in [("0.5", 0.5, 0), ("FOREVER", 1.0, 1)] {
        let source =
            format!("effect {{ prewarm: {prewarm} }}\n emitter p {{ spawn each_step(1) {{}} }}");
        for mut run in limited(&source, |limits| limits.update_steps = 10) {
            run.sprites();
            assert_eq!(
                (run.born(), run.get().age(), run.world.overruns()),
                (10, age, overruns)
            );
        }
    }
}

#[test]
fn a_burst_fires_a_limited_number_of_times_in_a_step() {
    let source = "emitter p { spawn burst(1, every: 0) {} }";
    for mut run in limited(source, |limits| limits.step_firings = 7) {
        assert_eq!((run.steps(2).born(), run.world.overruns()), (14, 2));
        assert_eq!(run.state(), State::Playing);
    }
}

#[test]
fn a_long_loop_is_cut_and_counted() {
    let source = "param turns: int = 2000000000
        emitter p {
            attr mark: int = 0
            spawn burst(4) {}
            update { mark = 0; for i in 0..turns { mark += 1 } }
        }";
    let cases: [(Change, i32); 3] = [
        (|_| (), 60_000),
        (|limits| limits.particle_turns = 50, 50),
        (|limits| limits.block_turns = 100, 25),
    ];
    for (change, turns) in cases {
        for mut run in limited(source, change) {
            assert_eq!(run.steps(2).read::<i32>("p", "mark"), [turns; 4]);
            assert_eq!(run.get().overruns(), 8);
            run.get_mut().set("turns", turns).unwrap();
            assert_eq!(run.steps(1).read::<i32>("p", "mark"), [turns; 4]);
            assert_eq!(run.world.overruns(), 8);
        }
    }
}

#[test]
fn a_long_loop_is_cut_in_any_block() {
    let endless = "for i in 0..turns { sum += random() }";
    let module = format!(
        "param turns: int = 2000000000\n fn slow() -> float {{ var sum = 0.0; {endless}; sum }}"
    );
    for items in [
        "var v = 0\n update { v = slow() }\n emitter p { spawn each_step(v) {} }",
        "emitter p { spawn rate(slow()) {} }",
        "emitter p { spawn burst(slow()) {} }",
        "emitter p { spawn burst(1) { size = slow() } }",
        "emitter p { spawn burst(1) {} }\n emitter q { spawn burst(slow()) on p.birth {} }",
        "emitter p { spawn burst(1) {}\n draw sprite() { size = slow() } }",
    ] {
        for mut run in limited(&format!("{module}\n{items}"), |limits| {
            limits.particle_turns = 9
        }) {
            run.steps(1).sprites();
            assert!(run.world.overruns() > 0, "{items}");
        }
    }
}

#[test]
fn a_worlds_counters_outlive_its_instances_and_count_no_birth_twice() {
    let source = "emitter p { capacity: 3\n spawn burst(5) { lifetime = 1 } }";
    for mut run in limited(source, |limits| limits.update_steps = 1) {
        let copy = run.update(0.2).duplicate();
        assert_eq!(tally(run.world.get(copy).unwrap().counts()), [3, 3, 2]);
        assert_eq!(
            (tally(run.world.counts()), run.world.overruns()),
            ([6, 3, 2], 1)
        );
        run.world.kill_all();
        assert_eq!(
            (tally(run.world.counts()), run.world.overruns()),
            ([0, 3, 2], 1)
        );
    }
}

#[test]
fn particles_that_can_take_more_memory_are_fewer() {
    let plain = "emitter p { spawn burst(100000) { position = vec3(random()) }; draw sprite }";
    let listeners = "spawn each_step(1) on p\n".repeat(20);
    let busy = format!("{plain}\n emitter q {{ capacity: 1\n {listeners} draw sprite }}");
    let alive = |source| {
        limited(source, |limits| limits.effect_bytes = 1 << 20).map(|mut run| run.steps(1).alive())
    };
    let ([plain, plain_on_reference], [busy, busy_on_reference]) = (alive(plain), alive(&busy));
    assert_eq!((plain, busy), (plain_on_reference, busy_on_reference));
    // A sprite is 32 bytes, in the pool and twice in a reader. Each of the 20 records holds a place.
    assert!((4_000..(1 << 20) / 96).contains(&plain), "{plain}");
    assert!((100..(1 << 20) / (20 * 12)).contains(&busy), "{busy}");
}

#[test]
fn a_long_chain_of_sources_shares_one_budget() {
    let link = |k: u32| {
        let body = "{ lifetime = 0; position = source.position + UP }";
        format!(
            "emitter e{} {{ spawn burst(1) on e{k}.death {body}; draw sprite }}\n",
            k + 1
        )
    };
    let source = "emitter e0 { spawn burst(1e9) { lifetime = 0 } }\n".to_owned()
        + &(0..30).map(link).collect::<String>();
    for mut run in limited(&source, |limits| limits.effect_bytes = 1 << 20) {
        // Each birth took at least a place in a record.
        let born = run.steps(1).world.counts().born;
        assert!((1000..(1 << 20) / 12).contains(&born), "{born}");
        assert!(run.world.overruns() > 0);
    }
}

/// The particles and the loop turns that an effect gets under a limit on operations.
fn afforded(settings: &str, repeat: u32, change: Change) -> (usize, i32) {
    let source = format!(
        "effect {{ {settings} }}
        param turns: int = 2000000000
        emitter p {{
            attr mark: int = 0
            spawn burst(100000) {{}}
            repeat {repeat} {{ stage count {{ mark = 0; for i in 0..turns {{ mark += 1 }} }} }}
        }}"
    );
    let [first, second] = limited(&source, change).map(|mut run| {
        let marks = run.steps(2).read::<i32>("p", "mark");
        assert!(run.get().overruns() > 0);
        (marks.len(), marks[0])
    });
    assert_eq!(first, second);
    first
}

#[test]
fn dearer_effects_get_fewer_particles_and_turns_from_the_same_operations() {
    let limit: Change = |limits| limits.frame_operations = 30_000_000;
    let (particles, turns) = afforded("", 10, limit);
    assert!(particles > 1000 && turns > 0, "{particles} and {turns}");
    // Each stage and each turn take at least one operation.
    assert!(10 * particles * (1 + turns as usize) <= 30_000_000);

    let (with_more_stages, _) = afforded("", 100, limit);
    assert!((5..=11).contains(&(particles / with_more_stages)));
    let (with_shorter_steps, _) = afforded("max_step: 1.0 / 230", 10, limit);
    assert!(with_shorter_steps.abs_diff(particles / 4) < 32);
    let (with_more_room, _) = afforded("", 10, |limits| limits.frame_operations = 60_000_000);
    assert!(particles.abs_diff(with_more_room / 2) < 32);
}

#[test]
fn a_limit_on_operations_holds_a_bursts_firings_and_the_loops_in_them() {
    let source = "param turns: int = 2000000000
        fn slow() -> int { var sum: int = 0; for i in 0..turns { sum += int(random() < 2) }; sum }
        emitter p { capacity: 1; spawn burst(slow(), every: 1e-6) {} }";
    for mut run in limited(source, |limits| {
        (limits.frame_operations, limits.step_firings) = (30_000_000, 100)
    }) {
        // Each turn of each firing has asked for one birth.
        let turns = run.steps(1).counts("p").dropped + run.born();
        assert!((100..100_000).contains(&turns), "{turns}");
    }
    let source = "emitter p { spawn burst(1, every: 1e-6) {} }";
    for mut run in limited(source, |limits| limits.frame_operations = 3_000_000) {
        assert!((100..1000).contains(&run.steps(1).born()), "{}", run.born());
    }
}

#[test]
fn a_limit_on_operations_holds_work_that_needs_no_particle() {
    let limit: Change = |limits| limits.frame_operations = 30_000_000;
    let stages = "effect { max_step: 1e-4 }
        emitter p { spawn rate(0.001); repeat 1000 { stage s { size += 1 } }; draw point }";
    for mut run in limited(stages, limit) {
        assert!(run.steps(1).get().age() < 0.002 && run.get().overruns() == 1);
    }

    let events = "param turns: int = 2000000000\nevent hit {}
        fn slow() -> int { var sum: int = 0; for i in 0..turns { sum += int(random() < 2) }; sum }
        emitter p { capacity: 0; spawn burst(slow()) on hit {} }";
    for mut run in limited(events, limit) {
        let sent = (0..1 << 20)
            .take_while(|_| run.get_mut().send("hit", &[]).is_ok())
            .count();
        let turns = run.steps(1).counts("p").dropped;
        assert!(
            (100..10_000).contains(&sent) && (1..100_000).contains(&turns),
            "{sent}, {turns}"
        );
    }
}

#[test]
fn an_inner_loop_is_charged_for_the_particles_that_may_wait_for_it() {
    let turns = |body: &str| {
        let source = format!(
            "param turns: int = 2000000000
            emitter p {{ attr mark: int = 0; spawn burst(100) {{}}; stage s {{ {body} }} }}"
        );
        let [mut run, _] = limited(&source, |limits| limits.frame_operations = 1 << 26);
        run.steps(1).read::<i32>("p", "mark")[0]
    };
    let plain = "for i in 0..turns { mark += 1 }";
    let nested = turns(&format!("for j in 0..turns {{ {plain} }}"));
    assert!(nested > 0 && turns(plain) > 500 * nested, "{nested}");
}
