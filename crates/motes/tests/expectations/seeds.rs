//! Random numbers: different where they should be, and repeatable.

use motes::{Handle, World};

use crate::support::{DT, Run, effect, worlds};

const SPRAY: &str = "emitter p {
    spawn burst(5) { position = in_sphere(1) }
    update { velocity += in_sphere(1) }
    draw sprite() { size = random() }
}";

fn hash(world: &World, handle: Handle) -> u64 {
    world.get(handle).unwrap().hash()
}

#[test]
fn instances_differ_and_a_new_world_repeats_them() {
    let spray = effect(SPRAY);
    let outcomes = worlds().into_iter().chain(worlds()).map(|mut world| {
        let handles = [(); 2].map(|()| world.spawn(&spray, [0.0; 3]).unwrap());
        world.update(DT).unwrap();
        let [first, second] = handles.map(|handle| hash(&world, handle));
        // One that takes the place of another is no repeat of it.
        world.kill(handles[0]);
        let third = world.spawn(&spray, [0.0; 3]).unwrap();
        world.update(DT).unwrap();
        [first, second, hash(&world, third)]
    });
    let outcomes = Vec::from_iter(outcomes);
    let [first, second, third] = outcomes[0];
    assert!(first != second && first != third && second != third);
    assert_eq!(outcomes, [outcomes[0]; 4]);
}

#[test]
fn a_seed_gives_one_result_whatever_else_the_world_holds() {
    for (mut alone, mut crowded) in Run::of(SPRAY).into_iter().zip(Run::of(SPRAY)) {
        let spray = crowded.steps(7).get().effect().clone();
        crowded.handle = crowded.world.spawn(&spray, [0.0; 3]).unwrap();
        crowded.world.spawn(&spray, [0.0; 3]).unwrap();
        let [alone, crowded] = [&mut alone, &mut crowded].map(|run| {
            run.get_mut().set_seed(42);
            run.steps(5).get().hash()
        });
        assert_eq!(alone, crowded);
    }
}

#[test]
fn a_second_play_differs_from_the_first() {
    for mut run in Run::of("emitter p { spawn burst(5) { position.x = random() } }") {
        run.steps(1).get_mut().start();
        let xs = run.steps(1).xs("p");
        assert_ne!(xs[..5], xs[5..]);
    }
}

#[test]
fn a_particle_keeps_its_random_look() {
    for mut run in Run::of(SPRAY) {
        let mut sizes = || Vec::from_iter(run.steps(1).sprites().iter().map(|sprite| sprite.size));
        let first = sizes();
        assert_ne!(first[0], first[1]);
        assert_eq!(sizes(), first);
    }
}
