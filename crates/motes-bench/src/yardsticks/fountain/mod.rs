//! The fountain preset written by hand: its rules, which the ways of running it share.

mod classic;
mod fused;

use motes::Sprite;

pub use self::{
    classic::Classic,
    fused::{Floor, Fused},
};
use super::random;
use crate::scene::DT;

const GRAVITY: f32 = -9.81;
const RESTITUTION: f32 = 0.4;
const COS_CONE: f32 = 0.965_925_8;
const SIZE_KNEE: f32 = 0.2;
const SIZES: [f32; 3] = [0.04, 0.09, 0.02];
const COLOR_KNEE: f32 = 0.5;
/// #e8f6ff, #58a6ffc0 and #1040c000, decoded to linear: the three keys of r, g, b and a.
const COLORS: [[f32; 3]; 4] = [
    [0.806_952, 0.097_587, 0.005_182],
    [0.921_582, 0.381_326, 0.051_269],
    [1.0, 1.0, 0.527_115],
    [1.0, 0.752_941, 0.0],
];

/// Position (3), velocity (3), age and lifetime, indexed by the names below.
type Particle = [f32; 8];
const X: usize = 0;
const Y: usize = 1;
const Z: usize = 2;
const VX: usize = 3;
const VY: usize = 4;
const AGE: usize = 6;
const LIFETIME: usize = 7;

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Instance {
    position: [f32; 3],
    size: f32,
    rotation: f32,
    color: [u16; 4],
    frame: f32,
}

impl From<&Instance> for Sprite {
    fn from(instance: &Instance) -> Self {
        Self {
            position: instance.position,
            size: instance.size,
            rotation: instance.rotation,
            color: instance.color,
            frame: instance.frame,
        }
    }
}

/// The unit vector at height `y`, a fraction `turn` of the way around the y axis.
#[inline(always)]
fn direction(y: f32, turn: f32) -> [f32; 3] {
    // Series for half of the angle, which stays within a quarter turn of zero.
    let a = (turn - 0.5) * std::f32::consts::PI;
    let series = |terms: [f32; 5]| terms.iter().fold(1.0, |s, d| 1.0 - a * a * (1.0 / d) * s);
    let sin = series([110.0, 72.0, 42.0, 20.0, 6.0]) * a;
    let cos = series([90.0, 56.0, 30.0, 12.0, 2.0]);
    let ring = (1.0 - y * y).sqrt();
    [ring * (1.0 - 2.0 * sin * sin), y, ring * 2.0 * sin * cos]
}

/// exp(-0.2 * dt), to float precision for any dt up to 0.1.
#[inline(always)]
fn drag(dt: f32) -> f32 {
    let x = -0.2 * dt;
    1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6.0)))
}

/// Gravity, drag, motion and bounce for one particle.
#[inline(always)]
fn update(p: &mut Particle, dt: f32) {
    p[VY] += GRAVITY * dt;
    for axis in 0..3 {
        p[VX + axis] *= drag(dt);
        p[X + axis] += p[VX + axis] * dt;
    }
    // With no friction, the sweep comes down to mirroring the part of the path below the plane.
    if p[Y] < 0.0 {
        p[Y] *= -RESTITUTION;
        p[VY] *= -RESTITUTION;
    }
}

/// Room for all the particles of a fountain with `flow` births a second, and a last block of lanes.
fn capacity(flow: f64) -> usize {
    (flow * 2.2) as usize + 16
}

/// The births of one step.
#[derive(Clone, Copy)]
struct Births {
    first_id: u32,
    count: usize,
    first_age: f32,
    interval: f32,
}

impl Births {
    fn in_step(step: usize, flow: f64) -> Self {
        let (before, after) = (flow * step as f64 / 60.0, flow * (step + 1) as f64 / 60.0);
        Self {
            first_id: before as u64 as u32,
            count: after as usize - before as usize,
            first_age: ((after - before.floor() - 1.0) / flow) as f32,
            interval: flow.recip() as f32,
        }
    }

    /// The nth newborn at the end of the step. It calls no library, so loops over it vectorise.
    #[inline(always)]
    fn particle(self, nth: usize) -> Particle {
        let u = |place| random(self.first_id.wrapping_add(nth as u32), place);
        // The largest of three draws is distributed as the cube root of one.
        let radius = 0.1 * u(0).max(u(1)).max(u(2));
        let [x, y, z] = direction(2.0 * u(3) - 1.0, u(4)).map(|c| c * radius);
        let speed = 8.0 + 3.0 * u(5);
        let [vx, vy, vz] = direction(1.0 - (1.0 - COS_CONE) * u(6), u(7)).map(|c| c * speed);
        let age = self.first_age - nth as i32 as f32 * self.interval;
        let mut p = [x, y + 0.1, z, vx, vy, vz, age, 1.17 + u(8)];
        update(&mut p, age);
        p
    }
}
