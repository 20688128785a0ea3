//! The kernels of a Motes effect as WGSL. Internal to Motes.
//!
//! A kernel becomes one function, which runs it for one particle or instance. It knows nothing of
//! buffers or dispatches: the shader around it includes [`OPERATIONS`], and defines these. Every word
//! and index is a `u32`.
//!
//! | hook | does |
//! | --- | --- |
//! | `read_uniform(word)`, `read_ancestor(emitter, column)`, `read_id()` and so on | gives each [`Input`](motes_ir::Input), by its name |
//! | `fetch(buffer, index)` | gives a word of a [`Buffer`](motes_ir::Buffer), or 0 out of range |
//! | `start_search(grid, request: array<u32, 11>) -> Search` | begins a [`Request`](motes_ir::Request), and sets the struct's `spent: i32` |
//! | `find_next(search: ptr<function, Search>) -> bool` | sets its `found: i32`, if there is another |
//! | `store(word, value)` | takes a [`Store`](motes_ir::Store) |
//! | `raise(emit)` | is told that the record of the [`Emit`](motes_ir::Emit) at this index is added |
//! | `emit(word, value)` | then takes each of its words, numbered on from those of the emits before it |
//! | `report(removes: bool, overrun: bool)` | takes those two results, last |
//!
//! Every input is read before anything is stored. No text of the effect's goes into a shader.
//!
//! Ints and bools agree with the evaluator exactly. Floats agree as far as WGSL promises: a device may
//! round differently, flush tiny numbers to 0, and assume that none is NaN or infinite.

mod expression;
mod function;

pub use function::function;

/// The WGSL functions that kernels call for what WGSL's own operators would do differently.
pub const OPERATIONS: &str = include_str!("operations.wgsl");
