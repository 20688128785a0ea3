//! Plays a `.p` by libGDX's rules.

use std::collections::HashMap;

use fastrand::Rng;

use crate::gdx_file::File;
use crate::rig::{Player, Seen};

/// A curve whose ends have been drawn. One that is off is 0.
#[derive(Clone, Default)]
struct Drawn {
    low: f32,
    rise: f32,
    keys: Vec<(f32, Vec<f32>)>,
}

fn interpolate(keys: &[(f32, Vec<f32>)], t: f32, channel: usize) -> f32 {
    match (1..keys.len()).find(|&index| keys[index].0 > t) {
        Some(index) => {
            let [(start, from), (end, to)] =
                [index - 1, index].map(|at| (keys[at].0, keys[at].1[channel]));
            from + (to - from) * (t - start) / (end - start)
        }
        None => keys.last().map_or(0.0, |last| last.1[channel]),
    }
}

impl Drawn {
    fn at(&self, t: f32) -> f32 {
        self.low + self.rise * interpolate(&self.keys, t, 0)
    }
}

type Curves = HashMap<&'static str, Drawn>;

struct Particle {
    life: i32,
    age: i32,
    position: [f32; 2],
    curves: Curves,
}

pub struct Gdx {
    file: File,
    rng: Rng,
    place: [f32; 2],
    particles: Vec<Particle>,
    cycle: Curves,
    fraction: f32,
    delay: f32,
    duration: f32,
    elapsed: f32,
    saved: i32,
    has_begun: bool,
}

impl Gdx {
    pub fn new(file: &File, rng: Rng) -> Self {
        let mut player = Self {
            file: file.clone(),
            rng,
            place: [0.0; 2],
            particles: Vec::new(),
            cycle: Curves::new(),
            fraction: 0.0,
            delay: 0.0,
            duration: 0.0,
            elapsed: 0.0,
            saved: 0,
            has_begun: false,
        };
        player.begin_cycle();
        player
    }

    fn draw(&mut self, title: &'static str) -> Drawn {
        let is_whole = matches!(title, "Emission" | "Life" | "Life Offset");
        let ranges = self.file.numbers(title);
        let ends = ranges
            .chunks(2)
            .map(|range| range[0] + (range[1] - range[0]) * self.rng.f32());
        let ends = Vec::from_iter(
            ends.map(|end| if is_whole { end.trunc() } else { end })
                .chain([0.0; 2]),
        );
        let is_relative = self.file.has(title, "relative") && title != "Transparency";
        Drawn {
            low: ends[0],
            rise: if is_relative {
                ends[1]
            } else {
                ends[1] - ends[0]
            },
            keys: self.file.keys(title),
        }
    }

    fn draw_all<const N: usize>(&mut self, titles: [&'static str; N]) -> Curves {
        titles.map(|title| (title, self.draw(title))).into()
    }

    fn begin_cycle(&mut self) {
        self.elapsed -= self.duration;
        (self.delay, self.duration) = (self.draw("Delay").low, self.draw("Duration").low);
        self.cycle = self.draw_all([
            "Emission",
            "Life",
            "Life Offset",
            "Spawn Width",
            "Spawn Height",
        ]);
    }

    fn add(&mut self, count: usize) {
        let free = self.file.numbers("Count")[1] as usize - self.particles.len();
        for _ in 0..count.min(free) {
            let t = self.elapsed / self.duration;
            let [life, skipped, width, height] =
                ["Life", "Life Offset", "Spawn Width", "Spawn Height"].map(|title| {
                    match self.file.has(title, "independent") {
                        true => self.draw(title).at(t),
                        false => self.cycle[title].at(t),
                    }
                });
            let mut curves = self.draw_all([
                "X Scale",
                "Y Scale",
                "Velocity",
                "Angle",
                "Rotation",
                "Wind",
                "Gravity",
                "Transparency",
            ]);
            let ([u, v], has) = ([(); 2].map(|()| self.rng.f32()), |word| {
                self.file.has("Spawn Shape", word)
            });
            let angle = if has("top") {
                -179.0 * u
            } else if has("bottom") {
                179.0 * u
            } else {
                360.0 * u
            };
            let edge = [
                width / 2.0 * angle.to_radians().cos(),
                height / 2.0 * angle.to_radians().sin(),
            ];
            let [x, y] = match &*self.file.words("Spawn Shape")[0] {
                "line" => [u * width, u * height],
                "square" => [(u - 0.5) * width, (v - 0.5) * height],
                "ellipse" if width != 0.0 && height != 0.0 => {
                    if has("edges") && curves["Angle"].keys.len() < 2 {
                        curves.insert(
                            "Angle",
                            Drawn {
                                low: angle,
                                ..Drawn::default()
                            },
                        );
                    }
                    edge.map(|part| if has("edges") { part } else { part * v.sqrt() })
                }
                _ => [0.0; 2],
            };
            let position = [
                self.place[0] + self.draw("X Offset").low + x,
                self.place[1] + self.draw("Y Offset").low + y,
            ];
            let mut particle = Particle {
                life: life as i32,
                age: 0,
                position,
                curves,
            };
            let skipped = (skipped as i32).min(particle.life - 1).max(0);
            particle.advance(skipped, skipped as f32 / 1000.0);
            self.particles.push(particle);
        }
    }

    fn emit(&mut self, milliseconds: i32) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.add(1);
        }
        if self.elapsed < self.duration {
            self.elapsed += milliseconds as f32;
        } else if self.file.has("Options", "continuous") {
            self.begin_cycle();
        } else {
            return;
        }
        self.saved += milliseconds;
        let gap = 1000.0 / self.cycle["Emission"].at(self.elapsed / self.duration);
        if gap > 0.0 && self.saved as f32 >= gap {
            let before = self.particles.len();
            self.add((self.saved as f32 / gap) as usize);
            let left = (self.saved as f32 - (self.particles.len() - before) as f32 * gap).trunc();
            self.saved = (left % gap) as i32;
        }
        self.add((self.file.numbers("Count")[0] as usize).saturating_sub(self.particles.len()));
    }
}

impl Particle {
    fn now(&self, title: &str) -> f32 {
        self.curves[title].at(self.age as f32 / self.life as f32)
    }

    fn advance(&mut self, milliseconds: i32, dt: f32) {
        self.age += milliseconds;
        if !self.curves["Velocity"].keys.is_empty() && self.life > 0 {
            let ((sin, cos), speed) = (
                self.now("Angle").to_radians().sin_cos(),
                self.now("Velocity"),
            );
            self.position[0] += (speed * cos + self.now("Wind")) * dt;
            self.position[1] += (speed * sin + self.now("Gravity")) * dt;
        }
    }
}

impl Player for Gdx {
    fn step(&mut self, dt: f32, place: [f32; 2]) {
        if self.file.has("Options", "attached") {
            for particle in &mut self.particles {
                particle.position =
                    [0, 1].map(|axis| particle.position[axis] + place[axis] - self.place[axis]);
            }
        }
        self.place = place;
        self.fraction += dt * 1000.0;
        let milliseconds = self.fraction as i32;
        self.fraction -= milliseconds as f32;
        if self.delay > 0.0 {
            self.delay -= milliseconds as f32;
        } else {
            self.emit(milliseconds);
        }
        self.particles
            .iter_mut()
            .for_each(|particle| particle.advance(milliseconds, dt));
        self.particles
            .retain(|particle| particle.age < particle.life);
    }

    fn seen(&self) -> Vec<Seen> {
        let [turns, spins] = ["Angle", "Rotation"].map(|title| self.file.keys(title).len() > 1);
        let aligns = self.file.has("Options", "aligned") && (!turns || spins);
        let tint = self.file.keys("Tint");
        let seen = |it: &Particle| {
            let [red, green, blue] = [0, 1, 2]
                .map(|channel| interpolate(&tint, it.age as f32 / it.life as f32, channel));
            let width = it.now("X Scale");
            let stretch = if it.curves["Y Scale"].keys.is_empty() {
                1.0
            } else {
                it.now("Y Scale") / width
            };
            let rotation = it.now("Rotation") + if aligns { it.now("Angle") } else { 0.0 };
            [
                it.position[0],
                it.position[1],
                width,
                stretch,
                rotation,
                red,
                green,
                blue,
                it.now("Transparency"),
            ]
        };
        self.particles.iter().map(seen).collect()
    }
}
