//! Threads, the host's job system, and SIMD levels.

use std::thread;

use motes::{
    Batch, Batches, Effect, Error, ErrorKind, Handle, Instance, Jobs, Simd, World, WorldBuilder,
};

use crate::assert_fails;
use crate::support::{DT, camera, effect};

const SPRAY: &str = "emitter p {
    spawn rate(60000) { velocity = in_sphere(1); lifetime = random(0.05, 1) }
    draw sprite() {}
}";

/// A job system that takes the last job first.
struct Backwards;

impl Jobs for Backwards {
    fn threads(&self) -> usize {
        4
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).rev().for_each(job);
    }
}

fn hash(effect: &Effect, builder: WorldBuilder) -> u64 {
    let mut world = builder.build();
    let handle = world.spawn(effect, [0.0; 3]).unwrap();
    world.update(10.0 * DT).unwrap();
    assert_eq!(world.draw(&camera()).len(), 1);
    world.get(handle).unwrap().hash()
}

#[test]
fn everything_can_cross_threads() {
    fn crosses<T: Send + Sync>() {}
    crosses::<(Effect, World, WorldBuilder, Handle, Error)>();
    crosses::<(Instance<&World>, Instance<&mut World>, Batches, Batch)>();

    let spray = effect(SPRAY);
    let [first, second] = thread::scope(|scope| {
        let threads = [(); 2].map(|()| scope.spawn(|| hash(&spray, World::builder())));
        threads.map(|thread| thread.join().unwrap())
    });
    assert_eq!(first, second);
}

#[test]
fn no_result_depends_on_the_jobs_or_the_simd_level() {
    let spray = effect(SPRAY);
    let expected = hash(&spray, World::builder().reference_backend());
    assert_eq!(hash(&spray, World::builder().jobs(Backwards)), expected);
    for simd in Simd::available() {
        let builder = World::builder().jobs(motes::OneThread).simd(simd);
        assert_eq!(hash(&spray, builder), expected, "{simd}");
    }
}

#[cfg(feature = "threads")]
#[test]
fn a_pool_of_any_size_runs_each_job_once() {
    for (asked, threads) in [(0, 1), (1, 1), (7, 7)] {
        let (pool, done) = (
            motes::Threads::new(asked),
            std::sync::Mutex::new(Vec::new()),
        );
        pool.run(100, &|job| done.lock().unwrap().push(job));
        let mut done = done.into_inner().unwrap();
        done.sort_unstable();
        assert_eq!((pool.threads(), done), (threads, Vec::from_iter(0..100)));
    }
}

#[test]
fn a_simd_level_parses_from_its_name() {
    let named = Simd::available().map(|simd| (simd.name(), simd));
    for (name, simd) in named.chain([("auto", Simd::best()), ("off", Simd::OFF)]) {
        assert_eq!(name.parse::<Simd>().unwrap(), simd);
    }
    assert_fails(
        "mmx".parse::<Simd>(),
        ErrorKind::UnknownName,
        "`auto`, `off`",
    );
}
