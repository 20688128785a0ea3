use glam::{DVec3, Vec3};

use crate::{DT, ORIGIN, Run, assert_near};

/// One particle for each hit, which stays at the point of contact.
const SPLASH: &str =
    "emitter splash { spawn burst(1) on p.hit { position = source.hit_position } }";

fn hits(run: &Run) -> u64 {
    run.counts("splash").born
}

#[test]
fn a_hit_reflects_the_path_and_reports_the_contact() {
    // It meets the plane a quarter of the way through the step.
    let spawn = "position = origin + vec3(0, 0.25, 0); velocity = vec3(120, -60, 0)";
    let origin = Vec3::from(ORIGIN);
    for mut run in Run::in_each_space(
        1,
        spawn,
        "bounce_plane(restitution: 0.4, friction: 0.25)",
        SPLASH,
    ) {
        assert_near(run.step(1, DT).velocities()[0], [90.0, 24.0, 0.0], 1e-3);
        assert_near(run.positions()[0] - origin, [0.5 + 1.125, 0.3, 0.0], 1e-4);
        assert_near(
            run.vectors("p", "hit_position")[0] - origin,
            [0.5, 0.0, 0.0],
            1e-4,
        );
        assert_near(run.vectors("p", "hit_normal")[0], Vec3::Y, 0.0);
        assert!((run.read::<f32>("p", "hit_speed")[0] - 60.0).abs() < 1e-3);
        assert_eq!(hits(run.step(5, DT)), 1);
    }
}

#[test]
fn a_hundred_drops_splash_at_their_own_points_of_contact() {
    let spawn = "position = origin + vec3(nth, (nth + 1) / 128.0, 0); velocity = vec3(0, -60, 30)";
    for mut run in Run::in_each_space(100, spawn, "bounce_plane()", SPLASH) {
        let splashes = run.step(1, DT).vectors("splash", "position");
        assert_eq!(splashes.len(), 100);
        for (nth, splash) in (0..100).map(|nth| nth as f32).zip(splashes) {
            assert_near(
                splash - Vec3::from(ORIGIN),
                [nth, 0.0, (nth + 1.0) / 256.0],
                1e-3,
            );
        }
    }
}

#[test]
fn none_ends_behind_the_plane_at_any_speed_or_birthplace() {
    for (point, normal) in [
        ([0.0, 0.1, 0.0], [0.0, 1.0, 0.0]),
        ([-700.3, 0.0, 0.0], [-3.0, 0.0, 0.0]),
        ([0.0, 0.0, 0.0], [1.0, 2.0, -0.5]),
        ([900.7, -33.1, 4.0], [-0.3, 0.1, 0.9_f32]),
    ] {
        let [p, n] = [point, normal].map(|[x, y, z]| format!("vec3({x}, {y}, {z})"));
        let [point, normal]: [DVec3; 2] = [point, normal].map(|v| Vec3::from(v).as_dvec3());
        let spawn =
            format!("position = {p} + in_sphere(2); velocity = on_sphere(1000 * pow(random(), 8))");
        for (restitution, friction) in [(0.0, 0.0), (0.7, 0.3), (1.0, 1.0)] {
            let update =
                format!("gravity({n} * -9); bounce_plane({p}, {n}, {restitution}, {friction})");
            for mut run in Run::in_each_space(100, &spawn, &update, "") {
                for _ in 0..40 {
                    for position in run.step(1, DT).positions() {
                        assert!(
                            (position.as_dvec3() - point).dot(normal) >= 0.0,
                            "{update}: {position}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn a_dropped_ball_rises_to_e_squared_h_then_rests() {
    for (unit, e, hertz) in [1.0, 100.0, 0.01].into_iter().flat_map(|unit| {
        [0.3, 0.6, 0.9]
            .into_iter()
            .flat_map(move |e| [30, 60, 144].map(|hertz| (unit, e, hertz)))
    }) {
        let (h, g, dt): (f32, f32, f32) = (2.0 * unit, 9.81 * unit, 1.0 / hertz as f32);
        let update = format!("gravity(vec3(0, -{g}, 0)); bounce_plane(restitution: {e})");
        let case = format!("{update} at {hertz} Hz");
        for mut run in
            Run::in_each_space(1, &format!("position = origin + UP * {h}"), &update, SPLASH)
        {
            let mut peak = 0.0_f32;
            for _ in 0..2 * hertz {
                let height = run.step(1, dt).positions()[0].y - ORIGIN[1];
                if hits(&run) == 1 {
                    peak = peak.max(height);
                }
            }
            // Steps blur the height by the way that the ball goes in one of them.
            assert!(
                (peak - e * e * h).abs() < e * (2.0 * g * h).sqrt() * dt,
                "{case}: {peak}"
            );

            let (count, place) = (hits(run.step(12 * hertz, dt)), run.positions()[0]);
            assert!(place.y - ORIGIN[1] < 1e-4, "{case}: {place}");
            for _ in 0..20 {
                let now = run.step(1, dt).positions()[0];
                assert!((now.y - place.y).abs() <= 1e-5, "{case}: {now}");
                // With no friction it keeps what rounding gave it sideways, which grows with speed.
                assert_near(now, place, 1e-5 * unit.max(1.0));
                assert_near(run.velocities()[0], Vec3::ZERO, 1e-4 * unit);
            }
            assert_eq!(hits(&run), count, "{case}");
        }
    }
}

#[test]
fn one_born_on_the_plane_bounces_only_if_it_is_thrown_at_it() {
    for mut run in Run::in_each_space(
        1,
        "position = origin; velocity.y = -6",
        "gravity(); bounce_plane()",
        SPLASH,
    ) {
        assert_near(
            run.step(1, DT).velocities()[0],
            [0.0, (6.0 + 9.81 * DT) / 2.0, 0.0],
            1e-4,
        );
        assert_eq!(hits(&run), 1);
    }
    // These are born at all moments of a step, and the floor is far enough off to swallow a fall.
    for (space, floor) in [
        ("world", 0.0),
        ("world", 30_000.0),
        ("local", 0.0),
        ("local", 30_000.0),
    ] {
        let source = format!(
            "emitter p {{ space: {space}\n spawn rate(144.01) {{}}\n update {{ gravity(); bounce_plane() }} }}\n{SPLASH}"
        );
        for mut run in Run::of(&source, [0.0, floor, 0.0]) {
            assert_eq!(hits(run.step(100, 1.0 / 144.0)), 0, "{space} at {floor}");
            assert_eq!(run.counts("p").alive, 100);
        }
    }
}

#[test]
fn one_that_leaves_the_plane_keeps_its_velocity() {
    for depth in [0, 5] {
        let spawn = format!("position = origin - UP * {depth}; velocity = vec3(2, 0.01, 0)");
        for mut run in Run::in_each_space(1, &spawn, "bounce_plane(friction: 1)", SPLASH) {
            assert_near(run.step(1, 2e-6).velocities()[0], [2.0, 0.01, 0.0], 1e-5);
            assert_eq!(hits(&run), 0);
        }
    }
}

#[test]
fn sliding_loses_speed_alike_at_any_step() {
    for hertz in [30, 60, 144] {
        let spawn = "position = origin; velocity.z = 4";
        for mut run in
            Run::in_each_space(1, spawn, "gravity(); bounce_plane(friction: 0.02)", SPLASH)
        {
            let velocity = run.step(hertz, 1.0 / hertz as f32).velocities()[0];
            assert_near(velocity, [0.0, 0.0, 4.0 * 0.98_f32.powi(60)], 1e-3);
            assert_eq!(hits(&run), 0);
        }
    }
}

#[test]
fn on_a_slope_it_slides_or_sticks_in_silence() {
    let downhill = Vec3::new(0.8, -0.6, 0.0);
    for (friction, speed) in [(0, 9.81 * 0.6 * 2.0), (1, 0.0)] {
        let update =
            format!("gravity(); bounce_plane(normal: vec3(3, 4, 0), friction: {friction})");
        for mut run in Run::in_each_space(1, "position = origin", &update, SPLASH) {
            assert_near(run.step(120, DT).velocities()[0], downhill * speed, 2e-3);
            assert_near(
                run.positions()[0] - Vec3::from(ORIGIN),
                downhill * speed * (1.0 + DT / 2.0),
                2e-3,
            );
            assert_eq!(hits(&run), 0);
        }
    }
}

#[test]
fn with_y_down_the_floor_is_below_on_the_screen() {
    let more = "effect { y_down: true }";
    for mut run in Run::in_each_space(
        1,
        "position = origin - vec3(0, 1, 0)",
        "gravity(); bounce_plane()",
        more,
    ) {
        assert_near(run.step(180, DT).positions()[0], ORIGIN, 1e-3);
    }
}
