//! Runs a scene in time with the clock, and does the user's bidding to it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec3;
use motes::{Backend, Camera, ErrorKind, Handle, Instance, State, World};

use crate::{Result, Run, Scene};

/// The length of a step in seconds. It is fixed, so that a run is the same as in `motes render`.
pub const STEP: f32 = 1.0 / 60.0;
/// The most steps that one frame makes up for. Any further time is lost.
const MOST_STEPS: f32 = 6.0;
/// How many steps a finished effect rests before it is repeated.
const REST: u32 = 30;

const KEPT: &str = "a scene's instance is kept";

/// One instance of a [`Scene`], which can be paused, stepped, moved and reloaded.
pub struct Player {
    scene: Arc<dyn Scene>,
    run: Box<dyn Run>,
    handle: Handle,
    backend: Backend,
    /// Where the user has put the emitter.
    placed: Option<Vec3>,
    /// Steps that are due, between -½ and ½. Rounding it keeps a 60 Hz display at one to a frame.
    owed: f32,
    steps_since_end: u32,
    step_time: Duration,
    /// Whether time stands still.
    pub is_paused: bool,
    /// Whether the effect starts again once it has finished.
    pub repeats: bool,
}

impl Player {
    /// Starts `scene` on `backend`.
    pub fn new(scene: Arc<dyn Scene>, backend: Backend) -> Result<Self> {
        let (run, handle) = start(&scene, &backend, None)?;
        Ok(Self {
            scene,
            run,
            handle,
            backend,
            placed: None,
            owed: 0.0,
            steps_since_end: 0,
            step_time: Duration::ZERO,
            is_paused: false,
            repeats: true,
        })
    }

    /// The last scene that it took.
    pub fn scene(&self) -> &Arc<dyn Scene> {
        &self.scene
    }

    /// The running instance.
    pub fn instance(&self) -> Instance<&World> {
        self.run.world().get(self.handle).expect(KEPT)
    }

    /// The world, to draw.
    pub fn world_mut(&mut self) -> &mut World {
        self.run.world_mut()
    }

    /// How long the last step kept this thread. A GPU may have worked on after that.
    pub fn step_time(&self) -> Duration {
        self.step_time
    }

    /// Takes the steps that are due after `seconds`, unless it is paused.
    pub fn advance(&mut self, seconds: f32, camera: &Camera) -> Result<()> {
        if self.is_paused {
            return Ok(());
        }
        let due = (self.owed + seconds / STEP).min(MOST_STEPS);
        self.owed = due - due.round();
        let began = Instant::now();
        for _ in 0..due.round() as u32 {
            self.step(camera)?;
            // An effect that cannot keep up runs slowly, and leaves the window its share of time.
            if began.elapsed().as_secs_f32() > MOST_STEPS * STEP {
                break;
            }
        }
        Ok(())
    }

    /// Takes one step. After a GPU's failure, which is an error, it goes on with the CPU.
    pub fn step(&mut self, camera: &Camera) -> Result<()> {
        self.steps_since_end = match self.is_over() {
            true => self.steps_since_end.saturating_add(1),
            false => 0,
        };
        if self.repeats && self.steps_since_end > REST {
            self.restart()?;
        }
        self.world_mut().set_cameras(&[*camera]).map_err(message)?;
        let (dt, began) = (self.run.cue(STEP)?, Instant::now());
        let updated = self.world_mut().update(dt);
        self.step_time = began.elapsed();
        match updated {
            Err(error) if error.kind() == ErrorKind::Device => {
                self.set_backend(Backend::CPU)?;
                Err(format!(
                    "the GPU failed, so the effect has moved to the CPU: {error}"
                ))
            }
            other => other.map_err(message),
        }
    }

    /// Begins a new run. The emitter stays where the user has put it.
    pub fn restart(&mut self) -> Result<()> {
        self.steps_since_end = 0;
        (self.run, self.handle) = start(&self.scene, &self.backend, self.placed)?;
        Ok(())
    }

    /// Goes on with an edited scene. If it cannot, the old one plays on.
    pub fn reload(&mut self, scene: Arc<dyn Scene>) -> Result<()> {
        let old = self.instance().effect().clone();
        (self.world_mut().reload(&old, scene.effect())).map_err(message)?;
        self.scene = scene;
        // There would be nothing to see of the edit.
        if self.is_over() {
            self.restart()?;
        }
        Ok(())
    }

    /// Has the emitter travel to `position` in the next step.
    pub fn move_emitter(&mut self, position: Vec3) -> Result<()> {
        self.instance_mut().move_to(position).map_err(message)?;
        self.placed = Some(position);
        Ok(())
    }

    /// Moves the instance, with its particles.
    pub fn set_backend(&mut self, backend: Backend) -> Result<()> {
        (self.instance_mut().set_backend(backend.clone())).map_err(message)?;
        self.backend = backend;
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.instance().state() == State::Finished && !self.run.has_cues_left()
    }

    fn instance_mut(&mut self) -> Instance<&mut World> {
        self.run.world_mut().get_mut(self.handle).expect(KEPT)
    }
}

fn start(
    scene: &Arc<dyn Scene>,
    backend: &Backend,
    place: Option<Vec3>,
) -> Result<(Box<dyn Run>, Handle)> {
    let mut run = scene.clone().start(backend.clone())?;
    let handle = run.world().handles().next().expect(KEPT);
    let mut instance = run.world_mut().get_mut(handle).expect(KEPT);
    if let Some(position) = place {
        instance.teleport(position).map_err(message)?;
    }
    Ok((run, handle))
}

fn message(error: motes::Error) -> String {
    error.to_string()
}
