//! The textbook engine: an array of structs, one particle at a time, swap-remove.

use std::arch::x86_64::*;
use std::{array, hint::black_box};

use anyhow::Result;

use super::*;
use crate::yardsticks::require_avx2;

/// A running fountain.
pub struct Classic {
    pool: Vec<Particle>,
    out: Vec<Instance>,
    flow: f64,
    step: usize,
}

impl Classic {
    /// One with `flow` births a second.
    pub fn new(flow: f64) -> Result<Self> {
        require_avx2()?;
        Ok(Self {
            pool: Vec::with_capacity(capacity(flow)),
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
        unsafe { classic_step(&mut self.pool, births, &mut self.out) };
        black_box(&self.out);
        self.pool.len()
    }

    /// What the last step drew.
    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        self.out[..self.pool.len()].iter().map(Sprite::from)
    }
}

/// A three-key curve is its middle key plus a ramp on either side: no branch to mispredict.
#[inline(always)]
fn curve(life: f32, knee: f32, [a, b, c]: [f32; 3]) -> f32 {
    let (early, late) = ((life - knee).min(0.0), (life - knee).max(0.0));
    b + early * ((b - a) / knee) + late * ((c - b) / (1.0 - knee))
}

#[target_feature(enable = "avx2,f16c")]
fn classic_step(pool: &mut Vec<Particle>, births: Births, out: &mut [Instance]) {
    let mut i = 0;
    while let Some(p) = pool.get_mut(i) {
        p[AGE] += DT;
        if p[AGE] >= p[LIFETIME] {
            pool.swap_remove(i);
        } else {
            update(p, DT);
            i += 1;
        }
    }
    pool.extend((0..births.count).map(|nth| births.particle(nth)));
    for (p, instance) in pool.iter().zip(out) {
        let life = p[AGE] / p[LIFETIME];
        let [r, g, b, a] = array::from_fn(|channel| curve(life, COLOR_KNEE, COLORS[channel]));
        let halves = _mm_cvtsi128_si64(_mm_cvtps_ph::<0>(_mm_setr_ps(r, g, b, a)));
        *instance = Instance {
            position: [p[X], p[Y], p[Z]],
            size: curve(life, SIZE_KNEE, SIZES),
            color: array::from_fn(|channel| (halves >> (16 * channel)) as u16),
            ..Instance::default()
        };
    }
}
