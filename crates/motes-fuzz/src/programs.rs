//! The conformance suite's random effects, from any seed: the evaluator against the machine and native code.
//! An input is only a seed, so coverage does not guide this target.

#[path = "../../motes/tests/conformance/effects.rs"]
mod effects;
#[path = "../../motes/tests/conformance/host.rs"]
#[allow(dead_code, reason = "the fuzzer chooses the seeds")]
mod host;
#[path = "../../motes/tests/conformance/others.rs"]
mod others;
#[path = "../../motes/tests/conformance/scenery.rs"]
mod scenery;

use motes::{OneThread, Simd, World};
use twox_hash::XxHash64;

use effects::{Floats, Others, random_effect};
use host::{Play, compile};

pub fn run(bytes: &[u8]) {
    let seed = XxHash64::oneshot(0, bytes);
    let others = [Others::Unseen, Others::Seen][usize::from(seed >> 63 == 1)];
    let effect = compile(&random_effect(seed, 1, others, Floats::Touchy));
    let play = Play::new(seed, 3, 120);
    let expected = play.on(World::builder().reference_backend(), &effect);
    let level = fastrand::Rng::with_seed(seed).choice(Vec::from_iter(Simd::available()));
    for (simd, jit) in [(level.unwrap(), false), (Simd::best(), true)] {
        let got = play.on(
            World::builder().jobs(OneThread).simd(simd).jit(jit),
            &effect,
        );
        assert!(got == expected, "{simd:?}, JIT {jit}:\n{}", effect.source());
    }
}
