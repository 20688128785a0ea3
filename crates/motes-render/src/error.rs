use std::sync::Arc;

use motes_core::DataError;

use crate::Settings;

/// Why an image could not be made, or a frame drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// What [`Image::new`](crate::Image::new) failed with.
    #[error(transparent)]
    Data(#[from] DataError),
    /// A frame of this width and height is empty, or past [`Settings::MAX_SIDE`].
    #[error("a frame of {} × {} pixels: each side must be from 1 to {}", .0[0], .0[1], Settings::MAX_SIDE)]
    FrameSize([u32; 2]),
    /// A depth buffer does not have one value for each pixel.
    #[error("the depth buffer has {found} values, but the frame has {expected} pixels")]
    DepthSize {
        /// The values needed.
        expected: usize,
        /// The values given.
        found: usize,
    },
    /// A batch uses a texture that [`Renderer::add_texture`](crate::Renderer::add_texture) was
    /// not given.
    #[error("the texture `{0}` has not been added to the renderer")]
    MissingTexture(Arc<str>),
    /// A value in the camera, the settings or a batch's style cannot be drawn with.
    #[error("{name} must be {requirement}")]
    #[non_exhaustive]
    Invalid {
        /// Which value.
        name: &'static str,
        /// What it must be.
        requirement: &'static str,
    },
}

/// An [`Error::Invalid`] unless the requirement `holds`.
pub fn require(holds: bool, name: &'static str, requirement: &'static str) -> Result<(), Error> {
    holds
        .then_some(())
        .ok_or(Error::Invalid { name, requirement })
}
