//! The loads, one in each module.

#[cfg(target_arch = "x86_64")]
mod boids;
mod flyweights;
#[cfg(target_arch = "x86_64")]
mod fountain;
mod instances;
mod scale;
#[cfg(target_arch = "x86_64")]
mod threads;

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
    flyweights::LOAD,
];
