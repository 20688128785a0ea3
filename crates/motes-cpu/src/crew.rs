//! Shares out a list of blocks among threads.

use std::iter;
use std::sync::Mutex;

use motes_core::Jobs;

use crate::lineage::Lineage;
use crate::others::Clerk;
use crate::outbox::Outbox;
use crate::vm::Machine;

/// Old pages cost more than young ones, so each thread takes several parts as it comes free.
const PARTS_PER_THREAD: usize = 4;

/// How some blocks are shared out.
#[derive(Clone, Copy)]
pub struct Shares {
    workers: usize,
    /// The blocks in each part. The last may have fewer.
    pub blocks: usize,
}

impl Shares {
    /// `work` is the lanes times the instructions of all the blocks.
    pub fn new(blocks: usize, work: usize, jobs: &dyn Jobs) -> Self {
        let workers = (work / jobs.least_work()).min(jobs.threads()).max(1);
        let parts = if workers == 1 {
            1
        } else {
            workers * PARTS_PER_THREAD
        };
        Self {
            workers,
            blocks: blocks.div_ceil(parts).max(1),
        }
    }

    /// Whether all the work is one part, for this thread.
    pub fn is_whole(self) -> bool {
        self.workers == 1
    }

    /// The same with no more than `blocks` in a part, unless it is whole.
    pub fn at_most(self, blocks: usize) -> Self {
        let blocks = if self.is_whole() {
            self.blocks
        } else {
            self.blocks.min(blocks)
        };
        Self { blocks, ..self }
    }

    /// Calls `work` for each of `parts`, on any threads.
    #[inline]
    pub fn run<P>(
        self,
        jobs: &dyn Jobs,
        parts: impl Iterator<Item = P> + Send,
        work: impl Fn(P) + Sync,
    ) {
        if self.workers == 1 {
            return parts.for_each(work);
        }
        let parts = Mutex::new(parts);
        jobs.run(self.workers, &|_| {
            iter::from_fn(|| take(&parts)).for_each(&work)
        });
    }
}

/// The memory that one thread works with.
#[derive(Default)]
pub struct Worker {
    pub machine: Machine,
    /// For a drawing that is made during an update.
    pub second_machine: Machine,
    pub lineage: Lineage,
    pub clerk: Clerk,
}

/// A worker for each thread, and an outbox for each part.
#[derive(Default)]
pub struct Crew {
    workers: Vec<Worker>,
    outboxes: Vec<Outbox>,
}

impl Crew {
    /// A machine for work on this thread alone.
    pub fn machine(&mut self) -> &mut Machine {
        &mut at_least(&mut self.workers, 1)[0].machine
    }

    /// Calls `work` for each of `parts`, on any threads, and begins them in order. Gives their
    /// outboxes, in the parts' order.
    pub fn run<P: Send>(
        &mut self,
        shares: Shares,
        jobs: &dyn Jobs,
        parts: impl ExactSizeIterator<Item = P> + Send,
        work: impl Fn(P, &mut Worker, &mut Outbox) + Sync,
    ) -> &mut [Outbox] {
        let workers = at_least(&mut self.workers, shares.workers);
        let outboxes = at_least(&mut self.outboxes, parts.len());
        let parts = parts.zip(outboxes.iter_mut());
        if let [worker] = workers {
            parts.for_each(|(part, outbox)| work(part, worker, outbox));
        } else {
            let (workers, parts) = (Mutex::new(workers.iter_mut()), Mutex::new(parts));
            jobs.run(shares.workers, &|_| {
                let worker = take(&workers).expect("each job has a worker");
                while let Some((part, outbox)) = take(&parts) {
                    work(part, worker, outbox);
                }
            });
        }
        outboxes
    }
}

fn at_least<T: Default>(list: &mut Vec<T>, len: usize) -> &mut [T] {
    list.resize_with(list.len().max(len), T::default);
    &mut list[..len]
}

/// The next item, unless another thread has panicked in taking one.
fn take<I: Iterator>(items: &Mutex<I>) -> Option<I::Item> {
    items.lock().ok()?.next()
}
