//! A finished picture, and its conversion for display.

use std::fmt;
use std::sync::LazyLock;

use motes_simd::{Lanes, MAX_WIDTH, Task};

use crate::canvas::{Canvas, Format, TILE_ROWS};
use crate::srgb;
use crate::wide::Wide;
use crate::workers::Workers;

/// The light beyond 1 at which a colour is half-way to white.
const BLEACH: f32 = 12.0;
/// How far a bright colour goes the way of clipped channels, so that orange runs to yellow.
const HUE_SHIFT: f32 = 0.7;

/// The sRGB bytes of light from 0 to 1, indexed by its square root, which spaces them evenly.
static ENCODED: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let encoded =
        (0..=LAST_ENCODED).map(|index| srgb::encode((index as f32 / LAST_ENCODED as f32).powi(2)));
    encoded
        .map(|value| (value * 255.0).round() as u32)
        .collect()
});
const LAST_ENCODED: u32 = 4095;

/// What a [`Renderer`](crate::Renderer) drew.
pub struct Frame {
    pub(crate) canvas: Canvas,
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
        let tiles = self
            .canvas
            .tiles()
            .zip(bytes.chunks_mut(4 * format.width * TILE_ROWS));
        self.workers.run(tiles.map(|(tile, bytes)| Develop {
            format,
            tile,
            bytes,
        }));
        bytes
    }

    /// The picture for compositing, as in an EXR file: linear premultiplied red, green and blue,
    /// and alpha, with the top row first. It has bloom but no tone mapping, and additive light has
    /// no alpha.
    pub fn to_linear_rgba(&self) -> Vec<f32> {
        let format = &self.canvas.format;
        let mut values = Vec::with_capacity(4 * format.width * format.height);
        for row in (0..format.height).map(|y| self.canvas.row(y)) {
            for x in 0..format.width {
                let mut rgb = [0, 1, 2].map(|channel| row[channel * format.stride + x]);
                let alpha = 1.0 - row[3 * format.stride + x] * (1.0 - format.background[3]);
                if format.srgb {
                    // The colour is decoded apart from its cover, which is not a light.
                    let shown = rgb.into_iter().fold(alpha.max(f32::MIN_POSITIVE), f32::max);
                    let weight = alpha + srgb::decode(shown - alpha);
                    rgb = rgb.map(|value| srgb::decode(value / shown) * weight);
                }
                values.extend([rgb[0], rgb[1], rgb[2], alpha]);
            }
        }
        values
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = [self.width(), self.height()];
        f.debug_struct("Frame")
            .field("size", &size)
            .finish_non_exhaustive()
    }
}

/// Converts one tile to bytes.
struct Develop<'a> {
    format: Format,
    tile: &'a [f32],
    bytes: &'a mut [u8],
}

impl Task for Develop<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (format, table) = (&self.format, ENCODED.as_slice());
        let rows = self.tile.chunks_exact(format.row_len());
        for (row, bytes) in rows.zip(self.bytes.chunks_exact_mut(4 * format.width)) {
            let (pixels, _) = bytes.as_chunks_mut::<4>();
            for (pixels, x) in pixels.chunks_mut(V::WIDTH).zip((0..).step_by(V::WIDTH)) {
                let mut words = [0; MAX_WIDTH];
                develop::<V>(format, table, &row[x..]).write(&mut words);
                let words = words.map(u32::to_le_bytes);
                match pixels.get_mut(..V::WIDTH) {
                    Some(whole) => whole.copy_from_slice(&words[..V::WIDTH]),
                    None => pixels.copy_from_slice(&words[..pixels.len()]),
                }
            }
        }
    }
}

/// The first pixels of `row`, each packed in a word with red lowest.
#[inline(always)]
fn develop<V: Lanes>(format: &Format, table: &[u32], row: &[f32]) -> V {
    let mut rgb = [
        Wide::<V>::read(row, 0),
        Wide::read(row, format.stride),
        Wide::read(row, 2 * format.stride),
    ];
    let mut peak = rgb[0].max(rgb[1]).max(rgb[2]);
    let mut alpha = V::splat(255);
    if format.background[3] < 1.0 {
        let uncovered = Wide::read(row, 3 * format.stride) * (1.0 - format.background[3]);
        let cover = 1.0 - uncovered;
        let shown = cover.max(peak).clamp(f32::MIN_POSITIVE, 1.0);
        (rgb, peak) = (
            [rgb[0] / shown, rgb[1] / shown, rgb[2] / shown],
            peak / shown,
        );
        alpha = if format.srgb {
            (shown * 255.0).to_index()
        } else {
            // Viewers blend sRGB values, so alpha that stands for light is encoded as light is.
            let light = Wide(encode(table, (shown - cover) / uncovered).to_float());
            (cover * 255.0 + uncovered * light).to_index()
        };
    }
    if V::splat_f32(1.0).flt(peak.0).bitmask() != 0 {
        rgb = tone_map(rgb, peak);
    }
    let mut word = alpha.shl_by(24);
    for (value, shift) in rgb.into_iter().zip([0, 8, 16]) {
        let byte = if format.srgb {
            (value * 255.0).to_index()
        } else {
            encode(table, value)
        };
        word = word.or(byte.shl_by(shift));
    }
    word.and_not(alpha.ieq(V::splat(0)))
}

/// Brings colours within 1. Those whose `peak` channel is within it already keep their bits.
#[inline(always)]
fn tone_map<V: Lanes>(mut rgb: [Wide<V>; 3], peak: Wide<V>) -> [Wide<V>; 3] {
    let peak = peak.at_least(1.0);
    let whiteness = (peak - 1.0) / (peak - 1.0 + BLEACH);
    for value in &mut rgb {
        let hue = (*value / peak).lerp(value.at_most(1.0), Wide::splat(HUE_SHIFT));
        *value = hue.lerp(Wide::splat(1.0), whiteness);
    }
    rgb
}

#[inline(always)]
fn encode<V: Lanes>(table: &[u32], light: Wide<V>) -> V {
    V::gather(
        table,
        (light.clamp(0.0, 1.0).sqrt() * LAST_ENCODED as f32).to_index(),
    )
}
