mod passes;

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{Args, value_parser};
use indicatif::HumanBytes;
use motes::{Backend, Camera, Jobs, View, World};
use motes_gpu::safety::wait;
use motes_gpu::{Gpu, GpuSettings, Meter};
use motes_host::Viewfinder;
use serde::Serialize;

use crate::console::{self, counted};
use crate::simulation::RunOptions;
use crate::source::Needs;
use crate::{json, numbers};
use passes::Passes;

const STEPS_PER_SECOND: f32 = 60.0;

/// The most further steps in which a GPU's passes are timed.
const PASS_STEPS: u32 = 30;

#[derive(Args)]
pub struct Bench {
    /// The seconds to run before timing, up to 3600
    #[arg(long, value_name = "SECONDS", default_value = "3")]
    #[arg(value_parser = numbers::within(0.0..=3600.0))]
    warmup: f64,
    /// How many steps of 1/60 s to time, up to a million
    #[arg(long, value_name = "N", default_value = "300")]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    steps: u32,
    /// How many instances to run, up to a million; their seeds count up from --seed
    #[arg(long, value_name = "N", default_value = "1")]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    instances: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunOptions,
}

#[derive(Serialize)]
struct Report {
    /// The median of the counts after each step.
    particles: usize,
    /// `None` if there are no particles to divide by.
    ns_per_particle: Option<f64>,
    ns_per_step: u64,
    fastest_ns: u64,
    slowest_ns: u64,
    simulation_bytes: usize,
    steps: u32,
    instances: u32,
    threads: usize,
    simd: &'static str,
    /// The births that found no room.
    dropped: u64,
    /// `None` on the CPU.
    gpu: Option<Passes>,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let scenario = self.run.prepare(Needs::default())?;
        let camera = Viewfinder::new(&scenario.loaded.effect, [16, 9], None).untried(scenario.at);
        let (gpu, meter, mut settings) = (
            scenario.find_gpu()?,
            Meter::default(),
            GpuSettings::default(),
        );
        settings.meter = Some(meter.clone());
        let backend = gpu
            .as_ref()
            .map_or(Backend::CPU, |gpu| gpu.backend_with(settings));
        let mut simulation = scenario.start_on(backend, self.instances)?;
        let warmup = (self.warmup * f64::from(STEPS_PER_SECOND)).round() as u32;

        let mut times = Vec::with_capacity(self.steps as usize);
        let mut counts = Vec::with_capacity(self.steps as usize);
        let progress = console::progress("timing", warmup + self.steps);
        for step in 0..warmup + self.steps {
            let dt = simulation.cue(1.0 / STEPS_PER_SECOND)?;
            let time = timed_step(&mut simulation.world, dt, &camera, gpu.as_ref())?;
            if step >= warmup {
                times.push(time.as_nanos() as u64);
                counts.push(simulation.world.counts().alive);
            }
            progress.inc(1);
        }
        drop(progress);
        let (simulation_bytes, dropped) = (
            simulation.world.simulation_bytes(),
            simulation.world.counts().dropped,
        );
        let passes = gpu.as_ref().map(|gpu| {
            Passes::measure(gpu, &meter, self.steps.min(PASS_STEPS), || {
                let dt = simulation.cue(1.0 / STEPS_PER_SECOND)?;
                timed_step(&mut simulation.world, dt, &camera, Some(gpu)).map(drop)
            })
        });
        let passes = passes.transpose()?;
        simulation.warn_of_overruns();

        times.sort_unstable();
        counts.sort_unstable();
        let (ns_per_step, particles) = (times[times.len() / 2], counts[counts.len() / 2]);
        let report = Report {
            particles,
            ns_per_particle: (particles > 0).then(|| ns_per_step as f64 / particles as f64),
            ns_per_step,
            fastest_ns: times[0],
            slowest_ns: times[times.len() - 1],
            simulation_bytes,
            steps: self.steps,
            instances: self.instances,
            threads: scenario.threads.threads(),
            simd: scenario.simd.name(),
            dropped,
            gpu: passes,
        };
        match self.json {
            true => json::print(&report),
            false => console::results(|out| report.summarize(out)),
        }
    }
}

/// The time that a game would spend in the library for one frame, with all of the effect in view;
/// and then the time until a GPU has done that work.
fn timed_step(world: &mut World, dt: f32, camera: &Camera, gpu: Option<&Gpu>) -> Result<Duration> {
    let start = Instant::now();
    world.update(dt)?;
    for batch in world.draw(View::new(camera).without_culling()) {
        black_box(batch);
    }
    gpu.map(|gpu| wait(gpu.device(), None)).transpose()?;
    Ok(start.elapsed())
}

impl Report {
    fn summarize(&self, out: &mut dyn Write) -> io::Result<()> {
        let particles = counted(self.particles, "particle");
        let instances = counted(self.instances, "instance");
        let (threads, simd) = (counted(self.threads, "thread"), self.simd);
        match &self.gpu {
            Some(gpu) => writeln!(out, "{particles} in {instances}, on {}", gpu.device)?,
            None => writeln!(out, "{particles} in {instances}, on {threads} with {simd}")?,
        }
        writeln!(
            out,
            "{} for the simulation",
            HumanBytes(self.simulation_bytes as u64)
        )?;

        let [median, fastest, slowest] =
            [self.ns_per_step, self.fastest_ns, self.slowest_ns].map(Duration::from_nanos);
        let steps = counted(self.steps, "step");
        writeln!(
            out,
            "{median:.1?} a step: the median of {steps}, from {fastest:.1?} to {slowest:.1?}"
        )?;
        match self.ns_per_particle {
            Some(ns) => writeln!(out, "{ns:.2} ns a particle")?,
            None => writeln!(out, "most steps had no particles: try a shorter --warmup")?,
        }
        self.gpu.iter().try_for_each(|gpu| gpu.summarize(out))
    }
}
