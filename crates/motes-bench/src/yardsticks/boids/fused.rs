//! What an expert would write for AVX2: birds in order of cell, eight candidates at a time.
#![allow(clippy::undocumented_unsafe_blocks, reason = "see `Columns`")]

use std::arch::x86_64::{_mm256_add_ps as add, _mm256_mul_ps as mul, _mm256_sub_ps as sub};
use std::arch::x86_64::{_mm256_and_ps as and, _mm256_loadu_ps as load, _mm256_set1_ps as splat};
use std::{array, mem::transmute, ops::Range};

use super::*;

/// For each 8-bit mask, the lanes that are set, moved to the front.
static SET_LANES: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (mask, lane) = (entry / 8, entry % 8);
        table[mask][(mask & ((1usize << lane) - 1)).count_ones() as usize] = lane as u32;
        entry += 1;
    }
    table
};

#[inline]
#[target_feature(enable = "avx2")]
fn square8([x, y, z]: [__m256; 3]) -> __m256 {
    add(add(mul(x, x), mul(y, y)), mul(z, z))
}

#[inline]
#[target_feature(enable = "avx2")]
fn in_sight(square: __m256) -> __m256 {
    _mm256_cmp_ps::<_CMP_LE_OQ>(square, splat(SIGHT * SIGHT))
}

/// Position and velocity as six columns. Each has room for the whole flock and for eight more,
/// which is all that the unsafe code below relies on.
type Columns = [*mut f32; 6];

#[target_feature(enable = "avx2,f16c,popcnt")]
pub fn step(flock: &mut Flock) {
    flock.grid.build(&flock.birds);
    // Columns start 320 bytes apart within a page, so they do not share cache sets.
    let stride = flock.birds.len().next_multiple_of(1024) + 80;
    flock.columns.resize(13 * stride + 16, 0.0);
    let start = flock.columns.as_ptr().align_offset(64);
    let first = flock.columns[start..].as_mut_ptr();
    let column = |k: usize| first.wrapping_add(k * stride);
    let (sorted, near): (Columns, _) = (array::from_fn(column), array::from_fn(|k| column(6 + k)));
    for (slot, &id) in flock.grid.id_of_slot.iter().enumerate() {
        let ahead = *flock.grid.id_of_slot.get(slot + 32).unwrap_or(&id) as usize;
        _mm_prefetch::<_MM_HINT_T0>((&raw const flock.birds[ahead]).cast());
        let bird = &flock.birds[id as usize];
        (0..3).for_each(|k| unsafe { *sorted[k].add(slot) = bird.position[k] });
        (0..3).for_each(|k| unsafe { *sorted[3 + k].add(slot) = bird.velocity[k] });
    }
    let mut batch = [[splat(0.0); 10]; 8];
    for cell in 0..flock.grid.first_slot_of_cell.len() - 1 {
        let slots = flock.grid.slots(cell..cell + 1);
        if slots.is_empty() {
            continue;
        }
        let count = unsafe { shortlist(&flock.grid, cell, sorted, near) };
        for slot in slots {
            // The results go to scattered places, which have time to arrive during the sums.
            let id = flock.grid.id_of_slot[slot] as usize;
            _mm_prefetch::<_MM_HINT_T1>((&raw const flock.birds[id]).cast());
            _mm_prefetch::<_MM_HINT_T1>((&raw const flock.instances[id]).cast());
            let p = vec3(|k| splat(unsafe { *sorted[k].add(slot) }));
            batch[slot % 8] = unsafe { steer(p, near, column(12), count) };
            if slot % 8 == 7 || slot + 1 == flock.birds.len() {
                let own = array::from_fn(|k| unsafe { *sorted[k].add(slot & !7).cast() });
                finish(flock, slot & !7..slot + 1, own, &batch);
            }
        }
    }
}

/// Packs into `near` those in sight of the box around the birds of `cell`: about half of the 27
/// cells, as one run that all these birds share. Returns how many.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
unsafe fn shortlist(grid: &Grid, cell: usize, sorted: Columns, near: Columns) -> usize {
    let (mut low, mut high, mut count) = ([splat(f32::MAX); 3], [splat(f32::MIN); 3], 0);
    unsafe {
        for slot in grid.slots(cell..cell + 1) {
            low = vec3(|k| _mm256_min_ps(low[k], splat(*sorted[k].add(slot))));
            high = vec3(|k| _mm256_max_ps(high[k], splat(*sorted[k].add(slot))));
        }
        for middle in grid.around(cell) {
            let row = grid.slots(middle - 1..middle + 2);
            for slot in row.clone().step_by(8) {
                let p = vec3(|k| load(sorted[k].add(slot)));
                let gap = vec3(|k| sub(p[k], _mm256_min_ps(_mm256_max_ps(p[k], low[k]), high[k])));
                let in_row = 0xff >> (slot + 8).saturating_sub(row.end);
                let kept = _mm256_movemask_ps(in_sight(square8(gap))) as usize & in_row;
                let lanes = _mm256_loadu_si256(SET_LANES[kept].as_ptr().cast());
                for k in 0..6 {
                    let packed = _mm256_permutevar8x32_ps(load(sorted[k].add(slot)), lanes);
                    _mm256_storeu_ps(near[k].add(count), packed);
                }
                count += kept.count_ones() as usize;
            }
        }
        // Padding that is out of everyone's sight, so `steer` needs no tail.
        _mm256_storeu_ps(near[0].add(count), splat(1e9));
    }
    count
}

/// The hot loops: the sums for a bird at `p`, itself included, each spread over eight lanes.
/// Two short loops beat one long one, in which the sums queue up behind the division.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn steer(p: [__m256; 3], near: Columns, weights: *mut f32, count: usize) -> Sums<__m256> {
    let other = |k: usize, i| unsafe { load(near[k].add(i)) };
    for i in (0..count).step_by(8) {
        let square = square8(vec3(|k| sub(p[k], other(k, i))));
        let weight = _mm256_div_ps(splat(1.0), add(square, splat(0.01)));
        unsafe { _mm256_storeu_ps(weights.add(i), and(weight, in_sight(square))) };
    }
    let mut sums = [splat(0.0); 10];
    for i in (0..count).step_by(8) {
        let weight = unsafe { load(weights.add(i)) };
        let seen = _mm256_cmp_ps::<_CMP_GT_OQ>(weight, splat(0.0));
        sums[SEEN] = add(sums[SEEN], and(splat(1.0), seen));
        for k in 0..3 {
            sums[HEADING + k] = add(sums[HEADING + k], and(other(3 + k, i), seen));
            sums[MIDDLE + k] = add(sums[MIDDLE + k], and(other(k, i), seen));
            sums[PUSH + k] = add(sums[PUSH + k], mul(sub(p[k], other(k, i)), weight));
        }
    }
    sums
}

/// Totals the sums of up to eight birds, flies them one to a lane, and stores them by id.
#[target_feature(enable = "avx2,f16c")]
fn finish(flock: &mut Flock, slots: Range<usize>, own: [[f32; 8]; 6], batch: &[Sums<__m256>; 8]) {
    let totals: Sums<[f32; 8]> = array::from_fn(|k| {
        let two = |bird: usize| _mm256_hadd_ps(batch[bird][k], batch[bird + 1][k]);
        let four = |bird: usize| _mm256_hadd_ps(two(bird), two(bird + 2));
        let crossed = _mm256_permute2f128_ps::<0x21>(four(0), four(4));
        // SAFETY: both types are eight floats.
        unsafe { transmute(add(_mm256_blend_ps::<0xf0>(four(0), four(4)), crossed)) }
    });
    let (mut results, room) = ([[[0.0; 8]; 3]; 3], flock.room);
    for lane in 0..8 {
        let (p, v) = (vec3(|k| own[k][lane]), vec3(|k| own[3 + k][lane]));
        // Taking the bird out of its own sums here is cheaper than comparing ids in the loop.
        let itself = [v[0], v[1], v[2], p[0], p[1], p[2], 0.0, 0.0, 0.0, 1.0];
        let (p, v) = fly(p, v, array::from_fn(|k| totals[k][lane] - itself[k]), room);
        for (result, value) in results.iter_mut().zip([p, v, normalize(v)]) {
            (0..3).for_each(|k| result[k][lane] = value[k]);
        }
    }
    for (lane, &id) in (0..8).zip(&flock.grid.id_of_slot[slots]) {
        let [position, velocity, facing] = vec3(|r| vec3(|k| results[r][k][lane]));
        let bird = &mut flock.birds[id as usize];
        (bird.position, bird.velocity, bird.seen) = (position, velocity, totals[SEEN][lane] - 1.0);
        draw(&mut flock.instances[id as usize], position, facing);
    }
}
