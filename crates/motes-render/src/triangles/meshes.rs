//! Turning copies of a mesh into lit facets.

use glam::{DMat3, DVec3};
use motes_core::{Blend, Filter, Mesh, MeshShape, Sprite};

use super::facet::{Corner, Facet, Finish};
use crate::draw::Scene;
use crate::paint::paint;
use crate::view::{Seen, widen};

/// A vertex of one copy of a mesh.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    position: DVec3,
    /// A unit vector, or zero.
    normal: DVec3,
    seen: Seen,
}

/// Gives `emit` the facets of one copy of a mesh. `placed` is room to work in.
pub(crate) fn mesh_facets(
    scene: &Scene,
    draw: usize,
    (mesh, instance, shape): (&Mesh, &Sprite, &MeshShape),
    placed: &mut Vec<Placed>,
    emit: &mut impl FnMut(Facet),
) {
    let (style, sheet, view) = (
        scene.draws[draw].style,
        &scene.draws[draw].sheet,
        &scene.view,
    );
    let (mode, color) = paint(instance.rgba(), style, false, &scene.format);
    let [x, y, z] = (shape.axes).map(|axis| widen(axis) * f64::from(instance.size));
    let (axes, origin) = (DMat3::from_cols(x, y, z), widen(instance.position));
    if color == [0.0; 4] || !axes.is_finite() || !origin.is_finite() {
        return;
    }
    let mirror = axes.determinant().signum();
    // Unlike the inverse's transpose, the cofactors serve a mesh that is squashed flat too.
    let to_normal = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * mirror;
    placed.clear();
    placed.extend(mesh.vertices().iter().map(|vertex| {
        let position = origin + axes * widen(vertex.position);
        Placed {
            position,
            normal: (to_normal * widen(vertex.normal)).normalize_or_zero(),
            seen: view.see(position),
        }
    }));

    let solid = style.blend == Blend::Opaque;
    let finish = Finish {
        draw: draw as u32,
        mode,
        nearest: style.filter == Filter::Nearest,
        solid,
    };
    // What blends needs its far side first. What is solid is quicker with its near side first.
    for near_side in [solid, !solid] {
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|index| &placed[index as usize]);
            let outward = (b.position - a.position).cross(c.position - a.position) * mirror;
            if (outward.dot(view.sight(a.position)) < 0.0) != near_side {
                continue;
            }
            // Whichever side of a face is seen is lit as its outside.
            let facing = outward.normalize_or_zero() * if near_side { 1.0 } else { -1.0 };
            let flip = facing.dot(a.normal + b.normal + c.normal).signum();
            let corners = triangle.map(|index| {
                let (Placed { normal, seen, .. }, vertex) =
                    (placed[index as usize], &mesh.vertices()[index as usize]);
                let normal = if normal == DVec3::ZERO {
                    facing
                } else {
                    normal * flip
                };
                Corner {
                    seen,
                    uv: [0, 1]
                        .map(|axis| vertex.uv[axis] * shape.uv_scale[axis] + shape.uv_offset[axis]),
                    color: match style.lit {
                        true => scene.light.shade(color, normal, &scene.format),
                        false => color,
                    },
                    frame: instance.frame,
                    widths: [1.0; 2],
                }
            });
            Facet::clip(corners, finish, sheet, view, emit);
        }
    }
}
