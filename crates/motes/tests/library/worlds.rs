//! Spawning, handles, and the removal of instances.

use motes::{ErrorKind, Handle, State, Transform};

use crate::assert_fails;
use crate::support::{DT, Run, camera, effect, sprites, worlds};

const PUFF: &str = "emitter p { spawn burst(3) { lifetime = 0.1 }\n draw sprite() {} }";

#[test]
fn an_empty_world_updates_and_draws_nothing() {
    for mut world in worlds() {
        world.update(DT).unwrap();
        assert_eq!(world.draw(&camera()).len(), 0);
        assert_eq!((world.counts(), world.overruns()), Default::default());
    }
}

#[test]
fn a_finished_instance_is_removed_unless_it_is_kept() {
    for mut run in Run::of(PUFF) {
        let puff = run.get().effect().clone();
        let passing = run.world.spawn(&puff, [0.0; 3]).unwrap();
        assert!(run.steps(5).world.is_alive(passing));
        assert!(!run.steps(1).world.is_alive(passing));
        assert_eq!(run.steps(10).state(), State::Finished);

        run.get_mut().start();
        assert_eq!((run.steps(1).alive(), run.state()), (3, State::Playing));
        run.get_mut().set_kept(false);
        assert_eq!(run.steps(5).world.handles().len(), 0);
    }
}

#[test]
fn an_instance_spawned_stopped_waits_for_a_start() {
    for mut world in worlds() {
        let handle = world.spawn_stopped(&effect(PUFF), [0.0; 3]).unwrap();
        world.update(5.0).unwrap();
        let mut instance = world.get_mut(handle).unwrap();
        assert_eq!(
            (instance.state(), instance.is_kept()),
            (State::Finished, true)
        );
        assert_eq!(instance.counts().born, 0);
        instance.start();
        world.update(DT).unwrap();
        assert_eq!(world.counts().alive, 3);
    }
}

#[test]
fn a_stale_handle_is_harmless() {
    let puff = effect(PUFF);
    for mut world in worlds() {
        let [killed, finished] = [(); 2].map(|()| world.spawn(&puff, [0.0; 3]).unwrap());
        assert!(world.kill(killed));
        world.update(1.0).unwrap();
        let heirs = [(); 2].map(|()| world.spawn(&puff, [0.0; 3]).unwrap());
        for stale in [killed, finished, Handle::default()] {
            assert!(!world.is_alive(stale) && !world.kill(stale));
            assert_fails(world.get(stale), ErrorKind::StaleHandle, "stale");
            assert_fails(world.get_mut(stale), ErrorKind::StaleHandle, "stale");
            assert_fails(world.duplicate(stale), ErrorKind::StaleHandle, "stale");
        }
        assert!(heirs.iter().all(|&heir| world.is_alive(heir)));
    }
}

#[test]
fn killing_removes_particles_at_once_and_raises_no_death() {
    let source = format!("{PUFF}\n emitter ash {{ spawn burst(1) on p.death {{}} }}");
    let (puff, other) = (effect(&source), effect(PUFF));
    for mut world in worlds() {
        let handles = [&puff, &puff, &other].map(|effect| world.spawn(effect, [0.0; 3]).unwrap());
        world.update(DT).unwrap();
        world.kill(handles[0]);
        assert_eq!(sprites(world.draw(&camera())).len(), 6);
        assert!(world.handles().eq([handles[1], handles[2]]));
        world.kill_all();
        assert_eq!(world.handles().len(), 0);
        assert_eq!(world.draw(&camera()).len(), 0);
        world.update(1.0).unwrap();
        assert_eq!((world.counts().alive, world.counts().born), (0, 9));
    }
}

#[test]
fn a_new_instance_inherits_nothing_from_the_one_whose_place_it_takes() {
    let source = "param width = 1
        var steps = 0
        update { steps += 1 }
        emitter p { spawn rate(100) { size = width * steps + id }\n draw sprite() {} }";
    for (mut used, mut fresh) in Run::of(source).into_iter().zip(Run::of(source)) {
        let effect = used.get().effect().clone();
        let mut old = used.get_mut();
        old.set("width", 5).unwrap();
        old.set_speed(1.1).unwrap();
        old.set_tint([0.5; 4]).unwrap();
        old.update(0.5).unwrap();
        old.set_transform(Transform::at([9.0; 3]).with_scale([2.0; 3]))
            .unwrap();
        used.world.kill(used.handle);
        used.handle = used.world.spawn(&effect, [0.0; 3]).unwrap();
        assert_eq!(used.steps(4).get().hash(), fresh.steps(4).get().hash());
    }
}

#[test]
fn effects_can_come_and_go() {
    for mut run in Run::of("emitter p { spawn each_step(1) {}\n draw sprite() {} }") {
        for count in 1..=5 {
            let source = PUFF.replace("burst(3)", &format!("burst({count})"));
            run.world.spawn(&effect(&source), [0.0; 3]).unwrap();
            assert_eq!(run.steps(1).sprites().len(), run.alive() + count);
            assert_eq!(run.steps(7).world.handles().len(), 1);
        }
        assert_eq!(
            (run.world.counts().alive, run.world.counts().born),
            (40, 55)
        );
    }
}
