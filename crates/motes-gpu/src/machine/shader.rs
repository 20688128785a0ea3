//! A compute shader over the heap.

use std::sync::OnceLock;

use super::layouts::MOST_BANKS;
use crate::{Gpu, Result};

/// How a shader's threads are given out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    /// A workgroup for each tile of each job.
    Tiles,
    /// A thread for each job.
    Jobs,
    /// One workgroup for all.
    Once,
}

/// What a shader reaches, apart from its task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Heap,
    /// The heap, with changes that any number of lanes may make to one word.
    AtomicHeap,
    /// The heap, and a renderer's buffer.
    Outside,
}

pub struct Shader {
    pub spread: Spread,
    name: String,
    access: Access,
    source: String,
    /// For each number of banks, from 1.
    pipelines: [OnceLock<wgpu::ComputePipeline>; MOST_BANKS],
}

impl Shader {
    /// `parts` follow `common.wgsl` and the heap.
    pub fn new(name: String, spread: Spread, access: Access, parts: &[&str]) -> Self {
        Self {
            spread,
            name,
            access,
            source: [include_str!("../shaders/common.wgsl"), &parts.join("\n")].concat(),
            pipelines: Default::default(),
        }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.source == other.source
    }

    /// Its pipeline for a heap with this many banks, which is compiled when first asked for.
    pub fn pipeline(&self, gpu: &Gpu, banks: usize) -> Result<wgpu::ComputePipeline> {
        let known = &self.pipelines[banks - 1];
        if let Some(pipeline) = known.get() {
            return Ok(pipeline.clone());
        }
        let pipeline = gpu.guard(|| self.compile(gpu, banks))?;
        Ok(known.get_or_init(|| pipeline).clone())
    }

    fn compile(&self, gpu: &Gpu, banks: usize) -> wgpu::ComputePipeline {
        let (device, layouts, label) = (gpu.device(), gpu.layouts(), Some(&*self.name));
        let source = layouts.heap_source(banks, self.access == Access::AtomicHeap) + &self.source;
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let groups = [Some(layouts.heap(banks)), Some(&layouts.outside)];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups[..1 + usize::from(self.access == Access::Outside)],
            immediate_size: 0,
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    }
}
