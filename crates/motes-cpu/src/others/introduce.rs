//! Gives each lane of a page of turns the fields of the particle that it meets next.
#![allow(unsafe_code)]

use std::ops::Range;

use motes_simd::{Lanes, MAX_WIDTH, Simd, Task};

use super::turn::START;
use crate::page::Page;

/// Fills `columns`, which are whole groups of 4, with a record for each lane.
///
/// # Safety
/// `finds` is not empty, and has a word at each lane's [`START`]. Each of its words is where a record
/// that is as wide as `columns` starts in `records`, in pairs of words.
pub unsafe fn introduce(
    page: &mut Page,
    finds: &[u32],
    records: &[u32],
    columns: Range<usize>,
    simd: Simd,
) {
    assert!(columns.end <= page.columns() && columns.len().is_multiple_of(4));
    // The lanes that fill out the last vector take the first find.
    let (first, len) = (START * page.capacity(), page.len());
    page.words_mut()[first + len..first + len.next_multiple_of(MAX_WIDTH)].fill(0);
    simd.run(Introduce {
        page,
        finds,
        records,
        columns,
    });
}

/// The arguments of [`introduce`], which alone makes one.
struct Introduce<'a> {
    page: &'a mut Page,
    finds: &'a [u32],
    records: &'a [u32],
    columns: Range<usize>,
}

impl Task for Introduce<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (capacity, len) = (self.page.capacity(), self.page.len());
        let words = self.page.words_mut().as_mut_ptr();
        for lane in (0..len).step_by(V::WIDTH) {
            // SAFETY: a page's columns are whole vectors. `introduce` has checked the columns, and its
            // caller the starts and the finds.
            unsafe {
                let starts = words.add(START * capacity + lane);
                let mut finds = [0; MAX_WIDTH];
                for (k, find) in finds[..V::WIDTH].iter_mut().enumerate() {
                    *find = *self.finds.get_unchecked(*starts.add(k) as usize) as usize;
                }
                let mut to = words.add(self.columns.start * capacity + lane);
                for group in 0..self.columns.len() / 4 {
                    let from = self.records.as_ptr().add(4 * group);
                    for field in V::from_records4(|k| &*from.add(2 * finds[k]).cast()) {
                        field.store(to);
                        to = to.wrapping_add(capacity);
                    }
                }
            }
        }
    }
}
