use std::sync::{Arc, Mutex};

use motes_core::{Jobs, OneThread};
use motes_simd::{Simd, Task};

/// The threads and the level of SIMD to work with.
#[derive(Clone)]
pub(crate) struct Workers {
    pub jobs: Arc<dyn Jobs>,
    pub simd: Simd,
}

impl Default for Workers {
    fn default() -> Self {
        Self {
            jobs: Arc::new(OneThread),
            simd: Simd::best(),
        }
    }
}

impl Workers {
    /// Runs the tasks, in any order and on any threads.
    pub fn run<T: Task<Output = ()>>(&self, tasks: impl ExactSizeIterator<Item = T> + Send) {
        let threads = self.jobs.threads().max(1).min(tasks.len());
        let queue = Mutex::new(tasks);
        let next = || queue.lock().ok()?.next();
        let work = |_| std::iter::from_fn(next).for_each(|task| self.simd.run(task));
        match threads {
            0 | 1 => work(0),
            _ => self.jobs.run(threads, &work),
        }
    }
}
