use std::path::{Path, PathBuf};

use crate::apng::Apng;
use crate::format::{Kind, numbered};
use crate::gif::Gif;
use crate::video::Video;
use crate::whole::Draft;
use crate::{Cause, Error, Format, stills, write_whole};

/// What a [`Writer`] is to be given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The width and height in pixels, each from 1 to 65,535. A video's are rounded up to even
    /// numbers by repeating the last column or row.
    pub size: [u32; 2],
    /// Frames a second, from 0.01 to 1,000; at most 50 for a GIF.
    pub fps: f64,
    /// How many frames will be pushed. A single picture takes any number, and keeps the last.
    pub frames: u32,
    /// Whether alpha is kept. If not, it is ignored. A GIF shows the pixels that are at least
    /// half opaque.
    pub transparent: bool,
}

impl Options {
    fn check(&self, format: Format) -> Result<(), Cause> {
        let problem = if self.size.iter().any(|side| !(1..=65_535).contains(side)) {
            "the width and height must be from 1 to 65535"
        } else if !(0.01..=1000.0).contains(&self.fps) {
            "the rate must be from 0.01 to 1000 frames a second"
        } else if format.kind == Kind::Gif && self.fps > crate::gif::MAX_FPS {
            "a GIF plays at most 50 frames a second, since viewers slow down any frame shorter \
             than 2/100 s; lower the rate, or write .apng, .mp4 or .webm"
        } else if self.frames == 0 {
            "there are no frames"
        } else if self.transparent && !format.supports_alpha() {
            "an MP4 cannot be transparent; write .webm, .apng or .png"
        } else {
            return Ok(());
        };
        Err(Cause::Unsupported(problem.into()))
    }
}

/// A frame's RGBA pixels, top row first.
#[derive(Clone, Copy, Debug)]
pub enum Pixels<'a> {
    /// sRGB with straight alpha.
    Srgb(&'a [[u8; 4]]),
    /// Linear light with premultiplied alpha, for a format that [wants it](Format::wants_linear).
    Linear(&'a [[f32; 4]]),
}

/// An encoder of many frames into one file.
pub(crate) trait Animation: Send {
    fn push(&mut self, pixels: &[[u8; 4]]) -> Result<(), Cause>;
    fn finish(self: Box<Self>) -> Result<(), Cause>;
}

enum Sink {
    /// The latest frame, encoded.
    Picture(Vec<u8>),
    Sequence,
    /// The encoder comes first, so that it lets go of the draft before that is removed.
    Animation(Box<dyn Animation>, Draft),
}

/// Streams frames into an output.
///
/// Dropping it unfinished leaves nothing behind but the frames of a numbered sequence, each of
/// which appears as it is pushed. After an error, drop it.
pub struct Writer {
    path: PathBuf,
    format: Format,
    options: Options,
    pushed: u32,
    sink: Sink,
}

impl Writer {
    /// Checks that `path` can be written with these options, and gets ready to.
    pub fn create(path: &Path, options: Options) -> Result<Self, Error> {
        let format = Format::of(path)?;
        let sink = Self::open(path, format, options).map_err(|cause| cause.at(path))?;
        Ok(Self {
            path: path.to_owned(),
            format,
            options,
            pushed: 0,
            sink,
        })
    }

    fn open(path: &Path, format: Format, options: Options) -> Result<Sink, Cause> {
        options.check(format)?;
        // Pictures do not use this draft, but making it shows that they can be written.
        let draft = Draft::create(path)?;
        let encoder: Box<dyn Animation> = match format.kind {
            Kind::Png | Kind::Exr if format.wants_every_frame() => return Ok(Sink::Sequence),
            Kind::Png | Kind::Exr => return Ok(Sink::Picture(Vec::new())),
            Kind::Gif => Box::new(Gif::new(draft.file()?, options)?),
            Kind::Apng => Box::new(Apng::new(draft.file()?, options)?),
            Kind::Mp4 => Box::new(Video::mp4(draft.path(), options)?),
            Kind::Webm => Box::new(Video::webm(draft.path(), options)?),
        };
        Ok(Sink::Animation(encoder, draft))
    }

    /// Adds the next frame. `number` names its file in a sequence, and is otherwise unused.
    pub fn push(&mut self, number: u32, pixels: Pixels) -> Result<(), Error> {
        let fail = |cause: Cause| cause.at(&self.path);
        self.check(pixels).map_err(fail)?;
        match (&mut self.sink, pixels) {
            (Sink::Animation(encoder, _), Pixels::Srgb(pixels)) => {
                encoder.push(pixels).map_err(fail)?
            }
            (Sink::Picture(latest), _) => {
                *latest = stills::encode(pixels, self.options).map_err(fail)?
            }
            _ => {
                let path = numbered(&self.path, number).expect("a sequence's name takes a number");
                write_whole(&path, &stills::encode(pixels, self.options).map_err(fail)?)?;
            }
        }
        self.pushed += 1;
        Ok(())
    }

    fn check(&self, pixels: Pixels) -> Result<(), Cause> {
        let (count, linear) = match pixels {
            Pixels::Srgb(pixels) => (pixels.len(), false),
            Pixels::Linear(pixels) => (pixels.len(), true),
        };
        let [width, height] = self.options.size;
        let problem = if linear != self.format.wants_linear() {
            "EXR takes linear pixels, and the other formats sRGB".into()
        } else if count != width as usize * height as usize {
            format!("a frame has {count} pixels, not {width} × {height}")
        } else {
            return Ok(());
        };
        Err(Cause::WrongFrames(problem))
    }

    /// Completes the output, and puts it in its place.
    pub fn finish(self) -> Result<(), Error> {
        let fail = |cause: Cause| cause.at(&self.path);
        let (pushed, frames) = (self.pushed, self.options.frames);
        if pushed == 0 || (self.format.wants_every_frame() && pushed != frames) {
            return Err(fail(Cause::WrongFrames(format!(
                "it was given {pushed} of {frames} frames"
            ))));
        }
        match self.sink {
            Sink::Picture(latest) => write_whole(&self.path, &latest),
            Sink::Sequence => Ok(()),
            Sink::Animation(encoder, draft) => {
                encoder.finish().map_err(fail)?;
                draft.publish().map_err(|error| fail(error.into()))
            }
        }
    }
}
