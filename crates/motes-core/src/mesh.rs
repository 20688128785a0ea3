use std::fmt;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::data::{DataError, fresh_id, require};

/// A corner of a [`Mesh`]'s triangles, in 32 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Where it is.
    pub position: [f32; 3],
    /// The way out of the surface, of any length. Zero stands for each triangle's own normal.
    pub normal: [f32; 3],
    /// Its place in a texture, from 0 at the top left to 1.
    pub uv: [f32; 2],
}

impl From<[f32; 3]> for Vertex {
    /// A vertex at this position, whose triangles are flat.
    fn from(position: [f32; 3]) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }
}

/// Triangles to draw, to spawn on or to collide with.
///
/// Clones share their data. Two meshes are equal if one is a clone of the other.
#[derive(Clone)]
pub struct Mesh(Arc<Data>);

struct Data {
    id: u64,
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    extent: [f32; 3],
}

impl Mesh {
    /// The most vertices, and the most triangles.
    pub const MAX_SIZE: usize = 1 << 22;

    /// A mesh from [`Vertex`]es or positions, and the indices of each triangle's corners, which
    /// run anticlockwise when seen from outside.
    ///
    /// # Errors
    /// If there is no triangle, an index is out of range, a number is not finite, or there are more
    /// than [`MAX_SIZE`](Self::MAX_SIZE) vertices or triangles.
    pub fn new(
        vertices: impl IntoIterator<Item: Into<Vertex>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, DataError> {
        let limit = Self::MAX_SIZE;
        let vertices: Vec<Vertex> =
            (vertices.into_iter().take(limit + 1).map(Into::into)).collect();
        let triangles: Vec<_> = triangles.into_iter().take(limit + 1).collect();
        for (count, what) in [(vertices.len(), "vertices"), (triangles.len(), "triangles")] {
            require(count <= limit, || {
                format!("the mesh is past the limit of {limit} {what}")
            })?;
        }
        require(!triangles.is_empty(), || "the mesh has no triangles".into())?;
        let mut extent = Vec3::ZERO;
        for (index, vertex) in vertices.iter().enumerate() {
            let numbers: &[f32; 8] = bytemuck::cast_ref(vertex);
            require(numbers.iter().all(|x| x.is_finite()), || {
                format!("vertex {index} has a number that is not finite")
            })?;
            extent = extent.max(Vec3::from(vertex.position).abs());
        }
        for (index, &[a, b, c]) in triangles.iter().enumerate() {
            let (corner, count) = (a.max(b).max(c), vertices.len());
            require((corner as usize) < count, || {
                format!("triangle {index} names vertex {corner}, but there are only {count}")
            })?;
        }
        Ok(Self(Arc::new(Data {
            id: fresh_id(),
            vertices,
            triangles,
            extent: extent.into(),
        })))
    }

    /// A number that only its clones share, for a renderer to find its own copy by.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// Its vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.0.vertices
    }

    /// For each triangle, the indices of its corners. There is at least one.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    /// How far its vertices lie from zero at most, along each axis.
    pub fn extent(&self) -> [f32; 3] {
        self.0.extent
    }
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Mesh {}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("vertices", &self.vertices().len())
            .field("triangles", &self.triangles().len())
            .finish()
    }
}
