//! The device's triangles show what the CPU's do.

use std::ops::Range;

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3};
use motes_core::{Camera, Facing, Filter, SpriteShape, StripPoint};

use crate::batch::{Batch, Triangle, Vertex};
use crate::paths::{flat, in_cube, in_disc, point, wander};
use crate::sight::{Sight, cover, front, seen};
use crate::{band, rig};

/// The share of the places near a batch's points where `found` differs from the CPU's triangles.
fn disagreement(batch: &Batch, camera: &Camera, found: &[Triangle]) -> f32 {
    let due = batch.on_cpu(camera);
    let sights = [found, &due].map(|triangles| Sight::new(triangles, camera));
    let values = |Vertex { data, point }: &Vertex| {
        let source = &batch.points[*point];
        assert_eq!((data.color, data.frame), (source.color, source.frame));
        let [u, v] = data.uv;
        [1.0, u, v, data.width, data.true_width / data.width]
    };
    let (mut rng, mut covered, mut wrong) = (Rng::with_seed(1), 0, 0);
    for _ in 0..3000 {
        let Vertex { data, .. } = due[rng.usize(..due.len())][rng.usize(..3)];
        let place = seen(camera, data.position) + in_disc(&mut rng, data.width);
        let [found, due] = sights.each_ref().map(|sight| sight.sums(place, values));
        let is_near = |(found, due): (&f32, f32)| (found - due).abs() < 0.02 * due.abs().max(1.0);
        covered += u32::from(due[0] > 0.0);
        wrong += u32::from(!found.iter().zip(due).all(is_near));
    }
    assert!(covered > 600, "only {covered} places are covered");
    wrong as f32 / covered as f32
}

fn cameras() -> [Camera; 3] {
    let mut mirrored = Camera::perspective([-40.0, 9.0, 30.0], [0.0; 3], 0.5, 1.0);
    mirrored.right = mirrored.right.map(|axis| -axis);
    [
        front(),
        Camera::perspective([9.0, 20.0, 60.0], [0.0; 3], 0.8, 1.0),
        mirrored,
    ]
}

fn assert_agreement(batch: &Batch, most: f32) {
    for camera in cameras() {
        let found = rig().triangles(batch, &camera);
        let share = disagreement(batch, &camera, &found);
        assert!(share <= most, "{share} of the places differ for {camera:?}");
    }
}

/// Only rounding may tell apart strips of up to 16 points.
const ROUNDING: f32 = 0.002;

fn wanderers(seed: u64, count: usize, points: Range<usize>) -> Batch {
    let mut rng = Rng::with_seed(seed);
    Batch::ribbons((0..count).map(|_| {
        let points = rng.usize(points.clone());
        wander(&mut rng, points)
    }))
}

fn with_shapes(mut batch: Batch) -> Batch {
    let mut rng = Rng::with_seed(9);
    batch.shapes = Vec::from_iter((0..batch.points.len()).map(|index| SpriteShape {
        up: (in_cube(&mut rng) * (index % 7) as f32).into(),
        stretch: [-1.0 - 0.2 * rng.f32(), 9.0],
        uv_offset: [0.25, -1.0],
        uv_scale: [2.0, 3.0],
        ..SpriteShape::PLAIN
    }));
    batch
}

/// Knots of which some, all or none are too old.
fn as_trails(mut batch: Batch) -> Batch {
    let (mut rng, mut knots) = (Rng::with_seed(8), batch.points.iter_mut());
    batch.joining.is_trail = true;
    for &length in &batch.lengths {
        let newest = 1.2 * rng.f32().powi(3);
        let step = 1.6 * rng.f32() / length as f32;
        for (back, knot) in (0..length).rev().zip(&mut knots) {
            knot.u = newest + step * back as f32;
        }
    }
    batch
}

#[test]
fn short_ribbons_agree_about_any_pivot() {
    for (seed, pivot) in (0..).zip([0.5, 0.0, 0.8, 1.7]) {
        let mut batch = wanderers(seed, 80, 1..17);
        batch.style.pivot[1] = pivot;
        assert_agreement(&batch, ROUNDING);
    }
}

#[test]
fn long_ribbons_agree_but_for_which_crowded_points_they_keep() {
    let mut batch = wanderers(4, 24, 17..300);
    // Those that would pass the camera are scaled to stay in front of it.
    let mut points = batch.points.iter_mut();
    for &length in &batch.lengths {
        let strip = Vec::from_iter(points.by_ref().take(length as usize));
        let reach = |point: &&mut StripPoint| Vec3::from(point.position).length();
        let scale = (25.0 / strip.iter().map(reach).fold(0.0, f32::max)).min(1.0);
        (strip.into_iter()).for_each(|point| point.position = point.position.map(|x| x * scale));
    }
    assert_agreement(&batch, 0.02);
}

#[test]
fn trails_are_cut_and_tiles_repeat_as_on_the_cpu() {
    let ribbons = wanderers(5, 80, 1..17);
    let trails = as_trails(ribbons.clone());
    assert_agreement(&trails, ROUNDING);
    for mut batch in [ribbons, trails] {
        (batch.joining.tile, batch.scale) = (Some(0.7), -3.0);
        assert_agreement(&batch, ROUNDING);
    }
}

#[test]
fn shapes_and_values_reach_the_vertices_for_every_facing() {
    for facing in [Facing::Camera, Facing::Up, Facing::Free] {
        let mut batch = with_shapes(wanderers(6, 60, 2..17));
        (batch.style.facing, batch.style.pivot[1], batch.values) = (facing, 0.3, 6);
        assert_agreement(&batch, ROUNDING);
        batch.shapes.clear();
        assert_agreement(&batch, ROUNDING);
    }
}

#[test]
fn thin_strips_are_widened_unless_they_are_pixel_art() {
    for filter in [Filter::Linear, Filter::Nearest] {
        let mut batch = wanderers(7, 80, 2..17);
        batch
            .points
            .iter_mut()
            .for_each(|point| point.width *= 0.08);
        batch.style.filter = filter;
        assert_agreement(&batch, ROUNDING);
    }
}

#[test]
fn a_strip_fades_into_a_disc_as_it_turns_end_on() {
    let beam = |tilt: f32| {
        let position = |z: f32| Quat::from_rotation_y(tilt) * Vec3::Z * z;
        let points =
            [(-2.0, 0.7), (0.0, 1.0), (2.0, 0.8)].map(|(z, width)| point(position(z), width));
        Batch::ribbons([points.to_vec()])
    };
    for tilt in [0.0, 1e-6, 1e-3, 0.05, 0.2, 0.5, 0.8] {
        let found = rig().triangles(&beam(tilt), &front());
        assert!(
            disagreement(&beam(tilt), &front(), &found) <= ROUNDING,
            "at {tilt}"
        );
    }
}

#[test]
fn a_point_that_is_not_finite_breaks_its_strip() {
    let spoilers: [fn(&mut StripPoint); 4] = [
        |point| point.position[1] = f32::NAN,
        |point| point.position[0] = f32::NEG_INFINITY,
        |point| point.width = f32::INFINITY,
        |point| point.width = f32::NAN,
    ];
    for spoil in spoilers {
        let mut points = flat(&Vec::from_iter((0..7).map(|x| Vec2::X * x as f32)));
        spoil(&mut points[3]);
        let triangles = band(&points, &front());
        let at = |x: u8| cover(&triangles, &front(), Vec2::new(f32::from(x) + 0.5, 0.11)).round();
        assert_eq!([0, 1, 2, 3, 4, 5].map(at), [1.0, 1.0, 0.0, 0.0, 1.0, 1.0]);

        let mut batch = wanderers(10, 80, 2..17);
        batch.points.iter_mut().step_by(5).for_each(spoil);
        assert_agreement(&batch, ROUNDING);
    }
}

#[test]
fn a_strip_of_one_place_is_not_drawn() {
    for count in [1, 2, 17, 5000] {
        assert!(band(&flat(&vec![Vec2::ONE; count]), &front()).is_empty());
    }
}
