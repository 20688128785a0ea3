//! The shaders that draw particles, and a pipeline for each way in which they are used.

use std::collections::HashMap;

use motes_core::Factor;
use wgpu::{BlendComponent, BlendFactor, BlendState, ColorWrites, CompareFunction};

use crate::bindings::Layouts;
use crate::context::{Context, LABEL};
use crate::error::{Result, within_limit};
use crate::material::ValueSlots;
use crate::mesh::MeshBuffers;
use crate::records::{Kind, RecordLayout};
use crate::style::Blending;
use crate::target::Attachments;

/// What follows `library` when there is no material.
pub(crate) const PLAIN: &str = concat!(
    include_str!("shaders/varyings.wgsl"),
    include_str!("shaders/plain.wgsl")
);

/// All the WGSL that does not depend on the material.
pub(crate) fn library(scene_is_multisampled: bool) -> String {
    let scene_depth = match scene_is_multisampled {
        true => include_str!("shaders/scene_depth_multisampled.wgsl"),
        false => include_str!("shaders/scene_depth.wgsl"),
    };
    [
        include_str!("shaders/bindings.wgsl"),
        scene_depth,
        include_str!("shaders/srgb.wgsl"),
        include_str!("shaders/sheet.wgsl"),
        include_str!("shaders/paint.wgsl"),
        include_str!("shaders/sprites.wgsl"),
        include_str!("shaders/triangles.wgsl"),
    ]
    .concat()
}

/// All that a pipeline depends on, besides its material.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub records: RecordLayout,
    pub values: ValueSlots,
    pub attachments: Attachments,
    pub blending: Blending,
    pub writes_depth: bool,
    pub reversed_z: bool,
    pub scene_is_multisampled: bool,
}

/// The pipelines of one material, or of none.
pub(crate) struct Pipelines {
    /// What goes before the library.
    wgsl: String,
    /// The layout of the material's textures, if it has any.
    pub textures: Option<wgpu::BindGroupLayout>,
    color_writes: ColorWrites,
    /// For a scene depth of one sample, and of several.
    modules: [Option<wgpu::ShaderModule>; 2],
    made: HashMap<Key, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(
        wgsl: String,
        textures: Option<wgpu::BindGroupLayout>,
        color_writes: ColorWrites,
    ) -> Self {
        Self {
            wgsl,
            textures,
            color_writes,
            modules: Default::default(),
            made: HashMap::new(),
        }
    }

    pub fn module(&mut self, context: &Context, multisampled: bool) -> Result<wgpu::ShaderModule> {
        let slot = &mut self.modules[usize::from(multisampled)];
        let module = match slot.take() {
            Some(module) => module,
            None => context.shader(self.wgsl.clone() + &library(multisampled))?,
        };
        Ok(slot.insert(module).clone())
    }

    pub fn get(
        &mut self,
        context: &Context,
        layouts: &Layouts,
        mut key: Key,
    ) -> Result<wgpu::RenderPipeline> {
        if key.records.kind == Kind::Points {
            key.records.kind = Kind::Sprites;
        }
        if let Some(pipeline) = self.made.get(&key) {
            return Ok(pipeline.clone());
        }
        let pipeline = self.make(context, layouts, &key)?;
        self.made.insert(key, pipeline.clone());
        Ok(pipeline)
    }

    fn make(
        &mut self,
        context: &Context,
        layouts: &Layouts,
        key: &Key,
    ) -> Result<wgpu::RenderPipeline> {
        use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};
        use wgpu::VertexStepMode::{Instance, Vertex};
        let (vertex, fragment, topology, step_mode) = match key.records.kind {
            Kind::Strips => ("strip_vertex", "strip_fragment", TriangleList, Vertex),
            Kind::Meshes => ("mesh_vertex", "mesh_fragment", TriangleList, Instance),
            _ => ("sprite_vertex", "sprite_fragment", TriangleStrip, Instance),
        };
        let array_stride = key.records.stride() as u64;
        let limit = context.limits.max_vertex_buffer_array_stride;
        within_limit("a particle with its values, in bytes,", array_stride, limit)?;
        let mut attributes = key.records.attributes();
        attributes.extend(key.values.attributes(key.records.values_offset()));
        let mut buffers = vec![Some(wgpu::VertexBufferLayout {
            array_stride,
            step_mode,
            attributes: &attributes,
        })];
        if key.records.kind == Kind::Meshes {
            buffers.push(Some(MeshBuffers::LAYOUT));
        }
        let compare = match key.reversed_z {
            true => CompareFunction::GreaterEqual,
            false => CompareFunction::LessEqual,
        };
        let module = &self.module(context, key.scene_is_multisampled)?;
        let wanted = wgpu::RenderPipelineDescriptor {
            label: LABEL,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology,
                ..Default::default()
            },
            depth_stencil: key.attachments.depth_state(compare, key.writes_depth),
            multisample: key.attachments.multisample_state(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format: key.attachments.color,
                    blend: Some(blend_state(key.blending)),
                    write_mask: self.color_writes,
                })],
            }),
            multiview_mask: None,
            cache: None,
        };
        let view = &layouts.views[usize::from(key.scene_is_multisampled)];
        let groups = [view, &layouts.sheet].into_iter().chain(&self.textures);
        context.pipeline(&Vec::from_iter(groups), wanted)
    }
}

fn blend_state(blending: Blending) -> BlendState {
    let sum = |[src_factor, dst_factor]: [BlendFactor; 2]| BlendComponent {
        src_factor,
        dst_factor,
        operation: wgpu::BlendOperation::Add,
    };
    match blending {
        Blending::Over => BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        Blending::Multiply => BlendState {
            color: sum([BlendFactor::Dst, BlendFactor::Zero]),
            ..BlendState::PREMULTIPLIED_ALPHA_BLENDING
        },
        Blending::ByColors(factors) => BlendState {
            color: sum(factors.map(blend_factor)),
            alpha: sum([BlendFactor::Zero, BlendFactor::One]),
        },
    }
}

fn blend_factor(factor: Factor) -> BlendFactor {
    match factor {
        Factor::Zero => BlendFactor::Zero,
        Factor::SourceColor => BlendFactor::Src,
        Factor::OneMinusSourceColor => BlendFactor::OneMinusSrc,
        Factor::SourceAlpha => BlendFactor::SrcAlpha,
        Factor::OneMinusSourceAlpha => BlendFactor::OneMinusSrcAlpha,
        Factor::DestinationColor => BlendFactor::Dst,
        Factor::OneMinusDestinationColor => BlendFactor::OneMinusDst,
        _ => BlendFactor::One,
    }
}
