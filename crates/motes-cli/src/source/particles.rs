//! The files of Cocos2d, Starling and libGDX.

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use anyhow::Result;
use clap::{Args, ValueEnum};
use motes::Assets;
use motes_import::particles::{Format, Request, files_of, import};

use super::Source;
use crate::files;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Starling files (.pex)")]
pub struct PexOptions {
    /// Which way y points in the file [default: up if its yCoordFlipped is 1, and else down]
    #[arg(long, value_name = "WAY", ignore_case = true)]
    pub y_axis: Option<Way>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Way {
    Up,
    Down,
}

impl PexOptions {
    /// Imports a file of any of the three formats.
    pub fn import(&self, path: &Path, format: Format) -> Result<Source> {
        let folder = path
            .parent()
            .filter(|folder| *folder != "")
            .unwrap_or(".".as_ref());
        let converted = import(Request {
            format,
            name: &path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .replace('\\', "_"),
            bytes: &files::read(path)?,
            assets: &Beside(folder),
            pex_y_down: self.y_axis.map(|way| way == Way::Down),
        })?;
        Ok(Source {
            name: path.display().to_string(),
            text: converted.text,
            attachments: Arc::new(files_of(converted.textures)),
            warnings: converted.warnings,
        })
    }
}

/// The files in one folder. Most effects were made where letter case does not count in a name.
struct Beside<'a>(&'a Path);

impl Assets for Beside<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        files::read_named(&self.0.join(name)).or_else(|error| {
            let (paths, name) = (fs::read_dir(self.0)?.flatten(), name.to_lowercase());
            let alike =
                paths.filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == name);
            files::read_named(&alike.map(|entry| entry.path()).min().ok_or(error)?)
        })
    }
}
