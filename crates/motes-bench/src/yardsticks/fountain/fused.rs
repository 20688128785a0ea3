//! What an expert would write for AVX2: columns, 8 lanes, one pass. And its memory traffic alone.

use std::arch::x86_64::*;
use std::arch::x86_64::{_mm256_add_ps as add, _mm256_mul_ps as mul, _mm256_set1_ps as splat};
use std::{array, hint::black_box};

use anyhow::Result;

use super::*;
use crate::yardsticks::require_avx2;

/// From this many particles on, instances are written past the cache.
const STREAM_FROM: usize = 200_000;

/// A running fountain.
pub struct Fused {
    pool: Pool,
    out: Vec<Instance>,
    flow: f64,
    step: usize,
}

impl Fused {
    /// One with `flow` births a second.
    pub fn new(flow: f64) -> Result<Self> {
        require_avx2()?;
        Ok(Self {
            pool: Pool::new(capacity(flow)),
            out: vec![Instance::default(); capacity(flow)],
            flow,
            step: 0,
        })
    }

    /// Takes a step, and returns how many particles are alive.
    pub fn step(&mut self) -> usize {
        let births = Births::in_step(self.step, self.flow);
        self.step += 1;
        // SAFETY: `new` found the features.
        unsafe {
            match self.pool.len >= STREAM_FROM {
                true => fused_step::<true>(&mut self.pool, births, &mut self.out),
                false => fused_step::<false>(&mut self.pool, births, &mut self.out),
            }
        }
        black_box(&self.out);
        self.pool.len
    }

    /// What the last step drew.
    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        self.out[..self.pool.len].iter().map(Sprite::from)
    }
}

/// The loads and stores of [`Fused`], with no work between them.
pub struct Floor {
    pool: Pool,
    out: Vec<Instance>,
}

impl Floor {
    pub fn new(particles: usize) -> Result<Self> {
        require_avx2()?;
        let mut pool = Pool::new(particles + 8);
        pool.len = particles;
        let out = vec![Instance::default(); particles + 8];
        Ok(Self { pool, out })
    }

    /// Moves a step's bytes, and returns for how many particles.
    pub fn step(&mut self) -> usize {
        // SAFETY: `new` found the features.
        unsafe {
            match self.pool.len >= STREAM_FROM {
                true => floor_step::<true>(&mut self.pool, &mut self.out),
                false => floor_step::<false>(&mut self.pool, &mut self.out),
            }
        }
        black_box(&self.out);
        self.pool.len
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

/// The memory traffic of `fused_step` alone: eight columns in, seven columns and instances out.
#[target_feature(enable = "avx2")]
fn floor_step<const STREAM: bool>(pool: &mut Pool, out: &mut [Instance]) {
    assert!(pool.len + 8 <= pool.stride.min(out.len()));
    let (columns, out) = (pool.columns(), out.as_mut_ptr());
    // SAFETY: as in `fused_step`. The writes are volatile, or the compiler would drop them.
    unsafe {
        for i in (0..pool.len).step_by(8) {
            let p = array::from_fn(|column| _mm256_load_ps(columns[column].add(i)));
            (X..=AGE).for_each(|c| columns[c].add(i).cast::<__m256>().write_volatile(p[c]));
            store8::<STREAM>(out.add(i), p);
        }
        _mm_sfence();
    }
}
