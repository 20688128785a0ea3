//! Pictures as floats, and their resampling.

/// One picture of `size` texels for each channel of each frame.
pub struct Planes {
    /// The width and height of each.
    pub size: [usize; 2],
    /// The pictures end to end, each with its top row first.
    pub values: Vec<f32>,
}

/// What a filter finds beyond the edges of a frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Beyond {
    /// The frame reflected, which keeps its total light.
    Mirror,
    Repeat,
    Nothing,
}

/// A filter along one axis: for each new texel, the old ones that it sums, with their weights.
pub(super) struct Taps(Vec<Vec<(usize, f32)>>);

impl Taps {
    /// Resamples `from` texels to `to`, with `border` more on each side, blurring by a quadratic
    /// B-spline whose knots are `blur` old texels apart.
    pub fn new(from: usize, to: usize, border: usize, blur: f64, beyond: Beyond) -> Self {
        let (length, border) = (from as isize, border as isize);
        let blur = blur.max(0.01);
        let taps = (-border..to as isize + border).map(|texel| {
            let center = (texel as f64 + 0.5) * from as f64 / to as f64;
            let share_below = |edge: isize| spline_integral((edge as f64 - center) / blur);
            let reach = 1.5 * blur;
            let sources = (center - reach).floor() as isize..(center + reach).ceil() as isize;
            let tap = |source: isize| {
                let folded = source.rem_euclid(2 * length);
                let index = match beyond {
                    Beyond::Mirror => folded.min(2 * length - 1 - folded),
                    Beyond::Repeat => folded % length,
                    Beyond::Nothing => (0..length).contains(&source).then_some(source)?,
                };
                Some((
                    index as usize,
                    (share_below(source + 1) - share_below(source)) as f32,
                ))
            };
            sources.filter_map(tap).collect()
        });
        Self(taps.collect())
    }

    /// Makes each of `to` texels the mean of what it covers of `from`.
    fn mean(from: usize, to: usize) -> Self {
        // In these units, an old texel is `to` long and a new one `from`.
        let taps = (0..to).map(|texel| {
            let (start, end) = (texel * from, (texel + 1) * from);
            let tap = |source: usize| {
                let overlap = end.min((source + 1) * to) - start.max(source * to);
                (source, overlap as f32 / from as f32)
            };
            (start / to..end.div_ceil(to)).map(tap).collect()
        });
        Self(taps.collect())
    }
}

/// The area under a quadratic B-spline, up to `x`.
fn spline_integral(x: f64) -> f64 {
    let cube = |knot: f64| (x.min(1.5) - knot).max(0.0).powi(3);
    (cube(-1.5) - 3.0 * cube(-0.5) + 3.0 * cube(0.5)) / 6.0
}

impl Planes {
    /// The same pictures at a smaller size, with the same mean.
    pub fn shrunk(&self, size: [usize; 2]) -> Self {
        self.resample(&[0, 1].map(|axis| Taps::mean(self.size[axis], size[axis])))
    }

    /// Filters each picture by itself, so that no frame bleeds into another.
    pub(super) fn resample(&self, [Taps(across), Taps(down)]: &[Taps; 2]) -> Self {
        let [width, height] = self.size;
        let pictures = self.values.chunks_exact(width * height);
        let mut values = Vec::with_capacity(pictures.len() * across.len() * down.len());
        let mut row = vec![0.0; width];
        for picture in pictures {
            for rows in down {
                row.fill(0.0);
                for &(y, weight) in rows {
                    for (sum, value) in row.iter_mut().zip(&picture[y * width..]) {
                        *sum += value * weight;
                    }
                }
                values.extend(across.iter().map(|columns| {
                    columns
                        .iter()
                        .map(|&(x, weight)| row[x] * weight)
                        .sum::<f32>()
                }));
            }
        }
        Self {
            size: [across.len(), down.len()],
            values,
        }
    }
}
