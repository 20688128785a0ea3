//! The software renderer on every preset, beside the wgpu renderer on lavapipe.

use anyhow::{Context, Result, ensure};
use motes::{Batch, Camera, Effect, Preset, Style, View, World};
use motes_host::{Viewfinder, preview_settings};
use motes_render::{Renderer, Settings};
use motes_wgpu::Offscreen;

use super::Load;
use crate::effort::Effort;
use crate::lavapipe::Lavapipe;
use crate::report::Report;
use crate::report::Target::AtLeast;
use crate::scene::{DT, one_thread};
use crate::table::{count, figure};
use crate::turns::{Times, median, timed};

pub const LOAD: Load = Load {
    name: "renderer",
    about: "the software renderer on every preset, beside the wgpu renderer on lavapipe",
    run,
};

/// How far apart the two pictures may be, as a share of how far ours is from a blank one.
const MOST_DIFFERENCE: f64 = 0.25;
/// A frame that takes lavapipe longer than this is timed only once.
const LONG_FRAME_NANOSECONDS: f64 = 1e9;

fn run(effort: Effort) -> Result<Report> {
    let mut report = Report::new(["preset", "drawn", "ms a frame", "on lavapipe", "speed-up"]);
    let (mut software, mut lavapipe) = (Renderer::new(), Lavapipe::start());
    let mut speed_ups = Vec::new();
    for preset in Preset::all() {
        let (name, effect) = (preset.name(), preset.compile()?);
        let (camera, settings) = as_previewed(&effect, effort)?;
        let mut world = half_way_through(&effect, &camera, effort)?;
        let batches = Vec::from_iter(world.draw(View::new(&camera)));
        let drawn: usize = batches.iter().map(|batch| batch.data.len()).sum();
        ensure!(drawn > 0, "`{name}` drew nothing");

        // The software renderer knows no materials, so lavapipe is spared them too.
        let mut styles = Vec::from_iter(batches.iter().map(|batch| Style::clone(batch.style)));
        styles.iter_mut().for_each(|style| style.material = None);
        let plain = styles.iter().zip(&batches);
        let shot = Shot {
            batches: Vec::from_iter(plain.map(|(style, batch)| Batch::new(style, batch.data))),
            camera,
            settings,
        };
        let offscreen = lavapipe.as_mut().map(|lavapipe| &mut lavapipe.offscreen);
        let times = shot.time(&mut software, offscreen, effort);
        let [ours, theirs] = times.with_context(|| format!("in `{name}`"))?;
        report.table.row([
            format!("`{name}`"),
            count(drawn),
            figure(ours.median() / 1e6),
            figure(theirs.median() / 1e6),
            figure(theirs.over(&ours)),
        ]);
        speed_ups.push(theirs.over(&ours));
    }
    let least = speed_ups.iter().copied().fold(f64::NAN, f64::min);
    let median = figure(median(speed_ups));
    report.table.row(["median", "", "", "", &median]);
    let what = "the software renderer's speed-up over wgpu on lavapipe, for the worst preset";
    report.judge(what, least, "×", AtLeast(2.0));
    report.peers.extend(lavapipe.map(|lavapipe| lavapipe.name));
    Ok(report)
}

/// All that a frame is drawn from.
struct Shot<'a> {
    batches: Vec<Batch<'a>>,
    camera: Camera,
    settings: Settings,
}

impl Shot<'_> {
    /// The nanoseconds from batches to bytes, in software and with wgpu.
    fn time(
        &self,
        software: &mut Renderer,
        mut wgpu: Option<&mut Offscreen>,
        effort: Effort,
    ) -> Result<[Times; 2]> {
        let (camera, settings) = (&self.camera, &self.settings);
        let batches = || self.batches.iter().copied();
        // Mip-maps, shaders and buffers are made before the clock starts. For lavapipe, a tiny
        // frame and an empty one do that in a fraction of the time.
        let blank = software.render([], camera, settings)?.to_rgba8();
        let ours = software.render(batches(), camera, settings)?.to_rgba8();
        if let Some(wgpu) = &mut wgpu {
            let mut tiny = settings.clone();
            tiny.size = [64, 36];
            wgpu.render(batches(), camera, &tiny)?;
            wgpu.render([], camera, settings)?.to_rgba8()?;
        }

        let mut in_software = || {
            let draw = || anyhow::Ok(software.render(batches(), camera, settings)?.to_rgba8());
            let (picture, nanoseconds) = timed(draw);
            picture.map(|_| nanoseconds)
        };
        let mut with_wgpu = || {
            let Some(wgpu) = &mut wgpu else {
                return Ok(f64::NAN);
            };
            let (theirs, nanoseconds) =
                timed(|| wgpu.render(batches(), camera, settings)?.to_rgba8());
            check_alike(&ours, &theirs?, &blank)?;
            anyhow::Ok(nanoseconds)
        };
        let [mut own, mut other] = [Times::default(), Times::default()];
        for _ in 0..effort.turns(3) {
            own.push(in_software()?);
            other.push(with_wgpu()?);
            if other.median() > LONG_FRAME_NANOSECONDS {
                break;
            }
        }
        Ok([own, other])
    }
}

/// What the effect's `view` item asks for.
fn as_previewed(effect: &Effect, effort: Effort) -> Result<(Camera, Settings)> {
    let size = match effort {
        Effort::Smoke => [320, 180],
        _ => [1280, 720],
    };
    let target = effect.preview().target.context("its view has no target")?;
    let camera = Viewfinder::new(effect, size, None).untried(target);
    Ok((camera, preview_settings(effect, size)))
}

/// A world with one instance, half-way to its end or through its first 3 seconds.
fn half_way_through(effect: &Effect, camera: &Camera, effort: Effort) -> Result<World> {
    let play = |most_steps: usize| {
        let mut world = one_thread(true).build();
        world.set_cameras(&[*camera])?;
        let instance = world.spawn(effect, [0.0; 3])?;
        world.get_mut(instance)?.set_seed(1);
        let mut steps = 0;
        while steps < most_steps && world.is_alive(instance) {
            world.update(DT)?;
            steps += 1;
        }
        anyhow::Ok((world, steps))
    };
    let (_, steps) = play(effort.size(180))?;
    Ok(play(steps / 2)?.0)
}

/// A rough check that both sides did the same work. The wgpu renderer's tests look closer.
fn check_alike(ours: &[u8], theirs: &[u8], blank: &[u8]) -> Result<()> {
    // Rounding alone may move a byte by one.
    let distance = |other: &[u8]| -> f64 {
        let steps = ours.iter().zip(other).map(|(a, b)| a.abs_diff(*b));
        steps
            .map(|steps| u64::from(steps.saturating_sub(1)))
            .sum::<u64>() as f64
    };
    let (apart, shown) = (distance(theirs), distance(blank));
    let percent = 100.0 * apart / shown;
    ensure!(
        apart <= MOST_DIFFERENCE * shown,
        "the renderers' pictures differ by {percent:.0}% of what is drawn"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_that_is_blank_or_misplaced_is_not_alike() {
        let alike = |theirs: [u8; 3]| check_alike(&[10, 200, 10], &theirs, &[10; 3]).is_ok();
        assert!(alike([11, 190, 10]));
        assert!(!alike([10; 3]) && !alike([200, 10, 10]));
    }
}
