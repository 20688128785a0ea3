//! The run that is drawn.

use std::ops::Range;

use anyhow::Result;
use motes_export::{Format, Pixels, Writer};
use motes_render::Settings;
use motes_wgpu::Gpu;

use super::painter::{Painter, Picture};
use crate::overlay::{self, Overlay};
use crate::preview::{Request, Shot};
use crate::simulation::Scenario;
use crate::{console, interrupt};

/// All that decides the pixels.
pub struct Film<'a> {
    pub scenario: &'a Scenario,
    /// What simulates it, unless the CPU does.
    pub gpu: Option<Gpu>,
    pub request: &'a Request,
    pub settings: Settings,
    pub shot: Shot,
    pub format: Format,
    pub overlays: &'a [Overlay],
}

impl Film<'_> {
    /// Simulates from the beginning, and draws `frames` into `writer`.
    pub fn write(
        &self,
        mut painter: Painter,
        frames: Range<u32>,
        mut writer: Writer,
    ) -> Result<()> {
        let camera = &self.shot.camera;
        let in_software = matches!(painter, Painter::Software(_));
        let mut simulation = self
            .scenario
            .start_waiting(self.gpu.as_ref(), in_software)?;
        simulation.world.set_cameras(&[*camera])?;

        let mut is_blank = true;
        let progress = console::progress("rendering", frames.end);
        for number in 0..frames.end {
            interrupt::check()?;
            simulation.step(self.request.dt())?;
            if frames.contains(&number) {
                let batches = simulation.world.draw(camera).inspect(|_| is_blank = false);
                let wants_linear = self.format.wants_linear();
                let picture = painter.paint(batches, camera, &self.settings, wants_linear)?;
                let overlay = (!self.overlays.is_empty()).then(|| {
                    overlay::draw(
                        self.overlays,
                        &simulation.instance(),
                        camera,
                        self.request.size,
                    )
                });
                match picture {
                    Picture::Linear(mut floats) => {
                        let (pixels, _) = floats.as_chunks_mut();
                        if let Some(overlay) = overlay {
                            overlay.lay_over_linear(pixels);
                        }
                        writer.push(number, Pixels::Linear(pixels))?;
                    }
                    Picture::Srgb(mut bytes) => {
                        let (pixels, _) = bytes.as_chunks_mut();
                        if let Some(overlay) = overlay {
                            overlay.lay_over_srgb(pixels);
                        }
                        writer.push(number, Pixels::Srgb(pixels))?;
                    }
                }
            }
            progress.inc(1);
        }
        interrupt::check()?;
        writer.finish()?;
        drop(progress);

        simulation.warn_of_overruns();
        if self.overlays.contains(&Overlay::Grids) && simulation.instance().grids().len() == 0 {
            console::warning("--overlay grids draws nothing, since the effect has no `grid`");
        }
        if is_blank {
            let end = f64::from(frames.end) / self.request.fps;
            console::warning(format_args!(
                "no particle is drawn in the output, which ends at {end:.2} s; does the effect have a `draw` block, is it in view, or does it need another --seconds?"
            ));
        }
        Ok(())
    }
}
