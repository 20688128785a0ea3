//! `collide_world`, with each kind of collider.

use glam::{Quat, Vec3};
use motes::{Collider, ColliderShape, Mesh, Transform};

use crate::support::DT;
use crate::{Run, assert_near, square};

/// `count` particles. Each hit leaves a `splash`, and each death a `ghost`.
fn effect(count: u32, spawn: &str, update: &str) -> String {
    format!(
        "emitter p {{ spawn burst({count}) {{ {spawn} }}; update {{ {update} }} }}
        emitter splash {{ attr hit_tag: int = 0; spawn burst(1) on p.hit {{ position = source.hit_position; hit_tag = source.hit_tag }} }}
        emitter ghost {{ spawn burst(1) on p.death }}"
    )
}

/// Each kind, placed so that its top is level at (0, 1, 0).
fn level() -> [(ColliderShape, [f32; 3]); 6] {
    [
        (ColliderShape::plane(Vec3::Y), 1.0),
        (ColliderShape::sphere(1.0), 0.0),
        (ColliderShape::cuboid([30.0, 2.0, 40.0]), 0.0),
        (
            ColliderShape::capsule(1.0, [-2.0, 0.0, -1.0], [2.0, 0.0, 1.0]),
            0.0,
        ),
        (ColliderShape::height_field(9, &[3.0; 81], [4.0; 2]), -2.0),
        (ColliderShape::mesh(&square(30.0)), 1.0),
    ]
    .map(|(shape, height)| (shape.unwrap(), [0.0, height, 0.0]))
}

/// A run of `source` over each of the [`level`] colliders, on each back end.
fn over_each(source: &str) -> impl Iterator<Item = (ColliderShape, Run)> {
    level().into_iter().flat_map(move |(shape, at)| {
        Run::keeping(source).map(|mut run| {
            let collider = Collider::new(shape.clone(), at).with_tag(42);
            run.world.add_collider(collider).unwrap();
            (shape.clone(), run)
        })
    })
}

impl Run {
    fn hits(&self) -> u64 {
        self.counts("splash").born
    }
}

#[test]
fn each_response_acts_from_the_point_of_contact() {
    // A ball of radius 0.25 meets the top a quarter of the way through the step.
    let spawn = "position = vec3(-0.05, 1.5, 0); velocity = vec3(12, -60, 0)";
    for (response, end) in [
        ("BOUNCE", Some(([0.1125, 1.55, 0.0], [9.0, 24.0, 0.0]))),
        ("SLIDE", Some(([0.1125, 1.25, 0.0], [9.0, 0.0, 0.0]))),
        ("STICK", Some(([0.0, 1.25, 0.0], [0.0; 3]))),
        ("DIE", None),
    ] {
        let update =
            format!("collide_world(0.25, restitution: 0.4, friction: 0.25, response: {response})");
        for (shape, mut run) in over_each(&effect(1, spawn, &update)) {
            assert_eq!(
                run.steps(1).read::<i32>("splash", "hit_tag"),
                [42],
                "{response} {shape:?}"
            );
            assert_near(run.positions("splash")[0], Vec3::Y, 1e-3);
            let Some((position, velocity)) = end else {
                assert_near(run.positions("ghost")[0], [0.0, 1.25, 0.0], 1e-3);
                continue;
            };
            assert_near(run.positions("p")[0], position, 1e-3);
            assert_near(run.vectors("velocity")[0], velocity, 1e-2);
            assert_near(run.vectors("hit_normal")[0], Vec3::Y, 1e-4);
            assert!((run.read::<f32>("p", "hit_speed")[0] - 60.0).abs() < 1e-2);
        }
    }
}

#[test]
fn a_dropped_ball_rises_to_e_squared_h_and_then_rests() {
    for (radius, rate) in [(0.0, 60), (0.1, 144), (0.0, 1000)] {
        let update = format!("gravity(); collide_world({radius}, restitution: 0.6, friction: 0.5)");
        let source = effect(1, &format!("position.y = 3 + {radius}"), &update);
        for (shape, mut run) in over_each(&source) {
            let mut peak = 0.0f32;
            for _ in 0..rate * 3 / 2 {
                let height = run.steps_at(1, rate).positions("p")[0].y - 1.0 - radius;
                peak = if run.hits() == 1 {
                    peak.max(height)
                } else {
                    peak
                };
            }
            // A step of the fall is lost or gained.
            assert!(
                (peak - 0.72).abs() < 4.0 / rate as f32,
                "{shape:?} at {rate}: {peak}"
            );

            let (rest, hits) = (run.steps_at(2 * rate, rate).positions("p")[0], run.hits());
            assert_near(rest, [0.0, 1.0 + radius, 0.0], 2e-4);
            for _ in 0..30 {
                assert_near(run.steps_at(1, rate).positions("p")[0], rest, 1e-6);
                assert_near(run.vectors("velocity")[0], Vec3::ZERO, 1e-4);
            }
            assert_eq!(run.hits(), hits, "{shape:?} at {rate}");
        }
    }
}

#[test]
fn nothing_passes_a_thin_collider_at_a_speed_of_1000() {
    let thin = [
        ColliderShape::plane(Vec3::Y),
        ColliderShape::sphere(0.01),
        ColliderShape::cuboid([2.0, 0.0, 2.0]),
        ColliderShape::capsule(0.01, [-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
        ColliderShape::height_field(5, &[0.0; 25], [0.5; 2]),
        ColliderShape::mesh(&square(2.0)),
    ];
    // Each is aimed at zero, where the triangles meet. It reaches the capsule within 0.01 / cos 60° of that.
    let spawn =
        "let way = in_cone(UP, 60deg); position = way * random(1, 40); velocity = way * -1000";
    for shape in thin.map(Result::unwrap) {
        for response in ["BOUNCE", "SLIDE", "STICK", "DIE"] {
            let update = format!("collide_world(response: {response})");
            for mut run in Run::keeping(&effect(200, spawn, &update)) {
                run.add(&shape, [0.0; 3]);
                assert_eq!(run.steps(3).hits(), 200, "{shape:?} {response}");
                assert!(run.positions("splash").iter().all(|at| at.length() < 0.021));
                let normals = run.vectors("hit_normal").into_iter();
                for (normal, at) in normals.zip(run.positions("p")) {
                    assert!(
                        normal.y > 0.0 && at.dot(normal) > 0.0,
                        "{shape:?} {response}: {at}"
                    );
                }
            }
        }
    }
}

/// Runs particles of all speeds in a closed mesh with these four `corners`, which rocks and turns.
fn assert_caged(corners: [[f32; 3]; 4], count: u32, steps: u32, arguments: &str) {
    let faces = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]];
    let cage = ColliderShape::mesh(&Mesh::new(corners, faces).unwrap()).unwrap();
    // Zero is inside, so a point is too if it is on the same side of each face.
    let is_inside = |point: Vec3| {
        faces.iter().all(|face| {
            let [a, b, c] = face.map(|corner| Vec3::from(corners[corner as usize]));
            let normal = (b - a).cross(c - a);
            normal.dot(a - point) * normal.dot(a) > 0.0
        })
    };
    let spawn = "velocity = on_sphere(pow(10, random(0, 3)))";
    let update = format!("gravity(); collide_world({arguments})");
    for mut run in Run::keeping(&format!(
        "emitter p {{ spawn burst({count}) {{ {spawn} }}; update {{ {update} }} }}"
    )) {
        let handle = run.add(&cage, [0.0; 3]);
        for step in 0..steps {
            let time = step as f32 * DT;
            let (place, turn) = (
                Vec3::X * 0.3 * (12.0 * time).sin(),
                Quat::from_rotation_z(1.2 * time),
            );
            let transform = Transform::at(place).with_rotation(turn.to_array());
            run.world.move_collider(handle, transform).unwrap();
            for at in run.steps(1).positions("p") {
                let local = turn.inverse() * (at - place);
                assert!(is_inside(local), "{arguments}, step {step}: {local}");
            }
        }
    }
}

#[test]
fn nothing_leaves_a_closed_mesh_even_while_it_moves() {
    let regular = [
        [1.0, 1.0, 1.0],
        [1.0, -1.0, -1.0],
        [-1.0, 1.0, -1.0],
        [-1.0, -1.0, 1.0],
    ];
    let needle = [
        [0.0, -3.0, 0.0],
        [0.3, 1.0, 0.0],
        [-0.2, 1.0, 0.3],
        [-0.2, 1.0, -0.3],
    ];
    for arguments in [
        "restitution: 0.9",
        "response: SLIDE",
        "radius: 0.02, friction: 0.2",
    ] {
        assert_caged(regular, 60, 60, arguments);
    }
    assert_caged(needle, 40, 200, "response: SLIDE");
}

#[test]
fn particles_come_to_rest_in_grooves_and_pits() {
    let pit = |depth: f32| {
        ColliderShape::height_field(
            3,
            &[1.5, 1.0, 1.5, 0.7, 0.0, 0.7, 1.5, 1.0, 1.5].map(|y| y * depth),
            [1.0; 2],
        )
    };
    let groove =
        |depth: f32| ColliderShape::height_field(3, &[depth, 0.0, depth].repeat(2), [1.0, 9.0]);
    for shape in [groove(0.3), groove(1.0), groove(4.0), pit(0.5), pit(3.0)].map(Result::unwrap) {
        let source = effect(
            20,
            "position = in_disc(0.6) + UP * 4",
            "gravity(); collide_world(restitution: 0.1, friction: 0.1)",
        );
        for mut run in Run::keeping(&source) {
            run.add(&shape, [0.0; 3]);
            let (places, hits) = (run.steps(400).positions("p"), run.hits());
            assert!(
                places.iter().all(|at| (0.0..1e-3).contains(&at.y)),
                "{places:?}"
            );
            for _ in 0..20 {
                for (at, &before) in run.steps(1).positions("p").into_iter().zip(&places) {
                    assert_near(at, before, 1e-4);
                }
                for velocity in run.vectors("velocity") {
                    assert_near(velocity, Vec3::ZERO, 1e-3);
                }
            }
            assert_eq!(run.hits(), hits);
        }
    }
}

#[test]
fn a_particle_slides_down_a_slope_of_many_triangles_as_down_a_plane() {
    let heights: Vec<_> = (0..41 * 41).map(|k| (k % 41 - 20) as f32 * -0.1).collect();
    let slope = ColliderShape::height_field(41, &heights, [0.2; 2]).unwrap();
    for mut run in Run::keeping(&effect(
        1,
        "velocity.z = 0.7",
        "gravity(); collide_world(response: SLIDE)",
    )) {
        run.add(&slope, [0.0; 3]);
        let down = Vec3::new(2.0, -1.0, 0.0) * (9.81 / 5.0);
        assert_near(
            run.steps(60).vectors("velocity")[0],
            down + Vec3::Z * 0.7,
            1e-3,
        );
        assert_eq!(run.hits(), 0);
    }
}

#[test]
fn a_particle_slides_along_a_groove() {
    for depth in [0.3, 1.0, 4.0] {
        let heights = [
            depth + 4.0,
            4.0,
            depth + 4.0,
            depth - 4.0,
            -4.0,
            depth - 4.0,
        ];
        let groove = ColliderShape::height_field(3, &heights, [1.0, 16.0]).unwrap();
        for mut run in Run::keeping(&effect(
            1,
            "position.y = 0.001",
            "gravity(); collide_world(response: SLIDE)",
        )) {
            run.add(&groove, [0.0; 3]);
            let down = Vec3::new(0.0, -1.0, 2.0) * (9.81 / 5.0);
            assert_near(run.steps(60).vectors("velocity")[0], down, 1e-2);
            assert_near(run.positions("p")[0], down * (61.0 / 120.0), 1e-2);
        }
    }
}

#[test]
fn a_thin_bat_strikes_a_particle_that_rests_on_the_floor() {
    let source = effect(1, "", "gravity(); collide_world(restitution: 0.5)");
    for mut run in Run::keeping(&source) {
        run.add(&ColliderShape::plane(Vec3::Y).unwrap(), [0.0; 3]);
        let bat = run.add(
            &ColliderShape::cuboid([0.0, 2.0, 2.0]).unwrap(),
            [-1.0, 0.0, 0.0],
        );
        run.steps(5)
            .world
            .move_collider(bat, [1.0, 0.0, 0.0])
            .unwrap();
        assert_near(run.steps(1).vectors("velocity")[0], [180.0, 0.0, 0.0], 1e-2);
        assert_near(run.positions("p")[0], [1.5, 0.0, 0.0], 1e-3);
        assert_eq!(run.hits(), 1);
    }
}

#[test]
fn a_moving_floor_lifts_and_drags_what_rests_on_it() {
    for mut run in Run::keeping(&effect(
        1,
        "",
        "gravity(); collide_world(restitution: 0, friction: 0.3)",
    )) {
        let floor = run.add(&ColliderShape::mesh(&square(4.0)).unwrap(), [0.0; 3]);
        let velocity = Vec3::new(2.0, 1.0, 0.0);
        for step in 1..=60 {
            run.world
                .move_collider(floor, velocity * DT * step as f32)
                .unwrap();
            assert!((run.steps(1).positions("p")[0].y - DT * step as f32).abs() < 1e-4);
        }
        assert_near(run.vectors("velocity")[0], velocity, 1e-3);
        assert_eq!(run.hits(), 1);
    }
}

#[test]
fn a_local_emitter_collides_in_world_space_and_a_mask_picks_colliders() {
    let source = "emitter p {
        space: local
        spawn burst(2) { position = to_local(UP); velocity = to_local_direction(UP * -600) }
        update { collide_world(restitution: 0.1, mask: 1 << id) }
    }";
    let turn = Quat::from_scaled_axis(Vec3::new(0.4, -0.9, 0.7)).to_array();
    for mut run in Run::keeping(source) {
        let transform = Transform::at([3.0, -1.5, 2.0])
            .with_rotation(turn)
            .with_scale([2.0, -0.5, 1.25]);
        run.get_mut().set_transform(transform).unwrap();
        run.get_mut().teleport(transform.position).unwrap();
        run.add(&ColliderShape::mesh(&square(4.0)).unwrap(), [0.0; 3]);
        let places = run.steps(1).positions("p");
        assert_near(places[0], [0.0, 0.9, 0.0], 1e-3);
        assert_near(places[1], [0.0, -9.0, 0.0], 1e-3);
    }
}
