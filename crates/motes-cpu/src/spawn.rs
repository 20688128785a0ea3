//! The pass that serves a generator's records.
//!
//! Most instances have a birth or two in a step, so the births of all of them share blocks. Each
//! block is worked out in a page of its own, and the survivors then join their instances.

use std::ops::Range;

use motes_ir::{Context, Input, Rows};

use crate::BLOCK;
use crate::crew::Shares;
use crate::instance::Instance;
use crate::lane_set::LaneSet;
use crate::lineage::Kin;
use crate::outbox::deliver;
use crate::page::{Page, Spares};
use crate::pool::CpuPool;
use crate::sitting::{count_up, shared_word};
use crate::vm::{Role, Sharing};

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

struct Block {
    /// A range of the nursery's litters.
    litters: Range<usize>,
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
    fn admit(&mut self, mut litter: Litter, mut count: usize, queue: Queue, spares: &mut Spares) {
        loop {
            if self
                .blocks
                .last()
                .is_none_or(|block| block.page.room() == 0)
            {
                self.blocks.push(Block {
                    litters: self.litters.len()..self.litters.len(),
                    page: spares.take(BLOCK),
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
    record_words: usize,
    instances: &'a [Instance],
    rows: &'a Rows,
    context: &'a Context<'a>,
}

impl Sources<'_> {
    fn shared_word(&self, input: Input, litter: &Litter) -> u32 {
        shared_word(
            input,
            self.rows.row(litter.slot),
            litter.among,
            self.context,
        )
    }

    fn fill(&self, input: Input, litter: &Litter, lanes: &mut [u32]) {
        let queue = || Queue {
            words: &self.instances[litter.slot].queues[self.generator],
            record_words: self.record_words,
        };
        let own = litter.lanes.clone();
        match input {
            Input::Field(word) if litter.singles => {
                let records = queue().words[litter.record..].chunks_exact(self.record_words);
                (lanes[own].iter_mut().zip(records))
                    .for_each(|(lane, record)| *lane = record[word]);
            }
            Input::Nth if litter.singles => lanes[own].fill(0),
            Input::Field(word) => {
                queue().walk(litter, |record, served, _| lanes[served].fill(record[word]));
            }
            Input::Nth => {
                queue().walk(litter, |_, served, nth| count_up(&mut lanes[served], nth));
            }
            Input::Id => count_up(&mut lanes[own], litter.id),
            Input::Index => count_up(&mut lanes[own], litter.index as u32),
            _ => lanes[own].fill(self.shared_word(input, litter)),
        }
    }
}

impl CpuPool {
    pub(crate) fn spawn(&mut self, generator: usize, rows: &Rows, context: &Context) {
        let births = self.admit_births(generator, rows, context);
        let definition = &self.program.generators[generator];
        let kernel = &self.program[definition.birth];
        let code = |sharing| {
            self.codes
                .for_particles(definition.birth, definition.emitter, Role::Writes, sharing)
        };
        let Nursery { litters, blocks } = &mut self.nursery;
        let sources = Sources {
            generator,
            record_words: definition.record_words,
            instances: &self.instances,
            rows,
            context,
        };
        let kin = Kin {
            program: &self.program,
            instances: &self.instances,
            simd: self.codes.simd(),
        };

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
                    let litters = &litters[block.litters.clone()];
                    let code = code(if litters.len() == 1 {
                        Sharing::OneInstance
                    } else {
                        Sharing::Mixed
                    });
                    let mut processor = worker.machine.load(code, context.data);
                    processor.set_shared_for(litters[0].slot, |input| {
                        sources.shared_word(input, &litters[0])
                    });
                    let fill = |input, lanes: &mut [u32]| {
                        (litters.iter()).for_each(|litter| sources.fill(input, litter, lanes));
                    };
                    if let Some(word) = definition.link
                        && processor.reads_ancestors()
                    {
                        let owners =
                            (litters.iter()).map(|litter| (litter.slot, litter.lanes.clone()));
                        let mut links = [0; BLOCK];
                        fill(Input::Field(word), &mut links);
                        (worker.lineage).trace(kin, definition.emitter, owners, &links);
                    }
                    processor.fill_lanes(|input, lanes| match input {
                        Input::Ancestor { emitter, column } => {
                            worker.lineage.fill(kin, emitter, column, lanes);
                        }
                        _ => fill(input, lanes),
                    });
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
        self.settle_births(definition.emitter);
    }

    /// Gives ids and lanes to the births that there is room for, and returns how many they are.
    fn admit_births(&mut self, generator: usize, rows: &Rows, context: &Context) -> usize {
        let definition = &self.program.generators[generator];
        let (emitter, mut births) = (definition.emitter, 0);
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
                    index: tally.stored,
                    among: tally.stored + count,
                    singles: asked == (queue.words.len() / queue.record_words) as u64,
                };
                (self.nursery).admit(litter, count, queue, &mut self.spares[emitter]);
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
        } in self.nursery.blocks.drain(..)
        {
            self.stored += page.len();
            let litters = &self.nursery.litters[litters];
            if let ([litter], BLOCK) = (litters, page.len()) {
                self.instances[litter.slot].emitters[emitter].push(page, spares);
                continue;
            }
            let moved = |lane| lane - dead.map_or(0, |dead| dead.below(lane).len());
            for Litter { slot, lanes, .. } in litters {
                let survivors = moved(lanes.start)..moved(lanes.end);
                self.instances[*slot].emitters[emitter].append(&page, survivors, spares);
            }
            spares.give(page);
        }
        self.nursery.litters.clear();
    }
}
