//! The fuzz targets. Each takes any bytes, and panics if Motes breaks a promise on them.
//!
//! `scripts/fuzz` runs them under libFuzzer. The tests replay `cases/`, where the inputs that once
//! found a fault are kept.

mod calls;
mod files;
mod mutate;
mod play;
mod programs;
mod text;

use std::fs;
use std::path::{Path, PathBuf};

pub use mutate::mutate;

/// One thing to fuzz.
pub struct Target {
    /// Also that of its folder in `cases/`.
    pub name: &'static str,
    /// Tries one input.
    pub run: fn(&[u8]),
    /// Whether its inputs are mostly text, which [`mutate`] suits.
    pub is_text: bool,
    /// Further folders of inputs to start from, each under `crates/` and with an extension.
    samples: &'static [(&'static str, &'static str)],
}

const EFFECTS: &[(&str, &str)] = &[
    ("motes/presets", "motes"),
    ("motes-syntax/tests/syntax/samples", "motes"),
    ("motes/tests/library/fixtures", "motes"),
];

/// All of them.
#[rustfmt::skip]
pub const TARGETS: &[Target] = &[
    Target { name: "effect", run: text::effect, is_text: true, samples: EFFECTS },
    Target { name: "editing", run: text::editing, is_text: true, samples: EFFECTS },
    Target { name: "programs", run: programs::run, is_text: false, samples: &[] },
    Target { name: "calls", run: calls::run, is_text: false, samples: &[] },
    Target { name: "snapshot", run: files::snapshot, is_text: false, samples: &[("motes/tests/library/fixtures", "snapshot")] },
    Target { name: "script", run: files::script, is_text: true, samples: &[] },
    Target { name: "psi", run: files::psi, is_text: false, samples: &[("motes/tests/hge/fixtures", "psi")] },
    Target { name: "plist", run: files::plist, is_text: true, samples: &[] },
    Target { name: "pex", run: files::pex, is_text: true, samples: &[] },
    Target { name: "gdx", run: files::gdx, is_text: true, samples: &[("motes-cli/tests/cli/fixtures", "p")] },
    Target { name: "obj", run: files::obj, is_text: true, samples: &[] },
    Target { name: "gltf", run: files::gltf, is_text: true, samples: &[] },
    Target { name: "points", run: files::points, is_text: true, samples: &[] },
];

impl Target {
    /// The files that it starts from, in a fixed order.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let own = Path::new(env!("CARGO_MANIFEST_DIR"));
        let list = |folder| {
            fs::read_dir(folder)
                .into_iter()
                .flatten()
                .map(|it| it.unwrap().path())
        };
        let mut paths = Vec::from_iter(list(own.join("cases").join(self.name)));
        for (folder, extension) in self.samples {
            let is_sample = |path: &PathBuf| path.extension() == Some(extension.as_ref());
            paths.extend(list(own.join("..").join(folder)).filter(is_sample));
        }
        paths.sort();
        paths
    }
}
