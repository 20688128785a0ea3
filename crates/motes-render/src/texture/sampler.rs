//! Reading a sheet, for several pixels at once.

use motes_simd::Lanes;

use super::{Detail, Sheet};
use crate::wide::Wide;

/// How one sprite reads its sheet.
#[derive(Clone, Copy)]
pub(crate) struct Lookup {
    pub scale: [f32; 2],
    pub offset: [f32; 2],
    /// A frame, and the next.
    pub frames: [u16; 2],
    /// The share of the next frame.
    pub crossfade: f32,
    pub nearest: bool,
}

impl Lookup {
    /// For all of a flipbook's cell, which wraps, and whose fraction blends in the next.
    #[inline(always)]
    pub fn new(sheet: &Sheet, frame: f32, nearest: bool) -> Self {
        let frame = match sheet.frame_count {
            count if count > 1 && frame.is_finite() => frame.rem_euclid(count as f32),
            _ => 0.0,
        };
        let wrapped = |frame: usize| {
            if frame >= sheet.frame_count {
                0
            } else {
                frame as u16
            }
        };
        Self {
            scale: [1.0; 2],
            offset: [0.0; 2],
            frames: [wrapped(frame as usize), wrapped(frame as usize + 1)],
            crossfade: frame.fract(),
            nearest,
        }
    }
}

pub(crate) struct Sampler<'a> {
    axes: [Axis; 2],
    frames: [&'a [u32]; 2],
    crossfade: f32,
    row_len: u32,
    plane_len: usize,
    white: bool,
    /// The one colour of a sheet that has only one.
    solid: Option<[f32; 4]>,
}

/// From a place on the sprite to a place among a level's texels.
#[derive(Clone, Copy)]
struct Axis {
    scale: f32,
    offset: f32,
    spills: bool,
    repeats: bool,
    nearest: bool,
    texels: f32,
    /// Where the frame starts, given that texels' centres are at whole numbers.
    start: f32,
    last: f32,
}

impl Axis {
    /// The texel at or before `place`, and the share of the next.
    #[inline(always)]
    fn locate<V: Lanes, const ON_SPRITE: bool>(&self, mut place: Wide<V>) -> (V, Wide<V>) {
        if !self.spills {
            if ON_SPRITE {
                place = place.clamp(0.0, 1.0) * self.scale + self.offset;
            }
            if self.repeats {
                place = place - place.floor();
            }
        }
        let mut texel = (place * self.texels + self.start).clamp(0.0, self.last);
        if self.nearest {
            texel = (texel + 0.5).floor();
        }
        let before = texel.floor();
        (before.to_index(), texel - before)
    }
}

impl<'a> Sampler<'a> {
    #[inline(always)]
    pub fn new(sheet: &'a Sheet, detail: [Detail; 2], lookup: &Lookup) -> Self {
        let level = sheet.level(detail);
        let axis = |axis: usize| Axis {
            scale: lookup.scale[axis],
            offset: lookup.offset[axis],
            spills: detail[axis].spills,
            repeats: sheet.repeats,
            nearest: lookup.nearest,
            texels: level.inner[axis] as i32 as f32,
            start: level.border[axis] as i32 as f32 - 0.5,
            last: level.size[axis] as i32 as f32 - 1.0,
        };
        let plane_len = level.size[0] * level.size[1];
        let frame_len = plane_len * if sheet.white { 1 } else { 4 };
        let frame = |which: usize| &level.pairs[usize::from(lookup.frames[which]) * frame_len..];
        Self {
            axes: [axis(0), axis(1)],
            frames: [frame(0), frame(1)],
            crossfade: lookup.crossfade,
            row_len: level.size[0] as u32,
            plane_len,
            white: sheet.white,
            solid: sheet.solid,
        }
    }

    /// Premultiplied red, green, blue and alpha. `u` and `v` run from 0 to 1 over the sprite.
    #[inline(always)]
    pub fn sample<V: Lanes>(&self, u: Wide<V>, v: Wide<V>) -> [Wide<V>; 4] {
        self.read::<V, true>(u, v)
    }

    /// The same, where `u` and `v` run from 0 to 1 over the frame, and may go on past it.
    #[inline(always)]
    pub fn sample_frame<V: Lanes>(&self, u: Wide<V>, v: Wide<V>) -> [Wide<V>; 4] {
        self.read::<V, false>(u, v)
    }

    #[inline(always)]
    fn read<V: Lanes, const ON_SPRITE: bool>(&self, u: Wide<V>, v: Wide<V>) -> [Wide<V>; 4] {
        if let Some([red, green, blue, alpha]) = self.solid {
            return [
                Wide::splat(red),
                Wide::splat(green),
                Wide::splat(blue),
                Wide::splat(alpha),
            ];
        }
        let (column, right) = self.axes[0].locate::<V, ON_SPRITE>(u);
        let (row, down) = self.axes[1].locate::<V, ON_SPRITE>(v);
        let above = row.imul(V::splat(self.row_len)).iadd(column);
        let footprint = Footprint {
            above,
            below: above.iadd(V::splat(self.row_len)),
            right,
            down,
        };
        let alpha = self.channel(0, &footprint);
        match self.white {
            true => [alpha; 4],
            false => [
                self.channel(1, &footprint),
                self.channel(2, &footprint),
                self.channel(3, &footprint),
                alpha,
            ],
        }
    }

    #[inline(always)]
    fn channel<V: Lanes>(&self, plane: usize, footprint: &Footprint<V>) -> Wide<V> {
        let mut value = footprint.read(&self.frames[0][plane * self.plane_len..]);
        if self.crossfade > 0.0 {
            let next = footprint.read(&self.frames[1][plane * self.plane_len..]);
            value = value.lerp(next, Wide::splat(self.crossfade));
        }
        value * (1.0 / 65535.0)
    }
}

/// The four texels around each sample: two pairs, and the shares of those to the right and below.
struct Footprint<V> {
    above: V,
    below: V,
    right: Wide<V>,
    down: Wide<V>,
}

impl<V: Lanes> Footprint<V> {
    #[inline(always)]
    fn read(&self, pairs: &[u32]) -> Wide<V> {
        let above = self.between(V::gather(pairs, self.above));
        above.lerp(self.between(V::gather(pairs, self.below)), self.down)
    }

    #[inline(always)]
    fn between(&self, pair: V) -> Wide<V> {
        let left = Wide(pair.and(V::splat(0xffff)).to_float());
        left.lerp(Wide(pair.shr_by(16).to_float()), self.right)
    }
}
