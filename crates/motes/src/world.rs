use std::fmt;

use glam::Vec3;
use motes_data::{Key, Registry};

use crate::driver::{Address, Driver, Member, Scope, Transfer, require_finite_camera};
use crate::error::{finite, not_negative, share};
use crate::totals::{Totals, saturate};
use crate::{
    Backend, Batches, Camera, Counts, Effect, Error, ErrorKind, Exported, Instance, Limits, Result,
    Transform, Units, View, WorldBuilder,
};

/// Names an instance in the [`World`] that gave it.
///
/// Once the instance is gone the handle is stale: it names no other, and using it is an error.
/// The default handle is always stale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(pub(crate) Key);

impl Handle {
    /// It as a number, to keep in a script or in another language. It is never 0.
    pub fn to_bits(self) -> u64 {
        self.0.to_bits()
    }

    /// The handle that gave these [bits](Self::to_bits). Any other number is safe to use too.
    pub fn from_bits(bits: u64) -> Self {
        Self(Key::from_bits(bits))
    }
}

/// Running instances of any number of effects.
///
/// The same calls on a new world give the same bits, on any CPU and any number of threads.
pub struct World {
    pub(crate) driver: Driver,
    pub(crate) addresses: Registry<Address>,
    /// How many instances it has had.
    pub(crate) spawned: u64,
    /// What its counters hold beyond the sums over its present instances.
    pub(crate) carried: Totals,
}

impl World {
    /// An empty world with the default settings.
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// For a world with other units, limits, threads or SIMD.
    pub fn builder() -> WorldBuilder {
        WorldBuilder::new()
    }

    pub(crate) fn with(driver: Driver) -> Self {
        Self {
            driver,
            addresses: Registry::default(),
            spawned: 0,
            carried: Totals::default(),
        }
    }

    /// Adds a playing instance of `effect` at a position or a [`Transform`].
    ///
    /// It has a seed of its own. Nothing runs until the next update or draw, so there is time to
    /// set it up. When it finishes it is removed, unless it is [kept](Instance::set_kept).
    pub fn spawn(&mut self, effect: &Effect, at: impl Into<Transform>) -> Result<Handle> {
        let (handle, address) = self.add(effect, at.into())?;
        Instance::new(self, address).start();
        Ok(handle)
    }

    /// Adds an instance that waits for [`start`](Instance::start), and is
    /// [kept](Instance::set_kept) whenever it is finished.
    pub fn spawn_stopped(&mut self, effect: &Effect, at: impl Into<Transform>) -> Result<Handle> {
        let (handle, address) = self.add(effect, at.into())?;
        Instance::new(self, address).set_kept(true);
        Ok(handle)
    }

    /// Adds an exact copy of an instance, with its particles, clock and seed.
    pub fn duplicate(&mut self, handle: Handle) -> Result<Handle> {
        let Address { group, slot } = self.address(handle)?;
        self.driver.groups[group].pool.catch_up();
        let counts = self.driver.groups[group].counts(slot);
        let stored = self.driver.groups[group].stored(slot);
        let limit = self.limits().world_particles;
        if stored > limit.saturating_sub(self.driver.stored()) {
            let message = format!("a copy would pass the world's limit of {limit} particles");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let original = &mut self.driver.groups[group];
        // What the copy inherits did not happen twice.
        self.carried.enter(-1, counts, original.overruns(slot));
        let tables = &mut self.driver.environment.tables;
        let key = self.addresses.insert_with_key(|key| Address {
            group,
            slot: original.duplicate(slot, Handle(key), self.spawned, tables),
        });
        self.spawned += 1;
        Ok(Handle(key))
    }

    /// Turns every instance of `old` into one of `new`, as after an edit of the effect's file.
    ///
    /// Each keeps its handle, back end, transform, seed, speed, appearance and budget. It keeps the
    /// parameters that the host has set, and the events that wait, by name and type. The other
    /// parameters take their new defaults.
    ///
    /// It also keeps its particles, variables and age if the effects have the same emitters with the
    /// same attributes, and `new` needs no variable or attribute that `old` had no use for. Otherwise
    /// it loses them, and starts again if it was [playing](crate::State::Playing).
    ///
    /// # Errors
    /// If the data of both effects together would pass the world's [limit](Limits::data_bytes).
    pub fn reload(&mut self, old: &Effect, new: &Effect) -> Result<()> {
        if old != new {
            for transfer in self.driver.reload(old, new)? {
                self.record(&transfer);
            }
        }
        Ok(())
    }

    /// Removes an instance and its particles at once. Returns whether it was alive.
    pub fn kill(&mut self, handle: Handle) -> bool {
        let Some(Address { group, slot }) = self.addresses.remove(handle.0) else {
            return false;
        };
        let group = &mut self.driver.groups[group];
        self.carried
            .enter(1, group.counts(slot), group.overruns(slot));
        group.remove(slot, &mut self.driver.environment.tables);
        true
    }

    /// Removes every instance.
    pub fn kill_all(&mut self) {
        for handle in self.handles().collect::<Vec<_>>() {
            self.kill(handle);
        }
    }

    /// Whether the handle's instance is still in the world.
    pub fn is_alive(&self, handle: Handle) -> bool {
        self.addresses.get(handle.0).is_some()
    }

    /// The handles of all its instances.
    pub fn handles(&self) -> impl ExactSizeIterator<Item = Handle> + '_ {
        self.addresses.keys().map(Handle)
    }

    /// An instance, to read.
    pub fn get(&self, handle: Handle) -> Result<Instance<&Self>> {
        Ok(Instance::new(self, self.address(handle)?))
    }

    /// An instance, to read and change.
    pub fn get_mut(&mut self, handle: Handle) -> Result<Instance<&mut Self>> {
        let address = self.address(handle)?;
        Ok(Instance::new(self, address))
    }

    /// Advances every instance by `dt` seconds, then removes those that are finished and not kept.
    ///
    /// A `dt` of 0 changes nothing. One above an effect's `max_step` is cut into equal steps.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or if a GPU has [failed](ErrorKind::Device).
    pub fn update(&mut self, dt: f32) -> Result<()> {
        self.driver.update(Scope::All, not_negative("`dt`", dt)?);
        let checked = self.driver.check_pools();
        while let Some(handle) = self.driver.finished.pop() {
            self.kill(handle);
        }
        self.driver.drop_unused_groups();
        checked
    }

    /// The events that effects `export`ed during the last update, of the world or of one instance.
    ///
    /// Those of one instance come step by step, then in the order of its `export` items.
    pub fn exported(&self) -> impl ExactSizeIterator<Item = Exported<'_>> {
        self.driver.exported().iter()
    }

    /// The batches that show the world to a [`Camera`] or a [`View`], in the order to draw them.
    ///
    /// Drawing advances no time, apart from a `prewarm` that is due, and may repeat for another
    /// view. A camera that [`set_cameras`](Self::set_cameras) would refuse sees nothing.
    pub fn draw(&mut self, view: impl Into<View>) -> Batches<'_> {
        self.driver.draw(Scope::All, &view.into())
    }

    /// The cameras that effects know of during an update.
    pub fn cameras(&self) -> &[Camera] {
        &self.driver.environment.cameras
    }

    /// Sets the cameras that effects know of during an update: none at first. A particle is out of
    /// view when none of them sees it. Instances [sleep](Instance::set_sleep_radius) and
    /// [lose detail](Instance::set_detail_range) by them too.
    ///
    /// Their numbers must be finite, except for `near` and `far`.
    pub fn set_cameras(&mut self, cameras: &[Camera]) -> Result<()> {
        cameras.iter().try_for_each(require_finite_camera)?;
        cameras.clone_into(&mut self.driver.environment.cameras);
        self.driver.environment.look_again();
        Ok(())
    }

    /// The factor on the [detail](Instance::detail) of all its instances.
    pub fn quality(&self) -> f32 {
        self.driver.environment.quality
    }

    /// Sets the factor on the [detail](Instance::detail) of all present and future instances, from 0
    /// to 1, the default. At 0.5 they have half as many births.
    pub fn set_quality(&mut self, quality: f32) -> Result<()> {
        self.driver.environment.quality = share("a quality", quality)?;
        Ok(())
    }

    /// What is added to everything drawn.
    pub fn draw_offset(&self) -> [f32; 3] {
        self.driver.environment.offset.into()
    }

    /// Draws all present and future instances moved by `offset`, on top of
    /// [their own](Instance::set_draw_offset). Effects do not see it, in `camera` either.
    pub fn set_draw_offset(&mut self, offset: impl Into<[f32; 3]>) -> Result<()> {
        let offset = finite("an offset", offset.into())?;
        self.driver.set_draw_offset(offset.into());
        Ok(())
    }

    /// Adds `offset` to the position of every instance, particle, collider and camera, for a host
    /// that moves its origin. Nothing is born along the jump. Parameters, variables and an effect's own
    /// attributes stay as they are.
    pub fn shift(&mut self, offset: impl Into<[f32; 3]>) -> Result<()> {
        let offset = finite("an offset", offset.into())?;
        self.check_shifted_colliders(offset)?;
        self.driver.shift(Vec3::from(offset))
    }

    /// The host's axes and unit, if it was told them.
    pub fn units(&self) -> Option<Units> {
        self.driver.environment.units
    }

    /// Where the instances that it spawns run.
    pub fn backend(&self) -> &Backend {
        &self.driver.backend
    }

    /// Sets where the instances that it spawns from now on run. The others stay where they are.
    pub fn set_backend(&mut self, backend: Backend) {
        self.driver.backend = backend;
    }

    /// The limits on its work.
    pub fn limits(&self) -> Limits {
        self.driver.environment.limits
    }

    /// Sets the limits on its work from now on. It removes no particle.
    pub fn set_limits(&mut self, limits: Limits) {
        self.driver.environment.limits = limits;
    }

    /// Its particles, and the births of all the instances that it has ever had.
    pub fn counts(&self) -> Counts {
        let totals = self.totals();
        Counts {
            alive: (self.addresses.values())
                .map(|&Address { group, slot }| self.driver.groups[group].counts(slot).alive)
                .sum(),
            born: saturate(totals.born),
            dropped: saturate(totals.dropped),
        }
    }

    /// How often a [limit](Limits) has cut work short, in all the instances that it has ever had.
    pub fn overruns(&self) -> u64 {
        saturate(self.totals().overruns)
    }

    /// The names of the limits that its overruns may have come from, for each effect in turn. For
    /// the command: no promise covers it.
    #[doc(hidden)]
    pub fn suspected_limits(&self) -> impl Iterator<Item = &'static str> {
        (self.driver.groups.iter()).flat_map(|(_, group)| group.suspected_limits())
    }

    /// The bytes that it holds for particles and their events, in use or spare. What is drawn is
    /// not counted.
    pub fn simulation_bytes(&self) -> usize {
        self.driver
            .groups
            .iter()
            .map(|(_, group)| group.pool.bytes())
            .sum()
    }

    /// The bytes of its copies of colliders, and of the data parameters that effects read.
    pub fn data_bytes(&self) -> usize {
        self.driver.environment.data_bytes()
    }

    /// Has `run` called around each pass over an emitter's particles, with the emitter's index, so
    /// that it can time them. It must call the pass. For Motes' own crates: no promise covers it.
    #[doc(hidden)]
    pub fn meter_passes(&mut self, run: impl Fn(usize, &mut dyn FnMut()) + Send + Sync + 'static) {
        self.driver.environment.meter = Some(Box::new(run));
    }

    /// Follows an instance to its new address. What it left behind there has still happened.
    pub(crate) fn record(&mut self, transfer: &Transfer) {
        self.addresses[transfer.handle.0] = transfer.to;
        let (group, slot) = (&self.driver.groups[transfer.to.group], transfer.to.slot);
        self.carried.enter(1, transfer.before.0, transfer.before.1);
        (self.carried).enter(-1, group.counts(slot), group.overruns(slot));
    }

    fn totals(&self) -> Totals {
        let mut totals = self.carried;
        for &Address { group, slot } in self.addresses.values() {
            let group = &self.driver.groups[group];
            totals.enter(1, group.counts(slot), group.overruns(slot));
        }
        totals
    }

    fn address(&self, handle: Handle) -> Result<Address> {
        let message = "the handle is stale: its instance was killed, or has finished";
        let address = self.addresses.get(handle.0).copied();
        address.ok_or_else(|| Error::new(ErrorKind::StaleHandle, message))
    }

    /// Adds a stopped instance.
    fn add(&mut self, effect: &Effect, transform: Transform) -> Result<(Handle, Address)> {
        let group = self.driver.group_for(effect, self.backend().clone())?;
        let home = &mut self.driver.groups[group];
        let pose = home.conversion.pose(&transform)?;
        let key = self.addresses.insert_with_key(|key| {
            let member = Member::new(effect.clone(), Handle(key), self.spawned, transform, pose);
            let slot = home.add(member);
            Address { group, slot }
        });
        self.spawned += 1;
        Ok((Handle(key), self.addresses[key]))
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("instances", &self.addresses.len())
            .field("counts", &self.counts())
            .finish_non_exhaustive()
    }
}
