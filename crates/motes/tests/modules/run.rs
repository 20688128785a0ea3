//! One instance on each back end.

use glam::{Quat, Vec3};
use motes::{Effect, Handle, Transform, Value, World};

// `motes-gpu` runs some of these suites too, and has a file of this name with its own back ends.
include!(concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/support/backends.rs"
));

pub const DT: f32 = 1.0 / 60.0;

/// One instance, whose main emitter is `p`.
pub struct Run {
    pub world: World,
    pub handle: Handle,
}

impl Run {
    /// `source` at `transform`, on each back end.
    pub fn of(source: &str, transform: impl Into<Transform>) -> [Self; 2] {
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
        backends().map(|builder| {
            let mut world = builder.build();
            let handle = world.spawn(&effect, transform).unwrap();
            world.get_mut(handle).unwrap().set_kept(true);
            Self { world, handle }
        })
    }

    /// `count` particles whose first position and velocity `spawn` gives in world space, so that
    /// the runs should agree: in world space, and in a moved, turned and unevenly mirrored local
    /// space. The origin is [`ORIGIN`]. `more` may hold other items.
    pub fn in_each_space(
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

    pub fn step(&mut self, steps: u32, dt: f32) -> &mut Self {
        (0..steps).for_each(|_| self.world.update(dt).unwrap());
        self
    }

    pub fn read<T: TryFrom<Value>>(&self, emitter: &str, name: &str) -> Vec<T> {
        let instance = self.world.get(self.handle).unwrap();
        instance.drawn_attribute(emitter, name).unwrap()
    }

    pub fn vectors(&self, emitter: &str, name: &str) -> Vec<Vec3> {
        let vectors = self.read::<[f32; 3]>(emitter, name);
        vectors.into_iter().map(Vec3::from).collect()
    }

    /// In world space.
    pub fn positions(&self) -> Vec<Vec3> {
        self.vectors("p", "position")
    }

    /// In world space.
    pub fn velocities(&self) -> Vec<Vec3> {
        self.vectors("p", "world_velocity")
    }

    pub fn counts(&self, emitter: &str) -> motes::Counts {
        self.world
            .get(self.handle)
            .unwrap()
            .emitter_counts(emitter)
            .unwrap()
    }
}

pub const ORIGIN: [f32; 3] = [3.0, -1.5, 2.0];

#[track_caller]
pub fn assert_near(got: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(
        got.abs_diff_eq(expected, tolerance),
        "{got} is not {expected}"
    );
}
