//! Imported `.psi` files, against recorded runs of HGE 1.81 and against `docs/hge.md`.
#![cfg(all(feature = "import", feature = "files"))]

mod calls;
mod import;
mod recorded;
mod reference;
mod rig;

use motes::psi::Psi;
use motes::{BatchData, Sprite, World};

use rig::{DT, EMITTER, compile, gap, quads, screen};

fn worlds() -> [World; 2] {
    [World::new(), World::builder().reference_backend().build()]
}

/// Ten white particles a step, for ever, which stay where they are born for 10.5 steps.
fn steady() -> Psi {
    let mut psi = Psi::default();
    (psi.emission, psi.emission_time, psi.life) = (600, -1.0, [10.5 * DT; 2]);
    (psi.size_start, psi.size_end) = (1.0, 1.0);
    (psi.color_start, psi.color_end) = ([1.0; 4], [1.0; 4]);
    psi
}

fn sprites(batches: motes::Batches) -> Vec<Sprite> {
    let of_batch = |batch: motes::Batch| match batch.data {
        BatchData::Sprites(sprites) => sprites.instances.to_vec(),
        _ => panic!("a batch of something else"),
    };
    batches.flat_map(of_batch).collect()
}
