//! The buffer that sprites are blended into.

use std::ops::Range;

use motes_core::BlendSpace;
use motes_simd::MAX_WIDTH;

use crate::Settings;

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
    /// For each tile, the columns outside which it is all background.
    drawn: Vec<Columns>,
}

/// Some columns of a tile, in whole vectors.
#[derive(Clone, Copy)]
pub(crate) struct Columns {
    start: usize,
    end: usize,
}

impl Columns {
    pub const NONE: Self = Self {
        start: usize::MAX,
        end: 0,
    };

    #[inline(always)]
    pub fn include(&mut self, columns: Range<usize>) {
        self.start = self.start.min(columns.start);
        self.end = self.end.max(columns.end);
    }

    pub fn range(self) -> Range<usize> {
        let end = self.end.next_multiple_of(MAX_WIDTH);
        (self.start / MAX_WIDTH * MAX_WIDTH).min(end)..end
    }
}

/// What one thread draws on.
pub(crate) struct Tile<'a> {
    pub index: usize,
    pub colors: &'a mut [f32],
    /// Whatever changes `colors` must include those columns.
    pub drawn: &'a mut Columns,
    /// Absent if the frame has no opaque mesh.
    pub solids: Option<&'a mut [f32]>,
}

#[derive(Clone, Copy, Default, PartialEq)]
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

    /// Fills some columns of some rows with the background.
    #[inline(always)]
    pub fn clear(&self, rows: &mut [f32], columns: Range<usize>) {
        let [red, green, blue, _] = self.background;
        for (index, run) in rows.chunks_exact_mut(self.stride).enumerate() {
            run[columns.clone()].fill([red, green, blue, 1.0][index % 4]);
        }
    }
}

impl Canvas {
    /// Makes room for a frame. Each tile is then to be cleared where it has been drawn on.
    pub fn lay_out(&mut self, settings: &Settings) {
        let format = Format::new(settings);
        if format != self.format {
            self.format = format;
            self.values.resize(format.row_len() * format.height, 0.0);
            let (start, end) = (0, format.stride);
            self.drawn = vec![Columns { start, end }; format.tile_count()];
        }
    }

    /// Makes a new canvas hold premultiplied `pixels`.
    pub fn load(&mut self, settings: &Settings, pixels: &[[f32; 4]]) {
        self.lay_out(settings);
        let format = self.format;
        for (row, pixels) in
            (self.values.chunks_mut(format.row_len())).zip(pixels.chunks(format.width))
        {
            for (x, &[red, green, blue, alpha]) in pixels.iter().enumerate() {
                for (channel, value) in [red, green, blue, 1.0 - alpha].into_iter().enumerate() {
                    row[channel * format.stride + x] = value;
                }
            }
        }
    }

    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.format.row_len()..][..self.format.row_len()]
    }

    /// The columns outside which these rows are all background, in whole vectors.
    pub fn drawn(&self, rows: Range<usize>) -> Range<usize> {
        let tiles = rows.start / TILE_ROWS..rows.end.min(self.format.height).div_ceil(TILE_ROWS);
        let mut drawn = Columns::NONE;
        for &Columns { start, end } in &self.drawn[tiles] {
            drawn.include(start..end);
        }
        drawn.range()
    }

    /// `solids` is laid out as the canvas is, or empty.
    pub fn tiles<'a>(
        &'a mut self,
        solids: &'a mut [f32],
    ) -> impl ExactSizeIterator<Item = Tile<'a>> {
        let len = TILE_ROWS * self.format.row_len();
        let mut solids = solids.chunks_mut(len);
        let tiles = self.values.chunks_mut(len).zip(&mut self.drawn);
        tiles.enumerate().map(move |(index, (colors, drawn))| Tile {
            index,
            colors,
            drawn,
            solids: solids.next(),
        })
    }
}
