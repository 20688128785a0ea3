//! Compiling effects.

use std::ffi::CString;
use std::mem::MaybeUninit;
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use motes::{Assets, Effect, Folder, Preset};

use crate::assets::MotesAssets;
use crate::pointers::{Strings, Text, c_string, give, growing, read_sized, variant};
use crate::registry::Registry;
use crate::status::{MotesStatus, Result, guard, invalid};
use crate::world::MotesAxes;

pub static EFFECTS: Registry<Compiled> = Registry::new("effect");

pub struct Compiled {
    pub effect: Effect,
    pub strings: Mutex<Strings>,
}

/// A compiled effect. Any number of worlds may play it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesEffect {
    pub id: u64,
}

/// How an effect is compiled.
#[repr(C)]
pub struct MotesEffectOptions {
    pub size: usize,
    /// The folder that names are relative to, outside which no file is read. By default, that of the file that
    /// is loaded; and text can then read none.
    pub folder: Text,
    /// If its `read` is set, files come from there and not from a folder.
    pub assets: MotesAssets,
    /// The attributes that `motes_instance_attribute` will read, with commas between them.
    pub keep: Text,
    /// Whether it can be drawn between steps, by a view's `rewind`.
    pub interpolate: bool,
    /// Whether the host loads the files that are drawn, by their names. By default Motes decodes them.
    pub host_textures: bool,
    pub reserved: u64,
    /// MOTES_AXES_Y_UP or MOTES_AXES_Y_DOWN says which way y points in a .pex file. By default the file hints at it.
    pub pex_axes: MaybeUninit<MotesAxes>,
    /// What messages call a text that is parsed. The files that it names are relative to this.
    pub name: Text,
}

growing!(MotesEffectOptions, ending in name: Text);

impl MotesEffectOptions {
    /// Compiles `source`, or else the file `name`.
    fn compile(&self, mut name: &str, source: Option<&str>) -> Result<MotesEffect> {
        let mut folder = self.folder.optional("folder")?.map(Folder::new);
        let path = Path::new(name);
        if let (None, None, None, Some(parent), Some(file)) = (
            &folder,
            self.assets.read,
            source,
            path.parent(),
            path.file_name().and_then(|it| it.to_str()),
        ) {
            (folder, name) = (Some(Folder::new(parent)), file);
        }
        let assets: &dyn Assets = match &folder {
            Some(folder) if self.assets.read.is_none() => folder,
            _ => &self.assets,
        };
        let keep = self
            .keep
            .optional("keep")?
            .unwrap_or_default()
            .split(',')
            .map(str::trim);
        let builder = Effect::builder()
            .name(name)
            .assets(assets)
            .keep(keep.filter(|it| !it.is_empty()));
        let builder = builder
            .interpolate(self.interpolate)
            .decode_textures(!self.host_textures);
        let builder = match variant("pex_axes", self.pex_axes)? {
            MotesAxes::AsTheEffect => builder,
            MotesAxes::YUp => builder.pex_y_down(false),
            MotesAxes::YDown => builder.pex_y_down(true),
            _ => return Err(invalid("`pex_axes` must have y up or y down")),
        };
        let effect = source.map_or_else(|| builder.load(), |source| builder.parse(source))?;
        Ok(MotesEffect {
            id: EFFECTS.add(Compiled {
                effect,
                strings: Mutex::default(),
            }),
        })
    }
}

/// Compiles a .motes, .psi, .plist, .pex or .p file. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_effect_load(
    name: Text,
    options: *const MotesEffectOptions,
    out: Option<&mut MaybeUninit<MotesEffect>>,
) -> MotesStatus {
    guard(|| {
        // SAFETY: `options` is as long as its size says.
        let options = unsafe { read_sized("options", options) }?;
        give(out, || options.compile(name.get("name")?, None))
    })
}

/// Compiles an effect's text. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_effect_parse(
    source: Text,
    options: *const MotesEffectOptions,
    out: Option<&mut MaybeUninit<MotesEffect>>,
) -> MotesStatus {
    guard(|| {
        // SAFETY: `options` is as long as its size says.
        let options = unsafe { read_sized("options", options) }?;
        give(out, || {
            let name = options.name.optional("name")?.unwrap_or("effect.motes");
            options.compile(name, Some(source.get("source")?))
        })
    })
}

/// Compiles a built-in effect, such as "fireworks". `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_effect_preset(
    name: Text,
    options: *const MotesEffectOptions,
    out: Option<&mut MaybeUninit<MotesEffect>>,
) -> MotesStatus {
    guard(|| {
        // SAFETY: `options` is as long as its size says.
        let options = unsafe { read_sized("options", options) }?;
        let preset = Preset::named(name.get("name")?)?;
        give(out, || {
            options.compile(preset.name(), Some(preset.source()))
        })
    })
}

/// The name of a built-in effect, which stays valid; or null past the last.
#[unsafe(no_mangle)]
pub extern "C" fn motes_preset_name(index: usize) -> Text {
    static NAMES: LazyLock<Vec<CString>> =
        LazyLock::new(|| Preset::all().iter().map(|it| c_string(it.name())).collect());
    NAMES.get(index).map_or(Text::NULL, |name| Text::of(name))
}

/// Lets go of an effect, and of the strings that it gave. Its instances play on.
#[unsafe(no_mangle)]
pub extern "C" fn motes_effect_release(effect: MotesEffect) -> MotesStatus {
    guard(|| EFFECTS.remove(effect.id))
}
