//! The parser and messages of the Motes effect language (internal).
//!
//! ```
//! use motes_syntax::{Sources, Style, parse};
//!
//! let mut sources = Sources::new();
//! let file = sources.add("sparks.motes", "param heat = .5");
//! let mut diagnostics = Vec::new();
//! let tree = parse(file, sources.text(file), &mut diagnostics);
//!
//! assert_eq!(tree.items.len(), 1);
//! assert!(diagnostics[0].render(&sources, Style::Plain).contains("sparks.motes:1:14"));
//! ```

pub mod ast;
mod diagnostic;
mod format;
mod lexer;
mod literal;
mod parser;
mod render;
mod source;
mod tokens;
mod walk;

pub use diagnostic::{Diagnostic, Fix, Severity, did_you_mean};
pub use format::{INDENT, format, line_end};
pub use parser::{RESERVED_WORDS, parse};
pub use render::Style;
pub use source::{FileId, Location, Sources, Span, text_of};
pub use tokens::{Class, Token, tokens};
pub use walk::Visit;

/// The largest file that is parsed, in bytes.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// How deeply brackets, blocks and prefix operators may nest.
pub const MAX_NESTING: usize = 64;

/// How many expressions may lie on a path from the root of a tree to a leaf. Each link of a chain
/// such as `a + b + c`, `a.b.c` or `else if` counts as one.
pub const MAX_TREE_DEPTH: usize = 256;

/// How many diagnostics one file gets before parsing stops.
pub const MAX_DIAGNOSTICS: usize = 100;
