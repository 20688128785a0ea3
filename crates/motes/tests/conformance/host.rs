//! Plays an effect as a restless game would, and notes all that can be seen of it.

use std::ops::Range;

use bytemuck::cast_slice;
use fastrand::Rng;
use motes::{
    BatchData, Camera, Effect, Handle, Limits, Sprite, Transform, Value, View, World, WorldBuilder,
};

use super::effects::{ATTRIBUTES, EMITTERS};
use super::scenery::{image, mesh, point, rearrange};

pub fn seeds(usual: u64) -> Range<u64> {
    0..std::env::var("MOTES_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

pub fn compile(source: &str) -> Effect {
    let effect = Effect::builder()
        .keep(ATTRIBUTES)
        .keep(["visits"])
        .parse(source);
    effect.unwrap_or_else(|error| panic!("{error}"))
}

/// What could be seen after each step.
pub type Trace = Vec<Seen>;

#[derive(Default, PartialEq)]
pub struct Seen {
    /// All that was counted, and every int that was read or exported.
    pub ints: Vec<i64>,
    /// The bits of every float that was drawn, read or exported, with every NaN made one.
    pub floats: Vec<u32>,
    pub hashes: Vec<u64>,
    /// The turns that the living have taken in loops over other particles.
    pub visits: i64,
}

impl Seen {
    fn add_floats(&mut self, floats: &[f32]) {
        let bits = |float: &f32| {
            if float.is_nan() {
                u32::MAX
            } else {
                float.to_bits()
            }
        };
        self.floats.extend(floats.iter().map(bits));
    }

    fn add(&mut self, value: Value) {
        match value {
            Value::Float(float) => self.add_floats(&[float]),
            Value::Vec3(floats) => self.add_floats(&floats),
            Value::Vec4(floats) => self.add_floats(&floats),
            Value::Int(int) => self.ints.push(int.into()),
            _ => panic!("no attribute is like {value:?}"),
        }
    }
}

pub struct Play {
    pub seed: u64,
    pub steps: usize,
    /// The most particles in the world.
    pub particles: usize,
    /// The most loop turns of a particle in a block.
    pub turns: u32,
    /// Whether it draws only the instances that are in view.
    pub culls: bool,
}

impl Play {
    pub fn new(seed: u64, steps: usize, particles: usize) -> Self {
        Self {
            seed,
            steps,
            particles,
            // Few turns cut loops short, and more let most sweeps and queries finish.
            turns: if seed.is_multiple_of(3) { 9 } else { 90 },
            culls: true,
        }
    }

    pub fn on(&self, builder: WorldBuilder, effect: &Effect) -> Trace {
        self.interrupted(builder, effect, |_| ())
    }

    /// `interrupt` has the world before each update, and again before it is looked at.
    pub fn interrupted(
        &self,
        builder: WorldBuilder,
        effect: &Effect,
        mut interrupt: impl FnMut(&mut World),
    ) -> Trace {
        let mut limits = Limits::default();
        limits.world_particles = self.particles;
        limits.instance_particles = self.particles / 2;
        limits.particle_turns = self.turns;
        let (mut world, mut rng) = (builder.limits(limits).build(), Rng::with_seed(self.seed));
        let camera = Camera::perspective([1.0, 2.0, 9.0], [0.0; 3], 0.6, 1.5);
        world.set_cameras(&[camera]).unwrap();
        let view = View::new(&camera);
        let view = if self.culls {
            view
        } else {
            view.without_culling()
        };
        let step = |_| {
            while world.handles().len() < 3 {
                world.spawn(effect, point(&mut rng)).unwrap();
            }
            for handle in world.handles().collect::<Vec<_>>() {
                meddle(&mut world, handle, &mut rng);
            }
            rearrange(&mut world, &mut rng);
            interrupt(&mut world);
            world
                .update([1.0 / 60.0, 0.05, 0.13][rng.usize(..3)])
                .unwrap();
            let events = events(&world);
            interrupt(&mut world);
            observe(&mut world, view, events)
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

fn events(world: &World) -> Seen {
    let mut seen = Seen::default();
    for event in world.exported() {
        let instance = world.handles().position(|own| own == event.handle());
        seen.ints.push(instance.map_or(-1, |place| place as i64));
        seen.ints.extend(event.name().bytes().map(i64::from));
        event.attributes().for_each(|(_, value)| seen.add(value));
    }
    seen
}

fn observe(world: &mut World, view: View, mut seen: Seen) -> Seen {
    seen.visits = visits(world);
    let handles = world.handles().map(|handle| handle.to_bits());
    let handles = handles.chain(world.colliders().map(|handle| handle.to_bits()));
    seen.ints.extend(handles.map(u64::cast_signed));
    for batch in world.draw(view) {
        let (sprites, shapes): (&[Sprite], &[f32]) = match batch.data {
            BatchData::Sprites(flat) | BatchData::Points(flat) => {
                (flat.instances, cast_slice(flat.shapes))
            }
            BatchData::Strips(strips) => {
                seen.ints
                    .extend(strips.lengths.iter().copied().map(i64::from));
                (cast_slice(strips.points), cast_slice(strips.shapes))
            }
            BatchData::Meshes(meshes) => (meshes.instances, cast_slice(meshes.shapes)),
            _ => panic!("a batch of something else"),
        };
        seen.ints.push(sprites.len() as i64);
        for sprite in sprites {
            seen.add_floats(&sprite.position);
            seen.add_floats(&[sprite.size, sprite.rotation, sprite.frame]);
            seen.add_floats(&sprite.rgba());
        }
        seen.add_floats(shapes);
        seen.add_floats(batch.values);
    }
    for handle in world.handles() {
        let instance = world.get(handle).unwrap();
        let counts = instance.counts();
        seen.hashes.push(instance.hash());
        let counts = [
            counts.alive as u64,
            counts.born,
            counts.dropped,
            instance.overruns(),
        ];
        seen.ints.extend(counts.map(u64::cast_signed));
        seen.ints.push(instance.state() as i64);
        let pick = seen.ints.len() + seen.floats.len();
        let (emitter, name) = (
            format!("e{}", pick % EMITTERS),
            ATTRIBUTES[pick % ATTRIBUTES.len()],
        );
        let values = instance.attribute::<Value>(&emitter, name).unwrap();
        values.into_iter().for_each(|value| seen.add(value));
    }
    seen
}
