//! The buffer that sprites are blended into.

use motes_core::BlendSpace;
use motes_simd::{Lanes, MAX_WIDTH, Task};

use crate::Settings;
use crate::workers::Workers;

/// The rows in a tile. A tile spans the frame's width, and one thread draws it at a time.
pub(crate) const TILE_ROWS: usize = 16;

/// The greatest half float, and so the most light that a sprite or a pixel holds.
pub(crate) const BRIGHTEST: f32 = 65504.0;

/// Each row holds four runs of `stride` floats: premultiplied red, green and blue, and then the
/// share of the background that still shows.
#[derive(Default)]
pub(crate) struct Canvas {
    pub format: Format,
    values: Vec<f32>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Format {
    pub width: usize,
    pub height: usize,
    /// Leaves room for a whole vector to start at any pixel.
    pub stride: usize,
    /// Premultiplied.
    pub background: [f32; 4],
    /// Whether values are sRGB, and not linear light.
    pub srgb: bool,
    /// What values are clamped to.
    pub ceiling: f32,
}

/// What a frame is cleared to.
pub fn premultiplied_background(settings: &Settings) -> [f32; 4] {
    Format::new(settings).background
}

impl Format {
    fn new(settings: &Settings) -> Self {
        let [width, height] = settings.size.map(|side| side as usize);
        let srgb = settings.blend_space == BlendSpace::Srgb;
        let ceiling = if srgb { 1.0 } else { BRIGHTEST };
        let [red, green, blue, alpha] = settings.background.map(|value| value.min(ceiling));
        let alpha = alpha.min(1.0);
        Self {
            width,
            height,
            stride: width.next_multiple_of(MAX_WIDTH) + MAX_WIDTH,
            background: [red * alpha, green * alpha, blue * alpha, alpha],
            srgb,
            ceiling,
        }
    }

    /// The floats in a row.
    pub fn row_len(&self) -> usize {
        4 * self.stride
    }

    pub fn tile_count(&self) -> usize {
        self.height.div_ceil(TILE_ROWS)
    }
}

impl Canvas {
    /// Fills the canvas with the background.
    pub fn reset(&mut self, settings: &Settings, workers: &Workers) {
        let format = Format::new(settings);
        self.format = format;
        self.values.resize(format.row_len() * format.height, 0.0);
        workers.run(self.tiles_mut().map(|tile| Clear { format, tile }));
    }

    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.format.row_len()..][..self.format.row_len()]
    }

    pub fn tiles(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.values.chunks(TILE_ROWS * self.format.row_len())
    }

    pub fn tiles_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [f32]> {
        self.values.chunks_mut(TILE_ROWS * self.format.row_len())
    }
}

struct Clear<'a> {
    format: Format,
    tile: &'a mut [f32],
}

impl Task for Clear<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let [red, green, blue, _] = self.format.background;
        for (index, run) in self.tile.chunks_exact_mut(self.format.stride).enumerate() {
            run.fill([red, green, blue, 1.0][index % 4]);
        }
    }
}
