//! What the command and the bindings of Motes share (internal): how an effect is previewed, and how
//! values and words cross into other languages.

mod checks;
mod mesh;
mod numbers;
mod preview;
mod trial;
mod viewfinder;
mod words;

pub use checks::{check_camera, check_view, set_limit};
pub use mesh::mesh_of;
pub use numbers::{numbers_of, value_of};
pub use preview::{PREVIEW_SECONDS, over_black, preview_camera, preview_settings};
pub use trial::{Ending, Trial};
pub use viewfinder::Viewfinder;
pub use words::{Word, axes_named, kind_of};
