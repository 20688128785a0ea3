use std::num::NonZero;
use std::sync::{Arc, LazyLock, OnceLock};
use std::{process, thread};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Jobs, OneThread};

/// A pool of threads, as [`Jobs`]. Clones share it.
///
/// The threads start when there is first enough work to split. Where the system refuses them, or a `fork`
/// has left them behind, the work runs on the calling thread.
#[derive(Clone, Debug)]
pub struct Threads {
    count: usize,
    /// With the process that started it.
    pool: Arc<OnceLock<Option<(ThreadPool, u32)>>>,
}

impl Threads {
    /// A pool of its own, with `count` threads. With 0 or 1, the calling thread does all the work.
    pub fn new(count: usize) -> Self {
        Self {
            count: count.clamp(1, rayon::max_num_threads()),
            pool: Arc::default(),
        }
    }

    /// The pool that worlds share by default, with a thread for each core.
    pub fn shared() -> Self {
        static SHARED: LazyLock<Threads> =
            LazyLock::new(|| Threads::new(thread::available_parallelism().map_or(1, NonZero::get)));
        SHARED.clone()
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            ThreadPoolBuilder::new()
                .num_threads(self.count)
                .thread_name(|index| format!("motes-{index}"))
                .build()
        };
        let (pool, owner) = self
            .pool
            .get_or_init(|| Some((start().ok()?, process::id())))
            .as_ref()?;
        (*owner == process::id()).then_some(pool)
    }
}

impl Jobs for Threads {
    fn threads(&self) -> usize {
        self.count
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        if count.min(self.count) > 1
            && let Some(pool) = self.pool()
        {
            pool.install(|| (0..count).into_par_iter().with_max_len(1).for_each(job));
        } else {
            OneThread.run(count, job);
        }
    }
}
