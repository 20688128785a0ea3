//! The GPU back end of Motes: a [`Pool`](motes_ir::Pool) in compute shaders. Internal to Motes.

mod depot;
mod error;
mod gpu;

pub use depot::{Depot, Kind, Order, Part, Resident};
pub use error::Error;
pub use gpu::Gpu;
