//! NumPy arrays, by way of buffers, so that the module is tied to no version of NumPy.

use bytemuck::Pod;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};

use crate::convert::Any;
use crate::failure::{Result, invalid};

/// A copy of `items` with this `dtype` and `shape`.
pub fn to_array<'py>(
    py: Python<'py>,
    items: &[impl Pod],
    dtype: impl IntoPyObject<'py>,
    shape: &[usize],
) -> PyResult<Any<'py>> {
    flat(py, items, dtype)?.call_method1("reshape", (shape,))
}

/// A flat one, with the structured dtype of this name in `_types.py`.
pub fn to_records<'py>(py: Python<'py>, items: &[impl Pod], dtype: &str) -> PyResult<Any<'py>> {
    flat(py, items, py.import("motes._types")?.getattr(dtype)?)
}

fn flat<'py>(
    py: Python<'py>,
    items: &[impl Pod],
    dtype: impl IntoPyObject<'py>,
) -> PyResult<Any<'py>> {
    let bytes = PyByteArray::new(py, bytemuck::cast_slice(items));
    py.import("numpy")?
        .call_method1("frombuffer", (bytes, dtype))
}

/// The numbers of anything like an array, and its shape.
pub fn from_array<T: Pod>(given: &Any, dtype: &str) -> PyResult<(Vec<T>, Vec<usize>)> {
    let numpy = given.py().import("numpy")?;
    let array = numpy
        .call_method1("asarray", (given,))?
        .call_method1("astype", (dtype,))?;
    if dtype != "float32"
        && !numpy
            .call_method1("array_equal", (&array, given))?
            .is_truthy()?
    {
        return Err(invalid(format!(
            "the array must hold whole numbers that fit `{dtype}`"
        ))
        .into());
    }
    let bytes = array.call_method0("tobytes")?.cast_into::<PyBytes>()?;
    let items = bytes
        .as_bytes()
        .chunks_exact(size_of::<T>())
        .map(bytemuck::pod_read_unaligned);
    Ok((items.collect(), array.getattr("shape")?.extract()?))
}

/// The rows of an array that must have `N` columns.
pub fn rows<T: Pod, const N: usize>(what: &str, given: &Any, dtype: &str) -> Result<Vec<[T; N]>> {
    match from_array::<T>(given, dtype)? {
        (items, shape) if shape == [0] || shape.get(1..) == Some(&[N]) => {
            Ok(items.as_chunks().0.to_vec())
        }
        (_, shape) => Err(invalid(format!(
            "{what} must have the shape (n, {N}), and not {shape:?}"
        ))),
    }
}
