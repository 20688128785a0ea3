//! What every collider promises, with each response.

use glam::{Quat, Vec3};

use crate::{DT, ORIGIN, Run, assert_near};

const SPLASH: &str = "emitter splash { spawn burst(1) on p.hit { position = source.hit_position } }
     emitter ghost { spawn burst(1) on p.death }";

/// A call that lacks its last arguments, and the signed distance from its surface, about the origin.
type Collider = (&'static str, fn(Vec3) -> f32);

/// The top of each is level, and 1 above the origin.
const LEVEL: [Collider; 4] = [
    ("collide_plane(origin + UP", |p| p.y - 1.0),
    ("collide_sphere(1", |p| p.length() - 1.0),
    ("collide_box(vec3(3, 2, 4)", |p| {
        from_box(p, [1.5, 1.0, 2.0])
    }),
    (
        "collide_capsule(1, origin - vec3(2, 0, 1), origin + vec3(2, 0, 1)",
        |p| from_line(p, [2.0, 0.0, 1.0]) - 1.0,
    ),
];

const ASKEW: [Collider; 3] = [
    (
        "collide_box(vec3(3, 1, 2), orientation: axis_angle(vec3(0, 3, 4), 1)",
        |p| {
            let back = Quat::from_axis_angle(Vec3::new(0.0, 0.6, 0.8), -1.0);
            from_box(back * p, [1.5, 0.5, 1.0])
        },
    ),
    ("collide_capsule(0.5, origin - UP, origin + UP", |p| {
        from_line(p, [0.0, 1.0, 0.0]) - 0.5
    }),
    ("collide_capsule(1, origin, origin", |p| p.length() - 1.0),
];

fn from_box(p: Vec3, half: [f32; 3]) -> f32 {
    let gap = p.abs() - Vec3::from(half);
    gap.max(Vec3::ZERO).length() + gap.max_element().min(0.0)
}

/// From the line between `end` and its opposite.
fn from_line(p: Vec3, end: [f32; 3]) -> f32 {
    let end = Vec3::from(end);
    p.distance(end * (p.dot(end) / end.length_squared()).clamp(-1.0, 1.0))
}

fn hits(run: &Run) -> u64 {
    run.counts("splash").born
}

fn offsets(run: &Run, emitter: &str) -> Vec<Vec3> {
    let positions = run.vectors(emitter, "position");
    positions.iter().map(|p| p - Vec3::from(ORIGIN)).collect()
}

#[test]
fn each_response_acts_from_the_point_of_contact() {
    // It meets the top a quarter of the way through the step.
    let spawn = "position = origin + vec3(-0.5, 1.25, 0); velocity = vec3(120, -60, 0)";
    for (call, _) in LEVEL {
        for (response, end) in [
            ("BOUNCE", Some(([1.125, 1.3, 0.0], [90.0, 24.0, 0.0]))),
            ("SLIDE", Some(([1.125, 1.0, 0.0], [90.0, 0.0, 0.0]))),
            ("STICK", Some(([0.0, 1.0, 0.0], [0.0; 3]))),
            ("DIE", None),
        ] {
            let update = format!("{call}, restitution: 0.4, friction: 0.25, response: {response})");
            for mut run in Run::in_each_space(1, spawn, &update, SPLASH) {
                assert_eq!(hits(run.step(1, DT)), 1, "{update}");
                assert_near(offsets(&run, "splash")[0], Vec3::Y, 3e-4);
                let Some((position, velocity)) = end else {
                    assert_eq!(run.counts("p").alive, 0);
                    assert_near(offsets(&run, "ghost")[0], Vec3::Y, 3e-4);
                    continue;
                };
                // A solid is touched about 1e-4 early, where a round one's normal differs by as much.
                assert_near(offsets(&run, "p")[0], position, 1e-3);
                assert_near(run.velocities()[0], velocity, 0.03);
                assert_near(run.vectors("p", "hit_normal")[0], Vec3::Y, 3e-4);
                assert!((run.read::<f32>("p", "hit_speed")[0] - 60.0).abs() < 0.03);
            }
        }
    }
}

#[test]
fn none_ends_inside_at_any_speed_or_birthplace() {
    let spawn = "position = origin + if nth < 3 { UP * nth / 2 } else { in_sphere(3) }
        velocity = if nth < 3 { vec3(0) } else { on_sphere(1000 * pow(random(), 8)) }";
    for (call, distance) in LEVEL.into_iter().chain(ASKEW) {
        for response in ["BOUNCE", "SLIDE", "STICK"] {
            let update = format!("radial_acceleration(-30); {call}, response: {response})");
            for mut run in Run::in_each_space(100, spawn, &update, "") {
                for _ in 0..30 {
                    for p in offsets(run.step(1, DT), "p") {
                        assert!(distance(p) >= 0.0, "{update}: {p}");
                    }
                }
            }
        }
    }
}

#[test]
fn exactly_the_paths_that_touch_are_caught() {
    // `color` keeps the start of a path, and `heat` and `mass` say where it ends.
    let spawn = "color = vec4(on_sphere(4), 1); heat = random(-3, 3); mass = random(-3, 3)
        position = origin + color.rgb; velocity = (vec3(heat, mass, 0) - color.rgb) * 60";
    for (call, distance) in LEVEL.into_iter().skip(1).chain(ASKEW) {
        for mut run in Run::in_each_space(200, spawn, &format!("{call}, response: STICK)"), "") {
            let places = offsets(run.step(1, DT), "p");
            let [xs, ys] = ["heat", "mass"].map(|name| run.read::<f32>("p", name));
            let starts = run.read::<[f32; 4]>("p", "color");
            for (i, place) in places.into_iter().enumerate() {
                let (mut expected, end) =
                    (Vec3::from_slice(&starts[i]), Vec3::new(xs[i], ys[i], 0.0));
                // A stride as long as the distance from the surface cannot cross it.
                for _ in 0..2000 {
                    expected = expected.move_towards(end, (distance(expected) - 5e-5).max(0.0));
                }
                assert_near(place, expected, 5e-3);
            }
        }
    }
}

#[test]
fn none_passes_through_a_thin_collider_at_a_speed_of_1000() {
    let spawn = "position = origin + vec3(0, 0, random(0.1, 30)); velocity.z = -1000";
    for call in [
        "collide_plane(normal: vec3(0, 0, 1))",
        "collide_sphere(0.001)",
        "collide_box(vec3(5, 5, 0))",
        "collide_box(vec3(5, 5, 0.001), orientation: axis_angle(UP, 0.2))",
        "collide_capsule(0.001, origin - UP, origin + UP)",
    ] {
        for mut run in Run::in_each_space(100, spawn, call, SPLASH) {
            assert_eq!(hits(run.step(3, DT)), 100, "{call}");
            assert!(offsets(&run, "p").iter().all(|p| p.z > 0.0), "{call}");
        }
    }
}

#[test]
fn a_dropped_ball_rises_to_e_squared_h_then_rests() {
    let sheet = "collide_box(vec3(4, 0, 4), origin + UP";
    // The top of a round solid is no place to rest, so a guide keeps the ball over it.
    let guide = "position += to_local_direction((origin - to_world(position)) * vec3(1, 0, 1))
        velocity = to_local_direction(to_world_direction(velocity) * UP)";
    for call in LEVEL.map(|(call, _)| call).into_iter().chain([sheet]) {
        let update = format!("{guide}; gravity(); {call}, restitution: 0.6)");
        for hertz in [30, 144] {
            let dt = 1.0 / hertz as f32;
            for mut run in Run::in_each_space(1, "position = origin + UP * 3", &update, SPLASH) {
                let mut peak = 0.0_f32;
                for _ in 0..2 * hertz {
                    if hits(run.step(1, dt)) == 1 {
                        peak = peak.max(offsets(&run, "p")[0].y - 1.0);
                    }
                }
                assert!((peak - 0.72).abs() < 0.6 * 6.3 * dt, "{call}: {peak}");

                let (count, place) = (hits(run.step(4 * hertz, dt)), offsets(&run, "p")[0]);
                assert_near(place, Vec3::Y, 1e-4);
                for _ in 0..20 {
                    assert_near(offsets(run.step(1, dt), "p")[0], place, 1e-5);
                    assert_near(run.velocities()[0], Vec3::ZERO, 1e-4);
                }
                assert_eq!(hits(&run), count, "{call}");
            }
        }
    }
}

#[test]
fn it_slides_off_a_ball_in_silence_where_the_textbook_says() {
    let spawn = "position = origin + UP; velocity.x = 0.1";
    for call in [
        "collide_sphere(1)",
        "collide_capsule(1, origin - UP.xxy, origin + UP.xxy)",
    ] {
        for mut run in Run::in_each_space(1, spawn, &format!("gravity(); {call}"), SPLASH) {
            let path = (0..400).map(|_| offsets(run.step(1, 1.0 / 240.0), "p")[0]);
            let last_touch = path.filter(|p| p.length() < 1.0002).last().unwrap();
            // It leaves at two thirds of the height, and takes a moment to get clear.
            assert!((0.58..0.68).contains(&last_touch.y), "{last_touch}");
            assert_eq!(hits(&run), 0);
        }
    }
}

#[test]
fn what_sticks_stays_under_a_ceiling_until_it_is_freed() {
    let update = "if age > 0.99 { stuck = false }
        gravity(); collide_box(vec3(2), response: STICK); collide_plane(origin - UP * 90)";
    for mut run in Run::in_each_space(
        1,
        "position = origin - UP * 2; velocity.y = 20",
        update,
        SPLASH,
    ) {
        let place = offsets(run.step(10, DT), "p")[0];
        assert_near(place, Vec3::NEG_Y, 1e-4);
        assert_eq!(offsets(run.step(49, DT), "p")[0], place);
        assert_near(run.step(60, DT).velocities()[0], [0.0, -9.81, 0.0], 1e-3);
        assert_eq!(hits(&run), 1);
    }
}

#[test]
fn any_touch_kills_but_leaving_the_surface_does_not() {
    for (call, _) in LEVEL {
        let update = format!("gravity(); {call}, response: DIE)");
        for mut run in Run::in_each_space(
            2,
            "position = origin + UP; velocity.y = nth",
            &update,
            SPLASH,
        ) {
            assert_eq!(
                (hits(run.step(1, DT)), run.counts("p").alive),
                (1, 1),
                "{call}"
            );
            assert_eq!(
                (hits(run.step(30, DT)), run.counts("p").alive),
                (2, 0),
                "{call}"
            );
        }
    }
}
