//! The motes command: render, simulate, check and convert particle effects.
