//! Reads a scene again when its files change, on a thread of its own so that the old one plays on.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use motes::Camera;
use notify::RecommendedWatcher;

use crate::watch::watch;
use crate::{Files, Reading, Result, Scene};

/// A save is several events, between which the file may be empty or gone. It is over after this pause.
const QUIET: Duration = Duration::from_millis(60);

/// What a [`Follower`] has found.
pub enum News {
    /// The files have changed, and this is what came of reading them.
    Read(Result<Arc<dyn Scene>>),
    /// The camera that [`Follower::frame`] asked for.
    Framed(Result<Camera>),
    /// Why changes will go unnoticed.
    Blind(String),
}

enum Job {
    Read,
    Frame(Arc<dyn Scene>),
    Stop,
}

/// Follows the files of a scene.
pub struct Follower {
    jobs: Sender<Job>,
}

impl Follower {
    /// Follows `files`, and then those of each further reading. It hands its news to `tell`.
    pub fn new(
        files: Files,
        read: impl FnMut() -> Reading + Send + 'static,
        tell: impl Fn(News) + Send + 'static,
    ) -> Self {
        let (jobs, queue) = channel();
        let mut worker = Worker {
            read: Box::new(read),
            tell: Box::new(tell),
            jobs: jobs.clone(),
            watched: None,
        };
        worker.follow(files);
        thread::spawn(move || worker.serve(&queue));
        Self { jobs }
    }

    /// Asks for the camera that shows `scene`.
    pub fn frame(&self, scene: Arc<dyn Scene>) {
        _ = self.jobs.send(Job::Frame(scene));
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        _ = self.jobs.send(Job::Stop);
    }
}

struct Worker {
    read: Box<dyn FnMut() -> Reading + Send>,
    tell: Box<dyn Fn(News) + Send>,
    jobs: Sender<Job>,
    watched: Option<(Files, RecommendedWatcher)>,
}

impl Worker {
    fn serve(&mut self, queue: &Receiver<Job>) {
        while let Ok(first) = queue.recv() {
            let (mut has_changed, mut to_frame, mut next) = (false, None, Ok(first));
            loop {
                match next {
                    Ok(Job::Read) => has_changed = true,
                    Ok(Job::Frame(scene)) => to_frame = Some(scene),
                    Err(RecvTimeoutError::Timeout) => break,
                    Ok(Job::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                }
                next = queue.recv_timeout(QUIET);
            }
            if let Some(scene) = to_frame {
                (self.tell)(News::Framed(scene.frame()));
            }
            if has_changed {
                let Reading { scene, files } = (self.read)();
                self.follow(files);
                (self.tell)(News::Read(scene));
            }
        }
    }

    fn follow(&mut self, files: Files) {
        let jobs = self.jobs.clone();
        let watcher = match watch(&files.paths, move || _ = jobs.send(Job::Read)) {
            Ok(watcher) => watcher,
            Err(error) => {
                let message = format!("cannot follow changes to the effect's files: {error}");
                return (self.tell)(News::Blind(message));
            }
        };
        // A file that is new to it may have been saved between its reading and now.
        let known = (self.watched.as_ref()).map_or(&[][..], |(known, _)| &known.paths);
        let unwatched = files.paths.iter().filter(|path| !known.contains(path));
        let mut saves = (unwatched.filter(|path| path.is_file()))
            .filter_map(|path| path.metadata().ok()?.modified().ok());
        if saves.any(|moment| moment > files.read_after) {
            _ = self.jobs.send(Job::Read);
        }
        self.watched = Some((files, watcher));
    }
}
