//! The host's own job system.

use std::any::Any;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;

use motes::Jobs;

/// One piece of work, which the host calls with the `context` that it was given.
pub type MotesJob = unsafe extern "C" fn(context: *mut c_void, index: usize);

/// Spreads a world's work over the host's threads, which need the default floating-point mode for results to
/// stay the same everywhere.
pub type MotesRunJobs = Option<
    unsafe extern "C" fn(user: *mut c_void, count: usize, job: MotesJob, context: *mut c_void),
>;

pub struct HostJobs {
    pub user: *mut c_void,
    pub threads: usize,
    pub run: unsafe extern "C" fn(*mut c_void, usize, MotesJob, *mut c_void),
}

// SAFETY: the hook's contract lets it be called on any thread.
unsafe impl Send for HostJobs {}
// SAFETY: likewise.
unsafe impl Sync for HostJobs {}

struct Work<'a> {
    job: &'a (dyn Fn(usize) + Sync),
    /// A panic waits here, so that it passes over the host's frames.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

unsafe extern "C" fn run_one(context: *mut c_void, index: usize) {
    // SAFETY: the host hands back the `Work` of a `run` that has not returned.
    let work = unsafe { &*context.cast::<Work>() };
    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| (work.job)(index)))
        && let Ok(mut kept) = work.panic.lock()
    {
        *kept = Some(panic);
    }
}

impl Jobs for HostJobs {
    fn threads(&self) -> usize {
        self.threads
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let work = Work {
            job,
            panic: Mutex::new(None),
        };
        // SAFETY: by its contract, the hook returns only when every job has.
        unsafe {
            (self.run)(
                self.user,
                count,
                run_one,
                (&raw const work).cast_mut().cast(),
            )
        };
        if let Ok(Some(panic)) = work.panic.into_inner() {
            resume_unwind(panic);
        }
    }
}
