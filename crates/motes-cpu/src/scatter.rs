//! Records at scattered places, which several threads read and write.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use motes_simd::{Lanes, MAX_WIDTH, Simd, Task, prefetch};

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
    pub fn prefetch(self, index: u32) {
        prefetch(self.start(index));
        prefetch(self.start(index).wrapping_add(self.width - 1));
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
        let (records, mut ahead, mut word) = (self.records, self.ahead.iter(), 0);
        while let Some(a) = self.columns.next() {
            let [b, c, d] = [(); 3].map(|()| self.columns.next().unwrap_or(a));
            for (vector, indices) in self.indices.chunks(V::WIDTH).enumerate() {
                let at = vector * V::WIDTH;
                let fields = [
                    V::read(&a[at..]),
                    V::read(&b[at..]),
                    V::read(&c[at..]),
                    V::read(&d[at..]),
                ];
                let mut fours = [[0; 4]; MAX_WIDTH];
                // SAFETY: there are four words for each lane.
                unsafe { V::store_records4(fields, fours.as_mut_ptr().cast(), 4) };
                for (&index, four) in indices.iter().zip(&fours) {
                    if let Some(&index) = ahead.next() {
                        records.prefetch(index);
                    }
                    if (index as usize) < records.count {
                        // SAFETY: the record is there and wide enough, and this thread has it alone.
                        unsafe { *records.start(index).add(word).cast() = *four };
                    }
                }
            }
            word += 4;
        }
    }
}
