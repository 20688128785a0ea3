use glam::Vec3;
use motes_ir::Header;

use super::Instance;
use crate::driver::{Group, Member, Route, Scope};
use crate::error::{finite, not_negative};
use crate::{Backend, Batches, Data, Error, ErrorKind, Result, Transform, Value, View, World};

impl<'w> Instance<&'w mut World> {
    /// Plays it from the beginning: its age and its timed generators go back to 0. Its particles
    /// stay. If it had stopped spawning, nothing is born along any move since. If it had finished,
    /// the effect's `prewarm` runs again.
    pub fn start(&mut self) {
        let slot = self.address.slot;
        self.group_mut().start(slot);
    }

    /// [Teleports](Self::teleport) it to `position`, and starts it.
    pub fn start_at(&mut self, position: impl Into<[f32; 3]>) -> Result<()> {
        self.teleport(position)?;
        self.start();
        Ok(())
    }

    /// Halts its timed generators. Its particles live on, and may still have children.
    pub fn stop(&mut self) {
        let slot = self.address.slot;
        self.group_mut().stop(slot);
    }

    /// Removes its particles and waiting events, and raises no `death`. It plays on.
    pub fn clear(&mut self) {
        let slot = self.address.slot;
        self.group_mut().clear(slot);
        self.member_mut().inbox.clear();
    }

    /// Stops it and removes its particles, which finishes it.
    pub fn stop_and_clear(&mut self) {
        self.stop();
        self.clear();
    }

    /// Sets whether it stays in the world when it is finished, to be started again.
    pub fn set_kept(&mut self, kept: bool) {
        // A sleeper is not looked at when finished instances are removed.
        if std::mem::replace(&mut self.member_mut().kept, kept) && !kept {
            self.wake();
        }
    }

    /// Moves it to `position` during the next update, with births spread along the way.
    pub fn move_to(&mut self, position: impl Into<[f32; 3]>) -> Result<()> {
        let position = position.into();
        let converted = self.group().conversion.position(position)?;
        let member = self.member_mut();
        member.transform.position = position;
        member.path.to.position = converted;
        self.track();
        Ok(())
    }

    /// Puts it at `position` at once, with no births along the way. A new rotation or scale also
    /// applies at once.
    pub fn teleport(&mut self, position: impl Into<[f32; 3]>) -> Result<()> {
        self.move_to(position)?;
        self.member_mut().path.arrive();
        Ok(())
    }

    /// Puts it at `position` at once, and takes its particles along.
    pub fn carry_to(&mut self, position: impl Into<[f32; 3]>) -> Result<()> {
        let before = Vec3::from(self.member_mut().path.to.position);
        self.move_to(position)?;
        let path = &mut self.member_mut().path;
        let offset = Vec3::from(path.to.position) - before;
        path.from.position = (Vec3::from(path.from.position) + offset).into();
        path.stride.shift(offset);
        let slot = self.address.slot;
        self.group_mut().shift(slot, offset);
        Ok(())
    }

    /// Moves, turns and scales it to `transform` during the next update. Each birth takes the
    /// transform of its own moment.
    pub fn set_transform(&mut self, transform: Transform) -> Result<()> {
        let pose = self.group().conversion.pose(&transform)?;
        let member = self.member_mut();
        member.transform = transform;
        member.path.head_for(pose);
        self.track();
        Ok(())
    }

    /// Sets the parameter `name`, in the effect's own axes and units. An `i32` serves for a
    /// `float`; otherwise the types must match.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        let param = self.effect().param(name)?;
        let (value, word, slot) = (param.accept(value.into())?, param.word(), self.address.slot);
        self.group_mut().set_param(slot, word, value);
        Ok(())
    }

    /// Sets the data parameter `name` to an [`Image`](crate::Image), a [`Mesh`](crate::Mesh) or a
    /// list of points, in the effect's own units. The world keeps one copy for all the clones of it,
    /// until no instance has any.
    pub fn set_data(&mut self, name: &str, data: impl Into<Data>) -> Result<()> {
        let (param, data) = (self.effect().data_param(name)?, data.into());
        param.accept(&data)?;
        self.give(param.index, Some(data))
    }

    /// Gives the data parameter `name` its default again.
    pub fn reset_data(&mut self, name: &str) -> Result<()> {
        self.give(self.effect().data_param(name)?.index, None)
    }

    /// Sends it the event `name`, which happens as its next step begins, even if it is stopped.
    ///
    /// The fields that are left out have their defaults. One that has the name of an attribute that
    /// the world [converts](crate::Units), or is called `normal`, is in the host's axes and units.
    pub fn send(&mut self, name: &str, fields: &[(&str, Value)]) -> Result<()> {
        let limits = self.world.limits().for_workload(&self.group().workload);
        let (effect, limit) = (self.effect().clone(), limits.waiting_events);
        let (event, inward) = (effect.event(name)?, self.group().conversion.inverse());
        let accept = |&(name, value): &(&str, Value)| -> Result<_> {
            let field = event.field(name)?;
            let value = field.accept(inward.attribute(name, field.accept(value)?))?;
            Ok((field.word(), value))
        };
        fields
            .iter()
            .try_for_each(|field| accept(field).map(drop))?;
        let inbox = &mut self.member_mut().inbox;
        if inbox.len() >= limit {
            let message = format!("the instance has reached its limit of {limit} waiting events");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let words = inbox.push(event.index, &effect.program().events[event.index]);
        for field in fields {
            let (word, value) = accept(field)?;
            value.write(&mut words[word..]);
        }
        self.wake();
        Ok(())
    }

    /// Has a GPU keep room for this many particles of an emitter, for births that events ask for
    /// faster than its pool grows. The CPU needs none.
    pub fn reserve(&mut self, emitter: &str, particles: usize) -> Result<()> {
        let (emitter, slot) = (self.effect().emitter(emitter)?.index, self.address.slot);
        self.group_mut().pool.reserve(slot, emitter, particles);
        let reserves = &mut self.member_mut().reserves;
        reserves.retain(|&(other, _)| other != emitter);
        reserves.push((emitter, particles));
        Ok(())
    }

    /// Moves it to another back end, with its particles. That waits for a GPU. If a GPU has
    /// [lost](ErrorKind::Device) them, it plays on without them.
    pub fn set_backend(&mut self, backend: Backend) -> Result<()> {
        if backend != *self.backend() {
            let transfer = self.world.driver.move_instance(self.address, backend)?;
            self.world.record(&transfer);
            self.address = transfer.to;
        }
        Ok(())
    }

    /// Sets the seed of its random numbers, which is the effect's `seed`.
    pub fn set_seed(&mut self, seed: u32) {
        self.header_mut().seed = seed;
    }

    /// Sets the factor on its time: 1 by default. At 0 it is paused, and still drawn.
    pub fn set_speed(&mut self, speed: f32) -> Result<()> {
        let slot = self.address.slot;
        self.group_mut().paces[slot].clock.speed = not_negative("a speed", speed)?;
        Ok(())
    }

    /// Shows or hides it. A hidden instance still runs.
    pub fn set_visible(&mut self, visible: bool) {
        self.member_mut().appearance.visible = visible;
    }

    /// Multiplies the red, green, blue and alpha that it draws, in the effect's blend space.
    pub fn set_tint(&mut self, tint: impl Into<[f32; 4]>) -> Result<()> {
        self.member_mut().appearance.tint = finite("a tint", tint.into())?;
        Ok(())
    }

    /// Sets its layer: 0 by default. Lower layers are drawn first, and a [`View`] can select them.
    pub fn set_layer(&mut self, layer: i32) {
        self.member_mut().appearance.layer = layer;
    }

    /// Sets its order within its layer: 0 by default. Lower orders are drawn first, and equal ones
    /// from far to near.
    pub fn set_order(&mut self, order: i32) {
        self.member_mut().appearance.order = order;
    }

    /// Draws it moved by `offset`, after any [scale](Self::set_draw_scale). The simulation does
    /// not see it.
    pub fn set_draw_offset(&mut self, offset: impl Into<[f32; 3]>) -> Result<()> {
        self.member_mut().appearance.offset = finite("an offset", offset.into())?.into();
        self.track();
        Ok(())
    }

    /// Draws it with positions and sizes multiplied by `scale`, at least 0, about the world's
    /// origin. The simulation does not see it.
    pub fn set_draw_scale(&mut self, scale: f32) -> Result<()> {
        self.member_mut().appearance.scale = not_negative("a scale", scale)?;
        self.track();
        Ok(())
    }

    /// Advances it alone by `dt` seconds, which wakes it. Only [`World::update`] removes it when it
    /// is finished.
    pub fn update(&mut self, dt: f32) -> Result<()> {
        let dt = not_negative("`dt`", dt)?;
        self.world.driver.update(Scope::One(self.address), dt);
        self.world.driver.check_pools()
    }

    /// Takes it to `seconds` after its start, earlier or later than now.
    ///
    /// It becomes what a new instance with its present seed, parameters and transform would be after
    /// its `prewarm`, updates of `dt` at a speed of 1, and one of any time that is left. That takes as
    /// long as those updates do, and exports no event. To go back to a run that the host steered, use
    /// a [`Snapshot`](crate::Snapshot).
    ///
    /// # Errors
    /// If `seconds` is negative, `dt` is not above 0, or it would take over a million updates.
    pub fn seek(&mut self, seconds: f32, dt: f32) -> Result<()> {
        let route = Route::new(
            not_negative("`seconds`", seconds)?,
            not_negative("`dt`", dt)?,
        )?;
        self.group().pool.catch_up();
        let (counts, overruns) = (self.counts(), self.overruns());
        self.world.carried.enter(1, counts, overruns);
        self.world.driver.seek(self.address, &route);
        self.world.driver.check_pools()
    }

    /// As [`World::draw`], for this instance alone.
    pub fn draw(self, view: impl Into<View>) -> Batches<'w> {
        let scope = Scope::One(self.address);
        self.world.driver.draw(scope, &view.into())
    }

    fn give(&mut self, param: usize, data: Option<Data>) -> Result<()> {
        let (driver, slot) = (&mut self.world.driver, self.address.slot);
        let group = &mut driver.groups[self.address.group];
        group.stir(slot);
        (driver.environment).change_data(|tables, _| group.set_data(slot, param, data, tables))
    }

    fn wake(&mut self) {
        let slot = self.address.slot;
        self.group_mut().wake(slot);
    }

    fn track(&mut self) {
        let slot = self.address.slot;
        self.group_mut().track(slot);
    }

    /// Its group, for a change to it of any kind.
    pub(super) fn group_mut(&mut self) -> &mut Group {
        let group = &mut self.world.driver.groups[self.address.group];
        group.stir(self.address.slot);
        group
    }

    pub(super) fn member_mut(&mut self) -> &mut Member {
        let slot = self.address.slot;
        &mut self.group_mut().members[slot]
    }

    fn header_mut(&mut self) -> &mut Header {
        let slot = self.address.slot;
        self.group_mut().rows.header_mut(slot)
    }
}
