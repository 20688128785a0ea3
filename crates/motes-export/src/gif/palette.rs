//! Chooses a frame's colours, and dithers between them.

use std::array;
use std::cmp::Reverse;

use quantette::color_map::{IndexedColorMap, NearestNeighborColorMap};
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerF32x3, WuF32x3};
use quantette::{PaletteBuf, PaletteCounts, PaletteSize};
use rustc_hash::FxHashMap;

use super::{Dab, Rgb};

/// The index that leaves a pixel as it is. Colours follow it.
pub(super) const CLEAR: u8 = 0;
const MAX_COLORS: usize = 255;

/// How many of the commonest colours are kept exactly. They are the background and the wide, faint
/// skirts of glows, where an error of one level would show as a band.
const EXACT_COLORS: usize = 32;

/// Added to a channel before its square root, so that the darkest colours do not get all the steps.
const LIFT: f32 = 48.0;

/// A little under full strength hides bands as well, with less grain.
const DITHER_STRENGTH: f32 = 0.8;

#[derive(Default)]
pub(super) struct Palette {
    colors: Vec<Rgb>,
    mixes: FxHashMap<Rgb, Mix>,
}

/// Two of the palette's colours that average to about the one wanted.
struct Mix {
    near: u8,
    far: u8,
    /// The part of the pixels that get `far`, in 256ths.
    share: u8,
}

impl Palette {
    pub fn for_colors(pixels: impl Iterator<Item = Rgb>) -> Self {
        let mut counts = FxHashMap::<Rgb, u32>::default();
        for color in pixels {
            *counts.entry(color).or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable_by_key(|&(color, count)| (Reverse(count), color));

        let colors = choose(&counts);
        let Ok(entries) = PaletteBuf::new(
            colors
                .iter()
                .map(|&color| Srgb::from(floats(color)))
                .collect(),
        ) else {
            // There is nothing to paint.
            return Self::default();
        };
        let search = NearestNeighborColorMap::new(entries);
        let nearest = |color: [f32; 3]| search.palette_index(&Srgb::from(color));
        let mixes = counts
            .iter()
            .map(|&(color, _)| (color, Mix::of(color, &colors, nearest)))
            .collect();
        Self { colors, mixes }
    }

    /// The index for a dab whose colour was among those that the palette was made for.
    pub fn index(&self, dab: &Dab) -> u8 {
        let mix = &self.mixes[&dab.color];
        1 + if threshold(dab.x, dab.y) < mix.share {
            mix.far
        } else {
            mix.near
        }
    }

    pub fn color(&self, index: u8) -> Rgb {
        self.colors[usize::from(index) - 1]
    }

    /// The red, green and blue of each index.
    pub fn table(&self) -> Vec<u8> {
        [&[0; 3], self.colors.as_flattened()].concat()
    }
}

impl Mix {
    fn of(color: Rgb, palette: &[Rgb], nearest: impl Fn([f32; 3]) -> u8) -> Self {
        let wanted = floats(color);
        let near = nearest(wanted);
        let origin = floats(palette[usize::from(near)]);
        let error: [f32; 3] = array::from_fn(|i| wanted[i] - origin[i]);
        // Look for a partner on the other side of the wanted colour.
        let far = nearest(array::from_fn(|i| wanted[i] + error[i]));
        let partner = floats(palette[usize::from(far)]);
        let step: [f32; 3] = array::from_fn(|i| partner[i] - origin[i]);
        let along = |v: [f32; 3]| v[0] * step[0] + v[1] * step[1] + v[2] * step[2];
        let share = (256.0 * DITHER_STRENGTH * along(error) / along(step).max(1.0)) as u8;
        Self { near, far, share }
    }
}

/// Up to [`MAX_COLORS`] to stand for these, which come commonest first.
fn choose(counts: &[(Rgb, u32)]) -> Vec<Rgb> {
    let exact = |count| counts.iter().take(count).map(|&(color, _)| color);
    if counts.len() <= MAX_COLORS {
        return exact(MAX_COLORS).collect();
    }
    // Square roots give finer steps to dark colours, and a say to small, bright sparks.
    let (roots, weights) = counts[EXACT_COLORS..]
        .iter()
        .map(|&(color, count)| {
            (
                Srgb::from(floats(color).map(|x| (x + LIFT).sqrt())),
                count.isqrt(),
            )
        })
        .unzip();
    let weighted =
        PaletteCounts::new(roots, weights).expect("a weight is at most a count of pixels");
    let clusters = WuF32x3::run_palette_counts(
        &weighted,
        BinnerF32x3::<32, 32, 32>::new([(LIFT.sqrt(), (255.0 + LIFT).sqrt()); 3]),
    )
    .expect("there are colours")
    .palette(PaletteSize::from_usize_clamped(MAX_COLORS - EXACT_COLORS));
    let squared = |&root: &Srgb| <[f32; 3]>::from(root).map(|x| (x * x - LIFT + 0.5) as u8);
    // Entries that the clusters leave over go to more exact colours.
    exact(MAX_COLORS - clusters.len())
        .chain(clusters.iter().map(squared))
        .collect()
}

fn floats(color: Rgb) -> [f32; 3] {
    color.map(f32::from)
}

/// The R2 sequence: an even grain that depends on the place alone, so it does not crawl.
fn threshold(x: u16, y: u16) -> u8 {
    (x.wrapping_mul(49_471).wrapping_add(y.wrapping_mul(37_345)) >> 8) as u8
}
