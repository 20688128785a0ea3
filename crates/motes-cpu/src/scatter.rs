//! Writing to scattered places from several threads.
#![allow(unsafe_code)]

use std::ptr;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// Words that threads share for a while. Each keeps to its own, and the end of their jobs orders all.
#[derive(Clone, Copy)]
pub struct Scatter<'a>(&'a [AtomicU32]);

impl<'a> Scatter<'a> {
    pub fn new(words: &'a mut [u32]) -> Self {
        const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
        // SAFETY: the two types have one layout, and nothing else can reach the words meanwhile.
        Self(unsafe { &*(ptr::from_mut(words) as *const [AtomicU32]) })
    }

    /// The record at `index`, of those that have `width` words each.
    #[inline]
    pub fn record(self, index: usize, width: usize) -> Self {
        Self(&self.0[index * width..][..width])
    }

    /// Copies its first words.
    #[inline]
    pub fn read_fours(self, to: &mut [[u32; 4]]) {
        for (to, from) in to.iter_mut().zip(self.0.as_chunks::<4>().0) {
            *to = from.each_ref().map(|word| word.load(Relaxed));
        }
    }

    /// Overwrites its first words.
    #[inline]
    pub fn write(self, words: impl IntoIterator<Item = u32>) {
        (self.0.iter().zip(words)).for_each(|(to, word)| to.store(word, Relaxed));
    }

    /// Writes one of `words` into a `field` of each record in `indices`, unless there is no such record.
    #[inline]
    pub fn write_field(
        self,
        width: usize,
        field: usize,
        indices: &[u32],
        words: impl Iterator<Item = u32>,
    ) {
        let fields = self.0.get(field..).unwrap_or_default();
        for (&index, word) in indices.iter().zip(words) {
            let at = usize::try_from(u64::from(index) * width as u64).ok();
            at.and_then(|at| fields.get(at))
                .inspect(|to| to.store(word, Relaxed));
        }
    }

    /// Starts to bring its first and its last word into the cache.
    #[inline]
    pub fn prefetch(self) {
        let ends = self.0.as_ptr_range();
        motes_simd::prefetch(ends.start.cast());
        motes_simd::prefetch(ends.end.wrapping_sub(1).cast());
    }
}
