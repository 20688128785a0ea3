//! What the `expectations` and `library` tests share.
#![allow(dead_code, reason = "each suite uses a part of it")]

use glam::Vec3;
use motes::{
    Batch, BatchData, Batches, Camera, Counts, Effect, Handle, Instance, Sprite, Sprites, State,
    StripPoint, Transform, Value, View, World, WorldBuilder,
};

pub const DT: f32 = 1.0 / 60.0;

/// Steps a second.
pub const FRAME_RATES: [u32; 4] = [30, 60, 144, 1000];

// `motes-gpu` runs some of these suites too, and has a file of this name with its own back ends.
include!(concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/support/backends.rs"
));

pub fn worlds() -> [World; 2] {
    backends().map(WorldBuilder::build)
}

/// Compiles `source`, with the attributes that tests read. `mark` is for their own use.
pub fn effect(source: &str) -> Effect {
    let built_in = ["position", "velocity", "size", "rotation", "orientation"];
    let builder = Effect::builder().keep(built_in).keep(["id", "age", "mark"]);
    builder.parse(source).unwrap()
}

/// One kept instance in a world of its own. Its main emitter is `p`.
pub struct Run {
    pub world: World,
    pub handle: Handle,
}

impl Run {
    /// `source` at the origin, on each back end.
    pub fn of(source: &str) -> [Self; 2] {
        Self::at(source, [0.0; 3])
    }

    pub fn at(source: &str, at: impl Into<Transform>) -> [Self; 2] {
        Self::with(source, at, |builder| builder)
    }

    pub fn with(
        source: &str,
        at: impl Into<Transform>,
        set_up: impl Fn(WorldBuilder) -> WorldBuilder,
    ) -> [Self; 2] {
        let (effect, at) = (effect(source), at.into());
        backends().map(|builder| {
            let mut world = set_up(builder).build();
            let handle = world.spawn(&effect, at).unwrap();
            world.get_mut(handle).unwrap().set_kept(true);
            Self { world, handle }
        })
    }

    /// `source` on each back end at each of the [`FRAME_RATES`], with that rate.
    pub fn at_each_rate(source: &str) -> impl Iterator<Item = (u32, Self)> {
        let runs = |rate| Self::of(source).map(|run| (rate, run));
        FRAME_RATES.into_iter().flat_map(runs)
    }

    pub fn get(&self) -> Instance<&World> {
        self.world.get(self.handle).unwrap()
    }

    pub fn get_mut(&mut self) -> Instance<&mut World> {
        self.world.get_mut(self.handle).unwrap()
    }

    pub fn duplicate(&mut self) -> Handle {
        self.world.duplicate(self.handle).unwrap()
    }

    pub fn update(&mut self, dt: f32) -> &mut Self {
        self.world.update(dt).unwrap();
        self
    }

    /// Takes steps of [`DT`].
    pub fn steps(&mut self, steps: u32) -> &mut Self {
        self.steps_at(steps, 60)
    }

    /// Takes steps of 1 / `rate` seconds.
    pub fn steps_at(&mut self, steps: u32, rate: u32) -> &mut Self {
        for _ in 0..steps {
            self.update(1.0 / rate as f32);
        }
        self
    }

    pub fn state(&self) -> State {
        self.get().state()
    }

    pub fn counts(&self, emitter: &str) -> Counts {
        self.get().emitter_counts(emitter).unwrap()
    }

    pub fn born(&self) -> u64 {
        self.counts("p").born
    }

    pub fn alive(&self) -> usize {
        self.counts("p").alive
    }

    pub fn read<T: TryFrom<Value>>(&self, emitter: &str, name: &str) -> Vec<T> {
        self.get().attribute(emitter, name).unwrap()
    }

    /// In world space.
    pub fn positions(&self, emitter: &str) -> Vec<Vec3> {
        let positions = self.get().drawn_attribute::<[f32; 3]>(emitter, "position");
        positions.unwrap().into_iter().map(Vec3::from).collect()
    }

    /// The x of each particle, in world space.
    pub fn xs(&self, emitter: &str) -> Vec<f32> {
        self.positions(emitter).iter().map(|at| at.x).collect()
    }

    /// What [`camera`] is given to draw, in view or not.
    pub fn sprites(&mut self) -> Vec<Sprite> {
        sprites(self.world.draw(whole(&camera())))
    }

    /// The points of each strip, in view or not.
    pub fn strips(&mut self) -> Vec<Vec<StripPoint>> {
        let mut found = Vec::new();
        for batch in self.world.draw(whole(&camera())) {
            let BatchData::Strips(strips) = batch.data else {
                panic!("a batch of something else");
            };
            let mut points = strips.points.iter().copied();
            let mut take = |&count| points.by_ref().take(count as usize).collect();
            found.extend(strips.lengths.iter().map(&mut take));
            assert_eq!(points.len(), 0);
        }
        found
    }
}

/// Looks at the origin from +z.
pub fn camera() -> Camera {
    Camera::perspective([0.0, 0.0, 20.0], [0.0; 3], 1.0, 1.0)
}

/// A view that leaves nothing out.
pub fn whole(camera: &Camera) -> View {
    View::new(camera).without_culling()
}

pub fn sprites_of<'a>(batch: &Batch<'a>) -> Sprites<'a> {
    match batch.data {
        BatchData::Sprites(sprites) => sprites,
        _ => panic!("a batch of something else"),
    }
}

pub fn sprites(batches: Batches) -> Vec<Sprite> {
    let of_batch = |batch| sprites_of(&batch).instances;
    batches.flat_map(of_batch).copied().collect()
}

/// The four corners of each sprite that `camera` is given to draw. Textures count as square.
pub fn corners(world: &mut World, camera: &Camera) -> Vec<[f32; 3]> {
    let mut corners = Vec::new();
    for batch in world.draw(whole(camera)) {
        let (sprites, aspect) = (sprites_of(&batch), batch.style.aspect([1, 1]));
        for index in 0..sprites.instances.len() {
            corners.extend(sprites.quad(index, batch.style, aspect, camera).corners());
        }
    }
    corners
}

#[track_caller]
pub fn assert_near(got: &[f32], expected: &[f32], tolerance: f32) {
    let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= tolerance;
    assert!(
        got.len() == expected.len() && got.iter().zip(expected).all(is_near),
        "{got:?} is not {expected:?}"
    );
}

/// `count` numbers from `first`, `gap` apart.
pub fn series(first: f32, gap: f32, count: u32) -> Vec<f32> {
    (0..count).map(|k| first + gap * k as f32).collect()
}
