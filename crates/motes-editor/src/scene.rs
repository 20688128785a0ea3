//! What the window needs of whoever knows the files and the options.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use motes::{Backend, Camera, Effect, Image, World};

/// An error is a whole message, fit to show to the user.
pub type Result<T> = std::result::Result<T, String>;

/// An effect, and all that is to be done to it.
pub trait Scene: Send + Sync {
    /// The effect.
    fn effect(&self) -> &Effect;

    /// The pictures that it draws, by name.
    fn textures(&self) -> &BTreeMap<String, Image>;

    /// A new world with one kept instance of it, on `backend`.
    fn start(self: Arc<Self>, backend: Backend) -> Result<Box<dyn Run>>;

    /// The camera that shows it. That may take a trial run.
    fn frame(&self) -> Result<Camera>;
}

/// A [`Scene`] under way.
pub trait Run {
    /// Its world.
    fn world(&self) -> &World;

    /// Its world.
    fn world_mut(&mut self) -> &mut World;

    /// Does what is due before a step of `dt` seconds, and gives the length that the step is to have.
    fn cue(&mut self, dt: f32) -> Result<f32>;

    /// Whether anything is due before a later step.
    fn has_cues_left(&self) -> bool;
}

/// One attempt to read a [`Scene`] from its files.
pub struct Reading {
    /// What came of it.
    pub scene: Result<Arc<dyn Scene>>,
    /// What it read.
    pub files: Files,
}

/// The files of a [`Reading`].
#[derive(Clone, Debug)]
pub struct Files {
    /// Each that was read, or looked for in vain.
    pub paths: Vec<PathBuf>,
    /// A moment before any of them was.
    pub read_after: SystemTime,
}
