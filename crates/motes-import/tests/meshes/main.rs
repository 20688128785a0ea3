//! Meshes, whole and damaged.

mod gltf;
mod obj;

use std::io;

use glam::Vec3;
use motes_core::{Assets, Mesh};

struct Files<'a>(&'a [(&'a str, &'a [u8])]);

impl Assets for Files<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|file| file.0 == name);
        Ok(file.ok_or(io::ErrorKind::NotFound)?.1.to_vec())
    }
}

/// Loads the first of `files`.
fn load(files: &[(&str, &[u8])]) -> Result<Mesh, String> {
    motes_import::mesh::load(files[0].0, &Files(files)).map_err(|error| error.to_string())
}

fn corners(mesh: &Mesh) -> Vec<[[f32; 3]; 3]> {
    let position = |corner: u32| mesh.vertices()[corner as usize].position;
    mesh.triangles().iter().map(|t| t.map(position)).collect()
}

/// Each triangle's normal, as long as its area.
fn areas(mesh: &Mesh) -> Vec<Vec3> {
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a) / 2.0;
    (corners(mesh).iter().map(|t| area(t.map(Vec3::from)))).collect()
}

#[test]
fn other_kinds_of_file_are_named() {
    let error = load(&[("a.fbx", b"")]).unwrap_err();
    assert_eq!(error, "a mesh must be an .obj, .gltf or .glb file");
}
