//! What users of particle engines expect, on the GPU: the tests of the `motes` crate.

#[macro_use]
extern crate libtest_mimic_collect;

mod harness;
#[path = "../../motes/tests/support/mod.rs"]
mod support;

#[path = "../../motes/tests/expectations"]
mod expectations {
    mod between;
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

/// The uniformity of shapes, and colliders.
#[path = "../../motes/tests/modules"]
mod modules {
    mod collision;
    pub mod run;
    mod shapes;
    mod solids;
}

use modules::run::{DT, ORIGIN, Run, assert_near};

fn main() {
    harness::run()
}
