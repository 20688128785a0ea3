//! A particle-effects engine for games, tools and the web.
//!
//! An [`Effect`] is compiled once from text. A [`World`] runs any number of [`Instance`]s of any
//! number of effects, and hands their particles to a renderer as [`Batch`]es.
//!
//! ```
//! use motes::{BatchData, Camera, Effect, World};
//!
//! let effect = Effect::parse(
//!     "param wind = vec3(0)
//!      emitter sparks {
//!          spawn rate(120) { lifetime = 1 }
//!          update { drag(2, wind: wind) }
//!          draw sprite(blend: add) { size = 0.1 }
//!      }",
//! )?;
//! let mut world = World::new();
//! let torch = world.spawn(&effect, [0.0, 1.0, 0.0])?;
//! world.get_mut(torch)?.set("wind", [2.0, 0.0, 0.0])?;
//! world.update(0.5)?;
//!
//! let camera = Camera::perspective([0.0, 1.0, 5.0], [0.0, 1.0, 0.0], 1.0, 16.0 / 9.0);
//! for batch in world.draw(&camera) {
//!     if let BatchData::Sprites(sprites) = batch.data {
//!         assert_eq!(sprites.instances.len(), 60);
//!     }
//! }
//! # Ok::<(), motes::Error>(())
//! ```
//!
//! # Features
//! All but `images` are on by default. With none, the crate opens no file, starts no thread and makes no code.
//!
//! | feature | adds |
//! | --- | --- |
//! | `threads` | `Threads`, which a world then uses unless it is given other [`Jobs`] |
//! | `jit` | native code for effects on x86-64: see [`WorldBuilder::jit`] |
//! | `presets` | `Preset`, the built-in effects |
//! | `import` | the `psi` module, and `.psi` files in [`Effect::load`] |
//! | `import-2d` | the `.plist`, `.pex` and `.p` files of Cocos2d, Starling and libGDX in [`Effect::load`], and image decoders for them |
//! | `files` | `Folder`, the [`Assets`] in a folder |
//! | `meshes` | OBJ and glTF files and lists of points, in effects and by `load_mesh` and `load_points` |
//! | `images` | decoding of the textures that effects read, and `load_image`. Drawing one needs none |

mod backend;
mod collider;
mod diagnostic;
mod driver;
mod effect;
mod error;
mod exported;
#[cfg(feature = "files")]
mod folder;
mod grid;
mod instance;
mod limits;
mod load;
#[cfg(feature = "presets")]
mod presets;
mod simd;
mod snapshot;
mod textures;
#[cfg(feature = "threads")]
mod threads;
mod totals;
mod transform;
mod units;
mod value;
mod view;
mod world;
mod world_builder;

pub use backend::Backend;
pub use collider::{Collider, ColliderHandle, ColliderShape};
pub use diagnostic::{Diagnostic, Severity};
pub use driver::Batches;
pub use effect::{Attribute, DataParam, Effect, EffectBuilder, Emitter, Event, Param};
pub use error::{Error, ErrorKind, Result};
pub use exported::Exported;
#[cfg(feature = "files")]
pub use folder::Folder;
pub use grid::{Grid, GridCell};
pub use instance::{Instance, State};
pub use limits::{Counts, Limits};
#[cfg(feature = "images")]
pub use load::load_image;
#[cfg(feature = "meshes")]
pub use load::{load_mesh, load_points};
pub use motes_core::{
    Assets, Batch, BatchData, Blend, BlendSpace, Bounds, BuiltinTexture, Camera, DataError,
    DeviceData, Facing, Factor, Filter, Image, Jobs, Material, Mesh, MeshShape, Meshes, OneThread,
    Projection, Quad, Sprite, SpriteShape, Sprites, StripPoint, StripVertex, Strips, Style,
    Texture, TriangleVertex, Triangles, Vertex, Wrap,
};
#[cfg(feature = "import")]
pub use motes_import::psi;
pub use motes_ir::{Data, DataType, Preview, ValueType};
#[cfg(feature = "presets")]
pub use presets::Preset;
pub use simd::Simd;
pub use snapshot::Snapshot;
pub use textures::texture_image;
#[cfg(feature = "threads")]
pub use threads::Threads;
pub use transform::Transform;
pub use units::{Axes, Units};
pub use value::Value;
pub use view::View;
pub use world::{Handle, World};
pub use world_builder::WorldBuilder;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

#[cfg(all(doctest, feature = "files"))]
#[doc = include_str!("../../../docs/limits.md")]
struct LimitsManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/budgets.md")]
struct BudgetsManual;

#[cfg(all(doctest, feature = "files", feature = "meshes"))]
#[doc = include_str!("../../../docs/data.md")]
struct DataManual;

#[cfg(all(doctest, feature = "presets"))]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "files"))]
#[doc = include_str!("../../../docs/tutorial.md")]
struct Tutorial;

#[cfg(all(doctest, feature = "import"))]
#[doc = include_str!("../../../docs/hge.md")]
struct HgeManual;

#[cfg(all(doctest, feature = "presets"))]
#[doc = include_str!("../../../docs/liquids.md")]
struct LiquidsManual;
