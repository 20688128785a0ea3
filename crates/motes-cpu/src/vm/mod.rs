//! A machine whose registers are blocks of lanes.
//!
//! [`cover`] tiles a kernel's graph with [`patterns`], each of which fuses a few operations into
//! one loop. [`select`] lists them in order, [`allocate`] gives their variables slots, and a
//! [`Machine`] runs the [`Code`], or the native code that [`jit`] makes of it.

mod allocate;
mod code;
mod cover;
mod formula;
#[cfg_attr(not(all(feature = "jit", target_arch = "x86_64")), path = "no_jit.rs")]
mod jit;
mod lifetimes;
mod listing;
mod machine;
mod patterns;
mod results;
mod routines;
mod select;
#[cfg(test)]
mod tests;

pub use code::{Code, Role, Sharing, Target};
pub use jit::Sweep;
pub use machine::{Machine, Processor, Reach};
pub use results::Results;
