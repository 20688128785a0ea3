//! The compute pipelines, and the order that they run in.

use std::iter::successors;
use std::num::NonZero;

use wgpu::BufferBindingType::{Storage, Uniform};
use wgpu::ComputePipeline;
use wgpu::util::DeviceExt;

use super::layout::{BLOCK, CARRY_BYTES, DRAW_BYTES, LEG_BYTES, POINT_BYTES, SWEEP_BYTES};

/// The size of a workgroup that sums nothing.
const LANES: u32 = 64;
/// How many stretches a round of `thin` joins.
const FAN_IN: u32 = 16;
/// The greatest alignment that a device may ask of a uniform.
const ROUND_BYTES: u32 = 256;

/// Each binding's type, and the least bytes that it has. wgpu holds the shaders' types to those.
const BINDINGS: [(wgpu::BufferBindingType, u64); 10] = [
    (Uniform, SWEEP_BYTES),
    (Uniform, 4),
    (Storage { read_only: true }, 4),
    (Storage { read_only: true }, 4),
    (Storage { read_only: false }, POINT_BYTES),
    (Storage { read_only: false }, LEG_BYTES),
    (Storage { read_only: false }, CARRY_BYTES),
    (Storage { read_only: false }, 4),
    (Storage { read_only: false }, 4),
    (Storage { read_only: false }, DRAW_BYTES),
];
/// The one that has the gap between seams, at a dynamic offset for each round.
const ROUND_BINDING: u32 = 1;

/// A module's source: the shared files, and then its own.
macro_rules! source {
    ($($name:literal),+) => {
        concat!(
            include_str!("shaders/data.wgsl"),
            include_str!("shaders/record.wgsl"),
            include_str!("shaders/eye.wgsl"),
            $(include_str!(concat!("shaders/", $name, ".wgsl")),)+
        )
    };
}

pub(super) struct Bindings<'a> {
    pub sweep: &'a wgpu::Buffer,
    pub records: wgpu::BufferBinding<'a>,
    pub counts: wgpu::BufferBinding<'a>,
    /// Points, legs, carries, vertices, indices and draws.
    pub written: [&'a wgpu::Buffer; 6],
}

#[derive(Debug)]
pub(super) struct Passes {
    layout: wgpu::BindGroupLayout,
    rounds: wgpu::Buffer,
    /// Each of these sums within blocks, then sums the blocks, and then uses the sums.
    join: [ComputePipeline; 3],
    course: [ComputePipeline; 3],
    stitch: [ComputePipeline; 3],
    thin: [ComputePipeline; 1],
    mitre: [ComputePipeline; 2],
}

/// The slots between seams, in each round of `thin`.
fn seam_gaps() -> impl Iterator<Item = u32> {
    successors(Some(1_u32), |gap| gap.checked_mul(FAN_IN))
}

fn compile<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    source: &str,
    entry_points: [&str; N],
) -> [ComputePipeline; N] {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("motes strips"),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    entry_points.map(|entry_point| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry_point),
            layout: Some(layout),
            module: &module,
            entry_point: Some(entry_point),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    })
}

impl Passes {
    pub fn new(device: &wgpu::Device) -> Self {
        let entries =
            (0..)
                .zip(BINDINGS)
                .map(|(binding, (ty, bytes))| wgpu::BindGroupLayoutEntry {
                    binding,
                    visibility: wgpu::ShaderStages::COMPUTE,
                    ty: wgpu::BindingType::Buffer {
                        ty,
                        has_dynamic_offset: binding == ROUND_BINDING,
                        min_binding_size: NonZero::new(bytes),
                    },
                    count: None,
                });
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("motes strips"),
            entries: &Vec::from_iter(entries),
        });
        let whole = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("motes strips"),
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
        let rounds = Vec::from_iter(seam_gaps().flat_map(|gap| [gap; ROUND_BYTES as usize / 4]));
        let rounds = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("motes strips"),
            contents: bytemuck::cast_slice(&rounds),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let (join, course) = (source!("scan", "join"), source!("scan", "course"));
        let mitre = source!("midway", "tie", "mitre");
        let stitch = source!("scan", "midway", "joint", "pen", "stitch");
        Self {
            layout,
            rounds,
            join: compile(device, &whole, join, ["gather", "carry", "link"]),
            thin: compile(device, &whole, source!("thin"), ["thin"]),
            course: compile(device, &whole, course, ["count_kept", "carry", "line_up"]),
            mitre: compile(device, &whole, mitre, ["tie", "find_mitres"]),
            stitch: compile(device, &whole, stitch, ["count_needs", "carry", "stitch"]),
        }
    }

    /// Records a sweep over `slots`, in which no strip has more than `longest` points.
    pub fn run(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::ComputePass,
        bindings: Bindings,
        slots: u32,
        longest: u32,
    ) {
        let group = self.bind(device, bindings);
        let mut dispatch = |pipeline, round: u32, [x, y]: [u32; 2]| {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[round * ROUND_BYTES]);
            pass.dispatch_workgroups(x, y, 1);
        };
        let each_slot = [slots / LANES, 1];
        let summing = [[slots / BLOCK, 1], [1, 1], each_slot];
        for (pipeline, size) in self.join.iter().zip(summing) {
            dispatch(pipeline, 0, size);
        }
        for round in 0..seam_gaps().take_while(|&gap| gap < longest).count() {
            dispatch(&self.thin[0], round as u32, each_slot);
        }
        for (pipeline, size) in self.course.iter().zip(summing) {
            dispatch(pipeline, 0, size);
        }
        for pipeline in &self.mitre {
            dispatch(pipeline, 0, [slots / LANES, 2]);
        }
        for (pipeline, size) in self.stitch.iter().zip(summing) {
            dispatch(pipeline, 0, size);
        }
    }

    fn bind(&self, device: &wgpu::Device, bindings: Bindings) -> wgpu::BindGroup {
        let round = wgpu::BufferBinding {
            size: NonZero::new(4),
            ..self.rounds.as_entire_buffer_binding()
        };
        let sweep = wgpu::BufferBinding {
            size: NonZero::new(SWEEP_BYTES),
            ..bindings.sweep.as_entire_buffer_binding()
        };
        let written = bindings.written.map(wgpu::Buffer::as_entire_buffer_binding);
        let buffers = [sweep, round, bindings.records, bindings.counts];
        let entries = (0..).zip(buffers.into_iter().chain(written));
        let entries = entries.map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::Buffer(buffer),
        });
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("motes strips"),
            layout: &self.layout,
            entries: &Vec::from_iter(entries),
        })
    }
}
