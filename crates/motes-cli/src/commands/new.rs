use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use motes::Preset;

use crate::failure::usage;
use crate::source::PRESET_PREFIX;
use crate::{console, files};

#[derive(Args)]
pub struct New {
    /// The built-in effect to copy; leave it out to list them
    preset: Option<String>,
    /// The .motes file to write, or - for standard output [default: PRESET.motes]
    #[arg(short, long, value_name = "FILE", requires = "preset")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(short, long, requires = "preset")]
    force: bool,
}

impl New {
    pub fn run(self) -> Result<()> {
        let Some(name) = &self.preset else {
            return list();
        };
        let name = name.strip_prefix(PRESET_PREFIX).unwrap_or(name);
        let text = Preset::named(name).map_err(usage)?.source().as_bytes();
        let path = (self.output).unwrap_or_else(|| format!("{name}.motes").into());
        if path == Path::new("-") {
            return console::results(|out| out.write_all(text));
        }
        files::require_motes_name(&path)?;
        files::write_new(&[(path.clone(), text)], self.force)?;
        console::results(|out| writeln!(out, "wrote {}", path.display()))
    }
}

fn list() -> Result<()> {
    let presets = Preset::all();
    let width = presets.iter().map(|it| it.name().len()).max().unwrap_or(0);
    console::results(|out| {
        let line = |it: &Preset| writeln!(out, "{:width$}  {}", it.name(), it.description());
        presets.iter().try_for_each(line)
    })
}
