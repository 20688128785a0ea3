//! Chains and cloth, and what holds them.

use glam::{Quat, Vec3};

use crate::{DT, ORIGIN, Run, assert_near};

const SHEET: &str = "position = on_cloth(4, 0.5)";

fn linked(members: &str) -> [Run; 2] {
    Run::of(&format!("emitter p {{ {members} }}"), [0.0; 3])
}

fn gaps(places: &[Vec3]) -> impl Iterator<Item = f32> {
    places.windows(2).map(|pair| pair[0].distance(pair[1]))
}

#[test]
fn a_chain_hangs_in_a_catenary() {
    // The curve y = cosh(x) from x = -1 to 1, in 16 links. It starts as a straight, slack line.
    let spacing = 2.0 * 1.0_f32.sinh() / 16.0;
    for mut run in linked(&format!(
        "spawn burst(17) {{ position = vec3(nth / 8.0 - 1, cosh(1), 0) }}
        update {{ gravity(); drag(5); if id % 16 == 0 {{ pin(vec3(id / 8 - 1, cosh(1), 0)) }} }}
        repeat 24 {{ stage links {{ chain(p, {spacing}) }} }}"
    )) {
        let places = run.step(500, 0.005).positions();
        for (nth, place) in places.iter().enumerate() {
            let x = ((nth as f32 - 8.0) * spacing).asinh();
            assert_near(*place, [x, x.cosh(), 0.0], 0.01);
        }
        assert!(gaps(&places).all(|gap| (gap / spacing - 1.0).abs() < 0.005));
    }
}

#[test]
fn links_under_load_stretch_as_documented() {
    for (call, per_pass) in [("chain(p, 0.5)", 0.3), ("cloth(p, 1, 0.5)", 0.125)] {
        for mut run in linked(&format!(
            "spawn burst(21) {{ position.y = nth * -0.5 }}
            update {{ drag(8); gravity(); if id == 0 {{ pin(origin) }} }}
            repeat 4 {{ stage links {{ {call} }} }}"
        )) {
            let places = run.step(300, DT).positions();
            // The first link has a pinned end, so the other takes up all its slack.
            for (nth, gap) in gaps(&places).enumerate().skip(3).take(12) {
                let stretch = (20 - nth) as f32 * 9.81 * DT * DT / (per_pass * 4.0);
                let error = (gap - 0.5) / stretch - 1.0;
                assert!(error.abs() < 0.05, "{call}: link {nth} is off by {error}");
            }
        }
    }
}

#[test]
fn free_links_keep_their_length_and_momentum_with_unequal_masses() {
    for (spawn, call, columns) in [
        ("position.x = nth * 0.5", "chain(p, 0.5)", 12),
        (SHEET, "cloth(p, 4, 0.5)", 4),
    ] {
        // One pass is the least stable number, and gives the most.
        for (passes, give) in [(1, 0.15), (12, 0.02)] {
            for mut run in linked(&format!(
                "spawn burst(12) {{ {spawn}; velocity = in_sphere(1); mass = random(0.5, 3) }}
                repeat {passes} {{ stage links {{ {call} }} }}"
            )) {
                let masses = run.step(1, DT).read::<f32>("p", "mass");
                let momentum = |run: &Run| -> Vec3 {
                    let each = run.vectors("p", "velocity").into_iter().zip(&masses);
                    each.map(|(velocity, mass)| velocity * *mass).sum()
                };
                let first = momentum(&run);
                for _ in 0..60 {
                    let places = run.step(2, DT).positions();
                    let down = places.iter().zip(&places[columns..]);
                    let across = places.chunks(columns).flat_map(gaps);
                    for gap in across.chain(down.map(|(a, b)| a.distance(*b))) {
                        assert!((gap / 0.5 - 1.0).abs() < give, "{call} × {passes}: {gap}");
                    }
                }
                assert_near(momentum(&run), first, 1e-3);
            }
        }
    }
}

#[test]
fn strands_and_sheets_are_apart_and_a_death_cuts_a_chain() {
    let at_rest = |members: &str, count| {
        for mut run in linked(members) {
            let velocities = run.step(10, DT).vectors("p", "velocity");
            assert_eq!(velocities.len(), count);
            assert!(velocities.iter().all(|it| it.length() < 1e-4), "{members}");
        }
    };
    let chain = "stage links { chain(p, 1) }";
    let row = "position.x = nth + nth / 3 * 10";
    at_rest(
        &format!("spawn burst(6) {{ {row}; strand = nth / 3 }}; {chain}"),
        6,
    );
    at_rest(
        &format!("spawn burst(6) {{ {row}; if nth == 2 {{ kill }} }}; {chain}"),
        5,
    );
    let sheets = format!(
        "spawn burst(12) {{ {SHEET} }}
        spawn burst(8) {{ {SHEET}; position.z = 5 }}
        stage links {{ cloth(p, 4, 0.5) }}"
    );
    at_rest(&sheets, 20);
}

#[test]
fn a_pin_follows_its_point_against_any_force_and_lets_go_at_its_speed() {
    let update = "if time < 0.51 { gravity(); pin(origin + vec3(2 * time, 1, 0)) }";
    for mut run in Run::in_each_space(1, "", update, "") {
        for seconds in [0.5, 1.0] {
            let expected = Vec3::from(ORIGIN) + Vec3::new(2.0 * seconds, 1.0, 0.0);
            assert_near(run.step(30, DT).positions()[0], expected, 2e-3);
        }
    }
}

#[test]
fn a_tether_is_slack_within_reach_and_swings_as_a_pendulum() {
    for mut run in linked(
        "spawn burst(2) { position = if nth == 0 { vec3(sin(0.1), -cos(0.1), 0) } else { UP * 0.5 } }
        update { if id == 0 { gravity() } }
        stage string { tether(origin, 1) }",
    ) {
        let half_a_swing = std::f32::consts::PI / 9.81_f32.sqrt();
        let dt = half_a_swing / 200.0;
        let places = run.step(200, dt).positions();
        let angle = 0.1 * (-9.81 * dt / 2.0 * half_a_swing).exp();
        assert_near(places[0], [-angle.sin(), -angle.cos(), 0.0], 1e-4);
        assert_eq!(places[1], Vec3::Y * 0.5);
    }
}

#[test]
fn a_sail_drags_only_along_its_normal() {
    let update = "sail_drag(vec3(0, 0, -3), 2, wind: vec3(5, 5, 5))";
    for steps in [10, 144] {
        for mut run in linked(&format!(
            "spawn burst(1) {{ velocity = vec3(1) }}; update {{ {update} }}"
        )) {
            let velocity = run.step(steps, 1.0 / steps as f32).vectors("p", "velocity")[0];
            assert_near(velocity, [1.0, 1.0, 5.0 - 4.0 * (-2.0_f32).exp()], 1e-4);
        }
    }
}

#[test]
fn a_sheet_has_its_normal_and_bands_that_meet_however_it_is_turned() {
    for (axis, angle) in [
        (Vec3::X, 0.0),
        (Vec3::ONE, 1.0),
        (Vec3::Z, std::f32::consts::PI),
    ] {
        let turn = Quat::from_axis_angle(axis.normalize(), angle);
        let [x, y, z, w] = turn.to_array();
        for mut run in linked(&format!(
            "spawn burst(12) {{ {SHEET}; position = rotate(vec4({x:?}, {y:?}, {z:?}, {w:?}), position) }}
            draw sprite {{ cloth_band(p, 4); velocity = cloth_normal(p, 4) }}"
        )) {
            let middles = run.step(1, DT).positions();
            let widths = run.read::<f32>("p", "size");
            let turns = run.read::<[f32; 4]>("p", "orientation");
            let knot = |column, row| turn * Vec3::new(column as f32, -(row as f32), 0.0) * 0.5;
            for (nth, normal) in run.vectors("p", "velocity").into_iter().enumerate() {
                assert_near(normal, turn * Vec3::Z, 1e-5);
                let (column, row) = (nth % 4, nth / 4);
                let half = Quat::from_array(turns[nth]) * Vec3::Y * widths[nth] / 2.0;
                assert_near(middles[nth] + half, knot(column, row), 1e-5);
                assert_near(middles[nth] - half, knot(column, (row + 1).min(2)), 1e-5);
            }
        }
    }
}
