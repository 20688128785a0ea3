//! The files of a page: those that the user has dropped or picked, by their bare names.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use motes::psi::{Options, Psi};
use motes::{Assets, Effect};
use motes_editor::{Export, Failure, Files, Host, Job, PlainScene, Reading, Result, Source};
use motes_import::particles::{Format, Request, files_of, import};

#[derive(Default)]
pub struct Shelf(Mutex<BTreeMap<String, Vec<u8>>>);

impl Shelf {
    pub fn files(&self) -> MutexGuard<'_, BTreeMap<String, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn source(&self, name: &str) -> Result<Source, Box<dyn std::error::Error>> {
        let bytes = Assets::read(self, name)?;
        let extension = name
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let (text, warnings, textures) = match Format::of(&extension) {
            Some(format) => {
                let converted = import(Request {
                    format,
                    name,
                    bytes: &bytes,
                    assets: self,
                    pex_y_down: None,
                })?;
                (converted.text, converted.warnings, converted.textures)
            }
            None if extension == "psi" => {
                let imported = Psi::from_bytes(&bytes)?.to_effect(&Options::default())?;
                (imported.text, imported.warnings, Vec::new())
            }
            None => (
                motes_syntax::text_of(&bytes)?.to_owned(),
                Vec::new(),
                Vec::new(),
            ),
        };
        Ok(Source {
            attachments: Arc::new(files_of(textures)),
            warnings,
            ..Source::plain(name, text)
        })
    }
}

impl Assets for Shelf {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let (files, bare_name) = (self.files(), name.rsplit('/').next().unwrap_or(name));
        let alike = || {
            files
                .iter()
                .find(|(own, _)| own.eq_ignore_ascii_case(bare_name))
                .map(|(_, it)| it)
        };
        let missing = || io::Error::new(io::ErrorKind::NotFound, "drop that file on this page");
        files
            .get(bare_name)
            .or_else(alike)
            .cloned()
            .ok_or_else(missing)
    }
}

/// An effect's attachments, and else the shelf.
struct Beside<'a>(&'a Source, &'a Shelf);

impl Assets for Beside<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        (self.0.attachment(name))
            .map_or_else(|| Assets::read(self.1, name), |bytes| Ok(bytes.to_vec()))
    }
}

impl Host for Shelf {
    fn open(&self, path: &Path) -> (Result<Source>, Files) {
        let name = path.to_string_lossy();
        (
            self.source(&name)
                .map_err(|cause| format!("cannot load {name}: {cause}")),
            Files::default(),
        )
    }

    fn prepare(&self, source: &Source) -> Reading {
        let assets = Beside(source, self);
        let effect = (Effect::builder().name(&source.name).assets(&assets))
            .decode_textures(true)
            .parse(&source.text);
        Reading {
            scene: effect
                .map(|it| Arc::new(PlainScene(it)) as _)
                .map_err(|it| Failure::from(&it)),
            files: Files::default(),
        }
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Assets::read(self, &path.to_string_lossy())
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        crate::page::download(
            &path.file_name().unwrap_or_default().to_string_lossy(),
            bytes,
        );
        Ok(())
    }

    fn export(&self, _: Source, _: &Export) -> Result<Box<dyn Job>> {
        Err("a page cannot export: save the effect, and use `motes edit` or `motes render`".into())
    }
}
