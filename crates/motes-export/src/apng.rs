//! Animated PNG: lossless, and looping for ever.

use std::fs::File;
use std::io::BufWriter;

use crate::stills::{png_encoder, png_samples};
use crate::writer::Animation;
use crate::{Cause, Options};

pub(crate) struct Apng {
    writer: png::Writer<BufWriter<File>>,
    transparent: bool,
}

impl Apng {
    pub fn new(file: File, options: Options) -> Result<Self, Cause> {
        let mut encoder = png_encoder(BufWriter::new(file), options);
        encoder
            .set_animated(options.frames, 0)
            .map_err(Cause::encoder)?;
        let (seconds, frames) = delay(options.fps);
        encoder
            .set_frame_delay(seconds, frames)
            .map_err(Cause::encoder)?;
        let writer = encoder.write_header().map_err(Cause::encoder)?;
        Ok(Self {
            writer,
            transparent: options.transparent,
        })
    }
}

/// A frame's length as a fraction: so many seconds hold so many frames.
fn delay(fps: f64) -> (u16, u16) {
    let seconds = if fps.fract() == 0.0 {
        1
    } else {
        (f64::from(u16::MAX) / fps) as u16
    };
    (seconds, (f64::from(seconds) * fps).round() as u16)
}

impl Animation for Apng {
    fn push(&mut self, pixels: &[[u8; 4]]) -> Result<(), Cause> {
        let samples = png_samples(pixels, self.transparent);
        self.writer
            .write_image_data(&samples)
            .map_err(Cause::encoder)
    }

    fn finish(self: Box<Self>) -> Result<(), Cause> {
        self.writer.finish().map_err(Cause::encoder)
    }
}
