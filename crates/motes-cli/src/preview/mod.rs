//! How an effect is shown: as its `view` item says, and otherwise as a trial run suggests.

mod camera;
mod trial;

use anyhow::Result;
use motes::Camera;

use crate::simulation::Scenario;
pub use camera::Viewfinder;
use trial::Trial;

/// How long an effect with no `seconds` is shown, unless it ends sooner or its script is longer.
const DEFAULT_SECONDS: f64 = 4.0;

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
            None => frames(DEFAULT_SECONDS).max(scenario.script.last_step()),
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
        let trial = Trial::run(scenario, &shot.camera, self.dt(), frames)?;
        shot.camera = viewfinder.framed(&trial.framing, trial.centroid());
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

    fn stated_seconds(&self, scenario: &Scenario) -> Option<f64> {
        let in_view = scenario.loaded.effect.preview().seconds;
        self.seconds.or(in_view.map(f64::from))
    }
}
