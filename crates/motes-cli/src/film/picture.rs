//! The pixels of a frame.

pub enum Picture {
    /// Premultiplied, and not tone-mapped.
    Linear(Vec<f32>),
    /// With straight alpha.
    Srgb(Vec<u8>),
}

impl Picture {
    /// Its bytes for display. It has `size` pixels.
    pub fn into_srgb(self, size: [u32; 2], is_transparent: bool) -> Vec<u8> {
        match self {
            Self::Linear(floats) => {
                motes_render::shared::develop(size, floats.as_chunks().0, is_transparent)
            }
            Self::Srgb(bytes) => bytes,
        }
    }
}
