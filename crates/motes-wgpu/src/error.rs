use std::sync::Arc;

/// Why particles could not be drawn. Its text is fit to show to a user.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// A batch, the camera, the target or the settings cannot be drawn with.
    #[error(transparent)]
    Input(#[from] motes_render::Error),
    /// A material's WGSL is wrong, or an effect does not give the material what it reads.
    #[error("in the material `{name}`: {message}")]
    #[non_exhaustive]
    Material {
        /// The material's name.
        name: Arc<str>,
        /// The cause, and for WGSL the lines at fault.
        message: String,
    },
    /// Something is past a limit of the device.
    #[error("{what} needs {needed}, and this GPU allows {limit}")]
    #[non_exhaustive]
    Limit {
        /// What it is, and the unit of the numbers.
        what: &'static str,
        /// How much it needs.
        needed: u64,
        /// How much the device allows.
        limit: u64,
    },
    /// The device refused a format or a command, is out of memory, or is lost.
    #[error(transparent)]
    Gpu(#[from] motes_gpu::GpuError),
}

pub(crate) type Result<T> = std::result::Result<T, RenderError>;

pub(crate) fn within_limit(what: &'static str, needed: u64, limit: impl Into<u64>) -> Result<()> {
    let limit = limit.into();
    match needed <= limit {
        true => Ok(()),
        false => Err(RenderError::Limit {
            what,
            needed,
            limit,
        }),
    }
}
