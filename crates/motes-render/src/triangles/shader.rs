//! The colour of a facet at some points.

use glam::DVec3;
use motes_simd::Lanes;

use super::Facet;
use crate::blend::blend;
use crate::texture::{Detail, Lookup, Sampler, Sheet};
use crate::wide::Wide;

/// The most points that are shaded together.
pub(super) const QUEUE: usize = 64;

/// Points on a facet, each measured from the top left of the first pixel that it covers in that row.
#[repr(align(32))]
pub(super) struct Points {
    offsets: [[f32; QUEUE]; 2],
    /// What the facet's first three planes come to at that corner.
    starts: [[f32; QUEUE]; 3],
}

impl Points {
    pub const BLANK: Self = Self {
        offsets: [[0.0; QUEUE]; 2],
        starts: [[0.0; QUEUE]; 3],
    };

    #[inline(always)]
    pub fn set(&mut self, index: usize, [right, down]: [f32; 2], starts: [f32; 3]) {
        (self.offsets[0][index], self.offsets[1][index]) = (right, down);
        for (to, start) in self.starts.iter_mut().zip(starts) {
            to[index] = start;
        }
    }

    /// The shares of the second and third corners, at the points from `first` on.
    #[inline(always)]
    fn shares<V: Lanes>(&self, planes: &[DVec3; 4], first: usize) -> [Wide<V>; 2] {
        let right = Wide::<V>::read(&self.offsets[0], first);
        let down = Wide::<V>::read(&self.offsets[1], first);
        let mut values = [right; 3];
        for ((value, plane), starts) in values.iter_mut().zip(planes).zip(&self.starts) {
            *value = right * plane.x as f32 + (down * plane.y as f32 + Wide::read(starts, first));
        }
        let per_weight = 1.0 / values[0];
        let second = (values[1] * per_weight).clamp(0.0, 1.0);
        [
            second,
            (values[2] * per_weight).at_least(0.0).min(1.0 - second),
        ]
    }
}

/// What [`blend`] gives at each point.
#[repr(align(32))]
pub(super) struct Shaded {
    factors: [[f32; QUEUE]; 4],
    light: [[f32; QUEUE]; 3],
}

impl Shaded {
    pub const BLANK: Self = Self {
        factors: [[0.0; QUEUE]; 4],
        light: [[0.0; QUEUE]; 3],
    };

    #[inline(always)]
    pub fn get(&self, index: usize) -> ([f32; 4], [f32; 3]) {
        let ([a, b, c, d], [red, green, blue]) = (&self.factors, &self.light);
        (
            [a[index], b[index], c[index], d[index]],
            [red[index], green[index], blue[index]],
        )
    }
}

/// Shades the first `count` points.
#[inline(always)]
pub(super) fn shade<V: Lanes>(
    facet: &Facet,
    sheet: &Sheet,
    detail: [Detail; 2],
    points: &Points,
    count: usize,
    shaded: &mut Shaded,
) {
    let lookup = |frame| Lookup::new(sheet, frame, facet.finish.nearest);
    let [frame, others @ ..] = facet.frames;
    let frames_differ = sheet.frame_count > 1 && others != [frame; 2];
    let sampler = Sampler::new(sheet, detail, &lookup(frame));
    for first in (0..count).step_by(V::WIDTH) {
        let shares = points.shares::<V>(&facet.planes, first);
        let ([u, v], [width, drawn]) = (mix(&facet.uvs, shares), mix(&facet.widths, shares));
        let (v, dimming) = (v / drawn, (width / drawn).clamp(0.0, 1.0));
        let mut color = mix(&facet.colors, shares);
        for channel in &mut color {
            *channel = channel.at_least(0.0);
        }
        color[3] = color[3].at_most(1.0);
        let footprint = sampler.on_frame(u, v);
        let mut texel = sampler.texel(&footprint);
        if frames_differ {
            let own = texel;
            for (frame, share) in others.into_iter().zip(shares) {
                let other = Sampler::new(sheet, detail, &lookup(frame)).texel(&footprint);
                for channel in 0..4 {
                    texel[channel] =
                        (texel[channel] + (other[channel] - own[channel]) * share).clamp(0.0, 1.0);
                }
            }
        }
        let (factors, light) = blend(facet.finish.mode, color, texel, dimming);
        for (factor, to) in factors.into_iter().zip(&mut shaded.factors) {
            factor.write(to, first);
        }
        for (light, to) in light.into_iter().zip(&mut shaded.light) {
            light.write(to, first);
        }
    }
}

/// What the corners' values come to, at these shares of the second and third.
#[inline(always)]
fn mix<V: Lanes, const N: usize>(
    [a, b, c]: &[[f32; N]; 3],
    [second, third]: [Wide<V>; 2],
) -> [Wide<V>; N] {
    let mut values = [second; N];
    for (index, value) in values.iter_mut().enumerate() {
        *value = second * (b[index] - a[index]) + third * (c[index] - a[index]) + a[index];
    }
    values
}
