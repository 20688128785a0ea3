//! Loads files from memory, and compares runs by their statistics.

use std::io::{self, Cursor};

use motes::{Assets, BatchData, Camera, Effect, OneThread, Style, Transform, View, World};

pub const DT: f32 = 1.0 / 60.0;

pub struct Files<'a>(pub &'a [(&'a str, &'a [u8])]);

impl Assets for Files<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|file| file.0 == name);
        Ok(file.ok_or(io::ErrorKind::NotFound)?.1.to_vec())
    }
}

/// An image of one colour, as a file.
pub fn picture([width, height]: [u32; 2], color: [u8; 4], format: image::ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let image = image::RgbaImage::from_pixel(width, height, image::Rgba(color));
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn png(size: [u32; 2], color: [u8; 4]) -> Vec<u8> {
    picture(size, color, image::ImageFormat::Png)
}

/// Loads a file that lies beside `dot.png`, of 8 × 8 texels, and `bar.png`, of 16 × 4.
pub fn try_load(name: &str, file: impl AsRef<[u8]>) -> motes::Result<Effect> {
    let [dot, bar] = [[8, 8], [16, 4]].map(|size| png(size, [255, 255, 255, 128]));
    Effect::load(
        name,
        &Files(&[(name, file.as_ref()), ("dot.png", &dot), ("bar.png", &bar)]),
    )
}

#[track_caller]
pub fn load(name: &str, file: impl AsRef<[u8]>) -> Effect {
    try_load(name, file).unwrap_or_else(|error| panic!("{error}"))
}

pub fn warnings(effect: &Effect) -> Vec<&str> {
    effect
        .warnings()
        .iter()
        .map(|warning| warning.message())
        .collect()
}

/// A particle as it is drawn: x, y, size, stretch along y, rotation in degrees from +x towards +y,
/// red, green, blue and alpha.
pub type Seen = [f32; 9];
const NAMES: [&str; 9] = [
    "x", "y", "size", "stretch", "rotation", "red", "green", "blue", "alpha",
];

pub struct Run {
    pub world: World,
    pub handle: motes::Handle,
}

impl Run {
    pub fn new(effect: &Effect, at: impl Into<Transform>) -> Self {
        let mut world = World::builder().jobs(OneThread).build();
        let handle = world.spawn(effect, at).unwrap();
        world.get_mut(handle).unwrap().set_kept(true);
        Self { world, handle }
    }

    pub fn steps(mut self, steps: usize) -> Self {
        (0..steps).for_each(|_| self.world.update(DT).unwrap());
        self
    }

    pub fn hash(&self) -> u64 {
        self.world.get(self.handle).unwrap().hash()
    }

    /// Each batch.
    pub fn draw(&mut self) -> Vec<(Style, Vec<Seen>)> {
        let batches = self
            .world
            .draw(View::new(&Camera::screen(9.0, 9.0)).without_culling());
        let seen = |batch: motes::Batch| {
            let BatchData::Sprites(sprites) = batch.data else {
                panic!("a batch of something else");
            };
            let particles = sprites.instances.iter().enumerate().map(|(index, sprite)| {
                let ([x, y, _], [red, green, blue, alpha]) = (sprite.position, sprite.rgba());
                let stretch = sprites.shape(index).stretch[1];
                [
                    x,
                    y,
                    sprite.size,
                    stretch,
                    sprite.rotation.to_degrees(),
                    red,
                    green,
                    blue,
                    alpha,
                ]
            });
            (batch.style.clone(), particles.collect())
        };
        batches.map(seen).collect()
    }

    pub fn seen(&mut self) -> Vec<Seen> {
        self.draw().into_iter().flat_map(|batch| batch.1).collect()
    }
}

/// A player that is written straight from the format's rules.
pub trait Player {
    /// Takes a step of `dt` seconds, with the emitter at `place`.
    fn step(&mut self, dt: f32, place: [f32; 2]);
    fn seen(&self) -> Vec<Seen>;
}

/// Runs are looked at after these steps, each time with this many seeds.
pub const LOOKS: [usize; 8] = [1, 2, 7, 20, 45, 70, 110, 170];
const SEEDS: u32 = 48;

/// The emitter moves, since the formats differ in what follows it.
fn place(step: usize) -> [f32; 2] {
    [1.5, -0.5].map(|speed| speed * step as f32)
}

/// For each look, each of its figures over the seeds: the mean, and the standard error of that. The
/// figures are the count, and then the mean and the spread of each thing that is [`Seen`].
pub type Statistics = Vec<Vec<[f64; 2]>>;

fn mean_and_spread(values: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    let count = values.clone().count().max(1) as f64;
    let mean = values.clone().sum::<f64>() / count;
    [
        mean,
        (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt(),
    ]
}

fn statistics<P: Player>(dt: f32, new: impl Fn(u32) -> P) -> Statistics {
    let run = |seed| {
        let (mut player, mut looks) = (new(seed), Vec::new());
        for step in 1..=LOOKS[LOOKS.len() - 1] {
            player.step(dt, place(step));
            if LOOKS.contains(&step) {
                let seen = player.seen();
                let figures = (0..NAMES.len())
                    .flat_map(|k| mean_and_spread(seen.iter().map(move |it| it[k].into())));
                looks.push(Vec::from_iter(
                    [seen.len() as f64].into_iter().chain(figures),
                ));
            }
        }
        looks
    };
    let runs = Vec::from_iter((0..SEEDS).map(run));
    let figure = |look: usize, figure: usize| {
        let [mean, spread] = mean_and_spread(runs.iter().map(|run| run[look][figure]));
        [mean, spread / f64::from(SEEDS).sqrt()]
    };
    (0..LOOKS.len())
        .map(|look| (0..=2 * NAMES.len()).map(|k| figure(look, k)).collect())
        .collect()
}

impl Player for std::cell::RefCell<Run> {
    fn step(&mut self, dt: f32, [x, y]: [f32; 2]) {
        let Run { world, handle } = self.get_mut();
        world
            .get_mut(*handle)
            .unwrap()
            .move_to([x, y, 0.0])
            .unwrap();
        world.update(dt).unwrap();
    }

    fn seen(&self) -> Vec<Seen> {
        self.borrow_mut().seen()
    }
}

/// Asserts that every figure is within five standard errors, or a rounding, of what is `expected`.
#[track_caller]
pub fn assert_statistics(effect: &Effect, dt: f32, expected: &Statistics) {
    let ours = statistics(dt, |seed| {
        let mut run = Run::new(effect, [0.0; 3]);
        run.world.get_mut(run.handle).unwrap().set_seed(seed);
        std::cell::RefCell::new(run)
    });
    assert!(
        expected.iter().any(|look| look[0][0] >= 1.0),
        "nothing is born"
    );
    for ((ours, theirs), step) in ours.iter().zip(expected).zip(LOOKS) {
        for (figure, ([ours, our_error], [theirs, their_error])) in
            ours.iter().zip(theirs).enumerate()
        {
            let name = figure.checked_sub(1).map_or("the count".into(), |k| {
                format!("the {} of {}", ["mean", "spread"][k % 2], NAMES[k / 2])
            });
            let allowed = 5.0 * our_error.hypot(*their_error) + 1e-3 * theirs.abs().max(2.0);
            assert!(
                (ours - theirs).abs() <= allowed,
                "after step {step} of {dt} s, {name} is {ours} and not {theirs} ± {allowed}\n{}",
                effect.source()
            );
        }
    }
}

/// The same against a player, at two frame rates.
#[track_caller]
pub fn assert_plays_like<P: Player>(effect: &Effect, new: impl Fn(fastrand::Rng) -> P) {
    let unexpected = warnings(effect)
        .into_iter()
        .filter(|it| !it.contains("with no Velocity"));
    assert_eq!(Vec::from_iter(unexpected), [""; 0]);
    for dt in [DT, 1.0 / 37.0] {
        let expected = statistics(dt, |seed| new(fastrand::Rng::with_seed(seed.into())));
        assert_statistics(effect, dt, &expected);
    }
}
