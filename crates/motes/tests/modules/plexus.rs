//! Lines between near particles.

use glam::Vec3;
use motes::{BatchData, Camera, StripPoint, View};

use crate::{DT, ORIGIN, Run};

/// The two ends of each line that has a length.
fn lines(run: &mut Run) -> Vec<[StripPoint; 2]> {
    let camera = Camera::perspective([0.0, 0.0, 20.0], [0.0; 3], 1.0, 1.0);
    let mut lines = Vec::new();
    for batch in run.world.draw(View::new(&camera).without_culling()) {
        let BatchData::Strips(strips) = batch.data else {
            continue;
        };
        assert!(strips.lengths.iter().all(|&length| length == 2));
        lines.extend(strips.points.chunks(2).map(|ends| [ends[0], ends[1]]));
    }
    lines.retain(|[start, end]| start.position != end.position);
    lines
}

#[test]
fn each_near_pair_has_one_line_that_fades_with_its_length() {
    let source = "grid near of p { cell_size: 1 }
        emitter p {
            spawn burst(50) { position = in_sphere(2); color = random(vec4(0.2), vec4(1)) }
            draw sprite
            draw ribbon(copies: 24, group: id * 12 + copy / 2) { plexus_line(near, 1.3, copy) }
        }";
    for mut run in Run::of(source, ORIGIN) {
        let places = run.step(1, DT).positions();
        let colors = run.read::<[f32; 4]>("p", "color");
        let particle = |end: StripPoint| {
            let is_here = |place: &Vec3| place.distance(end.position.into()) < 1e-5;
            places.iter().position(is_here).unwrap()
        };
        let mut drawn = Vec::new();
        for ends in lines(&mut run) {
            let [a, b] = ends.map(particle);
            let fade = 1.0 - places[a].distance(places[b]) / 1.3;
            for end in ends {
                let mut expected = colors[particle(end)];
                expected[3] = colors[a][3].min(colors[b][3]) * fade;
                // Colours are drawn as half floats.
                let got = glam::Vec4::from(end.rgba());
                assert!(
                    got.abs_diff_eq(expected.into(), 1e-3),
                    "{got} is not {expected:?}"
                );
            }
            drawn.push((a.min(b), a.max(b)));
        }
        drawn.sort_unstable();

        let pairs = (0..50).flat_map(|a| (a + 1..50).map(move |b| (a, b)));
        let near = Vec::from_iter(pairs.filter(|&(a, b)| places[a].distance(places[b]) <= 1.3));
        assert!(near.len() > 100);
        assert_eq!(drawn, near);
    }
}

#[test]
fn a_crowd_shares_its_lines_out_evenly() {
    // Nine that all see each other have 36 lines, and room for four each.
    let source = "grid near of p { cell_size: 1 }
        emitter p {
            spawn burst(9) { position = in_sphere(0.4) }
            draw ribbon(copies: 8, group: id * 4 + copy / 2) { plexus_line(near, 1, copy) }
        }";
    for mut run in Run::of(source, ORIGIN) {
        assert_eq!(lines(run.step(1, DT)).len(), 36);
    }
}
