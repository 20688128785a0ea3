//! What the shaders are told of a batch.

use bytemuck::{Pod, Zeroable};
use motes_core::{Blend, BlendSpace, Facing, Factor, Filter, Style, Wrap};
use motes_render::shared::own_factors;

use crate::records::{Kind, RecordLayout};
use crate::sheet::Sheet;

/// `StyleUniform` in `bindings.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StyleUniform {
    pivot: [f32; 2],
    aspect: f32,
    soft: f32,
    texels: [u32; 2],
    cell: [u32; 2],
    columns: u32,
    frame_count: u32,
    is_white: u32,
    repeats: u32,
    is_nearest: u32,
    blend: u32,
    is_srgb: u32,
    facing: u32,
    is_y_down: u32,
    is_lit: u32,
    is_point: u32,
    has_shape: u32,
    pub has_material: u32,
    pub reads_depth: u32,
    pub side_vertices: u32,
    zero: u32,
    factors: [[f32; 2]; 2],
}

/// How a batch's fragments are laid over the attachment.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Blending {
    /// `blend_source` in `paint.wgsl` makes most blends a case of premultiplied alpha.
    Over,
    Multiply,
    /// Factors that depend on a colour, which only the device can apply.
    ByColors([Factor; 2]),
}

impl Blending {
    pub fn of(style: &Style, kind: Kind) -> Self {
        match factors(style, kind) {
            Some(factors) if factors.map(Factor::by_alpha).contains(&None) => {
                Self::ByColors(factors)
            }
            None if style.blend == Blend::Multiply => Self::Multiply,
            _ => Self::Over,
        }
    }
}

fn factors(style: &Style, kind: Kind) -> Option<[Factor; 2]> {
    own_factors(style).filter(|_| matches!(kind, Kind::Sprites | Kind::Points))
}

impl StyleUniform {
    /// The public fields start at 0.
    pub fn new(style: &Style, records: RecordLayout, sheet: &Sheet) -> Self {
        let is_point = records.kind == Kind::Points;
        let factors = factors(style, records.kind);
        Self {
            factors: factors.map_or([[0.0; 2]; 2], |both| {
                both.map(|it| it.by_alpha().unwrap_or_default())
            }),
            pivot: style.pivot,
            aspect: style.aspect(sheet.image_size),
            soft: style.soft,
            texels: sheet.texels,
            cell: sheet.cell,
            columns: style.frames[0],
            frame_count: style.frames[0] * style.frames[1],
            is_white: sheet.is_white.into(),
            repeats: (style.wrap == Wrap::Repeat).into(),
            is_nearest: (style.filter == Filter::Nearest).into(),
            blend: match style.blend {
                _ if matches!(Blending::of(style, records.kind), Blending::ByColors(_)) => 6,
                _ if factors.is_some() => 5,
                Blend::Add => 1,
                Blend::Premultiplied => 2,
                Blend::Multiply => 3,
                Blend::Opaque => 4,
                _ => 0,
            },
            is_srgb: (style.blend_space == BlendSpace::Srgb).into(),
            facing: match style.facing {
                _ if is_point => 0,
                Facing::Velocity => 1,
                Facing::Up => 2,
                Facing::Free => 3,
                _ => 0,
            },
            is_y_down: style.y_down.into(),
            is_lit: (style.lit && records.kind == Kind::Meshes).into(),
            is_point: is_point.into(),
            has_shape: (records.shape_words > 0).into(),
            ..Self::zeroed()
        }
    }
}
