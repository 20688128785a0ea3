use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use crate::{DT, Run, assert_near};

const COUNT: usize = 8000;

/// Checks that `to_cube` maps the points of `shape` evenly over the unit cube of `N` dimensions.
#[track_caller]
fn assert_uniform<const N: usize>(shape: &str, to_cube: impl Fn(Vec3) -> [f32; N]) {
    // With 64 cells, one sample in 10,000 exceeds this by chance.
    const CHI_SQUARED_LIMIT: f32 = 113.5;
    let side = [64, 8, 4][N - 1];
    for points in draws(shape, COUNT) {
        let mut cells = [0.0; 64];
        for point in points {
            let cube = to_cube(point);
            assert!(
                cube.iter().all(|x| (-1e-4..1.0001).contains(x)),
                "{point} is outside {shape}"
            );
            cells[cube.iter().fold(0, |cell, x| {
                cell * side + ((x * side as f32) as usize).min(side - 1)
            })] += 1.0;
        }
        let expected = COUNT as f32 / 64.0;
        let chi_squared: f32 = cells
            .iter()
            .map(|n: &f32| (n - expected).powi(2) / expected)
            .sum();
        assert!(chi_squared < CHI_SQUARED_LIMIT, "{shape}: {chi_squared}");
    }
}

/// On each back end, in each space.
fn draws(shape: &str, count: usize) -> impl Iterator<Item = Vec<Vec3>> {
    let runs = ["world", "local"].map(|space| {
        Run::of(
            &format!(
                "emitter p {{ space: {space}\n spawn burst({count}) {{ position = {shape} }} }}"
            ),
            [0.0; 3],
        )
    });
    runs.into_iter().flatten().map(move |mut run| {
        let points = run.step(1, DT).positions();
        assert_eq!(points.len(), count);
        points
    })
}

/// How far `point` is around `axis`, 0 to 1.
fn turn(point: Vec3, axis: Vec3) -> f32 {
    let (x, y) = axis.any_orthonormal_pair();
    point.dot(y).atan2(point.dot(x)) / TAU + 0.5
}

/// Each as text, and as a unit vector.
fn axes() -> [(&'static str, Vec3); 5] {
    [
        ("UP", Vec3::Y),
        ("vec3(0)", Vec3::Y),
        ("vec3(0, 0, -5)", Vec3::NEG_Z),
        ("vec3(0.02, -0.03, 0.06)", Vec3::new(2.0, -3.0, 6.0) / 7.0),
        ("vec3(-60, 20, -30)", Vec3::new(-6.0, 2.0, -3.0) / 7.0),
    ]
}

#[test]
fn in_box_is_uniform() {
    assert_uniform("in_box(vec3(2, 6, 0.5))", |p| {
        (p / Vec3::new(2.0, 6.0, 0.5) + 0.5).to_array()
    });
}

#[test]
fn spheres_are_uniform() {
    let height = |p: Vec3| p.normalize().y / 2.0 + 0.5;
    assert_uniform("in_sphere(3)", |p| {
        [(p.length() / 3.0).powi(3), height(p), turn(p, Vec3::Y)]
    });
    assert_uniform("in_sphere()", |p| [p.length().powi(3)]);
    assert_uniform("on_sphere(3)", |p| {
        assert!((p.length() - 3.0).abs() < 1e-5);
        [height(p), turn(p, Vec3::Y)]
    });
}

#[test]
fn in_disc_is_uniform_for_any_normal() {
    for (text, normal) in axes() {
        assert_uniform(&format!("in_disc(2, {text})"), |p| {
            assert!(p.dot(normal).abs() < 1e-5);
            [p.length_squared() / 4.0, turn(p, normal)]
        });
    }
}

#[test]
fn in_cone_is_uniform_for_any_axis_and_angle() {
    let angles = [30.0, 0.05, 100.0, 180.0, 270.0_f32];
    for ((text, axis), degrees) in axes().into_iter().zip(angles) {
        // Equal steps in the square of the chord from the axis are equal solid angles.
        let longest_chord = 2.0 * (degrees.to_radians().min(PI) / 2.0).sin();
        assert_uniform(&format!("in_cone({text}, {degrees}deg)"), |p| {
            assert!((p.length() - 1.0).abs() < 1e-5);
            [(p.distance(axis) / longest_chord).powi(2), turn(p, axis)]
        });
    }
    for points in draws("in_cone(vec3(3, 0, 4), angle: 0)", 1) {
        assert_near(points[0], [0.6, 0.0, 0.8], 1e-6);
    }
}

#[test]
fn flat_shapes_are_uniform_in_the_xy_plane() {
    let on_circle =
        |p: Vec3, radius: f32| assert!(p.z == 0.0 && (p.length() - radius).abs() < 1e-5);
    assert_uniform("in_circle(2)", |p| {
        assert_eq!(p.z, 0.0);
        [p.length_squared() / 4.0, turn(p, Vec3::Z)]
    });
    assert_uniform("on_circle(2)", |p| {
        on_circle(p, 2.0);
        [turn(p, Vec3::Z)]
    });
    assert_uniform("in_arc(2, 0.5)", |p| {
        on_circle(p, 1.0);
        [(p.y.atan2(p.x) - 1.75) / 0.5]
    });
}

#[test]
fn hsv_is_in_the_effects_blend_space() {
    let decode = |c: f32| {
        if c <= 0.04045 {
            c / 12.92
        } else {
            ((c + 0.055) / 1.055).powf(2.4)
        }
    };
    for (arguments, srgb) in [
        ("0, 1, 1", [1.0, 0.0, 0.0]),
        ("1.0 / 3, 1, 0.5", [0.0, 0.5, 0.0]),
        ("0.75, 0.5, 0.8", [0.6, 0.4, 0.8]),
        ("-1.5, 1, 1", [0.0, 1.0, 1.0]),
        ("0.1, 0, 0.25", [0.25; 3]),
    ] {
        for (space, expected) in [("srgb", srgb), ("linear", srgb.map(decode))] {
            let source = format!(
                "effect {{ blend_space: {space} }}\n emitter p {{ spawn burst(1) {{ color = hsv({arguments}) }} }}"
            );
            for mut run in Run::of(&source, [0.0; 3]) {
                let [r, g, b, a] = run.step(1, DT).read::<[f32; 4]>("p", "color")[0];
                assert_near(Vec3::new(r, g, b), expected, 1e-5);
                assert_eq!(a, 1.0);
            }
        }
    }
}

#[test]
fn lines_and_rings_are_uniform() {
    assert_uniform("on_line(vec3(1, 2, 3), vec3(5, 0, 3))", |p| {
        let share = (p.x - 1.0) / 4.0;
        assert_near(p, [p.x, 2.0 - 2.0 * share, 3.0], 1e-5);
        [share]
    });
    for (text, axis) in axes() {
        assert_uniform(&format!("on_ring(2, {text})"), |p| {
            assert!(p.dot(axis).abs() < 1e-5 && (p.length() - 2.0).abs() < 1e-5);
            [turn(p, axis)]
        });
        assert_uniform(&format!("in_ring(2, 3, {text})"), |p| {
            assert!(p.dot(axis).abs() < 1e-5);
            [(p.length_squared() - 4.0) / 5.0, turn(p, axis)]
        });
    }
}

#[test]
fn in_rectangle_is_uniform_with_its_width_along_x() {
    for (text, axis) in axes().into_iter().chain([("vec3(-2, 0, 0)", Vec3::NEG_X)]) {
        let across = Vec3::X.reject_from(axis).normalize_or(Vec3::Z);
        assert_uniform(&format!("in_rectangle(vec2(2, 6), {text})"), |p| {
            assert!(p.dot(axis).abs() < 1e-5);
            [
                p.dot(across) / 2.0 + 0.5,
                p.dot(axis.cross(across)) / 6.0 + 0.5,
            ]
        });
    }
}

#[test]
fn on_box_is_uniform_by_area() {
    // The six faces are laid side by side, each as wide as its share of the area.
    let areas = [8.0, 8.0, 4.0, 4.0, 2.0, 2.0];
    assert_uniform("on_box(vec3(1, 2, 4))", |p| {
        let unit = p / Vec3::new(1.0, 2.0, 4.0);
        let axis = unit.abs().max_position();
        assert_eq!(unit[axis].abs(), 0.5);
        let face = 2 * axis + usize::from(unit[axis] > 0.0);
        let [u, v] = [1, 2].map(|next| unit[(axis + next) % 3] + 0.5);
        [
            (areas[..face].iter().sum::<f32>() + areas[face] * u) / 28.0,
            v,
        ]
    });
}

#[test]
fn cones_are_uniform_by_volume_and_by_area() {
    for (text, axis) in axes() {
        let share = |p: Vec3| p.dot(axis) / 4.0;
        let aside = |p: Vec3| p.reject_from(axis).length() / 2.0;
        assert_uniform(&format!("in_cone_volume(2, 4, {text})"), |p| {
            [
                share(p).powi(3),
                (aside(p) / share(p)).powi(2),
                turn(p, axis),
            ]
        });
        assert_uniform(&format!("on_cone_surface(2, 4, {text})"), |p| {
            assert!((aside(p) - share(p)).abs() < 1e-5);
            [share(p).powi(2), turn(p, axis)]
        });
    }
}

#[test]
fn tori_are_uniform_by_volume_and_by_area() {
    for (text, axis) in axes() {
        // The distance from the middle of the tube, and the share of that shell's area up to `p`.
        let in_tube = |p: Vec3| {
            let (out, up) = (p.reject_from(axis).length() - 3.0, p.dot(axis));
            let (radius, angle) = (out.hypot(up), up.atan2(out));
            (radius, (angle + radius / 3.0 * angle.sin()) / TAU + 0.5)
        };
        assert_uniform(&format!("in_torus(3, 2, {text})"), |p| {
            let (radius, share) = in_tube(p);
            [(radius / 2.0).powi(2), share, turn(p, axis)]
        });
        assert_uniform(&format!("on_torus(3, 2, {text})"), |p| {
            let (radius, share) = in_tube(p);
            assert!((radius - 2.0).abs() < 1e-5);
            [share, turn(p, axis)]
        });
    }
}

#[test]
fn random_orientation_is_uniform() {
    assert_uniform("rotate(random_orientation(), UP)", |p| {
        assert!((p.length() - 1.0).abs() < 1e-5);
        [p.x / 2.0 + 0.5, turn(p, Vec3::X)]
    });
    // Over all turns, the share with an angle below a is (a - sin a) / π.
    assert_uniform("random_orientation().xyz", |p| {
        let w = (1.0 - p.length_squared()).max(0.0).sqrt();
        let (axis, angle) = Quat::from_xyzw(p.x, p.y, p.z, w).to_axis_angle();
        [
            (angle - angle.sin()) / PI,
            axis.y / 2.0 + 0.5,
            turn(axis, Vec3::Y),
        ]
    });
}
