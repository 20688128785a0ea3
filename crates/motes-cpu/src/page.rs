//! The memory that particles live in.

use std::ops::{Deref, DerefMut, Range};

use bytemuck::{Pod, Zeroable};
use motes_ir::FALSE;
use motes_simd::{Lanes, Simd, Task, prefetch};

use crate::lane_set::LaneSet;
use crate::{BLOCK, GROUP};

/// The words in a line of cache.
pub const LINE: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u32; LINE]);

/// Words that start on a line of cache.
#[derive(Default)]
pub struct Aligned(Vec<Line>);

impl Aligned {
    fn zeroed(words: usize) -> Self {
        Self(vec![Line::zeroed(); words.div_ceil(LINE)])
    }

    /// Makes it at least `words` long. It takes some to spare, so that a steady load stops asking.
    pub fn grow_to(&mut self, words: usize) {
        let lines = words.div_ceil(LINE);
        if lines > self.0.len() {
            let lines = lines + lines / 4;
            self.0.reserve_exact(lines - self.0.len());
            self.0.resize(lines, Line::zeroed());
        }
    }
}

impl Deref for Aligned {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        bytemuck::must_cast_slice(&self.0)
    }
}

impl DerefMut for Aligned {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u32] {
        bytemuck::must_cast_slice_mut(&mut self.0)
    }
}

/// Up to a [`BLOCK`] of particles, one column after another.
pub struct Page {
    words: Aligned,
    columns: usize,
    /// One of the [`CAPACITIES`].
    capacity: usize,
    len: usize,
}

impl Default for Page {
    fn default() -> Self {
        Self::bare(0)
    }
}

impl Page {
    /// A page of `len` particles that store nothing.
    pub fn bare(len: usize) -> Self {
        let mut page = Self::new(0, BLOCK);
        page.set_len(len);
        page
    }

    fn new(columns: usize, capacity: usize) -> Self {
        assert!(CAPACITIES.contains(&capacity));
        Self {
            words: Aligned::zeroed(columns * capacity),
            columns,
            capacity,
            len: 0,
        }
    }

    /// Makes it a page of `len` particles with other columns, whose words may be anything.
    pub fn reshape(&mut self, columns: usize, len: usize) {
        (self.columns, self.capacity) = (columns, CAPACITIES[size(len)]);
        self.words.grow_to(columns * self.capacity);
        self.set_len(len);
    }

    /// How many of its particles have not died, if a column flags that.
    #[inline]
    pub fn living(&self, alive: Option<usize>) -> usize {
        let dead = |column| {
            self.column(column)
                .iter()
                .filter(|&&flag| flag == FALSE)
                .count()
        };
        self.len - alive.map_or(0, dead)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Takes the first `len` lanes to be particles, whatever is in them.
    pub fn set_len(&mut self, len: usize) {
        assert!(len <= self.capacity);
        self.len = len;
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The index of its capacity in [`CAPACITIES`].
    #[inline]
    pub fn size(&self) -> usize {
        size(self.capacity)
    }

    pub fn room(&self) -> usize {
        self.capacity - self.len
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn words_mut(&mut self) -> &mut [u32] {
        &mut self.words
    }

    #[inline]
    pub fn column(&self, column: usize) -> &[u32] {
        &self.words[column * self.capacity..][..self.len]
    }

    /// Starts to bring a column into the cache.
    #[inline]
    pub fn prefetch(&self, column: usize) {
        (self.column(column).chunks(LINE)).for_each(|line| prefetch(line.as_ptr()));
    }

    /// Starts to bring in the place of one more particle.
    #[inline]
    pub fn prefetch_end(&self) {
        let end = self.words.as_ptr().wrapping_add(self.len);
        (0..self.columns).for_each(|column| prefetch(end.wrapping_add(column * self.capacity)));
    }

    pub fn column_mut(&mut self, column: usize) -> &mut [u32] {
        &mut self.words[column * self.capacity..][..self.len]
    }

    /// Adds some of another page's particles, for which it must have room.
    pub fn append(&mut self, other: &Self, lanes: Range<usize>) {
        let start = self.len;
        self.set_len(start + lanes.len());
        let from = other.words.chunks_exact(other.capacity);
        for (to, from) in self.words.chunks_exact_mut(self.capacity).zip(from) {
            match from[lanes.clone()] {
                [word] => to[start] = word,
                ref words => to[start..self.len].copy_from_slice(words),
            }
        }
    }

    /// Removes the particles in `lanes`, and moves the last of the others into their places.
    pub fn fill_holes(&mut self, lanes: LaneSet) {
        // From the last hole back, so that no particle that goes is moved.
        for hole in lanes.lanes_from_last() {
            self.len -= 1;
            for column in self
                .words
                .chunks_exact_mut(self.capacity)
                .take(self.columns)
            {
                column[hole] = column[self.len];
            }
        }
    }

    /// Removes the particles in `lanes`. The others keep their order.
    pub fn remove(&mut self, lanes: LaneSet, simd: Simd) {
        let first = lanes.lanes().next().unwrap_or(self.len);
        let kept = lanes.complement(self.len);
        simd.run(Compact {
            page: self,
            kept,
            first,
        });
    }
}

struct Compact<'a> {
    page: &'a mut Page,
    kept: LaneSet,
    /// The first lane that goes.
    first: usize,
}

impl Task for Compact<'_> {
    type Output = ();

    #[inline(always)]
    #[allow(unsafe_code)]
    fn run<V: Lanes>(self) {
        let (capacity, len) = (self.page.capacity, self.page.len);
        let (columns, words) = (self.page.columns, self.page.words.as_mut_ptr());
        let mut from = self.first - self.first % V::WIDTH;
        let mut to = from;
        while from < len {
            let kept = self.kept.bits_from(from) & ((1 << V::WIDTH) - 1);
            let mut column = words;
            for _ in 0..columns {
                // SAFETY: `to` is at most `from`, which is a multiple of the width below the capacity,
                // so both vectors lie in the column. What the store spills over has been loaded.
                unsafe {
                    V::load(column.add(from)).compress_store(kept, column.add(to));
                    column = column.add(capacity);
                }
            }
            from += V::WIDTH;
            to += kept.count_ones() as usize;
        }
        self.page.len = to;
    }
}

/// The capacities that pages have: multiples of [`GROUP`], up to [`BLOCK`].
pub const CAPACITIES: [usize; 4] = [GROUP, 2 * GROUP, 5 * GROUP, BLOCK];

/// The unused pages of one emitter, which all its instances share.
pub struct Spares {
    columns: usize,
    pages: [Vec<Page>; CAPACITIES.len()],
    /// How many of each size there are, in use or not.
    made: [usize; CAPACITIES.len()],
}

impl Spares {
    pub fn new(columns: usize) -> Self {
        Self {
            columns,
            pages: Default::default(),
            made: [0; CAPACITIES.len()],
        }
    }

    /// An empty page with room for `count` particles, or for a [`BLOCK`] if that is less.
    pub fn take(&mut self, count: usize) -> Page {
        let size = size(count);
        let capacity = CAPACITIES[size];
        self.pages[size].pop().unwrap_or_else(|| {
            // More than are needed now, so that a load that wavers soon stops asking. Where one
            // instance has outgrown a small page, others will.
            let outgrown = self.made[size.saturating_sub(1)].min(64);
            let extra = self.made[size].div_ceil(8).max(outgrown);
            self.made[size] += extra + 1;
            self.pages[size].reserve(self.made[size]);
            self.pages[size].extend((0..extra).map(|_| Page::new(self.columns, capacity)));
            Page::new(self.columns, capacity)
        })
    }

    /// The bytes of all the pages that it has made.
    pub fn bytes(&self) -> usize {
        let lanes = self
            .made
            .iter()
            .zip(CAPACITIES)
            .map(|(made, capacity)| made * capacity);
        lanes.sum::<usize>() * self.columns * size_of::<u32>()
    }

    pub fn give(&mut self, mut page: Page) {
        page.len = 0;
        self.pages[page.size()].push(page);
    }
}

/// The index of the least capacity that holds `count`, or else of the greatest.
#[inline]
fn size(count: usize) -> usize {
    let smaller = CAPACITIES[..CAPACITIES.len() - 1].iter();
    smaller.filter(|&&capacity| capacity < count).count()
}
