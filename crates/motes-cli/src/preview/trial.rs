//! A run without pixels, to learn where and when an effect shows.

use anyhow::Result;
use glam::{DVec3, Vec3};
use motes::{Camera, State, View};
use motes_render::Framing;

use crate::simulation::Scenario;
use crate::{console, interrupt};

#[derive(Default)]
pub struct Trial {
    pub framing: Framing,
    /// For each frame, how many sprites were drawn in it and all before it.
    sprites_so_far: Vec<u64>,
    position_sum: DVec3,
    has_finished: bool,
}

/// The timing of an effect that comes to an end.
pub struct Ending {
    /// How many frames there are, up to the first with nothing left.
    pub frames: u32,
    /// The frame by which half of all its sprites have been drawn.
    pub middle: u32,
}

impl Trial {
    /// Runs `frames` steps, or until the effect and its script are over.
    ///
    /// The world is given no camera, so no particle dies for being out of a view not yet chosen.
    pub fn run(scenario: &Scenario, camera: &Camera, dt: f32, frames: u32) -> Result<Self> {
        let mut simulation = scenario.start(1)?;
        let (mut trial, mut count) = (Self::default(), 0);
        let progress = console::progress("framing", frames);
        for step in 1..=frames {
            interrupt::check()?;
            simulation.step(dt)?;
            let batches =
                Vec::from_iter(simulation.world.draw(View::new(camera).without_culling()));
            trial.framing.add(batches.iter().copied());
            for batch in batches {
                let placed = (0..batch.data.len())
                    .filter_map(|index| batch.data.ball(index, batch.style, 1.0));
                for (position, _) in placed {
                    trial.position_sum += Vec3::from(position).as_dvec3();
                    count += 1;
                }
            }
            trial.sprites_so_far.push(count);
            trial.has_finished = simulation.instance().state() == State::Finished;
            if trial.has_finished && step >= scenario.script.last_step() {
                break;
            }
            progress.inc(1);
        }
        Ok(trial)
    }

    /// The mean position of all that was drawn, or the origin if nothing was.
    pub fn centroid(&self) -> Vec3 {
        (self.position_sum / self.sprites().max(1) as f64).as_vec3()
    }

    pub fn ending(&self) -> Option<Ending> {
        let half = self.sprites().div_ceil(2);
        self.has_finished.then(|| Ending {
            frames: self.sprites_so_far.len() as u32,
            middle: self.sprites_so_far.partition_point(|&sum| sum < half) as u32,
        })
    }

    fn sprites(&self) -> u64 {
        self.sprites_so_far.last().copied().unwrap_or(0)
    }
}
