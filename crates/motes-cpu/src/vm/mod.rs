//! A machine whose registers are blocks of lanes.
//!
//! [`cover`] tiles a kernel's graph with [`patterns`], each of which fuses a few operations into
//! one loop. [`select`] lists them in order, [`allocate`] gives their variables slots, and a
//! [`Machine`] runs the [`Code`].

mod allocate;
mod code;
mod cover;
mod formula;
mod lifetimes;
mod listing;
mod machine;
mod patterns;
mod routines;
mod select;
#[cfg(test)]
mod tests;

pub use code::{Code, Role, Sharing};
pub use machine::{Machine, Processor, Results};
