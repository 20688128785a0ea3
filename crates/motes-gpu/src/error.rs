/// Why a device could not be had, or could not do its work. Its text is fit to show to a user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// The system has no GPU that wgpu can use.
    #[error("there is no usable GPU: {0}")]
    NoAdapter(String),
    /// The device lacks something that the back end needs.
    #[error("the GPU cannot run effects: {0}")]
    Unsupported(String),
    /// The particles need more memory than the device has, or than it may use.
    #[error("the GPU is out of memory: {0}")]
    OutOfMemory(String),
    /// The device is gone, as after a reset of its driver. It takes a new one to go on.
    #[error("the GPU was lost")]
    Lost,
    /// The device refused a shader or a command.
    #[error("the GPU failed: {0}")]
    Failed(String),
}
