//! The halo around light: a sum of blurs an octave apart, made with a pyramid of halved pictures.

use motes_render::shared::layer_weights;
use wgpu::TextureFormat;

use super::passes::{OVERWRITE, Stage, Stages, color_pass, cover};
use crate::Target;
use crate::context::{Context, TextureKind};
use crate::error::Result;

const FORMAT: TextureFormat = TextureFormat::Rgba16Float;

pub(super) struct Bloom {
    /// The glow at a half of the frame's size, a quarter, and so on. There is at least one.
    layers: Vec<Layer>,
}

struct Layer {
    view: wgpu::TextureView,
    /// For a pass that reads it.
    group: wgpu::BindGroup,
    /// Its share of the halo.
    weight: f32,
}

impl Bloom {
    pub fn new(context: &Context, stages: &Stages, size: [u32; 2]) -> Result<Self> {
        let layer = |(weight, halvings): (f32, u32)| {
            let size = size.map(|side| side.div_ceil(1 << halvings));
            let kind = TextureKind::new(size, FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
            let view = context.view(&context.texture(&kind)?)?;
            let group = stages.group(context, &view, &view)?;
            Ok(Layer {
                view,
                group,
                weight,
            })
        };
        let layers = layer_weights(size[1]).zip(1..).map(layer);
        Ok(Self {
            layers: layers.collect::<Result<_>>()?,
        })
    }

    /// The whole halo, at a half of the frame's size.
    pub fn halo(&self) -> &wgpu::TextureView {
        &self.layers[0].view
    }

    /// Makes the halo of what `source` has.
    pub fn record(
        &self,
        context: &Context,
        stages: &mut Stages,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::BindGroup,
    ) -> Result<()> {
        let attachments = Target::new(FORMAT, [1; 2]).attachments();
        let mut pipeline = |stage| stages.pipeline(context, stage, attachments);
        let shrink_glow = pipeline(Stage::ShrinkGlow)?;
        let (shrink, grow) = (pipeline(Stage::Shrink)?, pipeline(Stage::Grow)?);

        cover(
            &mut color_pass(encoder, self.halo(), OVERWRITE),
            &shrink_glow,
            source,
        );
        let pairs = self.layers.iter().zip(&self.layers[1..]);
        for (larger, smaller) in pairs.clone() {
            cover(
                &mut color_pass(encoder, &smaller.view, OVERWRITE),
                &shrink,
                &larger.group,
            );
        }
        // Each layer becomes the weighted mean of itself and all smaller ones.
        let mut smaller_weight = 0.0;
        for (larger, smaller) in pairs.rev() {
            smaller_weight += f64::from(smaller.weight);
            let share = smaller_weight / (smaller_weight + f64::from(larger.weight));
            let mut pass = color_pass(encoder, &larger.view, wgpu::LoadOp::Load);
            pass.set_blend_constant(wgpu::Color {
                r: share,
                g: share,
                b: share,
                a: share,
            });
            cover(&mut pass, &grow, &smaller.group);
        }
        Ok(())
    }
}
