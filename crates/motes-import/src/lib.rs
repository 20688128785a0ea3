//! Foreign files: other engines' particle files as Motes effects, meshes, images and points.
//!
//! Use it through `motes`, with the features `import`, `import-2d`, `meshes` and `images`.

mod error;
#[cfg(feature = "images")]
pub mod image;
#[cfg(feature = "meshes")]
pub mod mesh;
mod params;
#[cfg(feature = "particles")]
pub mod particles;
#[cfg(feature = "meshes")]
pub mod points;
pub mod psi;
mod text;

pub use error::LoadError;

/// An effect made from another engine's file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported {
    /// The effect, in the effect language.
    pub text: String,
    /// Sentences for the user: what was not carried over, and what may need an option.
    pub warnings: Vec<String>,
}
