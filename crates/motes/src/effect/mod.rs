//! A compiled effect, and what it tells a host about itself.

mod builder;
mod explanation;
mod outline;

use std::fmt;
use std::sync::{Arc, Weak};

use motes_ir::Program;

pub use builder::EffectBuilder;
pub use outline::{Attribute, DataParam, Emitter, Event, Param};

use crate::{Assets, BlendSpace, Diagnostic, Error, ErrorKind, Preview, Result};

/// A compiled effect. Clones are cheap and share it, across worlds and threads.
///
/// Two effects are equal if one is a clone of the other.
#[derive(Clone)]
pub struct Effect(Arc<Compiled>);

struct Compiled {
    name: String,
    source: String,
    program: Arc<Program>,
    params: Vec<Param>,
    data_params: Vec<DataParam>,
    emitters: Vec<Emitter>,
    events: Vec<Event>,
    warnings: Vec<Diagnostic>,
}

impl Effect {
    /// Compiles an effect that `use`s no other file.
    pub fn parse(source: &str) -> Result<Self> {
        Self::builder().parse(source)
    }

    /// Reads the file `name` from `assets` and compiles it. The names in it are relative to it.
    ///
    /// With the `import` feature, a name that ends in `.psi`, in any letter case, is an HGE file. With
    /// `import-2d`, `.plist` is Cocos2d's, `.pex` Starling's and `.p` libGDX's. A texture that is
    /// embedded in one is drawn as a [`Texture::Image`](crate::Texture::Image).
    pub fn load(name: &str, assets: &dyn Assets) -> Result<Self> {
        Self::builder().name(name).assets(assets).load()
    }

    /// For an effect that needs a name, assets, or attributes that the host can read.
    pub fn builder<'a>() -> EffectBuilder<'a> {
        EffectBuilder::new()
    }

    /// The name of its file.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its text. For an imported file, that is what the file was converted to.
    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// Its parameters, in file order, apart from the [data parameters](Self::data_params).
    pub fn params(&self) -> &[Param] {
        &self.0.params
    }

    /// The parameter called `name`.
    pub fn param(&self, name: &str) -> Result<&Param> {
        let found = self.params().iter().find(|param| param.name() == name);
        found.ok_or_else(|| self.not_such_a_param(name, "data, not a value"))
    }

    /// Its parameters that are textures, meshes or lists, in file order.
    pub fn data_params(&self) -> &[DataParam] {
        &self.0.data_params
    }

    /// The data parameter called `name`.
    pub fn data_param(&self, name: &str) -> Result<&DataParam> {
        let found = self.data_params().iter().find(|param| param.name() == name);
        found.ok_or_else(|| self.not_such_a_param(name, "a value, not data"))
    }

    /// The error for a parameter that is unknown, or of the other kind, and so `holds` something else.
    fn not_such_a_param(&self, name: &str, holds: &str) -> Error {
        let values = self.params().iter().map(Param::name);
        let known = values.chain(self.data_params().iter().map(DataParam::name));
        if known.clone().any(|known| known == name) {
            return Error::new(
                ErrorKind::WrongType,
                format!("parameter `{name}` holds {holds}"),
            );
        }
        Error::unknown(self.name(), "parameter", name, known)
    }

    /// Its emitters, in file order.
    pub fn emitters(&self) -> &[Emitter] {
        &self.0.emitters
    }

    /// The emitter called `name`.
    pub fn emitter(&self, name: &str) -> Result<&Emitter> {
        find(self.name(), "emitter", name, self.emitters(), Emitter::name)
    }

    /// Its `event` items, which a host can send it, in file order.
    pub fn events(&self) -> &[Event] {
        &self.0.events
    }

    /// The event called `name`.
    pub fn event(&self, name: &str) -> Result<&Event> {
        find(self.name(), "event", name, self.events(), Event::name)
    }

    /// The files that it refers to, named as [`Assets`] would be asked for them.
    pub fn asset_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.program.assets.iter().map(|name| &**name)
    }

    /// What the compiler doubted.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// How it asks to be previewed, in its own axes and units.
    pub fn preview(&self) -> Preview {
        self.0.program.preview
    }

    /// Whether its +y points down the screen.
    pub fn y_down(&self) -> bool {
        self.0.program.settings.y_down
    }

    /// The space that its colours are given in, and blend in.
    pub fn blend_space(&self) -> BlendSpace {
        self.0.program.settings.blend_space
    }

    /// What it costs, for a person to read: what each emitter stores, and the passes of a step and a
    /// draw. The wording and the figures may change in any release.
    pub fn explain(&self) -> String {
        explanation::Explanation(self.program()).to_string()
    }

    pub(crate) fn program(&self) -> &Arc<Program> {
        &self.0.program
    }

    pub(crate) fn downgrade(&self) -> WeakEffect {
        WeakEffect(Arc::downgrade(&self.0))
    }
}

/// The one of `items` that is called `name`. The error says that `owner` has no such `noun`.
fn find<'a, T>(
    owner: impl fmt::Display,
    noun: &str,
    name: &str,
    items: &'a [T],
    name_of: fn(&T) -> &str,
) -> Result<&'a T> {
    let found = items.iter().find(|item| name_of(item) == name);
    found.ok_or_else(|| Error::unknown(&owner.to_string(), noun, name, items.iter().map(name_of)))
}

impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Effect {}

impl fmt::Debug for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Effect").field(&self.name()).finish()
    }
}

/// Knows an effect again, without keeping it.
pub(crate) struct WeakEffect(Weak<Compiled>);

impl WeakEffect {
    pub fn is(&self, effect: &Effect) -> bool {
        self.0.as_ptr() == Arc::as_ptr(&effect.0)
    }

    /// Whether the host, or an instance in any world, still has the effect.
    pub fn is_held(&self) -> bool {
        self.0.strong_count() > 0
    }
}
