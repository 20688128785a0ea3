use bytemuck::{Pod, Zeroable};

use crate::SpriteShape;
use crate::batch::unpack;

/// Ribbons or trails: bands that each run through some points. [`triangles`](Self::triangles) gives
/// their geometry.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Strips<'a> {
    /// The points of all the strips, end to end.
    pub points: &'a [StripPoint],
    /// One for each point, or none at all if each would be [`SpriteShape::PLAIN`]. Unless a strip
    /// faces the camera, `up` lies across it. `stretch[0]` is a factor on its width.
    pub shapes: &'a [SpriteShape],
    /// How many points each strip has: at least 2.
    pub lengths: &'a [u32],
}

impl<'a> Strips<'a> {
    /// No vertex of a strip is further from one of its points than this many times the width there,
    /// with the pivot in the middle. It is the longest mitre.
    pub(crate) const REACH: f32 = 2.0;

    /// `shapes` is empty, or as long as `points`, and `lengths` add up to that too.
    pub fn new(points: &'a [StripPoint], shapes: &'a [SpriteShape], lengths: &'a [u32]) -> Self {
        Self {
            points,
            shapes,
            lengths,
        }
    }

    /// The shape of the point at `index`.
    pub fn shape(&self, index: usize) -> &'a SpriteShape {
        self.shapes.get(index).unwrap_or(&SpriteShape::PLAIN)
    }
}

/// A place that a strip runs through, in 32 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct StripPoint {
    /// Where it is, in the host's world space.
    pub position: [f32; 3],
    /// How wide the strip is there, in the host's units.
    pub width: f32,
    /// How far from left to right the picture has come there, in frames.
    pub u: f32,
    /// As [`Sprite::color`](crate::Sprite::color).
    pub color: [u16; 4],
    /// As [`Sprite::frame`](crate::Sprite::frame).
    pub frame: f32,
}

impl StripPoint {
    /// [`color`](Self::color) as floats.
    #[inline]
    pub fn rgba(&self) -> [f32; 4] {
        unpack(self.color)
    }
}
