//! The fountain preset written by hand for AVX2: columns, 8 lanes, one pass.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::arch::x86_64::{_mm256_add_ps as add, _mm256_mul_ps as mul, _mm256_set1_ps as splat};
use std::{array, hint::black_box};

const DT: f32 = 1.0 / 60.0;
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
/// From this many particles on, instances are written past the cache.
const STREAM_FROM: usize = 200_000;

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

/// A number in [0, 1) from a particle's id and the place of the call.
#[inline(always)]
fn random(id: u32, place: u32) -> f32 {
    let mut h = id.wrapping_add(place.wrapping_mul(0x9e37_79b9));
    h = (h ^ h >> 16).wrapping_mul(0x85eb_ca6b);
    h = (h ^ h >> 13).wrapping_mul(0xc2b2_ae35);
    (h >> 8) as f32 / (1 << 24) as f32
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

/// A structure of arrays: one column per attribute, each starting on a cache line.
struct Pool {
    floats: Vec<f32>,
    stride: usize,
    len: usize,
}

impl Pool {
    fn new(capacity: usize) -> Self {
        // Columns start 576 bytes apart within a page, so they do not share cache sets.
        let stride = capacity.next_multiple_of(1024) + 144;
        let (floats, len) = (vec![1.0; 8 * stride + 16], 0);
        Self {
            floats,
            stride,
            len,
        }
    }

    fn columns(&mut self) -> [*mut f32; 8] {
        let start = self.floats.as_ptr().align_offset(64);
        let first = self.floats[start..].as_mut_ptr();
        array::from_fn(|column| first.wrapping_add(column * self.stride))
    }
}

/// Eight particles at a time, in one pass: death, update and instances.
#[target_feature(enable = "avx2,f16c")]
fn fused_step<const STREAM: bool>(pool: &mut Pool, births: Births, out: &mut [Instance]) {
    assert!(pool.len + births.count + 8 <= pool.stride.min(out.len()));
    let (columns, out, mut len) = (pool.columns(), out.as_mut_ptr(), pool.len);
    // SAFETY: the assertion leaves room for a whole last block, and blocks are 32-byte aligned.
    unsafe {
        let load = |column: usize, i| _mm256_load_ps(columns[column].add(i));
        let mut i = 0;
        while i < len {
            let aged = add(load(AGE, i), splat(DT));
            let mut dead = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GE_OQ>(aged, load(LIFETIME, i)));
            while dead != 0 {
                // The tail has not been updated yet, and may be about to die as well.
                let slot = i + dead.trailing_zeros() as usize;
                while slot < len && *columns[AGE].add(slot) + DT >= *columns[LIFETIME].add(slot) {
                    len -= 1;
                    columns.iter().for_each(|c| *c.add(slot) = *c.add(len));
                }
                dead &= dead - 1;
            }
            let mut p = array::from_fn(|column| load(column, i));
            update8(&mut p);
            (X..=AGE).for_each(|column| _mm256_store_ps(columns[column].add(i), p[column]));
            store8::<STREAM>(out.add(i), instances8(&p));
            i += 8;
        }
        for first in (0..births.count).step_by(8) {
            let mut block = [[0.0; 8]; 8];
            for lane in 0..8 {
                for (column, value) in block.iter_mut().zip(births.particle(first + lane)) {
                    column[lane] = value;
                }
            }
            let p = block.map(|lanes| _mm256_loadu_ps(lanes.as_ptr()));
            (0..8).for_each(|column| _mm256_storeu_ps(columns[column].add(len + first), p[column]));
            store8::<STREAM>(out.add(len + first), instances8(&p));
        }
        _mm_sfence();
    }
    pool.len = len + births.count;
}

/// Ageing and `update` for eight particles.
#[inline]
#[target_feature(enable = "avx2")]
fn update8(p: &mut [__m256; 8]) {
    p[AGE] = add(p[AGE], splat(DT));
    p[VY] = add(p[VY], splat(GRAVITY * DT));
    for axis in 0..3 {
        p[VX + axis] = mul(p[VX + axis], splat(drag(DT)));
        p[X + axis] = add(p[X + axis], mul(p[VX + axis], splat(DT)));
    }
    let below = _mm256_cmp_ps::<_CMP_LT_OQ>(p[Y], splat(0.0));
    let mirror = _mm256_blendv_ps(splat(1.0), splat(-RESTITUTION), below);
    p[Y] = mul(p[Y], mirror);
    p[VY] = mul(p[VY], mirror);
}

/// The instances of eight particles, one per register.
#[inline]
#[target_feature(enable = "avx2,f16c")]
fn instances8(p: &[__m256; 8]) -> [__m256; 8] {
    let life = _mm256_div_ps(p[AGE], p[LIFETIME]);
    let curve = |knee: f32, [a, b, c]: [f32; 3]| {
        let past = _mm256_sub_ps(life, splat(knee));
        let early = mul(_mm256_min_ps(past, splat(0.0)), splat((b - a) / knee));
        let late = mul(
            _mm256_max_ps(past, splat(0.0)),
            splat((c - b) / (1.0 - knee)),
        );
        add(add(splat(b), early), late)
    };
    let half = |channel: usize| _mm256_cvtps_ph::<0>(curve(COLOR_KNEE, COLORS[channel]));
    let pair = |a, b| {
        let (low, high) = (_mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b));
        _mm256_castsi256_ps(_mm256_set_m128i(high, low))
    };
    let (rg, ba) = (pair(half(0), half(1)), pair(half(2), half(3)));
    let front = transpose4(p[X], p[Y], p[Z], curve(SIZE_KNEE, SIZES));
    let back = transpose4(splat(0.0), rg, ba, splat(0.0));
    let low = |k: usize| _mm256_permute2f128_ps::<0x20>(front[k], back[k]);
    let high = |k: usize| _mm256_permute2f128_ps::<0x31>(front[k], back[k]);
    [
        low(0),
        low(1),
        low(2),
        low(3),
        high(0),
        high(1),
        high(2),
        high(3),
    ]
}

/// Result k holds lane k of the four inputs in its low half, and lane k + 4 in its high half.
#[inline]
#[target_feature(enable = "avx2")]
fn transpose4(a: __m256, b: __m256, c: __m256, d: __m256) -> [__m256; 4] {
    let (ab01, cd01) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
    let (ab23, cd23) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
    [
        _mm256_shuffle_ps::<0x44>(ab01, cd01),
        _mm256_shuffle_ps::<0xee>(ab01, cd01),
        _mm256_shuffle_ps::<0x44>(ab23, cd23),
        _mm256_shuffle_ps::<0xee>(ab23, cd23),
    ]
}

/// # Safety
/// `out` has room for eight instances. With `STREAM`, a store fence follows before they are read.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn store8<const STREAM: bool>(out: *mut Instance, instances: [__m256; 8]) {
    for (k, instance) in instances.into_iter().enumerate() {
        // SAFETY: as the caller promises.
        unsafe {
            match STREAM {
                true => _mm256_stream_ps(out.add(k).cast(), instance),
                false => _mm256_store_ps(out.add(k).cast(), instance),
            }
        }
    }
}

/// A running fountain.
pub struct Yardstick {
    pool: Pool,
    out: Vec<Instance>,
    flow: f64,
    streams: bool,
    step: usize,
}

impl Yardstick {
    /// One that will have about `particles` from `flow` births a second, if the CPU can run it.
    pub fn new(particles: usize, flow: f64) -> Option<Self> {
        let capacity = (flow * 2.2) as usize + 16;
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("f16c")).then(|| Self {
            pool: Pool::new(capacity),
            out: vec![Instance::default(); capacity],
            flow,
            streams: particles >= STREAM_FROM,
            step: 0,
        })
    }

    /// Takes a step, and returns how many particles are alive.
    pub fn step(&mut self) -> usize {
        let births = Births::in_step(self.step, self.flow);
        self.step += 1;
        // SAFETY: `new` found both features.
        unsafe {
            match self.streams {
                true => fused_step::<true>(&mut self.pool, births, &mut self.out),
                false => fused_step::<false>(&mut self.pool, births, &mut self.out),
            }
        }
        black_box(&self.out);
        self.pool.len
    }
}
