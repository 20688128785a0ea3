use std::io;
use std::path::{Path, PathBuf};

/// A file that could not be written, and why. Its message says both.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct Error {
    /// The output's name.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: Cause,
}

/// Why a file could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The name is not that of any format.
    #[error("the name must end in .png, .exr, .gif, .apng, .mp4 or .webm")]
    UnknownFormat,
    /// The format cannot hold what the [`Options`](crate::Options) ask for.
    #[error("{0}")]
    Unsupported(String),
    /// The frames are not those that the options and the format call for.
    #[error("{0}")]
    WrongFrames(String),
    /// There is no `ffmpeg` on the `PATH`.
    #[error("video needs ffmpeg, which is not on the PATH; install it, or write a .gif or .apng")]
    FfmpegMissing,
    /// `ffmpeg` failed, with this explanation.
    #[error("ffmpeg failed: {0}")]
    Ffmpeg(String),
    /// The system or an encoder refused.
    #[error("{0}")]
    Io(#[from] io::Error),
}

impl Cause {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error {
            path: path.to_owned(),
            cause: self,
        }
    }

    pub(crate) fn encoder(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Io(io::Error::other(error))
    }
}
