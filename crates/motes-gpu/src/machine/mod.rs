//! Records work on a heap, and submits it.
//!
//! Nothing is encoded until then, so the heap may grow, and gain banks, while work is recorded.

mod download;
mod heap;
mod jobs;
mod layouts;
mod shader;
mod stopwatch;
mod tasks;

use std::mem;
use std::ops::Range;
use std::sync::Arc;

pub use download::Download;
pub use heap::Block;
pub use jobs::{Jobs, TILE};
pub use layouts::Layouts;
pub use shader::{Access, Shader, Spread};
pub use stopwatch::time_copies;

use crate::tools::Tool;
use crate::{Gpu, GpuSettings, Meter, PassCost, Result};
use download::{Landing, Piece};
use heap::Heap;
use stopwatch::Stopwatch;
use tasks::Tasks;

/// `NONE` in shaders: no address, or no limit.
pub const NONE: u32 = u32::MAX;

/// Work is submitted once it has this many words of tasks, or this many stints.
const MOST_WORDS: usize = 1 << 21;
const MOST_STINTS: usize = 1024;

struct Dispatch {
    shader: Arc<Shader>,
    groups: u32,
    task_offset: u32,
    outside: Option<wgpu::BindGroup>,
}

/// Dispatches that share a compute pass, and the copies to the host that follow them.
#[derive(Default)]
struct Stint {
    dispatches: Vec<Dispatch>,
    downloads: Vec<(usize, u64, Piece)>,
    /// For a meter: what it does, and the bytes that it moves.
    name: String,
    bytes: u64,
}

pub struct Machine {
    gpu: Gpu,
    heap: Heap,
    stints: Vec<Stint>,
    tasks: Tasks,
    landing: Landing,
    meter: Option<Meter>,
    pass_name: String,
}

impl Machine {
    pub fn new(gpu: &Gpu, settings: &GpuSettings) -> Self {
        Self {
            gpu: gpu.clone(),
            heap: Heap::new(gpu, settings.memory_limit),
            stints: Vec::new(),
            tasks: Tasks::default(),
            landing: Landing::default(),
            meter: settings.meter.clone(),
            pass_name: String::new(),
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn bytes(&self) -> u64 {
        self.heap.bytes()
    }

    pub fn allocate(&mut self, words: u64) -> Result<Block> {
        self.heap.allocate(words)
    }

    fn is_timing(&self) -> bool {
        self.meter.as_ref().is_some_and(Meter::is_timing)
    }

    /// Tells a meter what the work from here on is for.
    pub fn begin_pass(&mut self, name: impl FnOnce() -> String) {
        if self.is_timing() {
            self.pass_name = name();
        }
    }

    /// Tells a meter that this many lanes will each load or store this many words.
    pub fn count_traffic(&mut self, lanes: u64, words: usize) {
        self.stint().bytes += 4 * lanes * words as u64;
    }

    /// Runs one of the shaders that all effects share. `given` are the words of its `Given`.
    pub fn run(&mut self, tool: Tool, jobs: &Jobs, given: &[u32]) -> Result<()> {
        self.dispatch(&self.gpu.tools().get(tool), jobs, given, None)
    }

    /// Runs any shader, with a renderer's buffer if it takes one.
    pub fn dispatch(
        &mut self,
        shader: &Arc<Shader>,
        jobs: &Jobs,
        given: &[u32],
        outside: Option<&wgpu::BindGroup>,
    ) -> Result<()> {
        if jobs.len() == 0 {
            return Ok(());
        }
        let task_offset = self.tasks.add(&self.gpu, jobs, given)?;
        self.stint().dispatches.push(Dispatch {
            groups: match shader.spread {
                Spread::Tiles => jobs.tiles(),
                Spread::Jobs => (jobs.len() as u32).div_ceil(TILE),
                Spread::Once => 1,
            },
            shader: shader.clone(),
            task_offset,
            outside: outside.cloned(),
        });
        match self.tasks.words() >= MOST_WORDS || self.stints.len() >= MOST_STINTS {
            true => self.submit(),
            false => Ok(()),
        }
    }

    /// Writes each run of words at its address. No two may overlap.
    pub fn put<'a>(&mut self, runs: impl IntoIterator<Item = (u32, &'a [u32])>) -> Result<()> {
        let most = MOST_WORDS.min(self.gpu.layouts().bank_words() as usize / 16);
        let mut jobs = Jobs::new();
        for (address, words) in runs {
            for (address, words) in (address..).step_by(most).zip(words.chunks(most)) {
                let count = words.len() as u32;
                jobs.push(count, [address, jobs.cargo.len() as u32, count]);
                jobs.cargo.extend(words);
                if jobs.cargo.len() >= most {
                    self.run(Tool::Put, &mem::replace(&mut jobs, Jobs::new()), &[])?;
                }
            }
        }
        self.run(Tool::Put, &jobs, &[])
    }

    /// Asks for these words, as the work so far leaves them.
    pub fn download(&mut self, words: Range<u32>) -> Result<Download> {
        let mut download = Download::default();
        for (bank, bytes) in self.heap.pieces(words) {
            let piece = self
                .landing
                .piece(&self.gpu, &mut download, bytes.end - bytes.start)?;
            self.note_download(piece.bytes);
            if self.stints.is_empty() {
                self.stint();
            }
            let last = self.stints.len() - 1;
            (self.stints[last].downloads).push((bank, bytes.start, piece));
        }
        Ok(download)
    }

    /// The words of a download. It waits if they are not there yet.
    pub fn receive(&mut self, download: Download) -> Result<Vec<u32>> {
        self.submit()?;
        self.landing.receive(&self.gpu, download)
    }

    /// These words, as the work so far leaves them. It waits for all of that.
    pub fn read(&mut self, words: Range<u32>) -> Result<Vec<u32>> {
        let download = self.download(words)?;
        self.receive(download)
    }

    /// The words in some bytes of a buffer outside the heap. It waits for them.
    pub fn read_buffer(
        &mut self,
        buffer: &wgpu::Buffer,
        start: u64,
        bytes: u64,
    ) -> Result<Vec<u32>> {
        if bytes == 0 {
            return Ok(Vec::new());
        }
        self.note_download(bytes);
        (self.landing).fetch(&self.gpu, bytes, |_| (buffer.clone(), start))
    }

    /// Gives the device all that has been recorded.
    pub fn submit(&mut self) -> Result<()> {
        let stints = mem::take(&mut self.stints);
        if stints.is_empty() {
            return Ok(());
        }
        let (gpu, is_timing) = (self.gpu.clone(), self.is_timing());
        let stopwatch = gpu.guard(|| {
            let stopwatch = is_timing.then(|| Stopwatch::new(&gpu, stints.len()));
            let commands = self.encode(&stints, stopwatch.as_ref())?;
            let submission = gpu.queue().submit([commands]);
            for (_, _, piece) in stints.iter().flat_map(|stint| &stint.downloads) {
                _ = piece.submission.set(submission.clone());
            }
            Ok(stopwatch)
        })??;

        let times = stopwatch.map(|stopwatch| stopwatch.read(&gpu, &mut self.landing));
        let times = times.transpose()?.unwrap_or_default();
        if let Some(meter) = &self.meter {
            meter.note(|reading| {
                let dispatches = stints.iter().map(|stint| stint.dispatches.len() as u64);
                reading.dispatches += dispatches.sum::<u64>();
                for (Stint { name, bytes, .. }, nanoseconds) in stints.into_iter().zip(times) {
                    reading.passes.push(PassCost {
                        name,
                        nanoseconds,
                        bytes,
                    });
                }
            });
        }
        Ok(())
    }

    fn encode(
        &mut self,
        stints: &[Stint],
        stopwatch: Option<&Stopwatch>,
    ) -> Result<wgpu::CommandBuffer> {
        let (device, banks) = (self.gpu.device(), &self.heap.banks);
        let group = self.tasks.send(&self.gpu, banks);
        let widest = device.limits().max_compute_workgroups_per_dimension;
        let mut encoder = device.create_command_encoder(&Default::default());
        for (lap, stint) in stints.iter().enumerate() {
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some("motes"),
                timestamp_writes: stopwatch.map(|stopwatch| stopwatch.marks(lap, true, true)),
            });
            for dispatch in &stint.dispatches {
                pass.set_pipeline(&dispatch.shader.pipeline(&self.gpu, banks.len())?);
                pass.set_bind_group(0, &group, &[dispatch.task_offset]);
                if let Some(outside) = &dispatch.outside {
                    pass.set_bind_group(1, outside, &[]);
                }
                let rows = dispatch.groups.div_ceil(widest);
                pass.dispatch_workgroups(dispatch.groups.div_ceil(rows), rows, 1);
            }
            drop(pass);
            for (bank, start, piece) in &stint.downloads {
                encoder.copy_buffer_to_buffer(&banks[*bank], *start, &piece.buffer, 0, piece.bytes);
                piece.map_after(&encoder);
            }
        }
        Ok(encoder.finish())
    }

    fn note_download(&self, bytes: u64) {
        if let Some(meter) = &self.meter {
            meter.note(|reading| reading.bytes_read_back += bytes);
        }
    }

    /// The stint that takes further dispatches.
    fn stint(&mut self) -> &mut Stint {
        let is_open = |stint: &Stint| stint.downloads.is_empty() && stint.name == self.pass_name;
        if !self.stints.last().is_some_and(is_open) {
            self.stints.push(Stint {
                name: self.pass_name.clone(),
                ..Stint::default()
            });
        }
        let last = self.stints.len() - 1;
        &mut self.stints[last]
    }
}
