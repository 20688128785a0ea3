//! From a kernel's outputs, which are columns, to records.
#![allow(unsafe_code)]

use std::array;
use std::marker::PhantomData;

use motes_ir::SPRITE_WORDS;
use motes_simd::{Lanes, Task, stream_fence};

use crate::vm::Results;

/// Leave to write past the cache, which is quicker for more than would stay in it. What is written
/// under it may only be streamed over, until it is dropped.
#[derive(Default)]
pub struct Stream(PhantomData<*const ()>);

impl Drop for Stream {
    fn drop(&mut self) {
        stream_fence();
    }
}

/// Writes a sprite for each lane of the live vectors, from the first outputs.
pub struct WriteSprites<'a> {
    pub results: &'a Results<'a>,
    pub to: &'a mut [u32],
    pub stream: Option<&'a Stream>,
}

impl Task for WriteSprites<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let fields: [_; SPRITE_WORDS] = array::from_fn(|word| self.results.output(word));
        let to = &mut self.to[..self.results.count().next_multiple_of(V::WIDTH) * SPRITE_WORDS];
        let streams = self.stream.is_some() && to.as_ptr().addr().is_multiple_of(32);
        for (vector, to) in to.chunks_exact_mut(V::WIDTH * SPRITE_WORDS).enumerate() {
            // SAFETY: outputs are rounded up to whole vectors, and `to` holds a record for each
            // lane. A stream starts aligned, stays so since a record is 32 bytes, and is fenced as
            // it is dropped.
            unsafe {
                let fields = load::<V, SPRITE_WORDS>(fields, vector * V::WIDTH);
                if streams {
                    V::stream_records8(fields, to.as_mut_ptr());
                } else {
                    V::store_records8(fields, to.as_mut_ptr());
                }
            }
        }
    }
}

/// Writes a record for each live lane, from the outputs that start at `first`.
pub struct WriteRecords<'a> {
    pub results: &'a Results<'a>,
    pub first: usize,
    /// The words in a record: a multiple of 4. Any past the last output may be anything.
    pub width: usize,
    pub to: &'a mut [u32],
}

impl Task for WriteRecords<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (results, width) = (self.results, self.width);
        let to = &mut self.to[..results.count() * width];
        let whole = results.count() - results.count() % V::WIDTH;
        // Several groups of fields at a time, so that a line of cache is filled while it is there.
        const GROUPS: usize = 3;
        for first in (0..width).step_by(4 * GROUPS) {
            let output = |word: usize| {
                results.output((self.first + first + word).min(results.outputs() - 1))
            };
            let groups: [[_; 4]; GROUPS] =
                array::from_fn(|group| array::from_fn(|word| output(4 * group + word)));
            let groups = groups.iter().zip((first..width).step_by(4));
            for lane in (0..whole).step_by(V::WIDTH) {
                for (&fields, word) in groups.clone() {
                    // SAFETY: outputs are rounded up to whole vectors, and `to` has these lanes' records.
                    unsafe {
                        let records = to.as_mut_ptr().add(lane * width + word);
                        V::store_records4(load::<V, 4>(fields, lane), records, width);
                    }
                }
            }
            for lane in whole..results.count() {
                for (fields, word) in groups.clone() {
                    to[lane * width + word..][..4]
                        .copy_from_slice(&fields.map(|field| field[lane]));
                }
            }
        }
    }
}

/// Fills `to` with records of `width` words, from the outputs that start at `first`.
#[inline]
pub fn write_records(results: &Results, first: usize, width: usize, to: &mut [u32]) {
    for word in 0..width {
        let lanes = results.output(first + word);
        (to.chunks_exact_mut(width).zip(lanes)).for_each(|(record, &lane)| record[word] = lane);
    }
}

/// # Safety
/// Each of `fields` has a whole vector from `lane` on.
#[inline(always)]
unsafe fn load<V: Lanes, const N: usize>(fields: [&[u32]; N], lane: usize) -> [V; N] {
    let mut vectors = [V::splat(0); N];
    for (vector, field) in vectors.iter_mut().zip(fields) {
        // SAFETY: as the caller promises.
        *vector = unsafe { V::load(field.as_ptr().add(lane)) };
    }
    vectors
}
