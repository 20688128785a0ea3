//! One space of words on the device, shared out in blocks.
//!
//! It lies in *banks*, each a buffer that fits one binding. Addresses hold as it grows.

use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, channel};

use range_alloc::RangeAllocator;

use crate::{Gpu, GpuError, Result};

/// The words that a heap starts with.
const LEAST: u64 = 1 << 14;

/// Words of a [`Heap`], which go back to it when this is dropped. Work that was recorded before then
/// may still use them, since the device runs it before any that their next owner records.
pub struct Block {
    words: Range<u32>,
    freed: Sender<Range<u32>>,
}

impl Block {
    pub fn start(&self) -> u32 {
        self.words.start
    }

    pub fn words(&self) -> Range<u32> {
        self.words.clone()
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // It fails only if the heap has gone first.
        _ = self.freed.send(self.words());
    }
}

pub struct Heap {
    pub banks: Vec<wgpu::Buffer>,
    gpu: Gpu,
    allocator: RangeAllocator<u32>,
    freed: (Sender<Range<u32>>, Receiver<Range<u32>>),
    most_words: u64,
}

impl Heap {
    pub fn new(gpu: &Gpu, most_bytes: u64) -> Self {
        let layouts = gpu.layouts();
        let bindable = layouts.most_banks() as u64 * u64::from(layouts.bank_words());
        Self {
            banks: Vec::new(),
            gpu: gpu.clone(),
            allocator: RangeAllocator::new(0..0),
            freed: channel(),
            most_words: bindable.min(most_bytes / 4).min(u32::MAX.into()),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.banks.iter().map(wgpu::Buffer::size).sum()
    }

    /// At least `words` words, which hold anything.
    pub fn allocate(&mut self, words: u64) -> Result<Block> {
        (self.freed.1.try_iter()).for_each(|range| self.allocator.free_range(range));
        let words = words.max(1).next_multiple_of(8);
        loop {
            let length = i32::try_from(words).map_err(|_| self.too_small(words))?;
            if let Ok(words) = self.allocator.allocate_range(length.cast_unsigned()) {
                let freed = self.freed.0.clone();
                return Ok(Block { words, freed });
            }
            let used = self.allocator.allocated_ranges().last();
            self.grow(used.map_or(0, |last| u64::from(last.end)) + words)?;
        }
    }

    /// The parts of `words` that lie in each bank: the bank, and their bytes in it.
    pub fn pieces(&self, words: Range<u32>) -> impl Iterator<Item = (usize, Range<u64>)> + use<> {
        let size = 4 * u64::from(self.gpu.layouts().bank_words());
        let [start, end] = [words.start, words.end].map(|word| 4 * u64::from(word));
        (start / size..end.div_ceil(size)).map(move |bank| {
            let first = bank * size;
            let bytes = start.max(first) - first..end.min(first + size) - first;
            (bank as usize, bytes)
        })
    }

    fn too_small(&self, words: u64) -> GpuError {
        let [needed, most] = [words, self.most_words].map(|words| words as f64 * 4e-6);
        GpuError::OutOfMemory(format!(
            "an effect needs at least {needed:.1} MB, and may have {most:.1} MB"
        ))
    }

    fn grow(&mut self, needed: u64) -> Result<()> {
        if needed > self.most_words {
            return Err(self.too_small(needed));
        }
        let ample = (needed + needed / 4).max(LEAST).min(self.most_words) as u32;
        let (device, mut banks) = (self.gpu.device(), self.banks.clone());
        self.gpu.guard(|| {
            let mut encoder = device.create_command_encoder(&Default::default());
            for (index, bytes) in self.pieces(0..ample) {
                if banks.get(index).is_some_and(|old| old.size() == bytes.end) {
                    continue;
                }
                use wgpu::BufferUsages as Usage;
                let bank = device.create_buffer(&wgpu::BufferDescriptor {
                    label: Some("motes heap"),
                    size: bytes.end,
                    usage: Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST,
                    mapped_at_creation: false,
                });
                // Only the last bank can be short.
                if let Some(old) = banks.pop_if(|_| index < self.banks.len()) {
                    encoder.copy_buffer_to_buffer(&old, 0, &bank, 0, old.size());
                }
                banks.push(bank);
            }
            self.gpu.queue().submit([encoder.finish()]);
        })?;
        self.banks = banks;
        self.allocator.grow_to(ample);
        Ok(())
    }
}
