//! From light to bytes for display.

use std::array;
use std::sync::LazyLock;

use motes_simd::{Lanes, MAX_WIDTH, Task};

use crate::bloom::Bloom;
use crate::canvas::{Canvas, Format, TILE_ROWS};
use crate::srgb;
use crate::wide::Wide;

/// The light beyond 1 at which a colour is half-way to white.
const BLEACH: f32 = 12.0;
/// How far a bright colour goes the way of clipped channels, so that orange runs to yellow.
const HUE_SHIFT: f32 = 0.7;

/// The sRGB bytes of light from 0 to 1, indexed by its square root, which spaces them evenly.
static ENCODED: LazyLock<Table> = LazyLock::new(|| {
    let light = |index: usize| (index as f32 / LAST_ENCODED as f32).powi(2);
    array::from_fn(|index| (srgb::encode(light(index)) * 255.0).round() as u32)
});
type Table = [u32; LAST_ENCODED as usize + 1];
const LAST_ENCODED: u32 = 4095;

/// Converts one tile to bytes.
pub(crate) struct Develop<'a> {
    pub canvas: &'a Canvas,
    pub bloom: &'a Bloom,
    /// A row of background, which stays in the cache as the canvas's own would not.
    pub blank: &'a [f32],
    pub index: usize,
    pub bytes: &'a mut [u8],
}

impl Task for Develop<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (format, table) = (self.canvas.format, &*ENCODED);
        let top = self.index * TILE_ROWS;
        let drawn = self.canvas.drawn(top..top + TILE_ROWS);
        let mut scratch = Vec::new();
        let mut halo = self.bloom.halo(&mut scratch);
        let mut blocks = vec![[[0; MAX_WIDTH]; 4]; format.width.div_ceil(MAX_WIDTH)];
        let mut pixels = vec![[[0; 4]; MAX_WIDTH]; blocks.len()];
        let (mut columns, edge) = (0..format.width, blocks.len() * MAX_WIDTH);
        for (bytes, y) in self.bytes.chunks_exact_mut(4 * format.width).zip(top..) {
            let mut glow = None;
            if let Some((halo, strength)) = &mut halo {
                glow = Some((halo.row::<V>(y), *strength));
            }
            let own = self.canvas.row(y);
            for x in columns.clone().step_by(V::WIDTH) {
                let row = if drawn.contains(&x) { own } else { self.blank };
                let mut rgb = [Wide::<V>::splat(0.0); 3];
                for (channel, value) in rgb.iter_mut().enumerate() {
                    *value = Wide::read(row, channel * format.stride + x);
                    if let Some((halo, strength)) = glow {
                        let halo = Wide::read(halo[channel], x) * strength;
                        *value = (*value + halo).at_most(format.ceiling);
                    }
                }
                let uncovered = Wide::read(row, 3 * format.stride + x);
                let codes = develop(&format, table, rgb, uncovered);
                for (code, to) in codes.into_iter().zip(&mut blocks[x / MAX_WIDTH]) {
                    code.write(&mut to[x % MAX_WIDTH..]);
                }
            }
            let changed = columns.start / MAX_WIDTH..columns.end.div_ceil(MAX_WIDTH);
            for (pixels, block) in pixels[changed.clone()].iter_mut().zip(&blocks[changed]) {
                *pixels = match format.srgb {
                    true => pack(block, |byte| byte),
                    false => pack(block, |index| table[(index & LAST_ENCODED) as usize]),
                };
            }
            // With no halo, the rest of the next row is as it is in this one.
            if glow.is_none() {
                columns = drawn.start.min(edge)..drawn.end.min(edge);
            }
            bytes.copy_from_slice(&pixels.as_flattened().as_flattened()[..bytes.len()]);
        }
    }
}

/// A loop of plain loads is quicker than vectors' gathers.
#[inline(always)]
fn pack(
    [red, green, blue, alpha]: &[[u32; MAX_WIDTH]; 4],
    byte: impl Fn(u32) -> u32,
) -> [[u8; 4]; MAX_WIDTH] {
    let mut pixels = [[0; 4]; MAX_WIDTH];
    for (x, pixel) in pixels.iter_mut().enumerate() {
        let word = byte(red[x]) | byte(green[x]) << 8 | byte(blue[x]) << 16 | alpha[x] << 24;
        *pixel = word.to_le_bytes();
    }
    pixels
}

/// The bytes of some pixels. In linear light, their red, green and blue are indices in the table.
#[inline(always)]
fn develop<V: Lanes>(
    format: &Format,
    table: &[u32],
    mut rgb: [Wide<V>; 3],
    uncovered: Wide<V>,
) -> [V; 4] {
    let mut peak = rgb[0].max(rgb[1]).max(rgb[2]);
    let mut alpha = V::splat(255);
    if format.background[3] < 1.0 {
        let uncovered = uncovered * (1.0 - format.background[3]);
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
            let light = Wide(V::gather(table, index_of((shown - cover) / uncovered)).to_float());
            (cover * 255.0 + uncovered * light).to_index()
        };
    }
    if V::splat_f32(1.0).flt(peak.0).bitmask() != 0 {
        rgb = tone_map(rgb, peak);
    }
    let (mut codes, clear) = ([alpha; 4], alpha.ieq(V::splat(0)));
    for (code, value) in codes.iter_mut().zip(rgb) {
        *code = match format.srgb {
            true => (value * 255.0).to_index().and_not(clear),
            false => index_of(value).and_not(clear),
        };
    }
    codes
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
fn index_of<V: Lanes>(light: Wide<V>) -> V {
    (light.clamp(0.0, 1.0).sqrt() * LAST_ENCODED as f32).to_index()
}
