//! Makes the triangles of ribbons and trails whose points are on the device.
//!
//! The passes follow [`Joining::join`] and [`Strips::triangles`](motes_core::Strips::triangles):
//!
//! | shader | work |
//! | --- | --- |
//! | `join` | cuts tails, widens thin points, and sums lengths for `u` and for end-on discs |
//! | `thin`, `course` | leave out points that crowd or shake, and line up the rest as legs |
//! | `tie`, `mitre` | split the corners into chains that cannot affect each other, and mitre each |
//! | `joint`, `stitch` | count each leg's vertices and triangles, and write them in order |
//!
//! The host knows only how many points there may be. So a batch gets room in proportion to that, and
//! one that would overflow it is drawn with coarser curves.

mod layout;
mod passes;
mod plan;

use bytemuck::{bytes_of, cast_slice};
use motes_core::{Camera, Style};
use motes_gpu::{GpuError, Part};
use motes_ir::Joining;
use wgpu::BufferUsages;

use layout::{BLOCK, CARRY_BYTES, DRAW_BYTES, Header, LEG_BYTES, POINT_BYTES, SWEEP_BYTES};
use passes::{Bindings, Passes};
use plan::Sweep;

/// A batch of strips on the device.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<'a> {
    pub parts: &'a [Part],
    pub style: &'a Style,
    pub joining: Joining,
    pub shape_words: usize,
    pub record_words: usize,
}

/// Some of a batch's triangles.
#[derive(Clone, Debug)]
pub(crate) struct Band {
    /// Each [`StripVertex`](crate::strip_vertex::StripVertex) is followed by its material values.
    pub vertices: wgpu::Buffer,
    pub vertices_offset: u64,
    /// Bound whole, since lavapipe ignores an index buffer's offset in an indirect draw.
    pub indices: wgpu::Buffer,
    /// Those of an indexed draw.
    pub arguments: wgpu::Buffer,
    pub arguments_offset: u64,
}

impl Band {
    /// Draws it with the pass's pipeline, which reads vertices from slot 0.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(0, self.vertices.slice(self.vertices_offset..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed_indirect(&self.arguments, self.arguments_offset);
    }
}

/// Makes bands. It compiles its shaders when first needed, and keeps its buffers between frames.
#[derive(Debug, Default)]
pub(crate) struct Bands {
    passes: Option<Passes>,
    /// Room to work in, which the sweeps use in turn.
    points: Kept,
    legs: Kept,
    carries: Kept,
    outputs: Vec<Output>,
}

/// The buffers that a sweep has to itself.
#[derive(Debug, Default)]
struct Output {
    sweep: Kept,
    vertices: Kept,
    indices: Kept,
    draws: Kept,
}

impl Bands {
    /// Records the work that makes each request's bands, as `camera` sees them in a frame that is
    /// `height` pixels high. Submit `encoder` before the next call, until which the bands hold.
    pub fn stitch(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        encoder: &mut wgpu::CommandEncoder,
        camera: &Camera,
        height: u32,
        requests: &[Request],
    ) -> Result<Vec<Vec<Band>>, GpuError> {
        let mut bands = vec![Vec::new(); requests.len()];
        let limits = device.limits();
        if limits.max_storage_buffers_per_shader_stage < 8
            || limits.max_compute_invocations_per_workgroup < BLOCK
        {
            let cause = format!("strips need 8 storage buffers, and workgroups of {BLOCK}");
            return Err(GpuError::Unsupported(cause));
        }
        let sweeps = plan::sweeps(requests, &limits)?;
        self.outputs.resize_with(sweeps.len(), Output::default);
        let Some(slots) = sweeps.iter().map(Sweep::slots).max().map(u64::from) else {
            return Ok(bands);
        };
        let passes = self.passes.get_or_insert_with(|| Passes::new(device));
        let storage = BufferUsages::STORAGE;
        let points = self.points.fit(device, slots * POINT_BYTES, storage);
        let legs = self.legs.fit(device, slots * LEG_BYTES, storage);
        let carry_bytes = (slots / u64::from(BLOCK) + 1) * CARRY_BYTES;
        let carries = self.carries.fit(device, carry_bytes, storage);

        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("motes strips"),
            timestamp_writes: None,
        });
        for (sweep, output) in sweeps.iter().zip(&mut self.outputs) {
            let uniform = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
            let uniform = output.sweep.fit(device, SWEEP_BYTES, uniform);
            let header = Header::new(camera, height, sweep.pieces.len(), sweep.slots());
            let contents = [bytes_of(&[header; 2]), cast_slice(&sweep.pieces)].concat();
            queue.write_buffer(uniform, 0, &contents);

            let drawn = |usage| storage | BufferUsages::COPY_SRC | usage;
            let vertices =
                (output.vertices).fit(device, sweep.vertex_bytes, drawn(BufferUsages::VERTEX));
            let indices =
                (output.indices).fit(device, sweep.index_bytes, drawn(BufferUsages::INDEX));
            let draw_bytes = sweep.pieces.len() as u64 * DRAW_BYTES;
            let draws = (output.draws).fit(device, draw_bytes, drawn(BufferUsages::INDIRECT));
            let bindings = Bindings {
                sweep: uniform,
                records: sweep.records.binding(),
                counts: sweep.counts.binding(),
                written: [points, legs, carries, vertices, indices, draws],
            };
            passes.run(device, &mut pass, bindings, sweep.slots(), sweep.longest());

            for (number, (piece, &request)) in sweep.pieces.iter().zip(&sweep.requests).enumerate()
            {
                bands[request].push(Band {
                    vertices: vertices.clone(),
                    vertices_offset: u64::from(piece.vertices_at) * 4,
                    indices: indices.clone(),
                    arguments: draws.clone(),
                    arguments_offset: number as u64 * DRAW_BYTES,
                });
            }
        }
        Ok(bands)
    }
}

/// A buffer that is replaced only when it is too small, or far too large.
#[derive(Debug, Default)]
struct Kept(Option<wgpu::Buffer>);

impl Kept {
    fn fit(&mut self, device: &wgpu::Device, bytes: u64, usage: BufferUsages) -> &wgpu::Buffer {
        (self.0).take_if(|buffer| !(bytes..bytes * 8).contains(&buffer.size()));
        self.0.get_or_insert_with(|| {
            let roomy = (bytes + bytes / 4).min(plan::greatest_buffer(&device.limits()));
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("motes strips"),
                size: (roomy & !3).max(bytes),
                usage,
                mapped_at_creation: false,
            })
        })
    }
}
