use std::fmt;
use std::sync::Arc;

use motes_ir::{Pool, Program};

type Make = dyn Fn(Arc<Program>) -> Box<dyn Pool> + Send + Sync;

/// Where instances run: on the CPU, or on a GPU that the `motes-wgpu` crate gives.
///
/// Two are equal if both are the CPU, or one is a clone of the other.
#[derive(Clone, Default)]
pub struct Backend(Option<Arc<Make>>);

impl Backend {
    /// The CPU, with the world's threads and SIMD. It is the default.
    pub const CPU: Self = Self(None);

    /// Runs effects in the pools that `make` gives. For Motes' own crates: no promise covers it.
    #[doc(hidden)]
    pub fn of_pools(make: impl Fn(Arc<Program>) -> Box<dyn Pool> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(make)))
    }

    /// A pool for `program`, unless it is the CPU.
    pub(crate) fn pool(&self, program: &Arc<Program>) -> Option<Box<dyn Pool>> {
        self.0.as_ref().map(|make| make(program.clone()))
    }
}

impl PartialEq for Backend {
    fn eq(&self, other: &Self) -> bool {
        let address = |backend: &Self| backend.0.as_ref().map(|make| Arc::as_ptr(make).addr());
        address(self) == address(other)
    }
}

impl Eq for Backend {}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            None => f.write_str("Backend::CPU"),
            Some(_) => f.debug_struct("Backend").finish_non_exhaustive(),
        }
    }
}
