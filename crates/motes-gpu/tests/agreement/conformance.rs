//! Random effects under a restless host. Every count and int is the reference's, and every float is
//! near it.

use motes::{World, WorldBuilder};

use crate::effects::{Floats, Others, random_effect};
use crate::host::{Play, Seen, compile, seeds};

/// Of a float's size, or of 1. A colour is a half float, whose last bit is worth half of this.
const TOLERANCE: f32 = 2e-3;

/// Holds `gpu` to the reference on a random effect, and gives what was seen.
fn compare(gpu: WorldBuilder, seed: u64, others: Others, steps: usize) -> Vec<Seen> {
    let effect = compile(&random_effect(seed, 1, others, Floats::Steady));
    let play = Play {
        culls: false,
        ..Play::new(seed, steps, 1500)
    };
    let expected = play.on(World::builder().reference_backend(), &effect);
    for (step, (got, expected)) in play.on(gpu, &effect).iter().zip(&expected).enumerate() {
        let case = format!("seed {seed}, step {step}:\n{}", effect.source());
        let place = (got.ints.iter().zip(&expected.ints)).position(|(a, b)| a != b);
        assert!(got.ints == expected.ints, "int {place:?} differs in {case}");
        assert_eq!(got.visits, expected.visits, "{case}");
        assert_eq!(got.floats.len(), expected.floats.len(), "{case}");
        for (place, pair) in got.floats.iter().zip(&expected.floats).enumerate() {
            let [a, b] = [*pair.0, *pair.1].map(f32::from_bits);
            let is_near = a == b || (a - b).abs() <= TOLERANCE * b.abs().max(1.0);
            assert!(is_near, "float {place} is {a}, not {b}, in {case}");
        }
    }
    expected
}

fn gpu() -> WorldBuilder {
    let [gpu, _] = crate::backends();
    gpu
}

#[test]
fn random_effects_agree_with_the_evaluator() {
    let steps = seeds(6).flat_map(|seed| compare(gpu(), seed, Others::Unseen, 10));
    let floats: usize = steps.map(|step| step.floats.len()).sum();
    assert!(floats > 300_000, "only {floats} floats were compared");
}

#[test]
fn random_effects_see_others_as_the_evaluator_does() {
    let steps = seeds(4).flat_map(|seed| compare(gpu(), seed, Others::Seen, 6));
    let visits: i64 = steps.map(|step| step.visits).sum();
    assert!(visits > 30_000, "only {visits} visits were compared");
}
