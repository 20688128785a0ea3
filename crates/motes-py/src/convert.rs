//! Between the library's values and Python's.

use motes::{Counts, Transform, Value, ValueType};
use motes_host::{numbers_of, value_of};
use pyo3::IntoPyObjectExt;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::failure::{Result, invalid};

pub type Any<'py> = Bound<'py, PyAny>;

/// Makes one of the classes of `_types.py`.
pub fn record<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Any<'py>> {
    py.import("motes._types")?.getattr(class)?.call1(fields)
}

pub fn from_counts(py: Python<'_>, counts: Counts) -> PyResult<Any<'_>> {
    record(py, "Counts", (counts.alive, counts.born, counts.dropped))
}

pub fn from_value(py: Python<'_>, value: Value) -> PyResult<Any<'_>> {
    match value {
        Value::Float(number) => number.into_bound_py_any(py),
        Value::Int(number) => number.into_bound_py_any(py),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        _ => PyTuple::new(py, Vec::from_iter(numbers_of(value))).map(Bound::into_any),
    }
}

/// The value for `name`, which has type `ty`, from a number or a sequence of them.
pub fn to_value(name: &str, given: &Any, ty: ValueType) -> Result<Value> {
    let numbers = given
        .extract::<Vec<f64>>()
        .or_else(|_| given.extract().map(|only| vec![only]));
    let value = numbers.ok().and_then(|numbers| value_of(&numbers, ty));
    value.ok_or_else(|| {
        invalid(format!(
            "`{name}` has type `{ty}`, so it cannot be {given:?}"
        ))
    })
}

/// A point, whose z may be left out.
#[derive(Clone, Copy, Default)]
pub struct Point(pub [f32; 3]);

impl<'py> FromPyObject<'_, 'py> for Point {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match given.extract::<Vec<f32>>()?[..] {
            [x, y] => Ok(Self([x, y, 0.0])),
            [x, y, z] => Ok(Self([x, y, z])),
            ref other => Err(invalid(format!(
                "a point has 2 or 3 numbers, and not {}",
                other.len()
            ))
            .into()),
        }
    }
}

pub fn transform(
    position: Point,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
) -> Transform {
    let plain = Transform::at(position.0);
    plain
        .with_rotation(rotation.unwrap_or(plain.rotation))
        .with_scale(scale.unwrap_or(plain.scale))
}
