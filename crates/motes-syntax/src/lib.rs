//! The parser and messages of the Motes effect language (internal).
