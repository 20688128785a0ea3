//! The vertex buffers that the records of CPU batches go into at each frame.

use std::ops::Range;

use crate::bands::Band;
use crate::context::Context;
use crate::error::Result;

/// The most bytes in one buffer, if the device allows as many.
const PAGE_BYTES: u64 = 64 << 20;

/// Where the records of one draw call are.
pub(crate) enum Call {
    /// In a page of the stream.
    Streamed { page: usize, bytes: Range<u64> },
    /// On the device, which alone knows how many there are.
    Indirect {
        records: wgpu::Buffer,
        bytes: Range<u64>,
        arguments: wgpu::Buffer,
        arguments_offset: u64,
    },
    /// The same for the triangles of strips.
    Band(Band),
}

#[derive(Default)]
pub(crate) struct Stream {
    pages: Vec<Page>,
    /// The page that is being filled.
    current: usize,
    page_bytes: usize,
}

#[derive(Default)]
struct Page {
    bytes: Vec<u8>,
    buffer: Option<wgpu::Buffer>,
}

impl Stream {
    pub fn clear(&mut self, context: &Context) {
        self.pages.iter_mut().for_each(|page| page.bytes.clear());
        self.current = 0;
        self.page_bytes = PAGE_BYTES.min(context.limits.max_buffer_size) as usize;
    }

    /// Has `write` add `count` things of `size` bytes, a range at a time, and extends `calls` over
    /// them.
    pub fn append(
        &mut self,
        calls: &mut Vec<Call>,
        count: usize,
        size: usize,
        mut write: impl FnMut(Range<usize>, &mut Vec<u8>),
    ) {
        let mut done = 0;
        while done < count {
            if self.current == self.pages.len() {
                self.pages.push(Page::default());
            }
            let filled = &mut self.pages[self.current].bytes;
            let start = filled.len();
            let room = self.page_bytes.saturating_sub(start) / size;
            if room == 0 && start > 0 {
                self.current += 1;
                continue;
            }
            let taken = room.clamp(1, count - done);
            write(done..done + taken, filled);
            done += taken;
            let (start, end) = (start as u64, filled.len() as u64);
            match calls.last_mut() {
                Some(Call::Streamed { page, bytes }) if *page == self.current => bytes.end = end,
                _ => calls.push(Call::Streamed {
                    page: self.current,
                    bytes: start..end,
                }),
            }
        }
    }

    pub fn upload(&mut self, context: &Context) -> Result<()> {
        for page in self.pages.iter_mut().filter(|page| !page.bytes.is_empty()) {
            let needed = page.bytes.len();
            let buffer = match page.buffer.take() {
                Some(buffer) if buffer.size() >= needed as u64 => buffer,
                _ => {
                    let size = needed.next_power_of_two().min(self.page_bytes).max(needed);
                    context.buffer(size as u64, wgpu::BufferUsages::VERTEX)?
                }
            };
            context.write(page.buffer.insert(buffer), &page.bytes)?;
        }
        Ok(())
    }

    /// Some bytes of a page, once it is uploaded.
    pub fn slice(&self, page: usize, bytes: Range<u64>) -> Option<wgpu::BufferSlice<'_>> {
        Some(self.pages[page].buffer.as_ref()?.slice(bytes))
    }
}
