//! What each dispatch is told: a `Task` of the shaders, in one buffer with those of the others.

use std::num::NonZero;
use std::slice;

use super::Jobs;
use crate::{Gpu, GpuError, Result};

/// The words of a task's `spacer`, which what it is given is padded to a multiple of.
const SPACER: usize = 4;

#[derive(Default)]
pub(super) struct Tasks {
    /// The tasks since the last submission, end to end.
    words: Vec<u32>,
    /// The bytes that are bound for each task, which are enough for the longest so far.
    window: u64,
    buffer: Option<wgpu::Buffer>,
    /// The last group, with its window and its buffers.
    group: Option<((u64, Vec<wgpu::Buffer>), wgpu::BindGroup)>,
}

impl Tasks {
    pub fn words(&self) -> usize {
        self.words.len()
    }

    /// Adds one, and gives its offset in bytes. `given` has all the words of the shader's `Given`.
    pub fn add(&mut self, gpu: &Gpu, jobs: &Jobs, given: &[u32]) -> Result<u32> {
        let stride = jobs.records.len() / jobs.len();
        let sizes = [jobs.len() as u32, jobs.tiles(), stride as u32];
        let rest = [&sizes[..], &jobs.firsts, &jobs.records, &jobs.cargo];
        let head = given.len().max(1).next_multiple_of(SPACER) + SPACER;
        let words = head + rest.map(<[_]>::len).iter().sum::<usize>();
        if jobs.lanes() > u32::MAX.into() || words > gpu.layouts().bank_words() as usize / 2 {
            let cause = "a pass has too many instances or particles for one dispatch";
            return Err(GpuError::OutOfMemory(cause.into()));
        }
        self.window = self.window.max(4 * words.next_power_of_two() as u64);

        let start = self
            .words
            .len()
            .next_multiple_of(gpu.layouts().task_alignment);
        self.words.resize(start, 0);
        self.words.extend(given);
        self.words.resize(start + head, 0);
        rest.into_iter().for_each(|part| self.words.extend(part));
        Ok(4 * start as u32)
    }

    /// Sends them ahead of the next submission. Gives the group that binds them and the heap in it.
    pub fn send(&mut self, gpu: &Gpu, banks: &[wgpu::Buffer]) -> wgpu::BindGroup {
        let (device, bytes) = (
            gpu.device(),
            size_of_val(&self.words[..]) as u64 + self.window,
        );
        self.buffer.take_if(|buffer| buffer.size() < bytes);
        let buffer = self.buffer.get_or_insert_with(|| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("motes tasks"),
                size: bytes.next_power_of_two(),
                usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        (gpu.queue()).write_buffer(buffer, 0, bytemuck::cast_slice(&self.words));
        self.words.clear();

        let bound = (self.window, [slice::from_ref(buffer), banks].concat());
        self.group.take_if(|(before, _)| *before != bound);
        let (_, group) = self.group.get_or_insert_with(|| {
            let entries = (0..).zip(&bound.1).map(|(binding, buffer)| {
                let (offset, size) = (0, NonZero::new(self.window).filter(|_| binding == 0));
                let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                    buffer,
                    offset,
                    size,
                });
                wgpu::BindGroupEntry { binding, resource }
            });
            let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("motes"),
                layout: gpu.layouts().heap(banks.len()),
                entries: &Vec::from_iter(entries),
            });
            (bound, group)
        });
        group.clone()
    }
}
