//! Bakes a flipbook.

use std::ops::Range;

use anyhow::Result;
use clap::{Args, value_parser};
use glam::Vec3;
use motes::{Camera, Projection};
use motes_export::{Flipbook, Format};

use super::Bake;
use crate::console::{self, counted};
use crate::failure::usage;
use crate::film::{Film, Picture};
use crate::preview::Request;
use crate::source::Needs;
use crate::{interrupt, numbers};

const DEFAULT_FPS: f64 = 30.0;
/// A loop's length, and how long an effect is given to settle before it, in seconds.
const LOOP_SECONDS: f64 = 2.0;
const LOOP_WARMUP: f64 = 4.0;
/// How much more of the scene is tried, in turn, for an effect that is cut off.
const WIDENINGS: [f32; 3] = [1.25, 1.6, 2.0];
/// The most pixels in all the frames, before they are cropped.
const MAX_PIXELS: u64 = 1 << 27;

#[derive(Args)]
#[command(next_help_heading = "Flipbooks (.png)")]
pub struct SheetOptions {
    /// The size of a frame before it is cropped, in pixels
    #[arg(long, value_name = "WxH", default_value = "256x256", value_parser = numbers::size)]
    size: [u32; 2],
    /// Pixels to a unit, in an orthographic view; 1 shows an imported file at its true size
    #[arg(long, value_name = "PIXELS", value_parser = numbers::within(1e-6..=1e6))]
    zoom: Option<f64>,
    /// Fade what follows the last frame into the first ones, so that it loops with no seam [default
    /// length: 2 seconds]
    #[arg(long = "loop", conflicts_with = "frames")]
    loops: bool,
    /// Seconds to run before a loop begins [default: 4]
    #[arg(long, value_name = "SECONDS", requires = "loops", value_parser = numbers::within(0.0..=3600.0))]
    warmup: Option<f64>,
    /// Clear pixels on each side of each frame
    #[arg(long, value_name = "PIXELS", default_value = "2", value_parser = value_parser!(u32).range(..=256))]
    padding: u32,
    /// Frames in a row [default: as many as make the sheet nearly square]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    columns: Option<u32>,
    /// Premultiply the colours, and give added light no alpha, so that it is right over any background
    #[arg(long)]
    premultiplied: bool,
}

impl Bake {
    pub(super) fn bake_sheet(&self) -> Result<()> {
        let Self {
            sheet: options,
            output,
            ..
        } = self;
        if Format::of(output)?.is_sequence() {
            return Err(usage(
                "a flipbook is one file; for a file for each frame, use `motes render`",
            ));
        }
        let scenario = self.run.prepare(Needs::drawing(self.quality.blurs()))?;
        let fps = self.length.fps.unwrap_or(DEFAULT_FPS);
        let looped = options
            .loops
            .then(|| Loop::new(self.length.seconds, options.warmup, fps));
        let request = Request {
            size: options.size,
            fps,
            seconds: (looped.as_ref().map(|it| f64::from(it.filmed().end) / fps))
                .or(self.length.seconds),
            zoom: options.zoom,
        };
        self.length.check(request.most_frames(&scenario))?;
        scenario.spare_inputs(output)?;
        let mut film = Film::new(&scenario, &request, &self.quality, Some([0.0; 4]))?;
        Flipbook::check(output)?;

        interrupt::catch()?;
        let shot = request.plan(&scenario)?;
        let filmed = match &looped {
            Some(looped) => looped.filmed(),
            None => self.length.chosen(shot.frames, None)?,
        };
        if filmed.len() as u64 * u64::from(options.size[0] * options.size[1]) > MAX_PIXELS {
            return Err(usage(format!(
                "the frames pass the limit of {MAX_PIXELS} pixels in all; lower --size, --seconds or --fps"
            )));
        }
        let (camera, frames) =
            options.film_whole(&mut film, shot.camera, filmed, looped.as_ref())?;
        if film.has_drawn() && frames.iter().flatten().all(|&byte| byte == 0) {
            console::warning(
                "the sheet is clear; a blend that multiplies shows only on a background",
            );
        }
        if self.sheet.loops && !film.has_drawn() {
            console::warning(
                "a loop begins after --warmup, so it suits an effect that does not end",
            );
        }
        let (origin, units_per_pixel) = seen(scenario.at, &camera, options.size);
        let flipbook = Flipbook {
            frames,
            size: options.size,
            fps,
            loops: options.loops,
            is_premultiplied: options.premultiplied,
            padding: options.padding,
            columns: options.columns,
            origin,
            units_per_pixel,
        };
        let written = flipbook.write(output)?;
        let ([width, height], [columns, rows]) = (written.cell, written.grid);
        let frames = counted(flipbook.frames.len(), "frame");
        console::results(|out| {
            writeln!(
                out,
                "wrote {}: {frames} of {width}x{height}, as `frames: vec2({columns}, {rows})`",
                output.display()
            )?;
            writeln!(out, "wrote {}", written.description.display())
        })
    }
}

impl SheetOptions {
    /// The frames, from a view that is widened if that keeps the effect off their edges; and its camera.
    fn film_whole(
        &self,
        film: &mut Film,
        camera: Camera,
        filmed: Range<u32>,
        looped: Option<&Loop>,
    ) -> Result<(Camera, Vec<Vec<u8>>)> {
        let is_cut = |frames: &[Vec<u8>]| frames.iter().any(|frame| is_cut_off(frame, self.size));
        let frames = self.film(film, &camera, filmed.clone(), looped)?;
        if !is_cut(&frames) {
            return Ok((camera, frames));
        }
        for factor in WIDENINGS.into_iter().filter(|_| self.zoom.is_none()) {
            let wider = widened(camera, factor);
            let frames = self.film(film, &wider, filmed.clone(), looped)?;
            if !is_cut(&frames) {
                return Ok((wider, frames));
            }
        }
        console::warning(
            "the effect is cut off at the edge of its frames; lower --zoom, or change its `view`",
        );
        Ok((camera, frames))
    }

    fn film(
        &self,
        film: &mut Film,
        camera: &Camera,
        filmed: Range<u32>,
        looped: Option<&Loop>,
    ) -> Result<Vec<Vec<u8>>> {
        let (mut frames, mut fading_in) = (Vec::new(), Vec::new());
        let wants_linear = self.loops || self.premultiplied;
        film.shoot(
            camera,
            &Vec::from_iter(filmed.clone()),
            wants_linear,
            |number, picture, _| {
                let index = (number - filmed.start) as usize;
                match (picture, looped) {
                    (Picture::Linear(light), Some(looped)) if index < looped.overlap => {
                        fading_in.push(light);
                        frames.push(Vec::new());
                    }
                    (Picture::Linear(after_end), Some(looped)) if index >= looped.length => {
                        let index = index - looped.length;
                        let light = looped.crossfade(index, after_end, &fading_in[index]);
                        frames[index] = self.bytes(Picture::Linear(light));
                    }
                    (picture, _) => frames.push(self.bytes(picture)),
                }
                Ok(())
            },
        )?;
        Ok(frames)
    }

    /// Straight alpha is the least that shows the light, so the colours times it are the picture over
    /// black. Premultiplied alpha is just what is covered.
    fn bytes(&self, picture: Picture) -> Vec<u8> {
        let covers = match &picture {
            Picture::Linear(light) if self.premultiplied => {
                Vec::from_iter(light.iter().skip(3).step_by(4).copied())
            }
            _ => Vec::new(),
        };
        let mut bytes = picture.into_srgb(self.size, true);
        for ([color @ .., alpha], cover) in bytes.as_chunks_mut::<4>().0.iter_mut().zip(covers) {
            *color =
                color.map(|value| (f32::from(value) * f32::from(*alpha) / 255.0).round() as u8);
            *alpha = (cover * 255.0).round() as u8;
        }
        bytes
    }
}

/// In frames.
struct Loop {
    start: u32,
    length: usize,
    /// How many of the first are faded in from those after the last.
    overlap: usize,
}

impl Loop {
    fn new(seconds: Option<f64>, warmup: Option<f64>, fps: f64) -> Self {
        // The cast saturates, and so a length that is refused later cannot overflow here.
        let frames = |seconds: f64| ((seconds * fps).round() as u32).min(1 << 30);
        let length = frames(seconds.unwrap_or(LOOP_SECONDS)).max(1) as usize;
        Self {
            start: frames(warmup.unwrap_or(LOOP_WARMUP)),
            length,
            overlap: length / 2,
        }
    }

    fn filmed(&self) -> Range<u32> {
        self.start..self.start + (self.length + self.overlap) as u32
    }

    /// The loop's frame at `index`, from the run's `own` and the one that is a whole loop `later`.
    fn crossfade(&self, index: usize, mut later: Vec<f32>, own: &[f32]) -> Vec<f32> {
        let share = index as f32 / self.overlap as f32;
        let eased = share * share * (3.0 - 2.0 * share);
        (later.iter_mut().zip(own)).for_each(|(later, own)| *later += (own - *later) * eased);
        later
    }
}

/// Whether more than a stray spark or a faint glow lies on the edges of a frame.
fn is_cut_off(frame: &[u8], [width, height]: [u32; 2]) -> bool {
    const FAINT: u8 = 16;
    let is_on_edge = |index: u32| {
        [0, width - 1].contains(&(index % width)) || [0, height - 1].contains(&(index / width))
    };
    let pixels = frame.as_chunks::<4>().0.iter().zip(0..);
    let shown = pixels.filter(|&(pixel, index)| pixel[3] > FAINT && is_on_edge(index));
    shown.count() as u32 > (width + height) / 50
}

fn widened(mut camera: Camera, factor: f32) -> Camera {
    let half_height = factor * camera.half_height(1.0);
    camera.projection = match camera.projection {
        Projection::Perspective { .. } => Projection::Perspective {
            fov: 2.0 * half_height.atan(),
        },
        _ => Projection::Orthographic {
            height: 2.0 * half_height,
        },
    };
    camera
}

/// The pixel at which `point` is seen, from the top left, and the units that a pixel spans there.
fn seen(point: [f32; 3], camera: &Camera, size: [u32; 2]) -> ([f32; 2], f32) {
    let [width, height] = size.map(|side| side as f32);
    let units = 2.0 * camera.half_height(camera.depth(point).max(camera.near)) / height;
    let offset = Vec3::from(point) - Vec3::from(camera.position);
    let [right, up] = [camera.right, camera.up].map(|axis| offset.dot(axis.into()) / units);
    ([width / 2.0 + right, height / 2.0 - up], units)
}
