//! One instance of an effect, run on each back end at once.

use std::fmt::Debug;
use std::io;

use motes::{
    Assets, BatchData, Camera, Effect, Handle, Instance, Sprite, SpriteShape, Style, Transform,
    Value, View, World,
};

// `motes-gpu` runs some of these suites too, and has a file of this name with its own back ends.
include!(concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/support/backends.rs"
));

/// Files in memory. Every texture whose name ends in `.png` is 64 × 32.
pub struct Files<'a>(pub &'a [(&'a str, &'a str)]);

impl Assets for Files<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|file| file.0 == name);
        Ok(file.ok_or(io::ErrorKind::NotFound)?.1.into())
    }

    fn texture_size(&self, name: &str) -> io::Result<Option<[u32; 2]>> {
        let size = name.ends_with(".png").then_some(Some([64, 32]));
        Ok(size.ok_or(io::ErrorKind::NotFound)?)
    }
}

/// Compiles `source` so that its attributes can be read: those that it names, and a few more.
#[track_caller]
pub fn compile(source: &str, files: &Files) -> Effect {
    let words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
    let kept = words.chain(["id", "age", "position"]);
    let effect = Effect::builder().assets(files).keep(kept).parse(source);
    effect.unwrap_or_else(|error| panic!("{error}"))
}

/// A batch that outlives its world.
#[derive(Debug, PartialEq)]
pub struct Drawn {
    pub style: Style,
    pub layer: i32,
    pub sprites: Vec<Sprite>,
    pub shapes: Vec<SpriteShape>,
}

/// Whatever is read from it is first checked to be the same on both back ends.
pub struct Run([(World, Handle); 2]);

impl Run {
    #[track_caller]
    pub fn new(source: &str) -> Self {
        Self::at(source, Transform::IDENTITY)
    }

    #[track_caller]
    pub fn at(source: &str, transform: impl Into<Transform>) -> Self {
        Self::of(&compile(source, &Files(&[])), transform)
    }

    pub fn of(effect: &Effect, transform: impl Into<Transform>) -> Self {
        let transform = transform.into();
        let worlds = backends().map(|builder| builder.build());
        Self(worlds.map(|mut world| {
            let handle = world.spawn(effect, transform).unwrap();
            world.get_mut(handle).unwrap().set_kept(true);
            (world, handle)
        }))
    }

    pub fn worlds(&mut self, change: impl Fn(&mut World)) -> &mut Self {
        self.0.iter_mut().for_each(|(world, _)| change(world));
        self
    }

    pub fn change(&mut self, change: impl Fn(&mut Instance<&mut World>)) -> &mut Self {
        for (world, handle) in &mut self.0 {
            change(&mut world.get_mut(*handle).unwrap());
        }
        self
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value> + Copy) -> &mut Self {
        self.change(|instance| instance.set(name, value).unwrap())
    }

    pub fn step(&mut self, steps: u32, dt: f32) -> &mut Self {
        self.worlds(|world| (0..steps).for_each(|_| world.update(dt).unwrap()))
    }

    #[track_caller]
    pub fn get<T: PartialEq + Debug>(&self, get: impl Fn(Instance<&World>) -> T) -> T {
        let [fast, reference] = self
            .0
            .each_ref()
            .map(|(world, handle)| get(world.get(*handle).unwrap()));
        assert_eq!(fast, reference, "the back ends differ");
        fast
    }

    /// The attribute at `path`, as in `rocket.size`, of each particle.
    #[track_caller]
    pub fn read<T: TryFrom<Value> + PartialEq + Debug>(&self, path: &str) -> Vec<T> {
        let (emitter, name) = path.split_once('.').unwrap();
        self.get(|instance| instance.attribute(emitter, name).unwrap())
    }

    #[track_caller]
    pub fn floats(&self, path: &str) -> Vec<f32> {
        self.read(path)
    }

    #[track_caller]
    pub fn ints(&self, path: &str) -> Vec<i32> {
        self.read(path)
    }

    #[track_caller]
    pub fn vectors(&self, path: &str) -> Vec<[f32; 3]> {
        self.read(path)
    }

    #[track_caller]
    pub fn alive(&self, emitter: &str) -> usize {
        self.get(|instance| instance.emitter_counts(emitter).unwrap().alive)
    }

    /// What a camera at z = 10 that looks along -z is given.
    #[track_caller]
    pub fn draw(&mut self) -> Vec<Drawn> {
        let [fast, reference] = self.0.each_mut().map(|(world, _)| {
            let batches = world
                .draw(View::new(&camera()).without_culling())
                .map(|batch| {
                    let BatchData::Sprites(sprites) = batch.data else {
                        panic!("{batch:?} holds no sprites");
                    };
                    Drawn {
                        style: batch.style.clone(),
                        layer: batch.layer,
                        sprites: sprites.instances.to_vec(),
                        shapes: sprites.shapes.to_vec(),
                    }
                });
            batches.collect::<Vec<_>>()
        });
        assert_eq!(fast, reference, "the back ends differ");
        fast
    }

    /// The size of each sprite, in the order of drawing.
    #[track_caller]
    pub fn draw_sizes(&mut self) -> Vec<f32> {
        let sprites = self.draw().into_iter().flat_map(|batch| batch.sprites);
        sprites.map(|sprite| sprite.size).collect()
    }
}

/// It sees x and y from -5 to 5.
pub fn camera() -> Camera {
    Camera::orthographic([0.0, 0.0, 10.0], [0.0; 3], 10.0, 1.0)
}

/// Equal but for the rounding of a few operations.
#[track_caller]
pub fn assert_near(got: impl AsRef<[f32]>, expected: impl AsRef<[f32]>) {
    let (got, expected) = (got.as_ref(), expected.as_ref());
    assert!(are_near(got, expected), "{got:?} is not {expected:?}");
}

pub fn are_near(got: &[f32], expected: &[f32]) -> bool {
    let is_near =
        |(got, expected): (&f32, &f32)| (got - expected).abs() <= 4e-6 * expected.abs().max(1.0);
    got.len() == expected.len() && got.iter().zip(expected).all(is_near)
}
