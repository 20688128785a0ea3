//! Batches, checked and ready to draw.

use std::sync::Arc;

use motes_core::{Batch, BatchData, Blend, Mesh, Meshes, Sprites, Strips, Style};

use crate::canvas::Format;
use crate::error::{Error, require};
use crate::paint::Light;
use crate::texture::Sheet;
use crate::view::View;

/// All that one frame is drawn from.
pub(crate) struct Scene<'a> {
    pub draws: &'a [Draw<'a>],
    pub view: View,
    pub light: Light,
    pub format: Format,
    /// The depth at each pixel, with room for a vector to start at the last.
    pub depth: Option<&'a [f32]>,
    /// Whether there is any depth to test against: the scene's, or that of opaque meshes.
    pub hides: bool,
}

/// A batch, with its texture found.
pub(crate) struct Draw<'a> {
    pub style: &'a Style,
    pub content: Content<'a>,
    pub sheet: Arc<Sheet>,
    /// The [`Content::work`] in the draws before this one.
    pub first: usize,
}

pub(crate) enum Content<'a> {
    Sprites(Sprites<'a>),
    Points(Sprites<'a>),
    /// With the index of each strip's first point.
    Strips(Strips<'a>, Vec<usize>),
    Meshes(Meshes<'a>, &'a Mesh),
}

/// Checks that the lengths of a batch's parts fit together.
pub fn check_batch(batch: &Batch) -> Result<(), Error> {
    Content::new(batch).map(drop)
}

/// What a batch of meshes has copies of.
pub fn mesh_of(style: &Style) -> Result<&Mesh, Error> {
    style.mesh.as_ref().ok_or(Error::Invalid {
        name: "the style's mesh",
        requirement: "set for a batch of meshes",
    })
}

impl<'a> Content<'a> {
    /// `None` for a kind of batch that this renderer does not know.
    pub fn new(&Batch { style, data, .. }: &Batch<'a>) -> Result<Option<Self>, Error> {
        let optional_shapes = |count: usize| {
            let valid = count == 0 || count == data.len();
            require(
                valid,
                "a batch's shapes",
                "absent, or one for each particle",
            )
        };
        Ok(Some(match data {
            BatchData::Sprites(sprites) => {
                optional_shapes(sprites.shapes.len())?;
                Self::Sprites(sprites)
            }
            BatchData::Points(points) => {
                optional_shapes(points.shapes.len())?;
                Self::Points(points)
            }
            BatchData::Strips(strips) => {
                optional_shapes(strips.shapes.len())?;
                let (mut starts, mut total) = (Vec::new(), 0_usize);
                for &length in strips.lengths {
                    require(length >= 2, "a strip", "at least 2 points long")?;
                    starts.push(total);
                    total = total.saturating_add(length as usize);
                }
                let name = "the sum of the strips' lengths";
                require(total == data.len(), name, "the number of their points")?;
                Self::Strips(strips, starts)
            }
            BatchData::Meshes(meshes) => {
                let valid = meshes.shapes.len() == data.len();
                require(valid, "the shapes of meshes", "one for each particle")?;
                Self::Meshes(meshes, mesh_of(style)?)
            }
            BatchData::Device(_) => {
                return Err(Error::Invalid {
                    name: "a batch",
                    requirement: "read back from its GPU, to be drawn in software",
                });
            }
            _ => return Ok(None),
        }))
    }

    /// How many sprites, points or triangles of meshes it has.
    pub fn work(&self) -> usize {
        match self {
            Self::Sprites(sprites) | Self::Points(sprites) => sprites.instances.len(),
            Self::Strips(strips, _) => strips.points.len(),
            Self::Meshes(meshes, mesh) => {
                (meshes.instances.len()).saturating_mul(mesh.triangles().len())
            }
        }
    }
}

impl Draw<'_> {
    pub fn writes_depth(&self) -> bool {
        matches!(self.content, Content::Meshes(..)) && self.style.blend == Blend::Opaque
    }
}
