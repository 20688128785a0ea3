//! A finished picture.

use std::fmt;

use motes_simd::{Lanes, Task};

use crate::bloom::Bloom;
use crate::canvas::{Canvas, TILE_ROWS};
use crate::develop::Develop;
use crate::workers::Workers;
use crate::{Settings, srgb};

/// What a [`Renderer`](crate::Renderer) drew.
pub struct Frame {
    pub(crate) canvas: Canvas,
    pub(crate) bloom: Bloom,
    pub(crate) workers: Workers,
}

impl Frame {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.canvas.format.width as u32
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.canvas.format.height as u32
    }

    /// The picture for display: sRGB red, green and blue and straight alpha, a byte each, with
    /// the top row first.
    ///
    /// Colours up to 1 are unchanged, and brighter ones bleach towards white. On a transparent
    /// background, additive light gets the least alpha that shows it.
    pub fn to_rgba8(&self) -> Vec<u8> {
        let format = self.canvas.format;
        let mut bytes = vec![0; 4 * format.width * format.height];
        let mut blank = vec![0.0; format.row_len()];
        format.clear(&mut blank, 0..format.stride);
        let tiles = bytes.chunks_mut(4 * format.width * TILE_ROWS).enumerate();
        self.workers.run(tiles.map(|(index, bytes)| Develop {
            canvas: &self.canvas,
            bloom: &self.bloom,
            blank: &blank,
            index,
            bytes,
        }));
        bytes
    }

    /// The picture for compositing, as in an EXR file: linear premultiplied red, green and blue,
    /// and alpha, with the top row first. It has bloom but no tone mapping, and additive light has
    /// no alpha.
    pub fn to_linear_rgba(&self) -> Vec<f32> {
        let format = self.canvas.format;
        let mut values = vec![0.0; 4 * format.width * format.height];
        let tiles = values.chunks_mut(4 * format.width * TILE_ROWS).enumerate();
        self.workers.run(tiles.map(|(index, values)| Linearize {
            frame: self,
            index,
            values,
        }));
        values
    }
}

/// What [`Frame::to_rgba8`] gives for a frame of `size` whose [`Frame::to_linear_rgba`] is `pixels`.
pub fn develop(size: [u32; 2], pixels: &[[f32; 4]], is_transparent: bool) -> Vec<u8> {
    let mut settings = Settings::new(size[0], size[1]);
    settings.background[3] = f32::from(!is_transparent);
    let mut canvas = Canvas::default();
    canvas.load(&settings, pixels);
    let frame = Frame {
        canvas,
        bloom: Bloom::default(),
        workers: Workers::default(),
    };
    frame.to_rgba8()
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = [self.width(), self.height()];
        f.debug_struct("Frame")
            .field("size", &size)
            .finish_non_exhaustive()
    }
}

/// Converts one tile to floats.
struct Linearize<'a> {
    frame: &'a Frame,
    index: usize,
    values: &'a mut [f32],
}

impl Task for Linearize<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (canvas, mut scratch) = (&self.frame.canvas, Vec::new());
        let (format, mut halo) = (canvas.format, self.frame.bloom.halo(&mut scratch));
        let rows = self.values.as_chunks_mut().0.chunks_exact_mut(format.width);
        for (pixels, y) in rows.zip(self.index * TILE_ROWS..) {
            let row = canvas.row(y);
            for (x, pixel) in pixels.iter_mut().enumerate() {
                let value = |channel: usize| row[channel * format.stride + x];
                let alpha = 1.0 - value(3) * (1.0 - format.background[3]);
                *pixel = [value(0), value(1), value(2), alpha];
            }
            if let Some((halo, strength)) = &mut halo {
                for (channel, halo) in halo.row::<V>(y).into_iter().enumerate() {
                    for (pixel, halo) in pixels.iter_mut().zip(halo) {
                        pixel[channel] = (pixel[channel] + halo * *strength).min(format.ceiling);
                    }
                }
            }
            if format.srgb {
                pixels.iter_mut().for_each(decode);
            }
        }
    }
}

/// From sRGB to linear light. The colour is decoded apart from its cover, which is not a light.
fn decode([rgb @ .., alpha]: &mut [f32; 4]) {
    let shown = (*rgb)
        .into_iter()
        .fold(alpha.max(f32::MIN_POSITIVE), f32::max);
    let weight = *alpha + srgb::decode(shown - *alpha);
    *rgb = rgb.map(|value| srgb::decode(value / shown) * weight);
}
