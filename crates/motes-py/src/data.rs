//! Textures, meshes and points from arrays.

use motes::{Data, DataType, Image, Vertex};
use pyo3::prelude::*;

use crate::arrays::{from_array, rows, to_array, to_records};
use crate::convert::Any;
use crate::failure::{Result, invalid};

/// Triangles, for a `mesh` parameter or a collider.
#[pyclass(module = "motes", frozen)]
pub struct Mesh(pub motes::Mesh);

#[pymethods]
impl Mesh {
    #[new]
    #[pyo3(signature = (positions, triangles, normals = None, uvs = None))]
    fn new(
        positions: &Any,
        triangles: &Any,
        normals: Option<&Any>,
        uvs: Option<&Any>,
    ) -> Result<Self> {
        let positions = rows::<f32, 3>("positions", positions, "float32")?;
        let normals = normals.map_or(Ok(vec![[0.0; 3]; positions.len()]), |it| {
            rows("normals", it, "float32")
        })?;
        let uvs = uvs.map_or(Ok(vec![[0.0; 2]; positions.len()]), |it| {
            rows("uvs", it, "float32")
        })?;
        if [normals.len(), uvs.len()] != [positions.len(); 2] {
            return Err(invalid(
                "a mesh needs a normal and a uv for each position, or none",
            ));
        }
        let vertices =
            (positions.into_iter().zip(normals).zip(uvs)).map(|((position, normal), uv)| Vertex {
                position,
                normal,
                uv,
            });
        Ok(Self(motes::Mesh::new(
            vertices,
            rows("triangles", triangles, "uint32")?,
        )?))
    }

    fn __getnewargs__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Any<'py>, Any<'py>, Any<'py>, Any<'py>)> {
        let (vertices, triangles) = (
            to_records(py, self.0.vertices(), "MESH_VERTEX")?,
            self.0.triangles(),
        );
        let triangles = to_array(py, triangles, "uint32", &[triangles.len(), 3])?;
        Ok((
            vertices.get_item("position")?,
            triangles,
            vertices.get_item("normal")?,
            vertices.get_item("uv")?,
        ))
    }
}

/// Data for the parameter `name`, which has type `ty`.
pub fn to_data(name: &str, given: &Any, ty: DataType) -> Result<Data> {
    if let Ok(mesh) = given.cast::<Mesh>() {
        return Ok(mesh.get().0.clone().into());
    }
    if ty != DataType::Texture {
        return Ok(Data::Points(rows(name, given, "float32")?.into()));
    }
    match from_array(given, "uint8")? {
        (rgba, shape) if shape.len() == 3 && shape[2] == 4 => {
            Ok(Image::new(shape[1] as u32, shape[0] as u32, rgba)?.into())
        }
        (_, shape) => Err(invalid(format!(
            "{name} must have the shape (height, width, 4), and not {shape:?}"
        ))),
    }
}
