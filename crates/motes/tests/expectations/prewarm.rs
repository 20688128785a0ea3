//! `prewarm`.

use motes::State;

use crate::support::{DT, Run, assert_near, series};

const WARM: &str = "effect { prewarm: 2 }
    param r = 10
    emitter p {
        spawn rate(r) { velocity.y = 1; lifetime = 3 }
        spawn distance(1) {}
        draw sprite() {}
    }";
const FAR: [f32; 3] = [5000.0, 0.0, -7000.0];

#[track_caller]
fn assert_shows_two_seconds(run: &mut Run) {
    let sprites = run.sprites();
    let axis = |axis: usize| Vec::from_iter(sprites.iter().map(|sprite| sprite.position[axis]));
    assert_eq!([axis(0), axis(2)], [[FAR[0]; 20], [FAR[2]; 20]]);
    assert_near(&axis(1), &series(1.9, -0.1, 20), 1e-4);
    assert_eq!(run.get().age(), 2.0);
}

#[test]
fn the_first_frame_shows_the_prewarmed_particles_in_place() {
    for mut run in Run::at(WARM, FAR) {
        assert_shows_two_seconds(&mut run);
        assert_shows_two_seconds(&mut run);
    }
}

#[test]
fn it_happens_where_the_instance_was_teleported_or_started() {
    for mut run in Run::of(WARM) {
        run.get_mut().teleport(FAR).unwrap();
        assert_shows_two_seconds(&mut run);
    }
    for mut run in Run::of(WARM) {
        run.get_mut().stop();
        assert!(run.steps(5).sprites().is_empty());
        run.get_mut().start_at(FAR).unwrap();
        assert_shows_two_seconds(&mut run);
    }
}

#[test]
fn it_sees_the_parameters_set_after_spawning() {
    for mut run in Run::of(WARM) {
        run.get_mut().set("r", 30).unwrap();
        assert_eq!(run.sprites().len(), 60);
    }
}

#[test]
fn it_gives_what_running_would_whether_a_draw_or_an_update_comes_first() {
    let cold = WARM.replace("prewarm: 2", "prewarm: 0");
    let [expected, _] = Run::of(&cold).map(|mut run| run.steps(121).get().hash());
    for (mut drawn, mut undrawn) in Run::of(WARM).into_iter().zip(Run::of(WARM)) {
        drawn.sprites();
        let hashes = [&mut drawn, &mut undrawn].map(|run| run.update(DT).get().hash());
        assert_eq!(hashes, [expected; 2]);
    }
}

#[test]
fn a_start_prewarms_again_only_if_the_instance_had_finished() {
    for mut run in Run::at(WARM, FAR) {
        run.steps(1).get_mut().stop();
        run.get_mut().start();
        assert_eq!(run.steps(1).born(), 20);

        run.get_mut().stop();
        assert_eq!(run.update(3.0).state(), State::Finished);
        run.get_mut().start();
        assert_shows_two_seconds(&mut run);
    }
}
