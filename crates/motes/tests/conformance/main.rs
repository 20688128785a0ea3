//! Seeded random effects give the same bits on every back end. `MOTES_SEEDS` asks for more of them.

mod effects;
mod host;
mod scenery;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use motes::{Effect, Jobs, OneThread, Simd, World};

use effects::{ATTRIBUTES, random_effect};
use host::{Play, Trace};

fn seeds(usual: u64) -> Range<u64> {
    0..std::env::var("MOTES_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn compile(source: &str) -> Effect {
    let effect = Effect::builder().keep(ATTRIBUTES).parse(source);
    effect.unwrap_or_else(|error| panic!("{error}"))
}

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

#[test]
fn every_level_agrees_with_the_evaluator() {
    let mut words = 0;
    for seed in seeds(12) {
        let effect = compile(&random_effect(seed, 1));
        let play = Play {
            seed,
            steps: 10,
            particles: 1500,
        };
        let expected = play.on(World::builder().reference_backend(), &effect);
        words += expected.iter().map(Vec::len).sum::<usize>();
        let levels = Simd::available().map(|simd| (simd, false));
        for (simd, jit) in levels.chain([(Simd::best(), true)]) {
            let got = play.on(World::builder().simd(simd).jit(jit), &effect);
            assert_same(
                &got,
                &expected,
                &format!("seed {seed} on {simd:?}, JIT {jit}"),
                &effect,
            );
        }
    }
    assert!(words > 1_000_000, "only {words} words were compared");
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
    for seed in seeds(4) {
        let effect = compile(&random_effect(seed, 100));
        let play = Play {
            seed,
            steps: 5,
            particles: 100_000,
        };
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
