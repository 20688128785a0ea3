//! OBJ and glTF 2 files.

mod gltf;
mod obj;

use motes_core::{Assets, Mesh, Vertex};

use crate::LoadError;

/// Reads the `.obj`, `.gltf` or `.glb` file `name` as one mesh. A glTF file gives every triangle of
/// its scene, where its nodes put it; skins and morph targets are not applied.
///
/// # Errors
/// If it or one of its buffers cannot be read, it is damaged or compressed, or it has no triangles
/// or more than [`Mesh::MAX_SIZE`].
pub fn load(name: &str, assets: &dyn Assets) -> Result<Mesh, LoadError> {
    let bytes = assets.read(name)?;
    let extension = name.rsplit_once('.').map_or("", |(_, end)| end);
    let is = |kind: &str| extension.eq_ignore_ascii_case(kind);
    let triangles = if is("obj") {
        obj::read(&bytes)
    } else if is("gltf") || is("glb") {
        gltf::read(name, &bytes, assets)
    } else {
        Err("a mesh must be an .obj, .gltf or .glb file".into())
    };
    let Triangles { vertices, corners } = triangles.map_err(LoadError::Invalid)?;
    Ok(Mesh::new(vertices, corners)?)
}

/// A value, or a place and a cause.
type Parsed<T> = Result<T, String>;

/// A mesh that is being read.
#[derive(Default)]
struct Triangles {
    vertices: Vec<Vertex>,
    corners: Vec<[u32; 3]>,
}

/// Fails if `count` of `what` are too many for a mesh.
fn within_limit(count: usize, what: &str) -> Parsed<()> {
    let limit = Mesh::MAX_SIZE;
    if count > limit {
        return Err(format!("the mesh is past the limit of {limit} {what}"));
    }
    Ok(())
}

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
