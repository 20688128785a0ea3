use std::fmt;

use motes_ir::ReferencePool;

use crate::driver::{Cpu, Driver, Environment};
use crate::{Backend, Jobs, Limits, Simd, Units, World};

/// The settings of a new [`World`]. It starts at [`World::builder`].
#[must_use]
pub struct WorldBuilder {
    units: Option<Units>,
    limits: Limits,
    jobs: Box<dyn Jobs>,
    simd: Simd,
    jit: bool,
    backend: Backend,
}

impl WorldBuilder {
    pub(crate) fn new() -> Self {
        #[cfg(feature = "threads")]
        let jobs = crate::Threads::shared();
        #[cfg(not(feature = "threads"))]
        let jobs = crate::OneThread;
        Self {
            units: None,
            limits: Limits::default(),
            jobs: Box::new(jobs),
            simd: Simd::best(),
            jit: true,
            backend: Backend::CPU,
        }
    }

    /// Tells the world the host's axes and unit. By default it converts nothing.
    pub fn units(mut self, units: Units) -> Self {
        self.units = Some(units);
        self
    }

    /// Sets the limits on its work.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Sets the threads that it spreads work over. The default is `Threads::shared`, or
    /// [`OneThread`](crate::OneThread) without the `threads` feature.
    pub fn jobs(mut self, jobs: impl Jobs + 'static) -> Self {
        self.jobs = Box::new(jobs);
        self
    }

    /// Sets the level of SIMD. The default is the fastest.
    pub fn simd(mut self, simd: Simd) -> Self {
        self.simd = simd;
        self
    }

    /// Sets whether effects may be compiled to native code, which is the default. That takes the
    /// `jit` feature, x86-64 with AVX2, and a system that allows it. No result depends on it.
    pub fn jit(mut self, allowed: bool) -> Self {
        self.jit = allowed;
        self
    }

    /// Sets where its instances run, unless they are moved. The default is the CPU.
    pub fn backend(mut self, backend: Backend) -> Self {
        self.backend = backend;
        self
    }

    /// Runs effects on the slow back end that defines the others. For tests: no promise covers it.
    #[doc(hidden)]
    pub fn reference_backend(self) -> Self {
        self.backend(Backend::of_pools(|program| {
            Box::new(ReferencePool::new(program))
        }))
    }

    /// An empty world with these settings.
    pub fn build(self) -> World {
        let cpu = Cpu {
            simd: self.simd,
            jit: self.jit,
        };
        let environment = Environment::new(self.units, self.limits, self.jobs);
        World::with(Driver::new(environment, cpu, self.backend))
    }
}

impl fmt::Debug for WorldBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldBuilder")
            .field("units", &self.units)
            .field("limits", &self.limits)
            .field("simd", &self.simd)
            .field("jit", &self.jit)
            .field("backend", &self.backend)
            .finish_non_exhaustive()
    }
}
