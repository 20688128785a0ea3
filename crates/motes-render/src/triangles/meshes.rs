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

struct Face {
    corners: [u32; 3],
    /// Whether it is seen from outside.
    front: bool,
    /// The sum of its corners' depths.
    depth: f32,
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
        self.faces.extend(mesh.triangles().iter().map(|&corners| {
            let vertices @ [a, b, c] = corners.map(|index| &self.vertices[index as usize]);
            Face {
                corners,
                front: perpendicular(vertices).dot(view.sight(a.position)) * mirror < 0.0,
                depth: (a.seen.depth + b.seen.depth + c.seen.depth) as f32,
            }
        }));
    }
}

/// Gives `emit` the facets of one copy of a mesh. `placed` is room to work in.
pub(crate) fn mesh_facets(
    scene: &Scene,
    draw: usize,
    (mesh, instance, shape): (&Mesh, &Sprite, &MeshShape),
    placed: &mut Placed,
    emit: &mut impl FnMut(Facet),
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
    (placed.faces).sort_by(|a, b| a.front.cmp(&b.front).then(b.depth.total_cmp(&a.depth)));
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
        let vertices = (face.corners).map(|index| &placed.vertices[index as usize]);
        let colors = match style.lit {
            true => normals(vertices, view)
                .map(|normal| scene.light.shade(color, normal, &scene.format)),
            false => [color; 3],
        };
        let corners = [0, 1, 2].map(|corner| Corner {
            seen: vertices[corner].seen,
            uv: vertices[corner].uv,
            color: colors[corner],
            frame: instance.frame,
            widths: [1.0; 2],
        });
        Facet::clip(corners, finish, sheet, view, emit);
    }
}

fn perpendicular([a, b, c]: [&PlacedVertex; 3]) -> DVec3 {
    (b.position - a.position).cross(c.position - a.position)
}

/// The unit normals at the corners of a triangle, on whichever side of it is seen.
fn normals(vertices @ [a, b, c]: [&PlacedVertex; 3], view: &View) -> [DVec3; 3] {
    let flat = perpendicular(vertices).normalize_or_zero();
    let flat = flat * -flat.dot(view.sight(a.position)).signum();
    let side = flat.dot(a.normal + b.normal + c.normal).signum();
    vertices.map(|vertex| match vertex.normal {
        DVec3::ZERO => flat,
        normal => normal * side,
    })
}
