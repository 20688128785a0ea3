//! The frames that a style cuts from a texture.

use std::array;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use motes_core::{Style, Wrap};

use super::level::{Detail, Level};
use super::planes::{Beyond, Planes, Taps};
use crate::error::require;
use crate::paint::applies_alpha_twice;
use crate::{Error, Image, srgb};

const MAX_FRAMES: u64 = 65536;

/// All that a sheet's texels depend on, besides the image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layout {
    region_bits: [u32; 4],
    frames: [u32; 2],
    repeats: bool,
    srgb: bool,
    applies_alpha_twice: bool,
}

impl Layout {
    /// Checks the style's region and flipbook.
    pub fn new(style: &Style, image: &Image, srgb: bool) -> Result<Self, Error> {
        let whole = [0.0, 0.0, image.width() as f32, image.height() as f32];
        let region @ [x, y, width, height] = style.region.unwrap_or(whole);
        let sized = |side: f32| side > 0.0 && side <= Image::MAX_SIDE as f32;
        let valid = x.is_finite() && y.is_finite() && sized(width) && sized(height);
        require(
            valid,
            "a region",
            "finite, with sides above 0 and up to 8192 texels",
        )?;
        let count = u64::from(style.frames[0]) * u64::from(style.frames[1]);
        require(
            (1..=MAX_FRAMES).contains(&count),
            "a flipbook",
            "from 1 to 65536 frames long",
        )?;
        Ok(Self {
            region_bits: region.map(f32::to_bits),
            frames: style.frames,
            repeats: style.wrap == Wrap::Repeat,
            srgb,
            applies_alpha_twice: applies_alpha_twice(style),
        })
    }
}

/// The frames that a [`Layout`] cuts from an image.
pub struct Sheet {
    /// The width and height of the whole image.
    pub image_size: [u32; 2],
    /// How many frames the flipbook has.
    pub frame_count: usize,
    /// The width and height of a frame.
    pub texels: [usize; 2],
    /// A frame is alpha alone if this is set. If not, it is alpha, red, green and blue.
    pub white: bool,
    pub(super) repeats: bool,
    /// The premultiplied colour, if every texel has the same.
    pub(super) solid: Option<[f32; 4]>,
    /// The premultiplied frames at full size.
    pub original: Planes,
    /// The same at a half, a quarter and so on, from which small levels are made cheaply.
    reduced: [OnceLock<Planes>; Image::MAX_SIDE.ilog2() as usize],
    levels: Vec<OnceLock<Box<Level>>>,
}

impl Sheet {
    /// Cuts the frames out. Filtered copies are made as they are needed.
    pub fn new(image: &Image, layout: Layout) -> Self {
        let (rgba, _) = image.rgba().as_chunks::<4>();
        let white = !layout.applies_alpha_twice
            && rgba
                .iter()
                .all(|texel| texel[..3] == [255; 3] || texel[3] == 0);
        let region = layout
            .region_bits
            .map(|bits| f64::from(f32::from_bits(bits)));
        let extent: [f64; 2] =
            array::from_fn(|axis| region[axis + 2] / f64::from(layout.frames[axis]));
        // One colour needs no filtering, and so keeps crisp edges.
        let solid = rgba.iter().all(|texel| *texel == rgba[0]);
        let texels = match solid {
            true => [1; 2],
            false => extent.map(|side| (side.round() as usize).max(1)),
        };
        let sources = |axis: usize, frame: u32| {
            let last = image.size()[axis] as usize - 1;
            (0..texels[axis]).map(move |texel| {
                let along = f64::from(frame) + (texel as f64 + 0.5) / texels[axis] as f64;
                ((region[axis] + along * extent[axis]) as usize).min(last)
            })
        };
        let as_is: [f32; 256] = array::from_fn(|byte| byte as f32 / 255.0);
        let color = if layout.srgb {
            as_is
        } else {
            as_is.map(srgb::decode)
        };

        let [columns, rows] = layout.frames;
        let mut values = Vec::new();
        for frame in 0..columns * rows {
            for channel in [None, Some(0), Some(1), Some(2)]
                .iter()
                .take(if white { 1 } else { 4 })
            {
                for y in sources(1, frame / columns) {
                    let row = &rgba[y * image.width() as usize..];
                    values.extend(sources(0, frame % columns).map(|x| {
                        let alpha = as_is[usize::from(row[x][3])];
                        let again = if layout.applies_alpha_twice {
                            alpha
                        } else {
                            1.0
                        };
                        channel.map_or(1.0, |channel| color[usize::from(row[x][channel])] * again)
                            * alpha
                    }));
                }
            }
        }
        let level_count = Detail::count(texels[0]) * Detail::count(texels[1]);
        Self {
            image_size: image.size(),
            frame_count: (columns * rows) as usize,
            texels,
            white,
            solid: solid.then(|| [1, 2, 3, 0].map(|plane| values[if white { 0 } else { plane }])),
            repeats: layout.repeats,
            original: Planes {
                size: texels,
                values,
            },
            reduced: Default::default(),
            levels: (0..level_count).map(|_| OnceLock::new()).collect(),
        }
    }

    #[inline(always)]
    pub(super) fn channels(&self) -> usize {
        if self.white { 1 } else { 4 }
    }

    #[inline(always)]
    pub(super) fn level(&self, detail @ [across, down]: [Detail; 2]) -> &Level {
        let slot = &self.levels[down.index() * Detail::count(self.texels[0]) + across.index()];
        let level = slot.get_or_init(|| {
            let source = self.halved(across.spare_octaves().min(down.spare_octaves()));
            let beyond = if self.repeats {
                Beyond::Repeat
            } else {
                Beyond::Mirror
            };
            Box::new(Level::new(
                source,
                self.channels(),
                self.texels,
                detail,
                beyond,
            ))
        });
        // Writing each time would have the threads fight over the cache line.
        if !level.used.load(Relaxed) {
            level.used.store(true, Relaxed);
        }
        level
    }

    fn halved(&self, times: usize) -> &Planes {
        let Some(fewer) = times.checked_sub(1) else {
            return &self.original;
        };
        self.reduced[fewer].get_or_init(|| {
            let larger = self.halved(fewer);
            larger.resample(&larger.size.map(|from| {
                let to = from.div_ceil(2);
                Taps::new(from, to, 0, from as f64 / to as f64, Beyond::Mirror)
            }))
        })
    }

    pub(super) fn bytes(&self) -> usize {
        let planes = self
            .reduced
            .iter()
            .filter_map(OnceLock::get)
            .chain([&self.original]);
        let levels = self.levels.iter().filter_map(OnceLock::get);
        planes
            .map(|planes| size_of_val(&*planes.values))
            .sum::<usize>()
            + levels
                .map(|level| size_of_val(&*level.pairs))
                .sum::<usize>()
            + size_of_val(&*self.levels)
    }

    /// If `over_budget`, drops the levels not used since the last call. Says whether to keep the
    /// sheet.
    pub(super) fn trim(&mut self, over_budget: bool) -> bool {
        let mut keep = !over_budget;
        for slot in &mut self.levels {
            let used = slot
                .get_mut()
                .is_some_and(|level| std::mem::take(level.used.get_mut()));
            keep |= used;
            if over_budget && !used {
                slot.take();
            }
        }
        keep
    }
}
