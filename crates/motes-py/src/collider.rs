//! The parts of a scene that effects can hit.

use motes::{ColliderHandle, ColliderShape};
use pyo3::prelude::*;

use crate::arrays::from_array;
use crate::convert::{Any, Point, transform};
use crate::data::Mesh;
use crate::failure::{Result, invalid};
use crate::world::World;

/// The shape of a collider.
#[pyclass(module = "motes", frozen)]
pub struct Shape(pub ColliderShape);

#[pymethods]
impl Shape {
    /// A plane through zero.
    #[staticmethod]
    fn plane(normal: Point) -> Result<Self> {
        Ok(Self(ColliderShape::plane(normal.0)?))
    }

    /// A sphere about zero.
    #[staticmethod]
    fn sphere(radius: f32) -> Result<Self> {
        Ok(Self(ColliderShape::sphere(radius)?))
    }

    /// A box of this full size, about zero.
    #[staticmethod]
    #[pyo3(name = "box")]
    fn cuboid(size: [f32; 3]) -> Result<Self> {
        Ok(Self(ColliderShape::cuboid(size)?))
    }

    /// All that is within `radius` of a line.
    #[staticmethod]
    fn capsule(radius: f32, start: Point, end: Point) -> Result<Self> {
        Ok(Self(ColliderShape::capsule(radius, start.0, end.0)?))
    }

    /// Terrain about zero, whose rows run along +x. `spacing` is between columns, and between rows.
    #[staticmethod]
    fn height_field(heights: &Any, spacing: [f32; 2]) -> Result<Self> {
        match from_array(heights, "float32")? {
            (heights, shape) if shape.len() == 2 => Ok(Self(ColliderShape::height_field(
                shape[1], &heights, spacing,
            )?)),
            (_, shape) => Err(invalid(format!(
                "heights must have the shape (rows, columns), and not {shape:?}"
            ))),
        }
    }

    /// The triangles of a mesh.
    #[staticmethod]
    fn mesh(mesh: &Mesh) -> Result<Self> {
        Ok(Self(ColliderShape::mesh(&mesh.0)?))
    }
}

/// A collider in a world.
#[pyclass(module = "motes", frozen)]
pub struct Collider {
    pub world: Py<World>,
    pub handle: ColliderHandle,
}

#[pymethods]
impl Collider {
    /// Has it travel there during the next update, and strike the particles on its way. A rotation or
    /// a scale that is left out is reset.
    #[pyo3(signature = (position, *, rotation = None, scale = None))]
    fn move_to(
        &self,
        py: Python,
        position: Point,
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
    ) -> Result {
        Ok(self
            .world
            .get()
            .lock(py)?
            .move_collider(self.handle, transform(position, rotation, scale))?)
    }

    /// Has it jump there, with nothing struck on the way.
    #[pyo3(signature = (position, *, rotation = None, scale = None))]
    fn teleport(
        &self,
        py: Python,
        position: Point,
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
    ) -> Result {
        let to = transform(position, rotation, scale);
        Ok(self
            .world
            .get()
            .lock(py)?
            .teleport_collider(self.handle, to)?)
    }

    /// Takes it out of its world, if it is still there.
    fn remove(&self, py: Python) -> Result {
        self.world.get().lock(py)?.remove_collider(self.handle);
        Ok(())
    }
}
