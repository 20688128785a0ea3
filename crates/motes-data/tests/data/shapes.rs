//! Solids, masks, moves and the tree over colliders.

use fastrand::Rng;
use glam::{Quat, Vec3};
use motes_data::collide::{Body, Geometry};

use crate::sweeper::{Sweeper, body};
use crate::{point, rotation};

fn ball(center: Vec3, radius: f32) -> Body {
    let geometry = Geometry::Capsule([Vec3::ZERO; 2], radius);
    body(geometry, center, Quat::IDENTITY)
}

/// The signed distance from a solid at some scale, in its own frame.
fn distance(geometry: &Geometry, scale: Vec3, p: Vec3) -> f32 {
    match *geometry {
        Geometry::Plane(normal) => p.dot((normal / scale).normalize()),
        Geometry::Capsule([a, b], radius) => {
            let (p, line) = (p - a * scale, (b - a) * scale);
            let share = (p.dot(line) / line.length_squared().max(1e-20)).clamp(0.0, 1.0);
            p.distance(line * share) - radius * scale.abs().max_element()
        }
        Geometry::Box(size) => {
            let gap = p.abs() - (size * scale).abs() / 2.0;
            gap.max(Vec3::ZERO).length() + gap.max_element().min(0.0)
        }
        _ => unreachable!(),
    }
}

#[test]
fn a_ball_stops_where_it_first_touches_a_solid() {
    let mut random = Rng::with_seed(1);
    let mut hits = [0; 4];
    for case in 0..200 {
        let geometry = match case % 4 {
            0 => Geometry::Plane(point(&mut random)),
            1 => Geometry::Capsule([Vec3::ZERO; 2], random.f32()),
            2 => Geometry::Capsule([point(&mut random), point(&mut random)], random.f32()),
            _ => Geometry::Box(point(&mut random).abs() * 2.0),
        };
        let (center, turn) = (point(&mut random), rotation(&mut random));
        let scale = point(&mut random).map(|x| x + x.signum() * 0.5);
        let mut sweeper = Sweeper::new([Body {
            scale: scale.into(),
            ..body(geometry.clone(), center, turn)
        }]);
        let distance = |p| distance(&geometry, scale, turn.inverse() * (p - center));
        for radius in [0.0, 0.3].repeat(20) {
            let way = [point(&mut random) * 3.0, center + point(&mut random)];
            if distance(way[0]) > radius {
                hits[case % 4] += i32::from(sweeper.agrees(way, radius, distance));
            }
        }
    }
    assert!(hits.iter().all(|&hits| hits > 200), "{hits:?}");
}

#[test]
fn a_start_inside_is_a_hit_unless_the_way_ends_clear() {
    let cube = Geometry::Box(Vec3::splat(2.0));
    let mut sweeper = Sweeper::new([body(cube, Vec3::ZERO, Quat::IDENTITY)]);
    let inside = Vec3::new(-0.75, 0.25, 0.0);
    let found = sweeper.sweep(inside, inside, 0.0).unwrap();
    assert_eq!((found.fraction, found.normal), (0.0, Vec3::NEG_X));
    assert!(found.position.abs_diff_eq(inside.with_x(-1.0), 1e-5));
    assert!(sweeper.sweep(inside, inside.with_x(-2.0), 0.0).is_none());

    let rest = found.position;
    assert!(sweeper.sweep(rest, rest + Vec3::Z * 0.5, 0.0).is_none());
    assert!(sweeper.sweep(rest, inside, 0.0).unwrap().fraction < 1e-5);
}

#[test]
fn the_first_of_hundreds_is_found_in_few_turns() {
    let mut random = Rng::with_seed(2);
    let centers: Vec<_> = (0..500).map(|_| point(&mut random) * 20.0).collect();
    let mut sweeper = Sweeper::new((0..).zip(&centers).map(|(tag, &center)| Body {
        tag,
        mask: 1 << (tag % 2),
        ..ball(center, 1.0)
    }));
    sweeper.mask = 2;
    let distance = |p: Vec3| {
        let odd = centers.iter().skip(1).step_by(2);
        odd.fold(f32::MAX, |least, c| least.min(c.distance(p) - 1.0))
    };
    let (mut hits, mut turns) = (0, 0);
    for _ in 0..500 {
        let from = point(&mut random) * 20.0;
        let to = from + point(&mut random) * 4.0;
        if distance(from) > 0.2 && sweeper.agrees([from, to], 0.2, distance) {
            let found = sweeper.sweep(from, to, 0.2).unwrap();
            assert!(centers[found.tag as usize].distance(found.position) < 1.001);
            hits += 1;
        }
        turns += sweeper.turns;
    }
    assert!(hits > 10 && turns < 500 * 40, "{hits} hits, {turns} turns");
}

#[test]
fn a_moving_collider_meets_a_still_ball_and_carries_the_contact() {
    let sheet = Geometry::Box(Vec3::new(0.0, 2.0, 2.0));
    let at = |x| body(sheet.clone(), Vec3::X * x, Quat::IDENTITY);
    let mut sweeper = Sweeper::new([at(-1.0)]);
    let key = sweeper.scene.keys().next().unwrap();
    sweeper.scene.set(key, at(3.0), (), false).unwrap();
    let found = sweeper.sweep(Vec3::ZERO, Vec3::ZERO, 0.0).unwrap();
    assert!((found.fraction - 0.25).abs() < 1e-5);
    assert!(found.position.abs_diff_eq(Vec3::X * 3.0, 1e-5));
    assert_eq!(found.normal, Vec3::X);
    assert!(found.motion.abs_diff_eq(Vec3::X * 4.0, 1e-6));

    sweeper.scene.settle();
    assert!(sweeper.sweep(Vec3::ZERO, Vec3::ZERO, 0.0).is_none());
    sweeper.scene.set(key, at(-1.0), (), true).unwrap();
    assert!(sweeper.sweep(Vec3::ZERO, Vec3::ZERO, 0.0).is_none());
}

#[test]
fn a_turning_collider_sweeps_up_what_it_passes() {
    let paddle = Geometry::Box(Vec3::new(4.0, 0.0, 1.0));
    let at = |turn| body(paddle.clone(), Vec3::ZERO, turn);
    let mut sweeper = Sweeper::new([at(Quat::from_rotation_z(-0.1))]);
    let (key, turn) = (
        sweeper.scene.keys().next().unwrap(),
        Quat::from_rotation_z(0.1),
    );
    sweeper.scene.set(key, at(-turn), (), false).unwrap();
    let found = sweeper.sweep(Vec3::X, Vec3::X, 0.0).unwrap();
    assert!((found.fraction - 0.5).abs() < 1e-4);
    assert!(found.normal.abs_diff_eq(turn * Vec3::Y, 1e-6));
    assert!(found.motion.abs_diff_eq(Vec3::Y * 0.2f32.sin(), 1e-5));
}

#[test]
fn a_search_stops_at_the_turn_limit() {
    let mut sweeper = Sweeper::new((0..100).map(|_| ball(Vec3::ZERO, 1.0)));
    assert!(sweeper.sweep(Vec3::Y * 2.0, Vec3::ZERO, 0.0).is_some() && !sweeper.overrun);
    sweeper.turn_limit = sweeper.turns;
    assert!(sweeper.sweep(Vec3::Y * 2.0, Vec3::ZERO, 0.0).is_some() && !sweeper.overrun);
    sweeper.turn_limit = 50;
    sweeper.sweep(Vec3::Y * 2.0, Vec3::ZERO, 0.0);
    assert_eq!((sweeper.turns, sweeper.overrun), (50, true));
    for end in [Vec3::NAN, Vec3::INFINITY] {
        assert!(sweeper.sweep(Vec3::ZERO, end, 0.0).is_none() && sweeper.turns == 0);
    }
}
