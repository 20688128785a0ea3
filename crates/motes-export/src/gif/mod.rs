//! Looping GIFs, made for glows on a still background.
//!
//! Each frame repaints only the pixels that visibly changed, with a palette chosen for those
//! alone. So the background neither flickers nor takes up room, and moving things get all the
//! colours.

mod changes;
mod palette;

use std::fs::File;
use std::io::{BufWriter, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use crate::writer::Animation;
use crate::{Cause, Options};
use changes::Changes;
use palette::{CLEAR, Palette};

/// Viewers stretch any delay below two hundredths of a second to a tenth.
pub(crate) const MAX_FPS: f64 = 50.0;

type Rgb = [u8; 3];

/// A pixel to paint.
struct Dab {
    x: u16,
    y: u16,
    color: Rgb,
}

pub(crate) struct Gif {
    encoder: Encoder<BufWriter<File>>,
    options: Options,
    changes: Changes,
    frames: u32,
}

impl Gif {
    pub fn new(file: File, options: Options) -> Result<Self, Cause> {
        let [width, height] = options.size.map(|side| side as u16);
        let mut encoder =
            Encoder::new(BufWriter::new(file), width, height, &[0; 3]).map_err(Cause::encoder)?;
        encoder
            .set_repeat(Repeat::Infinite)
            .map_err(Cause::encoder)?;
        Ok(Self {
            encoder,
            options,
            changes: Changes::default(),
            frames: 0,
        })
    }

    /// The pixels that the next frame has to paint.
    fn dabs(&mut self, pixels: &[[u8; 4]]) -> Vec<Dab> {
        let width = self.options.size[0] as usize;
        let mut dabs = Vec::new();
        for (y, row) in pixels.chunks(width).enumerate() {
            for (x, &[r, g, b, alpha]) in row.iter().enumerate() {
                let color = [r, g, b];
                // A frame cannot make a pixel clear again, so a transparent GIF starts each afresh.
                let wanted = if self.options.transparent {
                    alpha >= 128
                } else {
                    self.changes.needs_paint(y * width + x, color)
                };
                if wanted {
                    dabs.push(Dab {
                        x: x as u16,
                        y: y as u16,
                        color,
                    });
                }
            }
        }
        dabs
    }

    /// The next frame's length in hundredths of a second. Rounding its start and end, rather than
    /// the length, keeps the error from adding up.
    fn next_delay(&mut self) -> u16 {
        let start = |frame: u32| (f64::from(frame) * 100.0 / self.options.fps).round();
        let delay = start(self.frames + 1) - start(self.frames);
        self.frames += 1;
        delay as u16
    }
}

impl Animation for Gif {
    fn push(&mut self, pixels: &[[u8; 4]]) -> Result<(), Cause> {
        let dabs = self.dabs(pixels);
        let palette = Palette::for_colors(dabs.iter().map(|dab| dab.color));
        let indices: Vec<u8> = dabs.iter().map(|dab| palette.index(dab)).collect();
        if !self.options.transparent {
            let width = self.options.size[0] as usize;
            for (dab, &index) in dabs.iter().zip(&indices) {
                let at = usize::from(dab.y) * width + usize::from(dab.x);
                self.changes.painted(at, palette.color(index));
            }
        }
        let mut frame = frame_around(&dabs, &indices);
        frame.palette = Some(palette.table());
        frame.delay = self.next_delay();
        frame.dispose = if self.options.transparent {
            DisposalMethod::Background
        } else {
            DisposalMethod::Keep
        };
        self.encoder.write_frame(&frame).map_err(Cause::encoder)
    }

    fn finish(self: Box<Self>) -> Result<(), Cause> {
        Ok(self.encoder.into_inner().map_err(Cause::encoder)?.flush()?)
    }
}

/// The smallest frame that holds the dabs, clear between them.
fn frame_around(dabs: &[Dab], indices: &[u8]) -> Frame<'static> {
    let span = |axis: fn(&Dab) -> u16| {
        let first = dabs.iter().map(axis).min().unwrap_or(0);
        (first, dabs.iter().map(axis).max().unwrap_or(0) - first + 1)
    };
    let ((left, width), (top, height)) = (span(|dab| dab.x), span(|dab| dab.y));
    let mut buffer = vec![CLEAR; usize::from(width) * usize::from(height)];
    for (dab, &index) in dabs.iter().zip(indices) {
        let at = usize::from(dab.y - top) * usize::from(width) + usize::from(dab.x - left);
        buffer[at] = index;
    }
    Frame {
        left,
        top,
        width,
        height,
        transparent: Some(CLEAR),
        buffer: buffer.into(),
        ..Frame::default()
    }
}
