//! The software renderer of Motes.
