//! `effects/trig.motes` written by hand: sines and cosines from tables, and from the standard library.

use std::arch::x86_64::*;
use std::f64::consts::TAU;
use std::{array, hint::black_box};

use anyhow::Result;

use super::require_avx2;

/// A whole turn in 16 KiB, which stays in the first cache.
const ENTRIES: usize = 4096;
const PER_RADIAN: f32 = (ENTRIES as f64 / TAU) as f32;

/// A way to work them out.
#[derive(Clone, Copy)]
pub enum Way {
    /// The nearest entry of the table, one angle at a time.
    Nearest,
    /// The nearest entry, corrected by its slope, eight angles at a time.
    Corrected,
    /// `f32::sin_cos`.
    Standard,
}

/// Angles, and their sines and cosines as of the last step.
pub struct Waves {
    way: Way,
    table: Box<[f32; ENTRIES]>,
    pub angles: Vec<f32>,
    pub sines: Vec<f32>,
    pub cosines: Vec<f32>,
}

impl Waves {
    /// It takes as many of the angles as make whole blocks of eight.
    pub fn new(way: Way, angles: &[f32]) -> Result<Self> {
        require_avx2()?;
        let angles = angles.as_chunks::<8>().0.as_flattened().to_vec();
        let sine = |entry| (entry as f64 * TAU / ENTRIES as f64).sin() as f32;
        Ok(Self {
            way,
            table: Box::new(array::from_fn(sine)),
            sines: vec![0.0; angles.len()],
            cosines: vec![0.0; angles.len()],
            angles,
        })
    }

    /// Negates each angle and takes its sine and cosine. Returns how many there are.
    pub fn step(&mut self) -> usize {
        // SAFETY: `new` found the features.
        unsafe { black_box(&mut *self).evaluate() };
        self.angles.len()
    }

    #[target_feature(enable = "avx2")]
    fn evaluate(&mut self) {
        let table = &*self.table;
        let columns = [&mut self.angles, &mut self.sines, &mut self.cosines];
        let [angles, sines, cosines] = columns.map(|column| &mut column[..]);
        match self.way {
            Way::Nearest => each(angles, sines, cosines, |angle| nearest(table, angle)),
            Way::Standard => each(angles, sines, cosines, f32::sin_cos),
            Way::Corrected => {
                let [angles, sines, cosines] =
                    [angles, sines, cosines].map(|column| column.as_chunks_mut::<8>().0);
                for ((angle, sine), cosine) in angles.iter_mut().zip(sines).zip(cosines) {
                    *angle = angle.map(|angle| -angle);
                    [*sine, *cosine] = corrected(table, bytemuck::cast(*angle)).map(bytemuck::cast);
                }
            }
        }
    }
}

#[inline(always)]
fn each(
    angles: &mut [f32],
    sines: &mut [f32],
    cosines: &mut [f32],
    sin_cos: impl Fn(f32) -> (f32, f32),
) {
    for ((angle, sine), cosine) in angles.iter_mut().zip(sines).zip(cosines) {
        *angle = -*angle;
        (*sine, *cosine) = sin_cos(*angle);
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn nearest(table: &[f32; ENTRIES], angle: f32) -> (f32, f32) {
    let entry = _mm_cvtss_si32(_mm_set_ss(angle * PER_RADIAN)) as u32 as usize;
    (
        table[entry % ENTRIES],
        table[(entry + ENTRIES / 4) % ENTRIES],
    )
}

/// Each of the two is the other's slope, so two gathers do the work of four.
#[inline]
#[target_feature(enable = "avx2")]
fn corrected(table: &[f32; ENTRIES], angle: __m256) -> [__m256; 2] {
    let place = _mm256_mul_ps(angle, _mm256_set1_ps(PER_RADIAN));
    let entry = _mm256_cvtps_epi32(place);
    let past = _mm256_sub_ps(place, _mm256_cvtepi32_ps(entry));
    let radians = _mm256_mul_ps(past, _mm256_set1_ps(1.0 / PER_RADIAN));
    let look_up = |ahead: usize| {
        let entry = _mm256_add_epi32(entry, _mm256_set1_epi32(ahead as i32));
        let entry = _mm256_and_si256(entry, _mm256_set1_epi32(ENTRIES as i32 - 1));
        // SAFETY: the mask keeps each entry inside the table.
        unsafe { _mm256_i32gather_ps::<4>(table.as_ptr(), entry) }
    };
    let (sine, cosine) = (look_up(0), look_up(ENTRIES / 4));
    [
        _mm256_add_ps(sine, _mm256_mul_ps(cosine, radians)),
        _mm256_sub_ps(cosine, _mm256_mul_ps(sine, radians)),
    ]
}
