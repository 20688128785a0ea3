//! The viewer's logic and widgets, with no window or GPU.

mod camera;
mod following;
mod interface;
mod playing;
#[path = "../support/mod.rs"]
mod support;
