//! The pass that serves a generator's records.
//!
//! Most instances have a birth or two in a step, so the births of all of them share blocks. Each
//! block is worked out in a page of its own, and the survivors then join their instances.

use std::array;
use std::ops::Range;

use motes_ir::{Context, Generator, Input, Rows};
use motes_simd::prefetch;

use crate::BLOCK;
use crate::crew::Shares;
use crate::lane_set::LaneSet;
use crate::lineage::Lineage;
use crate::others::Answers;
use crate::outbox::deliver;
use crate::page::{LINE, Page, Spares};
use crate::pool::CpuPool;
use crate::scene::Scene;
use crate::sitting::count_up;
use crate::vm::{Processor, Role, Sharing};

/// How many instances' rows are read together: few enough for the first level of cache.
const LITTERS_AT_ONCE: usize = 8;

/// The births of one instance in one block.
#[derive(Clone)]
struct Litter {
    slot: usize,
    lanes: Range<usize>,
    /// Where the first one's record starts in the queue, and its `nth` there.
    record: usize,
    nth: u32,
    id: u32,
    index: usize,
    /// How many particles the emitter has with all of this pass's births.
    among: usize,
    /// Whether each record asks for one birth, as in a stream.
    singles: bool,
}

impl Litter {
    /// Puts `word` in each of its `lanes`. Most litters are one birth.
    #[inline]
    fn fill(&self, word: u32, lanes: &mut [u32]) {
        match &mut lanes[self.lanes.clone()] {
            [lane] => *lane = word,
            lanes => lanes.fill(word),
        }
    }
}

struct Block {
    /// A range of the nursery's litters.
    litters: Range<usize>,
    /// How many births of the pass come before it.
    at: usize,
    page: Page,
    dead: Option<LaneSet>,
}

/// The births of a pass.
#[derive(Default)]
pub struct Nursery {
    litters: Vec<Litter>,
    blocks: Vec<Block>,
}

impl Nursery {
    /// Finds lanes for `count` births, which go on from `litter`, out of the records in `queue`.
    /// If they are to be `apart`, they share no block with another instance's.
    fn admit(
        &mut self,
        mut litter: Litter,
        mut count: usize,
        queue: Queue,
        apart: bool,
        spares: &mut Spares,
    ) {
        loop {
            let last = self.blocks.last();
            if apart || last.is_none_or(|block| block.page.room() == 0) {
                let at = last.map_or(0, |block| block.at + block.page.len());
                self.blocks.push(Block {
                    litters: self.litters.len()..self.litters.len(),
                    at,
                    page: spares.take(if apart { count } else { BLOCK }),
                    dead: None,
                });
            }
            let last = self.blocks.len() - 1;
            let Block { litters, page, .. } = &mut self.blocks[last];
            let taken = count.min(page.room());
            litter.lanes = page.len()..page.len() + taken;
            page.set_len(litter.lanes.end);
            litters.end += 1;
            self.litters.push(litter.clone());

            count -= taken;
            if count == 0 {
                return;
            }
            (litter.record, litter.nth) = queue.walk(&litter, |_, _, _| {});
            litter.id = litter.id.wrapping_add(taken as u32);
            litter.index += taken;
        }
    }
}

/// An instance's records for one generator.
#[derive(Clone, Copy)]
struct Queue<'a> {
    words: &'a [u32],
    record_words: usize,
}

impl Queue<'_> {
    /// How many births it asks for.
    fn births(self) -> u64 {
        let counts = self.words.iter().step_by(self.record_words);
        counts.map(|&count| u64::from(count)).sum()
    }

    /// Gives each of a litter's `lanes` a word of its record.
    #[inline]
    fn fill(self, word: usize, litter: &Litter, lanes: &mut [u32]) {
        if litter.singles {
            let words = &self.words[litter.record + word..];
            for (index, lane) in lanes[litter.lanes.clone()].iter_mut().enumerate() {
                *lane = words[index * self.record_words];
            }
        } else {
            self.walk(litter, |record, served, _| lanes[served].fill(record[word]));
        }
    }

    /// Calls `serve` with each record of a litter, its lanes, and the `nth` of the first of them.
    /// Gives the record and the `nth` of the birth after the litter.
    #[inline]
    fn walk(
        self,
        litter: &Litter,
        mut serve: impl FnMut(&[u32], Range<usize>, u32),
    ) -> (usize, u32) {
        let (mut at, mut nth, mut lane) = (litter.record, litter.nth, litter.lanes.start);
        while lane < litter.lanes.end {
            let record = &self.words[at..][..self.record_words];
            let (left, room) = ((record[0] - nth) as usize, litter.lanes.end - lane);
            serve(record, lane..lane + left.min(room), nth);
            if left > room {
                return (at, nth + room as u32);
            }
            (at, nth, lane) = (at + self.record_words, 0, lane + left);
        }
        (at, nth)
    }
}

/// What the lanes of a pass's births are filled from.
struct Sources<'a> {
    generator: usize,
    scene: Scene<'a>,
}

impl Sources<'_> {
    /// Gives `processor` the inputs for a block of these litters, apart from any answers.
    #[inline]
    fn present(&self, litters: &[Litter], processor: &mut Processor, lineage: &mut Lineage) {
        let (scene, first) = (&self.scene, &litters[0]);
        let definition = &scene.program().generators[self.generator];
        processor.set_shared_for(first.slot, scene.shared(first.slot, first.among));
        if let Some(word) = definition.link
            && processor.reads_ancestors()
        {
            let owners = (litters.iter()).map(|litter| (litter.slot, litter.lanes.clone()));
            let mut links = [0; BLOCK];
            for litter in litters {
                self.queue(litter).fill(word, litter, &mut links);
            }
            lineage.trace(scene, definition.emitter, owners, &links);
            processor.fill_lanes(|input, lanes| {
                if let Input::Ancestor { emitter, column } = input {
                    lineage.fill(scene, emitter, column, lanes);
                }
            });
        }
        for (index, some) in litters.chunks(LITTERS_AT_ONCE).enumerate() {
            let ahead = litters.iter().skip((index + 1) * LITTERS_AT_ONCE);
            for litter in ahead.take(LITTERS_AT_ONCE) {
                prefetch(self.queue(litter).words.as_ptr());
                scene
                    .row(litter.slot)
                    .chunks(LINE)
                    .for_each(|line| prefetch(line.as_ptr()));
            }
            let litter = |index: usize| &some[index.min(some.len() - 1)];
            let rows: [_; LITTERS_AT_ONCE] = array::from_fn(|index| scene.row(litter(index).slot));
            let queues: [_; LITTERS_AT_ONCE] = array::from_fn(|index| self.queue(litter(index)));
            processor.fill_lanes(|input, lanes| self.fill(input, some, &rows, &queues, lanes));
        }
    }

    #[inline]
    fn queue(&self, litter: &Litter) -> Queue<'_> {
        Queue {
            words: &self.scene.instances[litter.slot].queues[self.generator],
            record_words: self.scene.program().generators[self.generator].record_words,
        }
    }

    /// `rows` and `queues` start with those of the `litters`.
    fn fill(
        &self,
        input: Input,
        litters: &[Litter],
        rows: &[&[u32]],
        queues: &[Queue],
        lanes: &mut [u32],
    ) {
        let litters = litters.iter();
        match input {
            Input::Ancestor { .. } | Input::Symbol(_) => {}
            Input::Uniform(word) => litters
                .zip(rows)
                .for_each(|(litter, row)| litter.fill(row[word], lanes)),
            Input::Field(word) => litters
                .zip(queues)
                .for_each(|(litter, queue)| queue.fill(word, litter, lanes)),
            Input::Nth => {
                for (litter, queue) in litters.zip(queues) {
                    if litter.singles {
                        litter.fill(0, lanes);
                    } else {
                        queue.walk(litter, |_, served, nth| count_up(&mut lanes[served], nth));
                    }
                }
            }
            Input::Id => {
                litters.for_each(|litter| count_up(&mut lanes[litter.lanes.clone()], litter.id))
            }
            Input::Index => litters
                .for_each(|litter| count_up(&mut lanes[litter.lanes.clone()], litter.index as u32)),
            _ => litters.for_each(|litter| {
                litter.fill(self.scene.shared(litter.slot, litter.among)(input), lanes)
            }),
        }
    }
}

impl CpuPool {
    pub(crate) fn spawn(&mut self, generator: usize, rows: &Rows, context: &Context) {
        let waits = |&slot: &usize| !self.instances[slot].queues[generator].is_empty();
        if !context.slots.iter().any(waits) {
            return;
        }
        let id = self.program.generators[generator].birth;
        let emitter = self.program.generators[generator].emitter;
        if self.codes.reads_others(id) {
            let routine =
                (self.codes).for_particles(id, emitter, Role::Writes, Sharing::OneInstance);
            let scene = Scene::new(&self.codes, &self.instances, rows, context);
            let slots = context.slots.iter().copied().filter(waits);
            self.lookout.refresh(routine, scene, slots, &mut self.crew);
        }
        let births = self.admit_births(generator, rows, context);
        self.bear(generator, births, rows, context);
        self.settle_births(emitter);
    }

    /// Runs the kernel on the nursery's blocks.
    fn bear(&mut self, generator: usize, births: usize, rows: &Rows, context: &Context) {
        let Generator { birth, emitter, .. } = self.program.generators[generator];
        let kernel = &self.program[birth];
        let routine = |sharing| (self.codes).for_particles(birth, emitter, Role::Writes, sharing);
        let Nursery { litters, blocks } = &mut self.nursery;
        let litters_of = |block: &Block| &litters[block.litters.clone()];
        let mut scene = Scene::new(&self.codes, &self.instances, rows, context);
        let mut answers = Answers::default();
        if self.codes.reads_others(birth) {
            let (routine, blocks) = (routine(Sharing::OneInstance), &*blocks);
            let sizes = (blocks.iter()).map(|block| (litters_of(block)[0].slot, block.page.len()));
            self.lookout.run_errands(
                routine,
                scene,
                sizes,
                &mut self.crew,
                &|scene, index, processor, lineage| {
                    Sources { generator, scene }.present(
                        litters_of(&blocks[index]),
                        processor,
                        lineage,
                    );
                    Some(&blocks[index].page)
                },
            );
            (scene, answers) = self.lookout.findings(routine, scene);
        }

        let sources = Sources { generator, scene };
        let shares = Shares::new(
            blocks.len(),
            births.saturating_mul(kernel.graph.size()),
            context.jobs,
        );
        let parts = blocks.chunks_mut(shares.blocks);
        let outboxes = self
            .crew
            .run(shares, context.jobs, parts, |part, worker, outbox| {
                for block in part {
                    let litters = litters_of(block);
                    let code = &routine(match litters.len() {
                        1 => Sharing::OneInstance,
                        _ => Sharing::Mixed,
                    })
                    .code;
                    let mut processor = worker.machine.load(code, context.data);
                    sources.present(litters, &mut processor, &mut worker.lineage);
                    answers.present(litters[0].slot, block.at, block.page.len(), &mut processor);
                    let results = processor.write(&mut block.page);
                    outbox.collect(kernel, &results, |lane| {
                        litters[litters.partition_point(|litter| litter.lanes.end <= lane)].slot
                    });
                    block.dead = results.removed();
                    if let Some(dead) = block.dead {
                        block.page.remove(dead, code.simd());
                    }
                }
            });
        // An emitter that is its own source has new records for these queues.
        for &slot in context.slots {
            self.instances[slot].queues[generator].clear();
        }
        deliver(outboxes, kernel, &mut self.instances);
    }

    /// Gives ids and lanes to the births that there is room for, and returns how many they are.
    fn admit_births(&mut self, generator: usize, rows: &Rows, context: &Context) -> usize {
        let definition = &self.program.generators[generator];
        let (emitter, mut births) = (definition.emitter, 0);
        let apart = self.codes.reads_others(definition.birth);
        for &slot in context.slots {
            let instance = &mut self.instances[slot];
            if instance.queues[generator].is_empty() {
                continue;
            }
            let queue = Queue {
                words: &instance.queues[generator],
                record_words: definition.record_words,
            };
            let (asked, in_instance) = (queue.births(), instance.stored());
            let tally = &mut instance.emitters[emitter].tally;
            let capacity = rows.row(slot)[self.program.emitters[emitter].capacity];
            let stored = [tally.stored, in_instance, self.stored + births];
            let (count, overrun) = context.budget.admit(asked, capacity, stored);
            instance.overruns += u64::from(overrun);
            if count > 0 {
                let litter = Litter {
                    slot,
                    lanes: 0..0,
                    record: 0,
                    nth: 0,
                    id: tally.born as u32,
                    index: tally.living(),
                    among: tally.stored + count,
                    singles: asked == (queue.words.len() / queue.record_words) as u64,
                };
                (self.nursery).admit(litter, count, queue, apart, &mut self.spares[emitter]);
            }
            births += count;
            tally.born += count as u64;
            tally.dropped = tally.dropped.saturating_add(asked - count as u64);
        }
        births
    }

    /// Moves the survivors from the nursery to their instances.
    fn settle_births(&mut self, emitter: usize) {
        let spares = &mut self.spares[emitter];
        for Block {
            litters,
            page,
            dead,
            ..
        } in self.nursery.blocks.drain(..)
        {
            self.stored += page.len();
            let litters = &self.nursery.litters[litters];
            if let ([litter], BLOCK) = (litters, page.len()) {
                self.instances[litter.slot].emitters[emitter].push(page, spares);
                continue;
            }
            let moved = |lane| lane - dead.map_or(0, |dead| dead.below(lane).len());
            for (index, Litter { slot, lanes, .. }) in litters.iter().enumerate() {
                if let Some(later) = litters.get(index + LITTERS_AT_ONCE) {
                    let pages = self.instances[later.slot].emitters[emitter].pages();
                    pages.last().inspect(|last| last.prefetch_end());
                }
                let survivors = moved(lanes.start)..moved(lanes.end);
                self.instances[*slot].emitters[emitter].append(&page, survivors, spares);
            }
            spares.give(page);
        }
        let definition = &self.program.emitters[emitter];
        for litters in self.nursery.litters.chunk_by(|a, b| a.slot == b.slot) {
            self.instances[litters[0].slot].emitters[emitter].count_retired(definition);
        }
        self.nursery.litters.clear();
    }
}
