//! Meshes from the separate arrays that JavaScript and Python keep them in.

use motes::{Mesh, Vertex};

/// The mesh with a vertex for each of the `positions`, or why there is none.
pub fn mesh_of(
    positions: &[[f32; 3]],
    normals: Option<&[[f32; 3]]>,
    uvs: Option<&[[f32; 2]]>,
    triangles: &[[u32; 3]],
) -> Result<Mesh, String> {
    let counts = [normals.map(<[_]>::len), uvs.map(<[_]>::len)];
    if counts
        .into_iter()
        .flatten()
        .any(|count| count != positions.len())
    {
        return Err("a mesh needs a normal and a uv for each position, or none".into());
    }
    let vertices = positions
        .iter()
        .enumerate()
        .map(|(index, &position)| Vertex {
            position,
            normal: normals.map_or([0.0; 3], |all| all[index]),
            uv: uvs.map_or([0.0; 2], |all| all[index]),
        });
    Mesh::new(vertices, triangles.iter().copied()).map_err(|cause| cause.to_string())
}
