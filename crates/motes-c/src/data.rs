//! Textures, meshes and points from the host.

use std::mem::MaybeUninit;

use motes::{Data, Image, Mesh, Vertex};

use crate::pointers::{array, give};
use crate::registry::Registry;
use crate::space::MotesVec3;
use crate::status::{MotesStatus, Result, guard};

pub static DATA: Registry<Data> = Registry::new("data");

/// A texture, a mesh or a list of points, which any number of instances may share.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesData {
    pub id: u64,
}

/// A vertex of a mesh.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesMeshVertex {
    pub position: MotesVec3,
    /// Zero stands for that of its triangle.
    pub normal: MotesVec3,
    pub uv: [f32; 2],
}

fn add(
    out: Option<&mut MaybeUninit<MotesData>>,
    make: impl FnOnce() -> Result<Data>,
) -> MotesStatus {
    guard(|| {
        give(out, || {
            Ok(MotesData {
                id: DATA.add(make()?),
            })
        })
    })
}

/// Makes a texture from four bytes a texel: sRGB with straight alpha, top row first. A side is at most 8192.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_data_texture(
    width: u32,
    height: u32,
    rgba: *const u8,
    out: Option<&mut MaybeUninit<MotesData>>,
) -> MotesStatus {
    // One that is too large is refused for its size, and so is not read.
    let length = if width.max(height) > Image::MAX_SIDE {
        0
    } else {
        4 * width as usize * height as usize
    };
    add(out, || {
        // SAFETY: it has four bytes for each texel.
        let rgba = unsafe { array("rgba", rgba, length) }?;
        Ok(Image::new(width, height, rgba.to_vec())?.into())
    })
}

/// Makes a mesh. `indices` has three for each triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_data_mesh(
    vertices: *const MotesMeshVertex,
    vertex_count: usize,
    indices: *const u32,
    triangle_count: usize,
    out: Option<&mut MaybeUninit<MotesData>>,
) -> MotesStatus {
    add(out, || {
        // SAFETY: there are as many as the counts say.
        let (vertices, triangles) = unsafe {
            (
                array("vertices", vertices, vertex_count)?,
                array("indices", indices.cast::<[u32; 3]>(), triangle_count)?,
            )
        };
        let vertices = vertices.iter().map(|it| Vertex {
            position: it.position.into(),
            normal: it.normal.into(),
            uv: it.uv,
        });
        Ok(Mesh::new(vertices, triangles.iter().copied())?.into())
    })
}

/// Makes a list of `count` points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_data_points(
    points: *const MotesVec3,
    count: usize,
    out: Option<&mut MaybeUninit<MotesData>>,
) -> MotesStatus {
    add(out, || {
        // SAFETY: there are `count` of them.
        let points = unsafe { array("points", points, count) }?;
        Ok(Data::Points(points.iter().map(|&it| it.into()).collect()))
    })
}

/// Lets go of data. The instances and colliders that have it keep it.
#[unsafe(no_mangle)]
pub extern "C" fn motes_data_release(data: MotesData) -> MotesStatus {
    guard(|| DATA.remove(data.id))
}
