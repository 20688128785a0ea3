use super::Blend;

/// What HGE leaves to the game, and so is not in a `.psi`. Start from the default.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The most particles in one instance. The default is HGE's limit, 500.
    pub capacity: u32,
    /// For a file whose speeds are in pixels a step, the steps a second that it was made for. See
    /// [`Psi::looks_per_step`](super::Psi::looks_per_step).
    pub per_step_rate: Option<f32>,
    /// What each particle looks like.
    pub picture: Picture,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            capacity: 500,
            per_step_rate: None,
            picture: Picture::Builtin,
        }
    }
}

/// The picture on each particle.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Picture {
    /// The file's frame of Motes's own atlas, which stands in for that of HGE's editor.
    #[default]
    Builtin,
    /// The file's frame of the 4 × 4 atlas in the image of this name. At size 1 a frame is drawn 32
    /// pixels wide, whatever the size of the image.
    Atlas(String),
    /// Any sprite.
    Sprite(Sprite),
}

/// A rectangle of a texture, like HGE's `hgeSprite`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// The name of the image, relative to the effect.
    pub texture: String,
    /// Its x, y, width and height, in texels from the top left. At size 1 a texel is a pixel.
    pub rectangle: [f32; 4],
    /// The point that lies at the particle, in texels from the rectangle's top left.
    pub pivot: [f32; 2],
    /// How it blends, if not as the file says.
    pub blend: Option<Blend>,
    /// Its own red, green and blue, 0 to 1. As in HGE, they show only if the red of
    /// [`Psi::color_start`](super::Psi::color_start) is negative.
    pub tint: [f32; 3],
}

impl Sprite {
    /// A white sprite that pivots about its middle, and blends as the file says.
    pub fn new(texture: impl Into<String>, rectangle: [f32; 4]) -> Self {
        let [_, _, width, height] = rectangle;
        Self {
            texture: texture.into(),
            rectangle,
            pivot: [width / 2.0, height / 2.0],
            blend: None,
            tint: [1.0; 3],
        }
    }
}
