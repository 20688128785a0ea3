//! Whole frames, for a host that has no scene or pass of its own.

mod canvas;
mod frame;

use std::fmt;

use motes_core::{Batch, Blend, BlendSpace, Camera};
use motes_render::Settings;
use motes_render::shared::{light_direction, premultiplied_background};
use wgpu::TextureFormat;

use crate::error::Result;
use crate::post::{OVERWRITE, color_pass};
use crate::{DrawList, PostProcess, Renderer, Target};
use canvas::{Canvas, DEPTH_FORMAT, Needs};
pub use frame::Frame;

/// Draws whole frames into textures of its own, as [`motes_render::Renderer`] does in software:
/// with a background, smooth edges, bloom and tone mapping.
pub struct Offscreen {
    renderer: Renderer,
    list: DrawList,
    post: PostProcess,
    canvas: Option<Canvas>,
    /// OpenGL ES 3.0 cannot read a multisampled texture.
    reads_samples: bool,
}

impl Offscreen {
    /// One that draws with `renderer`, on a device that can draw to half floats.
    ///
    /// # Errors
    /// If the device has no memory.
    pub fn new(renderer: Renderer) -> Result<Self> {
        let (device, queue) = (&renderer.context.device, &renderer.context.queue);
        Ok(Self {
            list: DrawList::new(),
            post: PostProcess::new(device, queue)?,
            canvas: None,
            reads_samples: device.adapter_info().backend != wgpu::Backend::Gl,
            renderer,
        })
    }

    /// Its renderer, to add textures and materials to.
    pub fn renderer_mut(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// Draws `batches` in order, as `camera` sees them, and submits that work.
    ///
    /// # Errors
    /// As for [`Renderer::prepare`], and if the settings are invalid.
    pub fn render<'a>(
        &mut self,
        batches: impl IntoIterator<Item = Batch<'a>>,
        camera: &Camera,
        settings: &Settings,
    ) -> Result<Frame<'_>> {
        settings.check()?;
        let batches = Vec::from_iter(batches);
        let needs = self.needs(&batches, settings);
        let canvas = match self.canvas.take().filter(|canvas| canvas.needs == needs) {
            Some(canvas) => canvas,
            None => Canvas::new(&self.renderer.context, needs)?,
        };
        let canvas = self.canvas.insert(canvas);

        let mut target = Target::new(needs.format, needs.size);
        target.blend_space = settings.blend_space;
        target.sample_count = needs.samples;
        (target.depth_format, target.reversed_z) = (Some(DEPTH_FORMAT), true);
        target.scene_depth = canvas.solids.as_ref().map(|solids| solids.texture.clone());
        target.scene_color = canvas.behind.clone();
        // A camera that gives it no direction is refused for what it is.
        let towards_light = light_direction(settings, camera).try_normalize();
        target.light_direction = towards_light.map(|direction| direction.as_vec3().into());
        (target.light, target.ambient) = (settings.light, settings.ambient);
        (self.renderer).prepare(&mut self.list, batches, camera, &target)?;

        let (context, finished) = (&self.renderer.context, &canvas.finished);
        let display = Target::new(finished.texture.format(), needs.size);
        context.submit(|encoder| {
            canvas.record(encoder, &self.list, premultiplied_background(settings));
            (self.post).prepare(encoder, &canvas.resolved.texture, settings, &display)?;
            (self.post).draw(&mut color_pass(encoder, &finished.view, OVERWRITE));
            Ok(())
        })?;
        Ok(Frame {
            context,
            post: &mut self.post,
            texture: &finished.texture,
        })
    }

    /// What one frame has needed is kept, so that textures are not made again as batches come and go.
    fn needs(&self, batches: &[Batch], settings: &Settings) -> Needs {
        let last = self.canvas.as_ref().map(|canvas| canvas.needs);
        let styles = || batches.iter().map(|batch| batch.style);
        let fades_into_solids = last
            .is_some_and(|last| last.fades_into_solids && self.reads_samples)
            || styles().any(|style| style.soft > 0.0)
                && styles().any(|style| style.mesh.is_some() && style.blend == Blend::Opaque);
        Needs {
            size: settings.size,
            // As in a 2D engine, bytes clamp sRGB values after each blend.
            format: match settings.blend_space {
                BlendSpace::Srgb => TextureFormat::Rgba8Unorm,
                _ => TextureFormat::Rgba16Float,
            },
            samples: if fades_into_solids && !self.reads_samples {
                1
            } else {
                4
            },
            fades_into_solids,
            has_materials: last.is_some_and(|last| last.has_materials)
                || styles().any(|style| style.material.is_some()),
        }
    }
}

impl fmt::Debug for Offscreen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Offscreen").finish_non_exhaustive()
    }
}
