//! The renderer, through its public interface.

mod blending;
mod builtin;
mod depth;
mod framing;
mod geometry;
mod light;
mod meshes;
mod points;
mod robustness;
mod stage;
mod strips;
mod textures;
mod thin;
