//! The surface of a mesh: a `Header`, a `Face` for each triangle, then the vertices.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};
use motes_core::{Mesh, Vertex};
use motes_ir::Expr;

use crate::choice::{self, Chance, Odds};
use crate::cursor::{Cursor, word, words_in};
use crate::vector::Vector;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    count: u32,
    area: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Face {
    odds: Odds,
    /// Where its vertices are, from the start of the table.
    corners: [u32; 3],
}

fn first_vertex(mesh: &Mesh) -> usize {
    (size_of::<Header>() + mesh.triangles().len() * size_of::<Face>()) / 4
}

pub(crate) fn length(mesh: &Mesh) -> usize {
    first_vertex(mesh) + size_of_val(mesh.vertices()) / 4
}

pub(crate) fn flatten(mesh: &Mesh) -> Vec<u32> {
    let (triangles, first_vertex) = (mesh.triangles(), first_vertex(mesh) as u32);
    let areas = (triangles.iter()).map(|&corners| area(positions(mesh, corners)).length() / 2.0);
    let areas: Vec<_> = areas.collect();
    let header = Header {
        count: triangles.len() as u32,
        area: (areas.iter().sum::<f64>() as f32).min(f32::MAX),
    };
    let mut words = Vec::with_capacity(length(mesh));
    words.extend_from_slice(bytemuck::cast_slice(&[header]));
    for (odds, corners) in choice::odds(areas).into_iter().zip(triangles) {
        let corners = corners.map(|index| first_vertex + index * words_in::<Vertex>() as u32);
        words.extend_from_slice(bytemuck::cast_slice(&[Face { odds, corners }]));
    }
    for &vertex in mesh.vertices() {
        let normal = Vec3::from(vertex.normal).as_dvec3().normalize_or_zero();
        let normal = normal.as_vec3().into();
        words.extend_from_slice(bytemuck::cast_slice(&[Vertex { normal, ..vertex }]));
    }
    words
}

pub(crate) fn positions(mesh: &Mesh, corners: [u32; 3]) -> [Vec3; 3] {
    corners.map(|index| mesh.vertices()[index as usize].position.into())
}

/// A triangle's normal, twice as long as its area.
pub(crate) fn area(corners: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    (b - a).cross(c - a)
}

/// How many triangles the surface at `table` has.
pub fn count(table: Expr) -> Expr {
    Cursor::params(table).int(word!(Header, count))
}

/// The area of all of them.
pub fn total_area(table: Expr) -> Expr {
    Cursor::params(table).float(word!(Header, area))
}

/// A place on a mesh. On an empty one it is all zeros.
pub struct Point<'b> {
    /// Where it is.
    pub position: [Expr<'b>; 3],
    /// The way out of the surface, of length 1.
    pub normal: [Expr<'b>; 3],
    /// Its place in a texture.
    pub uv: [Expr<'b>; 2],
}

/// A point on the surface at `table`, uniform by area. `within` are two more draws in [0, 1).
pub fn random_point<'b>(table: Expr<'b>, chance: Chance<'b>, within: [Expr<'b>; 2]) -> Point<'b> {
    let (count, table) = (count(table), Cursor::params(table));
    let (faces, stride) = (table.skip(words_in::<Header>()), words_in::<Face>());
    let face = faces.skip(choice::choose(faces, stride, count, chance) * stride);
    let corners = [0, 1, 2].map(|k| table.skip(face.int(word!(Face, corners) + k)));

    // The far half of the unit square is folded onto the near one.
    let is_far = (within[0] + within[1]).gt(1.0);
    let [s, t] = within.map(|share| is_far.select(1.0 - share, share));
    let exists = count.gt(0);
    let blend = |[a, b, c]: [Expr<'b>; 3]| exists.select(a + (b - a) * s + (c - a) * t, 0.0);
    let blend_vectors = |v: [Vector<'b>; 3]| Vector([0, 1, 2].map(|k| blend(v.map(|v| v.0[k]))));

    let [a, b, c] = corners.map(|corner| corner.vector(word!(Vertex, position)));
    let flat = (b - a).normalize().cross((c - a).normalize()).normalize();
    let normals = corners.map(|corner| {
        let normal = corner.vector(word!(Vertex, normal));
        normal.or_else(normal.reach().gt(0.0), flat)
    });
    Point {
        position: blend_vectors([a, b, c]).0,
        normal: blend_vectors(normals).normalize().0,
        uv: [0, 1].map(|k| blend(corners.map(|corner| corner.float(word!(Vertex, uv) + k)))),
    }
}
