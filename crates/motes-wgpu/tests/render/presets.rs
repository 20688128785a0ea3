//! Each preset's picture from both renderers.

use motes::{Backend, BatchData, Camera, Handle, Preset, World};
use motes_render::{Framing, Settings};

use crate::harness::gpu;
use crate::picture::{AGREEMENT, similarity};
use crate::stage::Stage;

const SIZE: [u32; 2] = [480, 270];

/// The seconds after which a preset shows the most of what it does.
fn moment(name: &str) -> f32 {
    match name {
        "muzzle_flash" => 0.05,
        "dust" | "pickup" | "shockwave" => 0.3,
        "explosion" | "fireworks" => 0.55,
        "dissolve" => 1.05,
        "balls" | "confetti" | "dam_break" | "fountain" | "snow" | "sword_trail" => 1.63,
        "wildfire" => 6.0,
        _ => 0.1,
    }
}

/// The preset after some `seconds`, as its `view` says to show it.
fn staged(preset: &Preset, mut world: World, seconds: f32) -> (Stage, Handle) {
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
    let handle = world.spawn(&effect, [0.0; 3]).unwrap();
    for _ in 0..(seconds * 60.0).round() as u32 {
        world.update(1.0 / 60.0).unwrap();
    }
    if view.eye.is_none() && view.ortho.is_none() {
        let mut framing = Framing::new();
        framing.add(world.draw(motes::View::new(&camera).without_culling()));
        camera = framing.camera(SIZE);
    }
    (
        Stage {
            world,
            camera,
            settings,
        },
        handle,
    )
}

fn has_material(stage: &mut Stage) -> bool {
    stage.batches().any(|batch| batch.style.material.is_some())
}

#[test]
fn the_renderers_agree_on_each_preset_and_a_blank_picture_does_not() {
    let faults = Preset::all().iter().filter_map(|preset| {
        let (mut stage, _) = staged(preset, World::new(), moment(preset.name()));
        let (drawn, blank) = (stage.wgpu(), stage.blank());
        let fault = stage.fault(preset.name(), &drawn, &blank);
        // The software renderer draws a material plainly, and that must show.
        match has_material(&mut stage) {
            true => (fault.is_none()).then(|| format!("{}: no material shows", preset.name())),
            false => fault,
        }
    });
    assert_eq!(Vec::from_iter(faults), [""; 0]);
}

#[test]
fn they_agree_on_each_preset_that_a_gpu_simulates() {
    let faults = Preset::all().iter().filter_map(|preset| {
        // Its counts come late, so only the device knows how many particles to draw.
        let world = World::builder().backend(gpu().backend()).build();
        // A software device is slow to step those that need long.
        let (mut stage, handle) = staged(preset, world, moment(preset.name()).min(0.6));
        assert!(
            stage
                .batches()
                .all(|batch| matches!(batch.data, BatchData::Device(_)))
        );
        let (name, drawn, blank) = (
            format!("{}-gpu", preset.name()),
            stage.wgpu(),
            stage.blank(),
        );

        // The same particles, however chaotic the effect is.
        stage
            .world
            .get_mut(handle)
            .unwrap()
            .set_backend(Backend::CPU)
            .unwrap();
        if has_material(&mut stage) {
            let alike = similarity(&drawn, &stage.wgpu(), &blank);
            return (alike < AGREEMENT).then(|| format!("{name}: SSIM {alike}"));
        }
        stage.fault(&name, &drawn, &blank)
    });
    assert_eq!(Vec::from_iter(faults), [""; 0]);
}
