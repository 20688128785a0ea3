//! The texels of what batches draw.

use std::sync::OnceLock;

use crate::{BuiltinTexture, Image, Texture};

/// The texels of a texture, unless it is a file: those are the host's to load, or
/// [the compiler's](crate::EffectBuilder::decode_textures). A built-in one is drawn when it is first asked
/// for. [`Image::id`] is a key for the host's own copy.
pub fn texture_image(texture: &Texture) -> Option<&Image> {
    const COUNT: usize = BuiltinTexture::NAMED.len();
    static BUILT_IN: [OnceLock<Image>; COUNT] = [const { OnceLock::new() }; COUNT];
    match texture {
        Texture::Image(image) => Some(image),
        &Texture::Builtin(which) => {
            Some(BUILT_IN[which as usize].get_or_init(|| motes_data::builtin_texture(which)))
        }
        _ => None,
    }
}
