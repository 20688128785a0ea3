//! A batch made by hand.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec3;
use half::f16;
use motes_core::{
    Batch, BatchData, Blend, BuiltinTexture, Facing, MeshShape, Meshes, Sprite, SpriteShape,
    Sprites, StripPoint, Strips, Style, Texture,
};

#[derive(Default)]
pub struct Layer {
    pub style: Style,
    sprites: Vec<Sprite>,
    pub shapes: Vec<SpriteShape>,
    pub mesh_shapes: Vec<MeshShape>,
    points: Vec<StripPoint>,
    lengths: Vec<u32>,
}

impl Layer {
    pub fn new(texture: BuiltinTexture, blend: Blend, facing: Facing) -> Self {
        let mut layer = Self::default();
        layer.style.texture = Texture::Builtin(texture);
        (layer.style.blend, layer.style.facing) = (blend, facing);
        layer
    }

    pub fn push(&mut self, position: Vec3, size: f32, rotation: f32, rgb: Vec3, alpha: f32) {
        self.sprites.push(Sprite {
            position: position.into(),
            size,
            rotation,
            color: color(rgb, alpha),
            frame: 0.0,
        });
    }

    /// Adds a strip of `count` points. `point` gives the position, width and alpha at each `u`.
    pub fn strip(&mut self, count: u32, rgb: Vec3, mut point: impl FnMut(f32) -> (Vec3, f32, f32)) {
        self.lengths.push(count);
        self.points.extend((0..count).map(|index| {
            let u = index as f32 / (count - 1) as f32;
            let (position, width, alpha) = point(u);
            StripPoint {
                position: position.into(),
                width,
                u,
                color: color(rgb, alpha),
                frame: 0.0,
            }
        }));
    }

    pub fn batch(&self) -> Batch<'_> {
        let data = if self.style.mesh.is_some() {
            BatchData::Meshes(Meshes::new(&self.sprites, &self.mesh_shapes))
        } else if self.points.is_empty() {
            BatchData::Sprites(Sprites::new(&self.sprites, &self.shapes))
        } else {
            BatchData::Strips(Strips::new(&self.points, &self.shapes, &self.lengths))
        };
        Batch::new(&self.style, data)
    }
}

fn color(rgb: Vec3, alpha: f32) -> [u16; 4] {
    (rgb.extend(alpha).to_array()).map(|value| f16::from_f32(value).to_bits())
}

pub fn direction(rng: &mut Rng) -> Vec3 {
    let (y, (sin, cos)) = (rng.f32() * 2.0 - 1.0, (rng.f32() * TAU).sin_cos());
    Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y
}
