//! Growth and splitting.

use glam::Vec3;

use crate::{DT, ORIGIN, Run, assert_near};

#[test]
fn growth_follows_its_law_at_any_step() {
    for (update, expected) in [
        ("grow(3)", 5.0),
        ("grow(-3)", 0.0),
        ("grow_towards(10, half_life: 0.5)", 8.0),
        ("grow_towards(10, half_life: 0)", 10.0),
    ] {
        let source =
            format!("emitter p {{ spawn burst(1) {{ size = 2 }}\n update {{ {update} }} }}");
        for steps in [10, 144] {
            for mut run in Run::of(&source, ORIGIN) {
                let size = run.step(steps, 1.0 / steps as f32).read::<f32>("p", "size")[0];
                assert!((size - expected).abs() < 1e-4, "{update}: {size}");
            }
        }
    }
}

#[test]
fn splitting_keeps_mass_volume_and_momentum() {
    const PARENTS: usize = 300;
    let velocity = Vec3::new(1.0, -2.0, 3.0);
    let spawn = "mass = 6; size = 2; velocity = vec3(1, -2, 3); lifetime = 0.02";
    for (count, normal) in [(1, 0), (2, 0), (3, 0), (4, 0), (7, 0), (5, 1)] {
        // The brace ends `update`, so that the emitter gains a generator.
        let update =
            format!("}}\n spawn burst({count}) on p.death {{ split(4, vec3(0, 0, {normal}))");
        for mut run in Run::in_each_space(PARENTS as u32, spawn, &update, "") {
            let whole = run.step(1, DT).read::<f32>("p", "size")[0].powi(3);
            let velocities = run.step(2, DT).velocities();
            assert_eq!(velocities.len(), PARENTS * count);
            for (mass, size) in run
                .read::<f32>("p", "mass")
                .iter()
                .zip(run.read::<f32>("p", "size"))
            {
                assert!((mass * count as f32 - 6.0).abs() < 1e-5);
                assert!((size.powi(3) * count as f32 - whole).abs() < 1e-3);
            }
            let mut spread = Vec3::ZERO;
            for pieces in velocities.chunks(count) {
                assert_near(pieces.iter().sum::<Vec3>() / count as f32, velocity, 1e-4);
                for kick in pieces.iter().map(|piece| piece - velocity) {
                    let speed = if count == 1 { 0.0 } else { 4.0 };
                    assert!((kick.length() - speed).abs() < 1e-4, "{kick}");
                    assert!((kick.z * normal as f32).abs() < 1e-4, "{kick}");
                    spread += (kick / 4.0).powf(2.0) / velocities.len() as f32;
                }
            }
            // No way is favoured. The bound is four standard deviations for one pair a parent.
            match (count, normal) {
                (1, _) => {}
                (_, 0) => assert_near(spread, Vec3::splat(1.0 / 3.0), 0.07),
                _ => assert_near(spread, [0.5, 0.5, 0.0], 0.07),
            }
        }
    }
}
