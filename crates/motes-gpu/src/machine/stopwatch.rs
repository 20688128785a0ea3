//! Times on the device, from timestamp queries.

use super::download::Landing;
use crate::{Gpu, GpuError, Result};

/// Times compute passes of one submission.
pub(super) struct Stopwatch {
    queries: wgpu::QuerySet,
    laps: u32,
}

impl Stopwatch {
    pub fn new(gpu: &Gpu, laps: usize) -> Self {
        let queries = gpu.device().create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2 * laps as u32,
        });
        let laps = laps as u32;
        Self { queries, laps }
    }

    /// What a pass needs in order to mark the start of a lap, its end, or both.
    pub fn marks(
        &self,
        lap: usize,
        starts: bool,
        ends: bool,
    ) -> wgpu::ComputePassTimestampWrites<'_> {
        let first = 2 * lap as u32;
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: starts.then_some(first),
            end_of_pass_write_index: ends.then_some(first + 1),
        }
    }

    /// The nanoseconds of each lap, once all have been submitted.
    pub fn read(self, gpu: &Gpu, landing: &mut Landing) -> Result<Vec<f64>> {
        let size = 16 * u64::from(self.laps);
        let words = landing.fetch(gpu, size, |encoder| {
            let resolved = gpu.device().create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            });
            encoder.resolve_query_set(&self.queries, 0..2 * self.laps, &resolved, 0);
            (resolved, 0)
        })?;
        let laps: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&words);
        let period = f64::from(gpu.queue().get_timestamp_period());
        let time = |[start, end]: [u64; 2]| end.saturating_sub(start) as f64 * period;
        Ok(laps.into_iter().map(time).collect())
    }
}

/// The nanoseconds that each of `runs` plain copies between buffers takes, if it loads and stores
/// `bytes` in all. The device must have timestamp queries.
///
/// # Errors
/// If the device fails.
pub fn time_copies(gpu: &Gpu, bytes: u64, runs: usize) -> Result<Vec<f64>, GpuError> {
    let (device, total) = (gpu.device(), (bytes / 2).next_multiple_of(4).max(4));
    let size = total.min(device.limits().max_buffer_size & !3);
    let stopwatch = gpu.guard(|| {
        let [source, sink] = [(); 2].map(|()| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage: wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        let stopwatch = Stopwatch::new(gpu, runs);
        let mut encoder = device.create_command_encoder(&Default::default());
        // This touches every page of both.
        encoder.copy_buffer_to_buffer(&source, 0, &sink, 0, size);
        for lap in 0..runs {
            let mark = |encoder: &mut wgpu::CommandEncoder, starts: bool| {
                encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                    label: None,
                    timestamp_writes: Some(stopwatch.marks(lap, starts, !starts)),
                });
            };
            mark(&mut encoder, true);
            for done in (0..total).step_by(size as usize) {
                encoder.copy_buffer_to_buffer(&source, 0, &sink, 0, size.min(total - done));
            }
            mark(&mut encoder, false);
        }
        gpu.queue().submit([encoder.finish()]);
        stopwatch
    })?;
    stopwatch.read(gpu, &mut Landing::default())
}
