//! Turning copies of a mesh into lit facets.

use glam::{DMat3, DVec3};
use motes_core::{Blend, Filter, Mesh, MeshShape, Sprite};

use super::facet::{Corner, Facet, Finish};
use crate::draw::{Draw, Scene};
use crate::paint::paint;
use crate::view::{Seen, View, widen};

/// One copy of a mesh, where it is drawn.
#[derive(Default)]
pub(crate) struct Placed {
    vertices: Vec<PlacedVertex>,
    faces: Vec<Face>,
}

struct PlacedVertex {
    position: DVec3,
    /// A unit vector, or zero.
    normal: DVec3,
    seen: Seen,
    uv: [f32; 2],
}

/// A triangle, packed so that those to blend first are the least: back faces before front faces,
/// far before near, and then by number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Face(u64);

impl Face {
    /// `front` says that it is seen from outside, and `depth` is the sum of its corners'.
    fn new(number: usize, front: bool, depth: f32) -> Self {
        let bits = depth.to_bits();
        let nearness = if depth.is_sign_negative() {
            bits
        } else {
            bits ^ u32::MAX >> 1
        };
        Self(u64::from(front) << 63 | u64::from(nearness) << 31 | number as u64)
    }

    fn number(self) -> usize {
        (self.0 % (1 << 31)) as usize
    }
}

impl Placed {
    fn place(&mut self, mesh: &Mesh, instance: &Sprite, shape: &MeshShape, view: &View) {
        let [x, y, z] = (shape.axes).map(|axis| widen(axis) * f64::from(instance.size));
        let (axes, origin) = (DMat3::from_cols(x, y, z), widen(instance.position));
        let mirror = axes.determinant().signum();
        // Unlike the inverse's transpose, the cofactors serve a mesh that is squashed flat too.
        let to_normal = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        self.vertices.clear();
        self.vertices.extend(mesh.vertices().iter().map(|vertex| {
            let position = origin + axes * widen(vertex.position);
            let uv = |axis: usize| vertex.uv[axis] * shape.uv_scale[axis] + shape.uv_offset[axis];
            PlacedVertex {
                position,
                normal: (to_normal * widen(vertex.normal)).normalize_or_zero(),
                seen: view.see(position),
                uv: [uv(0), uv(1)],
            }
        }));
        self.faces.clear();
        for (number, &corners) in mesh.triangles().iter().enumerate() {
            let vertices @ [a, b, c] = corners_of(&self.vertices, corners);
            let front = perpendicular(vertices).dot(view.sight(a.position)) * mirror < 0.0;
            let depth = (a.seen.depth + b.seen.depth + c.seen.depth) as f32;
            self.faces.push(Face::new(number, front, depth));
        }
    }
}

/// Adds the facets of one copy of a mesh. `placed` is room to work in.
#[inline(always)]
pub(crate) fn mesh_facets(
    scene: &Scene,
    draw: usize,
    (mesh, instance, shape): (&Mesh, &Sprite, &MeshShape),
    placed: &mut Placed,
    facets: &mut Vec<Facet>,
) {
    let (Draw { style, sheet, .. }, view) = (&scene.draws[draw], &scene.view);
    let (mode, color) = paint(instance.rgba(), style, false, &scene.format);
    let solid = style.blend == Blend::Opaque;
    if color == [0.0; 4] || (solid && color[3] < 0.5) {
        return;
    }
    placed.place(mesh, instance, shape, view);
    // What blends needs its far faces first. What is solid has them last, so that they are not
    // shaded, and so that it does not fade into them if it is soft.
    placed.faces.sort_unstable();
    if solid {
        placed.faces.reverse();
    }

    let finish = Finish {
        draw: draw as u32,
        mode,
        nearest: style.filter == Filter::Nearest,
        solid,
    };
    for face in &placed.faces {
        let vertices = corners_of(&placed.vertices, mesh.triangles()[face.number()]);
        let mut corners = [Corner::default(); 3];
        for (corner, vertex) in corners.iter_mut().zip(vertices) {
            *corner = Corner {
                seen: vertex.seen,
                uv: vertex.uv,
                color,
                frame: instance.frame,
                widths: [1.0; 2],
            };
        }
        if style.lit {
            for (corner, normal) in corners.iter_mut().zip(normals(vertices, view)) {
                corner.color = scene.light.shade(color, normal, &scene.format);
            }
        }
        Facet::clip(&corners, finish, sheet, view, facets);
    }
}

#[inline(always)]
fn corners_of(vertices: &[PlacedVertex], [a, b, c]: [u32; 3]) -> [&PlacedVertex; 3] {
    [
        &vertices[a as usize],
        &vertices[b as usize],
        &vertices[c as usize],
    ]
}

#[inline(always)]
fn perpendicular([a, b, c]: [&PlacedVertex; 3]) -> DVec3 {
    (b.position - a.position).cross(c.position - a.position)
}

/// The unit normals at the corners of a triangle, on whichever side of it is seen.
#[inline(always)]
fn normals(vertices @ [a, b, c]: [&PlacedVertex; 3], view: &View) -> [DVec3; 3] {
    let flat = perpendicular(vertices).normalize_or_zero();
    let flat = flat * -flat.dot(view.sight(a.position)).signum();
    let side = flat.dot(a.normal + b.normal + c.normal).signum();
    let normal = |vertex: &PlacedVertex| match vertex.normal {
        DVec3::ZERO => flat,
        normal => normal * side,
    };
    [normal(a), normal(b), normal(c)]
}
