//! Frames from Motes as pictures, videos, flipbooks and particle caches (internal).
//!
//! An output's name picks its [`Format`], and a [`Writer`] streams frames into it. Each file
//! appears whole or not at all.
//!
//! ```
//! use motes_export::{Options, Pixels, Writer};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("fade.gif");
//! let options = Options { size: [2, 1], fps: 50.0, frames: 3, transparent: false };
//! let mut writer = Writer::create(&path, options)?;
//! for (number, red) in (0..).zip([255, 128, 0]) {
//!     writer.push(number, Pixels::Srgb(&[[red, 0, 0, 255]; 2]))?;
//! }
//! writer.finish()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apng;
mod cache;
mod error;
mod flipbook;
mod format;
mod gif;
mod stills;
mod video;
mod whole;
mod writer;

pub use cache::{Cloud, Ply, Usd};
pub use error::{Cause, Error};
pub use flipbook::{Flipbook, Sheet};
pub use format::{Format, is_among, is_numbered};
pub use stills::has_frame;
pub use whole::write_whole;
pub use writer::{Options, Pixels, Writer};
