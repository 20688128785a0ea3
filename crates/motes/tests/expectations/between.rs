//! Drawing between steps.

use glam::{Quat, Vec3};
use motes::{BatchData, Effect, Sprite, StripPoint, Transform, View};

use crate::support::{Run, assert_near, backends, camera, series, sprites, whole};

const CLOSE: f32 = 2e-4;

/// One particle that moves along x at 10 units a second.
const RUNNER: &str = "emitter p { spawn burst(1) { velocity.x = 10 }; draw sprite }";
/// One that sits 1 along x from the instance's origin.
const RIDER: &str = "emitter p { space: local; spawn burst(1) { position.x = 1 }; draw sprite }";

fn interpolating(source: &str) -> Effect {
    Effect::builder().interpolate(true).parse(source).unwrap()
}

fn runs_of(effect: &Effect) -> [Run; 2] {
    backends().map(|builder| {
        let mut world = builder.build();
        let handle = world.spawn(effect, [0.0; 3]).unwrap();
        Run { world, handle }
    })
}

fn runs(source: &str) -> [Run; 2] {
    runs_of(&interpolating(source))
}

fn view(fraction: f32) -> View {
    whole(&camera()).fraction(fraction)
}

impl Run {
    fn sprites_at(&mut self, fraction: f32) -> Vec<Sprite> {
        sprites(self.world.draw(view(fraction)))
    }

    fn points_at(&mut self, fraction: f32) -> Vec<StripPoint> {
        let points = self
            .world
            .draw(view(fraction))
            .map(|batch| match batch.data {
                BatchData::Strips(strips) => strips.points,
                _ => panic!("a batch of something else"),
            });
        points.flatten().copied().collect()
    }

    #[track_caller]
    fn assert_xs(&mut self, fraction: f32, expected: &[f32]) {
        let sprites = self.sprites_at(fraction);
        let xs: Vec<_> = sprites.iter().map(|sprite| sprite.position[0]).collect();
        assert_near(&xs, expected, CLOSE);
    }

    /// Checks that its one sprite goes evenly from one x to another.
    #[track_caller]
    fn assert_glides(&mut self, from: f32, to: f32) {
        for fraction in [0.0, 0.25, 0.9, 1.0] {
            self.assert_xs(fraction, &[from + (to - from) * fraction]);
        }
    }

    #[track_caller]
    fn assert_strip(&mut self, fraction: f32, expected: &[f32]) {
        let points = self.points_at(fraction);
        let xs: Vec<_> = points.iter().map(|point| point.position[0]).collect();
        assert_near(&xs, expected, CLOSE);
    }
}

#[test]
fn only_an_effect_that_opts_in_is_drawn_between_its_last_two_places() {
    for mut run in runs(RUNNER) {
        run.assert_xs(0.5, &[]);
        run.update(0.1).assert_glides(0.0, 1.0);
        run.update(0.05).assert_glides(1.0, 1.5);
    }
    for mut run in Run::of(RUNNER) {
        run.update(0.1).assert_glides(1.0, 1.0);
    }
    for mut run in Run::of(RIDER) {
        run.get_mut().move_to([4.0, 0.0, 0.0]).unwrap();
        run.update(0.1).assert_glides(5.0, 5.0);
    }
}

#[test]
fn a_fraction_is_clamped_and_nan_is_the_present() {
    for mut run in runs(RUNNER) {
        run.update(0.1).update(0.1);
        for (fraction, x) in [
            (-3.0, 1.0),
            (f32::NEG_INFINITY, 1.0),
            (7.0, 2.0),
            (f32::NAN, 2.0),
        ] {
            run.assert_xs(fraction, &[x]);
        }
    }
}

#[test]
fn age_life_and_time_go_back_too_and_other_attributes_do_not() {
    let source = "emitter p {
        spawn burst(1, at: 0.02) { lifetime = 40 }
        update { rotation += 1 }
        draw sprite { position = vec3(age, life * 40, time) }
    }";
    for mut run in runs(source) {
        // An age takes a second word after 16 seconds.
        for (dt, end) in [
            (0.1, 0.2),
            (4.9, 5.2),
            (4.9, 10.2),
            (4.9, 15.2),
            (4.9, 20.2),
        ] {
            let last = run.update(dt).update(0.1).sprites()[0];
            let then = run.sprites_at(0.25)[0];
            let time = end - 0.075;
            assert_near(&then.position, &[time - 0.02, time - 0.02, time], CLOSE);
            assert_eq!(then.rotation, last.rotation);
        }
    }
}

#[test]
fn a_particle_appears_at_the_moment_and_place_of_its_birth() {
    let source = "emitter p { spawn rate(40) { velocity.x = 40 }; draw sprite }";
    for mut run in runs(source) {
        run.update(0.1).update(0.1);
        run.assert_xs(0.0, &series(3.0, -1.0, 4));
        run.assert_xs(0.2, &series(3.8, -1.0, 4));
        run.assert_xs(0.3, &series(4.2, -1.0, 5));
        run.assert_xs(0.99, &series(6.96, -1.0, 7));
        run.assert_xs(1.0, &series(7.0, -1.0, 8));
    }
}

#[test]
fn a_child_that_is_served_a_step_late_keeps_its_speed() {
    let source = "emitter p { spawn burst(1) on q.death { velocity.x = 10 }; draw sprite }
        emitter q { spawn burst(1) on r.death { lifetime = 0.01 } }
        emitter r { spawn burst(1) { lifetime = 0.04 } }";
    for mut run in runs(source) {
        run.update(0.1).assert_xs(1.0, &[]);
        run.update(0.1).assert_glides(0.5, 1.5);
    }
}

#[test]
fn an_update_of_several_steps_is_drawn_from_end_to_end() {
    let source = "effect { max_step: 0.025 }
        emitter p {
            spawn burst(1) { acceleration.x = 1600 }
            spawn burst(1, at: 0.14) { velocity.x = 100 }
            draw sprite
        }";
    for mut run in runs(source) {
        run.update(0.1).assert_glides(0.0, 10.0);
        run.update(0.1).assert_xs(0.25, &[16.5]);
        run.assert_xs(0.5, &[23.0, 1.0]);
    }
}

#[test]
fn moves_by_code_and_by_stages_count_and_jumps_do_not() {
    let source = "emitter p {
        spawn burst(1)
        update { position.x += 1; if position.x > 5 { jump_to(position - vec3(20, 0, 0)) } }
        repeat 2 { stage push { position.x += 0.5 } }
        stage wrap { if position.x == -12 { jump_to(vec3(-30, 0, 0)) } }
        draw sprite
    }";
    for mut run in runs(source) {
        run.update(0.1).update(0.1).assert_glides(2.0, 4.0);
        run.update(0.1)
            .update(0.1)
            .assert_glides(-14.0 - 18.0, -30.0);
        run.update(0.1).assert_glides(-30.0, -28.0);
    }
}

#[test]
fn the_transform_is_interpolated_the_short_way_round() {
    for mut run in runs(RIDER) {
        run.update(0.1);
        let mut transform = Transform::from([4.0, 0.0, 0.0]);
        transform.rotation = (-Quat::from_rotation_z(90f32.to_radians())).into();
        transform.scale = [3.0; 3];
        run.get_mut().set_transform(transform).unwrap();
        let halfway = run.update(0.1).sprites_at(0.5)[0];
        let arm = 2f32.sqrt();
        assert_near(&halfway.position, &[2.0 + arm, arm, 0.0], CLOSE);
        assert_near(&[halfway.size], &[2.0], CLOSE);
        run.update(0.1).assert_glides(4.0, 4.0);
    }
}

#[test]
fn a_teleport_never_smears() {
    let follower =
        "emitter p { spawn burst(1); update { position.x = origin.x + 1 }; draw sprite }";
    for mut run in runs(RIDER).into_iter().chain(runs(follower)) {
        run.update(0.1).get_mut().move_to([2.0, 0.0, 0.0]).unwrap();
        run.update(0.1).assert_glides(1.0, 3.0);
        run.get_mut().teleport([50.0, 0.0, 0.0]).unwrap();
        run.update(0.1).assert_glides(51.0, 51.0);
        run.get_mut().move_to([52.0, 0.0, 0.0]).unwrap();
        run.update(0.1).assert_glides(51.0, 53.0);
    }
    for mut run in runs(RIDER) {
        run.update(0.1).get_mut().teleport([9.0, 0.0, 0.0]).unwrap();
        run.assert_glides(10.0, 10.0);
    }
    // What it leaves behind goes on smoothly.
    for mut run in runs(RUNNER) {
        run.update(0.1).get_mut().teleport([9.0, 0.0, 0.0]).unwrap();
        run.update(0.1).assert_glides(1.0, 2.0);
    }
}

#[test]
fn carrying_and_shifting_take_both_ends_along() {
    for source in [RUNNER, RIDER] {
        for mut run in runs(source) {
            run.update(0.1).get_mut().move_to([1.0, 0.0, 0.0]).unwrap();
            run.update(0.1).assert_glides(1.0, 2.0);
            run.get_mut().carry_to([11.0, 0.0, 0.0]).unwrap();
            run.assert_glides(11.0, 12.0);
            run.world.shift([100.0, 0.0, 0.0]).unwrap();
            run.assert_glides(111.0, 112.0);
            run.get_mut().move_to([112.0, 0.0, 0.0]).unwrap();
            run.update(0.1).assert_glides(112.0, 113.0);
        }
    }
}

#[test]
fn an_instance_that_did_not_step_stands_still() {
    for mut run in runs(RUNNER) {
        run.update(0.1).get_mut().set_speed(0.0).unwrap();
        run.update(0.1).assert_glides(1.0, 1.0);
        run.get_mut().set_speed(0.5).unwrap();
        run.update(0.1).assert_glides(1.0, 1.5);
    }
    // A paused one still goes where the host takes it, and does not go back when it plays on.
    for mut run in runs(RIDER) {
        run.update(0.1).get_mut().set_speed(0.0).unwrap();
        run.get_mut().move_to([2.0, 0.0, 0.0]).unwrap();
        run.update(0.1).assert_glides(1.0, 3.0);
        run.get_mut().set_speed(1.0).unwrap();
        run.update(0.1).assert_glides(3.0, 3.0);
    }
}

#[test]
fn an_instance_that_the_host_leaves_alone_still_glides() {
    for mut run in runs(RUNNER) {
        for step in 0..6 {
            run.update(0.1)
                .assert_glides(step as f32, step as f32 + 1.0);
            run.sprites_at(0.5);
        }
    }
}

#[test]
fn a_sleeper_is_drawn_as_it_stands() {
    for mut run in runs(RUNNER) {
        run.world.set_cameras(&[camera()]).unwrap();
        run.get_mut().teleport([100.0, 0.0, 0.0]).unwrap();
        run.get_mut().set_sleep_radius(Some(1.0)).unwrap();
        for _ in 0..12 {
            run.update(0.1);
        }
        assert!(run.get().is_asleep());
        let x = run.sprites()[0].position[0];
        run.assert_glides(x, x);
        run.get_mut().start();
        run.assert_glides(x, x);
    }
}

#[test]
fn prewarming_is_never_drawn() {
    let source = "effect { prewarm: 0.5 }
        emitter p { spawn burst(1) { velocity.x = 10 }; draw sprite }";
    for mut run in runs(source) {
        run.assert_glides(5.0, 5.0);
        run.update(0.1).assert_glides(5.0, 6.0);
        run.get_mut().stop_and_clear();
        run.get_mut().start();
        run.assert_glides(5.0, 5.0);
    }
}

#[test]
fn a_flyweight_goes_back_with_its_ancestors() {
    let source = "emitter a { spawn burst(1) { velocity.x = 10 } }
        emitter b of a { spawn burst(1) on a.birth { velocity.x = 20 } }
        emitter p of b {
            spawn burst(1) on b.birth { velocity.x = 40 }
            draw sprite { position.y = parent.position.x; position.z = parent.age }
        }";
    for mut run in runs(source) {
        let sprites = run.update(0.1).update(0.1).sprites_at(0.5);
        assert_near(&sprites[0].position, &[10.5, 4.5, 0.15], CLOSE);
    }
}

#[test]
fn a_trails_head_glides_with_its_particle_until_it_dies() {
    let trail = "draw trail(seconds: 1, points: 100) { size = age }";
    let own =
        format!("emitter p {{ spawn burst(1) {{ velocity.x = 10; lifetime = 0.38 }}; {trail} }}");
    let carried = format!(
        "emitter a {{ spawn burst(1) {{ velocity.x = 4 }} }}
        emitter p of a {{ spawn burst(1) on a.birth {{ velocity.x = 6; lifetime = 0.38 }}; {trail} }}"
    );
    for mut run in runs(&own).into_iter().chain(runs(&carried)) {
        run.update(0.1).update(0.1).update(0.1);
        run.assert_strip(0.25, &[0.0, 1.0, 2.0, 2.25]);
        let points = run.points_at(0.25);
        let (us, ages): (Vec<_>, Vec<_>) = points.iter().map(|it| (it.u, it.width)).unzip();
        assert_near(&us, &[0.225, 0.125, 0.025, 0.0], CLOSE);
        assert_near(&ages, &[0.0, 0.1, 0.2, 0.225], CLOSE);
        run.update(0.1)
            .assert_strip(0.5, &[0.0, 1.0, 2.0, 3.0, 3.5]);
        run.assert_strip(0.9, &[0.0, 1.0, 2.0, 3.0, 3.8]);
    }
    // The knots that are still to come are left out.
    for mut run in runs(&format!("effect {{ max_step: 0.025 }}\n{own}")) {
        run.update(0.1).assert_strip(0.3, &[0.0, 0.25, 0.3]);
    }
}

#[test]
fn a_ribbon_reaches_only_the_particles_that_have_been_born() {
    let source = "emitter p { spawn rate(40) { velocity.x = 40 }; draw ribbon }";
    for mut run in runs(source) {
        run.update(0.1).assert_strip(0.8, &[2.2, 1.2, 0.2]);
    }
}

#[test]
fn a_drawing_sees_other_particles_at_its_own_moment_and_a_step_does_not() {
    let source = "grid near of q { cell_size: 1 }
        emitter q { spawn burst(1) { velocity.x = 100 } }
        emitter p {
            spawn burst(1)
            stage look { rotation = q[0].position.x }
            draw sprite {
                position.x = q[0].position.x
                position.y = q[0].age
                for other in near.within(vec3(15, 0, 0), 1) { position.z += 1 }
            }
        }";
    for mut run in runs(source) {
        run.update(0.1).sprites_at(0.0);
        let then = run.update(0.1).sprites_at(0.5)[0];
        assert_near(&then.position, &[15.0, 0.15, 1.0], CLOSE);
        assert_near(&[then.rotation], &[20.0], CLOSE);
        assert_near(&run.sprites()[0].position, &[20.0, 0.2, 0.0], CLOSE);
    }
}

#[test]
fn bounds_do_not_cull_an_instance_that_has_yet_to_leave_the_view() {
    for mut run in runs(&format!("effect {{ bounds: 2 }}\n{RIDER}")) {
        run.update(0.1)
            .get_mut()
            .move_to([100.0, 0.0, 0.0])
            .unwrap();
        run.update(0.1);
        let mut seen = |fraction| sprites(run.world.draw(View::new(&camera()).fraction(fraction)));
        assert_eq!(seen(1.0).len(), 0);
        let position = Vec3::from(seen(0.05)[0].position);
        assert!(position.abs_diff_eq(Vec3::X * 6.0, CLOSE), "{position}");
    }
}

#[test]
fn a_reload_keeps_the_particles_and_their_motion_whichever_effect_interpolates() {
    for source in [RUNNER, RIDER] {
        let plain = Effect::parse(source).unwrap();
        let [first, second] = [source; 2].map(interpolating);
        for mut run in runs_of(&plain) {
            run.update(0.1).get_mut().move_to([1.0, 0.0, 0.0]).unwrap();
            run.update(0.1).world.reload(&plain, &first).unwrap();
            run.assert_glides(2.0, 2.0);
            run.get_mut().move_to([2.0, 0.0, 0.0]).unwrap();
            run.update(0.1).world.reload(&first, &second).unwrap();
            run.assert_glides(2.0, 3.0);
            run.world.reload(&second, &plain).unwrap();
            run.assert_glides(3.0, 3.0);
        }
    }
}
