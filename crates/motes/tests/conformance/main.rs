//! Seeded random effects give the same bits on every back end. `MOTES_SEEDS` asks for more of them.

mod effects;
mod host;
mod others;
mod scenery;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use motes::{Effect, Jobs, OneThread, Simd, Snapshot, World, WorldBuilder};

use effects::{Floats, Others, random_effect};
use host::{Play, Trace, compile, seeds};

#[track_caller]
fn assert_same(got: &Trace, expected: &Trace, case: &str, effect: &Effect) {
    let step = got
        .iter()
        .zip(expected)
        .position(|(got, expected)| got != expected);
    assert_eq!(
        step,
        None,
        "{case} differs at this step:\n{}",
        effect.source()
    );
}

/// Each SIMD level on the machine, and then the best as native code.
fn levels() -> impl Iterator<Item = (Simd, bool)> {
    let on_the_machine = Simd::available().map(|simd| (simd, false));
    on_the_machine.chain([(Simd::best(), true)])
}

/// Holds each level to the reference on a random effect, and gives what was seen.
fn compare_levels(seed: u64, others: Others, steps: usize) -> Trace {
    let effect = compile(&random_effect(seed, 1, others, Floats::Touchy));
    let play = Play::new(seed, steps, 1500);
    let expected = play.on(World::builder().reference_backend(), &effect);
    for (simd, jit) in levels() {
        let got = play.on(World::builder().simd(simd).jit(jit), &effect);
        let case = format!("seed {seed} on {simd:?}, JIT {jit}");
        assert_same(&got, &expected, &case, &effect);
    }
    let got = play.on(World::builder().jobs(motes::Threads::eager(3)), &effect);
    assert_same(&got, &expected, &format!("seed {seed} on threads"), &effect);
    expected
}

#[test]
fn every_level_agrees_with_the_evaluator() {
    let steps = seeds(12).flat_map(|seed| compare_levels(seed, Others::Unseen, 10));
    let words: usize = steps.map(|step| step.ints.len() + step.floats.len()).sum();
    assert!(words > 1_000_000, "only {words} words were compared");
}

#[test]
fn every_level_sees_others_as_the_evaluator_does() {
    let steps = seeds(8).flat_map(|seed| compare_levels(seed, Others::Seen, 6));
    let visits: i64 = steps.map(|step| step.visits).sum();
    assert!(visits > 100_000, "only {visits} visits were compared");
}

#[test]
fn going_back_or_moving_through_bytes_changes_nothing() {
    for seed in seeds(16) {
        let others = [Others::Unseen, Others::Seen][seed as usize % 2];
        let effect = compile(&random_effect(seed, 1, others, Floats::Touchy));
        let play = Play::new(seed, 24, 600);
        let go_back = |world: &mut World| {
            let snapshot = world.snapshot().unwrap();
            let first = world.handles().next().unwrap_or_default();
            world.kill(first);
            world.spawn(&effect, [0.0; 3]).unwrap();
            let collider = world.colliders().next();
            world.remove_collider(collider.unwrap_or_default());
            world.update(0.1).unwrap();
            world.restore(&snapshot).unwrap();
        };
        let move_house = |world: &mut World| {
            let bytes = world.snapshot().unwrap().to_bytes();
            *world = World::builder().limits(world.limits()).build();
            (world.restore(&Snapshot::from_bytes(&bytes, [&effect]).unwrap())).unwrap();
        };
        let expected = play.on(World::builder(), &effect);
        let got = play.interrupted(World::builder(), &effect, go_back);
        assert_same(&got, &expected, &format!("seed {seed}, gone back"), &effect);
        let got = play.interrupted(World::builder(), &effect, move_house);
        assert_same(&got, &expected, &format!("seed {seed}, moved"), &effect);
    }
}

/// A new thread for each job. It notes the most jobs that it was given at once.
#[derive(Default)]
struct Scoped(Arc<AtomicUsize>);

impl Jobs for Scoped {
    fn threads(&self) -> usize {
        7
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.0.fetch_max(count, Ordering::Relaxed);
        std::thread::scope(|scope| {
            for index in (0..count).rev() {
                scope.spawn(move || job(index));
            }
        });
    }
}

#[test]
fn threads_change_no_bit() {
    let unseen = seeds(4).map(|seed| (seed, Others::Unseen));
    for (seed, others) in unseen.chain(seeds(2).map(|seed| (seed, Others::Seen))) {
        let effect = compile(&random_effect(seed, 100, others, Floats::Touchy));
        let play = Play::new(seed, 5, 100_000);
        let (jobs, alone) = (Scoped::default(), World::builder().jobs(OneThread));
        let most_jobs = jobs.0.clone();
        let got = play.on(World::builder().jobs(jobs), &effect);
        assert_same(
            &got,
            &play.on(alone, &effect),
            &format!("seed {seed}"),
            &effect,
        );
        let most_jobs = most_jobs.load(Ordering::Relaxed);
        assert!(most_jobs > 1, "seed {seed} gave the threads no work");
    }
}

#[test]
fn a_crowd_that_sees_itself_has_one_hash_on_any_level_and_threads() {
    let effect = compile(include_str!("crowd.motes"));
    let hash = |builder: WorldBuilder| {
        let mut world = builder.build();
        let handle = world.spawn(&effect, [0.0; 3]).unwrap();
        (0..2).for_each(|_| world.update(1.0 / 60.0).unwrap());
        let instance = world.get(handle).unwrap();
        assert!(instance.emitter_counts("dot").unwrap().alive > 75_000);
        assert_eq!(instance.overruns(), 0);
        instance.hash()
    };
    let expected = hash(World::builder().jobs(OneThread));
    for (simd, jit) in levels() {
        let jobs = Scoped::default();
        let most_jobs = jobs.0.clone();
        let got = hash(World::builder().jobs(jobs).simd(simd).jit(jit));
        assert_eq!(got, expected, "on {simd:?}, JIT {jit}");
        assert_eq!(most_jobs.load(Ordering::Relaxed), 7);
    }
}

#[test]
#[ignore]
fn bless() {
    for seed in 0..8 {
        std::fs::write(
            format!("/tmp/lead/gen{seed}.motes"),
            random_effect(seed, 1, Others::Seen, Floats::Touchy),
        )
        .unwrap();
    }
}
