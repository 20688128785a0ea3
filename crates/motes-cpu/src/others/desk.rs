//! Takes each particle's request, puts the requests in order, and holds the answers.
#![allow(unsafe_code)]

use std::ops::Range;

use motes_ir::Region;
use motes_simd::{Lanes, Task};

use super::clerk::{BATCH, Batch};
use super::errand::{Course, Errand, Routine, Symbol};
use super::tables::Others;
use super::{RECORD_WORK, bytes_of};
use crate::PREFETCH_FROM;
use crate::crew::{Crew, Shares};
use crate::lineage::Lineage;
use crate::page::{Aligned, Page};
use crate::records::WriteRecords;
use crate::scatter::Scatter;
use crate::scene::Scene;
use crate::sitting::count_up;
use crate::sort::Sorter;
use crate::vm::Processor;

/// A guess at the turns that a particle takes in an errand.
const USUAL_TURNS: usize = 32;

/// How many requests are looked at, to guess whether all are in order. A wrong guess only costs time.
const SAMPLE: usize = 64;

/// Gives a processor the inputs of the block at an index, and gives its page, unless that is bare.
pub type Present<'f, 'p> =
    &'f (dyn Fn(Scene, usize, &mut Processor, &mut Lineage) -> Option<&'p Page> + Sync);

/// Some lanes of a pass that are all one instance's.
struct Span {
    slot: usize,
    lanes: Range<usize>,
}

#[derive(Default)]
pub struct Desk {
    /// For each errand, a record for each lane of the pass.
    records: Vec<Aligned>,
    blocks: Vec<Span>,
    /// The lanes in the order in which they are served, and ranges of that.
    order: Vec<u32>,
    batches: Vec<Span>,
    /// For some of an instance's lanes, the [`locality`] of each.
    keys: Vec<u32>,
    sorter: Sorter,
}

/// What a routine reads of other particles, once its errands have run. The default is nothing.
#[derive(Clone, Copy, Default)]
pub struct Answers<'a> {
    others: Option<&'a [Others]>,
    errands: &'a [Errand],
    records: &'a [Aligned],
}

impl<'a> Answers<'a> {
    /// Gives `processor` those for a block of `count` lanes from `at` on, in the instance at `slot`.
    #[inline]
    pub fn present(&self, slot: usize, at: usize, count: usize, processor: &mut Processor<'a>) {
        let Some(others) = self.others else { return };
        processor.show_others(&others[slot].words);
        self.fill(at, count, processor);
    }

    /// The same, for the results of errands alone.
    pub(super) fn fill(&self, at: usize, count: usize, processor: &mut Processor) {
        processor.fill_lanes(|input, lanes| {
            if let Some(Symbol { errand, word }) = Symbol::of(input) {
                let Errand { ref ask, width, .. } = self.errands[errand];
                ask.simd().run(ReadWord {
                    records: &self.records[errand][at * width..][..count * width],
                    width,
                    word,
                    to: lanes,
                });
            }
        });
    }
}

/// Copies one word of each record to a column.
struct ReadWord<'a> {
    records: &'a [u32],
    /// A multiple of 4.
    width: usize,
    word: usize,
    to: &'a mut [u32],
}

impl Task for ReadWord<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { width, to, .. } = self;
        let (mut words, mut lane) = (&self.records[self.word..], 0);
        while words.len() >= V::WIDTH * width {
            let first = words.as_ptr();
            // SAFETY: there are `width` words from each lane's on, which is at least 4.
            let [word, ..] = V::from_records4(|lane| unsafe { &*first.add(lane * width).cast() });
            word.write(&mut to[lane..]);
            (words, lane) = (&words[V::WIDTH * width..], lane + V::WIDTH);
        }
        (to[lane..].iter_mut().zip(words.chunks(width))).for_each(|(to, words)| *to = words[0]);
    }
}

impl Desk {
    pub fn bytes(&self) -> usize {
        let records = self.records.iter().map(|records| size_of_val(&**records));
        records.sum::<usize>() + bytes_of(&self.order) + bytes_of(&self.keys) + self.sorter.bytes()
    }

    pub fn answers<'a>(&'a self, routine: &'a Routine, scene: Scene<'a>) -> Answers<'a> {
        Answers {
            others: routine.needs.is_some().then_some(scene.others),
            errands: &routine.errands,
            records: &self.records,
        }
    }

    /// Runs the errands of `routine` for some blocks, each given by its slot and its length.
    pub fn run(
        &mut self,
        routine: &Routine,
        scene: Scene,
        blocks: impl Iterator<Item = (usize, usize)>,
        crew: &mut Crew,
        present: Present,
    ) {
        let errands = &routine.errands;
        if errands.is_empty() {
            return;
        }
        let mut lanes = 0;
        self.blocks.clear();
        for (slot, count) in blocks {
            self.blocks.push(Span {
                slot,
                lanes: lanes..lanes + count,
            });
            lanes += count;
        }
        (self.records).resize_with(self.records.len().max(errands.len()), Aligned::default);
        for (index, errand) in errands.iter().enumerate() {
            self.records[index].grow_to(lanes * errand.width);
            self.ask(&errands[..=index], lanes, scene, crew, present);
            self.line_up(index, errand, lanes, scene, crew);
            self.serve(index, errand, scene, crew);
        }
    }

    /// Fills the records of the last of `errands`, which may read the answers to those before.
    fn ask(
        &mut self,
        errands: &[Errand],
        lanes: usize,
        scene: Scene,
        crew: &mut Crew,
        present: Present,
    ) {
        let (earlier, own) = self.records.split_at_mut(errands.len() - 1);
        let answers = Answers {
            others: Some(scene.others),
            errands,
            records: earlier,
        };
        let (Errand { ask, width, .. }, context) = (&errands[earlier.len()], scene.context);
        let shares = Shares::new(
            self.blocks.len(),
            lanes.saturating_mul(ask.cost()),
            context.jobs,
        );
        let mut room = &mut own[0][..];
        let parts = self
            .blocks
            .chunks(shares.blocks)
            .enumerate()
            .map(|(part, blocks)| {
                let lanes: usize = blocks.iter().map(|block| block.lanes.len()).sum();
                (
                    part * shares.blocks,
                    blocks,
                    room.split_off_mut(..lanes * width).unwrap_or_default(),
                )
            });
        crew.run(
            shares,
            context.jobs,
            parts,
            |(first, blocks, room), worker, _| {
                let mut processor = worker.machine.load(ask, context.data);
                for (index, Span { slot, lanes }) in (first..).zip(blocks) {
                    let page = present(scene, index, &mut processor, &mut worker.lineage);
                    answers.present(*slot, lanes.start, lanes.len(), &mut processor);
                    let bare = Page::bare(lanes.len());
                    ask.simd().run(WriteRecords {
                        results: &processor.read(page.unwrap_or(&bare)),
                        first: 0,
                        width: *width,
                        to: &mut room[(lanes.start - blocks[0].lanes.start) * width..],
                    });
                }
            },
        );
    }

    /// Puts each instance's lanes in the order of the cells that they ask for, and cuts that into batches.
    fn line_up(
        &mut self,
        index: usize,
        errand: &Errand,
        lanes: usize,
        scene: Scene,
        crew: &mut Crew,
    ) {
        self.order.clear();
        self.order.extend(0..lanes as u32);
        self.batches.clear();
        for blocks in self.blocks.chunk_by(|a, b| a.slot == b.slot) {
            let (slot, own) = (
                blocks[0].slot,
                blocks[0].lanes.start..blocks[blocks.len() - 1].lanes.end,
            );
            if let Course::Query { form, .. } = &errand.course {
                let (cells, first) = (&scene.others[slot].grids[form.grid].1, own.start as u32);
                let (order, keys) = (&mut self.order[own.clone()], &mut self.keys);
                let records = Scatter::new(&mut self.records[index], errand.width);
                let mut locate = |lanes: &[u32], keys: &mut Vec<u32>| {
                    let lanes = Batch {
                        errand,
                        slot,
                        lanes,
                        next: &[],
                        records,
                    };
                    // SAFETY: the records are borrowed, and nothing here writes them.
                    unsafe { locate(lanes, cells.bounds, keys, scene, crew) };
                };
                // A grid's own particles mostly ask about where they are, and it has sorted those.
                let mut is_sorted = false;
                if cells.places.len() == own.len() && cells.order.len() == own.len() {
                    (order.iter_mut().zip(&cells.order))
                        .for_each(|(lane, index)| *lane = first + index);
                    is_sorted = own.len() <= SAMPLE || {
                        locate(&order[(own.len() - SAMPLE) / 2..][..SAMPLE], keys);
                        keys.is_sorted()
                    };
                }
                if !is_sorted {
                    count_up(order, first);
                    locate(order, keys);
                    (self.sorter).sort(order, scene.context.jobs, |lane| keys[lane - own.start]);
                }
            }
            let starts = own.clone().step_by(BATCH);
            (self.batches).extend(starts.map(|start| Span {
                slot,
                lanes: start..own.end.min(start + BATCH),
            }));
        }
    }

    fn serve(&mut self, index: usize, errand: &Errand, scene: Scene, crew: &mut Crew) {
        let records = Scatter::new(&mut self.records[index], errand.width);
        let work = self
            .order
            .len()
            .saturating_mul(USUAL_TURNS * errand.turns.cost());
        let shares = Shares::new(self.batches.len(), work, scene.context.jobs);
        crew.run(
            shares,
            scene.context.jobs,
            self.batches.chunks(shares.blocks),
            |batches, worker, _| {
                for Span { slot, lanes } in batches {
                    let next = match self.order.len() {
                        ..PREFETCH_FROM => &[],
                        _ => &self.order[lanes.end..],
                    };
                    let batch = Batch {
                        errand,
                        slot: *slot,
                        lanes: &self.order[lanes.clone()],
                        next,
                        records,
                    };
                    // SAFETY: the order has each lane once, and no two batches overlap.
                    unsafe { worker.clerk.serve(batch, scene, &mut worker.machine) };
                }
            },
        );
    }
}

/// Makes `keys` the [`locality`] of each lane of `all`, which may be more than a batch.
///
/// # Safety
/// Nothing writes their records meanwhile.
unsafe fn locate(all: Batch, bounds: Region, keys: &mut Vec<u32>, scene: Scene, crew: &mut Crew) {
    let (count, jobs, key) = (all.lanes.len(), scene.context.jobs, locality(bounds));
    keys.resize(count, 0);
    let shares = Shares::new(count, count * RECORD_WORK, jobs);
    let parts = (all.lanes.chunks(shares.blocks)).zip(keys.chunks_mut(shares.blocks));
    crew.run(shares, jobs, parts, |(lanes, keys), worker, _| {
        for (lanes, keys) in lanes.chunks(BATCH).zip(keys.chunks_mut(BATCH)) {
            let batch = Batch { lanes, ..all };
            // SAFETY: as the caller promises.
            unsafe { (worker.clerk).locate(batch, scene, &mut worker.machine, &key, keys) };
        }
    });
}

/// Gives the lowest cell of a request a key by which its like come with it, and those near it soon
/// after. No result depends on that, so a vast grid wraps round.
fn locality(bounds: Region) -> impl Fn([i32; 3]) -> u32 {
    const SIDE: u32 = 1 << 10;
    // A request from a cell at the edge starts outside the bounds.
    let least = bounds.low.map(|low| low.saturating_sub(1));
    let [columns, rows, layers] = bounds
        .extent()
        .map(|cells| (cells + 1).min(SIDE.into()) as u32);
    move |low| {
        let along = |axis: usize, most: u32| {
            (low[axis].max(least[axis]).abs_diff(least[axis]) % SIDE).min(most)
        };
        (along(2, layers) * rows + along(1, rows)) * columns + along(0, columns)
    }
}
