//! How a strip that faces the camera is joined.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::Vec2;
use motes_core::Camera;

use crate::{band, corner, cover, flat, front, in_disc};

fn distance(path: &[Vec2], place: Vec2) -> f32 {
    let distances = path.windows(2).map(|leg| {
        let along = (place - leg[0]).dot(leg[1] - leg[0]) / leg[0].distance_squared(leg[1]);
        place.distance(leg[0].lerp(leg[1], along.clamp(0.0, 1.0)))
    });
    distances.fold(f32::INFINITY, f32::min)
}

#[test]
fn a_turn_of_up_to_150_degrees_is_round_and_covers_each_place_once() {
    let mut rng = Rng::with_seed(1);
    for camera in [
        front(),
        Camera::perspective([0.0, 0.0, 30.0], [0.0; 3], 1.0, 1.0),
    ] {
        for (degrees, steps) in
            (-15..=15).flat_map(|tens| [1, 7, 40, 300].map(|steps| (tens * 10, steps)))
        {
            let path = corner(degrees as f32, steps);
            let triangles = band(&flat(&path), &camera);
            for _ in 0..150 {
                let place = in_disc(&mut rng, 2.2);
                let (cover, distance) = (cover(&triangles, &camera, place), distance(&path, place));
                let once = (cover - 1.0).abs() < 1e-3;
                let right = (once && distance < 0.6) || (cover == 0.0 && distance > 0.4);
                assert!(
                    right,
                    "{degrees}° in {steps} steps covers {place} {cover} times"
                );
            }
        }
    }
}

#[test]
fn a_curve_that_is_tighter_than_the_width_covers_each_place_once() {
    let mut rng = Rng::with_seed(5);
    for (steepness, steps) in [1.0, 2.0, 4.0, -4.0]
        .into_iter()
        .flat_map(|a| [(a, 5), (a, 20), (a, 400)])
    {
        let parabola = |step: i32| {
            let x = 1.5 * step as f32 / steps as f32;
            Vec2::new(x, steepness * x * x)
        };
        let path = Vec::from_iter((-steps..=steps).map(parabola));
        let triangles = band(&flat(&path), &front());
        for _ in 0..1500 {
            let place = in_disc(&mut rng, 1.7);
            let (cover, distance) = (cover(&triangles, &front(), place), distance(&path, place));
            let right = (cover == 0.0 && distance > 0.45)
                || ((cover - 1.0).abs() < 1e-3 && distance < 0.55);
            assert!(
                right,
                "{steepness} in {steps} steps covers {place} {cover} times"
            );
        }
    }
}

#[test]
fn a_reversal_is_round_and_its_overlap_fades_in() {
    for (degrees, steps) in (0..360)
        .step_by(45)
        .flat_map(|degrees| [(degrees, 1), (degrees + 7, 50)])
    {
        let way = Vec2::from_angle((degrees as f32).to_radians());
        let path = Vec::from_iter(
            (-steps..=steps).map(|step: i32| way * (-5.0 * step.abs() as f32 / steps as f32)),
        );
        let triangles = band(&flat(&path), &front());
        let at = |x: f32| cover(&triangles, &front(), way.rotate(Vec2::new(x, 0.0123)));
        assert_eq!(
            [0.51, 0.48, 0.01, -2.5].map(|x| (at(x) * 100.0).round()),
            [0.0, 100.0, 100.0, 200.0]
        );
        for step in 0..250 {
            let x = 0.005 - step as f32 / 100.0;
            assert!((-1e-4..0.01).contains(&(at(x - 0.01) - at(x))), "at {x}");
        }
    }
}

/// Checks that a strip of width 1 covers what is near its path, and nothing else.
fn check_outline(path: &[Vec2], places: impl Iterator<Item = Vec2>) {
    let triangles = band(&flat(path), &front());
    for place in places {
        let (cover, distance) = (cover(&triangles, &front(), place), distance(path, place));
        // Ends are square. Smoothing and merging points move a strip by up to 1/12 + 1/24.
        let at_an_end = [0, path.len() - 1]
            .iter()
            .any(|&end| path[end].distance(place) < 0.7);
        assert!(
            cover > 0.999 || distance > 0.375 || at_an_end,
            "a gap at {place} in {path:?}"
        );
        assert!(
            cover == 0.0 || distance < 0.625,
            "a spike at {place} in {path:?}"
        );
    }
}

#[test]
fn a_wandering_strip_has_no_gap_and_no_spike() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let (stride, swerve) = (3.0 * rng.f32().powi(3) + 0.01, PI * rng.f32());
        let (mut path, mut way, curl) = (vec![Vec2::X * -9.0, Vec2::ZERO], 0.0, rng.f32() - 0.5);
        for step in 0..=rng.usize(1..30) {
            way += swerve * (2.0 * rng.f32() - 1.0) + curl;
            path.push(path[step + 1] + Vec2::from_angle(way) * stride * rng.f32());
        }
        path.push(path[path.len() - 1] + Vec2::from_angle(way) * 9.0);
        let near_a_turn = |_| path[rng.usize(1..path.len() - 1)] + in_disc(&mut rng, 0.9);
        check_outline(&path, (0..200).map(near_a_turn));
    }
}

#[test]
fn a_mitre_does_not_fold_over_a_tangle() {
    let path = [
        [-9.0, 0.0],
        [0.0, 0.0],
        [0.623, 0.307],
        [1.783, 0.265],
        [1.052, -0.059],
        [0.873, 0.175],
        [0.382, 0.725],
        [-0.215, 0.273],
        [0.098, 0.243],
        [1.317, -0.174],
        [2.71, 0.838],
    ];
    let mut rng = Rng::with_seed(6);
    check_outline(
        &path.map(Vec2::from),
        (0..4000).map(|_| in_disc(&mut rng, 1.5)),
    );
}

#[test]
fn a_shaky_line_covers_each_place_once_and_keeps_a_point_in_each_width() {
    let mut rng = Rng::with_seed(7);
    let path = Vec::from_iter(
        (-200..200).map(|step| Vec2::X * step as f32 / 50.0 + in_disc(&mut rng, 0.02)),
    );
    let triangles = band(&flat(&path), &front());
    for _ in 0..3000 {
        let place = in_disc(&mut rng, 1.0) * Vec2::new(3.0, 0.45);
        assert!(
            (cover(&triangles, &front(), place) - 1.0).abs() < 1e-3,
            "at {place}"
        );
    }
    let teeth = (0..400).map(|step| Vec2::new(step as f32 * 0.05, (step % 2) as f32 * 0.03));
    for triangle in band(&flat(&Vec::from_iter(teeth)), &front()) {
        let [a, b, c] = triangle.map(|vertex| vertex.point);
        // 20 points to a width, and a mitre's tip may belong to a neighbour.
        assert!(a.max(b).max(c) - a.min(b).min(c) <= 25);
    }
}
