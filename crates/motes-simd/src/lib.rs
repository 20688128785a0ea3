//! SIMD lanes, chosen at run time, for Motes' kernels and its software renderer.
//!
//! Write code once against [`Lanes`], and run it through [`Simd`]. Every level gives the same
//! bits, the signs and payloads of NaNs aside: nothing is fused and nothing is approximated.
//!
//! ```
//! use motes_simd::{Lanes, Simd, Task};
//!
//! struct Roots<'a>(&'a mut [f32; 16]);
//!
//! impl Task for Roots<'_> {
//!     type Output = ();
//!
//!     #[inline(always)]
//!     fn run<V: Lanes>(self) {
//!         for chunk in self.0.chunks_exact_mut(V::WIDTH) {
//!             V::read_f32(chunk).fsqrt().write_f32(chunk);
//!         }
//!     }
//! }
//!
//! let mut values = [9.0; 16];
//! Simd::best().run(Roots(&mut values));
//! assert_eq!(values, [3.0; 16]);
//! ```
//!
//! Mark everything that takes a `V` with `#[inline(always)]`, and keep vectors out of closures
//! that might not be inlined. Code that stays out of line is compiled without the level's
//! instructions: it is still right, but many times slower.

#![allow(unsafe_code)]

#[macro_use]
mod level;

#[cfg(target_arch = "x86_64")]
mod avx2;
mod dispatch;
mod hints;
mod lanes;
#[cfg(all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
mod neon;
mod scalar;
#[cfg(target_arch = "x86_64")]
mod sse;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;

pub use dispatch::{Routine, Simd, Task};
pub use hints::{prefetch, stream_fence, streaming_pays};
pub use lanes::{Lanes, MAX_WIDTH};
