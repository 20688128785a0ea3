//! Plain types that the Motes crates share: cameras, draw batches, images, meshes, assets and jobs.
//!
//! Use them through the `motes` crate, which exports them again.

mod assets;
mod band;
mod batch;
mod bounds;
mod camera;
mod data;
mod device;
mod image;
mod jobs;
pub mod light;
mod mesh;
mod meshes;
pub mod paths;
mod quad;
mod reach;
#[doc(hidden)]
pub mod srgb;
mod strips;
mod style;
mod triangles;

pub use assets::Assets;
pub use band::StripVertex;
pub use batch::{Batch, BatchData, Sprite, SpriteShape, Sprites};
pub use bounds::Bounds;
pub use camera::{Camera, Projection};
pub use data::DataError;
pub use device::DeviceData;
pub use image::Image;
pub use jobs::{Jobs, OneThread};
pub use mesh::{Mesh, Vertex};
pub use meshes::{MeshShape, Meshes};
pub use quad::Quad;
pub use strips::{StripPoint, Strips};
pub use style::{
    Blend, BlendSpace, BuiltinTexture, Facing, Factor, Filter, Material, Style, Texture, Wrap,
};
pub use triangles::{TriangleVertex, Triangles};
