//! Any batch as plain triangles, for a host that has no shader of ours.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec2, Vec3};

use crate::{
    Batch, BatchData, Blend, BlendSpace, Camera, DataError, Meshes, Sprites, Strips, Style, light,
    srgb,
};

/// A corner of one of the [`Triangles`], in 40 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct TriangleVertex {
    /// Where it is, in the host's world space.
    pub position: [f32; 3],
    /// Its place in the whole texture, from 0 at the top left to 1.
    pub uv: [f32; 2],
    /// Red, green, blue and alpha, in the style's blend space. Colours may exceed 1.
    pub color: [f32; 4],
    /// The same as sRGB bytes, for a renderer that blends those, as most 2D ones do.
    pub srgb: [u8; 4],
}

/// A batch as vertices and indices. Keep one, and [`fill`](Self::fill) it with each batch in turn.
///
/// A particle shows one cell of its flipbook, with none of the next blended in. A `lit` mesh has a light
/// from over the camera's left shoulder in its colours. Triangles are wound either way.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Triangles {
    /// Four for each sprite or point, clockwise from the top left of its picture.
    pub vertices: Vec<TriangleVertex>,
    /// Three for each triangle, in the order in which to draw them.
    pub indices: Vec<u32>,
}

impl Triangles {
    /// The most vertices that a batch may need.
    pub const MAX_VERTICES: usize = 1 << 23;

    /// Replaces the triangles with those of `batch`, as `camera` sees it. `view_height` is the
    /// viewport's height in pixels, by which points are sized. A batch on a GPU gives none.
    ///
    /// A texture whose [size](Style::texture_size) is not known counts as one texel.
    ///
    /// # Errors
    /// If it could need more than [`MAX_VERTICES`](Self::MAX_VERTICES).
    pub fn fill(
        &mut self,
        batch: &Batch,
        camera: &Camera,
        view_height: f32,
    ) -> Result<(), DataError> {
        /// Those of a strip that turns sharply at every point.
        const FOR_A_STRIP_POINT: usize = 24;
        let (style, count) = (batch.style, batch.data.len());
        let each = match (batch.data, &style.mesh) {
            (BatchData::Meshes(_), Some(mesh)) => 3 * mesh.triangles().len(),
            (BatchData::Strips(_), _) => FOR_A_STRIP_POINT,
            _ => 4,
        };
        if count.saturating_mul(each) > Self::MAX_VERTICES {
            let limit = Self::MAX_VERTICES;
            return Err(DataError(format!(
                "a batch of {count} passes the limit of {limit} vertices; draw it from its instances"
            )));
        }
        self.vertices.clear();
        self.indices.clear();
        match batch.data {
            BatchData::Sprites(sprites) => self.add_sprites(sprites, style, camera, |_| 1.0),
            BatchData::Points(points) => self.add_sprites(points, style, camera, |place| {
                2.0 * camera.half_height(camera.depth(place)) / view_height
            }),
            BatchData::Strips(strips) => self.add_strips(strips, style, camera),
            BatchData::Meshes(meshes) => self.add_meshes(meshes, style, camera),
            BatchData::Device(_) => {}
        }
        Ok(())
    }

    /// `unit` is the length in the world of a size of 1 at a place.
    fn add_sprites(
        &mut self,
        sprites: Sprites,
        style: &Style,
        camera: &Camera,
        unit: impl Fn([f32; 3]) -> f32,
    ) {
        const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        let cells = Cells::of(style);
        let aspect = style.aspect(style.texture_size().unwrap_or([1; 2]));
        for (index, sprite) in sprites.instances.iter().enumerate() {
            let (shape, color) = (sprites.shape(index), sprite.rgba());
            let (pivot, unit) = (Vec3::from(sprite.position), unit(sprite.position));
            let (cell, srgb) = (cells.corner(sprite.frame), bytes(color, style));
            let first = self.vertices.len() as u32;
            let corners = sprites.quad(index, style, aspect, camera).corners();
            for (corner, place) in corners.into_iter().zip(CORNERS) {
                let place = place * Vec2::from(shape.uv_scale) + Vec2::from(shape.uv_offset);
                self.vertices.push(TriangleVertex {
                    position: (pivot + (Vec3::from(corner) - pivot) * unit).into(),
                    uv: (cell + place * cells.size).into(),
                    color,
                    srgb,
                });
            }
            self.indices.extend([0, 1, 2, 0, 2, 3].map(|it| first + it));
        }
    }

    fn add_strips(&mut self, strips: Strips, style: &Style, camera: &Camera) {
        let cells = Cells::of(style);
        strips.triangles(style, camera, |triangle| {
            let cell = cells.corner(strips.points[triangle[0].point].frame);
            self.vertices.extend(triangle.map(|vertex| {
                let mut color = strips.points[vertex.point].rgba();
                let faded = if style.blend == Blend::Premultiplied {
                    0
                } else {
                    3
                };
                color[faded..]
                    .iter_mut()
                    .for_each(|it| *it *= vertex.opacity);
                TriangleVertex {
                    position: vertex.position,
                    uv: (cell + Vec2::from(vertex.uv) * cells.size).into(),
                    color,
                    srgb: bytes(color, style),
                }
            }));
        });
        self.indices.extend(0..self.vertices.len() as u32);
    }

    fn add_meshes(&mut self, meshes: Meshes, style: &Style, camera: &Camera) {
        let (Some(mesh), cells) = (&style.mesh, Cells::of(style)) else {
            return;
        };
        let back = -Vec3::from(camera.forward);
        let to_light = Mat3::from_cols(camera.right.into(), camera.up.into(), back)
            * Vec3::from(light::DIRECTION).normalize();
        for (copy, shape) in meshes.instances.iter().zip(meshes.shapes) {
            let axes = Mat3::from_cols_array_2d(&shape.axes) * copy.size;
            // The axes are at right angles, so this is the inverse's transpose.
            let for_normals = Mat3::from_cols_array_2d(
                &shape
                    .axes
                    .map(|axis| (Vec3::from(axis) / Vec3::from(axis).length_squared()).into()),
            );
            let (origin, cell) = (Vec3::from(copy.position), cells.corner(copy.frame));
            for triangle in mesh.triangles() {
                let corners = triangle.map(|index| mesh.vertices()[index as usize]);
                let places = corners.map(|it| origin + axes * Vec3::from(it.position));
                let face = (places[1] - places[0]).cross(places[2] - places[0]);
                let seen = face.normalize_or_zero() * -face.dot(camera.sight(places[0])).signum();
                for (corner, place) in corners.into_iter().zip(places) {
                    let normal = (for_normals * Vec3::from(corner.normal)).normalize_or(seen);
                    let facing = normal.dot(to_light) * normal.dot(seen).signum();
                    let color = shaded(
                        copy.rgba(),
                        light::AMBIENT + light::DIRECT * facing.max(0.0),
                        style,
                    );
                    let uv = Vec2::from(corner.uv) * Vec2::from(shape.uv_scale)
                        + Vec2::from(shape.uv_offset);
                    self.vertices.push(TriangleVertex {
                        position: place.into(),
                        uv: (cell + uv * cells.size).into(),
                        color,
                        srgb: bytes(color, style),
                    });
                }
            }
        }
        self.indices.extend(0..self.vertices.len() as u32);
    }
}

/// A flipbook's place in its texture, which runs from 0 to 1.
struct Cells {
    first: Vec2,
    size: Vec2,
    counts: Vec2,
}

impl Cells {
    fn of(style: &Style) -> Self {
        let texels = Vec2::from(
            style
                .texture_size()
                .unwrap_or([1; 2])
                .map(|side| side as f32),
        );
        let [x, y, width, height] = style.region.unwrap_or([0.0, 0.0, texels.x, texels.y]);
        let counts = Vec2::from(style.frames.map(|count| count as f32));
        Self {
            first: Vec2::new(x, y) / texels,
            size: Vec2::new(width, height) / (texels * counts),
            counts,
        }
    }

    /// The top left corner of the cell that `frame` shows.
    fn corner(&self, frame: f32) -> Vec2 {
        let (columns, cell) = (
            self.counts.x,
            frame.floor().rem_euclid(self.counts.element_product()),
        );
        self.first + Vec2::new(cell % columns, (cell / columns).floor()) * self.size
    }
}

fn shaded(color @ [red, green, blue, alpha]: [f32; 4], light: f32, style: &Style) -> [f32; 4] {
    let factor = match style.blend_space {
        _ if !style.lit => return color,
        BlendSpace::Srgb => srgb::encode(light),
        BlendSpace::Linear => light,
    };
    [red * factor, green * factor, blue * factor, alpha]
}

/// A colour for a renderer that blends sRGB bytes.
fn bytes(mut color: [f32; 4], style: &Style) -> [u8; 4] {
    /// The sRGB bytes of light from 0 to 1, indexed by its square root, which spaces them evenly.
    static ENCODED: LazyLock<[u8; 1024]> = LazyLock::new(|| {
        std::array::from_fn(|index| byte(srgb::encode((index as f32 / 1023.0).powi(2))))
    });
    let encode = |light: f32| ENCODED[(light.min(1.0).sqrt() * 1023.0 + 0.5) as usize];

    if style.blend_space == BlendSpace::Srgb {
        return color.map(byte);
    }
    if style.blend == Blend::Add {
        // What is past white goes into alpha, encoded roughly, so that the hue stays.
        let peak = color[..3].iter().copied().fold(1.0, f32::max);
        color = [
            color[0] / peak,
            color[1] / peak,
            color[2] / peak,
            color[3] * peak.sqrt(),
        ];
    }
    [
        encode(color[0]),
        encode(color[1]),
        encode(color[2]),
        byte(color[3]),
    ]
}

fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}
