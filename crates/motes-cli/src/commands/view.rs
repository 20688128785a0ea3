use std::collections::BTreeMap;
use std::process;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Error, Result};
use clap::Args;
use motes::{Backend, Camera, Effect, Image, World};
use motes_editor::{FIRST_SIZE, Files, Opening, Reading, Run, STEP, Scene};
use self_cell::self_cell;

use crate::preview::Request;
use crate::simulation::{RunOptions, Scenario, Simulation};
use crate::source::Needs;
use crate::{console, files};

#[derive(Args)]
pub struct View {
    #[command(flatten)]
    run: RunOptions,
}

impl View {
    pub fn run(self) -> Result<()> {
        let (scenario, files) = self.read();
        let scenario = scenario?;
        let on_gpu = scenario.wants_gpu;
        let opening = Opening {
            camera: scenario.frame().map_err(Error::msg)?,
            scene: Arc::new(scenario),
            files,
            read: Box::new(move || self.read_again()),
            on_gpu,
            report: Box::new(|message| console::warning(message)),
        };
        motes_editor::view(opening, give_up).map_err(Error::msg)
    }

    fn read(&self) -> (Result<Scenario>, Files) {
        let read_after = SystemTime::now();
        let (scenario, paths) = files::noting_reads(|| self.run.prepare(Needs::default()));
        (scenario, Files { paths, read_after })
    }

    fn read_again(&self) -> Reading {
        let (scenario, files) = self.read();
        let scenario = scenario.inspect_err(console::error).map_err(message);
        Reading {
            scene: scenario.map(|scenario| Arc::new(scenario) as _),
            files,
        }
    }
}

impl Scene for Scenario {
    fn effect(&self) -> &Effect {
        &self.loaded.effect
    }

    fn textures(&self) -> &BTreeMap<String, Image> {
        &self.loaded.textures
    }

    fn start(self: Arc<Self>, backend: Backend) -> Result<Box<dyn Run>, String> {
        let cues_left = self.script.last_step();
        let running = Running::try_new(self, |scenario| scenario.start_on(backend, 1));
        let running = running.map_err(message)?;
        Ok(Box::new(Replay { running, cues_left }))
    }

    fn frame(&self) -> Result<Camera, String> {
        let request = Request {
            size: FIRST_SIZE,
            fps: (1.0 / f64::from(STEP)).round(),
            seconds: None,
            zoom: None,
        };
        Ok(request.plan(self).map_err(message)?.camera)
    }
}

self_cell!(
    struct Running {
        owner: Arc<Scenario>,
        #[covariant]
        dependent: Simulation,
    }
);

/// A simulation that holds on to its scenario, since the window may have read a newer one.
struct Replay {
    running: Running,
    /// The steps until the script's last.
    cues_left: u32,
}

impl Run for Replay {
    fn world(&self) -> &World {
        &self.running.borrow_dependent().world
    }

    fn world_mut(&mut self) -> &mut World {
        self.running.with_dependent_mut(|_, run| &mut run.world)
    }

    fn cue(&mut self, dt: f32) -> Result<f32, String> {
        self.cues_left = self.cues_left.saturating_sub(1);
        (self.running.with_dependent_mut(|_, run| run.cue(dt))).map_err(message)
    }

    fn has_cues_left(&self) -> bool {
        self.cues_left > 0
    }
}

fn give_up(message: &str) -> ! {
    console::error(&Error::msg(message.to_owned()));
    process::exit(1)
}

fn message(error: Error) -> String {
    format!("{error:#}")
}
