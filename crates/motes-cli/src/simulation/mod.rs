//! The run that a command's options describe.

mod options;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use motes::{Backend, Handle, Instance, Limits, Simd, Threads, World};
use motes_gpu::{Gpu, GpuSettings};
use motes_script::{DataSetting, Prompter, Script, Setting};

use crate::source::Loaded;
use crate::{console, files};
pub use options::{HostOptions, RunOptions};

/// The most steps in one run.
pub const MAX_STEPS: u32 = 100_000_000;

/// An effect and all that is to be done to it. It runs the same each time.
pub struct Scenario {
    pub loaded: Loaded,
    pub script: Script,
    pub threads: Threads,
    pub simd: Simd,
    pub wants_gpu: bool,
    pub at: [f32; 3],
    jit: bool,
    limits: Limits,
    seed: u32,
    settings: Vec<Setting>,
    data: Vec<DataSetting>,
    /// The files that it was made from, and those that were looked for.
    inputs: Vec<PathBuf>,
}

impl Scenario {
    /// Refuses an `output` that would change what the next run reads.
    pub fn spare_inputs(&self, output: &Path) -> Result<()> {
        let Some(input) = self
            .inputs
            .iter()
            .find(|it| files::would_replace(output, it))
        else {
            return Ok(());
        };
        let (output, input) = (output.display(), input.display());
        Err(anyhow!(
            "cannot write {output}: {input} is the name of one of the effect's textures or other files"
        ))
    }

    /// The GPU, if the effect is to run on one.
    pub fn find_gpu(&self) -> Result<Option<Gpu>> {
        let found = self.wants_gpu.then(Gpu::find).transpose();
        found.map_err(|error| anyhow!("{error}; use --backend cpu"))
    }

    /// A new world on the CPU, with at least one instance. Their seeds count up from `--seed`.
    pub fn start(&self, instances: u32) -> Result<Simulation<'_>> {
        self.start_on(Backend::CPU, instances)
    }

    /// One instance on `gpu`, if there is one. Each step waits for it, and so drops no birth.
    pub fn start_waiting(&self, gpu: Option<&Gpu>, read_back: bool) -> Result<Simulation<'_>> {
        let mut settings = GpuSettings::default();
        (settings.latency, settings.read_back) = (0, read_back);
        self.start_on(
            gpu.map_or(Backend::CPU, |gpu| gpu.backend_with(settings)),
            1,
        )
    }

    /// As [`start`](Self::start), on any back end.
    pub fn start_on(&self, backend: Backend, instances: u32) -> Result<Simulation<'_>> {
        let builder = World::builder().backend(backend).jobs(self.threads.clone());
        let mut world = builder
            .simd(self.simd)
            .jit(self.jit)
            .limits(self.limits)
            .build();
        let mut handles = Vec::new();
        for index in 0..instances {
            let handle = world.spawn(&self.loaded.effect, self.at)?;
            let mut instance = world.get_mut(handle)?;
            instance.set_kept(true);
            instance.set_seed(self.seed.wrapping_add(index));
            for Setting { name, value } in &self.settings {
                instance.set(name, *value)?;
            }
            for setting in &self.data {
                (setting.apply(&mut instance))
                    .with_context(|| format!("--set {}", setting.name))?;
            }
            handles.push(handle);
        }
        Ok(Simulation {
            world,
            handles,
            script: &self.script,
            prompter: Prompter::default(),
        })
    }
}

/// A [`Scenario`] under way.
pub struct Simulation<'a> {
    pub world: World,
    pub handles: Vec<Handle>,
    script: &'a Script,
    prompter: Prompter,
}

impl Simulation<'_> {
    /// The first instance.
    pub fn instance(&self) -> Instance<&World> {
        (self.world.get(self.handles[0])).expect("a kept instance stays in its world")
    }

    /// Takes the next step, of `dt` seconds unless the script says otherwise.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        let dt = self.cue(dt)?;
        Ok(self.world.update(dt)?)
    }

    /// Does what the script has before the next step, and gives the length of that step. The
    /// caller then updates the world.
    pub fn cue(&mut self, dt: f32) -> Result<f32> {
        self.prompter
            .cue(self.script, &mut self.world, &self.handles, dt)
    }

    pub fn warn_of_overruns(&self) {
        let overruns = self.world.overruns();
        if overruns > 0 {
            let times = console::counted(overruns, "time");
            let mut names = Vec::from_iter(self.world.suspected_limits());
            if self.world.limits().frame_operations < u64::MAX {
                names.push("frame_operations");
            }
            let counts_queries =
                names.contains(&"particle_turns") && self.instance().grids().len() > 0;
            let queries = match counts_queries {
                true => ". The neighbours in a query count as turns",
                false => "",
            };
            let (effect, names) = (
                self.instance().effect().name().to_owned(),
                names.join("`, `"),
            );
            console::warning(format_args!(
                "{effect}: a run-time limit cut work short {times}; see `{names}` in docs/limits.md, and --limit{queries}"
            ));
        }
    }
}
