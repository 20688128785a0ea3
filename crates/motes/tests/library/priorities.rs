//! In a full world, particles go to the instances of the highest priority.

use motes::{Camera, Effect, Handle, Limits, World};

use crate::support::{DT, backends, effect};

fn limits(particles: usize) -> Limits {
    let mut limits = Limits::default();
    limits.world_particles = particles;
    limits
}

fn worlds(particles: usize) -> [World; 2] {
    backends().map(|builder| builder.limits(limits(particles)).build())
}

/// Has `n` particles for ever.
fn heap() -> Effect {
    effect("param n = 0; emitter p { spawn burst(n) }")
}

fn spawn(world: &mut World, effect: &Effect, n: u16, priority: i32) -> Handle {
    let handle = world.spawn(effect, [0.0; 3]).unwrap();
    let mut instance = world.get_mut(handle).unwrap();
    instance.set("n", f32::from(n)).unwrap();
    instance.set_priority(priority);
    instance.set_kept(true);
    handle
}

/// The particles of each instance after one more update.
fn next<const N: usize>(world: &mut World, handles: [Handle; N]) -> [usize; N] {
    world.update(DT).unwrap();
    handles.map(|handle| world.get(handle).unwrap().counts().alive)
}

#[test]
fn a_higher_priority_clears_as_few_instances_as_it_needs_lowest_and_oldest_first() {
    let common = heap();
    for own in [common.clone(), heap()] {
        for mut world in worlds(100) {
            let [a, b, c, d] = [0, -1, 0, 0].map(|rank| spawn(&mut world, &common, 20, rank));
            assert_eq!(next(&mut world, [a, b, c, d]), [20; 4]);
            let hero = spawn(&mut world, &own, 45, 1);
            assert_eq!(next(&mut world, [a, b, c, d, hero]), [0, 0, 20, 20, 45]);
            let overruns = [a, b, c, hero].map(|it| world.get(it).unwrap().overruns());
            assert_eq!(overruns, [1, 1, 0, 0]);
        }
    }
}

#[test]
fn equal_and_higher_priorities_are_never_cleared() {
    for mut world in worlds(100) {
        let [low, equal, high] = [(20, 1), (30, 2), (40, 3)]
            .map(|(n, priority)| spawn(&mut world, &heap(), n, priority));
        world.update(DT).unwrap();
        let late = spawn(&mut world, &heap(), 90, 2);
        // An eighth of those above it stays free.
        assert_eq!(next(&mut world, [low, equal, high, late]), [0, 30, 40, 25]);
        assert_eq!(world.get(late).unwrap().counts().dropped, 65);
    }
}

#[test]
fn in_one_update_the_higher_is_served_first() {
    for mut world in worlds(100) {
        let handles = [-1, 0].map(|priority| spawn(&mut world, &heap(), 80, priority));
        assert_eq!(next(&mut world, handles), [10, 80]);
    }
}

#[test]
fn a_steady_stream_above_does_not_keep_clearing_those_below() {
    let stream = effect("param n = 0; emitter p { spawn rate(n) { lifetime = random(0.5, 1.5) } }");
    for mut world in worlds(500) {
        let flood = spawn(&mut world, &stream, 900, 0);
        let hero = spawn(&mut world, &stream, 300, 1);
        for step in 0..400 {
            let [below, above] = next(&mut world, [flood, hero]);
            assert!(below + above <= 500);
            assert!(step < 150 || below > 100, "{below} at step {step}");
        }
        assert_eq!(world.get(hero).unwrap().counts().dropped, 0);
    }
}

#[test]
fn events_prewarming_and_an_update_of_its_own_make_room_too() {
    let sources = [
        "emitter p { spawn burst(1) }; emitter q { spawn burst(n - 1) on p.birth }",
        "effect { prewarm: 1 }; emitter p { duration: 1; spawn rate(n) }",
    ];
    for source in sources {
        for mut world in worlds(100) {
            let low = spawn(&mut world, &heap(), 100, 0);
            world.update(DT).unwrap();
            let hero = spawn(
                &mut world,
                &effect(&format!("param n = 0; {source}")),
                60,
                1,
            );
            world.get_mut(hero).unwrap().update(DT).unwrap();
            assert_eq!(world.counts().alive, 60);
            assert_eq!(next(&mut world, [low, hero]), [0, 60]);
        }
    }
}

#[test]
fn sleepers_hold_their_share_and_are_the_first_of_their_priority_to_go() {
    let camera = Camera::perspective([0.0, 0.0, 5.0], [0.0, 0.0, 10.0], 1.0, 1.0);
    for mut world in worlds(100) {
        world.set_cameras(&[camera]).unwrap();
        let [seen, unseen] = [(); 2].map(|()| spawn(&mut world, &heap(), 40, 1));
        let mut sleeper = world.get_mut(unseen).unwrap();
        sleeper.set_sleep_radius(Some(1.0)).unwrap();
        (0..3).for_each(|_| world.update(DT).unwrap());
        assert!(world.get(unseen).unwrap().is_asleep());

        let low = spawn(&mut world, &heap(), 50, 0);
        assert_eq!(next(&mut world, [seen, unseen, low]), [40, 40, 10]);
        let hero = spawn(&mut world, &heap(), 50, 2);
        assert_eq!(next(&mut world, [seen, unseen, low, hero]), [40, 0, 0, 50]);
    }
}

#[test]
fn a_lowered_limit_clears_nothing_by_itself() {
    for mut world in worlds(100) {
        let handles = [0, 1].map(|priority| spawn(&mut world, &heap(), 40, priority));
        world.update(DT).unwrap();
        world.set_limits(limits(50));
        assert_eq!(next(&mut world, handles), [40, 40]);
    }
}

#[test]
fn the_highest_gets_all_its_births_and_the_limit_holds_whatever_the_host_does() {
    const LIMIT: usize = 300;
    let source =
        "param n = 0; emitter p { spawn burst(n, every: 0.1) { lifetime = random(0, 1) } }";
    for mut world in worlds(LIMIT) {
        let (mut rng, mut effects) = (fastrand::Rng::with_seed(3), [source; 2].map(effect));
        let hero = spawn(&mut world, &effects[0], 20, 9);
        for _ in 0..600 {
            let others = Vec::from_iter(world.handles().filter(|&other| other != hero));
            let (which, priority) = (rng.usize(..2), rng.i32(-2..3));
            match (rng.u8(..8), rng.choice(others)) {
                (0 | 1, Some(other)) => drop(world.kill(other)),
                (2, Some(other)) => world.get_mut(other).unwrap().clear(),
                (3, Some(other)) => world.get_mut(other).unwrap().set_priority(priority),
                (4, Some(other)) => drop(world.duplicate(other)),
                (5, _) => {
                    let old = std::mem::replace(&mut effects[which], effect(source));
                    world.reload(&old, &effects[which]).unwrap();
                }
                _ => drop(spawn(&mut world, &effects[which], 30, priority)),
            }
            world.update(DT).unwrap();
            assert!(world.counts().alive <= LIMIT);
        }
        let hero = world.get(hero).unwrap();
        assert_eq!((hero.priority(), hero.counts().dropped), (9, 0));
        assert!(world.counts().dropped > 1000);
    }
}
