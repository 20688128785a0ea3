//! What users of particle engines expect, on the GPU: the suite of the `motes` crate.

#[macro_use]
extern crate libtest_mimic_collect;

mod harness;
#[path = "../../motes/tests/support/mod.rs"]
mod support;

#[path = "../../motes/tests/expectations"]
mod expectations {
    mod bursts;
    mod clock;
    mod drawing;
    mod finishing;
    mod moving;
    mod prewarm;
    mod rates;
    mod seeds;
    mod sources;
    mod strips;
}

fn main() {
    harness::run()
}
