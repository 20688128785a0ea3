//! A batch as C sees it.

use std::ptr;
use std::sync::Arc;

use motes::{
    Batch, BatchData, Blend, BlendSpace, Facing, Factor, Filter, Material, Texture, Triangles,
    Wrap, texture_image,
};

use crate::data::MotesMeshVertex;
use crate::pointers::{Strings, Text, first_of, growing};
use crate::space::MotesVec3;

/// A drawn particle.
#[repr(C)]
pub struct MotesSprite {
    /// Where its pivot is.
    pub position: MotesVec3,
    /// Its width; in pixels, for a point. Its height follows from the aspect of its frame.
    pub size: f32,
    /// In radians: anticlockwise on screen, or clockwise if the batch is `y_down`.
    pub rotation: f32,
    /// Red, green, blue and alpha, as half floats. Colours may exceed 1.
    pub color: [u16; 4],
    /// The flipbook's cell. It wraps, and its fraction blends in the next cell.
    pub frame: f32,
}

/// What only some effects say of a sprite, or of a point of a strip.
#[repr(C)]
pub struct MotesSpriteShape {
    /// The way to the top of the picture, of any length.
    pub up: MotesVec3,
    /// The way to its right, for MOTES_FACING_FREE.
    pub right: MotesVec3,
    /// Factors on the width and the height.
    pub stretch: [f32; 2],
    /// Added to the place in the frame, after `uv_scale`.
    pub uv_offset: [f32; 2],
    pub uv_scale: [f32; 2],
}

/// A point of a ribbon or a trail.
#[repr(C)]
pub struct MotesStripPoint {
    pub position: MotesVec3,
    pub width: f32,
    /// How far from left to right the picture has come there, in frames.
    pub u: f32,
    /// As that of a sprite.
    pub color: [u16; 4],
    pub frame: f32,
}

/// How a copy of a mesh is turned and stretched. A vertex is at `position + size * (x, y, z) * axes`.
#[repr(C)]
pub struct MotesMeshShape {
    pub axes: [MotesVec3; 3],
    pub uv_offset: [f32; 2],
    pub uv_scale: [f32; 2],
}

/// A corner of a triangle that is ready to draw.
#[repr(C)]
pub struct MotesVertex {
    pub position: MotesVec3,
    /// Its place in the whole texture, from 0 at the top left to 1.
    pub uv: [f32; 2],
    /// Red, green, blue and alpha, in the batch's blend space. Colours may exceed 1.
    pub color: [f32; 4],
    /// The same as sRGB bytes, for a renderer that blends those, as most 2D ones do.
    pub srgb: [u8; 4],
}

// The library's own records are handed over as these.
const _: () = assert!(
    size_of::<MotesSprite>() == size_of::<motes::Sprite>()
        && size_of::<MotesSpriteShape>() == size_of::<motes::SpriteShape>()
        && size_of::<MotesStripPoint>() == size_of::<motes::StripPoint>()
        && size_of::<MotesMeshShape>() == size_of::<motes::MeshShape>()
        && size_of::<MotesVertex>() == size_of::<motes::TriangleVertex>()
        && size_of::<MotesMeshVertex>() == size_of::<motes::Vertex>()
);

/// A picture. It has either texels, or the name of a file that the host loads.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesTexture {
    /// A key for the host's own copy of the texels, which no other texture has.
    pub id: u64,
    /// Four bytes a texel: sRGB with straight alpha, top row first.
    pub rgba: *const u8,
    pub width: u32,
    pub height: u32,
    /// With `host_textures`, the name of a file; and the rest is then zero. Otherwise it is null.
    pub name: Text,
}

/// An attribute that an effect sends to its material.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesMaterialValue {
    pub name: Text,
    /// How many floats it has: 1 to 4.
    pub floats: usize,
}

/// What a batch holds. Skip one of a kind that you do not know.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesKind {
    /// `sprites`, and perhaps `shapes`.
    Sprites,
    /// The same, parallel to the screen, with sizes in pixels.
    Points,
    /// `points` and `lengths`, and perhaps `shapes`.
    Strips,
    /// `sprites` and `mesh_shapes`, for copies of the mesh.
    Meshes,
}

/// How a colour `c` and its alpha `a`, each times the texel's, change the colour `d` behind.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesBlend {
    /// c * a + d * (1 - a)
    Alpha,
    /// c * a + d
    Add,
    /// c times the texel's alpha + d * (1 - a)
    Premultiplied,
    /// d * (c * a + 1 - a)
    Multiply,
    /// c where a is at least a half, and elsewhere d
    Opaque,
}

/// A factor of a GPU's blending, whose source is the colour times the premultiplied texel.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesFactor {
    /// The batch has no factors.
    None,
    Zero,
    One,
    SourceColor,
    OneMinusSourceColor,
    SourceAlpha,
    OneMinusSourceAlpha,
    DestinationColor,
    OneMinusDestinationColor,
}

/// Which way a sprite turns.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesFacing {
    /// It is parallel to the screen.
    Camera,
    /// Its top points along its shape's `up`, as that is seen.
    Velocity,
    /// It turns to the camera about its shape's `up`.
    Up,
    /// It lies along its shape's `up` and `right`.
    Free,
}

/// One draw call. Draw batches in order, with both sides of each triangle, and with depth writes off unless the
/// blend is opaque. Arrays that do not apply are null.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesBatch {
    pub size: usize,
    pub kind: MotesKind,
    pub layer: i32,
    pub order: i32,
    /// How far its first instance is in front of the camera.
    pub depth: f32,

    pub texture: MotesTexture,
    pub blend: MotesBlend,
    /// The exact factors on the source and the destination, of an imported effect. `blend` is the nearest to them.
    pub factors: [MotesFactor; 2],
    /// Whether colours are sRGB and blend as such, and not as linear light.
    pub is_srgb: bool,
    /// Whether texels are not interpolated.
    pub is_nearest: bool,
    /// Whether the picture repeats past the edges of its frame.
    pub repeats: bool,
    /// The distance over which it should fade into the scene's depth.
    pub soft: f32,

    /// With the view's `triangles`, all that it draws. Then the rest is not needed.
    pub vertices: *const MotesVertex,
    pub vertex_count: usize,
    /// Three for each triangle.
    pub indices: *const u32,
    pub index_count: usize,

    /// How many sprites, points of strips or meshes it has.
    pub count: usize,
    pub sprites: *const MotesSprite,
    pub shapes: *const MotesSpriteShape,
    pub mesh_shapes: *const MotesMeshShape,
    /// Those of all its strips, end to end.
    pub points: *const MotesStripPoint,
    /// How many points each strip has.
    pub lengths: *const u32,
    pub strip_count: usize,
    /// The part of the texture in use: x, y, width and height in texels. All zeros are all of it.
    pub region: [f32; 4],
    /// The columns and rows of a flipbook in the region, read left to right, then down.
    pub frames: [u32; 2],
    pub facing: MotesFacing,
    /// The point of the frame that lies at the particle, from 0 at the top left to 1.
    pub pivot: [f32; 2],
    pub y_down: bool,

    /// Whether the scene's light shades the mesh.
    pub is_lit: bool,
    /// A key for the host's own copy of the mesh.
    pub mesh_id: u64,
    pub mesh_vertices: *const MotesMeshVertex,
    pub mesh_vertex_count: usize,
    pub mesh_indices: *const u32,
    pub mesh_index_count: usize,

    /// The name of a shader of the host's, or null.
    pub material: Text,
    pub material_textures: *const MotesTexture,
    pub material_texture_count: usize,
    /// What the effect sends it: `value_stride` floats for each of the `count`.
    pub values: *const f32,
    pub value_stride: usize,
    pub reserved: u64,
    /// What those floats are, in order.
    pub material_values: *const MotesMaterialValue,
    pub material_value_count: usize,
}

growing!(MotesBatch, ending in material_value_count: usize);

/// What a batch points to of its material.
#[derive(Default)]
pub(crate) struct MaterialLists {
    textures: Vec<MotesTexture>,
    values: Vec<MotesMaterialValue>,
}

impl MaterialLists {
    pub fn fill(&mut self, material: Option<&Material>, strings: &mut Strings) {
        self.textures.clear();
        self.values.clear();
        let Some(material) = material else { return };
        let textures = material.textures.iter();
        (self.textures).extend(textures.map(|it| MotesTexture::new(it, strings)));
        let value = |(name, floats): &(Arc<str>, usize)| MotesMaterialValue {
            name: strings.keep(name),
            floats: *floats,
        };
        self.values.extend(material.values.iter().map(value));
    }
}

impl MotesTexture {
    fn new(texture: &Texture, strings: &mut Strings) -> Self {
        let (image, name) = (
            texture_image(texture),
            if let Texture::Asset(name) = texture {
                strings.keep(name)
            } else {
                Text::NULL
            },
        );
        let [width, height] = image.map_or([0; 2], |it| it.size());
        Self {
            id: image.map_or(0, |it| it.id()),
            rgba: image.map_or(ptr::null(), |it| it.rgba().as_ptr()),
            width,
            height,
            name,
        }
    }
}

impl MotesBatch {
    /// It points into all its arguments.
    pub(crate) fn new(
        batch: &Batch,
        triangles: &Triangles,
        lists: &MaterialLists,
        strings: &mut Strings,
    ) -> Option<Self> {
        let (mut sprites, mut shapes, mut mesh_shapes, mut points, mut lengths) =
            Default::default();
        let kind;
        match batch.data {
            BatchData::Sprites(it) => {
                (kind, sprites, shapes) = (MotesKind::Sprites, it.instances, it.shapes)
            }
            BatchData::Points(it) => {
                (kind, sprites, shapes) = (MotesKind::Points, it.instances, it.shapes)
            }
            BatchData::Strips(it) => {
                (kind, points, shapes, lengths) =
                    (MotesKind::Strips, it.points, it.shapes, it.lengths)
            }
            BatchData::Meshes(it) => {
                (kind, sprites, mesh_shapes) = (MotesKind::Meshes, it.instances, it.shapes)
            }
            _ => return None,
        }
        let (style, material) = (batch.style, batch.style.material.as_ref());
        let (mesh_id, mesh_vertices, mesh_indices) =
            style.mesh.as_ref().map_or_else(Default::default, |it| {
                (it.id(), it.vertices(), it.triangles().as_flattened())
            });
        Some(Self {
            size: 0,
            reserved: 0,
            kind,
            layer: batch.layer,
            order: batch.order,
            depth: batch.depth,
            texture: MotesTexture::new(&style.texture, strings),
            blend: match style.blend {
                Blend::Add => MotesBlend::Add,
                Blend::Premultiplied => MotesBlend::Premultiplied,
                Blend::Multiply => MotesBlend::Multiply,
                Blend::Opaque => MotesBlend::Opaque,
                _ => MotesBlend::Alpha,
            },
            factors: style
                .factors
                .map_or([MotesFactor::None; 2], |both| both.map(factor)),
            is_srgb: style.blend_space == BlendSpace::Srgb,
            is_nearest: style.filter == Filter::Nearest,
            repeats: style.wrap == Wrap::Repeat,
            soft: style.soft,
            vertices: first_of(&triangles.vertices),
            vertex_count: triangles.vertices.len(),
            indices: first_of(&triangles.indices),
            index_count: triangles.indices.len(),
            count: batch.data.len(),
            sprites: first_of(sprites),
            shapes: first_of(shapes),
            mesh_shapes: first_of(mesh_shapes),
            points: first_of(points),
            lengths: first_of(lengths),
            strip_count: lengths.len(),
            region: style.region.unwrap_or_default(),
            frames: style.frames,
            facing: match style.facing {
                Facing::Velocity => MotesFacing::Velocity,
                Facing::Up => MotesFacing::Up,
                Facing::Free => MotesFacing::Free,
                _ => MotesFacing::Camera,
            },
            pivot: style.pivot,
            y_down: style.y_down,
            is_lit: style.lit,
            mesh_id,
            mesh_vertices: first_of(mesh_vertices),
            mesh_vertex_count: mesh_vertices.len(),
            mesh_indices: first_of(mesh_indices),
            mesh_index_count: mesh_indices.len(),
            material: material.map_or(Text::NULL, |it| strings.keep(&it.name)),
            material_textures: first_of(&lists.textures),
            material_texture_count: lists.textures.len(),
            material_values: first_of(&lists.values),
            material_value_count: lists.values.len(),
            values: first_of(batch.values),
            value_stride: material.map_or(0, |it| it.stride()),
        })
    }
}

fn factor(factor: Factor) -> MotesFactor {
    match factor {
        Factor::Zero => MotesFactor::Zero,
        Factor::SourceColor => MotesFactor::SourceColor,
        Factor::OneMinusSourceColor => MotesFactor::OneMinusSourceColor,
        Factor::SourceAlpha => MotesFactor::SourceAlpha,
        Factor::OneMinusSourceAlpha => MotesFactor::OneMinusSourceAlpha,
        Factor::DestinationColor => MotesFactor::DestinationColor,
        Factor::OneMinusDestinationColor => MotesFactor::OneMinusDestinationColor,
        _ => MotesFactor::One,
    }
}
