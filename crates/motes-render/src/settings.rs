use motes_core::BlendSpace;

use crate::error::{Error, require};

/// How a frame is drawn. Start from [`Settings::new`] or the default, and set the fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The width and height in pixels; by default 1280 × 720.
    pub size: [u32; 2],
    /// Red, green and blue in the blend space, and straight alpha; by default opaque black.
    pub background: [f32; 4],
    /// The light that is added as a halo, as a share of the light that particles give off; by
    /// default 0.3. Additive particles give off all their light, and others what exceeds white.
    pub bloom: f32,
    /// The space that particles blend in; by default linear light. In sRGB, values are clamped
    /// to 1 as in a 2D engine, and there is no bloom or tone mapping.
    pub blend_space: BlendSpace,
}

impl Settings {
    /// The greatest width or height, in pixels.
    pub const MAX_SIDE: u32 = 8192;

    /// The default settings, for a frame of this many pixels.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            size: [width, height],
            background: [0.0, 0.0, 0.0, 1.0],
            bloom: 0.3,
            blend_space: BlendSpace::Linear,
        }
    }

    /// Checks the settings, as drawing does, so that bad ones can be refused before other work.
    ///
    /// # Errors
    /// If a side is 0 or past [`MAX_SIDE`](Self::MAX_SIDE), or a number is negative or not finite.
    pub fn check(&self) -> Result<(), Error> {
        if !self
            .size
            .iter()
            .all(|side| (1..=Self::MAX_SIDE).contains(side))
        {
            return Err(Error::FrameSize(self.size));
        }
        let valid = |value: f32| value.is_finite() && value >= 0.0;
        let requirement = "finite and not negative";
        require(
            self.background.into_iter().all(valid),
            "the background",
            requirement,
        )?;
        require(valid(self.bloom), "bloom", requirement)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(1280, 720)
    }
}
