//! HGE's rules as HGE runs them: an array of structs, one particle at a time, swap-remove.
//!
//! The emitter stands still at the origin. Updating and drawing share one loop, which HGE's do not.

use std::arch::x86_64::*;
use std::{array, f32::consts::FRAC_PI_2, hint::black_box};

use anyhow::Result;
use motes::Sprite;
use motes::psi::Psi;

use super::require_avx2;
use crate::scene::DT;

/// The width in pixels of a sprite whose size is 1.
const WIDTH: f32 = 32.0;

struct Particle {
    position: [f32; 2],
    velocity: [f32; 2],
    gravity: f32,
    radial: f32,
    tangential: f32,
    age: f32,
    life: f32,
    size: Fading,
    spin: Fading,
    color: [f32; 4],
    color_per_second: [f32; 4],
}

/// A value that changes at a steady rate.
struct Fading {
    value: f32,
    per_second: f32,
}

/// HGE's linear congruential generator.
struct Random(u32);

impl Random {
    #[inline(always)]
    fn between(&mut self, [from, to]: [f32; 2]) -> f32 {
        self.0 = self.0.wrapping_mul(214_013).wrapping_add(2_531_011);
        from + (self.0 >> 16) as f32 * (1.0 / 65535.0) * (to - from)
    }

    #[inline(always)]
    fn fading(&mut self, start: f32, end: f32, variation: f32, life: f32) -> Fading {
        let value = self.between([start, start + (end - start) * variation]);
        let per_second = (end - value) / life;
        Fading { value, per_second }
    }
}

impl Particle {
    /// Takes its 15 random numbers in HGE's order.
    #[inline(always)]
    fn new(psi: &Psi, random: &mut Random) -> Self {
        let life = random.between(psi.life);
        let _along_the_path = random.between([0.0, 1.0]);
        let position = array::from_fn(|_| random.between([-2.0, 2.0]));
        let turn = random.between([0.0, psi.spread]);
        let (sin, cos) = (psi.direction - FRAC_PI_2 + turn - psi.spread / 2.0).sin_cos();
        let speed = random.between(psi.speed);
        let [gravity, radial, tangential] =
            [psi.gravity, psi.radial, psi.tangential].map(|range| random.between(range));
        let size = random.fading(psi.size_start, psi.size_end, psi.size_variation, life);
        let spin = random.fading(psi.spin_start, psi.spin_end, psi.spin_variation, life);
        let color: [Fading; 4] = array::from_fn(|k| {
            let variation = if k < 3 {
                psi.color_variation
            } else {
                psi.alpha_variation
            };
            random.fading(psi.color_start[k], psi.color_end[k], variation, life)
        });
        Self {
            position,
            velocity: [cos * speed, sin * speed],
            gravity,
            radial,
            tangential,
            age: 0.0,
            life,
            size,
            spin,
            color: array::from_fn(|k| color[k].value),
            color_per_second: array::from_fn(|k| color[k].per_second),
        }
    }

    #[inline(always)]
    fn update(&mut self) {
        let [x, y] = roughly_normalize(self.position);
        self.velocity[0] += (x * self.radial - y * self.tangential) * DT;
        self.velocity[1] += (y * self.radial + x * self.tangential) * DT;
        self.velocity[1] += self.gravity * DT;
        self.position = array::from_fn(|k| self.position[k] + self.velocity[k] * DT);
        self.size.value += self.size.per_second * DT;
        self.spin.value += self.spin.per_second * DT;
        self.color = array::from_fn(|k| self.color[k] + self.color_per_second[k] * DT);
    }

    #[inline]
    #[target_feature(enable = "avx2,f16c")]
    fn sprite(&self) -> Sprite {
        let [r, g, b, a] = self.color;
        let halves = _mm_cvtsi128_si64(_mm_cvtps_ph::<0>(_mm_setr_ps(r, g, b, a)));
        Sprite {
            position: [self.position[0], self.position[1], 0.0],
            size: self.size.value * WIDTH,
            rotation: self.spin.value * self.age,
            color: bytemuck::cast(halves),
            frame: 0.0,
        }
    }
}

#[inline(always)]
fn roughly_normalize([x, y]: [f32; 2]) -> [f32; 2] {
    let square = x * x + y * y;
    let guess = f32::from_bits(0x5f37_59df - (square.to_bits() >> 1));
    let scale = guess * (1.5 - 0.4999 * square * guess * guess);
    [x * scale, y * scale]
}

/// A running system that emits for ever, with no cap.
pub struct System {
    psi: Psi,
    random: Random,
    /// The part of a birth that is due.
    remainder: f32,
    particles: Vec<Particle>,
    sprites: Vec<Sprite>,
}

impl System {
    pub fn new(psi: &Psi, seed: u32) -> Result<Self> {
        require_avx2()?;
        Ok(Self {
            psi: psi.clone(),
            random: Random(seed),
            remainder: 0.0,
            particles: Vec::new(),
            sprites: Vec::new(),
        })
    }

    /// Takes a step, and returns how many particles are alive.
    pub fn step(&mut self) -> usize {
        // SAFETY: `new` found the features.
        unsafe { self.update_and_draw() };
        black_box(&self.sprites).len()
    }

    /// What the last step drew.
    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        self.sprites.iter().copied()
    }

    #[target_feature(enable = "avx2,f16c")]
    fn update_and_draw(&mut self) {
        // As locals, their pointers and lengths stay in registers.
        let mut particles = std::mem::take(&mut self.particles);
        let mut sprites = std::mem::take(&mut self.sprites);
        sprites.resize(particles.len(), bytemuck::Zeroable::zeroed());
        let mut i = 0;
        while let Some(particle) = particles.get_mut(i) {
            particle.age += DT;
            if particle.age >= particle.life {
                particles.swap_remove(i);
            } else {
                particle.update();
                sprites[i] = particle.sprite();
                i += 1;
            }
        }
        sprites.truncate(i);

        let due = self.psi.emission as f32 * DT + self.remainder;
        self.remainder = due.fract();
        for _ in 0..due as usize {
            let particle = Particle::new(&self.psi, &mut self.random);
            sprites.push(particle.sprite());
            particles.push(particle);
        }
        (self.particles, self.sprites) = (particles, sprites);
    }
}
