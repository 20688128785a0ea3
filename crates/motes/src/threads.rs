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
    least_work: usize,
    /// With the process that started it.
    pool: Arc<OnceLock<Option<(ThreadPool, u32)>>>,
}

impl Threads {
    /// A pool of its own, with `count` threads. With 0 or 1, the calling thread does all the work.
    pub fn new(count: usize) -> Self {
        Self {
            count: count.clamp(1, rayon::max_num_threads()),
            least_work: OneThread.least_work(),
            pool: Arc::default(),
        }
    }

    /// The same, but it shares out even the least work. For tests: no promise covers it.
    #[doc(hidden)]
    pub fn eager(count: usize) -> Self {
        Self {
            least_work: 1,
            ..Self::new(count)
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

    fn least_work(&self) -> usize {
        self.least_work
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Effect, World};

    #[test]
    fn only_eager_threads_start_for_a_few_particles() {
        let effect =
            Effect::parse("emitter p { spawn burst(9); update { gravity() }; draw point }")
                .unwrap();
        let start = |threads: Threads| {
            let mut world = World::builder().jobs(threads.clone()).build();
            world.spawn(&effect, [0.0; 3]).unwrap();
            (0..2).for_each(|_| world.update(0.1).unwrap());
            threads.pool.get().is_some()
        };
        assert_eq!(
            [Threads::new(2), Threads::eager(2)].map(start),
            [false, true]
        );
    }
}
