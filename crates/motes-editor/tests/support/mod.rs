//! Scenes from texts and files, with no command line.
#![allow(dead_code, reason = "each suite uses a part of it")]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use motes::{Assets, Backend, Camera, Effect, Image, World};
use motes_editor::{Files, Opening, Reading, Result, Run, STEP, Scene, Viewer};
use tempfile::TempDir;

/// One particle a step, which stays where it is born.
pub const DOTS: &str = "emitter dot { spawn rate(60); draw sprite { size = 0.25 } }";

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

struct Plain(Effect, BTreeMap<String, Image>);

impl Scene for Plain {
    fn effect(&self) -> &Effect {
        &self.0
    }

    fn textures(&self) -> &BTreeMap<String, Image> {
        &self.1
    }

    fn start(self: Arc<Self>, backend: Backend) -> Result<Box<dyn Run>> {
        let mut world = World::builder().backend(backend).build();
        let handle = world.spawn(&self.0, [0.0; 3]).unwrap();
        world.get_mut(handle).unwrap().set_kept(true);
        Ok(Box::new(Unscripted(world)))
    }

    fn frame(&self) -> Result<Camera> {
        let view = self.0.preview();
        let eye = view.eye.unwrap_or([0.0, 0.0, 10.0]);
        Ok(match view.ortho {
            Some(height) => Camera::orthographic(eye, [0.0; 3], height, 1.0),
            None => Camera::perspective(eye, [0.0; 3], 1.0, 1.0),
        })
    }
}

struct Unscripted(World);

impl Run for Unscripted {
    fn world(&self) -> &World {
        &self.0
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.0
    }

    fn cue(&mut self, dt: f32) -> Result<f32> {
        Ok(dt)
    }

    fn has_cues_left(&self) -> bool {
        false
    }
}

/// Reads files, and notes which.
#[derive(Default)]
struct Disk(RefCell<Vec<PathBuf>>);

impl Assets for Disk {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.0.borrow_mut().push(name.into());
        fs::read(name)
    }
}

fn read(path: &Path) -> Reading {
    let (disk, read_after) = (Disk::default(), SystemTime::now());
    let builder = Effect::builder().name(path.to_str().unwrap()).assets(&disk);
    let effect = builder.keep(["position"]).load();
    let scene = effect.map(|effect| Arc::new(Plain(effect, BTreeMap::new())) as _);
    Reading {
        scene: scene.map_err(|error| error.to_string()),
        files: Files {
            paths: disk.0.take(),
            read_after,
        },
    }
}

/// A folder with the effect `main.motes`.
pub struct Desk(TempDir);

impl Desk {
    pub fn with(source: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.save("main.motes", source);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Saves a file as a careful editor does: it renames a whole new one.
    pub fn save(&self, name: &str, text: &str) {
        fs::write(self.path("draft"), text).unwrap();
        fs::rename(self.path("draft"), self.path(name)).unwrap();
    }

    pub fn opening(&self) -> Opening {
        let path = self.path("main.motes");
        let Reading { scene, files } = read(&path);
        let scene = scene.unwrap();
        Opening {
            camera: scene.frame().unwrap(),
            scene,
            files,
            read: Box::new(move || read(&path)),
            on_gpu: false,
            report: Box::new(|_| ()),
        }
    }
}

/// A viewer of the effect on a [`Desk`].
pub struct Sitting {
    pub viewer: Viewer,
    pub desk: Desk,
    wakes: Receiver<()>,
}

impl Sitting {
    /// The reference back end stands in for the GPU.
    pub fn of(source: &str) -> Self {
        let desk = Desk::with(source);
        Self::at(desk.opening(), desk)
    }

    pub fn at(opening: Opening, desk: Desk) -> Self {
        let reference = World::builder().reference_backend().build();
        Self::on(Ok(reference.backend().clone()), opening, desk)
    }

    pub fn on(gpu: Result<Backend>, opening: Opening, desk: Desk) -> Self {
        let (wake, wakes) = channel();
        let viewer = Viewer::new(opening, gpu, move || _ = wake.send(())).unwrap();
        Self {
            viewer,
            desk,
            wakes,
        }
    }

    /// Lets the time of some steps pass, a step to a frame.
    pub fn play(&mut self, steps: u32) -> &mut Self {
        (0..steps).for_each(|_| self.viewer.update(STEP));
        self
    }

    /// Takes in the viewer's news until it is as wanted. No time passes for the effect.
    #[track_caller]
    pub fn wait_until(&mut self, is_as_wanted: impl Fn(&Viewer) -> bool) -> &mut Self {
        while !is_as_wanted(&self.viewer) {
            self.wakes.recv_timeout(PATIENCE).expect("no news came");
            self.viewer.update(0.0);
        }
        self
    }

    /// Saves the effect, and waits for it to play.
    #[track_caller]
    pub fn edit(&mut self, source: &str) -> &mut Self {
        self.desk.save("main.motes", source);
        self.wait_until(|viewer| viewer.player.instance().effect().source() == source)
    }

    pub fn alive(&self) -> usize {
        self.viewer.player.instance().counts().alive
    }
}
