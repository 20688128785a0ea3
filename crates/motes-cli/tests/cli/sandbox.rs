//! A folder to run `motes` in, and the effects that many tests use.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use image::{Rgba, RgbaImage};
use serde_json::Value;
use tempfile::TempDir;

pub const TORCH: &[u8] = include_bytes!("../../../motes/tests/hge/fixtures/torch.psi");

/// One particle a step, which stays where it is born and records the parameters.
pub const DOTS: &str = "
    param flow = 60
    param wind = vec3(0)
    param paint = vec4(1)
    param kind: int = 0
    param lit = false
    emitter dot {
        attr blown = vec3(0)
        attr sort: int = 0
        attr shining = false
        spawn rate(flow) { blown = wind; color = paint; sort = kind; shining = lit }
        draw sprite() { size = 0.25 }
    }";

pub struct Sandbox(TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// A folder that holds `dots.motes` and `torch.psi`.
    pub fn new() -> Self {
        let sandbox = Self::empty();
        sandbox.write("dots.motes", DOTS);
        sandbox.write("torch.psi", TORCH);
        sandbox
    }

    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Writes an opaque image of one colour.
    pub fn write_image(&self, name: &str, [width, height]: [u32; 2], [r, g, b]: [u8; 3]) {
        self.write(name, []);
        let image = image::RgbImage::from_pixel(width, height, image::Rgb([r, g, b]));
        image.save(self.path(name)).unwrap();
    }

    pub fn image(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// The names in the folder, hidden ones included, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// `motes` with these arguments, which are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_motes"));
        command.args(shlex::split(arguments).unwrap());
        command.current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        Outcome {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Outcome {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, Some(0), "{arguments}\n{}", outcome.stderr);
        outcome
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json")).stdout).unwrap()
    }

    /// Renders a picture, and opens it.
    #[track_caller]
    pub fn picture(&self, arguments: &str) -> RgbaImage {
        self.ok(&format!("render {arguments} -o picture.png"));
        self.image("picture.png")
    }

    /// Asserts a failure with this status that says each of `words`, and leaves no result or file.
    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, words: &[&str]) {
        let before = self.names();
        let outcome = self.run(arguments);
        let context = format!("{arguments}\n{}", outcome.stderr);
        assert_eq!(outcome.status, Some(status), "{context}");
        for word in words {
            assert!(outcome.stderr.contains(word), "no {word:?} from {context}");
        }
        assert_eq!(outcome.stdout, "", "{context}");
        assert_eq!(self.names(), before, "{context}");
    }
}

/// One attribute of each particle of an emitter, from the JSON of `sim`.
pub fn column(report: &Value, emitter: &str, attribute: &str) -> Value {
    let particles = report["emitters"][emitter]["particles"].as_array().unwrap();
    particles.iter().map(|it| it[attribute].clone()).collect()
}

/// The left, top, right and bottom edges of the pixels that are `chosen`.
pub fn extent(image: &RgbaImage, chosen: impl Fn([u8; 4]) -> bool) -> Option<[u32; 4]> {
    let pixels = image.enumerate_pixels();
    let boxes = pixels.filter_map(|(x, y, &Rgba(it))| chosen(it).then_some([x, y, x + 1, y + 1]));
    boxes.reduce(|a, b| {
        [
            a[0].min(b[0]),
            a[1].min(b[1]),
            a[2].max(b[2]),
            a[3].max(b[3]),
        ]
    })
}

pub fn is_lit([red, green, blue, _]: [u8; 4]) -> bool {
    red.max(green).max(blue) > 127
}

/// The text of each of a page's fenced blocks in this language.
pub fn fenced<'a>(page: &'a str, language: &str) -> impl Iterator<Item = &'a str> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.filter_map(move |block| {
        let (label, text) = block.split_once('\n')?;
        (label.trim() == language).then_some(text)
    })
}
