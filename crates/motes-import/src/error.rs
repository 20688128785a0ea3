use std::io;

use motes_core::DataError;

/// Why a mesh, an image or a list could not be loaded: the place in the file, and the cause. The caller
/// names the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The host's assets did not give the file.
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    /// The file is damaged, of another kind, or past a limit.
    #[error("{0}")]
    Invalid(String),
}

impl From<DataError> for LoadError {
    fn from(error: DataError) -> Self {
        Self::Invalid(error.to_string())
    }
}
