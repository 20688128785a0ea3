//! Gives a kernel its inputs for a block of one instance's particles.

use std::ops::Range;

use motes_ir::{FALSE, Input};

use crate::lineage::Lineage;
use crate::page::Page;
use crate::scene::Scene;
use crate::vm::{Processor, Reach};
use crate::{BLOCK, GROUP};

/// A block of lanes: a page's particles, or some of the copies of them.
#[derive(Clone)]
pub struct Sitting {
    pub slot: usize,
    /// The index of the page in the instance.
    pub page: usize,
    /// How many living particles the pages before it have.
    pub first: usize,
    /// How many particles the instance has.
    pub among: usize,
    /// Which of the page's copies, counted particle by particle.
    pub lanes: Range<usize>,
    /// How many lanes of the pass come before it.
    pub at: usize,
}

impl Sitting {
    /// How many blocks ahead of this one to fetch: enough to cover the wait for memory.
    #[inline]
    pub fn lookahead(&self) -> usize {
        if self.lanes.len() > 4 * GROUP { 1 } else { 3 }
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
    pub scene: Scene<'a>,
    pub emitter: usize,
    pub copies: usize,
}

impl<'a> Tour<'a> {
    /// Makes `sittings` the blocks of these instances, and returns how many lanes they have.
    pub fn seat(&self, slots: &[usize], sittings: &mut Vec<Sitting>) -> usize {
        sittings.clear();
        let (alive, mut at) = (self.alive_column(), 0);
        for &slot in slots {
            let (particles, mut first) = (&self.scene.instances[slot].emitters[self.emitter], 0);
            for (index, page) in particles.pages().iter().enumerate() {
                let (mut start, end) = (0, page.len() * self.copies);
                while start < end {
                    let lanes = start..end.min(start + BLOCK);
                    sittings.push(Sitting {
                        slot,
                        page: index,
                        first,
                        among: particles.tally.stored,
                        lanes,
                        at: at + start,
                    });
                    start += BLOCK;
                }
                (first, at) = (first + page.living(alive), at + end);
            }
        }
        at
    }

    #[inline]
    pub fn page(&self, sitting: &Sitting) -> &'a Page {
        &self.scene.instances[sitting.slot].emitters[self.emitter].pages()[sitting.page]
    }

    /// The column that flags the living, if the dead are kept.
    #[inline]
    pub fn alive_column(&self) -> Option<usize> {
        Some(self.scene.program().emitters[self.emitter].parent?.alive)
    }

    /// Gives `processor` the inputs for `sitting`, which is of `page`, apart from any answers.
    #[inline]
    pub fn present(
        &self,
        sitting: &Sitting,
        page: &Page,
        processor: &mut Processor,
        lineage: &mut Lineage,
    ) {
        let scene = &self.scene;
        processor.set_shared_for(
            sitting.slot,
            scene.shared(sitting.slot, sitting.among * self.copies),
        );
        if let Some(link) = scene.program().emitters[self.emitter].link
            && processor.reads_ancestors()
        {
            let owners = [(sitting.slot, 0..sitting.lanes.len())].into_iter();
            let links = page.column(link.column);
            if self.copies == 1 {
                lineage.trace(scene, self.emitter, owners, links);
            } else {
                let mut spread = [0; BLOCK];
                self.fill_column(sitting, links, &mut spread);
                lineage.trace(scene, self.emitter, owners, &spread);
            }
        }
        processor.fill_lanes(|input, lanes| match input {
            Input::Ancestor { emitter, column } => lineage.fill(scene, emitter, column, lanes),
            Input::Index => self.fill_indices(sitting, page, lanes),
            Input::Copy => {
                sitting.for_each_particle(self.copies, lanes, |_, copy, own| {
                    count_up(own, copy as u32)
                });
            }
            // The code for copies takes each column as a field.
            Input::Field(column) => self.fill_column(sitting, page.column(column), lanes),
            Input::Symbol(_) => {}
            _ => unreachable!("this kernel is not given {input:?}"),
        });
    }

    /// Says which page will soon follow the one that is about to run, so that it can be fetched meanwhile.
    #[inline]
    pub fn expect(&self, sitting: &Sitting, next: &Page, processor: &mut Processor) {
        processor.expect(next, Reach::Busy);
        if sitting.page == 0 {
            processor.expect_row(self.scene.row(sitting.slot));
        }
        if let Some(link) = self.scene.program().emitters[self.emitter].link
            && processor.reads_ancestors()
        {
            next.prefetch(link.column);
        }
    }

    fn fill_indices(&self, sitting: &Sitting, page: &Page, lanes: &mut [u32]) {
        let mut next = sitting.first as u32;
        match self.alive_column() {
            None if self.copies == 1 => count_up(lanes, next),
            None => sitting.spread(self.copies, lanes, |particle| next + particle as u32),
            Some(alive) => {
                let mut indices = [0; BLOCK];
                for (index, &flag) in indices.iter_mut().zip(page.column(alive)) {
                    (*index, next) = (next, next + u32::from(flag != FALSE));
                }
                self.fill_column(sitting, &indices, lanes);
            }
        }
    }

    fn fill_column(&self, sitting: &Sitting, column: &[u32], lanes: &mut [u32]) {
        match self.copies {
            1 => lanes[..column.len()].copy_from_slice(column),
            copies => sitting.spread(copies, lanes, |particle| column[particle]),
        }
    }
}

#[inline]
pub fn count_up(lanes: &mut [u32], first: u32) {
    for (lane, word) in lanes.iter_mut().enumerate() {
        *word = first.wrapping_add(lane as u32);
    }
}
