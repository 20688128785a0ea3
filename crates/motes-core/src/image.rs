use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::data::{DataError, fresh_id, require};

/// The texels of a texture: sRGB red, green and blue and straight alpha, a byte each, with the
/// top row first.
///
/// Clones share their texels. Two images are equal if one is a clone of the other.
#[derive(Clone)]
pub struct Image {
    id: u64,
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
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self, DataError> {
        let (size, limit) = ([width, height], Self::MAX_SIDE);
        require(size.iter().all(|side| (1..=limit).contains(side)), || {
            format!("an image of {width} × {height} texels: each side must be from 1 to {limit}")
        })?;
        let (needed, found) = (width as usize * height as usize * 4, rgba.len());
        require(found == needed, || {
            format!("the image has {found} bytes, but its size needs {needed}")
        })?;
        Ok(Self {
            id: fresh_id(),
            size,
            rgba: rgba.into(),
        })
    }

    /// A number that only its clones share, for a renderer to find its own copy by.
    pub fn id(&self) -> u64 {
        self.id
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

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Image {}

impl Hash for Image {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image")
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}
