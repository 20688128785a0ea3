//! A large instance is drawn during its update, if the host does the same in every frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use motes::{BatchData, Handle, Jobs, OneThread, World, WorldBuilder};

use crate::support::{DT, camera, effect, whole};

/// Over 50,000 particles, with deaths in most pages.
fn spray(settings: &str) -> String {
    format!(
        "param wide = 1.0
        emitter p {{
            spawn burst(60000) {{ velocity = in_sphere(1); lifetime = random(0, 9) }}
            spawn rate(9000) {{ velocity = in_sphere(1); lifetime = random(0, 9) }}
            draw sprite({settings}) {{ size = life * wide + sin(age) * exp(age); color.a = cos(life) }}
        }}"
    )
}

fn start(builder: WorldBuilder, source: &str) -> (World, Handle) {
    let mut world = builder.build();
    let handle = world.spawn(&effect(source), [0.0; 3]).unwrap();
    (world, handle)
}

fn picture(world: &mut World) -> Vec<u8> {
    let mut bytes = Vec::new();
    for batch in world.draw(whole(&camera())) {
        let BatchData::Sprites(sprites) = batch.data else {
            panic!("a batch of something else");
        };
        bytes.extend_from_slice(bytemuck::cast_slice(sprites.instances));
        bytes.extend_from_slice(bytemuck::cast_slice(sprites.shapes));
    }
    bytes
}

/// A job system that counts how often it is woken.
#[derive(Clone, Default)]
struct Counted(Arc<AtomicUsize>);

impl Jobs for Counted {
    fn threads(&self) -> usize {
        2
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.0.fetch_add(1, Relaxed);
        (0..count).for_each(job);
    }
}

#[test]
fn a_steady_draw_finds_its_work_done() {
    for steps in [1, 2] {
        let jobs = Counted::default();
        let (mut world, _) = start(World::builder().jobs(jobs.clone()), &spray(""));
        let mut wakes_threads = || {
            (0..steps).for_each(|_| world.update(DT).unwrap());
            let before = jobs.0.load(Relaxed);
            picture(&mut world);
            jobs.0.load(Relaxed) > before
        };
        assert_eq!(
            [(); 4].map(|()| wakes_threads()),
            [true, true, false, false]
        );
    }
}

#[test]
fn small_work_wakes_no_thread() {
    let jobs = Counted::default();
    let source = spray("sort: depth").replace("60000", "2000");
    let (mut world, _) = start(World::builder().jobs(jobs.clone()), &source);
    world.update(3.0 * DT).unwrap();
    assert!(!picture(&mut world).is_empty());
    assert_eq!(jobs.0.load(Relaxed), 0);
}

/// A frame's second draw is never made ahead, so it shows what the first should be.
#[test]
fn whatever_the_host_does_before_a_draw_shows_in_it() {
    let changes: [fn(&mut World, Handle); 8] = [
        |_, _| {},
        |world, handle| world.get_mut(handle).unwrap().set("wide", 3.0).unwrap(),
        |world, handle| world.get_mut(handle).unwrap().set_tint([0.5; 4]).unwrap(),
        |world, _| world.shift([1.0, 2.0, 3.0]).unwrap(),
        |world, _| world.update(DT).unwrap(),
        |world, _| world.update(0.0).unwrap(),
        |world, handle| {
            let copy = world.duplicate(handle).unwrap();
            world.update(DT).unwrap();
            world.kill(copy);
        },
        |world, handle| world.get_mut(handle).unwrap().clear(),
    ];
    let builders = [
        || World::builder().jobs(OneThread),
        || World::builder().jobs(OneThread).jit(false),
        || crate::support::backends().into_iter().next().unwrap(),
    ];
    for settings in ["", "sort: any", "sort: newest_behind, facing: velocity"] {
        for builder in builders {
            let (mut world, handle) = start(builder(), &spray(settings));
            for (index, change) in changes.iter().enumerate() {
                for _ in 0..3 {
                    world.update(DT).unwrap();
                    world.draw(whole(&camera()));
                }
                world.update(DT).unwrap();
                change(&mut world, handle);
                let first = picture(&mut world);
                assert!(first == picture(&mut world), "change {index}, `{settings}`");
            }
        }
    }
}
