//! The wgpu renderer, held to the software one and to its manual.

#[macro_use]
extern crate libtest_mimic_collect;

mod built_in;
mod devices;
mod example;
mod faults;
#[path = "../../../motes-gpu/tests/harness/mod.rs"]
mod harness;
mod host;
mod materials;
mod passes;
mod picture;
mod presets;
mod settings;
mod stage;

fn main() {
    harness::run()
}
