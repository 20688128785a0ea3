//! The renderer that `--renderer` picks.

use std::sync::Arc;

use anyhow::{Context, Result};
use clap::ValueEnum;
use motes::{Batch, Camera};
use motes_render::Settings;
use motes_wgpu::{Gpu, Offscreen};

use super::Picture;
use crate::simulation::Scenario;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Choice {
    /// On the CPU, with the same pixels on every machine
    Software,
    /// On a GPU, with the built-in materials
    Wgpu,
}

pub enum Painter {
    Software(Box<motes_render::Renderer>),
    Wgpu(Box<Offscreen>),
}

impl Painter {
    /// One that has the scenario's textures. `simulator` is the GPU that has the particles, if one does.
    pub fn new(choice: Choice, scenario: &Scenario, simulator: Option<Gpu>) -> Result<Self> {
        let textures = scenario.loaded.textures.iter();
        Ok(match choice {
            Choice::Software => {
                let mut renderer = motes_render::Renderer::new();
                renderer.set_jobs(Arc::new(scenario.threads.clone()));
                if let Some(simd) = motes_simd::Simd::from_name(scenario.simd.name()) {
                    renderer.set_simd(simd);
                }
                textures.for_each(|(name, image)| renderer.add_texture(name, image));
                Self::Software(renderer.into())
            }
            Choice::Wgpu => {
                let advice = "cannot draw with --renderer wgpu; --renderer software needs no GPU";
                let gpu = simulator.map_or_else(Gpu::find, Ok).context(advice)?;
                let mut renderer = motes_wgpu::Renderer::new(gpu.device(), gpu.queue())?;
                textures.for_each(|(name, image)| renderer.add_texture(name, image));
                Self::Wgpu(Offscreen::new(renderer)?.into())
            }
        })
    }

    pub fn paint<'a>(
        &mut self,
        batches: impl IntoIterator<Item = Batch<'a>>,
        camera: &Camera,
        settings: &Settings,
        wants_linear: bool,
    ) -> Result<Picture> {
        Ok(match self {
            Self::Software(renderer) => {
                let frame = renderer.render(batches, camera, settings)?;
                match wants_linear {
                    true => Picture::Linear(frame.to_linear_rgba()),
                    false => Picture::Srgb(frame.to_rgba8()),
                }
            }
            Self::Wgpu(offscreen) => {
                let mut frame = offscreen.render(batches, camera, settings)?;
                match wants_linear {
                    true => Picture::Linear(frame.to_linear_rgba()?),
                    false => Picture::Srgb(frame.to_rgba8()?),
                }
            }
        })
    }
}
