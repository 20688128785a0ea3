//! The halo around light: a sum of blurs an octave apart, made with a pyramid of halved pictures.
//!
//! No threshold picks what glows, since a small particle would cross it as it moved over the
//! pixels. What glows is the light beyond what the particles' cover could reflect.

use motes_simd::{Lanes, MAX_WIDTH, Task};

use crate::canvas::{Canvas, Format, TILE_ROWS};
use crate::wide::Wide;
use crate::workers::Workers;

/// The narrowest and widest blurs, in octaves below the frame's height.
const NARROWEST: f32 = 7.75;
const WIDEST: f32 = 2.25;
/// The weight of a blur, over that of the next narrower one.
const FALLOFF: f32 = 0.8;

#[derive(Default)]
pub(crate) struct Bloom {
    /// The glow at a half of the frame's size, a quarter, and so on.
    layers: Vec<Layer>,
    /// Working rows for each tile.
    scratch: Vec<Vec<f32>>,
}

/// Each row holds runs of red, green and blue.
#[derive(Default)]
struct Layer {
    width: usize,
    height: usize,
    values: Vec<f32>,
    /// Its share of the halo.
    weight: f32,
}

impl Layer {
    fn row(&self, y: usize) -> &[f32] {
        &self.values[y * 3 * self.width..][..3 * self.width]
    }

    fn tiles_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [f32]> {
        self.values.chunks_mut(TILE_ROWS * 3 * self.width)
    }
}

impl Bloom {
    pub fn apply(&mut self, canvas: &mut Canvas, strength: f32, workers: &Workers) {
        let format = canvas.format;
        self.lay_out(&format);
        let Self { layers, scratch } = self;
        for depth in 0..layers.len() {
            let (larger, rest) = layers.split_at_mut(depth);
            let source = larger.last().map_or(Source::Canvas(canvas), Source::Layer);
            let width = rest[0].width;
            let tiles = rest[0].tiles_mut().zip(&mut *scratch).enumerate();
            workers.run(tiles.map(|(index, (tile, scratch))| Shrink {
                source,
                index,
                tile,
                width,
                scratch,
            }));
        }
        // Each layer becomes the weighted mean of itself and all smaller ones.
        for depth in (1..layers.len()).rev() {
            let (larger, rest) = layers.split_at_mut(depth);
            let (layer, source) = (&mut larger[depth - 1], &rest[0]);
            layer.weight += source.weight;
            let share = source.weight / layer.weight;
            let target = Target {
                width: layer.width,
                stride: layer.width,
                runs: 3,
                keep: 1.0 - share,
                add: share,
                ceiling: f32::MAX,
            };
            target.grow(source, layer.tiles_mut(), scratch, workers);
        }
        let target = Target {
            width: format.width,
            stride: format.stride,
            runs: 4,
            keep: 1.0,
            add: strength,
            ceiling: format.ceiling,
        };
        target.grow(&layers[0], canvas.tiles_mut(), scratch, workers);
    }

    fn lay_out(&mut self, format: &Format) {
        let weights = layer_weights(format.height as u32);
        self.layers.resize_with(weights.len(), Layer::default);
        for ((layer, weight), halvings) in self.layers.iter_mut().zip(weights).zip(1..) {
            layer.width = format.width.div_ceil(1 << halvings);
            layer.height = format.height.div_ceil(1 << halvings);
            layer.values.resize(3 * layer.width * layer.height, 0.0);
            layer.weight = weight;
        }
        self.scratch.resize_with(format.tile_count(), Vec::new);
    }
}

/// The weights of the layers of a half of a frame's `height`, a quarter, and so on. With them the
/// halo is the same share of a frame of any size.
pub fn layer_weights(height: u32) -> impl ExactSizeIterator<Item = f32> {
    let octaves = (height as f32).log2();
    let count = ((octaves - WIDEST + 0.5).ceil() as usize).max(1);
    (0..count).map(move |layer| {
        // A layer stands for the octave around its own blur, and the first for all narrower.
        let own = octaves - (layer + 1) as f32;
        let narrow = if layer == 0 { NARROWEST } else { own + 0.5 };
        let wider_than = |octave: f32| FALLOFF.powf(-octave.clamp(WIDEST, NARROWEST));
        (wider_than(narrow) - wider_than(own - 0.5)).max(f32::MIN_POSITIVE)
    })
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Canvas(&'a Canvas),
    Layer(&'a Layer),
}

impl Source<'_> {
    /// Writes row `y` to three runs of `stride` floats, from the second float of each. Beyond the
    /// picture there is no light.
    #[inline(always)]
    fn fetch<V: Lanes>(self, y: usize, runs: &mut [f32], stride: usize) {
        match self {
            Self::Canvas(canvas) if y < canvas.format.height => {
                glow::<V>(&canvas.format, canvas.row(y), runs, stride);
            }
            Self::Layer(layer) if y < layer.height => {
                for (to, from) in runs
                    .chunks_exact_mut(stride)
                    .zip(layer.row(y).chunks_exact(layer.width))
                {
                    to[1..=layer.width].copy_from_slice(from);
                }
            }
            _ => runs.fill(0.0),
        }
    }
}

/// The light that the particles give off along a row of the canvas.
#[inline(always)]
fn glow<V: Lanes>(format: &Format, row: &[f32], runs: &mut [f32], stride: usize) {
    for x in (0..format.width).step_by(V::WIDTH) {
        let uncovered = Wide::<V>::read(row, 3 * format.stride + x);
        let mut light = [uncovered; 3];
        for (channel, light) in light.iter_mut().enumerate() {
            let all = Wide::read(row, channel * format.stride + x);
            *light = (all - uncovered * format.background[channel]).at_least(0.0);
        }
        let peak = light[0].max(light[1]).max(light[2]);
        let share = ((peak - (1.0 - uncovered)) / peak).at_least(0.0);
        for (channel, &light) in light.iter().enumerate() {
            (light * share).write(runs, channel * stride + x + 1);
        }
    }
    for run in runs.chunks_exact_mut(stride) {
        run[format.width + 1..].fill(0.0);
    }
}

/// Fills a tile of a layer from the picture of twice its size, with weights of 1, 3, 3, 1.
struct Shrink<'a> {
    source: Source<'a>,
    index: usize,
    tile: &'a mut [f32],
    width: usize,
    scratch: &'a mut Vec<f32>,
}

impl Task for Shrink<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let stride = 2 * self.width + 2 + MAX_WIDTH;
        self.scratch.clear();
        self.scratch.resize(4 * 3 * stride, 0.0);
        let (upper, lower) = self.scratch.split_at_mut(2 * 3 * stride);
        let (mut upper, mut lower) = (
            upper.split_at_mut(3 * stride),
            lower.split_at_mut(3 * stride),
        );
        let top = self.index * TILE_ROWS;
        self.source
            .fetch::<V>((2 * top).wrapping_sub(1), upper.0, stride);
        self.source.fetch::<V>(2 * top, upper.1, stride);
        for (row, y) in self.tile.chunks_exact_mut(3 * self.width).zip(top..) {
            self.source.fetch::<V>(2 * y + 1, lower.0, stride);
            self.source.fetch::<V>(2 * y + 2, lower.1, stride);
            for ((a, b), (c, d)) in upper
                .0
                .iter_mut()
                .zip(&*upper.1)
                .zip(lower.0.iter().zip(&*lower.1))
            {
                *a = (*a + d) + 3.0 * (b + c);
            }
            for (to, sums) in row
                .chunks_exact_mut(self.width)
                .zip(upper.0.chunks_exact(stride))
            {
                let (pairs, _) = sums.as_chunks::<2>();
                for (to, ([a, b], [c, d])) in to.iter_mut().zip(pairs.iter().zip(&pairs[1..])) {
                    *to = ((a + d) + 3.0 * (b + c)) / 64.0;
                }
            }
            std::mem::swap(&mut upper, &mut lower);
        }
    }
}

/// A picture that becomes `keep` times itself, plus `add` times a layer of half its size.
#[derive(Clone, Copy)]
struct Target {
    width: usize,
    stride: usize,
    /// The runs of `stride` floats in a row.
    runs: usize,
    keep: f32,
    add: f32,
    ceiling: f32,
}

impl Target {
    fn grow<'a>(
        self,
        source: &Layer,
        tiles: impl ExactSizeIterator<Item = &'a mut [f32]> + Send,
        scratch: &mut [Vec<f32>],
        workers: &Workers,
    ) {
        let tiles = tiles.zip(scratch).enumerate();
        workers.run(tiles.map(|(index, (tile, scratch))| Grow {
            source,
            target: self,
            index,
            tile,
            scratch,
        }));
    }
}

/// Adds a layer, enlarged bilinearly, to a tile of a target.
struct Grow<'a> {
    source: &'a Layer,
    target: Target,
    index: usize,
    tile: &'a mut [f32],
    scratch: &'a mut Vec<f32>,
}

impl Task for Grow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (Self { source, target, .. }, width) = (&self, self.source.width);
        let (source, target) = (*source, *target);
        self.scratch.resize(3 * width + 2, 0.0);
        let (narrow, wide) = self.scratch.split_at_mut(width + 2);
        for (row, y) in self
            .tile
            .chunks_exact_mut(target.runs * target.stride)
            .zip(self.index * TILE_ROWS..)
        {
            let other = match y % 2 {
                0 => (y / 2).saturating_sub(1),
                _ => (y / 2 + 1).min(source.height - 1),
            };
            let runs = source
                .row(y / 2)
                .chunks_exact(width)
                .zip(source.row(other).chunks_exact(width));
            for (run, (near, far)) in row.chunks_exact_mut(target.stride).zip(runs) {
                for (to, (near, far)) in narrow[1..].iter_mut().zip(near.iter().zip(far)) {
                    *to = (3.0 * near + far) / 16.0;
                }
                (narrow[0], narrow[width + 1]) = (narrow[1], narrow[width]);
                let neighbors = narrow.iter().zip(&narrow[1..]).zip(&narrow[2..]);
                for (to, ((left, own), right)) in
                    wide.as_chunks_mut::<2>().0.iter_mut().zip(neighbors)
                {
                    *to = [3.0 * own + left, 3.0 * own + right];
                }
                for (value, halo) in run[..target.width].iter_mut().zip(&*wide) {
                    *value = (*value * target.keep + halo * target.add).min(target.ceiling);
                }
            }
        }
    }
}
