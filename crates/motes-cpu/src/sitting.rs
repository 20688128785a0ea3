//! Gives a kernel its inputs for a block of one instance's particles.

use std::ops::Range;

use motes_ir::{Context, Input, Program};

use crate::BLOCK;
use crate::instance::{Instance, Particles};
use crate::lineage::{Kin, Lineage};
use crate::page::Page;
use crate::vm::Processor;

/// A block of lanes: a page's particles, or some of the copies of them.
#[derive(Clone)]
pub struct Sitting {
    pub slot: usize,
    /// The index of the page in the instance, and of its first particle.
    pub page: usize,
    pub first: usize,
    /// How many particles the instance has.
    pub among: usize,
    /// Which of the page's copies, counted particle by particle.
    pub lanes: Range<usize>,
}

impl Sitting {
    /// Calls `take` with the blocks for `copies` of each of an instance's `particles`.
    #[inline]
    pub fn each(slot: usize, particles: &Particles, copies: usize, mut take: impl FnMut(Self)) {
        for (index, (first, page)) in particles.pages().enumerate() {
            let (mut start, end) = (0, page.len() * copies);
            while start < end {
                take(Self {
                    slot,
                    page: index,
                    first,
                    among: particles.tally.stored,
                    lanes: start..end.min(start + BLOCK),
                });
                start += BLOCK;
            }
        }
    }

    /// Gives each lane the word of its particle.
    fn spread(&self, copies: usize, lanes: &mut [u32], word: impl Fn(usize) -> u32) {
        self.for_each_particle(copies, lanes, |particle, _, own| own.fill(word(particle)));
    }

    /// Calls `fill` with each particle's place in the page, its first copy here, and its lanes.
    fn for_each_particle(
        &self,
        copies: usize,
        lanes: &mut [u32],
        fill: impl Fn(usize, usize, &mut [u32]),
    ) {
        let (first, skipped) = (self.lanes.start / copies, self.lanes.start % copies);
        let lanes = &mut lanes[..self.lanes.len()];
        let (head, rest) = lanes.split_at_mut(lanes.len().min(copies - skipped));
        fill(first, skipped, head);
        (rest.chunks_mut(copies).zip(first + 1..))
            .for_each(|(own, particle)| fill(particle, 0, own));
    }
}

/// What the blocks of one pass over an emitter have in common.
#[derive(Clone, Copy)]
pub struct Tour<'a> {
    pub program: &'a Program,
    pub instances: &'a [Instance],
    pub emitter: usize,
    pub copies: usize,
    pub context: &'a Context<'a>,
}

impl Tour<'_> {
    /// Gives `processor` the inputs for `sitting`, which is of `page`. `row` is its instance's.
    #[inline]
    pub fn present(
        &self,
        sitting: &Sitting,
        page: &Page,
        row: &[u32],
        processor: &mut Processor,
        lineage: &mut Lineage,
    ) {
        processor.set_shared_for(sitting.slot, |input| {
            shared_word(input, row, sitting.among * self.copies, self.context)
        });
        let kin = Kin {
            program: self.program,
            instances: self.instances,
            simd: processor.simd(),
        };
        if let Some(link) = self.program.emitters[self.emitter].link
            && processor.reads_ancestors()
        {
            let owners = [(sitting.slot, 0..sitting.lanes.len())].into_iter();
            let links = page.column(link.column);
            if self.copies == 1 {
                lineage.trace(kin, self.emitter, owners, links);
            } else {
                let mut spread = [0; BLOCK];
                self.fill_column(sitting, links, &mut spread);
                lineage.trace(kin, self.emitter, owners, &spread);
            }
        }
        processor.fill_lanes(|input, lanes| match input {
            Input::Ancestor { emitter, column } => lineage.fill(kin, emitter, column, lanes),
            Input::Index if self.copies == 1 => count_up(lanes, sitting.first as u32),
            Input::Index => sitting.spread(self.copies, lanes, |particle| {
                (sitting.first + particle) as u32
            }),
            Input::Copy => {
                sitting.for_each_particle(self.copies, lanes, |_, copy, own| {
                    count_up(own, copy as u32)
                });
            }
            // The code for copies takes each column as a field.
            Input::Field(column) => self.fill_column(sitting, page.column(column), lanes),
            _ => unreachable!("this kernel is not given {input:?}"),
        });
    }

    /// Says which page comes after the one that is about to run, so that it can be fetched meanwhile.
    #[inline]
    pub fn expect(&self, next: Option<&Page>, processor: &mut Processor) {
        processor.expect(next);
        if let (Some(next), Some(link)) = (next, self.program.emitters[self.emitter].link)
            && processor.reads_ancestors()
        {
            next.prefetch(link.column);
        }
    }

    fn fill_column(&self, sitting: &Sitting, column: &[u32], lanes: &mut [u32]) {
        match self.copies {
            1 => lanes[..column.len()].copy_from_slice(column),
            copies => sitting.spread(copies, lanes, |particle| column[particle]),
        }
    }
}

/// An input that is the same for all of an instance's `count` particles.
#[inline]
pub fn shared_word(input: Input, row: &[u32], count: usize, context: &Context) -> u32 {
    match input {
        Input::Uniform(word) => row[word],
        Input::TurnLimit => context.budget.turn_limit(count),
        _ => unreachable!("this kernel is not given {input:?}"),
    }
}

#[inline]
pub fn count_up(lanes: &mut [u32], first: u32) {
    for (lane, word) in lanes.iter_mut().enumerate() {
        *word = first.wrapping_add(lane as u32);
    }
}
