//! The GPU back end of Motes: a [`Pool`](motes_ir::Pool) in compute shaders. Internal to Motes.
//!
//! From the bottom up:
//!
//! | module | job |
//! | --- | --- |
//! | `machine` | one heap of words over several bindings, and dispatches that serve many instances |
//! | `lists` | items in that heap, and the means to scan, copy and sort them |
//! | `recipe` | a kernel as a shader |
//! | `engine` | the passes of a step, and the host's late account of them |
//! | `depot` | what was drawn, as a renderer's vertex buffers |
//!
//! The device holds the true counts. The host knows a *bound* on each, which sizes memory and
//! dispatches. No result depends on the order in which lanes run.

mod depot;
mod derived;
mod engine;
mod error;
mod gpu;
mod lists;
mod machine;
mod meter;
mod pool;
mod recipe;
pub mod safety;
mod settings;
mod tools;

pub use depot::{Depot, Kind, Order, Part, Resident};
pub use error::GpuError;
pub use gpu::Gpu;
pub use machine::time_copies;
pub use meter::{Meter, PassCost, Reading};
pub use settings::GpuSettings;

type Result<T, E = GpuError> = std::result::Result<T, E>;
