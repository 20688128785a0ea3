//! The built-in meshes. Each is 1 wide, and centred on zero.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::Vec3;
use motes_core::{Mesh, Vertex};

/// Each mesh, with its name in the effect language.
pub static NAMED: [(&str, &LazyLock<Mesh>); 5] = [
    ("cube", &CUBE),
    ("sphere", &SPHERE),
    ("cylinder", &CYLINDER),
    ("cone", &CONE),
    ("rock", &ROCK),
];

pub static CUBE: LazyLock<Mesh> = LazyLock::new(cube);

static SPHERE: LazyLock<Mesh> = LazyLock::new(|| {
    const BANDS: usize = SIDES / 2;
    let ring = |band: usize| {
        let (out, up) = libm::sincosf(PI * band as f32 / BANDS as f32);
        let out = if band.is_multiple_of(BANDS) { 0.0 } else { out };
        [out / 2.0, up / 2.0, out, up]
    };
    lathe(&(0..=BANDS).map(ring).collect::<Vec<_>>())
});

static CYLINDER: LazyLock<Mesh> = LazyLock::new(|| {
    let top = [[0.0, 0.5, 0.0, 1.0], [0.5, 0.5, 0.0, 1.0]];
    let side = [[0.5, 0.5, 1.0, 0.0], [0.5, -0.5, 1.0, 0.0]];
    lathe(&[top, side, BASE].concat())
});

static CONE: LazyLock<Mesh> =
    LazyLock::new(|| lathe(&[[[0.0, 0.5, 2.0, 1.0], [0.5, -0.5, 2.0, 1.0]], BASE].concat()));

static ROCK: LazyLock<Mesh> = LazyLock::new(rock);

/// The faces around a round mesh.
const SIDES: usize = 24;

/// A circle about y: its radius and height, and how far its normals point out and up.
type Ring = [f32; 4];

const BASE: [Ring; 2] = [[0.5, -0.5, 0.0, -1.0], [0.0, -0.5, 0.0, -1.0]];

fn made(
    vertices: impl IntoIterator<Item: Into<Vertex>>,
    triangles: impl IntoIterator<Item = [u32; 3]>,
) -> Mesh {
    Mesh::new(vertices, triangles).expect("a built-in mesh is sound")
}

/// The surface through `rings`, from the top down. The picture goes once around it.
fn lathe(rings: &[Ring]) -> Mesh {
    let vertices = rings.iter().flat_map(|&[radius, y, out, up]| {
        (0..=SIDES).map(move |side| {
            let (x, z) = libm::sincosf(TAU * (side % SIDES) as f32 / SIDES as f32);
            Vertex {
                position: [x * radius, y, z * radius],
                normal: Vec3::new(x * out, up, z * out).normalize().into(),
                uv: [side as f32 / SIDES as f32, 0.5 - y],
            }
        })
    });
    let mut triangles = Vec::new();
    let bands = rings.array_windows().enumerate();
    for (band, [upper, lower]) in bands.filter(|(_, [upper, lower])| upper[..2] != lower[..2]) {
        for side in 0..SIDES {
            let [above, below] = [band, band + 1].map(|ring| (ring * (SIDES + 1) + side) as u32);
            triangles.extend((lower[0] > 0.0).then_some([above, below, below + 1]));
            triangles.extend((upper[0] > 0.0).then_some([above, below + 1, above + 1]));
        }
    }
    made(vertices, triangles)
}

/// Each face shows the whole picture.
fn cube() -> Mesh {
    let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|normal| (normal, Vec3::Y));
    let ends = [(Vec3::Y, Vec3::NEG_Z), (Vec3::NEG_Y, Vec3::Z)];
    let vertices = sides.into_iter().chain(ends).flat_map(|(normal, up)| {
        [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|[u, v]| Vertex {
            position: (normal / 2.0 + up.cross(normal) * (u - 0.5) + up * (0.5 - v)).into(),
            normal: normal.into(),
            uv: [u, v],
        })
    });
    let faces = (0..24).step_by(4);
    made(
        vertices,
        faces.flat_map(|k| [[k, k + 1, k + 2], [k, k + 2, k + 3]]),
    )
}

/// A cube with its corners drawn in unevenly, and a low peak on each face. Its triangles are flat.
fn rock() -> Mesh {
    let chisel = |point: Vec3| {
        let [x, y, z] = point.to_array().map(|part| (part * 2.0 + 1.0) as u32);
        let bytes = motes_ir::hash(x + 3 * y + 9 * z + 1).to_le_bytes();
        let [a, b, c, depth] = bytes.map(|byte| f32::from(byte) / 255.0 - 0.5);
        let position =
            (point.normalize() + Vec3::new(a, b, c) * 0.5).normalize() * (0.45 + depth * 0.1);
        Vertex {
            uv: [0.5 + position.x, 0.5 - position.y],
            ..position.to_array().into()
        }
    };
    let vertices = CUBE.vertices().chunks(4).flat_map(|face| {
        let corners = face.iter().map(|corner| Vec3::from(corner.position));
        corners
            .chain([Vec3::from(face[0].normal) / 2.0])
            .map(chisel)
    });
    let faces = (0..30).step_by(5);
    made(
        vertices,
        faces.flat_map(|k| [0, 1, 2, 3].map(|edge| [k + edge, k + (edge + 1) % 4, k + 4])),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_closed_faces_outwards_and_has_its_volume() {
        // The area of the polygon that stands for a circle 1 wide.
        let disc = SIDES as f32 / 8.0 * (TAU / SIDES as f32).sin();
        let volumes = [
            (1.0, 1e-5),
            (PI / 6.0, 0.02),
            (disc, 1e-5),
            (disc / 3.0, 1e-5),
            (0.25, 0.08),
        ];
        for ((name, mesh), (expected, tolerance)) in NAMED.iter().zip(volumes) {
            let (mut volume, mut areas) = (0.0, Vec3::ZERO);
            for triangle in mesh.triangles() {
                let corners = triangle.map(|index| mesh.vertices()[index as usize]);
                let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
                let area = (b - a).cross(c - a);
                assert!(area.dot(a) > 0.0, "{name}");
                assert!(
                    corners
                        .iter()
                        .all(|corner| area.dot(corner.normal.into()) >= 0.0),
                    "{name}"
                );
                (volume, areas) = (volume + area.dot(a) / 6.0, areas + area);
            }
            assert!(areas.length() < 1e-5, "{name}");
            assert!((volume - expected).abs() < tolerance, "{name}: {volume}");
            assert!(mesh.extent().iter().all(|&half| half <= 0.5), "{name}");
        }
    }
}
