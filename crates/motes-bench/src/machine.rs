//! What the figures were measured on.

use std::{env::consts, fs, num::NonZero, thread};

use motes::Simd;

/// The CPU, its cores, and the widest SIMD that Motes uses on it.
pub fn describe() -> String {
    let cpu = cpu().unwrap_or_else(|| format!("An unnamed {} CPU", consts::ARCH));
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    format!(
        "{cpu}, {cores} cores, SIMD level `{}`.",
        Simd::best().name()
    )
}

/// A virtual machine may give only the brand, so the family and model follow it.
fn cpu() -> Option<String> {
    let info = fs::read_to_string("/proc/cpuinfo").ok()?;
    let field = |name: &str| {
        let mut pairs = info.lines().filter_map(|line| line.split_once(':'));
        pairs.find_map(|(key, value)| (key.trim() == name).then(|| value.trim()))
    };
    let (name, family, model) = (field("model name")?, field("cpu family")?, field("model")?);
    let is_virtual = field("flags")?.contains("hypervisor");
    let kind = if is_virtual { ", virtual" } else { "" };
    Some(format!("{name} (family {family}, model {model}{kind})"))
}
