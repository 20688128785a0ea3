//! Turning sprites into what the rasteriser draws.

use std::ops::Range;
use std::sync::Arc;

use motes_core::{Blend, BlendSpace, Filter, Sprite, Sprites, Style};
use motes_simd::{Lanes, Task, prefetch};

use crate::canvas::{BRIGHTEST, Format, TILE_ROWS};
use crate::outline::{Edge, Outline, Shape, fills_a_pixel};
use crate::srgb;
use crate::texture::{Detail, Lookup, Sheet};
use crate::view::View;

/// An opaque sprite thinner than this many pixels is blended, as a cut-out would flicker.
const LEAST_CUTOUT_PIXELS: f64 = 4.0;

/// A batch, with its texture found.
pub(crate) struct Draw<'a> {
    pub style: &'a Style,
    pub sprites: Sprites<'a>,
    pub sheet: Arc<Sheet>,
    /// The number of sprites in the draws before this one.
    pub first: usize,
}

/// All that one frame is drawn from.
pub(crate) struct Scene<'a> {
    pub draws: &'a [Draw<'a>],
    pub view: View,
    pub format: Format,
    /// The depth at each pixel, with room for a vector to start at the last.
    pub depth: Option<&'a [f32]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// Premultiplied colour over what is behind. With no alpha, this adds.
    Over,
    Multiply,
    /// Straight colour, where alpha is at least a half.
    Cutout,
}

/// A sprite on the screen.
#[repr(align(64))]
pub(crate) struct Splat {
    pub draw: u32,
    pub outline: Outline,
    pub color: [f32; 4],
    pub mode: Mode,
    /// For a splat with no perspective.
    pub detail: [Detail; 2],
    pub lookup: Lookup,
    /// As in `Projected`, if some pixels could be hidden by their depth.
    pub depth: Option<[f32; 3]>,
}

impl Splat {
    /// `None` if the sprite cannot be seen, or is not finite.
    #[inline(always)]
    fn new(scene: &Scene, draw_index: usize, index: usize, aspect: f32) -> Option<Self> {
        let Draw {
            style,
            sprites,
            sheet,
            ..
        } = &scene.draws[draw_index];
        let (sprite, extra, view) = (&sprites.instances[index], sprites.shape(index), &scene.view);
        let quad = view.project(&sprites.quad(index, style, aspect, &view.camera));
        let [nearest, farthest] = quad.depth_range();
        if !(farthest >= view.near && nearest <= view.far) {
            return None;
        }
        let hidden_in_part = scene.depth.is_some() || nearest < view.near || farthest > view.far;
        let depth = hidden_in_part.then_some(quad.depth.map(|depth| depth as f32));

        let pixel_art = style.filter == Filter::Nearest;
        let shape = Shape::new(quad, pixel_art)?;
        let (mode, color) = paint(
            sprite,
            style.blend,
            style.blend_space,
            &shape,
            &scene.format,
        )?;
        let frame = match sheet.frame_count {
            count if count > 1 && sprite.frame.is_finite() => sprite.frame.rem_euclid(count as f32),
            _ => 0.0,
        };
        let wrapped = |frame: usize| {
            if frame >= sheet.frame_count {
                0
            } else {
                frame as u16
            }
        };
        let lookup = Lookup {
            scale: extra.uv_scale,
            offset: extra.uv_offset,
            frames: [wrapped(frame as usize), wrapped(frame as usize + 1)],
            crossfade: frame.fract(),
            nearest: pixel_art && fills_a_pixel(shape.true_thickness),
        };

        let (mut detail, mut edges) = ([Detail::default(); 2], [Edge::Smooth; 2]);
        for axis in 0..2 {
            if lookup.nearest {
                edges[axis] = Edge::Hard(0.0);
            } else if shape.flat {
                let whole = lookup.scale[axis] == 1.0 && lookup.offset[axis] == 0.0;
                let pixels = shape.thickness[axis] as f32 / lookup.scale[axis].abs();
                detail[axis] =
                    Detail::new(sheet.texels[axis], pixels, whole && mode != Mode::Cutout);
                if detail[axis].spills {
                    edges[axis] = Edge::Hard(Detail::SPILL_PIXELS);
                }
            }
        }
        let outline = shape.outline(edges, view)?;
        Some(Self {
            draw: draw_index as u32,
            outline,
            color,
            mode,
            detail,
            lookup,
            depth,
        })
    }
}

/// How a sprite changes the canvas, if at all.
#[inline(always)]
fn paint(
    sprite: &Sprite,
    blend: Blend,
    space: BlendSpace,
    shape: &Shape,
    format: &Format,
) -> Option<(Mode, [f32; 4])> {
    let [red, green, blue, alpha] = sprite.rgba();
    // NaN gives 0.
    let limit = |value: f32, ceiling: f32| if value > 0.0 { value.min(ceiling) } else { 0.0 };
    let mut rgb = [red, green, blue].map(|value| limit(value, BRIGHTEST));
    match (space == BlendSpace::Srgb, format.srgb) {
        (true, false) => rgb = rgb.map(srgb::decode),
        (false, true) => rgb = rgb.map(srgb::encode),
        _ => {}
    }
    let alpha = limit(alpha, 1.0);
    let (mode, weight, cover) = match blend {
        Blend::Add => (Mode::Over, alpha, 0.0),
        Blend::Premultiplied => (Mode::Over, 1.0, alpha),
        Blend::Multiply => (Mode::Multiply, alpha, alpha),
        Blend::Opaque if alpha < 0.5 => return None,
        Blend::Opaque if shape.true_thickness < LEAST_CUTOUT_PIXELS => (Mode::Over, 1.0, 1.0),
        Blend::Opaque => (Mode::Cutout, 1.0, alpha),
        _ => (Mode::Over, alpha, alpha),
    };
    let dimming = shape.dimming as f32;
    let [red, green, blue] = rgb.map(|value| value.min(format.ceiling) * weight * dimming);
    let color = [red, green, blue, cover * dimming];
    (color != [0.0; 4]).then_some((mode, color))
}

/// The splats of consecutive sprites, sorted into tiles.
#[derive(Default)]
pub(crate) struct Chunk {
    splats: Vec<Splat>,
    /// For each tile, the splats that reach it.
    tiles: Vec<Vec<u16>>,
}

impl Chunk {
    pub const SPRITES: usize = 1024;

    pub fn in_tile(&self, tile: usize) -> impl Iterator<Item = &Splat> {
        self.tiles[tile]
            .iter()
            .map(|&index| &self.splats[usize::from(index)])
    }

    /// A tile's splats lie scattered, so the CPU cannot guess which come next.
    pub fn prefetch(&self, tile: usize) {
        const CACHE_LINE_WORDS: usize = 16;
        for splat in self.in_tile(tile) {
            for word in (0..size_of::<Splat>() / 4).step_by(CACHE_LINE_WORDS) {
                prefetch(std::ptr::from_ref(splat).cast::<u32>().wrapping_add(word));
            }
        }
    }
}

/// Fills a chunk from some of the scene's sprites, numbered through all its draws.
pub(crate) struct Prepare<'a> {
    pub scene: &'a Scene<'a>,
    pub sprites: Range<usize>,
    pub chunk: &'a mut Chunk,
}

impl Task for Prepare<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self {
            scene,
            sprites,
            chunk: Chunk { splats, tiles },
        } = self;
        splats.clear();
        tiles.resize_with(scene.format.tile_count(), Vec::new);
        tiles.iter_mut().for_each(Vec::clear);
        let first_draw = scene
            .draws
            .partition_point(|draw| draw.first <= sprites.start)
            - 1;
        let draws = scene.draws.iter().enumerate().skip(first_draw);
        for (draw_index, draw) in draws.take_while(|(_, draw)| draw.first < sprites.end) {
            let aspect = draw.style.aspect(draw.sheet.image_size);
            let end = (sprites.end - draw.first).min(draw.sprites.instances.len());
            for index in sprites.start.saturating_sub(draw.first)..end {
                let Some(splat) = Splat::new(scene, draw_index, index, aspect) else {
                    continue;
                };
                let top = usize::from(splat.outline.origin[1]);
                let bottom = top + usize::from(splat.outline.size[1]);
                for tile in &mut tiles[top / TILE_ROWS..bottom.div_ceil(TILE_ROWS)] {
                    tile.push(splats.len() as u16);
                }
                splats.push(splat);
            }
        }
    }
}
