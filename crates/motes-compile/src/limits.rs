//! Limits on an effect's text, each far above real use. The parser has its own.

/// Files that one effect may `use`, directly or not.
pub const MAX_FILES: usize = 64;

/// Bytes in an effect's file and those that it uses, together.
pub const MAX_TOTAL_BYTES: usize = 4 << 20;

/// Calls inside calls.
pub const MAX_CALL_DEPTH: usize = 32;

/// Expressions and blocks inside each other, once calls are inlined. It keeps the compiler within
/// a stack of 1 MiB, even with no optimisation.
pub const MAX_INLINED_DEPTH: usize = 120;

/// Expressions and statements that inlining may add to an effect.
pub const MAX_INLINED_SIZE: usize = 250_000;

/// Primitive operations in a compiled effect.
pub const MAX_OPERATIONS: usize = 500_000;

/// Emitters in an effect.
pub const MAX_EMITTERS: usize = 256;

/// `spawn`, `stage` and `draw` blocks in an effect, together.
pub const MAX_BLOCKS: usize = 1024;

/// Attributes that an emitter and its calls declare, private ones included.
pub const MAX_ATTRIBUTES: usize = 256;

/// Different signals that one block raises.
pub const MAX_SIGNALS: usize = 64;

/// Keys in a curve.
pub const MAX_KEYS: usize = 1024;

/// The frames of a flipbook.
pub const MAX_FRAMES: usize = 65_536;
/// The texels across a region.
pub const MAX_REGION: usize = 8192;
/// `event` items, the fields of one, and `export` items.
pub const MAX_LINKS: usize = 256;

/// Flyweights of flyweights.
pub const MAX_GENERATIONS: usize = 8;

/// The `copies` of a drawing.
pub const MAX_COPIES: usize = 65_536;

/// The `points` of a trail.
pub const MAX_TRAIL_POINTS: usize = 4096;

/// The entries of a material's `textures`, and of its `send`.
pub const MAX_MATERIAL_ENTRIES: usize = 16;

/// Bytes in all the meshes, images and lists that an effect reads from files, once they are decoded.
pub const MAX_DATA_BYTES: usize = 1 << 30;

/// `grid` items.
pub const MAX_GRIDS: usize = 64;

/// The cells of a boxed grid.
pub const MAX_CELLS: usize = 1 << 24;

/// Queries of grids in an effect, once calls are inlined.
pub const MAX_QUERIES: usize = 256;

/// Queries inside queries. Each holds its finds, and is not paid for, until those inside it end.
pub const MAX_QUERY_DEPTH: usize = 4;

/// The stages that an emitter runs in a step, counting each repetition.
pub const MAX_STAGE_RUNS: usize = 1024;
