//! Scenes of sprites.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec3;
use motes_core::{Blend, BuiltinTexture, Facing, SpriteShape};

use crate::layer::{Layer, direction};

pub fn fireworks(rng: &mut Rng) -> Vec<Layer> {
    let mut stars = Layer::new(BuiltinTexture::Soft, Blend::Add, Facing::Velocity);
    for (center, radius, rgb) in [
        (Vec3::new(-16.0, 4.0, 0.0), 6.0, Vec3::new(6.0, 0.9, 0.45)),
        (Vec3::new(0.0, 12.0, 0.0), 9.0, Vec3::new(0.3, 1.3, 3.0)),
        (Vec3::new(14.0, 0.0, 0.0), 11.0, Vec3::new(1.0, 0.7, 0.1)),
        (Vec3::new(-6.0, -6.0, 0.0), 1.5, Vec3::new(0.6, 6.0, 1.0)),
    ] {
        for _ in 0..500 {
            let heading = direction(rng);
            stars.push(
                center + heading * radius * (0.9 + rng.f32() * 0.2),
                0.35,
                0.0,
                rgb,
                1.0,
            );
            let stretch = [1.0, 6.0 - radius / 3.0];
            stars.shapes.push(SpriteShape {
                up: heading.into(),
                stretch,
                ..SpriteShape::PLAIN
            });
        }
    }
    vec![stars]
}

pub fn fountain(rng: &mut Rng) -> Vec<Layer> {
    let mut drops = Layer::new(BuiltinTexture::Soft, Blend::Add, Facing::Camera);
    for _ in 0..100_000 {
        let (velocity, age) = (Vec3::Y * 9.0 + direction(rng) * 1.8, rng.f32() * 1.6);
        let position = velocity * age - Vec3::Y * 4.9 * age * age;
        drops.push(
            position,
            0.01 + 0.03 * rng.f32(),
            0.0,
            Vec3::new(0.1, 0.4, 1.0),
            0.7,
        );
    }
    vec![drops]
}

pub fn bonfire(rng: &mut Rng) -> Vec<Layer> {
    let mut smoke = Layer::new(BuiltinTexture::Smoke, Blend::Alpha, Facing::Camera);
    let mut flames = Layer::new(BuiltinTexture::Smoke, Blend::Add, Facing::Camera);
    for _ in 0..250 {
        let (life, turn) = (rng.f32(), rng.f32() * TAU);
        let rise =
            Vec3::new(life * life * 2.0, 1.5 + 3.0 * life, 0.0) + direction(rng) * (0.4 + life);
        smoke.push(
            rise,
            1.0 + life,
            turn,
            Vec3::splat(0.03 + 0.1 * life),
            0.5 - life / 2.0,
        );
        let rise = Vec3::Y * 2.2 * life + direction(rng) * 0.7 * (1.1 - life);
        flames.push(
            rise,
            1.1 - life / 2.0,
            turn,
            Vec3::new(1.5, 0.36 - life / 4.0, 0.03),
            0.6 - life / 2.0,
        );
    }
    vec![smoke, flames]
}

pub fn confetti(rng: &mut Rng) -> Vec<Layer> {
    let mut floor = Layer::new(BuiltinTexture::Ring, Blend::Alpha, Facing::Free);
    floor.style.wrap = motes_core::Wrap::Repeat;
    floor.push(Vec3::NEG_Y * 4.0, 12.0, 0.0, Vec3::splat(0.5), 1.0);
    floor.shapes.push(SpriteShape {
        up: [0.0, 0.0, -1.0],
        right: [1.0, 0.0, 0.0],
        uv_scale: [24.0; 2],
        ..SpriteShape::PLAIN
    });
    let mut paper = Layer::new(BuiltinTexture::Square, Blend::Opaque, Facing::Free);
    let mut snow = Layer::new(BuiltinTexture::Flake, Blend::Alpha, Facing::Camera);
    for _ in 0..1500 {
        let (up, rgb) = (
            direction(rng),
            (direction(rng) + 0.3).clamp(Vec3::ZERO, Vec3::ONE),
        );
        paper.push(
            direction(rng) * 4.0 * rng.f32().cbrt() - Vec3::X * 4.0,
            0.2,
            0.0,
            rgb,
            1.0,
        );
        let right = up.cross(direction(rng)).into();
        paper.shapes.push(SpriteShape {
            up: up.into(),
            right,
            ..SpriteShape::PLAIN
        });
        let position = direction(rng) * 4.0 * rng.f32().cbrt() + Vec3::X * 4.0;
        snow.push(
            position,
            0.02 + 0.6 * rng.f32().powi(12),
            rng.f32(),
            Vec3::ONE,
            1.0,
        );
    }
    vec![floor, paper, snow]
}
