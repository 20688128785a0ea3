//! The buffers that tell dispatches what to do, bound together with the heap.

use std::num::NonZero;

use super::layouts::TASK_BYTES;
use crate::Gpu;

#[derive(Default)]
pub(super) struct Bindings {
    tasks: Option<wgpu::Buffer>,
    notes: Option<wgpu::Buffer>,
    /// The last group, with the buffers that it binds.
    group: Option<(Vec<wgpu::Buffer>, wgpu::BindGroup)>,
}

impl Bindings {
    /// Sends `tasks` and `notes` ahead of the next submission, and gives the group to bind in it.
    pub fn send(
        &mut self,
        gpu: &Gpu,
        tasks: &[u32],
        notes: &[u32],
        banks: &[wgpu::Buffer],
    ) -> wgpu::BindGroup {
        let tasks = fill(gpu, &mut self.tasks, wgpu::BufferUsages::UNIFORM, tasks);
        let notes = fill(gpu, &mut self.notes, wgpu::BufferUsages::STORAGE, notes);
        let buffers = [&[tasks, notes], banks].concat();
        self.group.take_if(|(bound, _)| *bound != buffers);
        let (_, group) = self.group.get_or_insert_with(|| {
            let entries = (0..).zip(&buffers).map(|(binding, buffer)| {
                let size = NonZero::new(TASK_BYTES as u64).filter(|_| binding == 0);
                let offset = 0;
                let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                    buffer,
                    offset,
                    size,
                });
                wgpu::BindGroupEntry { binding, resource }
            });
            let group = gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("motes"),
                layout: gpu.layouts().heap(banks.len()),
                entries: &Vec::from_iter(entries),
            });
            (buffers, group)
        });
        group.clone()
    }
}

/// Writes `words` to `kept`, or to a larger buffer that takes its place.
fn fill(
    gpu: &Gpu,
    kept: &mut Option<wgpu::Buffer>,
    usage: wgpu::BufferUsages,
    words: &[u32],
) -> wgpu::Buffer {
    let bytes = size_of_val(words).max(TASK_BYTES) as u64;
    kept.take_if(|buffer| buffer.size() < bytes);
    let buffer = kept.get_or_insert_with(|| {
        gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("motes notes"),
            size: bytes.next_power_of_two(),
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    });
    (gpu.queue()).write_buffer(buffer, 0, bytemuck::cast_slice(words));
    buffer.clone()
}
