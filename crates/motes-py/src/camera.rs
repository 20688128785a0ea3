//! Cameras.

use motes::Projection;
use pyo3::prelude::*;

use crate::convert::Point;
use crate::failure::{Result, invalid};

/// Its position, forward, up and right; its field of view, or none; its height, aspect, near and far.
type Parts = ([[f32; 3]; 4], Option<f32>, [f32; 4]);

/// A point of view.
#[pyclass(module = "motes", frozen, from_py_object, eq)]
#[derive(Clone, PartialEq)]
pub struct Camera(pub motes::Camera);

impl Camera {
    /// The same, for a picture of this many pixels.
    pub fn fitted(&self, [width, height]: [u32; 2]) -> Result<motes::Camera> {
        let mut camera = self.0;
        camera.aspect = width as f32 / height as f32;
        motes_host::check_camera(&camera).map_err(invalid)?;
        Ok(camera)
    }
}

#[pymethods]
impl Camera {
    /// A perspective camera. `fov` is vertical, in radians.
    #[staticmethod]
    #[pyo3(signature = (eye, target, *, fov = 0.9, aspect = 16.0 / 9.0, up = Point([0.0, 1.0, 0.0])))]
    fn perspective(eye: Point, target: Point, fov: f32, aspect: f32, up: Point) -> Self {
        Self(motes::Camera::perspective(eye.0, target.0, fov, aspect).with_up(up.0))
    }

    /// An orthographic camera that sees `height` units from bottom to top.
    #[staticmethod]
    #[pyo3(signature = (eye, target, height, *, aspect = 16.0 / 9.0, up = Point([0.0, 1.0, 0.0])))]
    fn orthographic(eye: Point, target: Point, height: f32, aspect: f32, up: Point) -> Self {
        Self(motes::Camera::orthographic(eye.0, target.0, height, aspect).with_up(up.0))
    }

    /// The camera of a 2D game whose screen runs from (0, 0) at the top left to (`width`, `height`).
    #[staticmethod]
    fn screen(width: f32, height: f32) -> Self {
        Self(motes::Camera::screen(width, height))
    }

    #[staticmethod]
    fn _restore(parts: Parts) -> Self {
        let ([position, forward, up, right], fov, [height, aspect, near, far]) = parts;
        let mut it = motes::Camera::screen(1.0, 1.0);
        (it.position, it.forward, it.up, it.right) = (position, forward, up, right);
        it.projection = fov.map_or(Projection::Orthographic { height }, |fov| {
            Projection::Perspective { fov }
        });
        (it.aspect, it.near, it.far) = (aspect, near, far);
        Self(it)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, (Parts,))> {
        let it = this.get().0;
        let fov = if let Projection::Perspective { fov } = it.projection {
            Some(fov)
        } else {
            None
        };
        let parts = (
            [it.position, it.forward, it.up, it.right],
            fov,
            [2.0 * it.half_height(0.0), it.aspect, it.near, it.far],
        );
        Ok((this.getattr("_restore")?, (parts,)))
    }

    fn __repr__(&self) -> String {
        format!(
            "<motes.Camera at {:?}, facing {:?}>",
            self.0.position, self.0.forward
        )
    }
}
