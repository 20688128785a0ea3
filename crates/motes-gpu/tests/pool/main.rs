//! What is particular to the GPU's pool: late counts, shared dispatches, its memory, and failures.

#[macro_use]
extern crate libtest_mimic_collect;

mod failures;
#[path = "../harness/mod.rs"]
mod harness;
mod lateness;
mod mixing;
mod scale;

use motes::{Backend, BatchData, Camera, Counts, Effect, Handle, Instance, Sprite, View, World};
use motes_gpu::{Gpu, GpuSettings};

const DT: f32 = 1.0 / 60.0;

/// An effect with a little of everything, in which nothing hangs on a rounding.
const MEDLEY: &str = "
    export shell.death { id, position }
    grid near of spark { cell_size: 1 }
    emitter shell {
        spawn rate(120) { velocity = in_sphere(3); lifetime = random(0.05, 0.2) }
        draw trail(seconds: 0.1) {}
    }
    emitter halo of shell {
        spawn burst(3) on shell.birth { position = in_sphere(0.1); lifetime = 0.3 }
        draw sprite(sort: depth) {}
    }
    emitter spark {
        attr mark: int = 0
        spawn burst(random(5, 20)) on shell.death { position = vec3(id % 7, id % 5, 0) + 0.5; lifetime = 0.2 }
        stage meet { for other in near.within(position, 1.2) { mark = mark * 3 + other.id } }
        draw sprite(sort: newest_behind) { size = mark & 255 }
    }";

/// One kept instance in a world of its own.
struct Run {
    world: World,
    handle: Handle,
}

impl Run {
    fn on(backend: Backend, source: &str) -> Self {
        let effect = Effect::builder()
            .keep(["id", "position", "mark"])
            .parse(source);
        let mut world = World::builder().backend(backend).build();
        let handle = world.spawn(&effect.unwrap(), [0.0; 3]).unwrap();
        world.get_mut(handle).unwrap().set_kept(true);
        Self { world, handle }
    }

    /// On the shared GPU, with the default settings.
    fn late(source: &str) -> Self {
        Self::on(harness::gpu().backend(), source)
    }

    fn steps(&mut self, steps: u32) -> &mut Self {
        (0..steps).for_each(|_| self.world.update(DT).unwrap());
        self
    }

    fn get(&self) -> Instance<&World> {
        self.world.get(self.handle).unwrap()
    }

    fn get_mut(&mut self) -> Instance<&mut World> {
        self.world.get_mut(self.handle).unwrap()
    }

    /// As of the last step, since a read of particles waits for the device.
    fn true_counts(&self, emitter: &str) -> Counts {
        self.get().attribute::<i32>(emitter, "id").unwrap();
        self.get().emitter_counts(emitter).unwrap()
    }

    fn marks(&self, emitter: &str) -> Vec<i32> {
        self.get().attribute(emitter, "mark").unwrap()
    }

    /// The sprites that it draws, which must be on the host.
    fn sprites(&mut self) -> Vec<Sprite> {
        let batches = self
            .world
            .draw(view())
            .filter_map(|batch| match batch.data {
                BatchData::Sprites(sprites) => Some(sprites.instances),
                _ => None,
            });
        batches.flatten().copied().collect()
    }
}

fn backend(gpu: &Gpu, change: impl FnOnce(&mut GpuSettings)) -> Backend {
    let mut settings = GpuSettings::default();
    change(&mut settings);
    gpu.backend_with(settings)
}

fn view() -> View {
    View::new(&Camera::perspective([0.0, 0.0, 20.0], [0.0; 3], 1.0, 1.0)).without_culling()
}

fn main() {
    harness::run()
}
