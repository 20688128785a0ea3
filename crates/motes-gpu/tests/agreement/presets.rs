//! Every preset and sample, on the GPU beside the CPU.

use glam::Vec3;
use motes::{Backend, Effect, Handle, Instance, Preset, World};

use crate::harness::gpu;

macro_rules! samples {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../motes-syntax/tests/syntax/samples/", $name, ".motes")))),*]
    };
}

const SAMPLES: [(&str, &str); 7] = samples!(
    "boids",
    "cloud",
    "color_copy",
    "fireworks",
    "fountain",
    "impacts",
    "snow"
);

/// Effects whose particles push each other, so that a rounding grows from step to step. After their
/// first steps they agree by statistics.
const CHAOTIC: [&str; 3] = ["balls", "boids", "dam_break"];
const FIRST_STEPS: u32 = 5;

/// Shares of an effect's extent: for each position, and for the mean and the spread of them all.
const EACH: f32 = 0.001;
const ALL: f32 = 0.01;

/// `source` at the origin on the GPU, whose counts are late, and on the CPU. It is sent each event.
pub fn start(source: &str) -> [(World, Handle); 2] {
    let effect = Effect::builder().keep(["id", "position", "lifetime", "draws"]);
    let effect = effect.parse(source).unwrap();
    [gpu().backend(), Backend::CPU].map(|backend| {
        let mut world = World::builder().backend(backend).build();
        let handle = world.spawn(&effect, [0.0; 3]).unwrap();
        let mut instance = world.get_mut(handle).unwrap();
        instance.set_kept(true);
        (effect.events().iter()).for_each(|event| instance.send(event.name(), &[]).unwrap());
        (world, handle)
    })
}

pub fn step(runs: &mut [(World, Handle); 2]) -> [Instance<&World>; 2] {
    (runs.iter_mut()).for_each(|(world, _)| world.update(1.0 / 60.0).unwrap());
    (runs.each_ref()).map(|(world, handle)| world.get(*handle).unwrap())
}

/// The mean and the standard deviation on each axis.
fn moments(positions: &[Vec3]) -> [Vec3; 2] {
    let count = positions.len().max(1) as f32;
    let mean = positions.iter().sum::<Vec3>() / count;
    let squares = positions.iter().map(|&at| (at - mean) * (at - mean));
    [mean, (squares.sum::<Vec3>() / count).map(f32::sqrt)]
}

fn check(name: &str, source: &str) {
    let (mut runs, mut compared) = (start(source), 0);
    for number in 1..=60 {
        let both = step(&mut runs);
        if number != FIRST_STEPS && number % 20 != 0 {
            continue;
        }
        let emitters = both[1].effect().emitters().iter().map(|own| own.name());
        let extent = both[1].bounds().map_or(0.0, |all| {
            (Vec3::from(all.max) - Vec3::from(all.min)).max_element()
        });
        for emitter in emitters {
            let case = format!("{name}.{emitter} after {number} steps");
            let [gpu, cpu] = both
                .each_ref()
                .map(|own| own.attribute::<i32>(emitter, "id").unwrap());
            assert!(gpu == cpu, "others are alive in {case}");
            compared += cpu.len();
            let [gpu, cpu] = both
                .each_ref()
                .map(|own| own.emitter_counts(emitter).unwrap());
            assert_eq!(gpu, cpu, "{case}");
            // Most lifetimes are drawn at random.
            let [gpu, cpu] = both
                .each_ref()
                .map(|own| own.attribute::<f32>(emitter, "lifetime").unwrap());
            assert!(
                gpu.iter().zip(cpu).all(|(a, b)| (a - b).abs() <= 1e-5 * b),
                "{case}"
            );

            let [mut gpu, mut cpu] = both.each_ref().map(|own| {
                let positions = own.attribute::<[f32; 3]>(emitter, "position").unwrap();
                Vec::from_iter(positions.into_iter().map(Vec3::from))
            });
            let mut tolerance = EACH;
            if number > FIRST_STEPS && CHAOTIC.contains(&name) {
                (gpu, cpu, tolerance) = (moments(&gpu).into(), moments(&cpu).into(), ALL);
            }
            for (gpu, cpu) in gpu.into_iter().zip(cpu) {
                assert!(
                    gpu.distance(cpu) <= tolerance * extent,
                    "{gpu} is not {cpu} in {case}"
                );
            }
        }
    }
    let [gpu, cpu] = runs.map(|(world, handle)| world.get(handle).unwrap().overruns());
    assert_eq!(gpu, cpu, "{name}");
    assert!(compared > 0, "{name} had no particles");
}

#[test]
fn every_preset_agrees_with_the_cpu() {
    (Preset::all().iter()).for_each(|preset| check(preset.name(), preset.source()));
}

#[test]
fn every_sample_agrees_with_the_cpu() {
    SAMPLES
        .into_iter()
        .for_each(|(name, source)| check(name, source));
}

#[test]
fn random_draws_have_the_cpus_bits() {
    let mut runs = start(
        "emitter p {
            attr draws = vec3(0)
            spawn rate(60000) { draws.xy = vec2(random(), random_at(id)) }
            update { draws.z = random() }
        }",
    );
    for _ in 0..3 {
        let [gpu, cpu] =
            step(&mut runs).map(|own| own.attribute::<[f32; 3]>("p", "draws").unwrap());
        assert!(gpu.len() >= 1000 && gpu == cpu);
    }
}
