//! The parser and messages of the Motes effect language (internal).

pub mod ast;
mod diagnostic;
mod source;

pub use diagnostic::{Diagnostic, Fix, Severity, did_you_mean};
pub use source::{FileId, Location, Sources, Span};

/// The largest file that is parsed, in bytes.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// How deeply brackets, blocks and prefix operators may nest.
pub const MAX_NESTING: usize = 64;

/// How many expressions may lie on a path from the root of a tree to a leaf. Each link of a chain
/// such as `a + b + c`, `a.b.c` or `else if` counts as one.
pub const MAX_TREE_DEPTH: usize = 256;

/// How many diagnostics one file gets before parsing stops.
pub const MAX_DIAGNOSTICS: usize = 100;
