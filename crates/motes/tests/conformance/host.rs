//! Plays an effect as a restless game would, and notes all that can be seen of it.

use std::fmt::Debug;

use bytemuck::cast_slice;
use fastrand::Rng;
use motes::{
    BatchData, Camera, Effect, Handle, Limits, Sprite, Transform, Value, World, WorldBuilder,
};

use crate::effects::{ATTRIBUTES, EMITTERS};
use crate::scenery::{image, mesh, point, rearrange};

/// What could be seen after each step.
pub type Trace = Vec<Seen>;

#[derive(PartialEq)]
pub struct Seen {
    /// All that was drawn, counted and read, with every NaN made one.
    pub words: Vec<u64>,
    /// The turns that the living have taken in loops over other particles.
    pub visits: i64,
}

pub struct Play {
    pub seed: u64,
    pub steps: usize,
    /// The most particles in the world.
    pub particles: usize,
    /// The most loop turns of a particle in a block.
    pub turns: u32,
}

impl Play {
    pub fn on(&self, builder: WorldBuilder, effect: &Effect) -> Trace {
        let mut limits = Limits::default();
        limits.world_particles = self.particles;
        limits.instance_particles = self.particles / 2;
        limits.particle_turns = self.turns;
        let (mut world, mut rng) = (builder.limits(limits).build(), Rng::with_seed(self.seed));
        let camera = Camera::perspective([1.0, 2.0, 9.0], [0.0; 3], 0.6, 1.5);
        world.set_cameras(&[camera]).unwrap();
        let step = |_| {
            while world.handles().len() < 3 {
                world.spawn(effect, point(&mut rng)).unwrap();
            }
            for handle in world.handles().collect::<Vec<_>>() {
                meddle(&mut world, handle, &mut rng);
            }
            rearrange(&mut world, &mut rng);
            world
                .update([1.0 / 60.0, 0.05, 0.13][rng.usize(..3)])
                .unwrap();
            Seen {
                words: observe(&mut world, &camera),
                visits: visits(&world),
            }
        };
        (0..self.steps).map(step).collect()
    }
}

fn meddle(world: &mut World, handle: Handle, rng: &mut Rng) {
    let (to, mut instance) = (point(rng), world.get_mut(handle).unwrap());
    match rng.u8(..32) {
        0..6 => instance.move_to(to).unwrap(),
        6 => instance.carry_to(to).unwrap(),
        7 | 8 => {
            let transform = Transform::at(to).with_rotation([0.1, 0.7, -0.5, 0.5]);
            instance
                .set_transform(transform.with_scale(point(rng)))
                .unwrap();
        }
        9 | 10 => instance.set("knob", rng.f32() * 4.0).unwrap(),
        11 => instance.set_tint([0.5, 1.0, 2.0, 0.75]).unwrap(),
        12 => instance.set_speed(rng.f32() * 2.0).unwrap(),
        13 => instance.stop(),
        14 => instance.start(),
        15 => instance.clear(),
        16 => world.shift(to).unwrap(),
        17 => assert!(world.kill(handle)),
        // A copy is refused where there is no room for it.
        18 => drop(world.duplicate(handle)),
        19..26 => instance.send("poke", &[("position", to.into())]).unwrap(),
        26 => instance.set_data("skin", image(rng)).unwrap(),
        27 => instance.set_data("hull", mesh(rng)).unwrap(),
        28 | 29 => instance
            .set_data("stops", vec![to, point(rng), point(rng)])
            .unwrap(),
        30 => instance
            .reset_data(["skin", "hull", "stops"][rng.usize(..3)])
            .unwrap(),
        _ => {}
    }
}

fn bits(float: f32) -> u64 {
    if float.is_nan() {
        u64::MAX
    } else {
        float.to_bits().into()
    }
}

/// Debug text tells floats apart, except for NaNs.
fn text(value: impl Debug) -> Vec<u64> {
    format!("{value:?}").bytes().map(u64::from).collect()
}

fn visits(world: &World) -> i64 {
    let of_instance = |handle| {
        let instance = world.get(handle).unwrap();
        // An effect that sees no others lacks the attribute.
        (0..EMITTERS)
            .flat_map(move |index| instance.attribute::<i32>(&format!("e{index}"), "visits"))
    };
    world
        .handles()
        .flat_map(of_instance)
        .flatten()
        .map(i64::from)
        .sum()
}

fn observe(world: &mut World, camera: &Camera) -> Vec<u64> {
    let mut seen = text(world.exported().collect::<Vec<_>>());
    for batch in world.draw(camera) {
        let (sprites, shapes): (&[Sprite], &[f32]) = match batch.data {
            BatchData::Sprites(flat) | BatchData::Points(flat) => {
                (flat.instances, cast_slice(flat.shapes))
            }
            BatchData::Strips(strips) => {
                seen.extend(strips.lengths.iter().copied().map(u64::from));
                (cast_slice(strips.points), cast_slice(strips.shapes))
            }
            BatchData::Meshes(meshes) => (meshes.instances, cast_slice(meshes.shapes)),
            _ => panic!("a batch of something else"),
        };
        for sprite in sprites {
            let [x, y, z] = sprite.position;
            seen.extend([x, y, z, sprite.size, sprite.rotation, sprite.frame].map(bits));
            seen.extend(sprite.color.map(u64::from));
        }
        seen.extend(shapes.iter().chain(batch.values).copied().map(bits));
    }
    for handle in world.handles() {
        let instance = world.get(handle).unwrap();
        seen.extend([
            instance.hash(),
            instance.overruns(),
            instance.counts().alive as u64,
            instance.state() as u64,
        ]);
        let emitter = format!("e{}", seen.len() % EMITTERS);
        let name = ATTRIBUTES[seen.len() % ATTRIBUTES.len()];
        let values = instance.attribute::<Value>(&emitter, name).unwrap();
        seen.extend(text(values));
    }
    seen
}
