//! Reading a sheet, for several pixels at once.

use motes_simd::{Lanes, MAX_WIDTH};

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
        let mut lookup = Self {
            scale: [1.0; 2],
            offset: [0.0; 2],
            frames: [0; 2],
            crossfade: 0.0,
            nearest,
        };
        if sheet.frame_count == 1 || !frame.is_finite() {
            return lookup;
        }
        let frame = frame.rem_euclid(sheet.frame_count as f32);
        let wrapped = |frame: usize| {
            if frame >= sheet.frame_count {
                0
            } else {
                frame as u16
            }
        };
        lookup.frames = [wrapped(frame as usize), wrapped(frame as usize + 1)];
        lookup.crossfade = frame.fract();
        lookup
    }
}

pub(crate) struct Sampler<'a> {
    axes: [Axis; 2],
    frames: [&'a [u32]; 2],
    crossfade: f32,
    row_len: u32,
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
        let frame_len = level.size[0] * level.size[1] * sheet.channels();
        let frame = |which: usize| &level.pairs[usize::from(lookup.frames[which]) * frame_len..];
        Self {
            axes: [axis(0), axis(1)],
            frames: [frame(0), frame(1)],
            crossfade: lookup.crossfade,
            row_len: level.size[0] as u32,
            white: sheet.white,
            solid: sheet.solid,
        }
    }

    /// Where to read, given `u` and `v` that run from 0 to 1 over the sprite.
    #[inline(always)]
    pub fn on_sprite<V: Lanes>(&self, u: Wide<V>, v: Wide<V>) -> Footprint<V> {
        self.locate::<V, true>(u, v)
    }

    /// The same, where `u` and `v` run from 0 to 1 over the frame, and may go on past it.
    #[inline(always)]
    pub fn on_frame<V: Lanes>(&self, u: Wide<V>, v: Wide<V>) -> Footprint<V> {
        self.locate::<V, false>(u, v)
    }

    #[inline(always)]
    fn locate<V: Lanes, const ON_SPRITE: bool>(&self, u: Wide<V>, v: Wide<V>) -> Footprint<V> {
        let (column, right) = self.axes[0].locate::<V, ON_SPRITE>(u);
        let (row, down) = self.axes[1].locate::<V, ON_SPRITE>(v);
        let mut corners = [0; MAX_WIDTH];
        (row.imul(V::splat(self.row_len)).iadd(column)).write(&mut corners);
        Footprint {
            corners,
            right,
            down,
        }
    }

    /// Premultiplied red, green, blue and alpha.
    #[inline(always)]
    pub fn texel<V: Lanes>(&self, footprint: &Footprint<V>) -> [Wide<V>; 4] {
        if self.white {
            return [self.white(footprint); 4];
        }
        if let Some([red, green, blue, alpha]) = self.solid {
            return [
                Wide::splat(red),
                Wide::splat(green),
                Wide::splat(blue),
                Wide::splat(alpha),
            ];
        }
        let ([first, next], crossfade) = (self.frames, Wide::splat(self.crossfade));
        let mut values = footprint.color(first);
        if self.crossfade > 0.0 {
            for (value, next) in values.iter_mut().zip(footprint.color(next)) {
                *value = value.lerp(next, crossfade);
            }
        }
        let [alpha, red, green, blue] = values;
        [
            red * PER_STEP,
            green * PER_STEP,
            blue * PER_STEP,
            alpha * PER_STEP,
        ]
    }

    /// What all four of those are, if the sheet is white.
    #[inline(always)]
    pub fn white<V: Lanes>(&self, footprint: &Footprint<V>) -> Wide<V> {
        if let Some([.., alpha]) = self.solid {
            return Wide::splat(alpha);
        }
        let mut alpha = footprint.alpha(self.frames[0]);
        if self.crossfade > 0.0 {
            alpha = alpha.lerp(footprint.alpha(self.frames[1]), Wide::splat(self.crossfade));
        }
        alpha * PER_STEP
    }
}

/// What one step of a 16-bit texel is worth.
const PER_STEP: f32 = 1.0 / 65535.0;

/// The four texels around each sample.
#[derive(Clone, Copy)]
pub(crate) struct Footprint<V> {
    /// The numbers of the top left ones.
    corners: [u32; MAX_WIDTH],
    /// The shares of those to the right, and of those below.
    right: Wide<V>,
    down: Wide<V>,
}

impl<V: Lanes> Footprint<V> {
    #[inline(always)]
    pub fn blank() -> Self {
        Self {
            corners: [0; MAX_WIDTH],
            right: Wide::splat(0.0),
            down: Wide::splat(0.0),
        }
    }

    /// Reads a frame that has one channel.
    #[inline(always)]
    fn alpha(&self, pairs: &[u32]) -> Wide<V> {
        let [left, right, ..] = V::from_records4(|lane| four(pairs, self.corners[lane] as usize));
        self.between(left, right)
    }

    /// Reads a frame that has four.
    #[inline(always)]
    fn color(&self, pairs: &[u32]) -> [Wide<V>; 4] {
        let (texels, _) = pairs.as_chunks();
        let left = V::from_records4(|lane| &texels[self.corners[lane] as usize]);
        let right = V::from_records4(|lane| &texels[self.corners[lane] as usize + 1]);
        [
            self.between(left[0], right[0]),
            self.between(left[1], right[1]),
            self.between(left[2], right[2]),
            self.between(left[3], right[3]),
        ]
    }

    #[inline(always)]
    fn between(&self, left: V, right: V) -> Wide<V> {
        let low = V::splat(0xffff);
        let above =
            Wide(left.and(low).to_float()).lerp(Wide(right.and(low).to_float()), self.right);
        let below =
            Wide(left.shr_by(16).to_float()).lerp(Wide(right.shr_by(16).to_float()), self.right);
        above.lerp(below, self.down)
    }
}

#[inline(always)]
fn four(words: &[u32], at: usize) -> &[u32; 4] {
    words[at..at + 4].first_chunk().expect("four were taken")
}
