//! The triangles of ribbons and trails.

mod turns;

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{DVec2, Quat, Vec2, Vec3};
use motes_core::{BatchData, Camera, Facing, SpriteShape, StripPoint, StripVertex, Strips, Style};

type Triangle = [StripVertex; 3];

fn front() -> Camera {
    Camera::orthographic([0.0, 0.0, 30.0], [0.0; 3], 20.0, 1.0)
}

/// Points of width 1, whose `u` is their index.
fn points(path: impl IntoIterator<Item = Vec3>) -> Vec<StripPoint> {
    let point = |(index, position): (usize, Vec3)| StripPoint {
        position: position.into(),
        width: 1.0,
        u: index as f32,
        color: [half::f16::ONE.to_bits(); 4],
        frame: 0.0,
    };
    path.into_iter().enumerate().map(point).collect()
}

fn collect(strips: Strips, style: &Style, camera: &Camera) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    strips.triangles(style, camera, |triangle| triangles.push(triangle));
    triangles
}

fn band(points: &[StripPoint], camera: &Camera) -> Vec<Triangle> {
    collect(
        Strips::new(points, &[], &[points.len() as u32]),
        &Style::default(),
        camera,
    )
}

/// Where a position is seen on the plane through the origin that faces the camera.
fn seen(camera: &Camera, position: [f32; 3]) -> Vec2 {
    let scale =
        camera.half_height(camera.depth([0.0; 3])) / camera.half_height(camera.depth(position));
    Vec2::from([camera.right, camera.up].map(|axis| Vec3::from(position).dot(axis.into()))) * scale
}

/// The sum of the opacities of the triangles that are seen at a place.
fn cover(triangles: &[Triangle], camera: &Camera, place: Vec2) -> f32 {
    let opacities = triangles.iter().map(|triangle| {
        let [a, b, c] =
            triangle.map(|vertex| seen(camera, vertex.position).as_dvec2() - place.as_dvec2());
        let areas = [(b, c), (c, a), (a, b)].map(|(a, b)| DVec2::perp_dot(a, b));
        let shares = areas.map(|area| (area / areas.iter().sum::<f64>()) as f32);
        match shares.iter().all(|&share| share > 0.0) {
            true => (0..3)
                .map(|corner| shares[corner] * triangle[corner].opacity)
                .sum(),
            false => 0.0,
        }
    });
    opacities.sum()
}

fn in_disc(rng: &mut Rng, radius: f32) -> Vec2 {
    Vec2::from_angle(rng.f32() * TAU) * rng.f32().sqrt() * radius
}

fn in_cube(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// Two legs of length 5, each of `steps` segments, that meet at the origin.
fn corner(degrees: f32, steps: i32) -> Vec<Vec2> {
    let ways = [Vec2::X, Vec2::from_angle(degrees.to_radians())];
    let place = |step: i32| ways[usize::from(step > 0)] * (5.0 * step as f32 / steps as f32);
    (-steps..=steps).map(place).collect()
}

fn flat(path: &[Vec2]) -> Vec<StripPoint> {
    points(path.iter().map(|place| place.extend(0.0)))
}

#[test]
fn a_straight_strip_lies_about_its_pivot_with_its_top_up() {
    let (points, mut style) = (points([Vec3::ZERO, Vec3::X * 4.0]), Style::default());
    style.pivot[1] = 0.25;
    let shapes = [SpriteShape {
        stretch: [2.0, 9.0],
        uv_scale: [3.0, 2.0],
        uv_offset: [0.5, 1.0],
        ..SpriteShape::PLAIN
    }; 2];
    let triangles = collect(Strips::new(&points, &shapes, &[2]), &style, &front());
    for vertex in triangles.as_flattened() {
        let [x, y, z] = vertex.position;
        assert_eq!((vertex.point as f32, z, vertex.width), (x / 4.0, 0.0, 2.0));
        assert_eq!(vertex.uv, [x / 4.0 * 3.0 + 0.5, (0.5 - y) + 1.0]);
    }
    let covers =
        [0.51, 0.49, -1.49, -1.51].map(|y| cover(&triangles, &front(), Vec2::new(1.0, y)).round());
    assert_eq!(covers, [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn a_strip_fades_into_a_disc_as_it_turns_end_on() {
    let mut rng = Rng::with_seed(3);
    let places = Vec::from_iter((0..1500).map(|_| in_disc(&mut rng, 1.0)));
    let covers = |tilt: Quat| {
        let triangles = band(
            &points([-2.0, 0.0, 2.0].map(|z| tilt * Vec3::Z * z)),
            &front(),
        );
        Vec::from_iter(
            places
                .iter()
                .map(|&place| cover(&triangles, &front(), place)),
        )
    };
    for tilt in [
        Quat::IDENTITY,
        Quat::from_rotation_x(1e-6),
        Quat::from_rotation_y(-1e-3),
    ] {
        for (place, cover) in places.iter().zip(covers(tilt)) {
            let due = f32::from(place.length() < 0.5);
            assert!((cover - due).abs() < 0.01 || (place.length() - 0.5).abs() < 0.01);
        }
    }
    let mut last = covers(Quat::IDENTITY);
    for step in 1..200 {
        let next = covers(Quat::from_rotation_y(step as f32 / 200.0));
        let change: f32 = last.iter().zip(&next).map(|(a, b)| (a - b).abs()).sum();
        assert!(change < 0.05 * last.iter().sum::<f32>(), "step {step}");
        last = next;
    }
}

#[test]
fn repeated_points_change_nothing() {
    let path = corner(120.0, 1);
    let positions = |path: &[Vec2]| {
        let triangles = band(&flat(path), &front());
        Vec::from_iter(
            triangles
                .as_flattened()
                .iter()
                .map(|vertex| vertex.position),
        )
    };
    let repeated = Vec::from_iter(path.iter().flat_map(|&place| [place; 3]));
    assert_eq!(positions(&repeated), positions(&path));
    assert!(!positions(&path).is_empty() && positions(&[Vec2::ONE; 4]).is_empty());
}

#[test]
fn a_point_that_is_not_finite_breaks_its_strip_and_wrong_lengths_are_harmless() {
    let whole = points((0..7).map(|x| Vec3::X * x as f32));
    let covers = |points: &[StripPoint], lengths: &[u32]| {
        let triangles = collect(
            Strips::new(points, &[], lengths),
            &Style::default(),
            &front(),
        );
        [0, 1, 2, 3, 4, 5]
            .map(|x| cover(&triangles, &front(), Vec2::new(x as f32 + 0.5, 0.1)).round() as u8)
    };
    let spoilers: [fn(&mut StripPoint); 3] = [
        |point| point.position[1] = f32::NAN,
        |point| point.width = f32::INFINITY,
        |point| point.u = f32::NAN,
    ];
    for spoil in spoilers {
        let mut points = whole.clone();
        spoil(&mut points[3]);
        assert_eq!(covers(&points, &[7]), [1, 1, 0, 0, 1, 1]);
    }
    assert_eq!(covers(&whole, &[2, 0, 1, 3]), [1, 0, 0, 1, 1, 0]);
    assert_eq!(covers(&whole, &[3, u32::MAX, 2]), [1, 1, 0, 1, 1, 1]);
}

#[test]
fn a_strip_that_does_not_face_the_camera_has_up_across_it() {
    let points = flat(&corner(90.0, 1));
    let shapes = [SpriteShape {
        up: [0.0, 0.0, 7.0],
        ..SpriteShape::PLAIN
    }; 3];
    for facing in [Facing::Up, Facing::Free] {
        let mut style = Style::default();
        style.facing = facing;
        let triangles = collect(Strips::new(&points, &shapes, &[3]), &style, &front());
        assert_eq!(triangles.len(), 8);
        for vertex in triangles.as_flattened() {
            let [x, y, _] = points[vertex.point].position;
            assert_eq!(vertex.position, [x, y, 0.5 - vertex.uv[1]]);
        }
    }
}

#[test]
fn every_vertex_is_within_its_points_reach_for_every_camera() {
    let (mut rng, mut vertices) = (Rng::with_seed(4), 0);
    for round in 0..600 {
        let mut style = Style::default();
        style.facing = [Facing::Camera, Facing::Camera, Facing::Free][round % 3];
        style.pivot[1] = [0.5, 0.0, 1.0, 3.0 * rng.f32() - 1.0][rng.usize(..4)];
        let (stride, mut at) = (6.0 * rng.f32().powi(2), Vec3::ZERO);
        let mut points = points((0..rng.usize(2..150)).map(|_| {
            at += in_cube(&mut rng) * stride;
            at
        }));
        let shapes = Vec::from_iter(points.iter_mut().map(|point| {
            point.width = rng.f32() * 2.0 - 0.5;
            SpriteShape {
                up: in_cube(&mut rng).into(),
                stretch: [2.0 * rng.f32(); 2],
                ..SpriteShape::PLAIN
            }
        }));
        let eye = [points[1].position, (in_cube(&mut rng) * 9.0).into()][rng.usize(..2)];
        let camera =
            [Camera::perspective, Camera::orthographic][round % 2](eye, [0.0; 3], 1.0, 1.0);
        let lengths = [points.len() as u32];
        let strips = Strips::new(&points, &shapes, &lengths);
        let bounds = BatchData::Strips(strips).bounds(&style, 1.0).unwrap();
        for vertex in collect(strips, &style, &camera).as_flattened() {
            let (center, radius) = BatchData::Strips(strips)
                .ball(vertex.point, &style, 1.0)
                .unwrap();
            assert!(
                Vec3::from(vertex.position).distance(center.into()) <= radius,
                "round {round}"
            );
            assert!(bounds.contains(vertex.position) && (0.0..=1.0).contains(&vertex.opacity));
            vertices += 1;
        }
    }
    assert!(vertices > 100_000);
}
