//! Textures, meshes and points from arrays.

use motes::{Data, DataType, Image};
use motes_host::mesh_of;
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
        let positions = rows("positions", positions, "float32")?;
        let normals = normals
            .map(|it| rows("normals", it, "float32"))
            .transpose()?;
        let uvs = uvs.map(|it| rows("uvs", it, "float32")).transpose()?;
        let triangles = rows("triangles", triangles, "uint32")?;
        let mesh = mesh_of(&positions, normals.as_deref(), uvs.as_deref(), &triangles);
        Ok(Self(mesh.map_err(invalid)?))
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
