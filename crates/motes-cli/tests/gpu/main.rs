//! The options that need a GPU.

#[macro_use]
extern crate libtest_mimic_collect;

mod backend;
#[path = "../../../motes-gpu/tests/harness/mod.rs"]
mod harness;
mod renderer;
#[allow(dead_code, reason = "it serves the main suite too")]
#[path = "../cli/sandbox.rs"]
mod sandbox;

fn main() {
    harness::run()
}
