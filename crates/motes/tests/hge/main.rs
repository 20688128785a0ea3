//! Imported `.psi` files, against recorded runs of HGE 1.81 and against `docs/hge.md`.
#![cfg(all(feature = "import", feature = "files"))]

mod calls;
mod import;
mod reference;

use motes::psi::{Options, Psi};
use motes::{BatchData, Camera, Effect, Sprite, World};

const DT: f32 = 1.0 / 60.0;
const EMITTER: &str = "particles";

fn worlds() -> [World; 2] {
    [World::new(), World::builder().reference_backend().build()]
}

fn compile(psi: &Psi, options: &Options) -> Effect {
    let text = psi.to_effect(options).unwrap().text;
    let kept = [
        "position", "velocity", "size", "rotation", "color", "hge_age", "hge_life",
    ];
    let effect = Effect::builder().keep(kept).parse(&text);
    let effect = effect.unwrap_or_else(|error| panic!("{error}"));
    assert!(effect.warnings().is_empty(), "{:?}", effect.warnings());
    effect
}

/// Ten white particles a step, for ever, which stay where they are born for 10.5 steps.
fn steady() -> Psi {
    let mut psi = Psi::default();
    (psi.emission, psi.emission_time, psi.life) = (600, -1.0, [10.5 * DT; 2]);
    (psi.size_start, psi.size_end) = (1.0, 1.0);
    (psi.color_start, psi.color_end) = ([1.0; 4], [1.0; 4]);
    psi
}

fn screen() -> Camera {
    Camera::screen(800.0, 600.0)
}

fn sprites(batches: motes::Batches) -> Vec<Sprite> {
    let of_batch = |batch: motes::Batch| match batch.data {
        BatchData::Sprites(sprites) => sprites.instances.to_vec(),
        _ => panic!("a batch of something else"),
    };
    batches.flat_map(of_batch).collect()
}

/// The corners of each drawn sprite, as HGE lists them.
fn quads(world: &mut World) -> Vec<[f32; 8]> {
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
fn gap(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    let gaps = a.iter().zip(b).map(|(a, b)| (a - b).abs());
    gaps.max_by(f32::total_cmp).unwrap_or(0.0)
}
