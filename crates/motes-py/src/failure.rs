//! Errors as Python raises them.

use motes::{DataError, Diagnostic, ErrorKind};
use pyo3::prelude::*;

use crate::convert::record;

pub type Result<T = ()> = std::result::Result<T, Failure>;

/// It becomes an exception only once the interpreter is at hand.
pub enum Failure {
    Library(motes::Error),
    Invalid(String),
    Python(PyErr),
}

pub fn invalid(message: impl ToString) -> Failure {
    Failure::Invalid(message.to_string())
}

impl From<motes::Error> for Failure {
    fn from(error: motes::Error) -> Self {
        Self::Library(error)
    }
}

impl From<DataError> for Failure {
    fn from(error: DataError) -> Self {
        Self::Library(error.into())
    }
}

impl From<motes_render::Error> for Failure {
    fn from(error: motes_render::Error) -> Self {
        invalid(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        Python::attach(|py| {
            let error = match failure {
                Failure::Python(error) => return error,
                Failure::Invalid(message) => record(py, "InvalidArgumentError", (message,)),
                Failure::Library(error) if error.kind() == ErrorKind::Compile => {
                    diagnostics(py, error.diagnostics())
                        .and_then(|all| record(py, "CompileError", (error.to_string(), all)))
                }
                Failure::Library(error) => record(py, class_of(error.kind()), (error.to_string(),)),
            };
            error.map_or_else(|other| other, Self::from_value)
        })
    }
}

fn class_of(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Load => "LoadError",
        ErrorKind::StaleHandle => "StaleError",
        ErrorKind::UnknownName => "UnknownNameError",
        ErrorKind::WrongType => "WrongTypeError",
        ErrorKind::NotKept => "NotKeptError",
        ErrorKind::InvalidArgument => "InvalidArgumentError",
        ErrorKind::Limit => "LimitError",
        _ => "MotesError",
    }
}

pub fn diagnostics<'py>(py: Python<'py>, all: &[Diagnostic]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let one = |it: &Diagnostic| {
        record(
            py,
            "Diagnostic",
            (
                it.message(),
                it.file(),
                it.line(),
                it.column(),
                it.to_string(),
            ),
        )
    };
    all.iter().map(one).collect()
}
