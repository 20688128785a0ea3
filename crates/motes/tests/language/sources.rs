//! Generators with `on`: births, deaths, signals and living sources.

use crate::run::{Run, assert_near};
use crate::tables::{MEMBERS, assert_errors};

#[test]
fn birth_and_death_fire_at_their_moments_and_places() {
    for steps in [10, 60] {
        let mut run = Run::new(
            "emitter early { spawn burst(source.count) on rocket.death { stretch = vec3(time, source.age, source.life) } }
            emitter rocket { attr count = 2; spawn burst(1, at: 0.13) { velocity.x = 10; lifetime = 0.5 } }
            emitter flash { spawn burst(1) on rocket.birth { stretch = vec3(time, source.age, source.velocity.x) } }",
        );
        run.step(steps, 1.0 / steps as f32);
        assert_near(run.vectors("flash.stretch").concat(), [0.13, 0.0, 10.0]);
        assert_near(run.floats("flash.age"), [0.87]);
        assert_near(
            run.vectors("early.stretch").concat(),
            [0.63, 0.5, 1.0].repeat(2),
        );
        assert_near(
            run.vectors("early.position").concat(),
            [5.0, 0.0, 0.0].repeat(2),
        );
        assert_near(run.floats("early.age"), [0.37; 2]);
    }
}

#[test]
fn a_signal_fires_once_with_the_particle_as_its_block_left_it() {
    let mut run = Run::new(
        "fn pop() { signal popped }
        emitter p {
            spawn burst(3) { velocity.x = 10; if nth == 2 { pop(); size = 5 } }
            update { if id < 2 && age > 0.15 { for i in 0..3 { pop() }; size = 7 + id; if id == 1 { kill } } }
        }
        emitter q { spawn burst(1) on p.popped { size = source.size; mass = time } }",
    );
    run.step(2, 0.1);
    assert_eq!(run.floats("q.size"), [5.0, 7.0, 8.0]);
    assert_near(run.floats("q.mass"), [0.1, 0.2, 0.2]);
    assert_near(
        run.vectors("q.position").concat(),
        [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 1.0, 0.0, 0.0],
    );
}

#[test]
fn a_particle_that_spawn_kills_raises_birth_and_death() {
    let mut run = Run::new(
        "emitter p { spawn burst(2) { if nth == 0 { kill } } }
        emitter q { spawn burst(1) on p.birth { size = source.id }; spawn burst(1) on p.death { size = 10 + source.id } }",
    );
    assert_eq!(run.step(1, 0.1).ints("p.id"), [1]);
    assert_eq!(run.floats("q.size"), [0.0, 1.0, 10.0]);
}

#[test]
fn an_event_that_is_served_late_gives_its_children_the_time_since() {
    let mut run = Run::new(
        "emitter third { spawn burst(1) on second.birth { velocity.x = 10 } }
        emitter second { spawn burst(1) on first.birth }
        emitter first { spawn burst(1, at: 0.05) }",
    );
    assert_eq!(run.step(1, 0.1).alive("third"), 0);
    assert_near(run.step(1, 0.1).floats("third.age"), [0.15]);
    assert_near(run.vectors("third.position")[0], [1.5, 0.0, 0.0]);
}

#[test]
fn an_emitter_may_split_its_own_particles() {
    let mut run = Run::new(
        "emitter p {
            attr lifetime = 0.25
            spawn burst(1) { size = 8 }
            spawn burst(if source.size > 1 { 2 } else { 0 }) on p.death { size = source.size / 2 }
        }",
    );
    assert_eq!(run.step(3, 0.1).floats("p.size"), [4.0; 2]);
    assert_eq!(run.step(5, 0.1).floats("p.size"), [1.0; 8]);
    assert_eq!(run.step(2, 0.1).alive("p"), 0);
}

#[test]
fn no_event_is_lost_but_to_capacity() {
    let mut run = Run::new(
        "emitter p { spawn burst(3000) { lifetime = 0.15 } }
        emitter all { spawn burst(2) on p.death { size = source.id * 2 + nth } }
        emitter few { capacity: 3; spawn burst(2) on p.death { size = source.id } }",
    );
    assert!(
        run.step(2, 0.1)
            .floats("all.size")
            .into_iter()
            .eq((0..6000).map(|k| k as f32))
    );
    assert_eq!(run.floats("few.size"), [0.0, 0.0, 1.0]);
    assert_eq!(run.get(|instance| instance.counts().dropped), 5997);
}

#[test]
fn a_living_source_has_its_own_clock_and_path() {
    // The ages of the source at which its children are born.
    for (generator, ages) in [
        ("rate(8)", &[0.125, 0.25, 0.375, 0.5][..]),
        ("distance(0.5)", &[0.2, 0.4]),
        ("burst(2)", &[0.0, 0.0]),
        ("burst(1, at: 0.05, every: 0.2)", &[0.05, 0.25, 0.45]),
        ("burst(1, every: 0.01, times: 3)", &[0.0, 0.01, 0.02]),
        ("burst(1, at: 0.51)", &[]),
    ] {
        for steps in [10, 60] {
            let mut run = Run::new(&format!(
                "emitter rocket {{ spawn burst(1, at: 0.13) {{ velocity.x = 10; lifetime = 0.51 }} }}
                emitter trail {{ spawn {generator} on rocket {{ size = position.x / 10; mass = time - 0.13 }} }}"
            ));
            run.step(steps, 1.0 / steps as f32);
            assert_near(run.floats("trail.size"), ages);
            assert_near(run.floats("trail.mass"), ages);
        }
    }
}

#[test]
fn each_living_source_counts_for_itself() {
    let mut run = Run::new(
        "emitter p { spawn burst(3) { mass = 2.5 * nth } }
        emitter q { spawn rate(source.mass) on p { size = source.id } }",
    );
    assert_eq!(
        run.step(10, 0.1).floats("q.size"),
        [2.0, 1.0, 2.0, 2.0, 1.0, 2.0, 2.0]
    );
}

#[test]
fn sources_that_cannot_work() {
    assert_errors(
        MEMBERS,
        &[
            ("spawn burst(1) on §pp.death", "did you mean `p`?"),
            ("spawn burst(1) on p.§deth", "did you mean `death`?"),
            (
                "spawn burst(1) on p.§hit",
                "could raise it with `signal hit`",
            ),
            ("spawn §rate(3) on p.death", "an event is one moment"),
            (
                "spawn burst(3, §at: 1) on p.death",
                "a plain `burst(count)`",
            ),
            ("spawn burst(§size) on p.death", "burst(source.size)"),
            (
                "spawn burst(1) on p.death { size = source.§sise }",
                "the particle has no attribute `sise`",
            ),
            (
                "spawn burst(1) on p.death { §source.size = 1 }",
                "it is read-only",
            ),
            (
                "update { signal §death }",
                "`death` is raised by the engine",
            ),
        ],
    );
}

#[test]
fn a_local_source_leaves_a_trail_along_its_path_in_the_world() {
    let trail = |velocity: i32, space: &str| {
        let mut run = Run::new(&format!(
            "emitter tip {{ space: local; spawn burst(1) {{ velocity.x = {velocity} }} }}
             emitter trail {{ space: {space}; spawn distance(2) on tip }}"
        ));
        for step in 1..=3 {
            run.change(|instance| instance.move_to([step as f32, 0.0, 0.0]).unwrap());
            run.step(1, 0.0625);
        }
        run.vectors("trail.position")
            .iter()
            .map(|at| at[0])
            .collect::<Vec<_>>()
    };
    assert_near(trail(0, "world"), [0.5, 1.0, 1.5, 2.0, 2.5, 3.0]);
    assert_eq!(trail(-16, "world"), [0.0; 0]);
    assert_eq!(trail(0, "local"), [0.0; 0]);
}
