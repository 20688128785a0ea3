//! The particle files of Cocos2d, Starling and libGDX, as effects.
//!
//! Each becomes text that calls the standard `cocos_*`, `starling_*` or `gdx_*` modules.

mod designer;
mod error;
mod gdx;
mod settings;
mod textures;

use motes_core::Assets;
use std::collections::BTreeMap;

pub use error::Error;
use textures::Finder;
pub use textures::Texture;

/// The size of the largest file.
const MAX_MEBIBYTES: usize = 32;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A property list of Cocos2d or Particle Designer, in XML or binary.
    Plist,
    /// The XML of Starling, Sparrow or Particle Designer.
    Pex,
    /// The text of libGDX's 2D particle editor.
    Gdx,
}

impl Format {
    /// The format that a file's extension stands for, in any letter case.
    pub fn of(extension: &str) -> Option<Self> {
        match &*extension.to_ascii_lowercase() {
            "plist" => Some(Self::Plist),
            "pex" => Some(Self::Pex),
            "p" => Some(Self::Gdx),
            _ => None,
        }
    }
}

/// A file to import, and what it does not say.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// What kind it is.
    pub format: Format,
    /// What `assets` call it. Its textures are looked for beside it.
    pub name: &'a str,
    /// Its contents.
    pub bytes: &'a [u8],
    /// Where its textures are found.
    pub assets: &'a dyn Assets,
    /// Whether a `.pex` has y pointing down. By default it does, unless its `yCoordFlipped` is 1.
    pub pex_y_down: Option<bool>,
}

/// An effect that was made from a file.
#[derive(Debug)]
pub struct Converted {
    /// The effect, in the effect language.
    pub text: String,
    /// The textures that it names.
    pub textures: Vec<Texture>,
    /// Sentences for the user, on what was not carried over.
    pub warnings: Vec<String>,
}

/// The bytes to write under each texture's name.
pub fn files_of(textures: Vec<Texture>) -> BTreeMap<String, Vec<u8>> {
    let file = |texture: Texture| (texture.name.clone(), texture.into_file());
    textures.into_iter().map(file).collect()
}

/// Makes an effect that moves and looks as the file does in its own player.
///
/// # Errors
/// If the file is damaged, of another kind, or past a limit. A bad texture gives only a warning.
pub fn import(request: Request) -> Result<Converted, Error> {
    if request.bytes.len() > MAX_MEBIBYTES << 20 {
        return Err(Error::new(format!(
            "it is larger than the limit of {MAX_MEBIBYTES} MiB"
        )));
    }
    let (mut finder, mut warnings) = (Finder::new(request.name, request.assets), Vec::new());
    let text = match request.format {
        Format::Plist | Format::Pex => designer::import(request, &mut finder, &mut warnings)?,
        Format::Gdx => gdx::import(&decode(request.bytes), &mut finder, &mut warnings)?,
    };
    warnings.append(&mut finder.warnings);
    Ok(Converted {
        text,
        textures: finder.textures,
        warnings,
    })
}

/// UTF-8, or what a byte-order mark says. Only names can suffer from another encoding.
fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A file's own words, made fit for a message.
fn cited(text: &str) -> String {
    const MOST_CHARACTERS: usize = 80;
    let mut shown: String = text.chars().take(MOST_CHARACTERS).collect();
    if shown.len() < text.len() {
        shown.push('…');
    }
    format!("`{}`", shown.replace(char::is_control, "\u{fffd}"))
}
