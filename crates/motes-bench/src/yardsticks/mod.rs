//! Effects written by hand, to time beside the engine. None uses a fused multiply-add.
#![allow(unsafe_code)]

pub mod boids;
pub mod fountain;
pub mod hge;
pub mod trig;

use anyhow::{Result, ensure};

fn require_avx2() -> Result<()> {
    use std::is_x86_feature_detected as has;
    let found = has!("avx2") && has!("f16c") && has!("popcnt");
    ensure!(found, "the hand-written code needs AVX2, F16C and POPCNT");
    Ok(())
}

/// A number in [0, 1) from a particle's id and the place of the call.
#[inline(always)]
fn random(id: u32, place: u32) -> f32 {
    let mut h = id.wrapping_add(place.wrapping_mul(0x9e37_79b9));
    h = (h ^ h >> 16).wrapping_mul(0x85eb_ca6b);
    h = (h ^ h >> 13).wrapping_mul(0xc2b2_ae35);
    (h >> 8) as f32 / (1 << 24) as f32
}
