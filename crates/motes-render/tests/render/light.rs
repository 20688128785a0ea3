//! Bloom and tone mapping.

use motes_core::{Blend, BuiltinTexture};

use crate::stage::*;

#[test]
fn ordinary_colours_and_backgrounds_are_left_alone() {
    let mut stage = Stage::new();
    stage.settings.bloom = 1.0;
    stage.settings.background = [0.00518, 0.5, 1.0, 1.0];
    let picture = stage.draw(&[&Layer::square(Blend::Alpha, [1.0, 0.2159, 0.0, 1.0])]);
    assert_eq!(picture.shown(16, 32), [255, 128, 0, 255]);
    assert_eq!(picture.shown(15, 32), [16, 188, 255, 255]);
}

#[test]
fn bright_colours_bleach_steadily_towards_white() {
    let mut stage = Stage::new();
    let blues = [1.0, 1.1, 2.0, 8.0, 60.0, 10_000.0].map(|red| {
        let picture = stage.draw(&[&Layer::square(Blend::Add, [red, 0.0, 0.0, 1.0])]);
        assert_eq!(picture.shown(32, 32)[0], 255);
        assert_near([picture.at(32, 32)[0] / red], [1.0], 1e-3);
        picture.shown(32, 32)[2]
    });
    assert!(blues.is_sorted_by(|a, b| a < b), "{blues:?}");
    assert!(
        blues[0] == 0 && blues[1] < 32 && blues[5] == 255,
        "{blues:?}"
    );
}

#[test]
fn bloom_adds_its_share_of_the_light_given_off() {
    let mut stage = Stage::new();
    stage.settings.bloom = 0.5;
    for (blend, red, given_off) in [(Blend::Add, 0.5, 0.5), (Blend::Alpha, 4.0, 3.0)] {
        for (size, x) in [(4.0, 32.0), (0.5, 32.0), (0.5, 32.5)] {
            let dot = sprite([x, 32.0, 0.0], size, [red, 0.0, 0.0, 1.0]);
            let picture = stage.draw(&[&Layer::new(BuiltinTexture::Square, blend, &[dot])]);
            let halo = picture.light() / (size * size) - red;
            assert_near([halo / given_off], [0.5], 0.02);
            let fall = [36, 40, 48, 60].map(|y| picture.at(32, y)[0]);
            assert!(fall.is_sorted_by(|a, b| a > b) && fall[3] > 0.0, "{fall:?}");
        }
    }
}

#[test]
fn bloom_is_the_same_at_any_resolution() {
    let dot = Layer::new(
        BuiltinTexture::Square,
        Blend::Add,
        &[sprite([32.0, 32.0, 0.0], 2.0, WHITE)],
    );
    // The share of the halo that lies beyond each of these distances to the left and right.
    let tails = |side: usize| {
        let mut stage = Stage::new();
        (stage.settings.size, stage.settings.bloom) = ([side as u32; 2], 1.0);
        let picture = stage.draw(&[&dot]);
        [2.0, 4.0, 8.0].map(|distance| {
            let beyond = |index: usize| {
                (((index % side) as f32 + 0.5) * 64.0 / side as f32 - 32.0).abs() > distance
            };
            let pixels = picture
                .linear
                .iter()
                .enumerate()
                .filter(|&(index, _)| beyond(index));
            pixels.map(|(_, pixel)| pixel[0]).sum::<f32>() / (side as f32 / 32.0).powi(2)
        })
    };
    let expected = tails(720);
    assert!(expected[2] > 0.02, "the halo is wide: {expected:?}");
    for side in [128, 181, 333] {
        assert_near(tails(side), expected, 0.02);
    }
}
