//! The host's own scene, which knows nothing of particles.

use bytemuck::{Pod, Zeroable, cast_slice};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

pub const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

pub const LIGHT_DIRECTION: [f32; 3] = [0.6, 0.7, 0.35];
pub const LIGHT: [f32; 3] = [0.6, 0.55, 0.5];
pub const AMBIENT: [f32; 3] = [0.08, 0.1, 0.16];

/// In metres, with a linear colour.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    pub center: [f32; 3],
    pub size: [f32; 3],
    color: [f32; 3],
}

pub const BLOCKS: [Block; 5] = [
    block([0.0, -0.25, 0.0], [9.0, 0.5, 8.0], [0.12, 0.12, 0.13]),
    block([-0.1, 0.5, 0.5], [1.2, 1.0, 1.2], [0.45, 0.2, 0.12]),
    block([1.0, 0.2, 0.7], [1.0, 0.4, 1.6], [0.4, 0.33, 0.22]),
    block([-1.8, 1.4, 0.5], [0.5, 2.8, 0.5], [0.3, 0.33, 0.38]),
    block([1.9, 0.25, -1.2], [0.8, 0.5, 0.8], [0.3, 0.33, 0.38]),
];

const fn block(center: [f32; 3], size: [f32; 3], color: [f32; 3]) -> Block {
    Block {
        center,
        size,
        color,
    }
}

pub struct Blocks {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    instances: wgpu::Buffer,
}

impl Blocks {
    /// `view_projection` has reversed z.
    pub fn new(device: &wgpu::Device, view_projection: [[f32; 4]; 4]) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("blocks.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("blocks"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Block>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3],
                })],
            },
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Greater),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: SAMPLES,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(COLOR_FORMAT.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let buffer = |contents, usage| {
            device.create_buffer_init(&BufferInitDescriptor {
                label: Some("blocks"),
                contents,
                usage,
            })
        };
        let lights = [LIGHT_DIRECTION, LIGHT, AMBIENT].map(|[x, y, z]| [x, y, z, 0.0]);
        let scene = [&view_projection[..], &lights].concat();
        let scene = buffer(cast_slice(&scene), wgpu::BufferUsages::UNIFORM);
        Self {
            group: device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("blocks"),
                layout: &pipeline.get_bind_group_layout(0),
                entries: &[wgpu::BindGroupEntry {
                    binding: 0,
                    resource: scene.as_entire_binding(),
                }],
            }),
            instances: buffer(cast_slice(&BLOCKS), wgpu::BufferUsages::VERTEX),
            pipeline,
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        pass.draw(0..36, 0..BLOCKS.len() as u32);
    }
}
