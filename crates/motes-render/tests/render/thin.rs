//! Small and thin sprites keep their light as they move, and fade with their area.

use motes_core::{Blend, BuiltinTexture, Camera, Facing, Filter};
use motes_render::builtin_texture;

use crate::stage::*;

/// The most by which a sprite's light strays from its area's worth, as a share of it, as it moves
/// and turns.
fn worst_error(stage: &mut Stage, mut layer: Layer, [width, height]: [f32; 2], worth: f32) -> f32 {
    let mut rng = fastrand::Rng::with_seed(7);
    layer.shapes[0].stretch = [1.0, height / width];
    let errors = (0..48).map(|step| {
        layer.sprites[0] = sprite([31.0 + rng.f32(), 31.0 + rng.f32(), 0.0], width, WHITE);
        layer.sprites[0].rotation = if step % 2 == 0 { 0.0 } else { rng.f32() * 6.3 };
        (stage.draw(&[&layer]).light() / (width * height * worth) - 1.0).abs()
    });
    errors.fold(0.0, f32::max)
}

#[test]
fn light_follows_area_wherever_a_sprite_lies() {
    let mut stage = Stage::new();
    for &(name, texture) in BuiltinTexture::NAMED {
        let image = builtin_texture(texture);
        let alphas = image
            .rgba()
            .chunks(4)
            .map(|texel| f32::from(texel[3]) / 255.0);
        let worth = alphas.sum::<f32>() / (image.width() * image.height()) as f32;
        let mut layer = Layer::square(Blend::Add, WHITE);
        layer.style.texture = motes_core::Texture::Builtin(texture);
        let dots = [0.01, 0.4, 1.0, 1.6, 2.0, 2.5, 3.5, 5.0, 11.0].map(|side| [side; 2]);
        for size in dots
            .into_iter()
            .chain([[0.05, 30.0], [1.0, 12.0], [2.5, 40.0], [20.0, 0.3]])
        {
            let error = worst_error(&mut stage, layer.clone(), size, worth);
            assert!(error < 0.04, "{name} at {size:?} strays by {error}");
        }
    }
}

#[test]
fn opaque_and_unfiltered_specks_fade_too() {
    let mut pixel_art = Layer::square(Blend::Alpha, WHITE);
    pixel_art.style.filter = Filter::Nearest;
    for layer in [pixel_art, Layer::square(Blend::Opaque, WHITE)] {
        for size in [[0.3, 0.3], [0.2, 20.0]] {
            assert!(worst_error(&mut Stage::new(), layer.clone(), size, 1.0) < 0.04);
        }
    }
}

#[test]
fn a_flake_turning_edge_on_fades_and_grows_no_longer() {
    let mut stage = Stage::new();
    let mut layer = Layer::square(Blend::Add, WHITE);
    layer.style.facing = Facing::Free;
    (layer.sprites[0].size, layer.sprites[0].rotation) = (10.0, 0.7);
    for seen in [0.3, 0.03, 0.001f32] {
        let shape = &mut layer.shapes[0];
        (shape.right, shape.up) = ([1.0, 0.0, 0.0], [0.0, seen, (1.0 - seen * seen).sqrt()]);
        let picture = stage.draw(&[&layer]);
        assert_near([picture.light() / (100.0 * seen)], [1.0], 0.04);
        assert!((0..64).all(|y| picture.at(20, y) == BLACK && picture.at(43, y) == BLACK));
    }
}

#[test]
fn a_thread_in_perspective_keeps_its_light() {
    let mut stage = Stage::new();
    stage.camera = Camera::perspective([0.0, 0.0, 4.0], [0.0; 3], std::f32::consts::FRAC_PI_2, 1.0);
    let mut layer = Layer::square(Blend::Add, WHITE);
    layer.style.facing = Facing::Free;
    let shape = &mut layer.shapes[0];
    (shape.right, shape.up, shape.stretch) = ([1.0, 0.0, 0.0], [0.0, 0.8, -0.6], [0.002, 1.0]);
    // The ends are at depths of 3.1 and 4.9, and 1.2 from the axis.
    let [near, far] = [32.0 / 3.1, 32.0 / 4.9];
    let area = 0.006 * (near + far) / 2.0 * 1.2 * (near + far);
    for step in 0..16 {
        layer.sprites[0] = sprite([step as f32 / 100.0, 0.0, 0.0], 3.0, WHITE);
        assert_near([stage.draw(&[&layer]).light() / area], [1.0], 0.04);
    }
}
