//! The host's colliders. Whether a path grazes one hangs on a float, so a few particles may differ.

use fastrand::Rng;
use glam::Vec3;

use crate::presets::{start, step};
use crate::scenery::rearrange;

const HAIL: &str = "
    emitter p {
        spawn burst(3000) { position = on_sphere(4); velocity = in_sphere(9) - position * 9 }
        update { collide_world(0.05, friction: 0.1) }
    }
    emitter mark { spawn burst(1) on p.hit {} }";

#[test]
fn hail_meets_colliders_of_each_shape_as_they_move_come_and_go() {
    let (mut runs, mut hits) = (start(HAIL), [0; 2]);
    let mut positions = [const { Vec::new() }; 2];
    for number in 0..12 {
        (runs.iter_mut()).for_each(|(world, _)| rearrange(world, &mut Rng::with_seed(number)));
        let both = step(&mut runs);
        positions =
            (both.each_ref()).map(|own| own.attribute::<[f32; 3]>("p", "position").unwrap());
        hits = both.map(|own| own.emitter_counts("mark").unwrap().born);
    }
    let ([gpu, cpu], [gpu_hits, cpu_hits]) = (positions, hits);
    assert!(
        cpu_hits > 1000 && gpu_hits.abs_diff(cpu_hits) < cpu_hits / 100,
        "{hits:?}"
    );
    let is_near = |(a, b): &([f32; 3], [f32; 3])| Vec3::from(*a).distance((*b).into()) < 0.008;
    let near = gpu.into_iter().zip(cpu).filter(is_near).count();
    assert!(
        near >= 2970,
        "only {near} of 3,000 are where the CPU has them"
    );
}
