//! The files that an effect names.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use motes::Assets;
use motes_import::image::decode;
use motes_render::Image;

use crate::files;

/// The most texels in all the textures of one effect.
const MAX_TEXELS: usize = 1 << 28;

/// An importer's attachments, and else the file system.
///
/// It decodes each texture when the compiler asks for its size, so that a damaged one is reported
/// at its place in the effect.
pub struct Disk<'a> {
    attachments: &'a BTreeMap<String, Vec<u8>>,
    textures: RefCell<BTreeMap<String, Image>>,
}

impl<'a> Disk<'a> {
    pub fn with(attachments: &'a BTreeMap<String, Vec<u8>>) -> Self {
        Self {
            attachments,
            textures: RefCell::default(),
        }
    }

    pub fn into_textures(self) -> BTreeMap<String, Image> {
        self.textures.into_inner()
    }

    fn bytes(&self, name: &str) -> io::Result<Cow<'a, [u8]>> {
        let bare_name = name.rsplit_once('/').map_or(name, |(_, last)| last);
        match self.attachments.get(bare_name) {
            Some(bytes) => Ok(bytes.into()),
            None => files::read_ordinary(Path::new(name)).map(Cow::from),
        }
    }
}

impl Assets for Disk<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.bytes(name).map(Cow::into_owned)
    }

    fn texture_size(&self, name: &str) -> io::Result<Option<[u32; 2]>> {
        let mut textures = self.textures.borrow_mut();
        if !textures.contains_key(name) {
            let texels: usize = textures.values().map(|image| image.rgba().len() / 4).sum();
            if texels >= MAX_TEXELS {
                let message = format!("the textures pass the limit of {MAX_TEXELS} texels in all");
                return Err(io::Error::other(message));
            }
            let image = decode(name, &self.bytes(name)?).map_err(io::Error::other)?;
            textures.insert(name.to_owned(), image);
        }
        Ok(Some(textures[name].size()))
    }
}
