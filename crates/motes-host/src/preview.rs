//! How an effect is shown by itself.

use motes::{Camera, Effect, Handle, World};
use motes_render::Settings;

use crate::{Trial, Viewfinder};

/// How long an effect whose `view` has no `seconds` is shown, unless it ends sooner.
pub const PREVIEW_SECONDS: f64 = 4.0;

/// The settings that an effect's `view` asks for, in a frame of this many pixels.
pub fn preview_settings(effect: &Effect, [width, height]: [u32; 2]) -> Settings {
    let (mut settings, view) = (Settings::new(width, height), effect.preview());
    settings.blend_space = effect.blend_space();
    settings.bloom = view.bloom.unwrap_or(settings.bloom);
    settings.background = view.background.map_or(settings.background, over_black);
    settings
}

/// An opaque colour, from one with straight alpha.
pub fn over_black([red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
    [red * alpha, green * alpha, blue * alpha, 1.0]
}

/// The camera that the `view` of an instance's effect gives. What that leaves open comes from a trial run of
/// up to `frames` steps of `dt` seconds, which uses `world` up.
pub fn preview_camera(
    mut world: World,
    handle: Handle,
    size: [u32; 2],
    dt: f32,
    frames: u32,
) -> motes::Result<Camera> {
    let instance = world.get(handle)?;
    let viewfinder = Viewfinder::new(instance.effect(), size, None);
    let camera = viewfinder.untried(instance.position());
    if viewfinder.is_complete() {
        return Ok(camera);
    }
    let mut trial = Trial::default();
    for _ in 0..frames {
        world.update(dt)?;
        if trial.watch(&mut world, handle, &camera) {
            break;
        }
    }
    Ok(viewfinder.framed(&trial))
}
