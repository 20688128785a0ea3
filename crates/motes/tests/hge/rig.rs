//! Runs and draws an imported file as HGE would.

use motes::psi::{Options, Psi};
use motes::{BatchData, Camera, Effect, World};

pub const DT: f32 = 1.0 / 60.0;
pub const EMITTER: &str = "particles";

pub fn compile(psi: &Psi, options: &Options) -> Effect {
    let text = psi.to_effect(options).unwrap().text;
    let kept = [
        "position", "velocity", "size", "rotation", "color", "hge_age", "hge_life",
    ];
    let effect = Effect::builder().keep(kept).parse(&text);
    let effect = effect.unwrap_or_else(|error| panic!("{error}"));
    assert!(effect.warnings().is_empty(), "{:?}", effect.warnings());
    effect
}

pub fn screen() -> Camera {
    Camera::screen(800.0, 600.0)
}

/// The corners of each drawn sprite, as HGE lists them.
pub fn quads(world: &mut World) -> Vec<[f32; 8]> {
    let mut quads = Vec::new();
    for batch in world.draw(&screen()) {
        let BatchData::Sprites(sprites) = batch.data else {
            panic!("a batch of something else");
        };
        let aspect = batch.style.aspect([128, 128]);
        quads.extend((0..sprites.instances.len()).map(|index| {
            let corners = sprites
                .quad(index, batch.style, aspect, &screen())
                .corners();
            std::array::from_fn::<_, 8, _>(|k| corners[k / 2][k % 2])
        }));
    }
    quads
}

/// The greatest difference between two lists, with NaN as the worst.
pub fn gap(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    let gaps = a.iter().zip(b).map(|(a, b)| (a - b).abs());
    gaps.max_by(f32::total_cmp).unwrap_or(0.0)
}
