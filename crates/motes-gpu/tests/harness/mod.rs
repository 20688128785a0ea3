//! Runs a suite whose tests need a GPU. With no adapter they are ignored; with `CI` set, they fail.
//!
//! That is known only at run time. So the suite has `harness = false`, takes its `#[test]` from
//! `#[macro_use] extern crate libtest_mimic_collect`, and calls [`run`] from `main`.
#![allow(dead_code, reason = "each suite uses a part of it")]

use std::env;
use std::sync::LazyLock;

use libtest_mimic_collect::TestCollection;
use libtest_mimic_collect::libtest_mimic::{self, Arguments};
use motes_gpu::Gpu;

static GPU: LazyLock<Result<Gpu, String>> = LazyLock::new(|| open(wgpu::Limits::default()));

/// A device of its own, on any adapter.
pub fn open(limits: wgpu::Limits) -> Result<Gpu, String> {
    let (device, queue) = device(limits)?;
    Gpu::new(&device, &queue).map_err(|error| error.to_string())
}

/// The same, whether or not it can run effects.
pub fn device(limits: wgpu::Limits) -> Result<(wgpu::Device, wgpu::Queue), String> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
        .map_err(|error| error.to_string())?;
    let wanted = wgpu::DeviceDescriptor {
        required_limits: limits,
        ..Gpu::device_descriptor(&adapter)
    };
    pollster::block_on(adapter.request_device(&wanted)).map_err(|error| error.to_string())
}

/// The device that the tests share. It has WebGPU's default limits.
pub fn gpu() -> &'static Gpu {
    GPU.as_ref().unwrap()
}

/// Waits for all the work that a device has been given.
pub fn finish(gpu: &Gpu) {
    motes_gpu::safety::wait(gpu.device(), None).unwrap();
}

pub fn run() -> ! {
    let is_ignored = GPU.is_err() && env::var_os("CI").is_none();
    let tests = TestCollection::collect_tests().into_iter();
    let tests = tests.map(|test| test.with_ignored_flag(is_ignored));
    let conclusion = libtest_mimic::run(&Arguments::from_args(), tests.collect());
    // A static is never dropped, and a driver that is still at work crashes as the process ends.
    GPU.iter().for_each(finish);
    conclusion.exit()
}
