//! Motes on [`wgpu`]: effects in compute shaders, and a renderer.
//!
//! | to | use |
//! | --- | --- |
//! | simulate on a GPU | [`Gpu`] |
//! | draw into your own render pass | a [`Renderer`], which prepares a [`DrawList`] for a [`Target`] |
//! | add bloom and tone mapping | [`PostProcess`] |
//! | draw whole frames, with no pass of your own | [`Offscreen`] |

#![forbid(unsafe_code)]

mod bands;
mod bindings;
mod cache;
mod context;
mod draw_list;
mod error;
mod material;
mod mesh;
mod offscreen;
mod pipelines;
mod post;
mod records;
mod renderer;
mod resident;
mod sheet;
mod stream;
mod strip_vertex;
mod style;
mod target;
mod view;

pub use draw_list::DrawList;
pub use error::RenderError;
pub use motes_gpu::{Gpu, GpuError, GpuSettings};
pub use motes_render;
pub use offscreen::{Frame, Offscreen};
pub use post::PostProcess;
pub use renderer::Renderer;
pub use target::Target;
pub use wgpu;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/wgpu-renderer.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/gpu.md")]
struct GpuManual;
