//! Heat that flows between particles.

use std::f32::consts::PI;

use crate::{DT, Run};

fn grains(count: u32, spawn: &str, grid: &str, contacts: &str) -> [Run; 2] {
    let source = format!(
        "grid near of p {{ {grid} }}
        emitter p {{
            spawn burst({count}) {{ {spawn} }}
            stage touch {{ measure_conduction(near, {contacts}) }}
            stage flow {{ conduct_heat(near) }}
        }}"
    );
    Run::of(&source, [0.0; 3])
}

fn heats(run: &Run) -> Vec<f32> {
    run.read("p", "heat")
}

#[test]
fn a_pair_of_unequal_masses_follows_newtons_law_at_any_rate_of_steps() {
    let spawn = "position.x = nth * 0.25; mass = 1 + 2 * nth; heat = 8 * (1 - nth)";
    for steps in [5, 30, 500] {
        for mut run in grains(2, spawn, "cell_size: 1", "1, conductance: 2") {
            // The gap decays at the rate 2 × 0.75 × (1 / 1 + 1 / 3), towards a mean of 2.
            let gap = 8.0 * (-2.0_f32 * 0.5).exp();
            let got = heats(run.step(steps, 0.5 / steps as f32));
            assert!((got[0] - (2.0 + gap * 0.75)).abs() < 1e-4, "{got:?}");
            assert!((got[1] - (2.0 - gap * 0.25)).abs() < 1e-4, "{got:?}");
        }
    }
}

#[test]
fn a_wave_of_heat_in_a_rod_decays_as_the_heat_equation_says() {
    let spawn = "position.x = nth; heat = cos(PI * (nth + 0.5) / total)";
    for mut run in grains(12, spawn, "cell_size: 2", "2, conductance: 4") {
        // Each touches the next at half strength, so the diffusivity is 2.
        let left = (-2.0 * (PI / 12.0).powi(2) * 4.0).exp();
        for (nth, heat) in heats(run.step(800, 0.005)).into_iter().enumerate() {
            let expected = left * (PI * (nth as f32 + 0.5) / 12.0).cos();
            assert!((heat - expected).abs() < 0.01, "{heat} is not {expected}");
        }
    }
}

#[test]
fn total_heat_is_kept_and_nothing_overshoots_at_any_conductance() {
    let spawn = "position = in_sphere(1.5); velocity = in_sphere(1)
        mass = exp(random(-4, 4)); heat = if nth % 3 == 0 { 5 } else { 1 }";
    let uneven = "1 + random_at(id), conductance: exp(8 * random_at(-id))";
    for (grid, contacts, dt) in [
        ("cell_size: 1", "1, conductance: 0.5", DT),
        ("cell_size: 1", "1, conductance: 1e6", 0.1),
        ("cell_size: 1", "1, conductance: FOREVER", 0.1),
        ("cell_size: 1", uneven, DT),
        ("cell_size: 1, max_per_cell: 2", "1, conductance: 50", DT),
        ("size: vec3(2), cells: vec3(2)", "1, conductance: 50", DT),
    ] {
        for mut run in grains(60, spawn, grid, contacts) {
            let first = Vec::from_iter((0..60).map(|nth| if nth % 3 == 0 { 5.0 } else { 1.0 }));
            let mut before = first.clone();
            let range = |heats: &[f32]| {
                let widen = |(low, high): (f32, f32), &heat| (low.min(heat), high.max(heat));
                heats.iter().fold((f32::MAX, f32::MIN), widen)
            };
            for _ in 0..20 {
                let after = heats(run.step(1, dt));
                let masses = run.read::<f32>("p", "mass");
                let total = |heats: &[f32]| -> f64 {
                    let each = heats.iter().zip(&masses);
                    each.map(|(heat, mass)| f64::from(heat * mass)).sum()
                };
                let drift = total(&after) / total(&first) - 1.0;
                assert!(drift.abs() < 1e-6, "{grid}; {contacts}: {drift}");
                let ((low, high), (least, most)) = (range(&after), range(&before));
                assert!(low > least - 1e-5 && high < most + 1e-5, "{contacts}");
                before = after;
            }
            let changed = before
                .iter()
                .zip(first)
                .filter(|(a, b)| (*a - b).abs() > 0.01);
            assert!(changed.count() > 10, "{grid}; {contacts}: little flowed");
        }
    }
}

#[test]
fn what_has_no_mass_takes_its_neighbours_heat_and_what_is_out_of_reach_keeps_its_own() {
    let spawn = "position.x = nth * nth * 0.5; mass = nth; heat = nth + 1";
    for mut run in grains(3, spawn, "cell_size: 1", "1") {
        let got = heats(run.step(1, DT));
        assert!((got[0] - 2.0).abs() < 1e-5, "{got:?}");
        assert_eq!(got[1..], [2.0, 3.0]);
    }
}

#[cfg(feature = "presets")]
#[test]
fn a_wildfire_spreads_only_by_conduction() {
    let source = motes::Preset::named("wildfire").unwrap().source();
    let watched = source.replace(
        "draw mesh(file: cone) {",
        "draw mesh { mass = fuel }\ndraw mesh {",
    );
    for (spread, burnt) in [(0.0, 4), (0.8, 40)] {
        for mut run in Run::of(&watched, [0.0; 3]) {
            let mut instance = run.world.get_mut(run.handle).unwrap();
            instance.set("radius", 5.0).unwrap();
            instance.set("spread", spread).unwrap();
            let fuel = run.step(180, 1.0 / 30.0).read::<f32>("tree", "mass");
            let lit = fuel.iter().filter(|&&fuel| fuel < 1.0).count();
            assert_eq!((lit, fuel.len()), (burnt, 40));
        }
    }
}
