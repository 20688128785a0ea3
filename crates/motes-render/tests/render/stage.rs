//! Batches made by hand, and a small screen to draw them on.

use std::f32::consts::FRAC_PI_2;

use glam::Mat3;
use half::f16;
use motes_core::{
    Batch, BatchData, Blend, BuiltinTexture, Camera, Mesh, MeshShape, Meshes, Sprite, SpriteShape,
    Sprites, StripPoint, Strips, Style, Texture,
};
use motes_render::{Frame, Image, Renderer, Settings};

pub const WHITE: [f32; 4] = [1.0; 4];
pub const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
pub const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
pub const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];
pub const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

pub fn sprite(position: [f32; 3], size: f32, color: [f32; 4]) -> Sprite {
    let color = color.map(|value| f16::from_f32(value).to_bits());
    Sprite {
        position,
        size,
        color,
        ..Sprite::default()
    }
}

/// A unit cube with flat faces.
pub fn cube() -> Mesh {
    let corners = (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
    let faces = [
        [0, 2, 3, 1],
        [4, 5, 7, 6],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 4, 6, 2],
        [1, 3, 7, 5],
    ];
    let triangles = faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Mesh::new(corners, triangles.into_iter().flatten()).unwrap()
}

pub fn turned(axes: Mat3) -> MeshShape {
    MeshShape {
        axes: axes.to_cols_array_2d(),
        uv_offset: [0.0; 2],
        uv_scale: [1.0; 2],
    }
}

#[derive(Clone)]
pub struct Layer {
    pub style: Style,
    pub sprites: Vec<Sprite>,
    pub shapes: Vec<SpriteShape>,
    pub kind: Kind,
}

/// What a layer's sprites are drawn as.
#[derive(Clone)]
pub enum Kind {
    Sprites,
    Points,
    /// With the length of each. A sprite's size is the width there, and its rotation is `u`.
    Strips(Vec<u32>),
    Meshes(Vec<MeshShape>),
}

impl Layer {
    pub fn new(texture: BuiltinTexture, blend: Blend, sprites: &[Sprite]) -> Self {
        let mut style = Style::default();
        (style.texture, style.blend) = (Texture::Builtin(texture), blend);
        Self {
            style,
            sprites: sprites.to_vec(),
            shapes: vec![SpriteShape::PLAIN; sprites.len()],
            kind: Kind::Sprites,
        }
    }

    /// One solid strip, along which `u` runs from 0 to 1.
    pub fn strip(blend: Blend, path: &[[f32; 3]], width: f32, color: [f32; 4]) -> Self {
        let points = path.iter().enumerate().map(|(index, &position)| Sprite {
            rotation: index as f32 / (path.len() - 1) as f32,
            ..sprite(position, width, color)
        });
        Self {
            kind: Kind::Strips(vec![path.len() as u32]),
            ..Self::new(BuiltinTexture::Square, blend, &Vec::from_iter(points))
        }
    }

    /// Unlit copies of a mesh, all turned alike.
    pub fn meshes(blend: Blend, mesh: Mesh, axes: Mat3, copies: &[Sprite]) -> Self {
        let mut layer = Self::new(BuiltinTexture::Square, blend, copies);
        layer.style.mesh = Some(mesh);
        layer.kind = Kind::Meshes(vec![turned(axes); copies.len()]);
        layer
    }

    /// A square over the middle 32 pixels of a [`Stage`].
    pub fn square(blend: Blend, color: [f32; 4]) -> Self {
        Self::new(
            BuiltinTexture::Square,
            blend,
            &[sprite([32.0, 32.0, 0.0], 32.0, color)],
        )
    }

    pub fn batch(&self) -> Batch<'_> {
        let sprites = Sprites::new(&self.sprites, &self.shapes);
        let data = match &self.kind {
            Kind::Sprites => BatchData::Sprites(sprites),
            Kind::Points => BatchData::Points(sprites),
            Kind::Strips(lengths) => {
                let points: &[StripPoint] = bytemuck::cast_slice(&self.sprites);
                BatchData::Strips(Strips::new(points, &self.shapes, lengths))
            }
            Kind::Meshes(shapes) => BatchData::Meshes(Meshes::new(&self.sprites, shapes)),
        };
        Batch::new(&self.style, data)
    }
}

/// 64 × 64 pixels of one unit each, from the top left, with no bloom.
pub struct Stage {
    pub renderer: Renderer,
    pub camera: Camera,
    pub settings: Settings,
}

impl Stage {
    pub fn new() -> Self {
        let mut settings = Settings::new(64, 64);
        settings.bloom = 0.0;
        Self {
            renderer: Renderer::new(),
            camera: Camera::screen(64.0, 64.0),
            settings,
        }
    }

    /// As [`Layer::square`] in white, with a texture of these texels.
    pub fn textured(&mut self, width: usize, texels: &[[f32; 4]]) -> Layer {
        let bytes = texels
            .iter()
            .flatten()
            .map(|value| (value * 255.0).round() as u8);
        let image = Image::new(width as u32, (texels.len() / width) as u32, bytes.collect());
        self.renderer.add_texture("test.png", &image.unwrap());
        let mut layer = Layer::square(Blend::Alpha, WHITE);
        layer.style.texture = Texture::Asset("test.png".into());
        layer
    }

    /// In perspective from 4 along z, with 8 pixels to a unit at the origin.
    pub fn perspective() -> Self {
        Self {
            camera: Camera::perspective([0.0, 0.0, 4.0], [0.0; 3], FRAC_PI_2, 1.0),
            ..Self::new()
        }
    }

    pub fn draw(&mut self, layers: &[&Layer]) -> Picture {
        let batches = layers.iter().map(|layer| layer.batch());
        Picture::new(
            self.renderer
                .render(batches, &self.camera, &self.settings)
                .unwrap(),
        )
    }
}

#[derive(PartialEq)]
pub struct Picture {
    width: usize,
    pub linear: Vec<[f32; 4]>,
    pub bytes: Vec<[u8; 4]>,
}

impl Picture {
    pub fn new(frame: &Frame) -> Self {
        Self {
            width: frame.width() as usize,
            linear: frame.to_linear_rgba().as_chunks().0.to_vec(),
            bytes: frame.to_rgba8().as_chunks().0.to_vec(),
        }
    }

    pub fn at(&self, x: usize, y: usize) -> [f32; 4] {
        self.linear[y * self.width + x]
    }

    pub fn shown(&self, x: usize, y: usize) -> [u8; 4] {
        self.bytes[y * self.width + x]
    }

    /// The sum of the red channel.
    pub fn light(&self) -> f32 {
        self.linear
            .iter()
            .map(|pixel| f64::from(pixel[0]))
            .sum::<f64>() as f32
    }
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N], tolerance: f32) {
    let near = found
        .iter()
        .zip(expected)
        .all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near, "found {found:?}, expected {expected:?}");
}
