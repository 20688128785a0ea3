//! From a kernel's outputs, which are columns, to records that a renderer reads.
#![allow(unsafe_code)]

use std::array;
use std::marker::PhantomData;

use motes_ir::{SHAPE_WORDS, SPRITE_WORDS};
use motes_simd::{Lanes, MAX_WIDTH, Task, stream_fence};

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

/// Writes a shape for each live lane, from the outputs after the sprite's.
pub struct WriteShapes<'a> {
    pub results: &'a Results<'a>,
    pub to: &'a mut [u32],
}

impl Task for WriteShapes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let count = self.results.count();
        let quarters: [[_; 4]; SHAPE_WORDS / 4] = array::from_fn(|quarter| {
            array::from_fn(|word| self.results.output(SPRITE_WORDS + 4 * quarter + word))
        });
        let mut last = [0; MAX_WIDTH * SHAPE_WORDS];
        let vectors = self.to[..count * SHAPE_WORDS].chunks_mut(V::WIDTH * SHAPE_WORDS);
        for (vector, to) in vectors.enumerate() {
            let is_whole = to.len() == V::WIDTH * SHAPE_WORDS;
            let records = if is_whole {
                to.as_mut_ptr()
            } else {
                last.as_mut_ptr()
            };
            for (quarter, &fields) in quarters.iter().enumerate() {
                // SAFETY: outputs are rounded up to whole vectors, and `records` holds a vector's.
                unsafe {
                    let fields = load::<V, 4>(fields, vector * V::WIDTH);
                    V::store_records4(fields, records.add(4 * quarter), SHAPE_WORDS);
                }
            }
            if !is_whole {
                to.copy_from_slice(&last[..to.len()]);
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
