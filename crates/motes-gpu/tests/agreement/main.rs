//! The GPU against the CPU, and against HGE. `MOTES_SEEDS` asks for more random effects.

#[macro_use]
extern crate libtest_mimic_collect;

mod colliders;
mod conformance;
#[path = "../harness/mod.rs"]
mod harness;
mod hge;
mod presets;

#[path = "../../../motes/tests/conformance/effects.rs"]
mod effects;
#[path = "../../../motes/tests/conformance/host.rs"]
mod host;
#[path = "../../../motes/tests/conformance/others.rs"]
mod others;
#[path = "../../../motes/tests/hge/recorded.rs"]
mod recorded;
#[path = "../../../motes/tests/hge/rig.rs"]
mod rig;
#[path = "../../../motes/tests/conformance/scenery.rs"]
mod scenery;

include!("../support/backends.rs");

fn main() {
    harness::run()
}
