use std::fmt;
use std::sync::Arc;

use motes_core::BuiltinTexture;

use crate::{Error, builtin};

/// The texels of a texture: sRGB red, green and blue and straight alpha, a byte each, with the
/// top row first. Clones share their texels.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: [u32; 2],
    rgba: Arc<[u8]>,
}

impl Image {
    /// The greatest width or height, in texels.
    pub const MAX_SIDE: u32 = 8192;

    /// An image from four bytes for each texel.
    ///
    /// # Errors
    /// If a side is 0 or past [`MAX_SIDE`](Self::MAX_SIDE), or `rgba` has the wrong length.
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self, Error> {
        let size = [width, height];
        if !size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(Error::ImageSize(size));
        }
        let (expected, found) = (width as usize * height as usize * 4, rgba.len());
        if found != expected {
            return Err(Error::ImageBytes { expected, found });
        }
        Ok(Self {
            size,
            rgba: rgba.into(),
        })
    }

    /// Draws a built-in texture, for another renderer to use. [`Renderer`](crate::Renderer) has
    /// them all already.
    pub fn builtin(texture: BuiltinTexture) -> Self {
        let alphas = builtin::alpha(texture).into_iter();
        Self {
            size: [texture.side(); 2],
            rgba: alphas.flat_map(|alpha| [255, 255, 255, alpha]).collect(),
        }
    }

    /// The width in texels.
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// The height in texels.
    pub fn height(&self) -> u32 {
        self.size[1]
    }

    /// The width and height in texels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Four bytes for each texel.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image")
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}
