//! From a file or a text to an effect.

use std::fmt;
use std::sync::Arc;

use motes_compile::{Options, compile};

use super::{Compiled, DataParam, Effect, Emitter, Event, Param};
use crate::{Assets, Diagnostic, Error, Image, Result};

/// The settings for compiling an [`Effect`]. It starts at [`Effect::builder`].
#[derive(Clone)]
#[must_use]
pub struct EffectBuilder<'a> {
    name: String,
    assets: Option<&'a dyn Assets>,
    keep: Vec<String>,
    interpolates: bool,
    decodes_textures: bool,
    pex_y_down: Option<bool>,
}

impl<'a> EffectBuilder<'a> {
    pub(super) fn new() -> Self {
        Self {
            name: "effect.motes".to_owned(),
            assets: None,
            keep: Vec::new(),
            interpolates: false,
            decodes_textures: false,
            pex_y_down: None,
        }
    }

    /// Names the effect's file, `effect.motes` by default. Messages use the name, and the names in
    /// the effect are relative to it.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Sets where the files that it names are found, and textures their sizes.
    pub fn assets(mut self, assets: &'a dyn Assets) -> Self {
        self.assets = Some(assets);
        self
    }

    /// Adds attributes that the host will [read](crate::Instance::attribute). The compiler is free
    /// to drop all others. An emitter that lacks one of them ignores it.
    pub fn keep(mut self, attributes: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let names = attributes.into_iter().map(|name| name.as_ref().to_owned());
        self.keep.extend(names);
        self
    }

    /// Sets whether a view's [fraction](crate::View::fraction) draws the effect between its last two
    /// updates: off by default. That costs up to 12 bytes for each moving particle, and its age if
    /// nothing else reads that. It changes no hash.
    pub fn interpolate(mut self, interpolate: bool) -> Self {
        self.interpolates = interpolate;
        self
    }

    /// Has the files that the effect draws decoded, so that each is a
    /// [`Texture::Image`](crate::Texture::Image) and the host loads none. It needs the `images` feature, or
    /// [`Assets::image`].
    pub fn decode_textures(mut self, decode: bool) -> Self {
        self.decodes_textures = decode;
        self
    }

    /// Says which way y points in a `.pex` file, which the format does not. By default it points down,
    /// unless the file's `yCoordFlipped` is 1.
    pub fn pex_y_down(mut self, y_down: bool) -> Self {
        self.pex_y_down = Some(y_down);
        self
    }

    /// Compiles `source`.
    pub fn parse(&self, source: &str) -> Result<Effect> {
        self.compile(source, &[], Vec::new())
    }

    /// Reads the [named](Self::name) file from the [assets](Self::assets), as [`Effect::load`] does.
    pub fn load(&self) -> Result<Effect> {
        let assets = self
            .assets
            .ok_or_else(|| self.unreadable("no assets were given"))?;
        let bytes = assets
            .read(&self.name)
            .map_err(|cause| self.unreadable(cause))?;
        let extension = self
            .name
            .rsplit_once('.')
            .map_or("", |(_, extension)| extension);
        match &*extension.to_ascii_lowercase() {
            "psi" => return self.import_psi(&bytes),
            "plist" | "pex" | "p" => return self.import_2d(extension, &bytes, assets),
            _ => {}
        }
        let source = motes_syntax::text_of(&bytes).map_err(|cause| self.unreadable(cause))?;
        self.parse(source)
    }

    #[cfg(feature = "import")]
    fn import_psi(&self, bytes: &[u8]) -> Result<Effect> {
        use crate::psi::{Options, Psi};

        let imported = Psi::from_bytes(bytes)
            .and_then(|psi| psi.to_effect(&Options::default()))
            .map_err(|cause| self.unreadable(cause))?;
        self.compile(&imported.text, &[], self.about_file(imported.warnings))
    }

    #[cfg(not(feature = "import"))]
    fn import_psi(&self, _: &[u8]) -> Result<Effect> {
        Err(self.unreadable("Motes was built without its `import` feature"))
    }

    #[cfg(feature = "import-2d")]
    fn import_2d(&self, extension: &str, bytes: &[u8], assets: &dyn Assets) -> Result<Effect> {
        use motes_import::particles::{Format, Request, import};

        let request = Request {
            format: Format::of(extension).expect("the caller knows these extensions"),
            name: &self.name,
            bytes,
            assets,
            pex_y_down: self.pex_y_down,
        };
        let converted = import(request).map_err(|cause| self.unreadable(cause))?;
        let made = converted
            .textures
            .into_iter()
            .filter(|texture| texture.file.is_none());
        let images = Vec::from_iter(made.map(|texture| (texture.name, texture.image)));
        self.compile(
            &converted.text,
            &images,
            self.about_file(converted.warnings),
        )
    }

    #[cfg(not(feature = "import-2d"))]
    fn import_2d(&self, _: &str, _: &[u8], _: &dyn Assets) -> Result<Effect> {
        Err(self.unreadable("Motes was built without its `import-2d` feature"))
    }

    #[cfg(any(feature = "import", feature = "import-2d"))]
    fn about_file(&self, warnings: Vec<String>) -> Vec<Diagnostic> {
        let about = |message| Diagnostic::about_file(&self.name, message);
        warnings.into_iter().map(about).collect()
    }

    fn compile(
        &self,
        source: &str,
        images: &[(String, Image)],
        mut diagnostics: Vec<Diagnostic>,
    ) -> Result<Effect> {
        let options = Options {
            assets: self.assets,
            images,
            decodes_textures: self.decodes_textures,
            keep: &self.keep,
            interpolates: self.interpolates,
            load: crate::load::data,
        };
        let compiled = compile(&self.name, source, options);
        let found = compiled.diagnostics.iter();
        diagnostics.extend(found.map(|found| Diagnostic::new(found, &compiled.sources)));
        let Some(program) = compiled.program else {
            return Err(Error::compile(diagnostics));
        };
        Ok(Effect(Arc::new(Compiled {
            name: self.name.clone(),
            source: source.to_owned(),
            params: Param::all(&program.params, "parameter", &program.first_row),
            data_params: DataParam::all(&program),
            events: Event::all(&program),
            emitters: Emitter::all(&program),
            program: Arc::new(program),
            warnings: diagnostics,
        })))
    }

    fn unreadable(&self, cause: impl fmt::Display) -> Error {
        Error::unreadable(&self.name, cause)
    }
}

impl fmt::Debug for EffectBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EffectBuilder")
            .field("name", &self.name)
            .field("keep", &self.keep)
            .field("interpolates", &self.interpolates)
            .field("decodes_textures", &self.decodes_textures)
            .field("pex_y_down", &self.pex_y_down)
            .finish_non_exhaustive()
    }
}
