//! Mip-maps, with a level of detail for each axis, so that a streak keeps its shape along its
//! length however thin it is.
//!
//! A level is blurred by about a pixel and has two texels to a pixel. Its samples then sum to the
//! same light wherever the pixels fall, which ordinary mip-maps do not achieve. Levels are so
//! close together that one is enough for a sprite.

use std::array;
use std::sync::atomic::AtomicBool;

use super::planes::{Beyond, Planes, Taps};

const STEPS_PER_OCTAVE: u8 = 3;
const TEXELS_PER_PIXEL: f64 = 2.0;
/// A small sprite has too few pixels to average out the error of bilinear sampling.
const LEAST_TEXELS: f64 = 24.0;
/// Less than this lets small sprites shimmer, and more looks soft.
const BLUR_PIXELS: f64 = 0.9;

/// The level of detail along one axis.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Detail {
    step: u8,
    /// Whether the blur spills past the frame's edges, and so anti-aliases them too.
    pub spills: bool,
}

impl Detail {
    /// The pixels past a frame's edge within which all but a trace of its spill lies.
    pub const SPILL_PIXELS: f64 = 1.3;

    /// The level for a frame of `texels` that is drawn across `pixels`.
    #[inline]
    pub fn new(texels: usize, pixels: f32, may_spill: bool) -> Self {
        // The exponent of the cube counts thirds of an octave, and √2 rounds to the nearest.
        let shrink = (texels as f32 / pixels).max(1.0);
        let cube = shrink * shrink * shrink * std::f32::consts::SQRT_2;
        let step = ((cube.to_bits() >> 23) - 127) as u8;
        let step = step.min(Self::last_step(texels));
        Self {
            step,
            spills: may_spill && step > 0,
        }
    }

    /// The step at which a frame spans half a pixel.
    fn last_step(texels: usize) -> u8 {
        match texels {
            1 => 0,
            _ => STEPS_PER_OCTAVE * (texels.next_power_of_two().ilog2() as u8 + 1),
        }
    }

    /// How many levels an axis of `texels` has.
    pub(super) fn count(texels: usize) -> usize {
        2 * (usize::from(Self::last_step(texels)) + 1)
    }

    /// A number below [`count`](Self::count).
    pub(super) fn index(self) -> usize {
        2 * usize::from(self.step) + usize::from(self.spills)
    }

    /// How often a frame can be halved and still have four texels to a pixel.
    pub(super) fn spare_octaves(self) -> usize {
        usize::from(self.step / STEPS_PER_OCTAVE).saturating_sub(2)
    }

    /// The texels of the original that a pixel spans.
    fn shrink(self) -> f64 {
        (f64::from(self.step) / f64::from(STEPS_PER_OCTAVE)).exp2()
    }
}

/// Every frame of a sheet, filtered for one size on screen.
pub(super) struct Level {
    /// The texels across a frame.
    pub inner: [usize; 2],
    /// The further texels on each side of it.
    pub border: [usize; 2],
    /// The texels across a frame and its borders.
    pub size: [usize; 2],
    /// As in [`Planes`], but each word holds a texel and the one to its right, in 16 bits each, so
    /// that a bilinear sample takes two loads.
    pub pairs: Vec<u32>,
    pub used: AtomicBool,
}

impl Level {
    /// Filters `source`, which is the frames of `texels` or a reduced copy of them.
    pub fn new(source: &Planes, texels: [usize; 2], detail: [Detail; 2], beyond: Beyond) -> Self {
        let (mut inner, mut border) = (texels, [1; 2]);
        let taps = array::from_fn(|axis| {
            let (original, shrink) = (texels[axis] as f64, detail[axis].shrink());
            let wanted = (original * TEXELS_PER_PIXEL / shrink).ceil();
            inner[axis] = wanted.max(LEAST_TEXELS).min(original) as usize;
            // As a share of the frame. The original's texels are a blur already.
            let blur = BLUR_PIXELS * (shrink * shrink - 1.0).sqrt() / original;
            let mut beyond = beyond;
            if detail[axis].spills {
                border[axis] += (1.5 * blur * inner[axis] as f64).round() as usize;
                beyond = Beyond::Nothing;
            }
            let from = source.size[axis];
            Taps::new(from, inner[axis], border[axis], blur * from as f64, beyond)
        });
        let Planes { size, values } = source.resample(&taps);
        let quantize = |value: &f32| u32::from((value * 65535.0 + 0.5) as u16);
        let right = values[1..].iter().chain(&[0.0]);
        let pairs = values
            .iter()
            .zip(right)
            .map(|(left, right)| quantize(left) | quantize(right) << 16);
        Self {
            inner,
            border,
            size,
            pairs: pairs.collect(),
            used: AtomicBool::new(true),
        }
    }
}
