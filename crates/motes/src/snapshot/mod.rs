//! A world at one moment, to go back to.

mod format;
mod particles;
mod read;
mod write;

use std::fmt;
use std::sync::Arc;

use motes_data::Registry;
use motes_data::collide::Standing;

use crate::driver::{Address, Environment, FrozenGroup};
use crate::totals::Totals;
use crate::{Camera, Effect, Error, Result, Units, World};

/// All that a [`World`] was at one moment, to [restore](World::restore) it to.
///
/// It holds the instances, with their particles, settings and handles; the colliders; and the cameras,
/// quality and drawing offset. It shares effects, textures and meshes with the world, so taking one
/// costs about a copy of the particles. Clones are cheap.
#[derive(Clone)]
pub struct Snapshot(Arc<Moment>);

struct Moment {
    units: Option<Units>,
    cameras: Vec<Camera>,
    offset: [f32; 3],
    quality: f32,
    spawned: u64,
    carried: Totals,
    handles: Registry<()>,
    groups: Vec<FrozenGroup>,
    colliders: Registry<Standing<[f32; 4]>>,
}

impl Snapshot {
    /// It as a file, which this and every later release can read on any machine.
    ///
    /// That holds the textures and meshes that the host has set, and of each effect only a digest.
    pub fn to_bytes(&self) -> Vec<u8> {
        format::pack(&write::record(&self.0))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// Each effect that had an instance must be among `effects`, in any order. They are known by their
    /// text, apart from its comments and layout.
    ///
    /// # Errors
    /// Of the kind [`Load`](crate::ErrorKind::Load), if the bytes are damaged or from a later
    /// release, or if an effect is missing or has been edited.
    pub fn from_bytes<'a>(
        bytes: &[u8],
        effects: impl IntoIterator<Item = &'a Effect>,
    ) -> Result<Self> {
        let effects = Vec::from_iter(effects);
        let moment = format::unpack(bytes).and_then(|record| read::moment(record, &effects));
        let moment = moment.map_err(|fault| Error::unreadable("the snapshot", fault))?;
        Ok(Self(Arc::new(moment)))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("instances", &self.0.handles.len())
            .field("colliders", &self.0.colliders.len())
            .finish_non_exhaustive()
    }
}

impl World {
    /// All that it is now. That waits for a GPU.
    ///
    /// # Errors
    /// If a GPU has [lost](crate::ErrorKind::Device) its particles.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let environment = &self.driver.environment;
        Ok(Snapshot(Arc::new(Moment {
            units: environment.units,
            cameras: environment.cameras.clone(),
            offset: environment.offset.into(),
            quality: environment.quality,
            spawned: self.spawned,
            carried: self.carried,
            handles: self.addresses.map(|_| ()),
            groups: self.driver.freeze()?,
            colliders: environment.colliders.save(),
        })))
    }

    /// Makes it what a snapshot of this or another world holds. The same calls then give the same
    /// bits and the same handles as they would have there.
    ///
    /// The handles of that moment are valid again. Forget any that were given since, as they will be
    /// given again. It keeps its own limits, threads and SIMD. Each instance returns to its back end,
    /// or from [bytes](Snapshot::from_bytes) goes to the [world's](Self::backend).
    ///
    /// # Errors
    /// If its [`Units`] are not the snapshot's, or its [`Limits`](crate::Limits) leave too little room.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let moment = &*snapshot.0;
        if moment.units != self.units() {
            let (theirs, own) = (moment.units, self.units());
            let [theirs, own] = [theirs, own].map(|units| match units {
                Some(units) => format!("axes {:?} and a scale of {}", units.axes(), units.scale()),
                None => "no units".to_owned(),
            });
            let message = format!("the snapshot is of a world with {theirs}, and this has {own}");
            return Err(Error::invalid(message));
        }
        let mut addresses = moment.handles.map(|()| Address { group: 0, slot: 0 });
        self.driver.thaw(
            &moment.groups,
            |environment| moment.set_the_scene(environment),
            |handle, address| addresses[handle.0] = address,
        )?;
        (self.addresses, self.spawned, self.carried) = (addresses, moment.spawned, moment.carried);
        Ok(())
    }
}

impl Moment {
    fn set_the_scene(&self, environment: &mut Environment) -> Result<()> {
        environment.change_data(|_, colliders| colliders.restore(&self.colliders))?;
        environment.colliders.refresh();
        environment.cameras.clone_from(&self.cameras);
        (environment.offset, environment.quality) = (self.offset.into(), self.quality);
        environment.look_again();
        Ok(())
    }
}
