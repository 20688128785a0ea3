//! A host that draws lists in passes of its own.

use image::RgbaImage;
use motes::{Batch, Blend};
use motes_wgpu::{DrawList, Renderer, Target};

use crate::example::screen::Attachments;
use crate::harness::gpu;
use crate::stage::{Stage, renderer};

pub struct Host {
    pub renderer: Renderer,
    pub target: Target,
    pub attachments: Attachments,
    /// What the depth buffer is cleared to.
    pub wall: f32,
}

impl Host {
    /// A host whose attachments are as `target` says. Its format has four bytes to a pixel.
    pub fn new(target: Target) -> Self {
        let Target {
            size,
            format,
            depth_format,
            sample_count,
            ..
        } = target;
        Self {
            renderer: renderer(),
            attachments: Attachments::new(gpu().device(), size, format, depth_format, sample_count),
            wall: (!target.reversed_z).into(),
            target,
        }
    }

    pub fn prepare(
        &mut self,
        stage: &mut Stage,
        target: &Target,
        chosen: impl FnMut(&Batch) -> bool,
    ) -> DrawList {
        let (mut list, camera) = (DrawList::new(), stage.camera);
        let batches = stage.batches().filter(chosen);
        let prepared = self.renderer.prepare(&mut list, batches, &camera, target);
        prepared.unwrap_or_else(|error| panic!("{error}"));
        list
    }

    /// Submits what `record` records, and gives the picture.
    pub fn frame(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> RgbaImage {
        let mut encoder = gpu().device().create_command_encoder(&Default::default());
        record(&mut encoder);
        gpu().queue().submit([encoder.finish()]);
        self.attachments.read(gpu().device(), gpu().queue())
    }

    /// Draws opaque meshes in one pass, and the rest in another that reads their depth.
    pub fn draw(&mut self, stage: &mut Stage) -> RgbaImage {
        let is_solid =
            |batch: &Batch| batch.style.mesh.is_some() && batch.style.blend == Blend::Opaque;
        let mut target = self.target.clone();
        let solids = self.prepare(stage, &target, is_solid);
        target.scene_depth = target.scene_depth.or(self.attachments.depth.clone());
        target.depth_is_read_only = true;
        let rest = self.prepare(stage, &target, |batch| !is_solid(batch));
        self.frame(|encoder| {
            let clear = Some((stage.settings.background, self.wall));
            solids.draw(&mut self.attachments.pass(encoder, clear));
            rest.draw(&mut self.attachments.pass(encoder, None));
        })
    }
}
