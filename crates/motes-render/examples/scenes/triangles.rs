//! Scenes of strips and meshes.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Mat3, Vec3};
use motes_core::{Blend, BuiltinTexture, DataError, Facing, Mesh, MeshShape};

use crate::layer::{Layer, direction};

/// Lightning, a spiral ribbon, and sparks with thin trails.
pub fn storm(rng: &mut Rng) -> Vec<Layer> {
    let mut glow = Layer::new(BuiltinTexture::Line, Blend::Add, Facing::Camera);
    for bolt in 0..3 {
        glow.strip(24, Vec3::new(0.6, 0.9, 3.0), |u| {
            let jag = direction(rng) * 0.7 * u.sqrt();
            let position = Vec3::new(-7.0 + (bolt - 1) as f32 * 2.5 * u, 8.0 - 8.0 * u, 0.0);
            (position + jag, 0.3 - 0.2 * u, 1.0)
        });
    }
    glow.strip(400, Vec3::new(0.2, 1.5, 0.7), |u| {
        let (sin, cos) = (u * 5.0 * TAU).sin_cos();
        let around = Vec3::new(cos, 0.0, sin) * (0.3 + 1.5 * u);
        (around + Vec3::new(-1.0, 8.0 * u, 0.0), 0.6 * u, u)
    });
    for _ in 0..500 {
        let (velocity, age) = (Vec3::Y * 9.0 + direction(rng) * 2.6, 0.4 + 1.3 * rng.f32());
        glow.strip(16, Vec3::new(2.0, 0.7, 0.15), |u| {
            let time = age - 0.3 * u;
            let position = Vec3::X * 6.0 + velocity * time - Vec3::Y * 4.9 * time * time;
            (position, 0.025 * (1.0 - u), 1.0 - u)
        });
    }
    vec![glow]
}

/// Lit cubes that tumble through soft smoke.
pub fn debris(rng: &mut Rng) -> Result<Vec<Layer>, DataError> {
    let corners = (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
    let faces = [
        [0, 2, 3, 1],
        [4, 5, 7, 6],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 4, 6, 2],
        [1, 3, 7, 5],
    ];
    let triangles = faces
        .into_iter()
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let mut cubes = Layer::new(BuiltinTexture::Square, Blend::Opaque, Facing::Free);
    (cubes.style.mesh, cubes.style.lit) = (Some(Mesh::new(corners, triangles)?), true);
    let mut smoke = Layer::new(BuiltinTexture::Smoke, Blend::Alpha, Facing::Camera);
    smoke.style.soft = 0.6;
    let cloud = |rng: &mut Rng| direction(rng) * Vec3::new(7.0, 3.0, 3.0) * rng.f32().cbrt();
    for _ in 0..400 {
        let rgb = Vec3::new(0.9, 0.25, 0.1).lerp(Vec3::new(0.8, 0.7, 0.5), rng.f32());
        cubes.push(cloud(rng), 0.05 + 0.9 * rng.f32().powi(5), 0.0, rgb, 1.0);
        cubes.mesh_shapes.push(MeshShape {
            axes: Mat3::from_axis_angle(direction(rng), rng.f32() * TAU).to_cols_array_2d(),
            uv_offset: [0.0; 2],
            uv_scale: [1.0; 2],
        });
    }
    for _ in 0..60 {
        smoke.push(
            cloud(rng) * 0.8,
            3.0,
            rng.f32() * TAU,
            Vec3::new(0.25, 0.27, 0.3),
            0.5,
        );
    }
    Ok(vec![cubes, smoke])
}
