//! The run that is drawn.

mod length;
mod painter;
mod picture;
mod quality;

use anyhow::{Context, Result};
use motes::{Camera, Effect, Instance};
use motes_render::Settings;
use motes_wgpu::Gpu;

use crate::preview::Request;
use crate::simulation::Scenario;
use crate::{console, interrupt};
pub use length::Length;
use painter::Painter;
pub use picture::Picture;
pub use quality::Quality;

/// All that decides the pixels, apart from the camera.
pub struct Film<'a> {
    scenario: &'a Scenario,
    /// What simulates it, unless the CPU does.
    gpu: Option<Gpu>,
    request: &'a Request,
    settings: Settings,
    quality: &'a Quality,
    painter: Painter,
    has_drawn: bool,
}

impl<'a> Film<'a> {
    /// `background` is in the effect's blend space, and `None` is the one that its `view` gives.
    pub fn new(
        scenario: &'a Scenario,
        request: &'a Request,
        quality: &'a Quality,
        background: Option<[f32; 4]>,
    ) -> Result<Self> {
        quality.check(request.size)?;
        let settings = settings(&scenario.loaded.effect, request.size, background)?;
        let gpu = scenario.find_gpu()?;
        Ok(Self {
            painter: Painter::new(quality.renderer, scenario, gpu.clone())?,
            scenario,
            gpu,
            request,
            settings,
            quality,
            has_drawn: false,
        })
    }

    /// Whether any frame so far has had a particle.
    pub fn has_drawn(&self) -> bool {
        self.has_drawn
    }

    /// Simulates from the beginning, draws the rising `frames`, and hands each to `take`. They are in
    /// linear light if that is wanted, and may be so otherwise.
    pub fn shoot(
        &mut self,
        camera: &Camera,
        frames: &[u32],
        wants_linear: bool,
        mut take: impl FnMut(u32, Picture, &Instance<&motes::World>) -> Result<()>,
    ) -> Result<()> {
        let reads_back =
            matches!(self.painter, Painter::Software(_)) || self.quality.changes_batches();
        let mut simulation = self.scenario.start_waiting(self.gpu.as_ref(), reads_back)?;
        simulation.world.set_cameras(&[*camera])?;

        let end = frames.last().map_or(0, |last| last + 1);
        let progress = console::progress("rendering", end);
        for number in 0..end {
            interrupt::check()?;
            simulation.step(self.request.dt())?;
            if frames.binary_search(&number).is_ok() {
                let world = &mut simulation.world;
                let (picture, has_particles) = self.quality.expose(
                    world,
                    camera,
                    &mut self.painter,
                    &self.settings,
                    wants_linear,
                )?;
                self.has_drawn |= has_particles;
                take(number, picture, &simulation.instance())?;
            }
            progress.inc(1);
        }
        interrupt::check()?;
        drop(progress);

        simulation.warn_of_overruns();
        if !self.has_drawn {
            let end = f64::from(end) / self.request.fps;
            console::warning(format_args!(
                "no particle is drawn in the output, which ends at {end:.2} s; does the effect have a `draw` block, is it in view, or does it need another --seconds?"
            ));
        }
        Ok(())
    }
}

fn settings(effect: &Effect, size: [u32; 2], background: Option<[f32; 4]>) -> Result<Settings> {
    let mut settings = motes_host::preview_settings(effect, size);
    settings.background = background.unwrap_or(settings.background);
    let checked = settings.check();
    checked.with_context(|| format!("cannot use the `view` of {}", effect.name()))?;
    Ok(settings)
}
