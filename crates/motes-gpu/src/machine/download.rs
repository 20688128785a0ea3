//! Words on their way to the host.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};

use crate::safety::wait_until_mapped;
use crate::{Gpu, GpuError, Result};

/// How many buffers are kept for later downloads, and the bytes of the largest.
const SPARE_BUFFERS: usize = 16;
const SPARE_BYTES: u64 = 1 << 22;

/// A part of a download.
#[derive(Clone)]
pub(super) struct Piece {
    pub buffer: wgpu::Buffer,
    pub bytes: u64,
    pub submission: Arc<OnceLock<wgpu::SubmissionIndex>>,
    /// Says whether it could be mapped.
    mapped: Sender<bool>,
}

impl Piece {
    /// Has it mapped once the device has run `encoder`.
    pub fn map_after(&self, encoder: &wgpu::CommandEncoder) {
        let mapped = self.mapped.clone();
        let note = move |result: Result<(), _>| _ = mapped.send(result.is_ok());
        encoder.map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, ..self.bytes, note);
    }
}

/// Words that the device has been asked for.
#[must_use]
#[derive(Default)]
pub struct Download(Vec<(Piece, Receiver<bool>)>);

/// The buffers that the host can map.
#[derive(Default)]
pub(super) struct Landing {
    spare: Vec<wgpu::Buffer>,
}

impl Landing {
    /// Adds a piece to `download`, to be copied to.
    pub fn piece(&mut self, gpu: &Gpu, download: &mut Download, bytes: u64) -> Result<Piece> {
        let buffer = match self.spare.iter().position(|spare| spare.size() >= bytes) {
            Some(index) => self.spare.remove(index),
            None => gpu.guard(|| {
                gpu.device().create_buffer(&wgpu::BufferDescriptor {
                    label: Some("motes download"),
                    size: bytes.next_power_of_two().min(bytes.max(SPARE_BYTES)),
                    usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                    mapped_at_creation: false,
                })
            })?,
        };
        let (mapped, is_mapped) = channel();
        let piece = Piece {
            buffer,
            bytes,
            submission: Arc::default(),
            mapped,
        };
        download.0.push((piece.clone(), is_mapped));
        Ok(piece)
    }

    /// Waits for the words in some bytes of a buffer. `fill` gives that and their start, and may
    /// first record what fills it.
    pub fn fetch(
        &mut self,
        gpu: &Gpu,
        bytes: u64,
        fill: impl FnOnce(&mut wgpu::CommandEncoder) -> (wgpu::Buffer, u64),
    ) -> Result<Vec<u32>> {
        let mut download = Download::default();
        let piece = self.piece(gpu, &mut download, bytes)?;
        gpu.guard(|| {
            let mut encoder = gpu.device().create_command_encoder(&Default::default());
            let (buffer, start) = fill(&mut encoder);
            encoder.copy_buffer_to_buffer(&buffer, start, &piece.buffer, 0, bytes);
            piece.map_after(&encoder);
            gpu.queue().submit([encoder.finish()]);
        })?;
        self.receive(gpu, download)
    }

    /// The words of a download that has been submitted. It waits if they are not there yet.
    pub fn receive(&mut self, gpu: &Gpu, download: Download) -> Result<Vec<u32>> {
        let mut words = Vec::new();
        for (piece, is_mapped) in download.0 {
            wait_until_mapped(gpu.device(), piece.submission.get().cloned(), &is_mapped)?;
            let view =
                (piece.buffer.get_mapped_range(..piece.bytes)).map_err(|_| GpuError::Lost)?;
            words.extend_from_slice(bytemuck::cast_slice(&view));
            drop(view);
            gpu.guard(|| piece.buffer.unmap())?;
            if piece.buffer.size() <= SPARE_BYTES {
                self.spare.push(piece.buffer);
            }
        }
        self.spare
            .drain(..self.spare.len().saturating_sub(SPARE_BUFFERS));
        Ok(words)
    }
}
