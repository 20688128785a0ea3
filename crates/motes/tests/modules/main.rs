//! Each standard module against its closed form or its statistics, on every back end.

mod balls;
mod carried;
mod cleaners;
mod collision;
mod conduction;
mod container;
mod flocking;
mod forces;
mod growth;
mod heat;
mod links;
mod liquid;
mod mechanics;
mod motion;
mod outline;
mod plexus;
mod shapes;
mod solids;

use glam::{Quat, Vec3};
use motes::{Effect, Handle, Transform, Value, World};

const DT: f32 = 1.0 / 60.0;

/// One instance, whose main emitter is `p`.
struct Run {
    world: World,
    handle: Handle,
}

impl Run {
    /// `source` at `transform`, on each back end.
    fn of(source: &str, transform: impl Into<Transform>) -> [Self; 2] {
        let kept = [
            "position",
            "velocity",
            "color",
            "heat",
            "mass",
            "size",
            "brightness",
            "rotation",
            "orientation",
            "world_velocity",
            "hit_position",
            "hit_normal",
            "hit_speed",
        ];
        let effect = Effect::builder().keep(kept).parse(source);
        let effect = effect.unwrap_or_else(|error| panic!("{error}"));
        let transform = transform.into();
        [World::new(), World::builder().reference_backend().build()].map(|mut world| {
            let handle = world.spawn(&effect, transform).unwrap();
            world.get_mut(handle).unwrap().set_kept(true);
            Self { world, handle }
        })
    }

    /// `count` particles whose first position and velocity `spawn` gives in world space, so that
    /// the runs should agree: in world space, and in a moved, turned and unevenly mirrored local
    /// space. The origin is [`ORIGIN`]. `more` may hold other items.
    fn in_each_space(
        count: u32,
        spawn: &str,
        update: &str,
        more: &str,
    ) -> impl Iterator<Item = Self> + use<> {
        let transform = Transform::at(ORIGIN)
            .with_rotation(Quat::from_scaled_axis(Vec3::new(0.4, -0.9, 0.7)).to_array())
            .with_scale([2.0, -0.5, 1.25]);
        let source = |space: &str| {
            format!(
                "emitter p {{
                    space: {space}
                    attr world_velocity = vec3(0)
                    spawn burst({count}) {{
                        {spawn}
                        position = to_local(position)
                        velocity = to_local_direction(velocity)
                    }}
                    update {{ {update} }}
                    draw sprite() {{ world_velocity = to_world_direction(velocity) }}
                }}
                {more}"
            )
        };
        let world = Self::of(&source("world"), ORIGIN);
        world
            .into_iter()
            .chain(Self::of(&source("local"), transform))
    }

    fn step(&mut self, steps: u32, dt: f32) -> &mut Self {
        (0..steps).for_each(|_| self.world.update(dt).unwrap());
        self
    }

    fn read<T: TryFrom<Value>>(&self, emitter: &str, name: &str) -> Vec<T> {
        let instance = self.world.get(self.handle).unwrap();
        instance.drawn_attribute(emitter, name).unwrap()
    }

    fn vectors(&self, emitter: &str, name: &str) -> Vec<Vec3> {
        let vectors = self.read::<[f32; 3]>(emitter, name);
        vectors.into_iter().map(Vec3::from).collect()
    }

    /// In world space.
    fn positions(&self) -> Vec<Vec3> {
        self.vectors("p", "position")
    }

    /// In world space.
    fn velocities(&self) -> Vec<Vec3> {
        self.vectors("p", "world_velocity")
    }

    fn counts(&self, emitter: &str) -> motes::Counts {
        self.world
            .get(self.handle)
            .unwrap()
            .emitter_counts(emitter)
            .unwrap()
    }
}

const ORIGIN: [f32; 3] = [3.0, -1.5, 2.0];

#[track_caller]
fn assert_near(got: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(
        got.abs_diff_eq(expected, tolerance),
        "{got} is not {expected}"
    );
}
