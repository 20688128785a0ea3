//! The files that an effect names.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use motes::Assets;
use motes_import::image::decode;
use motes_render::Image;

use super::Source;
use crate::files;

/// The most texels in all the textures of one effect.
const MAX_TEXELS: usize = 1 << 28;

/// The textures of the last compilation, each with the bytes that it was decoded from.
#[derive(Default)]
pub struct TextureCache(Mutex<BTreeMap<String, (Vec<u8>, Image)>>);

impl TextureCache {
    fn entries(&self) -> MutexGuard<'_, BTreeMap<String, (Vec<u8>, Image)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An importer's attachments, and else the file system.
///
/// It decodes each texture when the compiler asks for its size, so that a damaged one is reported
/// at its place in the effect.
pub struct Disk<'a> {
    source: &'a Source,
    cache: Option<&'a TextureCache>,
    textures: RefCell<BTreeMap<String, Image>>,
}

impl<'a> Disk<'a> {
    pub fn new(source: &'a Source, cache: Option<&'a TextureCache>) -> Self {
        Self {
            source,
            cache,
            textures: RefCell::default(),
        }
    }

    pub fn into_textures(self) -> BTreeMap<String, Image> {
        let textures = self.textures.into_inner();
        if let Some(cache) = self.cache {
            cache
                .entries()
                .retain(|name, _| textures.contains_key(name));
        }
        textures
    }

    fn bytes(&self, name: &str) -> io::Result<Cow<'a, [u8]>> {
        match self.source.attachment(name) {
            Some(bytes) => Ok(bytes.into()),
            None => files::read_named(Path::new(name)).map(Cow::from),
        }
    }

    fn decode(&self, name: &str) -> io::Result<Image> {
        let (bytes, mut cache) = (self.bytes(name)?, self.cache.map(TextureCache::entries));
        match cache.as_ref().and_then(|entries| entries.get(name)) {
            Some((known, image)) if **known == *bytes => Ok(image.clone()),
            _ => {
                let image = decode(name, &bytes).map_err(io::Error::other)?;
                if let Some(entries) = &mut cache {
                    entries.insert(name.to_owned(), (bytes.into_owned(), image.clone()));
                }
                Ok(image)
            }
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
            check_texels(&textures)?;
            textures.insert(name.to_owned(), self.decode(name)?);
        }
        check_texels(&textures)?;
        Ok(Some(textures[name].size()))
    }
}

fn check_texels(textures: &BTreeMap<String, Image>) -> io::Result<()> {
    let texels: usize = textures.values().map(|image| image.rgba().len() / 4).sum();
    if texels > MAX_TEXELS {
        let message = format!("the textures pass the limit of {MAX_TEXELS} texels in all");
        return Err(io::Error::other(message));
    }
    Ok(())
}
