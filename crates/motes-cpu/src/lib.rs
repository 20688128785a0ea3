//! The CPU back end of Motes (internal).
