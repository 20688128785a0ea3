//! What the pipelines of strips read.

use bytemuck::{Pod, Zeroable};

/// A corner of a triangle of a strip, in 11 words. In a buffer, each is followed by its point's
/// material values.
///
/// Before a strip is cut into triangles, a point that is under 2 pixels wide is made 2 pixels wide,
/// unless the filter is `Nearest` and it fills one. The shader dims it by `true_width / width`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StripVertex {
    /// In the host's world space.
    pub position: [f32; 3],
    /// As [`motes_core::StripVertex::opacity`].
    pub opacity: f32,
    /// As [`motes_core::StripVertex::uv`].
    pub uv: [f32; 2],
    /// The width at its point, once widened.
    pub width: f32,
    /// The same before that: `abs(width * stretch[0])`.
    pub true_width: f32,
    /// Its point's colour, as four half floats.
    pub color: [u16; 4],
    /// Its point's frame.
    pub frame: f32,
}
