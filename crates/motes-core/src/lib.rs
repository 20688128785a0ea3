//! Plain types that the Motes crates share: cameras, draw batches, assets and jobs.
//!
//! Use them through the `motes` crate, which exports them again.

mod assets;
mod batch;
mod bounds;
mod camera;
mod jobs;
mod quad;
mod style;

pub use assets::Assets;
pub use batch::{Batch, BatchData, Sprite, SpriteShape, Sprites};
pub use bounds::Bounds;
pub use camera::{Camera, Projection};
pub use jobs::{Jobs, OneThread};
pub use quad::Quad;
pub use style::{Blend, BlendSpace, BuiltinTexture, Facing, Filter, Style, Texture, Wrap};
