//! The compiler of the Motes effect language. Internal to Motes.
//!
//! 1. `files` parses the effect and what it uses, beside the standard modules.
//! 2. `check` resolves names and types, and inlines each block into SSA. There, what depends on
//!    how a block is run is still a `Symbol`.
//! 3. `plan` wraps those blocks in the rules of a step (age, death, events, transforms), decides
//!    what is stored, hoists what is the same for a whole instance, and emits the kernels.

mod attributes;
mod calls;
mod check;
mod checked;
mod files;
mod geometry;
mod lattice;
pub mod limits;
pub mod manual;
mod meshes;
mod plan;
mod report;

use motes_core::Assets;
use motes_ir::{Data, DataType, Program};
use motes_syntax::{Diagnostic, Sources};

use files::Files;
use report::Report;

/// What a compilation needs apart from the text.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Where `use` finds files, and textures their sizes.
    pub assets: Option<&'a dyn Assets>,
    /// Textures that are no files, each with the name that the effect quotes.
    pub images: &'a [(String, motes_core::Image)],
    /// Whether textures that are only drawn are decoded too.
    pub decodes_textures: bool,
    /// The attributes that the host will read. An emitter that lacks one ignores it.
    pub keep: &'a [String],
    /// Whether the effect can be drawn between steps.
    pub interpolates: bool,
    /// How the files of meshes and data parameters are read.
    pub load: Loader,
}

/// Reads and decodes the file of this name, or says why it cannot.
pub type Loader = fn(DataType, &str, &dyn Assets) -> Result<Data, String>;

/// The result of a compilation.
pub struct Compiled {
    /// `None` if there was an error.
    pub program: Option<Program>,
    /// Errors and warnings, in the order of their places.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that they point into.
    pub sources: Sources,
}

/// Compiles the file `name`, whose content is `text`.
pub fn compile(name: &str, text: &str, options: Options) -> Compiled {
    let report = Report::default();
    let files = Files::load(name, text, options.assets, &report);
    let checked = check::check(&files, options, &report);
    let program = checked.and_then(|checked| plan::plan(checked, options.keep, &report));
    Compiled {
        program: program.ok(),
        diagnostics: report.finish(),
        sources: files.sources,
    }
}
