//! Writes `.plist` and `.pex` files, and plays them by the rules of Cocos2d and Starling.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::rig::{Player, Seen};

/// A system in gravity mode, in which every setting counts.
const BUSY: &str = "
    maxParticles=83 duration=-1 particleLifespan=1.13 particleLifespanVariance=0.4 emitterType=0
    sourcePositionx=160 sourcePositiony=240 sourcePositionVariancex=12 sourcePositionVariancey=5
    angle=70 angleVariance=25 speed=140 speedVariance=30 gravityx=20 gravityy=-90
    radialAcceleration=-60 radialAccelVariance=20 tangentialAcceleration=45 tangentialAccelVariance=30
    startParticleSize=30 startParticleSizeVariance=36 finishParticleSize=8 finishParticleSizeVariance=12
    rotationStart=20 rotationStartVariance=10 rotationEnd=200 rotationEndVariance=60
    startColorRed=0.9 startColorGreen=0.5 startColorBlue=0.1 startColorAlpha=0.8
    startColorVarianceRed=0.4 startColorVarianceGreen=0.1 startColorVarianceBlue=0.3 startColorVarianceAlpha=0.1
    finishColorRed=0.2 finishColorGreen=0.1 finishColorBlue=0.7 finishColorAlpha=0.1
    finishColorVarianceRed=0.1 finishColorVarianceGreen=0.3 finishColorVarianceBlue=0.5 finishColorVarianceAlpha=0.05
    maxRadius=90.8 maxRadiusVariance=15 minRadius=10.6 minRadiusVariance=4 rotatePerSecond=130.9
    rotatePerSecondVariance=40 blendFuncSource=770 blendFuncDestination=1 textureFileName=dot.png";

/// A file's keys, as a `.plist` has them.
#[derive(Clone)]
pub struct Keys(pub BTreeMap<String, String>);

impl Keys {
    /// The busy system with some `changes`, each `key=value`. One with no value goes.
    pub fn with(changes: &str) -> Self {
        let pairs = (BUSY.split_whitespace().chain(changes.split_whitespace()))
            .map(|pair| pair.split_once('=').unwrap());
        let mut keys =
            BTreeMap::from_iter(pairs.map(|(key, value)| (key.to_owned(), value.to_owned())));
        keys.retain(|_, value| !value.is_empty());
        Self(keys)
    }

    fn get(&self, key: &str) -> f32 {
        self.0
            .get(key)
            .map_or(0.0, |value| value.parse().unwrap_or(1.0))
    }

    pub fn plist(&self) -> String {
        let entry = |(key, value): (&String, &String)| {
            let value = match &**value {
                "true" => "<true/>".into(),
                _ if value.parse::<i32>().is_ok() => format!("<integer>{value}</integer>"),
                _ if value.parse::<f32>().is_ok() => format!("<real>{value}</real>"),
                _ => format!("<string>{value}</string>"),
            };
            format!("\t<key>{key}</key>\n\t{value}\n")
        };
        let entries = String::from_iter(self.0.iter().map(entry));
        format!(
            "<?xml version=\"1.0\"?>\n<!DOCTYPE plist PUBLIC \"a\" \"b\">\n<plist version=\"1.0\">\n<dict>\n{entries}</dict>\n</plist>\n"
        )
    }

    pub fn binary_plist(&self) -> Vec<u8> {
        let value = |text: &str| match (text.parse::<i64>(), text.parse::<f64>()) {
            (Ok(whole), _) => plist::Value::from(whole),
            (_, Ok(real)) => real.into(),
            _ => text.into(),
        };
        let entries = self.0.iter().map(|(key, text)| (key.clone(), value(text)));
        let mut bytes = Vec::new();
        plist::Value::Dictionary(entries.collect())
            .to_writer_binary(&mut bytes)
            .unwrap();
        bytes
    }

    pub fn pex(&self) -> String {
        let mut elements = BTreeMap::<&str, String>::new();
        for (key, value) in &self.0 {
            let mut endings = ["Red", "Green", "Blue", "Alpha", "x", "y"].into_iter();
            let (element, attribute) = match &**key {
                "textureFileName" => ("texture", "name"),
                "textureImageData" => ("texture", "data"),
                _ => (endings.find_map(|end| Some((key.strip_suffix(end)?, end))))
                    .unwrap_or((key, "value")),
            };
            *elements.entry(element).or_default() +=
                &format!(" {}=\"{value}\"", attribute.to_lowercase());
        }
        let lines = String::from_iter(
            elements
                .iter()
                .map(|(name, attributes)| format!("  <{name}{attributes}/>\n")),
        );
        format!("<particleEmitterConfig>\n{lines}</particleEmitterConfig>\n")
    }
}

#[derive(Default)]
struct Particle {
    age: f32,
    life: f32,
    center: [f32; 2],
    offset: [f32; 2],
    velocity: [f32; 2],
    radial: f32,
    tangential: f32,
    phase: f32,
    per_second: f32,
    /// At birth and at death: the radius, size, rotation, red, green, blue and alpha.
    ends: [[f32; 7]; 2],
}

impl Particle {
    fn now(&self, which: usize) -> f32 {
        let [first, last] = self.ends.map(|end| end[which]);
        first + (last - first) * self.age / self.life
    }
}

pub struct Designer {
    keys: Keys,
    is_starling: bool,
    rng: Rng,
    particles: Vec<Particle>,
    saved: f32,
    elapsed: f32,
    has_stopped: bool,
}

impl Designer {
    pub fn new(keys: &Keys, is_starling: bool, rng: Rng) -> Self {
        Self {
            keys: keys.clone(),
            is_starling,
            rng,
            particles: Vec::new(),
            saved: 0.0,
            elapsed: 0.0,
            has_stopped: false,
        }
    }

    fn vary(&mut self, mean: &str, variance: &str) -> f32 {
        let truncates = self.keys.0.contains_key("configName")
            && (mean.ends_with("Radius") || mean == "rotatePerSecond");
        let mean = if truncates {
            self.keys.get(mean).trunc()
        } else {
            self.keys.get(mean)
        };
        mean + self.keys.get(variance) * (2.0 * self.rng.f32() - 1.0)
    }

    fn draw(&mut self, key: &str) -> f32 {
        self.vary(key, &format!("{key}Variance"))
    }

    fn bear(&mut self, center: [f32; 2]) -> Particle {
        let mut ends = [
            [
                "maxRadius",
                "startParticleSize",
                "rotationStart",
                "startColor",
            ],
            [
                "minRadius",
                "finishParticleSize",
                "rotationEnd",
                "finishColor",
            ],
        ]
        .map(|[radius, size, rotation, color]| {
            let [red, green, blue, alpha] = ["Red", "Green", "Blue", "Alpha"].map(|channel| {
                let value = self.vary(
                    &format!("{color}{channel}"),
                    &format!("{color}Variance{channel}"),
                );
                if self.is_starling {
                    value
                } else {
                    value.clamp(0.0, 1.0)
                }
            });
            let least = if self.is_starling { 0.1 } else { 0.0 };
            [
                self.draw(radius),
                self.draw(size).max(least),
                self.draw(rotation),
                red,
                green,
                blue,
                alpha,
            ]
        });
        for (which, key) in ["minRadius", "finishParticleSize"].into_iter().enumerate() {
            if !self.is_starling && self.keys.get(key) == -1.0 {
                ends[1][which] = ends[0][which];
            }
        }
        let (phase, speed) = (self.draw("angle"), self.draw("speed"));
        if self.keys.0.contains_key("rotationIsDir") {
            ends[1][2] += -phase - ends[0][2];
            ends[0][2] = -phase;
        }
        Particle {
            life: self.draw("particleLifespan").max(0.0),
            center,
            offset: ["x", "y"].map(|axis| self.vary("", &format!("sourcePositionVariance{axis}"))),
            velocity: [
                phase.to_radians().cos() * speed,
                phase.to_radians().sin() * speed,
            ],
            radial: self.vary("radialAcceleration", "radialAccelVariance"),
            tangential: self.vary("tangentialAcceleration", "tangentialAccelVariance"),
            phase,
            per_second: self.draw("rotatePerSecond"),
            ends,
            age: 0.0,
        }
    }

    fn advance(&self, particle: &mut Particle, dt: f32, place: [f32; 2]) {
        let flip = if !self.is_starling && self.keys.get("yCoordFlipped") == -1.0 {
            -1.0
        } else {
            1.0
        };
        particle.age += dt;
        if self.keys.get("emitterType") == 1.0 {
            particle.phase += particle.per_second * dt;
            let ((sin, cos), radius) = (particle.phase.to_radians().sin_cos(), particle.now(0));
            particle.offset = [-radius * cos, -flip * radius * sin];
            particle.center = if self.is_starling {
                place
            } else {
                particle.center
            };
            return;
        }
        let distance = particle.offset[0]
            .hypot(particle.offset[1])
            .max(if self.is_starling { 0.01 } else { 1e-30 });
        let [x, y] = particle.offset.map(|part| part / distance);
        particle.velocity[0] +=
            (self.keys.get("gravityx") + particle.radial * x - particle.tangential * y) * dt;
        particle.velocity[1] +=
            (self.keys.get("gravityy") + particle.radial * y + particle.tangential * x) * dt;
        particle.offset =
            [0, 1].map(|axis| particle.offset[axis] + flip * particle.velocity[axis] * dt);
    }

    fn step_as_cocos(&mut self, dt: f32, place: [f32; 2]) {
        let (most, duration) = (self.keys.get("maxParticles"), self.keys.get("duration"));
        if !self.has_stopped {
            let (free, gap) = (
                most - self.particles.len() as f32,
                self.keys.get("particleLifespan") / most,
            );
            self.saved += if free > 0.0 { dt } else { 0.0 };
            let births = free.min((self.saved / gap).floor());
            self.saved -= gap * births;
            for _ in 0..births as usize {
                let particle = self.bear(place);
                self.particles.push(particle);
            }
            self.elapsed += dt;
            self.has_stopped = duration != -1.0 && self.elapsed > duration;
        }
        let mut particles = std::mem::take(&mut self.particles);
        particles.retain(|particle| particle.life - particle.age - dt > 0.0);
        particles
            .iter_mut()
            .for_each(|particle| self.advance(particle, dt, place));
        self.particles = particles;
    }

    fn step_as_starling(&mut self, dt: f32, place: [f32; 2]) {
        let advance = |this: &Self, particle: &mut Particle, dt: f32| {
            let rest = particle.life - particle.age;
            this.advance(particle, dt.min(rest), place);
            particle.age = if rest <= dt {
                particle.life
            } else {
                particle.age
            };
        };
        let mut particles = std::mem::take(&mut self.particles);
        particles.retain(|particle| particle.age < particle.life);
        particles
            .iter_mut()
            .for_each(|particle| advance(self, particle, dt));
        let (most, duration) = (self.keys.get("maxParticles"), self.keys.get("duration"));
        if duration < 0.0 || self.elapsed < duration {
            (self.saved, self.elapsed) = (self.saved + dt, self.elapsed + dt);
            while self.saved > 0.0 {
                let mut particle = self.bear(place);
                if particles.len() < most as usize && particle.life > 0.0 {
                    advance(self, &mut particle, self.saved);
                    particles.push(particle);
                }
                self.saved -= self.keys.get("particleLifespan").max(0.01) / (most - 1.0);
            }
        }
        self.particles = particles;
    }
}

impl Player for Designer {
    fn step(&mut self, dt: f32, place: [f32; 2]) {
        match self.is_starling {
            true => self.step_as_starling(dt, place),
            false => self.step_as_cocos(dt, place),
        }
    }

    fn seen(&self) -> Vec<Seen> {
        let seen = |it: &Particle| {
            let [x, y] = [0, 1].map(|axis| it.center[axis] + it.offset[axis]);
            let [red, green, blue, alpha] = [3, 4, 5, 6].map(|which| it.now(which).clamp(0.0, 1.0));
            let rotation = if self.is_starling {
                it.now(2)
            } else {
                -it.now(2)
            };
            [x, y, it.now(1), 1.0, rotation, red, green, blue, alpha]
        };
        self.particles.iter().map(seen).collect()
    }
}
