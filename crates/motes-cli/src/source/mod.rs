//! From the `EFFECT` of a command line to a compiled effect with its textures.

mod assets;
mod particles;
mod psi;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::Args;
use motes::{Effect, Preset};
use motes_import::particles::Format;
use motes_render::Image;

use crate::failure::usage;
use crate::{console, files};
use assets::Disk;
use particles::PexOptions;
use psi::PsiOptions;

pub const PRESET_PREFIX: &str = "preset:";

/// The kinds of `EFFECT`. An importer adds one here, and its options to [`ImportOptions`].
#[derive(Clone, Copy, PartialEq)]
pub enum Kind<'a> {
    Preset(&'a str),
    Text,
    Psi,
    Particles(Format),
}

impl<'a> Kind<'a> {
    pub fn of(effect: &'a Path) -> Self {
        if let Some(name) = effect.to_str().and_then(|e| e.strip_prefix(PRESET_PREFIX)) {
            return Self::Preset(name);
        }
        let extension = effect.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("psi") => Self::Psi,
            other => other
                .and_then(Format::of)
                .map_or(Self::Text, Self::Particles),
        }
    }
}

/// How other engines' files are imported.
#[derive(Args)]
pub struct ImportOptions {
    #[command(flatten)]
    psi: PsiOptions,
    #[command(flatten)]
    pex: PexOptions,
}

impl ImportOptions {
    /// Refuses options that none of `effects` would heed.
    pub fn check_against(&self, effects: &[impl AsRef<Path>]) -> Result<()> {
        let given = [
            (self.psi.first_given(), Kind::Psi, ".psi"),
            (
                self.pex.y_axis.map(|_| "--y-axis"),
                Kind::Particles(Format::Pex),
                ".pex",
            ),
        ];
        for (flag, kind, extension) in given {
            let is_heeded = effects
                .iter()
                .any(|effect| Kind::of(effect.as_ref()) == kind);
            if let Some(flag) = flag.filter(|_| !is_heeded) {
                return Err(usage(format!("{flag} applies only to a {extension} file")));
            }
        }
        Ok(())
    }
}

/// An effect's text, as it was written or imported.
pub struct Source {
    /// What messages call it. The files that it names are relative to this.
    pub name: String,
    pub text: String,
    /// The bytes of the files that an imported text names, by their bare file names.
    pub attachments: BTreeMap<String, Vec<u8>>,
    /// What an importer could not carry over.
    pub warnings: Vec<String>,
}

/// What a command will ask of an effect, beyond running it.
#[derive(Clone, Copy, Default)]
pub struct Needs<'a> {
    attributes: &'a [String],
    interpolation: bool,
}

impl<'a> Needs<'a> {
    pub fn reading(attributes: &'a [String]) -> Self {
        Self {
            attributes,
            ..Self::default()
        }
    }

    pub fn drawing(between_steps: bool) -> Self {
        Self {
            interpolation: between_steps,
            ..Self::default()
        }
    }
}

/// An effect that is ready to run and to draw.
pub struct Loaded {
    pub effect: Effect,
    pub textures: BTreeMap<String, Image>,
    /// How many warnings were printed about it.
    pub warnings: usize,
}

impl Source {
    pub fn read(effect: &Path, options: &ImportOptions) -> Result<Self> {
        let name = effect.display().to_string();
        let source = match Kind::of(effect) {
            Kind::Preset(preset) => {
                let text = Preset::named(preset).map_err(usage)?.source();
                Ok(Self::plain(&name, text.to_owned()))
            }
            Kind::Text => read_text(effect).map(|text| Self::plain(&name, text)),
            Kind::Psi => options.psi.import(effect),
            Kind::Particles(format) => options.pex.import(effect, format),
        };
        source.with_context(|| format!("cannot load {name}"))
    }

    /// Compiles it, and prints its warnings.
    pub fn compile(&self, needs: Needs) -> Result<Loaded> {
        for warning in &self.warnings {
            console::warning(format_args!("{}: {warning}", self.name));
        }
        let disk = Disk::with(&self.attachments);
        let builder = Effect::builder().name(&self.name).assets(&disk);
        let effect = builder
            .keep(needs.attributes)
            .interpolate(needs.interpolation)
            .parse(&self.text)?;
        console::diagnostics(effect.warnings());
        Ok(Loaded {
            warnings: self.warnings.len() + effect.warnings().len(),
            textures: disk.into_textures(),
            effect,
        })
    }

    fn plain(name: &str, text: String) -> Self {
        Self {
            name: name.to_owned(),
            text,
            attachments: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }
}

fn read_text(path: &Path) -> Result<String> {
    let name = path.to_string_lossy();
    if !path.exists() && Preset::named(&name).is_ok() {
        bail!("there is no such file; for the built-in effect, write `{PRESET_PREFIX}{name}`");
    }
    String::from_utf8(files::read(path)?).context("it is not UTF-8 text")
}
