//! Balls against the laws of impact, and in piles.

use glam::Vec3;

use crate::{DT, Run, assert_near};

fn balls(spawn: &str, update: &str) -> [Run; 2] {
    let source = format!(
        "effect {{ max_step: 1.0 / 480 }}
        grid near of p {{ cell_size: 0.4 }}
        emitter p {{
            attr size = 0.4
            {spawn}
            update {{ {update} }}
            stage measure {{ measure_balls(near) }}
            draw sprite
        }}"
    );
    Run::of(&source, [0.0; 3])
}

/// The momentum and the kinetic energy.
fn totals(run: &Run) -> (Vec3, f32) {
    let balls = run
        .vectors("p", "velocity")
        .into_iter()
        .zip(run.read::<f32>("p", "mass"));
    balls.fold((Vec3::ZERO, 0.0), |(momentum, energy), (velocity, mass)| {
        (
            momentum + velocity * mass,
            energy + velocity.length_squared() * mass / 2.0,
        )
    })
}

/// The deepest overlap, as a share of the smaller ball's size.
fn worst_overlap(run: &Run, emitter: &str) -> f32 {
    let (at, sizes) = (
        run.vectors(emitter, "position"),
        run.read::<f32>(emitter, "size"),
    );
    let pairs = (0..at.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let overlaps = pairs.map(|(a, b)| {
        ((sizes[a] + sizes[b]) / 2.0 - at[a].distance(at[b])) / sizes[a].min(sizes[b])
    });
    overlaps.max_by(f32::total_cmp).unwrap()
}

/// In none of the next second's frames is a ball a tenth of a millimetre from where it is now.
#[track_caller]
fn assert_at_rest(run: &mut Run, emitter: &str, rate: u32) {
    let before = run.vectors(emitter, "position");
    for _ in 0..rate {
        let now = run.step(1, 1.0 / rate as f32).vectors(emitter, "position");
        assert_eq!(now.len(), before.len());
        for (now, before) in now.into_iter().zip(&before) {
            assert_near(now, *before, 1e-4);
        }
    }
}

#[test]
fn two_balls_part_at_the_restitution_times_the_speed_that_they_met_at() {
    let spawn = "spawn burst(1) { position.x = -0.61; velocity.x = 3; mass = 3 }
        spawn burst(1) { position.x = 0.2; velocity.x = -1; size = 0.2 }";
    for restitution in [0.0, 0.2, 0.5, 0.9, 1.0] {
        for rate in [30, 144] {
            for mut run in balls(spawn, &format!("collide_balls(near, {restitution})")) {
                let after = run
                    .step(rate / 2, 1.0 / rate as f32)
                    .vectors("p", "velocity");
                assert_near(after[0], Vec3::X * (2.0 - restitution), 1e-3);
                assert_near(after[1], Vec3::X * (2.0 + 3.0 * restitution), 1e-3);
            }
        }
    }
}

#[test]
fn a_glancing_blow_sends_equal_balls_off_at_a_right_angle_unless_they_grip() {
    let spawn = "spawn burst(1) { position = vec3(-0.5, 0.2, 0); velocity.x = 1 }; spawn burst(1)";
    for friction in [0.0, 0.02] {
        for mut run in balls(spawn, &format!("collide_balls(near, 1, {friction})")) {
            // They meet with their middles on a line at 30° to the motion.
            let normal = Vec3::new(0.75f32.sqrt(), -0.5, 0.0);
            let struck = (normal + Vec3::Z.cross(normal) * friction) * normal.x;
            let after = run.step(20, DT).vectors("p", "velocity");
            assert_near(after[1], struck, 0.004);
            assert_near(after[0], Vec3::X - struck, 0.004);
        }
    }
}

#[test]
fn a_crowd_that_collides_keeps_its_momentum_and_gains_no_energy() {
    let spawn = "spawn burst(27) {
        position = in_stack(vec3(3), 0.5)
        velocity = vec3(1, 2, 0) - position * 4 + in_sphere(0.5)
        size = random(0.2, 0.4)
        mass = random(1, 10)
    }";
    for restitution in [0.0, 0.5, 1.0] {
        for mut run in balls(spawn, &format!("collide_balls(near, {restitution})")) {
            let (momentum, energy) = totals(run.step(1, 1e-3));
            let (later_momentum, later_energy) = totals(run.step(20, DT));
            assert_near(later_momentum, momentum, momentum.length() * 1e-5);
            assert!(later_energy < energy * 0.99, "{later_energy} from {energy}");
        }
    }
}

#[test]
fn balls_that_are_born_at_one_point_are_eased_apart_in_their_plane() {
    for mut run in balls("spawn burst(3)", "collide_balls(near)") {
        run.step(10, DT);
        assert!(worst_overlap(&run, "p") < 0.01);
        assert!(run.positions().iter().all(|at| at.z == 0.0));
        assert!(totals(&run).1 < 0.01);
    }
}

#[test]
fn a_flat_pile_comes_to_rest_however_bouncy_its_balls() {
    let spawn = "spawn burst(50) {
        position = in_stack(vec3(5, 1, 1), 0.45) + UP + in_circle(0.02)
        size = random(0.2, 0.4)
        mass = size * size
    }";
    for (restitution, rate) in [(0.0, 60), (0.5, 30), (0.5, 144), (0.9, 60)] {
        let update = format!(
            "gravity()
            collide_balls(near, {restitution})
            keep_in_box(vec3(2.4, 20, 0), center: UP * 10, radius: size / 2, friction: 0.05)"
        );
        let [mut run, _] = balls(spawn, &update);
        assert_at_rest(run.step(7 * rate, 1.0 / rate as f32), "p", rate);
        let overlap = worst_overlap(&run, "p");
        assert!(overlap > 0.0 && overlap < 0.05, "{overlap}");
    }
}

#[test]
#[cfg(feature = "presets")]
fn the_presets_pile_comes_to_rest() {
    let [mut run, _] = Run::of(motes::Preset::named("balls").unwrap().source(), [0.0; 3]);
    assert_at_rest(run.step(600, DT), "ball", 60);
    let overlap = worst_overlap(&run, "ball");
    println!("{overlap}");
    assert!(overlap > 0.0 && overlap < 0.05, "{overlap}");
}
