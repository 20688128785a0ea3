//! From a texture's name to its texels.

use std::collections::HashMap;
use std::sync::Arc;

use motes_core::Texture;

use crate::{Error, Image, builtin_texture};

/// The host's images, and the built-in ones that have been asked for.
#[derive(Default)]
pub struct Images(HashMap<Texture, Image>);

impl Images {
    /// Gives the image of an asset, in place of any given before.
    pub fn add(&mut self, name: Arc<str>, image: &Image) {
        self.0.insert(Texture::Asset(name), image.clone());
    }

    /// It is an error if the texture is an asset that was not added.
    pub fn find<'a>(&'a mut self, texture: &'a Texture) -> Result<&'a Image, Error> {
        let missing = Error::MissingTexture;
        match texture {
            Texture::Builtin(builtin) => {
                let entry = self.0.entry(texture.clone());
                Ok(entry.or_insert_with(|| builtin_texture(*builtin)))
            }
            Texture::Asset(name) => self.0.get(texture).ok_or(missing(name.clone())),
            Texture::Image(image) => Ok(image),
            other => Err(missing(format!("{other:?}").into())),
        }
    }
}
