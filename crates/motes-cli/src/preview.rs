//! How an effect is shown: as its `view` item says, and otherwise as a trial run suggests.

use anyhow::Result;
use motes::Camera;
use motes_host::{PREVIEW_SECONDS, Trial, Viewfinder};

use crate::simulation::Scenario;
use crate::{console, interrupt};

/// What the user asks of a preview.
pub struct Request {
    pub size: [u32; 2],
    pub fps: f64,
    pub seconds: Option<f64>,
    /// Pixels to a unit.
    pub zoom: Option<f64>,
}

/// A still camera, and how many frames it takes.
pub struct Shot {
    pub camera: Camera,
    pub frames: u32,
    /// The frame to keep if only one can be.
    pub poster: u32,
}

impl Request {
    /// The length of a step. Each frame is drawn after one.
    pub fn dt(&self) -> f32 {
        (1.0 / self.fps) as f32
    }

    /// The most frames that the shot can have.
    pub fn most_frames(&self, scenario: &Scenario) -> u32 {
        let frames = |seconds: f64| ((seconds * self.fps).round() as u32).max(1);
        match self.stated_seconds(scenario) {
            Some(seconds) => frames(seconds),
            None => frames(PREVIEW_SECONDS).max(scenario.script.last_step()),
        }
    }

    /// Runs the scenario once without pixels, if the request and the `view` leave anything open.
    pub fn plan(&self, scenario: &Scenario) -> Result<Shot> {
        let viewfinder = Viewfinder::new(&scenario.loaded.effect, self.size, self.zoom);
        let frames = self.most_frames(scenario);
        let is_timed = self.stated_seconds(scenario).is_some();
        let mut shot = Shot {
            camera: viewfinder.untried(scenario.at),
            frames,
            poster: frames - 1,
        };
        if is_timed && viewfinder.is_complete() {
            return Ok(shot);
        }
        let trial = self.try_out(scenario, &shot)?;
        shot.camera = viewfinder.framed(&trial);
        if !is_timed && let Some(ending) = trial.ending() {
            (shot.frames, shot.poster) = (ending.frames, ending.middle);
        }
        Ok(shot)
    }

    /// The `frames` and the `poster` of the [shot](Self::plan), for a run that needs no camera.
    pub fn length(&self, scenario: &Scenario) -> Result<(u32, u32)> {
        let frames = self.most_frames(scenario);
        match self.stated_seconds(scenario) {
            Some(_) => Ok((frames, frames - 1)),
            None => self.plan(scenario).map(|shot| (shot.frames, shot.poster)),
        }
    }

    /// Runs through the shot with no pixels, or until the effect and its script are over.
    fn try_out(&self, scenario: &Scenario, shot: &Shot) -> Result<Trial> {
        let (mut simulation, mut trial) = (scenario.start(1)?, Trial::default());
        let (handle, progress) = (
            simulation.handles[0],
            console::progress("framing", shot.frames),
        );
        for step in 1..=shot.frames {
            interrupt::check()?;
            simulation.step(self.dt())?;
            let has_finished = trial.watch(&mut simulation.world, handle, &shot.camera);
            if has_finished && step >= scenario.script.last_step() {
                break;
            }
            progress.inc(1);
        }
        Ok(trial)
    }

    fn stated_seconds(&self, scenario: &Scenario) -> Option<f64> {
        let in_view = scenario.loaded.effect.preview().seconds;
        self.seconds.or(in_view.map(f64::from))
    }
}
