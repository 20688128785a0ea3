//! All that the window knows, apart from its widgets and pixels.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use glam::Vec2;
use motes::{Backend, Camera};

use crate::{Files, Follower, News, Player, Reading, Result, Rig, Scene};

/// What a [`Viewer`] starts with.
pub struct Opening {
    /// The scene, as it was first read.
    pub scene: Arc<dyn Scene>,
    /// What that read.
    pub files: Files,
    /// Reads it again.
    pub read: Box<dyn FnMut() -> Reading + Send>,
    /// Its [frame](Scene::frame).
    pub camera: Camera,
    /// Whether it is to run on the GPU.
    pub on_gpu: bool,
    /// Hears of each failure that the window shows, apart from those of `read`.
    pub report: Box<dyn Fn(&str)>,
}

/// A playing effect that follows its files, with a camera.
pub struct Viewer {
    /// The effect.
    pub player: Player,
    /// The camera.
    pub rig: Rig,
    /// The camera as it was last framed.
    home: Rig,
    gpu: Result<Backend>,
    follower: Follower,
    news: Receiver<News>,
    load_error: Option<String>,
    notice: Option<String>,
    report: Box<dyn Fn(&str)>,
}

impl Viewer {
    /// `gpu` is the GPU's back end, or why there is none. Another thread calls `wake` when there is
    /// something to [`update`](Self::update) for.
    pub fn new(
        opening: Opening,
        gpu: Result<Backend>,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let backend = match opening.on_gpu {
            true => gpu.clone()?,
            false => Backend::CPU,
        };
        let player = Player::new(opening.scene, backend)?;
        let rig = rig(opening.camera, &player);
        let (sender, news) = channel();
        let tell = move |news| {
            _ = sender.send(news);
            wake();
        };
        Ok(Self {
            player,
            rig,
            home: rig,
            gpu,
            follower: Follower::new(opening.files, opening.read, tell),
            news,
            load_error: None,
            notice: None,
            report: opening.report,
        })
    }

    /// Takes in what has been saved, and lets `seconds` pass.
    pub fn update(&mut self, seconds: f32) {
        while let Ok(news) = self.news.try_recv() {
            self.hear(news);
        }
        let advanced = self.player.advance(seconds, &self.rig.camera());
        self.note(advanced);
    }

    /// Pauses, and takes one step.
    pub fn step(&mut self) {
        self.player.is_paused = true;
        let stepped = self.player.step(&self.rig.camera());
        self.note(stepped);
    }

    /// Plays the effect from its beginning.
    pub fn restart(&mut self) {
        let restarted = self.player.restart();
        self.note(restarted);
    }

    /// Puts the camera back, and has the effect framed anew in case an edit has changed its size.
    pub fn reset_camera(&mut self) {
        self.go_home();
        self.follower.frame(self.player.scene().clone());
    }

    /// Where the emitter is on the screen, as a [`Rig`] measures it.
    pub fn emitter_on_screen(&self) -> Option<Vec2> {
        self.rig.project(self.player.instance().position().into())
    }

    /// Has the emitter follow the pointer.
    pub fn drag_emitter(&mut self, drag: Vec2) {
        let position = self.player.instance().position().into();
        let moved = self.player.move_emitter(self.rig.dragged(position, drag));
        self.note(moved);
    }

    /// Whether the effect runs on the GPU.
    pub fn is_on_gpu(&self) -> bool {
        *self.player.instance().backend() != Backend::CPU
    }

    /// Why the effect cannot run on the GPU, if it cannot.
    pub fn gpu_obstacle(&self) -> Option<&str> {
        self.gpu.as_ref().err().map(String::as_str)
    }

    /// Moves the effect to the GPU or to the CPU.
    pub fn set_on_gpu(&mut self, on_gpu: bool) {
        let backend = match on_gpu {
            true => self.gpu.clone(),
            false => Ok(Backend::CPU),
        };
        let moved = backend.and_then(|backend| self.player.set_backend(backend));
        self.note(moved);
    }

    /// Why the effect that plays is not the one in the files, if it is not.
    pub fn load_error(&self) -> Option<&str> {
        self.load_error.as_deref()
    }

    /// The last other thing that went wrong, until it is dismissed.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    /// Forgets the [`notice`](Self::notice).
    pub fn dismiss_notice(&mut self) {
        self.notice = None;
    }

    /// Makes a failure the [`notice`](Self::notice).
    pub fn note(&mut self, result: Result<()>) {
        if let Err(message) = result
            && self.notice() != Some(&message)
        {
            (self.report)(&message);
            self.notice = Some(message);
        }
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Read(scene) => self.load_error = scene.and_then(|it| self.reload(it)).err(),
            News::Framed(Ok(camera)) => {
                self.home = rig(camera, &self.player);
                self.go_home();
            }
            News::Framed(Err(message)) | News::Blind(message) => self.note(Err(message)),
        }
    }

    /// The camera stays where the user has put it, unless the edit was to the camera.
    fn reload(&mut self, scene: Arc<dyn Scene>) -> Result<()> {
        let aim = |scene: &dyn Scene| {
            let (view, y_down) = (scene.effect().preview(), scene.effect().y_down());
            (view.eye, view.target, view.fov, view.ortho, y_down)
        };
        let is_reaimed = aim(&*scene) != aim(&**self.player.scene());
        self.player.reload(scene.clone())?;
        if is_reaimed {
            self.follower.frame(scene);
        }
        Ok(())
    }

    fn go_home(&mut self) {
        self.home.set_aspect(self.rig.camera().aspect);
        self.rig = self.home;
    }
}

fn rig(camera: Camera, player: &Player) -> Rig {
    let instance = player.instance();
    Rig::new(camera, instance.effect(), instance.position())
}
