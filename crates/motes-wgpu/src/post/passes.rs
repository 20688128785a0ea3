//! Pipelines that cover their viewport, and the passes that they are drawn in.

use std::collections::HashMap;

use wgpu::{BindingResource, BlendComponent, BlendFactor};

use crate::context::{Context, LABEL, texture_binding, uniform_binding};
use crate::error::Result;
use crate::target::Attachments;

pub(crate) const WGSL: &str = concat!(
    include_str!("post.wgsl"),
    include_str!("../shaders/srgb.wgsl")
);

/// The fragment shaders of `post.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    ShrinkGlow,
    Shrink,
    /// It is mixed into its target by the blend constant.
    Grow,
    ForDisplay,
    ForCompositing,
}

pub(super) struct Stages {
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    /// `Look` in `post.wgsl`.
    pub look: wgpu::Buffer,
    pipelines: HashMap<(Stage, Attachments), wgpu::RenderPipeline>,
}

impl Stages {
    pub fn new(context: &Context, look_bytes: usize) -> Result<Self> {
        let texture = texture_binding(false, false);
        Ok(Self {
            module: context.shader(WGSL.into())?,
            layout: context.group_layout(&[uniform_binding(false), texture, texture])?,
            look: context.buffer(look_bytes as u64, wgpu::BufferUsages::UNIFORM)?,
            pipelines: HashMap::new(),
        })
    }

    pub fn group(
        &self,
        context: &Context,
        source: &wgpu::TextureView,
        halo: &wgpu::TextureView,
    ) -> Result<wgpu::BindGroup> {
        let [source, halo] = [source, halo].map(BindingResource::TextureView);
        context.group(&self.layout, [self.look.as_entire_binding(), source, halo])
    }

    pub fn pipeline(
        &mut self,
        context: &Context,
        stage: Stage,
        attachments: Attachments,
    ) -> Result<wgpu::RenderPipeline> {
        if let Some(pipeline) = self.pipelines.get(&(stage, attachments)) {
            return Ok(pipeline.clone());
        }
        let mix = BlendComponent {
            src_factor: BlendFactor::Constant,
            dst_factor: BlendFactor::OneMinusConstant,
            operation: wgpu::BlendOperation::Add,
        };
        let blend = (stage == Stage::Grow).then_some(wgpu::BlendState {
            color: mix,
            alpha: mix,
        });
        let wanted = wgpu::RenderPipelineDescriptor {
            label: LABEL,
            layout: None,
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some("cover"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: attachments.depth_state(wgpu::CompareFunction::Always, false),
            multisample: attachments.multisample_state(),
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(match stage {
                    Stage::ShrinkGlow => "shrink_glow",
                    Stage::Shrink => "shrink",
                    Stage::Grow => "grow",
                    Stage::ForDisplay => "for_display",
                    Stage::ForCompositing => "for_compositing",
                }),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    blend,
                    ..attachments.color.into()
                })],
            }),
            multiview_mask: None,
            cache: None,
        };
        let pipeline = context.pipeline(&[&self.layout], wanted)?;
        self.pipelines
            .insert((stage, attachments), pipeline.clone());
        Ok(pipeline)
    }
}

/// A pass with one colour attachment and no depth.
pub(crate) fn color_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: LABEL,
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load,
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    })
}

/// For a pass that covers all that was there.
pub(crate) const OVERWRITE: wgpu::LoadOp<wgpu::Color> =
    wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT);

pub(super) fn cover(
    pass: &mut wgpu::RenderPass<'_>,
    pipeline: &wgpu::RenderPipeline,
    group: &wgpu::BindGroup,
) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass.draw(0..3, 0..1);
}
