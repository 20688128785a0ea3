//! Motes on [`wgpu`]: effects in compute shaders, and a renderer.

pub use motes_gpu::Gpu;
pub use wgpu;
