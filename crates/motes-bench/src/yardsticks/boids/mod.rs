//! `effects/boids.motes` written by hand: its rules, which the ways of running it share.

mod classic;
mod fused;
mod grid;

use std::arch::x86_64::*;
use std::hint::black_box;

use anyhow::{Result, ensure};

use self::grid::Grid;
use super::{random, require_avx2};
use crate::scene::DT;

const SIGHT: f32 = 2.0;

type Vec3 = [f32; 3];

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Bird {
    position: Vec3,
    velocity: Vec3,
    /// How many others it saw in the last step. It is kept in what would be padding.
    seen: f32,
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Instance {
    position: Vec3,
    size: f32,
    /// Colour, the direction faced and the stretch along it, as eight 16-bit floats.
    look: __m128i,
}

/// The sums of `steer`, indexed by the names below: three vectors and a count.
type Sums<T> = [T; 10];
const HEADING: usize = 0;
const MIDDLE: usize = 3;
const PUSH: usize = 6;
const SEEN: usize = 9;

#[inline(always)]
fn vec3<T>(f: impl Fn(usize) -> T) -> [T; 3] {
    [f(0), f(1), f(2)]
}

#[inline(always)]
fn square([x, y, z]: Vec3) -> f32 {
    x * x + y * y + z * z
}

#[inline(always)]
fn normalize(v: Vec3) -> Vec3 {
    let length = square(v).sqrt();
    vec3(|k| if length > 0.0 { v[k] / length } else { 0.0 })
}

/// The body of the loop in `steer`, for one candidate.
#[inline(always)]
fn look_at(sums: &mut Sums<f32>, bird: &Bird, other: &Bird) {
    let away = vec3(|k| bird.position[k] - other.position[k]);
    if square(away) <= SIGHT * SIGHT {
        sums[SEEN] += 1.0;
        for k in 0..3 {
            sums[HEADING + k] += other.velocity[k];
            sums[MIDDLE + k] += other.position[k];
            sums[PUSH + k] += away[k] / (square(away) + 0.01);
        }
    }
}

/// The rest of `update`, giving the new position and velocity. Loops over it vectorise.
#[inline(always)]
fn fly(p: Vec3, v: Vec3, sums: Sums<f32>, room: f32) -> (Vec3, Vec3) {
    let seen = sums[SEEN];
    let v = vec3(|k| {
        let align = (sums[HEADING + k] / seen - v[k]) * 1.5;
        let gather = (sums[MIDDLE + k] / seen - p[k]) * 0.8;
        let steered = v[k] + (align + gather + sums[PUSH + k] * 3.0) * DT;
        let outside = p[k] - p[k].clamp(-room / 2.0, room / 2.0);
        (if seen > 0.0 { steered } else { v[k] }) - outside * 4.0 * DT
    });
    let (direction, speed) = (normalize(v), square(v).sqrt().clamp(3.0, 7.0));
    let v = vec3(|k| direction[k] * speed);
    (vec3(|k| p[k] + v[k] * DT), v)
}

#[inline]
#[target_feature(enable = "avx2,f16c")]
fn draw(out: &mut Instance, position: Vec3, [x, y, z]: Vec3) {
    let facing = _mm_setr_ps(x, y, z, 1.0);
    let color = _mm_add_ps(_mm_mul_ps(facing, _mm_set1_ps(0.45)), _mm_set1_ps(0.55));
    let look = _mm256_cvtps_ph::<0>(_mm256_setr_m128(color, _mm_setr_ps(x, y, z, 3.0)));
    (out.position, out.size, out.look) = (position, 0.3, look);
}

/// A way to take a step.
#[derive(Clone, Copy, Debug)]
pub enum Way {
    Classic,
    Fused,
}

/// Birds and instances stay in order of id: the sprites blend by alpha, so their order shows.
pub struct Flock {
    way: Way,
    room: f32,
    birds: Vec<Bird>,
    instances: Vec<Instance>,
    grid: Grid,
    /// The birds by slot, as the step began: as structs for `classic`, as columns for `fused`.
    sorted: Vec<Bird>,
    columns: Vec<f32>,
}

impl Flock {
    /// An empty flock, once `way` has been checked against brute force.
    pub fn new(way: Way) -> Result<Self> {
        require_avx2()?;
        let mut flock = Self {
            way,
            room: 0.0,
            birds: Vec::new(),
            instances: Vec::new(),
            grid: Grid::default(),
            sorted: Vec::new(),
            columns: Vec::new(),
        };
        flock.reset(1501, 12.0);
        let right = (0..3).all(|_| flock.steps_as_brute_force_does());
        ensure!(right, "the {way:?} flock differs from brute force");
        flock.reset(0, 0.0);
        Ok(flock)
    }

    /// Goes back to the burst, and keeps the buffers.
    pub fn reset(&mut self, count: usize, room: f32) {
        self.room = room;
        // SAFETY: an instance is plain numbers.
        self.instances.resize(count, unsafe { std::mem::zeroed() });
        self.birds.clear();
        self.birds.extend((0..count as u32).map(|id| {
            let y = 2.0 * random(id, 3) - 1.0;
            let (sin, cos) = (random(id, 4) * std::f32::consts::TAU).sin_cos();
            let ring = (1.0 - y * y).sqrt();
            Bird {
                position: vec3(|k| (random(id, k as u32) - 0.5) * self.room),
                velocity: [5.0 * ring * cos, 5.0 * y, 5.0 * ring * sin],
                seen: 0.0,
            }
        }));
    }

    /// Takes a step, and returns how many birds there are.
    pub fn step(&mut self) -> usize {
        // SAFETY: `new` found the features.
        unsafe {
            match self.way {
                Way::Classic => classic::step(black_box(self)),
                Way::Fused => fused::step(black_box(self)),
            }
        }
        self.birds.len()
    }

    /// How many others a bird saw in the last step, on average.
    pub fn neighbours(&self) -> f64 {
        let seen = self.birds.iter().map(|bird| f64::from(bird.seen));
        seen.sum::<f64>() / self.birds.len() as f64
    }

    /// What the last step drew.
    pub fn sprites(&self) -> impl Iterator<Item = motes::Sprite> {
        self.instances.iter().map(|instance| {
            // SAFETY: both types are sixteen plain bytes.
            let [color, _]: [[u16; 4]; 2] = unsafe { std::mem::transmute(instance.look) };
            motes::Sprite {
                position: instance.position,
                size: instance.size,
                rotation: 0.0,
                color,
                frame: 0.0,
            }
        })
    }

    fn steps_as_brute_force_does(&mut self) -> bool {
        let close = |a: Vec3, b: Vec3| square(vec3(|k| a[k] - b[k])) < 1e-8;
        let before = self.birds.clone();
        self.step();
        before.iter().enumerate().all(|(id, bird)| {
            let mut sums = Sums::default();
            let others = before[..id].iter().chain(&before[id + 1..]);
            others.for_each(|other| look_at(&mut sums, bird, other));
            let (p, v) = fly(bird.position, bird.velocity, sums, self.room);
            let (got, drawn) = (self.birds[id], self.instances[id]);
            got.seen == sums[SEEN] && close(got.velocity, v) && close(drawn.position, p)
        })
    }
}
