//! From the `EFFECT` of a command line to a compiled effect with its textures.

mod assets;
mod particles;
mod psi;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::Args;
use motes::{Effect, Preset};
pub use motes_editor::Source;
use motes_import::particles::Format;
use motes_render::Image;

use crate::failure::usage;
use crate::{console, files};
use assets::Disk;
pub use assets::TextureCache;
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
#[derive(Args, Clone, Default)]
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

/// What a command will ask of an effect, beyond running it.
#[derive(Clone, Copy, Default)]
pub struct Needs<'a> {
    attributes: &'a [String],
    interpolation: bool,
    cache: Option<&'a TextureCache>,
}

impl<'a> Needs<'a> {
    pub fn reading(attributes: &'a [String]) -> Self {
        Self {
            attributes,
            ..Self::default()
        }
    }

    /// For one who compiles the same effect again and again.
    pub fn caching(cache: &'a TextureCache) -> Self {
        Self {
            cache: Some(cache),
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

pub fn read(effect: &Path, options: &ImportOptions) -> Result<Source> {
    let name = effect.display().to_string();
    let source = match Kind::of(effect) {
        Kind::Preset(preset) => Ok(Source::plain(
            &name,
            Preset::named(preset).map_err(usage)?.source(),
        )),
        Kind::Text => read_text(effect).map(|text| Source::plain(&name, text)),
        Kind::Psi => options.psi.import(effect),
        Kind::Particles(format) => options.pex.import(effect, format),
    };
    source.with_context(|| format!("cannot load {name}"))
}

/// Compiles an effect, and prints its warnings.
pub fn compile(source: &Source, needs: Needs) -> Result<Loaded> {
    for warning in &source.warnings {
        console::warning(format_args!("{}: {warning}", source.name));
    }
    let disk = Disk::new(source, needs.cache);
    let builder = Effect::builder().name(&source.name).assets(&disk);
    let effect = builder
        .keep(needs.attributes)
        .interpolate(needs.interpolation)
        .parse(&source.text)?;
    console::diagnostics(effect.warnings());
    Ok(Loaded {
        warnings: source.warnings.len() + effect.warnings().len(),
        textures: disk.into_textures(),
        effect,
    })
}

fn read_text(path: &Path) -> Result<String> {
    let name = path.to_string_lossy();
    if !path.exists() && Preset::named(&name).is_ok() {
        bail!("there is no such file; for the built-in effect, write `{PRESET_PREFIX}{name}`");
    }
    let bytes = files::read(path)?;
    Ok(motes_syntax::text_of(&bytes)
        .map_err(anyhow::Error::msg)?
        .to_owned())
}
