//! The wgpu renderer, held to the software one and to its manual.

#[macro_use]
extern crate libtest_mimic_collect;

#[path = "../../../motes-gpu/tests/harness/mod.rs"]
mod harness;
mod picture;
mod presets;
mod stage;

fn main() {
    harness::run()
}
