//! The triangles of strips that stay on the device.

#[macro_use]
extern crate libtest_mimic_collect;

#[path = "../../src/bands/mod.rs"]
#[allow(dead_code, reason = "only the renderer draws")]
mod bands;
#[path = "../../../motes-gpu/tests/harness/mod.rs"]
mod harness;
#[path = "../render/picture.rs"]
#[allow(dead_code, reason = "this suite uses a part of it")]
mod picture;
#[path = "../render/stage.rs"]
#[allow(dead_code, reason = "this suite uses a part of it")]
mod stage;
#[path = "../../src/strip_vertex.rs"]
mod strip_vertex;

mod agreement;
mod batch;
mod paths;
mod pictures;
mod rig;
mod sight;
mod sizes;
/// The CPU's own tests of turns, on the device's triangles.
#[path = "../../../motes-core/tests/strips/turns.rs"]
mod turns;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use motes_core::{Camera, StripPoint};

use batch::{Batch, Triangle};
use paths::{corner, flat, in_disc};
use rig::Rig;
use sight::{cover, front};

/// The tests share one, since its shaders are slow to compile.
fn rig() -> MutexGuard<'static, Rig> {
    static RIG: LazyLock<Mutex<Rig>> = LazyLock::new(|| Rig::new(harness::gpu()).into());
    RIG.lock().unwrap_or_else(PoisonError::into_inner)
}

fn band(points: &[StripPoint], camera: &Camera) -> Vec<Triangle> {
    rig().triangles(&Batch::ribbons([points.to_vec()]), camera)
}

fn main() {
    harness::run()
}
