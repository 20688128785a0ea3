mod film;
mod painter;

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use motes::Effect;
use motes_export::{Format, Writer};
use motes_render::Settings;

use crate::console::{self, counted};
use crate::failure::usage;
use crate::numbers::{self, Frames};
use crate::overlay::Overlay;
use crate::preview::{Request, Shot};
use crate::simulation::RunOptions;
use crate::{files, interrupt, params};
use film::Film;
use painter::{Choice, Painter};

/// The most frames in one run.
const MAX_FRAMES: u32 = 1_000_000;

#[derive(Args)]
pub struct Render {
    /// The file to write: .png or .exr (the last frame, or every frame if the name holds %04d),
    /// .gif, .apng, or .mp4 or .webm through ffmpeg
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How long to run [default: as the effect's view says, or until it ends, up to 4]
    #[arg(long, value_parser = numbers::positive)]
    seconds: Option<f64>,
    /// Frames a second, as a fraction or a decimal [default: 60, or 50 for a GIF]
    #[arg(long, value_parser = numbers::within(0.01..=1000.0))]
    fps: Option<f64>,
    /// The size in pixels [default: 1280x720, or 640x360 for a GIF or an APNG]
    #[arg(long, value_name = "WxH", value_parser = numbers::size)]
    size: Option<[u32; 2]>,
    /// Pixels to a unit, in an orthographic view; 1 shows a .psi at its true size
    #[arg(long, value_name = "PIXELS", value_parser = numbers::within(1e-6..=1e6))]
    zoom: Option<f64>,
    /// Write only these frames, counted from 0, with B excluded
    #[arg(long, value_name = "A..B", value_parser = numbers::frames)]
    frames: Option<Frames>,
    /// Leave the background transparent
    #[arg(long)]
    transparent: bool,
    /// The background, as #rrggbb [default: as the effect's view says, or black]
    #[arg(long, value_name = "COLOR", conflicts_with = "transparent")]
    background: Option<String>,
    /// Draw these over the effect, with commas between them
    #[arg(
        long,
        value_name = "grids,bounds",
        value_delimiter = ',',
        ignore_case = true
    )]
    overlay: Vec<Overlay>,
    /// What draws the particles
    #[arg(long, default_value = "software")]
    renderer: Choice,
    #[command(flatten)]
    run: RunOptions,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let format = Format::of(&self.output)?;
        let scenario = self.run.prepare(&[])?;
        let request = Request {
            size: self.size.unwrap_or_else(|| default_size(&self.output)),
            fps: self.fps.unwrap_or(format.default_fps()),
            seconds: self.seconds,
            zoom: self.zoom,
        };
        let settings = self.settings(&scenario.loaded.effect, request.size)?;
        self.check_length(request.most_frames(&scenario))?;
        let mut textures = scenario.loaded.textures.keys();
        if textures.any(|name| files::are_same(Path::new(name), &self.output)) {
            bail!(
                "cannot write {}: it is one of the effect's textures",
                self.output.display()
            );
        }

        let gpu = scenario.find_gpu()?;
        let painter = Painter::new(self.renderer, &scenario, gpu.clone())?;

        interrupt::catch()?;
        // Planning may take long, and only then is the number of frames known.
        drop(self.writer(&request, 1)?);
        let shot = request.plan(&scenario)?;
        let frames = self.chosen_frames(format, &shot)?;
        let count = frames.end - frames.start;
        let film = Film {
            scenario: &scenario,
            gpu,
            request: &request,
            settings,
            shot,
            format,
            overlays: &self.overlay,
        };
        let filmed = film.write(painter, frames, self.writer(&request, count)?);
        // Ctrl-C reaches ffmpeg too, whose failure is then no news.
        filmed.or_else(|error| interrupt::check().and(Err(error)))?;

        let (name, frames) = (self.output.display(), counted(count, "frame"));
        let [width, height] = request.size;
        console::results(|out| writeln!(out, "wrote {name}: {frames} of {width}x{height}"))
    }

    fn settings(&self, effect: &Effect, [width, height]: [u32; 2]) -> Result<Settings> {
        let view = effect.preview();
        let mut settings = Settings::new(width, height);
        settings.blend_space = effect.blend_space();
        settings.bloom = view.bloom.unwrap_or(settings.bloom);
        let [red, green, blue, alpha] = match &self.background {
            Some(text) => params::color(text, settings.blend_space)
                .map_err(|cause| usage(format!("--background: {cause}")))?,
            None => view.background.unwrap_or(settings.background),
        };
        settings.background = match self.transparent {
            true => [0.0; 4],
            false => [red * alpha, green * alpha, blue * alpha, 1.0],
        };
        let checked = settings.check();
        checked.with_context(|| format!("cannot use the `view` of {}", effect.name()))?;
        Ok(settings)
    }

    /// Refuses a run that is too long, or frames that lie past a length that the user gave.
    fn check_length(&self, length: u32) -> Result<()> {
        let last = self.frames.and_then(|frames| frames.end).unwrap_or(0);
        if length.max(last) > MAX_FRAMES {
            return Err(usage(format!(
                "the run is longer than the limit of {MAX_FRAMES} frames; \
                 lower --seconds, --fps or --frames"
            )));
        }
        if self.seconds.is_some() && last > length {
            return Err(past_the_end(length));
        }
        Ok(())
    }

    fn chosen_frames(&self, format: Format, shot: &Shot) -> Result<Range<u32>> {
        let every = format.wants_every_frame();
        let frames = match self.frames {
            Some(frames) => frames.ending_by_default_at(shot.frames),
            None if every => 0..shot.frames,
            None => 0..shot.poster + 1,
        };
        if frames.is_empty() {
            return Err(past_the_end(shot.frames));
        }
        Ok(if every {
            frames
        } else {
            frames.end - 1..frames.end
        })
    }

    fn writer(&self, request: &Request, frames: u32) -> Result<Writer> {
        let options = motes_export::Options {
            size: request.size,
            fps: request.fps,
            frames,
            transparent: self.transparent,
        };
        Ok(Writer::create(&self.output, options)?)
    }
}

/// Animated pictures compress poorly, so are smaller.
fn default_size(output: &Path) -> [u32; 2] {
    let extension = output.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("gif" | "apng") => [640, 360],
        _ => [1280, 720],
    }
}

fn past_the_end(length: u32) -> anyhow::Error {
    let frames = counted(length, "frame");
    usage(format!(
        "--frames goes past the end of the run, which has {frames}; raise --seconds"
    ))
}
