//! What the host has said of the world as a whole.

use glam::Vec3;
use motes_data::collide::Scene;
use motes_data::{Full, Tables};
use motes_ir::{Budget, Context, Workload};

use super::sleep::Lookouts;
use crate::units::Conversion;
use crate::{Camera, Error, ErrorKind, Jobs, Limits, Result, Units};

/// With each collider goes its rotation as the host gave it.
type Colliders = Scene<[f32; 4]>;

/// Runs a pass over the particles of the emitter at an index.
type Meter = dyn Fn(usize, &mut dyn FnMut()) + Send + Sync;

pub(crate) struct Environment {
    pub units: Option<Units>,
    pub limits: Limits,
    pub jobs: Box<dyn Jobs>,
    pub cameras: Vec<Camera>,
    pub offset: Vec3,
    /// [Follows](Self::look_again) the two above.
    pub(super) lookouts: Lookouts,
    pub quality: f32,
    pub tables: Tables,
    pub colliders: Colliders,
    pub meter: Option<Box<Meter>>,
}

impl Environment {
    pub fn new(units: Option<Units>, limits: Limits, jobs: Box<dyn Jobs>) -> Self {
        let frames = [false, true].map(|y_down| Conversion::new(units, y_down).frame());
        Self {
            units,
            limits,
            jobs,
            cameras: Vec::new(),
            offset: Vec3::ZERO,
            lookouts: Lookouts::default(),
            quality: 1.0,
            tables: Tables::default(),
            colliders: Scene::new(frames),
            meter: None,
        }
    }

    /// Runs a pass over the particles of the emitter at the index that `emitter` gives.
    #[inline]
    pub(super) fn metered(&self, emitter: impl FnOnce() -> usize, mut pass: impl FnMut()) {
        match &self.meter {
            Some(meter) => meter(emitter(), &mut pass),
            None => pass(),
        }
    }

    pub fn data_bytes(&self) -> usize {
        self.tables.bytes() + self.colliders.bytes()
    }

    /// Lets `change` add to the tables or to the colliders, as far as the limit on both allows.
    pub fn change_data<T>(
        &mut self,
        change: impl FnOnce(&mut Tables, &mut Colliders) -> Result<T, Full>,
    ) -> Result<T> {
        let limit = self.limits.data_bytes;
        self.tables
            .set_limit(limit.saturating_sub(self.colliders.bytes()));
        self.colliders
            .set_limit(limit.saturating_sub(self.tables.bytes()));
        change(&mut self.tables, &mut self.colliders).map_err(|Full| {
            let message = format!(
                "the world's data parameters and colliders would pass their limit of {limit} bytes"
            );
            Error::new(ErrorKind::Limit, message)
        })
    }

    /// The context of a kernel that runs for `slots`, in a pool that has the world to itself.
    pub(super) fn context<'a>(
        &'a self,
        workload: &Workload,
        slots: &'a [usize],
        cameras: &'a [u32],
    ) -> Context<'a> {
        let limits = self.limits.for_workload(workload);
        Context {
            slots,
            data: [cameras, self.colliders.words(), self.tables.words(), &[]],
            revisions: [
                None,
                Some(self.colliders.revision()),
                Some(self.tables.revision()),
                None,
            ],
            repetition: 0,
            budget: Budget {
                pool_particles: limits.world_particles,
                instance_particles: limits.instance_particles,
                particle_turns: limits.particle_turns,
                block_turns: limits.block_turns,
            },
            jobs: &*self.jobs,
        }
    }
}
