//! The records that pipelines read, and copying a CPU batch into them.
//!
//! A record is a `Sprite`, then its shape, then its material's values, as the GPU back end writes
//! them too. For strips it is a `StripVertex` and the values.

use bytemuck::{bytes_of, cast_slice};
use motes_core::{Batch, BatchData, Material, MeshShape, Sprite, SpriteShape, Strips};
use motes_gpu::Resident;
use motes_render::shared::{View, Widened, check_batch, require};
use wgpu::{VertexAttribute, VertexFormat, vertex_attr_array};

use crate::error::Result;
use crate::stream::{Call, Stream};
use crate::strip_vertex::StripVertex;

const WORD: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Sprites,
    Points,
    Strips,
    Meshes,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RecordLayout {
    pub kind: Kind,
    pub shape_words: usize,
    pub value_words: usize,
}

impl RecordLayout {
    /// Checks the batch too. `None` is for a kind of batch that this renderer does not know.
    pub fn of(batch: &Batch) -> Result<Option<Self>> {
        let value_words = batch.style.material.as_ref().map_or(0, Material::stride);
        let sprite_shape = |shapes: &[SpriteShape]| shapes.first().map_or(0, size_of_val) / WORD;
        let (kind, shape_words) = match batch.data {
            BatchData::Sprites(sprites) => (Kind::Sprites, sprite_shape(sprites.shapes)),
            BatchData::Points(points) => (Kind::Points, sprite_shape(points.shapes)),
            BatchData::Strips(_) => (Kind::Strips, 0),
            BatchData::Meshes(_) => (Kind::Meshes, size_of::<MeshShape>() / WORD),
            BatchData::Device(data) => match Resident::of(data) {
                Some(resident) => match resident.kind() {
                    motes_gpu::Kind::Sprites => (Kind::Sprites, resident.shape_words()),
                    motes_gpu::Kind::Points => (Kind::Points, resident.shape_words()),
                    motes_gpu::Kind::Strips(_) => (Kind::Strips, 0),
                    motes_gpu::Kind::Meshes => (Kind::Meshes, resident.shape_words()),
                },
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        if !matches!(batch.data, BatchData::Device(_)) {
            check_batch(batch)?;
            let fits = batch.data.len().checked_mul(value_words) == Some(batch.values.len());
            require(fits, "a batch's values", "those that its material names")?;
        }
        Ok(Some(Self {
            kind,
            shape_words,
            value_words,
        }))
    }

    /// The byte of a record at which its values start.
    pub fn values_offset(self) -> usize {
        match self.kind {
            Kind::Strips => size_of::<StripVertex>(),
            _ => size_of::<Sprite>() + self.shape_words * WORD,
        }
    }

    /// The bytes of a record.
    pub fn stride(self) -> usize {
        self.values_offset() + self.value_words * WORD
    }

    /// `SpriteRecord`, `StripCorner` or `MeshRecord` in the shaders.
    pub fn attributes(self) -> Vec<VertexAttribute> {
        match self.kind {
            Kind::Strips => {
                vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float16x4, 3 => Float32]
                    .into()
            }
            Kind::Meshes => {
                let mut attributes = vertex_attr_array![
                    0 => Float32x4, 1 => Float16x4, 2 => Float32,
                    3 => Float32x3, 4 => Float32x3, 5 => Float32x3, 6 => Float32x4,
                ];
                // Past the rotation, which a mesh does not have.
                (attributes[1..].iter_mut()).for_each(|attribute| attribute.offset += WORD as u64);
                attributes.into()
            }
            Kind::Sprites | Kind::Points => {
                let mut attributes = vertex_attr_array![
                    0 => Float32x4, 1 => Float32, 2 => Float16x4, 3 => Float32,
                    4 => Float32x3, 5 => Float32x3, 6 => Float32x2, 7 => Float32x4,
                ];
                if self.shape_words == 0 {
                    for attribute in &mut attributes[4..] {
                        *attribute = ignored_attribute(attribute.shader_location);
                    }
                }
                attributes.into()
            }
        }
    }
}

/// For an input that a shader has, and a record does not.
pub(crate) fn ignored_attribute(shader_location: u32) -> VertexAttribute {
    VertexAttribute {
        format: VertexFormat::Float32,
        offset: 0,
        shader_location,
    }
}

/// Copies CPU batches to the end of a stream.
pub(crate) struct Copier<'a> {
    pub stream: &'a mut Stream,
    pub view: &'a View,
    pub widened: &'a mut Widened,
}

impl Copier<'_> {
    /// Gives the calls that draw the batch. One that is on a device has none.
    pub fn copy(&mut self, batch: &Batch, layout: RecordLayout) -> Vec<Call> {
        match batch.data {
            BatchData::Sprites(sprites) | BatchData::Points(sprites) => {
                self.instances(batch, layout, sprites.instances, cast_slice(sprites.shapes))
            }
            BatchData::Meshes(meshes) => {
                self.instances(batch, layout, meshes.instances, cast_slice(meshes.shapes))
            }
            BatchData::Strips(strips) => self.strips(batch, layout, &strips),
            _ => Vec::new(),
        }
    }

    fn instances(
        &mut self,
        batch: &Batch,
        layout: RecordLayout,
        sprites: &[Sprite],
        shapes: &[f32],
    ) -> Vec<Call> {
        let (mut calls, stride) = (Vec::new(), layout.stride());
        self.stream
            .append(&mut calls, sprites.len(), stride, |range, bytes| {
                if stride == size_of::<Sprite>() {
                    return bytes.extend_from_slice(cast_slice(&sprites[range]));
                }
                for index in range {
                    bytes.extend_from_slice(bytes_of(&sprites[index]));
                    bytes.extend_from_slice(nth(shapes, index, layout.shape_words));
                    bytes.extend_from_slice(nth(batch.values, index, layout.value_words));
                }
            });
        calls
    }

    fn strips(&mut self, batch: &Batch, layout: RecordLayout, strips: &Strips) -> Vec<Call> {
        let (mut calls, mut start) = (Vec::new(), 0);
        for &length in strips.lengths {
            let end = start + length as usize;
            self.widened
                .copy(strips, start..end, batch.style, self.view);
            let Widened { points, widths, .. } = &*self.widened;
            let write = |corner: &motes_core::StripVertex, bytes: &mut Vec<u8>| {
                bytes.extend_from_slice(bytes_of(&StripVertex {
                    position: corner.position,
                    opacity: corner.opacity,
                    uv: corner.uv,
                    width: corner.width,
                    true_width: widths[corner.point].0,
                    color: points[corner.point].color,
                    frame: points[corner.point].frame,
                }));
                bytes.extend_from_slice(nth(
                    batch.values,
                    start + corner.point,
                    layout.value_words,
                ));
            };
            self.widened.triangles(batch.style, self.view, |corners| {
                self.stream
                    .append(&mut calls, 1, 3 * layout.stride(), |_, bytes| {
                        corners.iter().for_each(|corner| write(corner, bytes));
                    });
            });
            start = end;
        }
        calls
    }
}

/// The bytes of one of the runs of `words` that `floats` is made of.
fn nth(floats: &[f32], index: usize, words: usize) -> &[u8] {
    cast_slice(&floats[index * words..][..words])
}
