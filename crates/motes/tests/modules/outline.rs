//! The outlines of boxed grids, and the preset that shows one.

use glam::{Quat, Vec3};
use motes::Transform;

use crate::{DT, ORIGIN, Run, assert_near};

/// Each line through a lattice of `cells`, as its two ends in a box from 0 to 1.
fn lines(cells: [u32; 3]) -> Vec<[Vec3; 2]> {
    let mut lines = Vec::new();
    for axis in 0..3 {
        let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
        for (i, j) in (0..=cells[v]).flat_map(|j| (0..=cells[u]).map(move |i| (i, j))) {
            let start = Vec3::AXES[u] * i as f32 / cells[u] as f32
                + Vec3::AXES[v] * j as f32 / cells[v] as f32;
            lines.push([start, start + Vec3::AXES[axis]]);
        }
    }
    lines
}

#[test]
fn an_outline_has_each_line_of_any_box_in_any_space() {
    let turn = Quat::from_rotation_y(0.7);
    let transform = Transform::at(ORIGIN)
        .with_rotation(turn.to_array())
        .with_scale([2.0; 3]);
    let in_world = |unit: Vec3| {
        let local = (unit - 0.5) * Vec3::new(6.0, 2.0, 4.0) + Vec3::Y;
        turn * local * 2.0 + Vec3::from(ORIGIN)
    };
    for (cells, count) in [([1, 1, 1], 24), ([2, 2, 2], 54), ([3, 1, 4], 76)] {
        for (space, [spawn, draw]) in ["world", "local"].into_iter().flat_map(|space| {
            let in_spawn = ["position = on_outline(boxes, nth)", ""];
            let in_draw = ["", "position = on_outline(boxes, id)"];
            [(space, in_spawn), (space, in_draw)]
        }) {
            let [x, y, z] = cells;
            let source = format!(
                "grid boxes of q {{ size: vec3(6, 2, 4), cells: vec3({x}, {y}, {z}), center: UP }}
                emitter q {{ space: local; spawn burst(1) }}
                emitter p {{
                    space: {space}
                    spawn burst(outline_count(boxes)) {{ {spawn} }}
                    draw sprite {{ {draw} }}
                }}"
            );
            for mut run in Run::of(&source, transform) {
                let ends = run.step(1, DT).positions();
                assert_eq!(ends.len(), count);
                for (end, unit) in ends.into_iter().zip(lines(cells).concat()) {
                    assert_near(end, in_world(unit), 1e-4);
                }
            }
        }
    }
}

#[cfg(feature = "presets")]
#[test]
fn color_copy_gives_each_small_particle_the_colour_of_the_closest_big_one_in_its_cell() {
    let source = motes::Preset::named("color_copy").unwrap().source();
    for (side, resolution, ends) in [(150.0, 2, 54), (40.0, 3, 96), (150.0, 1, 24)] {
        for mut run in Run::of(source, ORIGIN) {
            let mut instance = run.world.get_mut(run.handle).unwrap();
            instance.set("side", side).unwrap();
            instance.set("resolution", resolution).unwrap();
            let cell = |at: Vec3| ((at - Vec3::from(ORIGIN)) / side + 0.5) * resolution as f32;
            let share_a_cell = |a: Vec3, b: Vec3| cell(a).floor() == cell(b).floor();
            let colored = |run: &Run, emitter| {
                let colors = run.read::<[f32; 4]>(emitter, "color");
                Vec::from_iter(run.vectors(emitter, "position").into_iter().zip(colors))
            };

            // The second batch, which replaces the first after a second.
            run.step(11, 0.1);
            assert_eq!(run.vectors("outline", "position").len(), ends);
            let (big, small) = (colored(&run, "big"), colored(&run, "small"));
            assert_eq!((big.len(), small.len()), (12, 4000));
            for (at, color) in small {
                let kept = big.iter().filter(|it| share_a_cell(it.0, at)).take(4);
                match kept.min_by(|a, b| a.0.distance(at).total_cmp(&b.0.distance(at))) {
                    Some(closest) => assert_eq!(color, closest.1, "at {at}"),
                    None => assert!(big.iter().all(|it| it.1 != color), "at {at}"),
                }
            }
        }
    }
}
