//! The host's side of `shaders/data.wgsl`, which says what the fields mean.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use motes_core::{Camera, Facing, Filter, Projection, StripPoint};

use super::Request;

/// The slots that one workgroup sums.
pub(super) const BLOCK: u32 = 256;
/// As many as fit in the 16 KiB of uniforms that every device has.
pub(super) const MOST_PIECES: usize = 192;

pub(super) const SWEEP_BYTES: u64 =
    (size_of::<[Header; 2]>() + MOST_PIECES * size_of::<Piece>()) as u64;
pub(super) const POINT_BYTES: u64 = 96;
pub(super) const LEG_BYTES: u64 = 128;
/// Those of the largest `Sum`.
pub(super) const CARRY_BYTES: u64 = 32;
pub(super) const DRAW_BYTES: u64 = size_of::<wgpu::util::DrawIndexedIndirectArgs>() as u64;

/// The words of a record that say where it is in its strip.
const STRIP_WORDS: usize = 3;

/// What a `Sweep` has twice before its pieces.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    eye: [f32; 3],
    is_perspective: u32,
    forward: [f32; 3],
    near: f32,
    up: [f32; 3],
    handedness: f32,
    pixel_height: f32,
    piece_count: u32,
    blocks: u32,
    zero: u32,
}

impl Header {
    pub fn new(camera: &Camera, height: u32, pieces: usize, slots: u32) -> Self {
        let [right, up, forward] = [camera.right, camera.up, camera.forward].map(Vec3::from);
        Self {
            eye: camera.position,
            is_perspective: matches!(camera.projection, Projection::Perspective { .. }).into(),
            forward: forward.normalize_or(Vec3::NEG_Z).into(),
            near: camera.near.max(1e-9),
            up: up.normalize_or(Vec3::Y).into(),
            handedness: forward.cross(up).dot(right).signum(),
            pixel_height: 2.0 * camera.half_height(1.0) / height as f32,
            piece_count: pieces as u32,
            blocks: slots / BLOCK,
            zero: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Piece {
    pub flags: u32,
    pub tile: f32,
    pub pivot: f32,
    pub shape_words: u32,
    pub value_words: u32,
    pub records_at: u32,
    pub count_at: u32,
    pub bound: u32,
    pub start: u32,
    pub end: u32,
    pub slack: u32,
    pub first_slot: u32,
    pub end_slot: u32,
    pub vertices_at: u32,
    pub vertex_room: u32,
    pub indices_at: u32,
    pub triangle_room: u32,
    pub padding: [u32; 3],
}

impl Piece {
    /// What all the pieces of a batch have in common.
    pub fn of(request: &Request) -> Self {
        let Request { style, joining, .. } = request;
        let flags = [
            joining.is_trail,
            joining.tile.is_some(),
            matches!(style.facing, Facing::Up | Facing::Free),
            style.filter == Filter::Nearest,
        ];
        let other_words = size_of::<StripPoint>() / 4 + request.shape_words + STRIP_WORDS;
        Self {
            flags: (0..)
                .zip(flags)
                .map(|(bit, is_set)| u32::from(is_set) << bit)
                .sum(),
            tile: joining.tile.unwrap_or(0.0),
            pivot: style.pivot[1],
            shape_words: request.shape_words as u32,
            value_words: (request.record_words - other_words) as u32,
            ..Self::default()
        }
    }
}
