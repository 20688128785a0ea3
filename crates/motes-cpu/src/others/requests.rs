//! A batch's records as columns, and the requests that are worked out from them.
#![allow(unsafe_code)]

use std::mem::offset_of;
use std::ops::Range;

use motes_ir::{Region, Request};

use super::candidates::Ball;
use super::clerk::{BATCH, Batch};
use super::errand::Course;
use crate::page::Page;
use crate::scene::Scene;
use crate::vm::Machine;

/// The words of a [`Request`].
const ALLOWANCE: usize = offset_of!(Request, allowance) / 4;
const CELLS: usize = offset_of!(Request, cells) / 4;
const REACH: usize = offset_of!(Request, reach) / 4;
pub const POINT: Range<usize> = offset_of!(Request, point) / 4..REACH;

/// A page with a column for each word of a request, and then for each that is asked.
#[derive(Default)]
pub struct Inbox(Page);

impl Inbox {
    /// The column of a record's first word.
    pub const FIRST_ASKED: usize = Request::WORDS;

    /// The columns for records of which so many words are `asked`.
    pub fn columns(asked: usize) -> usize {
        Self::FIRST_ASKED + asked.next_multiple_of(4)
    }

    /// Takes in the records of `batch`.
    ///
    /// # Safety
    /// Nothing writes those records meanwhile.
    pub unsafe fn fill(&mut self, batch: Batch, scene: Scene, machine: &mut Machine) {
        let (page, columns) = (&mut self.0, Self::columns(batch.errand.asked));
        page.reshape(columns, BATCH);
        page.set_len(batch.lanes.len());
        let asked = &mut page.words_mut()[Self::FIRST_ASKED * BATCH..columns * BATCH];
        // SAFETY: as the caller promises.
        unsafe { (batch.records).read_columns(batch.lanes, asked, BATCH, scene.codes.simd()) };
        if let Course::Query { request, .. } = &batch.errand.course {
            let mut processor = machine.load(request, scene.context.data);
            processor.set_shared_for(batch.slot, scene.shared(batch.slot, 1));
            processor.write(page);
        }
    }

    /// A word of each record.
    pub fn asked(&self, word: usize) -> &[u32] {
        self.0.column(Self::FIRST_ASKED + word)
    }

    /// Those of a query.
    pub fn requests(&self) -> Requests<'_> {
        let columns = self.0.words().as_chunks().0.first_chunk();
        Requests {
            columns: columns.expect("it has been filled"),
            len: self.0.len(),
        }
    }
}

/// How a request differs from the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Nothing,
    /// It is for the same cells.
    Details,
    Cells,
}

#[derive(Clone, Copy)]
pub struct Requests<'a> {
    columns: &'a [[u32; BATCH]; Request::WORDS],
    len: usize,
}

impl Requests<'_> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    fn triple(self, word: usize, index: usize) -> [u32; 3] {
        let columns = self.columns;
        [
            columns[word][index],
            columns[word + 1][index],
            columns[word + 2][index],
        ]
    }

    #[inline(always)]
    pub fn allowance(self, index: usize) -> i32 {
        self.columns[ALLOWANCE][index].cast_signed()
    }

    #[inline(always)]
    pub fn cells(self, index: usize) -> Region {
        bytemuck::must_cast([self.triple(CELLS, index), self.triple(CELLS + 3, index)])
    }

    #[inline(always)]
    pub fn ball(self, index: usize) -> Ball {
        Ball {
            middle: bytemuck::must_cast(self.triple(POINT.start, index)),
            reach: f32::from_bits(self.columns[REACH][index]),
        }
    }

    /// One for each, and then any.
    #[inline(always)]
    pub fn changes(self) -> [Change; BATCH] {
        let mut changes = [Change::Cells; BATCH];
        for (before, change) in changes[1..self.len].iter_mut().enumerate() {
            let (mut cells, mut details) = (0, 0);
            for (word, column) in self.columns.iter().enumerate() {
                let bits = column[before] ^ column[before + 1];
                if (CELLS..POINT.start).contains(&word) {
                    cells |= bits;
                } else {
                    details |= bits;
                }
            }
            *change = match (cells, details) {
                (0, 0) => Change::Nothing,
                (0, _) => Change::Details,
                _ => Change::Cells,
            };
        }
        changes
    }
}
