use bytemuck::{Pod, Zeroable};
use half::f16;

use crate::{DeviceData, Meshes, Strips, Style};

/// Particles that one draw call can draw. Draw batches in the order in which they come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The texture, blend mode and other settings.
    pub style: &'a Style,
    /// The layer. Lower layers come first.
    pub layer: i32,
    /// The order within the layer. Lower orders come first.
    pub order: i32,
    /// How far the batch's first instance is in front of the camera, in the host's units.
    pub depth: f32,
    /// The particles, back to front.
    pub data: BatchData<'a>,
    /// For each sprite, point or mesh in turn, the floats that its
    /// [`Material::values`](crate::Material::values) name. Without a material there are none.
    pub values: &'a [f32],
}

impl<'a> Batch<'a> {
    /// A batch whose layer, order and depth are 0.
    pub fn new(style: &'a Style, data: BatchData<'a>) -> Self {
        Self {
            style,
            layer: 0,
            order: 0,
            depth: 0.0,
            data,
            values: &[],
        }
    }
}

/// The particles of a [`Batch`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum BatchData<'a> {
    /// One textured rectangle each.
    Sprites(Sprites<'a>),
    /// The same, parallel to the screen, with each [`size`](Sprite::size) in pixels.
    Points(Sprites<'a>),
    /// Ribbons and trails.
    Strips(Strips<'a>),
    /// One copy of [`Style::mesh`] each.
    Meshes(Meshes<'a>),
    /// Any of those on a GPU, for `motes-wgpu` to draw.
    Device(DeviceData<'a>),
}

impl BatchData<'_> {
    /// How many sprites, points, points of strips or meshes it has. Of those on a device, how many
    /// it has at most.
    pub fn len(&self) -> usize {
        match self {
            Self::Sprites(sprites) | Self::Points(sprites) => sprites.instances.len(),
            Self::Strips(strips) => strips.points.len(),
            Self::Meshes(meshes) => meshes.instances.len(),
            Self::Device(data) => data.bound,
        }
    }

    /// Whether it has nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// Sprites, ready to copy into instance buffers.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sprites<'a> {
    /// One for each particle.
    pub instances: &'a [Sprite],
    /// One for each particle, or none at all if each would be [`SpriteShape::PLAIN`].
    pub shapes: &'a [SpriteShape],
}

impl<'a> Sprites<'a> {
    /// `shapes` is empty, or as long as `instances`.
    pub fn new(instances: &'a [Sprite], shapes: &'a [SpriteShape]) -> Self {
        Self { instances, shapes }
    }

    /// The shape of the sprite at `index`.
    pub fn shape(&self, index: usize) -> &'a SpriteShape {
        self.shapes.get(index).unwrap_or(&SpriteShape::PLAIN)
    }
}

/// One drawn particle, in 32 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Sprite {
    /// Where its pivot is, in the host's world space.
    pub position: [f32; 3],
    /// Its width, in the host's units. Its height follows from the frame's aspect.
    pub size: f32,
    /// Its turn about the pivot in radians: anticlockwise on screen, or clockwise if
    /// [`Style::y_down`].
    pub rotation: f32,
    /// Red, green, blue and alpha as half floats (`Rgba16Float`). Colours may exceed 1; alpha
    /// does not, and none is negative.
    pub color: [u16; 4],
    /// The flipbook's cell. It wraps, and its fraction blends in the next cell.
    pub frame: f32,
}

impl Sprite {
    /// [`color`](Self::color) as floats.
    #[inline]
    pub fn rgba(&self) -> [f32; 4] {
        unpack(self.color)
    }
}

/// Four half floats as floats.
#[inline]
pub(crate) fn unpack(color: [u16; 4]) -> [f32; 4] {
    color.map(|bits| f16::from_bits(bits).to_f32())
}

/// What only some effects need to say of a sprite, in 48 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteShape {
    /// The way to the top of the picture, of any length. [`Facing::Camera`](crate::Facing)
    /// ignores it.
    pub up: [f32; 3],
    /// The way to the right of the picture, of any length. Only [`Facing::Free`](crate::Facing)
    /// reads it.
    pub right: [f32; 3],
    /// Factors on the width and the height.
    pub stretch: [f32; 2],
    /// Added to the place in the frame, which runs from 0 at the top left to 1, after `uv_scale`.
    pub uv_offset: [f32; 2],
    /// Factors on the place in the frame.
    pub uv_scale: [f32; 2],
}

impl SpriteShape {
    /// The shape of each sprite in a batch that has no shapes.
    pub const PLAIN: Self = Self {
        up: [0.0; 3],
        right: [0.0; 3],
        stretch: [1.0; 2],
        uv_offset: [0.0; 2],
        uv_scale: [1.0; 2],
    };
}
