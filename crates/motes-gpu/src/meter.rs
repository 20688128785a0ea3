//! An account of the work that pools give a device, for benchmarks and tests.

use std::mem;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::{Gpu, GpuError, Result};

/// Notes the work of a back end. Clones share their notes.
#[derive(Clone, Debug, Default)]
pub struct Meter(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    is_timing: bool,
    reading: Reading,
}

/// The work since a [`Meter`] was last read.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// How many dispatches there were.
    pub dispatches: u64,
    /// The bytes that were copied to the host.
    pub bytes_read_back: u64,
    /// Each pass that was timed.
    pub passes: Vec<PassCost>,
}

/// What a pass took.
#[derive(Clone, Debug)]
pub struct PassCost {
    /// What it did.
    pub name: String,
    /// The time between the device's timestamps around it.
    pub nanoseconds: f64,
    /// The bytes of particles that it loaded and stored, apart from those of neighbours.
    pub bytes: u64,
}

impl Meter {
    /// Has each pass timed from now on. Every submission then waits for its times.
    ///
    /// # Errors
    /// If `gpu` has no timestamp queries.
    pub fn start_timing(&self, gpu: &Gpu) -> Result<()> {
        if !(gpu.device().features()).contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(GpuError::Unsupported("it has no timestamp queries".into()));
        }
        self.0.lock().is_timing = true;
        Ok(())
    }

    /// Gives its notes, and starts afresh.
    pub fn read(&self) -> Reading {
        mem::take(&mut self.0.lock().reading)
    }

    pub(crate) fn is_timing(&self) -> bool {
        self.0.lock().is_timing
    }

    pub(crate) fn note(&self, change: impl FnOnce(&mut Reading)) {
        change(&mut self.0.lock().reading);
    }
}
