//! The loads, one in each module.

#[cfg(target_arch = "x86_64")]
mod boids;
mod compile;
mod flyweights;
#[cfg(target_arch = "x86_64")]
mod fountain;
mod game;
#[cfg(target_arch = "x86_64")]
mod hge;
mod instances;
mod neighbours;
mod presets;
#[cfg(feature = "renderer")]
mod renderer;
mod scale;
mod sleep;
#[cfg(target_arch = "x86_64")]
mod threads;
#[cfg(target_arch = "x86_64")]
mod trig;
mod web;

use anyhow::Result;

use crate::effort::Effort;
use crate::report::Report;

/// Something to measure.
pub struct Load {
    pub name: &'static str,
    pub about: &'static str,
    /// Measures it. A self-check that fails is an error; a missed target is not.
    pub run: fn(Effort) -> Result<Report>,
}

/// Every load that this architecture can run.
pub const LOADS: &[Load] = &[
    #[cfg(target_arch = "x86_64")]
    fountain::LOAD,
    #[cfg(target_arch = "x86_64")]
    threads::LOAD,
    instances::LOAD,
    scale::LOAD,
    #[cfg(target_arch = "x86_64")]
    boids::LOAD,
    neighbours::LOAD,
    #[cfg(target_arch = "x86_64")]
    hge::LOAD,
    game::LOAD,
    sleep::LOAD,
    compile::LOAD,
    #[cfg(target_arch = "x86_64")]
    trig::LOAD,
    flyweights::LOAD,
    presets::LOAD,
    web::LOAD,
    #[cfg(feature = "renderer")]
    renderer::LOAD,
];
