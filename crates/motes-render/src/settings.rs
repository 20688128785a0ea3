use motes_core::{BlendSpace, light};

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
    /// The way towards the light that shades [`lit`](motes_core::Style::lit) meshes, of any
    /// length, as right, up and towards the viewer. It moves with the camera, and is by default
    /// over the viewer's left shoulder.
    pub light_direction: [f32; 3],
    /// The linear red, green and blue that this light gives a face turned to it; by default 0.8.
    pub light: [f32; 3],
    /// The linear red, green and blue that every lit face gets besides; by default 0.2.
    pub ambient: [f32; 3],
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
            light_direction: light::DIRECTION,
            light: [light::DIRECT; 3],
            ambient: [light::AMBIENT; 3],
        }
    }

    /// Checks the settings, as drawing does, so that bad ones can be refused before other work.
    ///
    /// # Errors
    /// If a side is 0 or past [`MAX_SIDE`](Self::MAX_SIDE), if a number is not finite, if a
    /// colour or the bloom is negative, or if the light has no direction.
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
        require(self.light.into_iter().all(valid), "the light", requirement)?;
        require(
            self.ambient.into_iter().all(valid),
            "the ambient light",
            requirement,
        )?;
        let direction = self.light_direction;
        require(
            direction != [0.0; 3] && direction.into_iter().all(f32::is_finite),
            "the light's direction",
            "finite and not zero",
        )?;
        require(valid(self.bloom), "bloom", requirement)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(1280, 720)
    }
}
