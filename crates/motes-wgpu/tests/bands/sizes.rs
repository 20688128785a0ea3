//! Long strips, many strips, many batches, and more than a binding holds.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3};
use motes_core::{Camera, Facing};
use motes_gpu::GpuError;

use crate::batch::{Batch, Triangle};
use crate::paths::{corner, flat, in_disc, point, wander};
use crate::rig::Rig;
use crate::sight::{Sight, front};
use crate::{band, harness, rig};

fn area(triangles: &[Triangle]) -> f64 {
    let area = |triangle: &Triangle| {
        let [a, b, c] = triangle.map(|vertex| Vec3::from(vertex.data.position).as_dvec3());
        (b - a).cross(c - a).length() / 2.0
    };
    triangles.iter().map(area).sum()
}

/// Straight strips of width 1 along x, with a unit between their points.
fn rows(lengths: impl IntoIterator<Item = u32>) -> Batch {
    let row = |length| Vec::from_iter((0..length).map(|x| point(Vec3::X * x as f32, 1.0)));
    Batch::ribbons(lengths.into_iter().map(row))
}

/// Checks that each segment of [`rows`] is drawn once, in order, with its share of the picture.
fn check_rows(batch: &Batch, triangles: &[Triangle]) {
    let mut quads = triangles.chunks(4);
    let mut first = 0;
    for &length in &batch.lengths {
        for end in first + 1..first + length as usize {
            let quad = quads.next().unwrap();
            assert_eq!(area(quad), 1.0);
            for vertex in quad.as_flattened() {
                let u = (vertex.point - first) as f32 / (length - 1) as f32;
                assert!(end - vertex.point < 2 && (vertex.data.uv[0] - u).abs() < 1e-5);
            }
        }
        first += length as usize;
    }
    assert!(quads.next().is_none());
}

fn rig_with_bindings_of(bytes: u64) -> Rig {
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: bytes,
        ..Default::default()
    };
    Rig::new(&harness::open(limits).unwrap())
}

#[test]
fn one_long_ribbon_and_many_short_ones_are_whole() {
    for batch in [rows([100_000]), rows([20; 10_000])] {
        check_rows(&batch, &rig().triangles(&batch, &front()));
    }
}

#[test]
fn a_corner_of_a_hundred_thousand_points_is_covered_once() {
    let triangles = band(&flat(&corner(120.0, 50_000)), &front());
    assert!(triangles.len() < 1500);
    let few = Batch::ribbons([flat(&corner(120.0, 1))]).on_cpu(&front());
    let sights = [&triangles, &few].map(|triangles| Sight::new(triangles, &front()));
    let mut rng = Rng::with_seed(1);
    let wrong = (0..4000).filter(|_| {
        let place = in_disc(&mut rng, 2.0);
        let [found, due] = sights
            .each_ref()
            .map(|sight| sight.sums(place, |_| [1.0])[0]);
        assert!(found < 1.001, "at {place}");
        (found - due).abs() > 1e-3
    });
    assert!(wrong.count() < 40);
}

#[test]
fn a_long_tangle_is_drawn_to_its_end_and_the_same_each_time() {
    let coil = |step: u32| {
        Vec2::from_angle(step as f32 * TAU / 23.0) * 0.3 + Vec2::X * step as f32 / 400.0
    };
    let points = flat(&Vec::from_iter((0..20_000).map(coil)));
    let triangles = band(&points, &front());
    assert!(triangles == band(&points, &front()));
    let sight = Sight::new(&triangles, &front());
    for step in 0..300 {
        let cover = |y: f32| sight.sums(Vec2::new(0.5 + step as f32 * 0.163, y), |_| [1.0])[0];
        assert!(
            cover(0.01) > 0.999 && cover(0.7) > 0.999 && cover(0.95) == 0.0,
            "step {step}"
        );
    }
}

#[test]
fn batches_share_a_sweep_and_each_comes_out_as_it_does_alone() {
    let (mut rng, mut rig) = (Rng::with_seed(2), rig());
    let camera = Camera::perspective([0.0, 9.0, 90.0], [0.0; 3], 0.8, 1.0);
    let batches = Vec::from_iter((0..200).map(|index| {
        let mut batch = Batch::ribbons((0..index % 9).map(|_| wander(&mut rng, 40)));
        batch.values = 1 + index % 3;
        batch.style.facing = [Facing::Camera, Facing::Up][index % 2];
        batch.joining.tile = (index % 5 == 0).then_some(2.0);
        batch
    }));
    let bands = rig.stitch(&batches, &camera).unwrap();
    let sweeps = bands.chunk_by(|a, b| a[0].vertices == b[0].vertices);
    assert_eq!(Vec::from_iter(sweeps.map(<[_]>::len)), [192, 8]);
    let together = Vec::from_iter(
        batches
            .iter()
            .zip(&bands)
            .map(|(batch, bands)| rig.read(batch, bands)),
    );
    for (batch, together) in batches.iter().zip(together).step_by(7) {
        assert_eq!(together.is_empty(), batch.points.is_empty());
        assert!(together == rig.triangles(batch, &camera));
    }
}

#[test]
fn a_batch_that_would_overflow_its_room_gets_coarser_curves() {
    // Seen nearly end-on, each has a disc and two round ends.
    let beam = [Vec3::ZERO, Vec3::new(0.5, 0.0, 3.0)].map(|at| point(at, 1.0));
    let hairpins =
        Vec::from_iter((0..30).map(|step| point(Vec3::X * (step % 2) as f32 * 9.0, 1.0)));
    for (strip, counts) in [
        (beam.to_vec(), [500, 2000, 30_000]),
        (hairpins, [30, 200, 3000]),
    ] {
        let each = counts.map(|count| {
            let batch = Batch::ribbons(vec![strip.clone(); count]);
            let triangles = rig().triangles(&batch, &front());
            assert_eq!(triangles.len() % count, 0);
            let last = &triangles[triangles.len() / count * (count - 1)..];
            let sight = Sight::new(last, &front());
            assert!(sight.sums(Vec2::new(0.11, 0.13), |_| [1.0])[0] > 0.999);
            last.len()
        });
        assert!(each[0] > each[1] && each[1] > each[2], "{each:?}");
    }
}

#[test]
fn a_batch_of_more_than_a_binding_loses_no_segment() {
    let mut rig = rig_with_bindings_of(4 << 20);
    let mut rng = Rng::with_seed(3);
    let short = Vec::from_iter((0..300).map(|_| rng.u32(1..200)));
    let batch = rows(short.iter().copied().chain([30_000]).chain(short.clone()));
    for spare in [0, 20_000] {
        rig.spare = spare;
        let bands = rig.stitch(std::slice::from_ref(&batch), &front()).unwrap();
        assert!(bands[0].len() > 10);
        check_rows(&batch, &rig.read(&batch, &bands[0]));
    }
}

#[test]
fn a_strip_that_is_in_two_parts_loses_only_the_segment_between_them() {
    let mut rig = Rig::new(harness::gpu());
    rig.part_points = 14;
    let triangles = rig.triangles(&rows([11, 11, 11]), &front());
    let starts = triangles.chunks(4).map(|quad| quad[0][0].point);
    let is_joined = |point: &usize| point % 11 != 10 && point % 14 != 13;
    assert!(starts.eq((0..33).filter(is_joined)));
    for vertex in triangles.as_flattened() {
        assert!((vertex.data.uv[0] - (vertex.point % 11) as f32 / 10.0).abs() < 1e-6);
    }
}

#[test]
fn bindings_that_are_too_small_are_an_error() {
    let error = rig_with_bindings_of(1 << 16).stitch(&[rows([1000])], &front());
    assert!(matches!(error, Err(GpuError::Unsupported(text)) if text.contains("65536 bytes")));
}

#[test]
fn small_uniforms_are_enough_and_too_few_storage_buffers_are_an_error() {
    let stitch = |change: fn(&mut wgpu::Limits)| {
        let mut limits = wgpu::Limits::default();
        change(&mut limits);
        Rig::new(&harness::open(limits).unwrap()).stitch(&[rows([10])], &front())
    };
    let bands = stitch(|limits| limits.max_uniform_buffer_binding_size = 16 << 10);
    assert_eq!(bands.unwrap()[0].len(), 1);
    let error = stitch(|limits| limits.max_storage_buffers_per_shader_stage = 4);
    assert!(matches!(error, Err(GpuError::Unsupported(text)) if text.contains("8 storage")));
}
