use std::sync::Arc;

use crate::{Image, Mesh};

/// What all the particles of a batch have in common: the settings of a `draw` block.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Style {
    /// The picture on each particle.
    pub texture: Texture,
    /// For [`texture_size`](Self::texture_size).
    #[doc(hidden)]
    pub asset_size: AssetSize,
    /// The part of the texture in use, as x, y, width and height in texels from the top left.
    /// `None` is all of it.
    pub region: Option<[f32; 4]>,
    /// The columns and rows of a flipbook in the region, read left to right, then down.
    pub frames: [u32; 2],
    /// How texels are interpolated.
    pub filter: Filter,
    /// What lies beyond the edges of a frame.
    pub wrap: Wrap,
    /// How a particle is laid over what is behind it.
    pub blend: Blend,
    /// The exact factors on the source and the destination, for sprites and points that have them.
    /// `blend` is then the nearest of its kinds, for a renderer that does not heed these.
    pub factors: Option<[Factor; 2]>,
    /// The space that colours are given in, and blend in.
    pub blend_space: BlendSpace,
    /// Which way a sprite turns.
    pub facing: Facing,
    /// The point of the frame that lies at the particle: `[0, 0]` is its top left corner and
    /// `[1, 1]` its bottom right.
    pub pivot: [f32; 2],
    /// The distance over which a particle fades into the scene's depth, in the host's units.
    pub soft: f32,
    /// Whether +y points down the screen, so that a positive rotation is clockwise.
    pub y_down: bool,
    /// What [`Meshes`](crate::Meshes) are copies of.
    pub mesh: Option<Mesh>,
    /// Whether the scene's light shades a mesh.
    pub lit: bool,
    /// The host's own shader, if the effect names one.
    pub material: Option<Material>,
}

/// It follows from the texture's name, and so makes no two styles differ.
#[derive(Clone, Debug)]
pub struct AssetSize(pub Option<[u32; 2]>);

impl PartialEq for AssetSize {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A shader of the host's own, and what it is given. A renderer that does not know the name draws
/// the batch as if it had none.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Its name.
    pub name: Arc<str>,
    /// Its textures, apart from [`Style::texture`].
    pub textures: Vec<Texture>,
    /// What each particle has in [`Batch::values`](crate::Batch::values): the name of each
    /// attribute, and how many floats it takes.
    pub values: Vec<(Arc<str>, usize)>,
}

impl Material {
    /// How many floats each particle has in [`Batch::values`](crate::Batch::values).
    pub fn stride(&self) -> usize {
        self.values.iter().map(|(_, floats)| floats).sum()
    }
}

impl Default for Style {
    fn default() -> Self {
        Self {
            texture: Texture::Builtin(BuiltinTexture::Soft),
            asset_size: AssetSize(None),
            region: None,
            frames: [1, 1],
            filter: Filter::Linear,
            wrap: Wrap::Clamp,
            blend: Blend::Alpha,
            factors: None,
            blend_space: BlendSpace::Linear,
            facing: Facing::Camera,
            pivot: [0.5; 2],
            soft: 0.0,
            y_down: false,
            mesh: None,
            lit: false,
            material: None,
        }
    }
}

impl Style {
    /// The texture's width and height in texels. Those of a file are known if
    /// [`Assets::texture_size`](crate::Assets::texture_size) gave them.
    pub fn texture_size(&self) -> Option<[u32; 2]> {
        match &self.texture {
            Texture::Builtin(builtin) => Some([builtin.side(); 2]),
            Texture::Asset(_) => self.asset_size.0,
            Texture::Image(image) => Some(image.size()),
        }
    }

    /// A frame's height over its width, given the texture's size in texels.
    pub fn aspect(&self, texture_size: [u32; 2]) -> f32 {
        let [width, height] = match self.region {
            Some([_, _, width, height]) => [width, height],
            None => texture_size.map(|side| side as f32),
        };
        (height * self.frames[0] as f32) / (width * self.frames[1] as f32)
    }
}

/// A texture. Given its name, the renderer finds its texels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Texture {
    /// One that Motes draws by code.
    Builtin(BuiltinTexture),
    /// A file, named as [`Assets`](crate::Assets) would be asked for it.
    Asset(Arc<str>),
    /// Texels: those of a parameter, of an imported file, or of a file that the compiler decoded.
    Image(Image),
}

/// A square, white texture made by code, with its shape in alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BuiltinTexture {
    /// A round glow.
    Soft,
    /// A circle with a sharp edge.
    Disc,
    /// Solid to its edges.
    Square,
    /// A thin circle.
    Ring,
    /// A hot core with thin tips, made to be stretched along y.
    Spark,
    /// A glint with rays.
    Star,
    /// A ragged puff.
    Smoke,
    /// A snow crystal.
    Flake,
    /// A glow along x that fades to the top and the bottom, made for ribbons and trails.
    Line,
    /// An atlas of 4 × 4 sprites that stand in for those of HGE's editor.
    Hge,
}

impl BuiltinTexture {
    /// Each texture, with its name in the effect language.
    pub const NAMED: &[(&str, Self)] = &[
        ("soft", Self::Soft),
        ("disc", Self::Disc),
        ("square", Self::Square),
        ("ring", Self::Ring),
        ("spark", Self::Spark),
        ("star", Self::Star),
        ("smoke", Self::Smoke),
        ("flake", Self::Flake),
        ("line", Self::Line),
        ("hge", Self::Hge),
    ];

    /// The width and height in texels.
    pub const fn side(self) -> u32 {
        match self {
            Self::Hge => 512,
            _ => 128,
        }
    }
}

/// How a particle's colour `c` and alpha `a`, each already multiplied by the texel's, change the
/// colour `d` behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// `c·a + d·(1 − a)`
    Alpha,
    /// `c·a + d`
    Add,
    /// `c + d·(1 − a)`
    Premultiplied,
    /// `d·(c·a + 1 − a)`
    Multiply,
    /// `c` where `a` is at least a half; elsewhere `d`.
    Opaque,
}

/// A factor of a GPU's blending: the result is `source · first + destination · second`.
///
/// The source is the particle's colour and alpha times those of the *premultiplied* texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Factor {
    /// 0.
    Zero,
    /// 1.
    One,
    /// The source's red, green or blue.
    SourceColor,
    /// 1 less that.
    OneMinusSourceColor,
    /// The source's alpha.
    SourceAlpha,
    /// 1 less that.
    OneMinusSourceAlpha,
    /// The red, green or blue that lies behind.
    DestinationColor,
    /// 1 less that.
    OneMinusDestinationColor,
}

impl Factor {
    /// As `[a, b]` in `a + b · source alpha`, unless it depends on a colour.
    #[doc(hidden)]
    pub fn by_alpha(self) -> Option<[f32; 2]> {
        match self {
            Self::Zero => Some([0.0, 0.0]),
            Self::One => Some([1.0, 0.0]),
            Self::SourceAlpha => Some([0.0, 1.0]),
            Self::OneMinusSourceAlpha => Some([1.0, -1.0]),
            _ => None,
        }
    }
}

/// The space that a batch's colours are given in, and blend in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendSpace {
    /// Linear light. Textures are decoded from sRGB.
    Linear,
    /// sRGB values, blended as they are, as in 2D engines. A linear target decodes them.
    Srgb,
}

/// Which way a sprite turns. [`Sprites::quad`](crate::Sprites::quad) has the exact rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Facing {
    /// Parallel to the screen.
    Camera,
    /// Parallel to the screen, with its top towards where it is seen to move.
    Velocity,
    /// Upright, and turned towards the camera about the vertical alone.
    Up,
    /// As the particle's `orientation` says.
    Free,
}

/// How texels are interpolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Smoothly, with mip-maps.
    Linear,
    /// Not at all, for pixel art.
    Nearest,
}

/// What lies beyond the edges of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The edge's texels.
    Clamp,
    /// The frame again.
    Repeat,
}
