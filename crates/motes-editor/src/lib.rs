//! The window of the `motes` command. Internal to Motes.
//!
//! - The caller knows the files and the options, and gives them as a [`Scene`].
//! - A [`Viewer`] is all the logic: a [`Player`] of the scene, the camera's [`Rig`], and a
//!   [`Follower`] of the files. It needs no window or GPU.
//! - The [`Interface`] is its widgets, and [`view`] puts both in a window.

mod follower;
mod picture;
mod player;
mod rig;
mod scene;
mod ui;
mod viewer;
mod watch;
mod window;

pub use follower::{Follower, News};
pub use player::{Player, STEP};
pub use rig::Rig;
pub use scene::{Files, Reading, Result, Run, Scene};
pub use ui::{Interface, Shot};
pub use viewer::{Opening, Viewer};
pub use window::{FIRST_SIZE, view};
