//! The renderer, through its public interface.

mod blending;
mod framing;
mod geometry;
mod light;
mod robustness;
mod stage;
mod textures;
mod thin;
