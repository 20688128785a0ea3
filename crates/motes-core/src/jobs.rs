/// Threads to spread work over. Implement it to use the host's own job system.
///
/// No result depends on the number of threads, or on the order in which jobs run, as long as
/// every thread has the default floating-point mode, which keeps subnormals.
pub trait Jobs: Send + Sync {
    /// How many jobs can run at once; at least 1.
    fn threads(&self) -> usize;

    /// Calls `job` once with each of `0..count`, on any threads, and returns when all are done.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));

    /// The least work worth waking a thread for, in lanes times instructions: some 50 µs. Tests
    /// lower it, so that small effects are shared out too. No promise covers it.
    #[doc(hidden)]
    fn least_work(&self) -> usize {
        1 << 20
    }
}

/// Runs every job on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct OneThread;

impl Jobs for OneThread {
    fn threads(&self) -> usize {
        1
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }
}
