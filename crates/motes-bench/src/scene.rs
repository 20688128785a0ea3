//! Motes' side of a comparison: a world that is updated and drawn.

use std::hint::black_box;

use anyhow::{Result, ensure};
use motes::{BatchData, Camera, Effect, OneThread, Preset, View, World, WorldBuilder};

use crate::likeness::Likeness;
use crate::turns::{per_particle, steps_for};

/// The length of every step, in seconds.
pub const DT: f32 = 1.0 / 60.0;
/// The steps after which as many of a fountain's particles die as are born.
pub const FOUNTAIN_WARM_UP: usize = 150;

/// The births a second that keep about `particles` alive in a fountain.
pub fn fountain_flow(particles: usize) -> f64 {
    const MEAN_LIFETIME: f64 = 1.67;
    particles as f64 / MEAN_LIFETIME
}

/// The side of the cube in which each of `birds` has about 28 others in sight.
pub fn flock_room(birds: usize) -> f32 {
    18.0 * (birds as f32 / 5000.0).cbrt()
}

/// A world on one thread, with or without native code.
pub fn one_thread(jit: bool) -> WorldBuilder {
    World::builder().jobs(OneThread).jit(jit)
}

/// A world, and the view in which it is drawn.
pub struct Scene {
    pub world: World,
    pub view: View,
}

impl Scene {
    /// An empty one, in which every particle is drawn wherever it is.
    pub fn new(world: WorldBuilder) -> Self {
        let camera = Camera::perspective([0.0, 3.0, 11.0], [0.0, 2.0, 0.0], 1.0, 1.0);
        Self {
            world: world.build(),
            view: View::new(&camera).without_culling(),
        }
    }

    /// Steady fountains with about `particles` each.
    pub fn fountains(world: WorldBuilder, instances: usize, particles: usize) -> Result<Self> {
        Self::of_fountain(
            &Preset::named("fountain")?.compile()?,
            world,
            instances,
            particles,
        )
    }

    /// The same for an `effect` with the fountain's `flow` and lifetimes.
    pub fn of_fountain(
        effect: &Effect,
        world: WorldBuilder,
        instances: usize,
        particles: usize,
    ) -> Result<Self> {
        let mut scene = Self::new(world);
        for nth in 0..instances {
            let place = [(nth % 100) as f32, 0.0, -((nth / 100) as f32)];
            let fountain = scene.world.spawn(effect, place)?;
            let flow = fountain_flow(particles) as f32;
            scene.world.get_mut(fountain)?.set("flow", flow)?;
        }
        scene.warm_up(FOUNTAIN_WARM_UP)?;
        let (alive, wanted) = (scene.alive(), instances * particles);
        let close = alive.abs_diff(wanted) < wanted / 20;
        ensure!(close, "{alive} particles are alive, and not {wanted}");
        Ok(scene)
    }

    /// Takes `steps` steps, and draws only the last few.
    pub fn warm_up(&mut self, steps: usize) -> Result<()> {
        for left in (0..steps).rev() {
            if left < 3 {
                self.step()?;
            } else {
                self.world.update(DT)?;
            }
        }
        Ok(())
    }

    /// Updates and draws, and returns how many things were drawn.
    pub fn step(&mut self) -> Result<usize> {
        self.world.update(DT)?;
        let batches = self.world.draw(self.view);
        Ok(batches.map(|batch| black_box(batch).data.len()).sum())
    }

    /// Takes a few steps, and gives their nanoseconds for each thing drawn.
    pub fn turn(&mut self) -> Result<f64> {
        per_particle(steps_for(self.alive()), || self.step())
    }

    pub fn alive(&self) -> usize {
        self.world.counts().alive
    }

    /// That of the sprites which it would draw now.
    pub fn likeness(&mut self) -> Likeness {
        let sprites = self
            .world
            .draw(self.view)
            .flat_map(|batch| match batch.data {
                BatchData::Sprites(sprites) => sprites.instances,
                _ => &[],
            });
        Likeness::of(sprites.copied())
    }
}
