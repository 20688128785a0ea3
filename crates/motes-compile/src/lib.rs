//! The compiler of the Motes effect language (internal).
