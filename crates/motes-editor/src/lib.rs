//! The window of `motes view`. Internal to Motes.
