//! Reading instances and their particles.

use std::mem::MaybeUninit;

use motes::{Instance, State, Value, World};
use motes_host::numbers_of;

use crate::instance::MotesInstance;
use crate::pointers::{Text, give, give_sized, growing, needed};
use crate::space::{MotesTransform, MotesVec3};
use crate::status::{MotesStatus, Result, invalid, listed};
use crate::value::MotesValue;
use crate::world::MotesCounts;

/// Where an instance is in its life.
#[repr(C)]
pub enum MotesState {
    /// Its timed births run.
    Playing,
    /// They do not, but it has particles or events left.
    Stopped,
    /// Nothing is left.
    Finished,
}

/// An instance as it stands.
#[repr(C)]
pub struct MotesInstanceInfo {
    pub size: usize,
    pub state: MotesState,
    /// Seconds since its last start.
    pub age: f64,
    pub transform: MotesTransform,
    pub counts: MotesCounts,
    /// How often a limit has cut its work short.
    pub overruns: u64,
    pub seed: u32,
    pub speed: f32,
    pub tint: [f32; 4],
    pub layer: i32,
    pub order: i32,
    pub priority: i32,
    /// The share of its births that it now has.
    pub detail: f32,
    pub is_kept: bool,
    pub is_visible: bool,
    pub is_asleep: bool,
    pub reserved: u64,
}

growing!(MotesInstanceInfo);

impl MotesInstance {
    fn read(self, body: impl FnOnce(Instance<&World>) -> Result) -> MotesStatus {
        self.world
            .read(|stage| body(stage.world.get(self.handle())?))
    }
}

/// Whether the handle is not stale.
#[unsafe(no_mangle)]
pub extern "C" fn motes_instance_is_alive(instance: MotesInstance) -> bool {
    instance.read(|_| Ok(())) == MotesStatus::Ok
}

/// Describes an instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_instance_info(
    instance: MotesInstance,
    out: *mut MotesInstanceInfo,
) -> MotesStatus {
    instance.read(|it| {
        let info = MotesInstanceInfo {
            size: 0,
            reserved: 0,
            state: match it.state() {
                State::Playing => MotesState::Playing,
                State::Finished => MotesState::Finished,
                _ => MotesState::Stopped,
            },
            age: it.age(),
            transform: it.transform().into(),
            counts: it.counts().into(),
            overruns: it.overruns(),
            seed: it.seed(),
            speed: it.speed(),
            tint: it.tint(),
            layer: it.layer(),
            order: it.order(),
            priority: it.priority(),
            detail: it.detail(),
            is_kept: it.is_kept(),
            is_visible: it.is_visible(),
            is_asleep: it.is_asleep(),
        };
        // SAFETY: `out` is as long as its size says.
        unsafe { give_sized(out, || Ok(info)) }
    })
}

/// Gives a parameter's value.
#[unsafe(no_mangle)]
pub extern "C" fn motes_instance_get(
    instance: MotesInstance,
    name: Text,
    out: Option<&mut MaybeUninit<MotesValue>>,
) -> MotesStatus {
    instance.read(|it| give(out, || Ok(it.get(name.get("name")?)?.into())))
}

/// Counts one emitter's particles.
#[unsafe(no_mangle)]
pub extern "C" fn motes_instance_counts(
    instance: MotesInstance,
    emitter: Text,
    out: Option<&mut MaybeUninit<MotesCounts>>,
) -> MotesStatus {
    instance.read(|it| {
        give(out, || {
            Ok(it.emitter_counts(emitter.get("emitter")?)?.into())
        })
    })
}

/// Gives a digest of its counts and of all that it would draw. It is the same on every machine and in every binding.
#[unsafe(no_mangle)]
pub extern "C" fn motes_instance_hash(
    instance: MotesInstance,
    out: Option<&mut MaybeUninit<u64>>,
) -> MotesStatus {
    instance.read(|it| give(out, || Ok(it.hash())))
}

/// Gives a box around all that it draws, or MOTES_STATUS_END if that is nothing. It visits every particle.
#[unsafe(no_mangle)]
pub extern "C" fn motes_instance_bounds(
    instance: MotesInstance,
    least: Option<&mut MaybeUninit<MotesVec3>>,
    greatest: Option<&mut MaybeUninit<MotesVec3>>,
) -> MotesStatus {
    instance.read(|it| {
        let (least, greatest, bounds) = (
            needed("least", least)?,
            needed("greatest", greatest)?,
            listed(it.bounds())?,
        );
        least.write(bounds.min.into());
        greatest.write(bounds.max.into());
        Ok(())
    })
}

/// Copies an attribute of an emitter's particles to `numbers`, in order of id, with each one's components in
/// turn. The effect must `keep` it. If `drawn` is set, it is as the first `draw` block leaves it.
///
/// `count` gets how many numbers there are, of which the first `capacity` are copied. So `numbers` may be null if
/// `capacity` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_instance_attribute(
    instance: MotesInstance,
    emitter: Text,
    name: Text,
    drawn: bool,
    numbers: *mut f64,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MotesStatus {
    instance.read(|it| {
        let count = needed("count", count)?;
        if numbers.is_null() && capacity > 0 {
            return Err(invalid("`numbers` is null"));
        }
        let read = if drawn {
            Instance::drawn_attribute::<Value>
        } else {
            Instance::attribute
        };
        let values = read(&it, emitter.get("emitter")?, name.get("name")?)?;
        count.write(values.iter().map(|it| it.ty().components()).sum());
        for (index, number) in values
            .into_iter()
            .flat_map(numbers_of)
            .take(capacity)
            .enumerate()
        {
            // SAFETY: there is room for `capacity`.
            unsafe { numbers.add(index).write(number) };
        }
        Ok(())
    })
}
