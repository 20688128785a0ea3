//! Worlds.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Mutex;

use bytemuck::CheckedBitPattern;
use motes::{Axes, Camera, Counts, Threads, Units, World};

use crate::draw::Drawn;
use crate::effect::{EFFECTS, MotesEffect};
use crate::events::Inbox;
use crate::jobs::{HostJobs, MotesRunJobs};
use crate::pointers::{Strings, array, give, give_sized, growing, not_null, read_sized, variant};
use crate::registry::Registry;
use crate::space::{MotesCamera, MotesVec3};
use crate::status::{Failure, MotesStatus, Result, guard, invalid};

static WORLDS: Registry<Mutex<Stage>> = Registry::new("world");

const MOST_THREADS: u32 = 1024;

/// A world, and what C has been given pointers to.
pub struct Stage {
    pub world: World,
    pub drawn: Drawn,
    pub inbox: Inbox,
    pub strings: Strings,
}

/// Running instances of any number of effects, on the CPU.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesWorld {
    pub id: u64,
}

impl MotesWorld {
    /// Runs the body of a function that leaves the last draw's batches as they are, or replaces them.
    pub(crate) fn read(self, body: impl FnOnce(&mut Stage) -> Result) -> MotesStatus {
        guard(|| {
            let stage = WORLDS.get(self.id)?;
            let broken = |_| {
                Failure(
                    MotesStatus::Internal,
                    "an earlier fault in Motes broke this world".into(),
                )
            };
            body(&mut *stage.lock().map_err(broken)?)
        })
    }

    /// Runs that of one that may free what they point to, if it succeeds.
    pub(crate) fn change(self, body: impl FnOnce(&mut Stage) -> Result) -> MotesStatus {
        self.read(|stage| {
            body(stage)?;
            stage.drawn.forget();
            Ok(())
        })
    }
}

/// The host's axes.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "only C makes one")]
pub enum MotesAxes {
    /// Those of each effect: nothing is converted.
    AsTheEffect,
    /// Right-handed, with y up.
    YUp,
    /// Those of a 2D game, with y down.
    YDown,
    /// Right-handed, with z up.
    ZUp,
    /// Unity's.
    YUpLeftHanded,
    /// Unreal's.
    ZUpLeftHanded,
}

/// How a world is made.
#[repr(C)]
pub struct MotesWorldOptions {
    pub size: usize,
    /// Positions, transforms, cameras and what is drawn are converted to and from these. Parameters are not.
    pub axes: MaybeUninit<MotesAxes>,
    /// How many of the host's units make one of an effect's: 1 by default. With no `axes`, it sets them to y up.
    pub unit: f32,
    /// How many threads it may use, up to 1024. By default worlds share one for each core.
    pub threads: u32,
    /// If it is set, Motes starts no thread, and `threads` is how many the host has. It must call `job` once with
    /// each index below `count`, on any threads, and return when all have. It must not call into the world.
    pub run_jobs: MotesRunJobs,
    /// It is handed to `run_jobs`, and must outlive the world.
    pub user: *mut c_void,
    /// Whether to make no native code, for a platform that forbids that. The results are the same.
    pub no_jit: bool,
    pub reserved: u64,
}

/// Counts of particles.
#[repr(C)]
pub struct MotesCounts {
    pub alive: u64,
    pub born: u64,
    /// Births that found no room.
    pub dropped: u64,
}

impl From<Counts> for MotesCounts {
    fn from(it: Counts) -> Self {
        Self {
            alive: it.alive as u64,
            born: it.born,
            dropped: it.dropped,
        }
    }
}

/// A world as a whole.
#[repr(C)]
pub struct MotesWorldInfo {
    pub size: usize,
    pub instances: usize,
    pub counts: MotesCounts,
    /// How often a limit has cut work short.
    pub overruns: u64,
    /// The memory that its particles take.
    pub simulation_bytes: usize,
    pub quality: f32,
    pub reserved: u64,
}

/// The limits on a world's work, which docs/limits.md explains. Each that is 0 stays as it was.
#[repr(C)]
pub struct MotesLimits {
    pub size: usize,
    pub world_particles: usize,
    pub instance_particles: usize,
    pub effect_bytes: u64,
    pub data_bytes: usize,
    pub update_steps: u32,
    pub step_firings: u32,
    pub waiting_events: usize,
    pub exported_events: usize,
    pub particle_turns: u32,
    pub block_turns: u64,
    pub reserved: u64,
    pub frame_operations: u64,
}

growing!(MotesWorldOptions, MotesWorldInfo);
growing!(MotesLimits, ending in frame_operations: u64);

impl MotesWorldOptions {
    fn build(&self) -> Result<World> {
        let mut builder = World::builder().jit(!self.no_jit);
        let axes = match variant("axes", self.axes)? {
            MotesAxes::AsTheEffect if self.unit == 0.0 => None,
            MotesAxes::AsTheEffect | MotesAxes::YUp => Some(Axes::YUp),
            MotesAxes::YDown => Some(Axes::YDown),
            MotesAxes::ZUp => Some(Axes::ZUp),
            MotesAxes::YUpLeftHanded => Some(Axes::YUpLeftHanded),
            MotesAxes::ZUpLeftHanded => Some(Axes::ZUpLeftHanded),
        };
        if let Some(axes) = axes {
            builder = builder.units(Units::new(
                axes,
                if self.unit == 0.0 { 1.0 } else { self.unit },
            )?);
        }
        let (user, threads) = (self.user, self.threads as usize);
        Ok(match (self.run_jobs, self.threads) {
            (_, count) if count > MOST_THREADS => {
                return Err(invalid(format!(
                    "`threads` is past the limit of {MOST_THREADS}"
                )));
            }
            (Some(_), 0) => return Err(invalid("`run_jobs` needs `threads`")),
            (Some(run), _) => builder.jobs(HostJobs { user, threads, run }).build(),
            (None, 0) => builder.build(),
            (None, _) => builder.jobs(Threads::new(threads)).build(),
        })
    }
}

/// Makes an empty world. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_world_create(
    options: *const MotesWorldOptions,
    out: Option<&mut MaybeUninit<MotesWorld>>,
) -> MotesStatus {
    guard(|| {
        // SAFETY: `options` is as long as its size says.
        let options = unsafe { read_sized("options", options) }?;
        give(out, || {
            let stage = Stage {
                world: options.build()?,
                drawn: Drawn::default(),
                inbox: Inbox::default(),
                strings: Strings::default(),
            };
            Ok(MotesWorld {
                id: WORLDS.add(Mutex::new(stage)),
            })
        })
    })
}

/// Frees a world, with its instances, colliders, batches and strings.
#[unsafe(no_mangle)]
pub extern "C" fn motes_world_destroy(world: MotesWorld) -> MotesStatus {
    guard(|| WORLDS.remove(world.id))
}

/// Advances every instance by `dt` seconds, and removes those that have finished, unless they are kept.
#[unsafe(no_mangle)]
pub extern "C" fn motes_world_update(world: MotesWorld, dt: f32) -> MotesStatus {
    world.change(|stage| {
        stage.world.update(dt)?;
        stage.inbox.forget();
        Ok(())
    })
}

/// Makes every instance of `from` one of `to`, under the same handle. Its particles survive if they can.
#[unsafe(no_mangle)]
pub extern "C" fn motes_world_reload(
    world: MotesWorld,
    from: MotesEffect,
    to: MotesEffect,
) -> MotesStatus {
    world.change(|stage| {
        Ok(stage
            .world
            .reload(&EFFECTS.get(from.id)?.effect, &EFFECTS.get(to.id)?.effect)?)
    })
}

/// Removes every instance at once.
#[unsafe(no_mangle)]
pub extern "C" fn motes_world_kill_all(world: MotesWorld) -> MotesStatus {
    world.change(|stage| {
        stage.world.kill_all();
        Ok(())
    })
}

/// Moves every instance, particle and camera, for a game that moves its origin.
#[unsafe(no_mangle)]
pub extern "C" fn motes_world_shift(world: MotesWorld, offset: MotesVec3) -> MotesStatus {
    world.change(|stage| Ok(stage.world.shift(offset)?))
}

/// Draws all present and future instances this far from where they are.
#[unsafe(no_mangle)]
pub extern "C" fn motes_world_set_draw_offset(world: MotesWorld, offset: MotesVec3) -> MotesStatus {
    world.change(|stage| Ok(stage.world.set_draw_offset(offset)?))
}

/// Scales the births of all instances, from 0 to 1, the default.
#[unsafe(no_mangle)]
pub extern "C" fn motes_world_set_quality(world: MotesWorld, quality: f32) -> MotesStatus {
    world.change(|stage| Ok(stage.world.set_quality(quality)?))
}

/// Sets the `count` cameras by which instances sleep and lose detail, and that effects read as they update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_world_set_cameras(
    world: MotesWorld,
    cameras: *const MotesCamera,
    count: usize,
) -> MotesStatus {
    world.change(|stage| {
        // SAFETY: there are `count` of them.
        let cameras = unsafe { array("cameras", cameras, count) }?;
        let cameras = Vec::from_iter(cameras.iter().map(|&it| Camera::from(it)));
        cameras
            .iter()
            .try_for_each(motes_host::check_camera)
            .map_err(invalid)?;
        Ok(stage.world.set_cameras(&cameras)?)
    })
}

/// Changes some of a world's limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_world_set_limits(
    world: MotesWorld,
    limits: *const MotesLimits,
) -> MotesStatus {
    fn change<T: Default + PartialEq>(limit: &mut T, given: T) {
        if given != T::default() {
            *limit = given;
        }
    }
    world.change(|stage| {
        // SAFETY: `limits` is as long as its size says.
        let given = unsafe { read_sized("limits", not_null("limits", limits)?) }?;
        let mut limits = stage.world.limits();
        change(&mut limits.world_particles, given.world_particles);
        change(&mut limits.instance_particles, given.instance_particles);
        change(&mut limits.effect_bytes, given.effect_bytes);
        change(&mut limits.data_bytes, given.data_bytes);
        change(&mut limits.update_steps, given.update_steps);
        change(&mut limits.step_firings, given.step_firings);
        change(&mut limits.waiting_events, given.waiting_events);
        change(&mut limits.exported_events, given.exported_events);
        change(&mut limits.particle_turns, given.particle_turns);
        change(&mut limits.block_turns, given.block_turns);
        change(&mut limits.frame_operations, given.frame_operations);
        stage.world.set_limits(limits);
        Ok(())
    })
}

/// Describes a world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_world_info(
    world: MotesWorld,
    out: *mut MotesWorldInfo,
) -> MotesStatus {
    world.read(|Stage { world, .. }| {
        let info = MotesWorldInfo {
            size: 0,
            reserved: 0,
            instances: world.handles().len(),
            counts: world.counts().into(),
            overruns: world.overruns(),
            simulation_bytes: world.simulation_bytes(),
            quality: world.quality(),
        };
        // SAFETY: `out` is as long as its size says.
        unsafe { give_sized(out, || Ok(info)) }
    })
}
