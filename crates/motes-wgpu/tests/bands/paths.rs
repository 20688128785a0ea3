//! Strips to test with.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3};
use motes_core::StripPoint;

/// 1 as a half float.
const ONE: u16 = 0x3c00;

pub fn point(position: Vec3, width: f32) -> StripPoint {
    StripPoint {
        position: position.into(),
        width,
        color: [ONE; 4],
        ..StripPoint::default()
    }
}

pub fn flat(path: &[Vec2]) -> Vec<StripPoint> {
    path.iter().map(|at| point(at.extend(0.0), 1.0)).collect()
}

/// Two legs of length 5, each of `steps` segments, that meet at the origin.
pub fn corner(degrees: f32, steps: i32) -> Vec<Vec2> {
    let leg = |way: Vec2| (1..=steps).map(move |step| way * (5.0 * step as f32 / steps as f32));
    let after = leg(Vec2::from_angle(degrees.to_radians()));
    leg(Vec2::NEG_X)
        .rev()
        .chain([Vec2::ZERO])
        .chain(after)
        .collect()
}

pub fn in_disc(rng: &mut Rng, radius: f32) -> Vec2 {
    Vec2::from_angle(rng.f32() * TAU) * rng.f32().sqrt() * radius
}

pub fn in_cube(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// A strip that swerves in space, with a random stride, taper and colours.
pub fn wander(rng: &mut Rng, count: usize) -> Vec<StripPoint> {
    let (stride, swerve) = (3.0 * rng.f32().powi(3) + 0.01, 2.0 * rng.f32().powi(2));
    let widths = [0, 1].map(|_| 1.5 * rng.f32().powi(2));
    let (mut at, mut way) = (in_cube(rng) * 5.0, in_cube(rng));
    Vec::from_iter((0..count).map(|index| {
        way = (way + in_cube(rng) * swerve).normalize();
        at += way * stride * (0.2 + rng.f32());
        let width = widths[0] + (widths[1] - widths[0]) * index as f32 / count as f32;
        StripPoint {
            color: [0; 4].map(|_| ONE - rng.u16(..0x800)),
            frame: rng.f32(),
            ..point(at, width)
        }
    }))
}
