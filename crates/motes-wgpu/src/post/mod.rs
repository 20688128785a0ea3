//! Bloom and tone mapping.

mod bloom;
mod passes;

use std::fmt;

use bytemuck::{Pod, Zeroable};
use motes_core::BlendSpace;
use motes_render::Settings;
use motes_render::shared::{premultiplied_background, require};

use crate::Target;
use crate::context::Context;
use crate::error::Result;
use crate::target::Attachments;
use bloom::Bloom;
#[cfg(test)]
pub(crate) use passes::WGSL;
pub(crate) use passes::{OVERWRITE, Stage, color_pass};
use passes::{Stages, cover};

/// `Look` in `post.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Look {
    background: [f32; 4],
    bloom: f32,
    source_is_srgb: u32,
    target_is_srgb: u32,
    unused: u32,
}

/// Adds bloom to a picture and maps its tones for display, as the software renderer does.
///
/// Keep one for each picture in a frame. It needs a device that can draw to half floats.
pub struct PostProcess {
    context: Context,
    stages: Stages,
    source: Option<Source>,
    /// What `draw` draws with.
    prepared: Option<(wgpu::RenderPipeline, wgpu::BindGroup)>,
}

/// All that is made for one texture.
struct Source {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
    alone: wgpu::BindGroup,
    /// With a group of the texture and its halo.
    bloom: Option<(Bloom, wgpu::BindGroup)>,
}

impl PostProcess {
    /// One that draws nothing yet.
    ///
    /// # Errors
    /// If the device has less than WebGL2 does, or no memory.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let context = Context::new(device, queue);
        Ok(Self {
            stages: Stages::new(&context, size_of::<Look>())?,
            context,
            source: None,
            prepared: None,
        })
    }

    /// Records the passes that make the halo of `source`, and gets ready to draw into `target`.
    ///
    /// `settings` has the size of `source`, its blend space, the bloom and the background. Clear
    /// `source` to that background's premultiplied colour and an alpha of 0. Then its alpha says
    /// how much is covered, and what glows is the light beyond that: all of an additive particle's
    /// over the background, and what exceeds white over an opaque scene.
    ///
    /// # Errors
    /// If the settings are invalid, if `source` has another size or cannot be read as floats with
    /// one sample, or if the device cannot draw into `target`. It then draws nothing.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Texture,
        settings: &Settings,
        target: &Target,
    ) -> Result<()> {
        self.prepared = None;
        settings.check()?;
        let fits = settings.size == [source.width(), source.height()];
        require(fits, "the size in the settings", "that of the source")?;
        let (context, stages) = (&self.context, &mut self.stages);
        let pipeline = stages.pipeline(context, Stage::ForDisplay, target.attachments())?;
        let source = match self.source.take() {
            Some(kept) if kept.texture == *source => self.source.insert(kept),
            _ => {
                let view = context.view(source)?;
                self.source.insert(Source {
                    texture: source.clone(),
                    alone: stages.group(context, &view, &view)?,
                    view,
                    bloom: None,
                })
            }
        };

        let is_srgb = settings.blend_space == BlendSpace::Srgb;
        let look = Look {
            background: premultiplied_background(settings),
            bloom: if is_srgb { 0.0 } else { settings.bloom },
            source_is_srgb: is_srgb.into(),
            target_is_srgb: target.is_srgb().into(),
            unused: 0,
        };
        context.write(&stages.look, bytemuck::bytes_of(&look))?;
        if look.bloom > 0.0 && source.bloom.is_none() {
            let bloom = Bloom::new(context, stages, settings.size)?;
            let group = stages.group(context, &source.view, bloom.halo())?;
            source.bloom = Some((bloom, group));
        }
        let mut group = &source.alone;
        if let Some((bloom, with_halo)) = source.bloom.as_ref().filter(|_| look.bloom > 0.0) {
            bloom.record(context, stages, encoder, &source.alone)?;
            group = with_halo;
        }
        self.prepared = Some((pipeline, group.clone()));
        Ok(())
    }

    /// Covers the viewport of a pass with the finished picture, whose alpha is straight. The pass
    /// must be as the [`Target`] said.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some((pipeline, group)) = &self.prepared {
            cover(pass, pipeline, group);
        }
    }

    /// Covers it with the linear light of the picture instead.
    pub(crate) fn draw_linear(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        attachments: Attachments,
    ) -> Result<()> {
        let pipeline = (self.stages).pipeline(&self.context, Stage::ForCompositing, attachments)?;
        if let Some((_, group)) = &self.prepared {
            cover(pass, &pipeline, group);
        }
        Ok(())
    }
}

impl fmt::Debug for PostProcess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PostProcess").finish_non_exhaustive()
    }
}
