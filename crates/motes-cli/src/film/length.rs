//! The options that say which frames there are.

use std::ops::Range;

use anyhow::Result;
use clap::Args;

use crate::console::counted;
use crate::failure::usage;
use crate::numbers::{self, Frames};

/// The most frames in one run.
const MAX_FRAMES: u32 = 1_000_000;

#[derive(Args)]
pub struct Length {
    /// How long to run [default: as the effect's view says, or until it ends, up to 4]
    #[arg(long, value_parser = numbers::positive)]
    pub seconds: Option<f64>,
    /// Frames a second, as a fraction or a decimal [default: 60; 50 for a GIF; 30 for a flipbook]
    #[arg(long, value_parser = numbers::within(0.01..=1000.0))]
    pub fps: Option<f64>,
    /// Write only these frames, counted from 0, with B excluded
    #[arg(long, value_name = "A..B", value_parser = numbers::frames)]
    pub frames: Option<Frames>,
}

impl Length {
    /// Refuses a run of too many `frames`, or a choice that lies past a length that the user gave.
    pub fn check(&self, frames: u32) -> Result<()> {
        let last = self.frames.and_then(|frames| frames.end).unwrap_or(0);
        if frames.max(last) > MAX_FRAMES {
            return Err(usage(format!(
                "the run is longer than the limit of {MAX_FRAMES} frames; \
                 lower --seconds, --fps or --frames"
            )));
        }
        if self.seconds.is_some() && last > frames {
            return Err(past_the_end(frames));
        }
        Ok(())
    }

    /// Those to write, of a run of `length` frames. An output that holds just one has a `poster`, which
    /// it takes unless others are chosen.
    pub fn chosen(&self, length: u32, poster: Option<u32>) -> Result<Range<u32>> {
        let frames = match self.frames {
            Some(frames) => frames.ending_by_default_at(length),
            None => 0..poster.map_or(length, |poster| poster + 1),
        };
        match poster {
            _ if frames.is_empty() => Err(past_the_end(length)),
            Some(_) => Ok(frames.end - 1..frames.end),
            None => Ok(frames),
        }
    }
}

fn past_the_end(length: u32) -> anyhow::Error {
    let frames = counted(length, "frame");
    usage(format!(
        "--frames goes past the end of the run, which has {frames}; raise --seconds"
    ))
}
