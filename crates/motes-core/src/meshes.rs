use bytemuck::{Pod, Zeroable};

use crate::Sprite;

/// Copies of a batch's [`Style::mesh`](crate::Style::mesh), ready to copy into instance buffers.
///
/// A vertex at `[x, y, z]` is drawn at `position + size * (x * axes[0] + y * axes[1] + z * axes[2])`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Meshes<'a> {
    /// One for each particle. Its `rotation` is 0.
    pub instances: &'a [Sprite],
    /// One for each particle.
    pub shapes: &'a [MeshShape],
}

impl<'a> Meshes<'a> {
    /// `shapes` is as long as `instances`.
    pub fn new(instances: &'a [Sprite], shapes: &'a [MeshShape]) -> Self {
        Self { instances, shapes }
    }
}

/// How one copy of a mesh is turned and stretched, in 52 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MeshShape {
    /// Where the mesh's x, y and z go in the host's world space. They are at right angles, and may
    /// mirror it.
    pub axes: [[f32; 3]; 3],
    /// Added to a vertex's `uv`, after `uv_scale`.
    pub uv_offset: [f32; 2],
    /// Factors on a vertex's `uv`.
    pub uv_scale: [f32; 2],
}
