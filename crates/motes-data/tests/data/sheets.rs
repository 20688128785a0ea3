//! Meshes and height fields.

use fastrand::Rng;
use glam::{Quat, Vec3};
use motes_core::Mesh;
use motes_data::collide::{Body, Geometry, Sheet};

use crate::sweeper::{Sweeper, body};
use crate::{point, rotation};

/// The same hills as a height field and as a mesh, and their triangles.
fn hills(counts: [usize; 2], cell: [f32; 2], heights: &[f32]) -> ([Geometry; 2], Vec<[Vec3; 3]>) {
    let [columns, rows] = counts;
    let vertex = |index: usize| {
        let place = [index % columns, index / columns];
        let [x, z] = [0, 1].map(|k| (place[k] as f32 - (counts[k] - 1) as f32 / 2.0) * cell[k]);
        Vec3::new(x, heights[index], z)
    };
    let cells = (0..columns * (rows - 1)).filter(|a| (a + 1) % columns > 0);
    let halves = |a| {
        [
            [a, a + columns, a + columns + 1],
            [a, a + columns + 1, a + 1],
        ]
    };
    let triangles: Vec<_> = cells.flat_map(halves).collect();
    let mesh = Mesh::new(
        (0..heights.len()).map(|index| vertex(index).to_array()),
        triangles.iter().map(|t| t.map(|index| index as u32)),
    );
    let field = Geometry::Field(Sheet::of_heights(columns, heights), cell);
    let shapes = [field, Geometry::Mesh(Sheet::of_mesh(&mesh.unwrap()))];
    (shapes, triangles.iter().map(|t| t.map(vertex)).collect())
}

fn rough(random: &mut Rng) -> ([Geometry; 2], Vec<[Vec3; 3]>) {
    let heights: Vec<_> = (0..20).map(|_| random.f32()).collect();
    hills([5, 4], [0.7, 1.1], &heights)
}

fn distance([a, b, c]: [Vec3; 3], p: Vec3) -> f32 {
    let (normal, edges) = ((b - a).cross(c - a).normalize(), [(a, b), (b, c), (c, a)]);
    if edges
        .iter()
        .all(|&(u, v)| (v - u).cross(p - u).dot(normal) >= 0.0)
    {
        return (p - a).dot(normal).abs();
    }
    let to_edge = |(u, v): (Vec3, Vec3)| {
        p.distance(u.lerp(
            v,
            ((p - u).dot(v - u) / u.distance_squared(v)).clamp(0.0, 1.0),
        ))
    };
    edges.map(to_edge).into_iter().fold(f32::MAX, f32::min)
}

/// The share of the way at which it goes through a triangle.
fn crossing([a, b, c]: [Vec3; 3], [from, to]: [Vec3; 2]) -> Option<f32> {
    let normal = (b - a).cross(c - a);
    let share = (a - from).dot(normal) / (to - from).dot(normal);
    ((0.0..=1.0).contains(&share) && distance([a, b, c], from.lerp(to, share)) < 1e-6)
        .then_some(share)
}

#[test]
fn a_ball_stops_where_it_first_touches_a_triangle() {
    let mut random = Rng::with_seed(1);
    let mut hits = [0; 2];
    for _ in 0..12 {
        let (shapes, triangles) = rough(&mut random);
        let (center, turn) = (point(&mut random), rotation(&mut random));
        let scale = point(&mut random).map(|x| x + x.signum() * 0.5);
        let placed = |t: &[Vec3; 3]| t.map(|p| turn * (p * scale) + center);
        let triangles: Vec<_> = triangles.iter().map(placed).collect();
        let nearest = |p| (triangles.iter()).fold(f32::MAX, |d, &t| d.min(distance(t, p)));
        for (kind, shape) in shapes.into_iter().enumerate() {
            let mut sweeper = Sweeper::new([Body {
                scale: scale.into(),
                ..body(shape, center, turn)
            }]);
            for radius in [0.0, 0.0, 0.02, 0.4].repeat(25) {
                let way = [(); 2].map(|()| center + point(&mut random) * 2.0);
                if nearest(way[0]) < radius + 1e-3 {
                    continue;
                }
                hits[kind] += i32::from(sweeper.agrees(way, radius, nearest));
                let stop = (sweeper.sweep(way[0], way[1], radius)).map_or(2.0, |hit| hit.fraction);
                let mut crossings = triangles.iter().filter_map(|&t| crossing(t, way));
                assert!(crossings.all(|share| stop <= share));
            }
        }
    }
    assert!(hits.iter().all(|&hits| hits > 200), "{hits:?}");
}

#[test]
fn no_way_slips_through_a_shared_edge_or_corner() {
    let mut random = Rng::with_seed(2);
    for offset in [0.0, 1.0, 3000.0] {
        let (shapes, triangles) = rough(&mut random);
        let (center, turn) = (point(&mut random) * offset, rotation(&mut random));
        let inner: Vec<_> = (triangles.iter())
            .filter(|[a, _, c]| a.x.abs().max(c.x.abs()) < 1.0 && a.z.abs().max(c.z.abs()) < 1.0)
            .collect();
        for shape in shapes {
            let mut sweeper = Sweeper::new([body(shape, center, turn)]);
            for case in 0..1500 {
                let [a, _, c] = *inner[random.usize(..inner.len())];
                let target = a.lerp(c, [0.0, random.f32()][case % 2]);
                let arm = (point(&mut random) * 0.2 + Vec3::Y) * [0.1, 1.0, 500.0][case % 3];
                let [from, to] = [target + arm, target - arm].map(|p| turn * p + center);
                let found = sweeper.sweep(from, to, 0.0).expect("it went through");
                assert!((turn.inverse() * found.normal).y > 0.0, "{found:?}");
            }
        }
    }
}

#[test]
fn a_flat_sheet_has_no_bumps_at_its_edges() {
    let mut random = Rng::with_seed(3);
    for shape in hills([9, 9], [0.5; 2], &[0.0; 81]).0 {
        let mut sweeper = Sweeper::new([body(shape, Vec3::ZERO, Quat::IDENTITY)]);
        for radius in [0.0, 0.1].repeat(500) {
            let above = point(&mut random).with_y(1.0);
            let floor = sweeper.sweep(above, above.with_y(0.0), radius).unwrap();
            let from = floor.position + Vec3::Y * radius;
            let to = from + point(&mut random).with_y(0.0) * 0.3;
            assert!(sweeper.sweep(from, to, radius).is_none());
            let found = sweeper.sweep(from, to - Vec3::Y * 0.003, radius).unwrap();
            assert!(found.normal == Vec3::Y, "{found:?}");
        }
    }
}

#[test]
fn what_lies_on_a_sheet_is_in_front_of_it() {
    let mut random = Rng::with_seed(4);
    let (shapes, triangles) = rough(&mut random);
    for shape in shapes {
        let mut sweeper = Sweeper::new([body(shape, Vec3::ZERO, Quat::IDENTITY)]);
        for &[a, b, c] in &triangles {
            let on = (a + b + c) / 3.0;
            let found = sweeper.sweep(on, on - Vec3::Y, 0.0).unwrap();
            assert!(found.fraction == 0.0 && found.normal.y > 0.0);
            assert!(sweeper.sweep(on, on + Vec3::Y, 0.0).is_none());
        }
    }
}

#[test]
fn a_hundred_thousand_triangles_take_few_turns() {
    let mut random = Rng::with_seed(5);
    let wave =
        |index: usize| ((index % 225) as f32 * 0.1).sin() * ((index / 225) as f32 * 0.1).cos();
    let heights: Vec<_> = (0..225 * 225).map(wave).collect();
    let (shapes, triangles) = hills([225; 2], [0.25; 2], &heights);
    assert!(triangles.len() > 100_000);
    for (shape, most) in shapes.into_iter().zip([12, 60]) {
        let mut sweeper = Sweeper::new([body(shape, Vec3::ZERO, Quat::IDENTITY)]);
        let mut turns = 0;
        for _ in 0..200 {
            let [a, b, c] = triangles[random.usize(..triangles.len())];
            let (on, arm) = ((a + b + c) / 3.0, Vec3::new(0.02, 0.1, 0.03));
            assert!(sweeper.sweep(on + arm, on - arm, 0.01).is_some());
            turns += sweeper.turns;
        }
        assert!(turns < 200 * most, "{turns}");
    }
}

#[test]
fn colliders_share_a_sheet_until_the_last_goes() {
    let [_, mesh] = hills([30; 2], [1.0; 2], &[0.0; 900]).0;
    let placed = || body(mesh.clone(), Vec3::ZERO, Quat::IDENTITY);
    let mut scene = Sweeper::new([placed()]).scene;
    let one = scene.words().len();
    scene.insert(placed(), ()).unwrap();
    assert!(scene.words().len() < one + one / 100);
    for key in scene.keys().collect::<Vec<_>>() {
        assert!(scene.words().len() >= one && scene.remove(key) && !scene.remove(key));
    }
    assert!(scene.words().len() < one / 100);
}
