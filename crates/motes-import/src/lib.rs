//! Other engines' particle files as Motes effects. Use it through `motes`, with the feature `import`.

pub mod psi;
mod text;

/// An effect made from another engine's file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported {
    /// The effect, in the effect language.
    pub text: String,
    /// Sentences for the user: what was not carried over, and what may need an option.
    pub warnings: Vec<String>,
}
