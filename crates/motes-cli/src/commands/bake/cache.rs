//! Bakes particles for other tools.

use std::cell::LazyCell;
use std::collections::HashMap;

use anyhow::Result;
use glam::Vec3;
use motes::{BlendSpace, Camera, Effect, Instance, View, World};
use motes_export::{Cloud, Ply, Usd};
use motes_render::shared::srgb;

use super::Bake;
use crate::console::{self, counted};
use crate::failure::usage;
use crate::interrupt;
use crate::preview::Request;
use crate::source::Needs;

const DEFAULT_FPS: f64 = 60.0;
const ATTRIBUTES: [&str; 6] = ["id", "position", "velocity", "size", "color", "brightness"];

#[derive(Clone, Copy)]
pub enum Cache {
    Ply,
    Usd,
}

enum Writer {
    Ply(Ply),
    Usd(Usd),
}

impl Bake {
    pub(super) fn bake_cache(&self, cache: Cache) -> Result<()> {
        let scenario = self
            .run
            .prepare(Needs::reading(&ATTRIBUTES.map(String::from)))?;
        let (effect, output) = (&scenario.loaded.effect, &self.output);
        let names = self.emitter_names(effect)?;
        let request = Request {
            size: [1, 1],
            fps: self.length.fps.unwrap_or(DEFAULT_FPS),
            seconds: self.length.seconds,
            zoom: None,
        };
        self.length.check(request.most_frames(&scenario))?;
        scenario.spare_inputs(output)?;
        let is_numbered = motes_export::is_numbered(output);
        if matches!(cache, Cache::Usd) && is_numbered {
            return Err(usage(
                "a .usda holds all the frames, so its name takes no number",
            ));
        }
        let gpu = scenario.find_gpu()?;

        interrupt::catch()?;
        let mut writer = match cache {
            Cache::Ply => Writer::Ply(Ply::create(output, &names)?),
            Cache::Usd => Writer::Usd(Usd::create(output, &names, request.fps, effect.y_down())?),
        };
        let (length, poster) = request.length(&scenario)?;
        let holds_one = matches!(cache, Cache::Ply) && !is_numbered;
        let frames = self.length.chosen(length, holds_one.then_some(poster))?;

        let mut simulation = scenario.start_waiting(gpu.as_ref(), false)?;
        let (progress, mut most) = (console::progress("baking", frames.end), 0);
        let (mut clouds, mut most_drawn) = (vec![Cloud::default(); names.len()], 0);
        // A GPU gives only a bound on what it draws.
        let compares_with_drawn = self.emitters.is_empty() && gpu.is_none();
        for number in 0..frames.end {
            interrupt::check()?;
            simulation.step(request.dt())?;
            // Velocities may come from the frame before.
            if number + 1 >= frames.start {
                for (name, last) in names.iter().zip(&mut clouds) {
                    *last = cloud(&simulation.instance(), name, last, request.dt())?;
                }
            }
            if frames.contains(&number) {
                let count: usize = clouds.iter().map(|cloud| cloud.ids.len()).sum();
                if count > most && compares_with_drawn {
                    let view = View::new(&Camera::screen(1.0, 1.0)).without_culling();
                    most_drawn = simulation.world.draw(view).map(|it| it.data.len()).sum();
                }
                most = most.max(count);
                match &mut writer {
                    Writer::Ply(ply) => ply.push(number, &clouds)?,
                    Writer::Usd(usd) => usd.push(number, &clouds)?,
                }
            }
            progress.inc(1);
        }
        if let Writer::Usd(usd) = writer {
            usd.finish()?;
        }
        drop(progress);
        simulation.warn_of_overruns();
        if most == 0 {
            console::warning(
                "the cache holds no particle; does it need another --seconds or --emitters?",
            );
        } else if most_drawn > most {
            console::warning(format_args!(
                "a cache holds each particle once, with no copies, trails or further `draw` blocks: {most} of the {most_drawn} things that are drawn"
            ));
        }
        let (frames, most) = (counted(frames.len(), "frame"), counted(most, "particle"));
        console::results(|out| {
            writeln!(out, "wrote {}: {frames} of up to {most}", output.display())
        })
    }

    /// In file order. An effect that draws nothing gives all its emitters.
    fn emitter_names<'e>(&self, effect: &'e Effect) -> Result<Vec<&'e str>> {
        for name in &self.emitters {
            effect
                .emitter(name)
                .map_err(|error| usage(format!("--emitters: {error}")))?;
        }
        let draws = effect.emitters().iter().any(|emitter| emitter.is_drawn());
        let chosen = effect
            .emitters()
            .iter()
            .filter(|emitter| match self.emitters[..] {
                [] => emitter.is_drawn() || !draws,
                _ => self.emitters.iter().any(|name| name == emitter.name()),
            });
        Ok(chosen.map(|emitter| emitter.name()).collect())
    }
}

/// An emitter's particles, as they are drawn. They were as in `last`, `dt` seconds ago.
fn cloud(instance: &Instance<&World>, emitter: &str, last: &Cloud, dt: f32) -> Result<Cloud> {
    let colors = instance
        .drawn_attribute::<[f32; 4]>(emitter, "color")?
        .into_iter();
    let is_srgb = instance.effect().blend_space() == BlendSpace::Srgb;
    let light = |([rgb @ .., _], brightness): ([f32; 4], f32)| {
        rgb.map(|value| value * brightness)
            .map(|value| if is_srgb { srgb::decode(value) } else { value })
    };
    let mut cloud = Cloud {
        ids: instance.attribute(emitter, "id")?,
        positions: instance.drawn_attribute(emitter, "position")?,
        velocities: instance.drawn_attribute(emitter, "velocity")?,
        widths: instance.drawn_attribute(emitter, "size")?,
        opacities: colors
            .clone()
            .map(|color| color[3].clamp(0.0, 1.0))
            .collect(),
        colors: colors
            .zip(instance.drawn_attribute(emitter, "brightness")?)
            .map(light)
            .collect(),
    };
    // `velocity` is not the whole motion of what is carried, or placed by the effect's own code.
    let own_places: Vec<[f32; 3]> = instance.attribute(emitter, "position")?;
    let before = LazyCell::new(|| HashMap::<_, _>::from_iter(last.ids.iter().zip(&last.positions)));
    for (index, velocity) in cloud.velocities.iter_mut().enumerate() {
        let place = cloud.positions[index];
        if (place != own_places[index] || *velocity == [0.0; 3])
            && let Some(&&before) = before.get(&cloud.ids[index])
        {
            *velocity = ((Vec3::from(place) - Vec3::from(before)) / dt).into();
        }
    }
    Ok(cloud)
}
