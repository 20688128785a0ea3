//! The options of every command that runs an effect.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum, value_parser};
use motes::{Effect, Limits, Simd, Threads};
use motes_script::{DataFiles, DataSetting, Script, Setting};

use super::Scenario;
use crate::failure::usage;
use crate::files::{self, Named};
use crate::source::{self, ImportOptions, Needs, Source};
use crate::{console, numbers};

#[derive(Args, Clone)]
pub struct RunOptions {
    /// A .motes, .psi, .plist, .pex or .p file, or preset:NAME
    effect: PathBuf,
    #[command(flatten)]
    host: HostOptions,
    #[command(flatten)]
    import: ImportOptions,
    /// What stands for the effect's file.
    #[arg(skip)]
    source: Option<Source>,
}

/// What a game would choose.
#[derive(Args, Clone)]
#[command(next_help_heading = "Running the effect")]
pub struct HostOptions {
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value = "0", value_parser = numbers::seed)]
    seed: u32,
    /// Set a parameter, such as flow=500, wind=1,0,0, tint=#ff8000 or shape=rock.obj; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = motes_script::assignment)]
    set: Vec<(String, String)>,
    /// Where the effect starts
    #[arg(long, value_name = "X,Y[,Z]", default_value = "0,0,0", value_parser = numbers::position)]
    #[arg(allow_hyphen_values = true)]
    at: [f32; 3],
    /// JSON Lines that move, set, stop or start the effect, or place colliders, before given steps
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Change a limit of docs/limits.md, such as instance_particles=20000; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = motes_script::assignment)]
    limit: Vec<(String, String)>,
    /// What simulates the particles
    #[arg(long, default_value = "cpu")]
    backend: Device,
    /// How many threads to use, up to 1024 [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The level of SIMD: auto, off, or one of sse, avx2 and neon that this CPU has
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    simd: Simd,
    /// Whether to compile the effect to native code, where that can be
    #[arg(long, default_value = "auto")]
    jit: Jit,
}

impl HostOptions {
    fn limits(&self) -> Result<Limits> {
        let mut limits = Limits::default();
        for (name, text) in &self.limit {
            let value = (text.trim().parse()).map_err(|_| format!("`{text}` is not a number"));
            (value.and_then(|value| motes_host::set_limit(&mut limits, name, value)))
                .map_err(|cause| usage(format!("--limit: {cause}")))?;
        }
        Ok(limits)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Jit {
    Auto,
    Off,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Device {
    Cpu,
    Gpu,
}

impl RunOptions {
    pub fn new(effect: PathBuf, host: HostOptions, import: ImportOptions) -> Self {
        Self {
            effect,
            host,
            import,
            source: None,
        }
    }

    pub fn effect(&self) -> &Path {
        &self.effect
    }

    pub fn wants_gpu(&self) -> bool {
        self.host.backend == Device::Gpu
    }

    /// Refuses options that its effect would not heed.
    pub fn check(&self) -> Result<()> {
        self.import.check_against(&[&self.effect])
    }

    pub fn read_source(&self) -> Result<Source> {
        source::read(&self.effect, &self.import)
    }

    /// The same for a text that has been read.
    pub fn with_source(&self, source: Source) -> Self {
        Self {
            source: Some(source),
            ..self.clone()
        }
    }

    /// Without the parameters and the script, which suit only the effect that they were given for.
    pub fn unsteered(mut self) -> Self {
        (self.host.set, self.host.script) = Default::default();
        self
    }

    /// Loads and checks all that the run needs.
    pub fn prepare(&self, needs: Needs) -> Result<Scenario> {
        let (scenario, inputs) = files::noting_reads(|| self.read(needs));
        Ok(Scenario {
            inputs,
            ..scenario?
        })
    }

    fn read(&self, needs: Needs) -> Result<Scenario> {
        let host = &self.host;
        self.check()?;
        let loaded = source::compile(
            &self.source.clone().map_or_else(|| self.read_source(), Ok)?,
            needs,
        )?;
        let (mut settings, mut data) = (Vec::new(), Vec::new());
        let mut files = DataFiles::beside(Path::new(""), &Named);
        for (name, text) in &host.set {
            match loaded.effect.data_param(name) {
                Ok(param) if text.trim().is_empty() => {
                    let ty = param.ty();
                    return Err(usage(format!(
                        "--set: parameter `{name}` has type `{ty}`, so it needs a file's name"
                    )));
                }
                Ok(param) => data.push(DataSetting {
                    data: Some(
                        files
                            .load(param.ty(), text)
                            .with_context(|| format!("--set {name}"))?,
                    ),
                    name: name.clone(),
                }),
                Err(_) => settings.push(
                    Setting::new(&loaded.effect, name, text)
                        .map_err(|e| usage(format!("--set: {e}")))?,
                ),
            }
        }
        Ok(Scenario {
            settings,
            data,
            script: match &host.script {
                Some(path) => read_script(path, &loaded.effect)?,
                None => Script::default(),
            },
            threads: (host.threads).map_or_else(Threads::shared, |n| Threads::new(n.into())),
            simd: host.simd,
            wants_gpu: self.wants_gpu(),
            jit: host.jit == Jit::Auto,
            limits: host.limits()?,
            seed: host.seed,
            at: host.at,
            loaded,
            inputs: Vec::new(),
        })
    }
}

fn read_script(path: &Path, effect: &Effect) -> Result<Script> {
    let name = path.display();
    let bytes = files::read(path).with_context(|| format!("cannot read the script {name}"))?;
    let script = Script::parse(path, &bytes, effect, &Named)?;
    if script.last_step() == 0 {
        console::warning(format_args!("the script {name} does nothing"));
    }
    Ok(script)
}
