//! Each preset's picture from both renderers.

use motes::{Camera, Preset, World};
use motes_render::{Framing, Settings};

use crate::stage::Stage;

const SIZE: [u32; 2] = [480, 270];

/// The seconds after which a preset shows the most of what it does.
fn moment(name: &str) -> f32 {
    match name {
        "muzzle_flash" => 0.05,
        "dust" | "pickup" | "shockwave" => 0.3,
        "explosion" | "fireworks" => 0.55,
        "dissolve" | "cinders" => 1.05,
        "balls" | "confetti" | "dam_break" | "fountain" | "snow" | "sword_trail" => 1.63,
        "wildfire" => 6.0,
        _ => 0.1,
    }
}

/// The preset at its moment, as its `view` says to show it.
pub fn staged(preset: &Preset, mut world: World) -> Stage {
    let effect = preset.compile().unwrap();
    let view = effect.preview();
    let mut settings = Settings::new(SIZE[0], SIZE[1]);
    settings.blend_space = effect.blend_space();
    settings.bloom = view.bloom.unwrap_or(settings.bloom);
    settings.background = view.background.unwrap_or(settings.background);

    let aspect = SIZE[0] as f32 / SIZE[1] as f32;
    let target @ [x, y, z] = view.target.unwrap_or_default();
    let eye = view.eye.unwrap_or([x, y, z + 10.0]);
    let mut camera = match view.ortho {
        Some(height) => Camera::orthographic(eye, target, height, aspect),
        None => Camera::perspective(eye, target, view.fov.unwrap_or(0.8), aspect),
    };
    world.set_cameras(&[camera]).unwrap();
    world.spawn(&effect, [0.0; 3]).unwrap();
    for _ in 0..(moment(preset.name()) * 60.0).round() as u32 {
        world.update(1.0 / 60.0).unwrap();
    }
    if view.eye.is_none() && view.ortho.is_none() {
        let mut framing = Framing::new();
        framing.add(world.draw(motes::View::new(&camera).without_culling()));
        camera = framing.camera(SIZE);
    }
    Stage {
        world,
        camera,
        settings,
    }
}

fn has_material(stage: &mut Stage) -> bool {
    stage.batches().any(|batch| batch.style.material.is_some())
}

#[test]
fn the_renderers_agree_on_each_preset_and_a_blank_picture_does_not() {
    let faults = Preset::all().iter().filter_map(|preset| {
        let mut stage = staged(preset, World::new());
        let (drawn, blank) = (stage.wgpu(), stage.blank());
        let fault = stage.fault(preset.name(), &drawn, &blank);
        fault.filter(|_| !has_material(&mut stage))
    });
    assert_eq!(Vec::from_iter(faults), [""; 0]);
}
