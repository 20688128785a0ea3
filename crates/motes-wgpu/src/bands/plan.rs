//! Shares out the records of a frame among sweeps. A sweep is one run of the passes, over as many
//! pieces of batches as its bindings can hold.

use std::num::NonZero;
use std::ops::Range;

use motes_gpu::{GpuError, Part};

use super::Request;
use super::layout::{BLOCK, LEG_BYTES, MOST_PIECES, Piece};
use crate::strip_vertex::StripVertex;

/// The most that a point takes at the least detail. A plain one takes 3 and 4.
const VERTICES_A_POINT: u64 = 7;
const TRIANGLES_A_POINT: u64 = 8;
/// The most that it takes beyond those at full detail.
const EXTRA_A_POINT: u64 = 22;
/// A piece gets room for that too, up to this many vertices and triangles.
const MOST_EXTRA: u64 = 1 << 15;
const TRIANGLE_BYTES: u64 = 12;
/// Keeps each pass within one dimension of a dispatch.
const MOST_SLOTS: u64 = 1 << 21;

/// The most bytes that a buffer may have, if it is to be bound whole and indexed in words.
pub(super) fn greatest_buffer(limits: &wgpu::Limits) -> u64 {
    let limit = (limits.max_storage_buffer_binding_size).min(limits.max_buffer_size);
    limit.min(u32::MAX.into())
}

/// Some bytes of a buffer.
#[derive(Clone)]
pub(super) struct Span<'a> {
    buffer: &'a wgpu::Buffer,
    bytes: Range<u64>,
}

impl<'a> Span<'a> {
    /// One that can be bound, and has all of `bytes`.
    fn around(buffer: &'a wgpu::Buffer, bytes: Range<u64>, limits: &wgpu::Limits) -> Self {
        let alignment = u64::from(limits.min_storage_buffer_offset_alignment);
        let bytes = bytes.start / alignment * alignment..bytes.end;
        Self { buffer, bytes }
    }

    /// One that starts where this does and has `other` too, if it is no longer than `limit`.
    fn with(&self, other: &Self, limit: u64) -> Option<Self> {
        let bytes = self.bytes.start..self.bytes.end.max(other.bytes.end);
        let fits = other.bytes.start >= bytes.start && bytes.end - bytes.start <= limit;
        (self.buffer == other.buffer && fits).then_some(Self { bytes, ..*self })
    }

    /// The word of its binding at which a byte of the buffer is. It wraps for one before it.
    fn word_at(&self, byte: u64) -> u32 {
        (byte.wrapping_sub(self.bytes.start) / 4) as u32
    }

    pub fn binding(&self) -> wgpu::BufferBinding<'a> {
        wgpu::BufferBinding {
            buffer: self.buffer,
            offset: self.bytes.start,
            size: NonZero::new(self.bytes.end - self.bytes.start),
        }
    }
}

/// A piece that has no place in a sweep yet.
struct Cut<'a> {
    request: usize,
    part: &'a Part,
    piece: Piece,
    records: Span<'a>,
    count: Span<'a>,
    /// The most that it can have.
    points: u64,
}

pub(super) struct Sweep<'a> {
    pub pieces: Vec<Piece>,
    /// The index of each piece's request.
    pub requests: Vec<usize>,
    pub records: Span<'a>,
    pub counts: Span<'a>,
    pub vertex_bytes: u64,
    pub index_bytes: u64,
}

impl<'a> Sweep<'a> {
    fn starting_at(cut: &Cut<'a>) -> Self {
        Self {
            pieces: Vec::new(),
            requests: Vec::new(),
            records: cut.records.clone(),
            counts: cut.count.clone(),
            vertex_bytes: 0,
            index_bytes: 0,
        }
    }

    pub fn slots(&self) -> u32 {
        self.pieces.last().map_or(0, |piece| piece.end_slot)
    }

    /// The most points that one of its strips can have.
    pub fn longest(&self) -> u32 {
        let slots = |piece: &Piece| piece.end_slot - piece.first_slot;
        self.pieces.iter().map(slots).max().unwrap_or(0)
    }

    /// Adds a piece, unless a binding would then be over `limit` bytes.
    fn add(&mut self, cut: &Cut<'a>, limit: u64) -> Option<()> {
        let extra = (EXTRA_A_POINT * cut.points).min(MOST_EXTRA);
        let [vertex_room, triangle_room] =
            [VERTICES_A_POINT, TRIANGLES_A_POINT].map(|each| each * cut.points + extra);
        let vertex_bytes = self.vertex_bytes + vertex_room * vertex_stride(&cut.piece);
        let index_bytes = self.index_bytes + triangle_room * TRIANGLE_BYTES;
        let end_slot = u64::from(self.slots()) + cut.points.next_multiple_of(BLOCK.into());
        let records = self.records.with(&cut.records, limit)?;
        let counts = self.counts.with(&cut.count, limit)?;
        let largest = vertex_bytes.max(index_bytes).max(end_slot * LEG_BYTES);
        if largest > limit || end_slot > MOST_SLOTS || self.pieces.len() == MOST_PIECES {
            return None;
        }
        self.pieces.push(Piece {
            records_at: records.word_at(cut.part.offset),
            count_at: counts.word_at(count_byte(cut.part)),
            first_slot: self.slots(),
            end_slot: end_slot as u32,
            vertices_at: (self.vertex_bytes / 4) as u32,
            vertex_room: vertex_room as u32,
            indices_at: (self.index_bytes / 4) as u32,
            triangle_room: triangle_room as u32,
            ..cut.piece
        });
        self.requests.push(cut.request);
        (self.records, self.counts) = (records, counts);
        (self.vertex_bytes, self.index_bytes) = (vertex_bytes, index_bytes);
        Some(())
    }
}

fn vertex_stride(piece: &Piece) -> u64 {
    size_of::<StripVertex>() as u64 + 4 * u64::from(piece.value_words)
}

fn count_byte(part: &Part) -> u64 {
    part.arguments_offset + 4
}

/// Cuts a part into pieces that each fit in a sweep.
fn cuts<'a>(
    index: usize,
    request: &Request,
    part: &'a Part,
    limits: &wgpu::Limits,
) -> impl Iterator<Item = Cut<'a>> {
    let piece = Piece::of(request);
    let vertices = greatest_buffer(limits) / vertex_stride(&piece);
    let most_points = vertices.saturating_sub(MOST_EXTRA) / VERTICES_A_POINT;
    let most_points = most_points.clamp(BLOCK.into(), MOST_SLOTS) as u32;
    // A piece may grow by its slack to start with a whole strip, and by a point to meet the next.
    let (stride, slack) = match part.bound <= most_points {
        true => (most_points, 0),
        false => (most_points - most_points / 4 - 1, most_points / 4),
    };
    let record_bytes = 4 * request.record_words as u64;
    (0..part.bound).step_by(stride as usize).map(move |start| {
        let end = start.saturating_add(stride);
        let reach = [
            start.saturating_sub(slack),
            end.saturating_add(1).min(part.bound),
        ];
        let [first, last] = reach.map(|record| part.offset + u64::from(record) * record_bytes);
        Cut {
            request: index,
            part,
            piece: Piece {
                bound: part.bound,
                start,
                end,
                slack,
                ..piece
            },
            records: Span::around(&part.records, first..last, limits),
            count: Span::around(
                &part.arguments,
                count_byte(part)..count_byte(part) + 4,
                limits,
            ),
            points: (reach[1] - reach[0]).into(),
        }
    })
}

/// Each request's pieces come in order.
pub(super) fn sweeps<'a>(
    requests: &[Request<'a>],
    limits: &wgpu::Limits,
) -> Result<Vec<Sweep<'a>>, GpuError> {
    let limit = greatest_buffer(limits);
    let mut sweeps = Vec::<Sweep>::new();
    for (index, request) in requests.iter().enumerate() {
        for cut in (request.parts.iter()).flat_map(|part| cuts(index, request, part, limits)) {
            if (sweeps.last_mut()).is_some_and(|sweep| sweep.add(&cut, limit).is_some()) {
                continue;
            }
            let mut sweep = Sweep::starting_at(&cut);
            sweep.add(&cut, limit).ok_or_else(|| {
                let problem = format!("a binding of {limit} bytes is too small to draw strips");
                GpuError::Unsupported(problem)
            })?;
            sweeps.push(sweep);
        }
    }
    Ok(sweeps)
}
