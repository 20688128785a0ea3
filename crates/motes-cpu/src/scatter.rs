//! Records at scattered places, which several threads read and write.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use motes_simd::{Lanes, MAX_WIDTH, Simd, Task, prefetch};

/// The most records that are read into columns at a time.
const MOST_AT_ONCE: usize = 160;

/// How many upcoming records are asked for at a time, so that their waits overlap.
const FETCHED_TOGETHER: usize = 8;

/// Records that threads share for a while. Each keeps to its own, and the end of their jobs orders all.
#[derive(Clone, Copy)]
pub struct Scatter<'a> {
    words: *mut u32,
    /// How many records there are, and the words in each.
    count: usize,
    width: usize,
    borrow: PhantomData<&'a mut [u32]>,
}

// SAFETY: whoever reads or writes a record promises that no other thread does.
unsafe impl Send for Scatter<'_> {}
// SAFETY: as above.
unsafe impl Sync for Scatter<'_> {}

impl<'a> Scatter<'a> {
    /// `width` is not 0.
    pub fn new(words: &'a mut [u32], width: usize) -> Self {
        Self {
            count: words.len() / width,
            words: words.as_mut_ptr(),
            width,
            borrow: PhantomData,
        }
    }

    /// The record at `index`.
    ///
    /// # Safety
    /// Nothing else reaches that record while the result is in use.
    #[inline(always)]
    pub unsafe fn record(self, index: u32) -> &'a mut [u32] {
        assert!((index as usize) < self.count);
        // SAFETY: it is among the borrowed words, and the caller has it alone.
        unsafe { std::slice::from_raw_parts_mut(self.start(index), self.width) }
    }

    #[inline(always)]
    fn start(self, index: u32) -> *mut u32 {
        (self.words).wrapping_add((index as usize).wrapping_mul(self.width))
    }

    /// Starts to bring the first and the last word of a record into the cache. Any index is allowed.
    #[inline(always)]
    fn prefetch(self, index: u32) {
        prefetch(self.start(index));
        prefetch(self.start(index).wrapping_add(self.width - 1));
    }

    /// The records at `indices`, to be fetched bit by bit. Any indices are allowed.
    pub fn upcoming(self, indices: &'a [u32]) -> Upcoming<'a> {
        Upcoming {
            records: self,
            indices,
            fetched: 0,
        }
    }

    /// Fills a lane of `columns`, each `capacity` long, with the first words of the record at each of
    /// `indices`. The columns are whole groups of 4, and have room for whole vectors.
    ///
    /// # Safety
    /// Nothing writes those records meanwhile.
    pub unsafe fn read_columns(
        self,
        indices: &[u32],
        columns: &mut [u32],
        capacity: usize,
        simd: Simd,
    ) {
        assert!(columns.len() <= self.width * capacity && indices.len() <= MOST_AT_ONCE);
        simd.run(ReadColumns {
            records: self,
            indices,
            columns,
            capacity,
        });
    }

    /// Writes a lane of `columns` to the record at each of `indices`, unless there is none. The words
    /// up to the next multiple of 4 become anything. Meanwhile it fetches the records `ahead`.
    ///
    /// # Safety
    /// Nothing else reaches the records at `indices` meanwhile.
    pub unsafe fn write_columns<'c>(
        self,
        indices: &[u32],
        ahead: &[u32],
        columns: impl ExactSizeIterator<Item = &'c [u32]>,
        simd: Simd,
    ) {
        assert!(columns.len().next_multiple_of(4) <= self.width);
        simd.run(WriteColumns {
            records: self,
            indices,
            ahead,
            columns,
        });
    }
}

/// Records that will soon be needed.
pub struct Upcoming<'a> {
    records: Scatter<'a>,
    indices: &'a [u32],
    fetched: usize,
}

impl Upcoming<'_> {
    /// Starts to bring at least the first `count` into the cache.
    #[inline(always)]
    pub fn fetch_up_to(&mut self, count: usize) {
        if self.fetched < count {
            let end = (self.fetched + FETCHED_TOGETHER).max(count);
            let indices = self.indices.get(self.fetched..end).unwrap_or_default();
            indices
                .iter()
                .for_each(|&index| self.records.prefetch(index));
            self.fetched = end;
        }
    }
}

/// The arguments of [`Scatter::read_columns`], which alone makes one.
struct ReadColumns<'a> {
    records: Scatter<'a>,
    indices: &'a [u32],
    columns: &'a mut [u32],
    capacity: usize,
}

impl Task for ReadColumns<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (records, indices, capacity) = (self.records, self.indices, self.capacity);
        let mut starts = [records.words; MOST_AT_ONCE];
        for (start, &index) in starts.iter_mut().zip(indices) {
            assert!((index as usize) < records.count);
            *start = records.start(index);
        }
        // The lanes that fill out the last vector read the first one's record.
        let (first, end) = (starts[0], indices.len().next_multiple_of(V::WIDTH));
        starts[indices.len()..end].fill(first);
        for (group, columns) in self.columns.chunks_exact_mut(4 * capacity).enumerate() {
            for (vector, starts) in starts[..end].chunks_exact(V::WIDTH).enumerate() {
                // SAFETY: the record is there and wide enough, and nothing writes it.
                let fields =
                    V::from_records4(|lane| unsafe { &*starts[lane].add(4 * group).cast() });
                let at = vector * V::WIDTH;
                for (column, field) in fields.into_iter().enumerate() {
                    field.write(&mut columns[column * capacity + at..]);
                }
            }
        }
    }
}

/// The arguments of [`Scatter::write_columns`], which alone makes one.
struct WriteColumns<'a, C> {
    records: Scatter<'a>,
    indices: &'a [u32],
    ahead: &'a [u32],
    /// Each has whole vectors.
    columns: C,
}

impl<'c, C: Iterator<Item = &'c [u32]>> Task for WriteColumns<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(mut self) {
        let (records, count) = (self.records, self.indices.len());
        let (mut ahead, mut word) = (self.ahead.iter(), 0);
        while let Some(a) = self.columns.next() {
            let [b, c, d] = [(); 3].map(|()| self.columns.next().unwrap_or(a));
            let mut fours = [[0; 4]; MAX_WIDTH];
            for at in (0..count).step_by(V::WIDTH) {
                let fields = [
                    V::read(&a[at..]),
                    V::read(&b[at..]),
                    V::read(&c[at..]),
                    V::read(&d[at..]),
                ];
                // SAFETY: there are four words for each lane.
                unsafe { V::store_records4(fields, fours.as_mut_ptr().cast(), 4) };
                (ahead.by_ref().take(V::WIDTH)).for_each(|&index| records.prefetch(index));
                let first = records.words.wrapping_add(word);
                let write = |(&index, four): (&u32, &[u32; 4])| {
                    if (index as usize) < records.count {
                        // SAFETY: the record is there and wide enough, and this thread has it alone.
                        unsafe { *first.add(index as usize * records.width).cast() = *four };
                    }
                };
                // With a known length, the loop is unrolled and `fours` stays in registers.
                match self.indices.get(at..at + V::WIDTH) {
                    Some(whole) => whole.iter().zip(&fours).for_each(write),
                    None => self.indices[at..].iter().zip(&fours).for_each(write),
                }
            }
            word += 4;
        }
    }
}
