//! Kernels as WGSL: held to naga's validator, and on a device to the evaluator.
//!
//! With no adapter, the tests that need one are ignored. With `CI` set, they fail instead.

mod operations;
mod programs;
mod rig;

use std::{array, env};

use libtest_mimic_collect::libtest_mimic::{self, Arguments, Trial};
use motes::Preset;

use programs::random_kernel;
use rig::{Gpu, Inputs, evaluate, validate};

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..env::var("MOTES_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn every_kernel_of_every_preset_is_valid() {
    let options = motes_compile::Options {
        assets: None,
        keep: &[],
        images: &[],
        decodes_textures: false,
        interpolates: false,
        load: |_, name, _| Err(format!("no `{name}`")),
    };
    for preset in Preset::all() {
        let compiled = motes_compile::compile(preset.name(), preset.source(), options);
        compiled.program.unwrap().kernels.iter().for_each(validate);
    }
}

fn random_kernels_are_valid() {
    seeds(100).for_each(|seed| validate(&random_kernel(seed)));
}

fn random_kernels_agree_with_the_evaluator(gpu: &Gpu) {
    for seed in seeds(40) {
        let (kernel, mut rng) = (random_kernel(seed), fastrand::Rng::with_seed(seed));
        let lanes: [Inputs; 100] = array::from_fn(|_| array::from_fn(|_| rng.u32(..)));
        for (lane, got) in lanes.iter().zip(gpu.run(&kernel, &lanes)) {
            assert_eq!(
                got,
                evaluate(&kernel, lane),
                "seed {seed}:\n{}",
                rig::shader(&kernel)
            );
        }
    }
}

fn main() {
    let gpu = Gpu::find();
    let anywhere = |name, test: fn()| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    let on_device = |name, test: fn(&Gpu)| {
        let (gpu, is_ignored) = (gpu.clone(), gpu.is_none() && env::var_os("CI").is_none());
        Trial::test(name, move || {
            test(&gpu.ok_or("there is no adapter")?);
            Ok(())
        })
        .with_ignored_flag(is_ignored)
    };
    let trials = vec![
        anywhere(
            "every_kernel_of_every_preset_is_valid",
            every_kernel_of_every_preset_is_valid,
        ),
        anywhere("random_kernels_are_valid", random_kernels_are_valid),
        on_device(
            "each_operation_agrees_with_the_evaluator",
            operations::each_operation_agrees_with_the_evaluator,
        ),
        on_device(
            "random_kernels_agree_with_the_evaluator",
            random_kernels_agree_with_the_evaluator,
        ),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
