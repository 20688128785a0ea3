//! The liquid, against an experiment and against what any liquid does. Its settings are the defaults.

mod plot;

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use glam::Vec3;

use crate::{DT, Run, assert_near};

const DROP: f32 = 0.1;
const GRAVITY: f32 = 9.81;

/// Martin and Moyce's measurements of 1952, as PySPH digitised them: t·√(2g/a), and the distance of
/// the front from the back wall over a, for a column of width a and height 2a.
const MEASURED: [(f32, f32); 5] = [
    (1.212, 1.443),
    (2.283, 2.689),
    (2.950, 3.728),
    (3.905, 4.999),
    (4.961, 6.271),
];

fn liquid(members: &str) -> String {
    format!(
        "effect {{ max_step: 1.0 / 240 }}
        grid near of p {{ cell_size: 2 * {DROP} }}
        emitter p {{
            attr size = {DROP}
            {members}
            stage measure {{ measure_liquid(near) }}
            draw sprite
        }}"
    )
}

/// For long runs, which brute force would take minutes over.
fn on_default_back_end(source: &str) -> Run {
    let [run, _] = Run::of(source, [0.0; 3]);
    run
}

/// A column twice as high as it is wide, against the wall at x = 0 of a tank. All is counted in drops.
#[derive(Clone, Copy, Debug)]
struct Dam {
    columns: u32,
    /// Along z. A dam with 1 is flat.
    thickness: u32,
    tank: u32,
}

impl Dam {
    const fn new(columns: u32, thickness: u32, tank: u32) -> Self {
        Self {
            columns,
            thickness,
            tank,
        }
    }

    fn source(self) -> String {
        let Self {
            columns,
            thickness,
            tank,
        } = self;
        let flat = thickness == 1;
        liquid(&format!(
            "spawn burst(2 * {columns} * {columns} * {thickness}) {{
                let counts = vec3({columns}, 2 * {columns}, {thickness})
                position = in_stack(counts, size) + counts * size / 2
            }}
            update {{
                let tank = vec3({tank}, 200, {thickness}) * size
                gravity()
                flow_as_liquid(near, flat: {flat})
                keep_in_box(tank, center: tank / 2, radius: size / 2, restitution: 0)
            }}"
        ))
    }

    /// The front at each of the rising `times`, both in the units of [`MEASURED`].
    fn fronts(self, times: impl IntoIterator<Item = f32>, rate: f32) -> Vec<(f32, f32)> {
        let width = self.columns as f32 * DROP;
        let mut run = on_default_back_end(&self.source());
        let mut now = 0.0;
        let front_at = |time: f32| {
            let seconds = (time - now) / (2.0 * GRAVITY / width).sqrt();
            run.step((seconds * rate) as u32, 1.0 / rate);
            run.step(1, (seconds * rate).fract() / rate);
            now = time;
            let furthest = run.positions().iter().map(|at| at.x).fold(0.0, f32::max);
            (time, (furthest + DROP / 2.0) / width)
        };
        times.into_iter().map(front_at).collect()
    }

    /// The volume under the surface, over that of the column. The surface is the top of the highest
    /// drop over each patch of the floor, and a patch is just wide enough never to fall between drops.
    fn volume(self, positions: &[Vec3]) -> f32 {
        let mut tops = BTreeMap::new();
        for at in positions {
            let patch = (*at / (1.5 * DROP)).as_ivec3();
            let top = tops.entry((patch.x, patch.z)).or_insert(0.0);
            *top = f32::max(*top, at.y / DROP + 0.5);
        }
        let level = tops.values().sum::<f32>() / tops.len() as f32;
        level * self.tank as f32 / (2 * self.columns * self.columns) as f32
    }
}

const FLAT_DAM: Dam = Dam::new(20, 1, 200);
const SOLID_DAM: Dam = Dam::new(10, 5, 100);

fn top_speed(run: &Run) -> f32 {
    let velocities = run.vectors("p", "velocity").into_iter();
    velocities.map(Vec3::length).max_by(f32::total_cmp).unwrap()
}

#[test]
fn the_front_of_a_dam_break_is_within_a_fifth_of_the_measured_one() {
    for (dam, rate) in [(FLAT_DAM, 30.0), (FLAT_DAM, 144.0), (SOLID_DAM, 60.0)] {
        let fronts = dam.fronts(MEASURED.map(|(time, _)| time), rate);
        for ((time, front), (_, measured)) in fronts.into_iter().zip(MEASURED) {
            let error = front / measured - 1.0;
            println!("{dam:?}, {rate} a second, at {time}: {front:.3}, {error:+.3}");
            assert!(error.abs() <= 0.2);
        }
    }
}

#[test]
fn the_plot_in_the_guide_is_of_this_liquid() {
    let curve = |dam: Dam| dam.fronts((1..=26).map(|fifths| fifths as f32 / 5.0), 60.0);
    let drawn = plot::fronts(&MEASURED, &curve(FLAT_DAM), &curve(SOLID_DAM));
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/images/dam-break.svg");
    if env::var_os("MOTES_WRITE_GOLDEN").is_some_and(|value| value == "1") {
        fs::write(&path, &drawn).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap().lines().eq(drawn.lines()),
        "If the liquid is meant to differ, run again with MOTES_WRITE_GOLDEN=1."
    );
}

#[test]
fn a_settled_liquid_keeps_its_volume() {
    for (dam, rate) in [
        (Dam::new(12, 1, 24), 30),
        (Dam::new(12, 1, 24), 144),
        (Dam::new(6, 6, 9), 60),
    ] {
        let mut run = on_default_back_end(&dam.source());
        run.step(14 * rate, 1.0 / rate as f32);
        let (volume, speed) = (dam.volume(&run.positions()), top_speed(&run));
        println!("{dam:?}, {rate} a second: volume {volume:.4}, top speed {speed:.3}");
        assert!((volume - 1.0).abs() <= 0.03);
        assert!(speed < DROP, "a drop still moves its own size in a second");
    }
}

#[test]
fn uneven_frames_do_not_stir_a_still_liquid() {
    let mut run = on_default_back_end(&Dam::new(6, 1, 9).source());
    run.step(600, DT);
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        run.step(1, random.choice([1e-4, 0.003, 0.007, 0.017, 0.05]).unwrap());
        assert!(top_speed(&run) < DROP, "{}", top_speed(&run));
    }
}

#[test]
fn blobs_that_collide_splash_and_keep_their_momentum() {
    let source = liquid(
        "spawn burst(27) { position = in_stack(vec3(3), size); velocity.x = 3 }
        spawn burst(18) { position = in_stack(vec3(2, 3, 3), size) + vec3(0.4, 0.07, 0); velocity.x = -2 }
        update { flow_as_liquid(near) }",
    );
    for mut run in Run::of(&source, [0.0; 3]) {
        let velocities = run.step(12, DT).vectors("p", "velocity");
        assert!(velocities.iter().any(|velocity| velocity.z.abs() > 1.0));
        assert_near(velocities.iter().sum::<Vec3>() / 45.0, Vec3::X, 1e-4);
    }
}

#[test]
fn viscosity_evens_out_a_shear() {
    let shear_left = |viscosity: f32| {
        let source = liquid(&format!(
            "spawn burst(36) {{ position = in_stack(vec3(6, 6, 1), size); velocity.x = sign(position.y) * 0.1 }}
            update {{ flow_as_liquid(near, {viscosity}, flat: true) }}"
        ));
        let velocities = on_default_back_end(&source)
            .step(15, DT)
            .vectors("p", "velocity");
        velocities[18..].iter().sum::<Vec3>().x / 1.8
    };
    let [none, water, syrup] = [0.0, 10.0, 200.0].map(shear_left);
    assert!(
        none > water + 0.03 && water > syrup + 0.2,
        "{none}, {water}, {syrup}"
    );
}

#[test]
fn drops_that_are_born_too_close_swell_gently() {
    let source = liquid(
        "spawn burst(40) { position = in_circle(0.3) }
        update { flow_as_liquid(near, flat: true) }",
    );
    for mut run in Run::of(&source, [0.0; 3]) {
        let positions = run.step(30, DT).positions();
        assert!(positions.iter().all(|at| at.z == 0.0));
        assert!(positions.iter().any(|at| at.length() > 0.4));
        assert!(top_speed(&run) < 2.0, "{}", top_speed(&run));
    }
}

#[test]
fn drops_that_are_born_at_one_point_part() {
    let source = liquid("spawn burst(8); update { flow_as_liquid(near) }");
    for mut run in Run::of(&source, [0.0; 3]) {
        let positions = run.step(30, DT).positions();
        assert!(
            positions[1..]
                .iter()
                .all(|at| at.distance(positions[0]) > DROP / 2.0)
        );
    }
}

#[test]
fn a_stack_fills_rows_then_layers_and_goes_on_upwards() {
    let source =
        "emitter p { spawn burst(13) { position = in_stack(vec3(3, 2, 2), 2) }; draw sprite }";
    for mut run in Run::of(source, [0.0; 3]) {
        let positions = run.step(1, DT).positions();
        let expected = [
            [-2.0, -1.0, -1.0],
            [0.0, -1.0, -1.0],
            [-2.0, -1.0, 1.0],
            [2.0, 1.0, 1.0],
            [-2.0, 3.0, -1.0],
        ];
        assert_eq!(
            [0, 1, 3, 11, 12].map(|nth| positions[nth].to_array()),
            expected
        );
    }
}
