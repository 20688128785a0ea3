//! The CPU back end of Motes. Internal to Motes.
//!
//! Particles live in pages of columns. Each kernel is lowered to the code of a small machine, whose
//! every instruction is a SIMD loop over one page. Threads take runs of pages, and what they hand
//! back is merged in page order, so no result depends on how many there are.

mod codes;
mod crew;
mod draw;
mod instance;
mod lane_set;
mod outbox;
mod page;
mod pool;
mod records;
mod sheet;
mod spawn;
mod update;
mod vm;

pub use pool::CpuPool;

/// The most lanes that a kernel runs on at once. Its columns and temporaries then stay in the first
/// level of cache, and the cost of starting each instruction is spread thin.
const BLOCK: usize = 256;

/// The lanes in one turn of an instruction's loop. A block is rounded up to a multiple of this.
const GROUP: usize = 32;
