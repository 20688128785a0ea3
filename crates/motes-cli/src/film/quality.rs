//! Motion blur and supersampling, which both average the light of several samples.

use anyhow::Result;
use clap::{Args, value_parser};
use motes::{Batch, BatchData, Camera, Sprite, View, World};
use motes_render::Settings;

use super::Picture;
use super::painter::{Choice, Painter};
use crate::failure::usage;
use crate::{interrupt, numbers};

#[derive(Args)]
#[command(next_help_heading = "Drawing the frames")]
pub struct Quality {
    /// Blur motion, with the shutter open for this share of a frame; 0.5 is a film camera's
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = numbers::within(0.0..=1.0))]
    motion_blur: f64,
    /// How many moments of each frame the blur is made of
    #[arg(long, value_name = "N", default_value = "16", requires = "motion_blur", value_parser = value_parser!(u16).range(2..=1024))]
    blur_samples: u16,
    /// Draw N × N samples for each pixel
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(1..=16))]
    supersample: u32,
    /// What draws the particles
    #[arg(long, default_value = "software")]
    pub(super) renderer: Choice,
}

impl Quality {
    /// Whether the effect must be compiled to be drawn between steps.
    pub fn blurs(&self) -> bool {
        self.motion_blur > 0.0
    }

    /// Whether it needs the particles in this process's memory.
    pub(super) fn changes_batches(&self) -> bool {
        self.supersample > 1
    }

    pub(super) fn check(&self, size: [u32; 2]) -> Result<()> {
        let (side, limit) = (size[0].max(size[1]) * self.supersample, Settings::MAX_SIDE);
        if side > limit {
            return Err(usage(format!(
                "--supersample makes a side of {side} samples, and the limit is {limit}; lower it or --size"
            )));
        }
        Ok(())
    }

    /// The frame that ends with the world's last update, and whether any particle is drawn in it.
    pub(super) fn expose(
        &self,
        world: &mut World,
        camera: &Camera,
        painter: &mut Painter,
        settings: &Settings,
        wants_linear: bool,
    ) -> Result<(Picture, bool)> {
        let mut has_particles = false;
        if !self.blurs() && self.supersample == 1 {
            let batches = world.draw(camera).inspect(|_| has_particles = true);
            let picture = painter.paint(batches, camera, settings, wants_linear)?;
            return Ok((picture, has_particles));
        }
        let mut finer = settings.clone();
        finer.size = settings.size.map(|side| side * self.supersample);
        let moments = if self.blurs() { self.blur_samples } else { 1 };
        let (factor, width) = (self.supersample as usize, settings.size[0] as usize);
        let mut sums = vec![[0.0; 4]; width * settings.size[1] as usize];
        for moment in 0..moments {
            interrupt::check()?;
            let ago = self.motion_blur * (f64::from(moment) + 0.5) / f64::from(moments);
            let batches =
                Vec::from_iter(world.draw(View::new(camera).fraction((1.0 - ago) as f32)));
            has_particles |= !batches.is_empty();
            let points = Vec::from_iter(
                batches
                    .iter()
                    .map(|batch| enlarged_points(batch, factor as f32)),
            );
            let batches = batches.iter().zip(&points).map(|(&(mut batch), points)| {
                if let BatchData::Points(own) = &mut batch.data {
                    own.instances = points;
                }
                batch
            });
            let Picture::Linear(samples) = painter.paint(batches, camera, &finer, true)? else {
                unreachable!("linear light was asked for");
            };
            add_samples(samples.as_chunks().0, factor, width, &mut sums);
        }
        let count = f32::from(moments) * (factor * factor) as f32;
        let means = sums.into_flattened().into_iter().map(|sum| sum / count);
        Ok((Picture::Linear(means.collect()), has_particles))
    }
}

/// A point's size is in pixels, so it must grow with the frame. Other batches give none.
fn enlarged_points(batch: &Batch, factor: f32) -> Vec<Sprite> {
    let BatchData::Points(points) = batch.data else {
        return Vec::new();
    };
    let enlarged = |point: &Sprite| Sprite {
        size: point.size * factor,
        ..*point
    };
    points.instances.iter().map(enlarged).collect()
}

/// Adds each square of `factor` × `factor` samples to its pixel's sum. A row has `width` pixels.
fn add_samples(samples: &[[f32; 4]], factor: usize, width: usize, sums: &mut [[f32; 4]]) {
    for (y, row) in samples.chunks(width * factor).enumerate() {
        for (sum, own) in sums[y / factor * width..]
            .iter_mut()
            .zip(row.chunks(factor))
        {
            for sample in own {
                *sum = std::array::from_fn(|channel| sum[channel] + sample[channel]);
            }
        }
    }
}
