//! An X server of a test's own, whose pixels can be read.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use crate::sandbox::{Sandbox, is_lit};

/// The window fills it.
const SIZE: [usize; 2] = [1280, 752];
/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(300);

/// A process that ends with its test.
pub struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Screen {
    _server: Running,
    display: String,
    pub sandbox: Sandbox,
}

impl Screen {
    /// `None` if there is no Xvfb, unless `CI` is set.
    pub fn open() -> Option<Self> {
        let (sandbox, [width, height]) = (Sandbox::new(), SIZE);
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]);
        command.args(["-screen", "0", &format!("{width}x{height}x24"), "-fbdir"]);
        let command = command.arg(sandbox.path("")).stderr(Stdio::null());
        let Ok(mut server) = command.stdout(Stdio::piped()).spawn().map(Running) else {
            assert!(env::var_os("CI").is_none(), "there is no Xvfb");
            eprintln!("skipped: there is no Xvfb");
            return None;
        };
        let mut lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines();
        Some(Self {
            display: format!(":{}", lines.next().expect("Xvfb has ended").unwrap()),
            _server: server,
            sandbox,
        })
    }

    /// `motes` on this screen.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.sandbox.command(arguments);
        command.env("DISPLAY", &self.display);
        command.env("WINIT_X11_SCALE_FACTOR", "1");
        command.env_remove("WAYLAND_DISPLAY");
        command.env_remove("WAYLAND_SOCKET");
        command
    }

    /// Starts `motes`. What it says goes to [`log`](Self::log).
    pub fn start(&self, arguments: &str) -> Running {
        let log = fs::File::create(self.sandbox.path("log")).unwrap();
        Running(self.command(arguments).stderr(log).spawn().unwrap())
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&self.sandbox.read("log")).into_owned()
    }

    /// Whether the pixel this far to the right of the middle of the picture has about this colour.
    pub fn shows(&self, right: isize, color: [u8; 3]) -> bool {
        let [width, height] = SIZE;
        // The middle is lower for the toolbar, and the row is below the emitter's ring.
        let index = (height / 2 + 40) * width + (width / 2).strict_add_signed(right);
        // The file ends with the pixels, as blue, green, red and a spare byte.
        let file = self.sandbox.read("Xvfb_screen0");
        let pixel = &file[file.len() - 4 * (width * height - index)..][..3];
        (pixel.iter().rev().zip(color)).all(|(found, wanted)| found.abs_diff(wanted) < 40)
    }

    /// Whether anything on it is bright.
    pub fn is_lit(&self) -> bool {
        let file = self.sandbox.read("Xvfb_screen0");
        let (pixels, _) = file[file.len() - 4 * SIZE[0] * SIZE[1]..].as_chunks();
        pixels.iter().any(|&pixel| is_lit(pixel))
    }

    #[track_caller]
    pub fn wait_until(&self, viewer: &mut Running, is_as_wanted: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_as_wanted(self) {
            let is_running = viewer.0.try_wait().unwrap().is_none();
            assert!(is_running && began.elapsed() < PATIENCE, "{}", self.log());
            thread::sleep(Duration::from_millis(50));
        }
    }
}
