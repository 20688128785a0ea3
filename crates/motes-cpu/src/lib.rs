//! The CPU back end of Motes. Internal to Motes.
//!
//! Particles live in pages of columns. Each kernel is lowered to the code of a small machine, whose
//! every instruction is a SIMD loop over one page, and on x86-64 from there to native code.
//! Threads take runs of pages, and what they hand back is merged in page order, so no result
//! depends on how many there are.

mod codes;
mod crew;
mod draw;
mod easel;
mod forecast;
mod instance;
mod lane_set;
mod lineage;
mod others;
mod outbox;
mod page;
mod pool;
mod records;
mod release;
mod rows;
mod scatter;
mod scene;
mod sheet;
mod sitting;
mod sort;
mod spawn;
mod update;
mod vm;

pub use pool::CpuPool;
pub use sort::Sorter;

/// The most lanes that a kernel runs on at once: few enough for the first level of cache, and enough
/// to spread the cost of starting. It is no power of two, so columns fall in different sets of cache.
const BLOCK: usize = 17 * GROUP;

/// The lanes in one turn of an instruction's loop. A block is rounded up to a multiple of this.
const GROUP: usize = 32;

/// From this many particles on, they do not stay in the near caches. So a pass fetches each page
/// while it runs the one before, and an update may draw ahead.
const PREFETCH_FROM: usize = 1 << 15;
