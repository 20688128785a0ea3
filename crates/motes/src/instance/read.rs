use std::any::type_name;
use std::ops::Deref;

use motes_ir::{KernelId, Probes, time};

use super::{Instance, State};
use crate::driver::{Group, Member, Pace, Reader};
use crate::{
    Backend, Bounds, Counts, Data, Effect, Error, ErrorKind, Grid, Result, Transform, Value, World,
};

impl<W: Deref<Target = World>> Instance<W> {
    /// The effect that it runs.
    pub fn effect(&self) -> &Effect {
        &self.member().effect
    }

    /// Where it runs.
    pub fn backend(&self) -> &Backend {
        &self.group().backend
    }

    /// Whether it is playing, stopped or finished.
    pub fn state(&self) -> State {
        self.group().state(self.address.slot)
    }

    /// The seconds that it has run since its last start, prewarming included: the effect's `time`.
    pub fn age(&self) -> f64 {
        time::seconds(self.pace().clock.age)
    }

    /// Whether it stays in the world when it is finished.
    pub fn is_kept(&self) -> bool {
        self.member().kept
    }

    /// Where it was last put.
    pub fn position(&self) -> [f32; 3] {
        self.transform().position
    }

    /// Its position, rotation and scale, as they were last set.
    pub fn transform(&self) -> Transform {
        self.member().transform
    }

    /// The value of the parameter `name`.
    pub fn get(&self, name: &str) -> Result<Value> {
        let param = self.effect().param(name)?;
        let row = self.group().rows.row(self.address.slot);
        Ok(Value::read(param.ty(), &row[param.word()..]))
    }

    /// What the data parameter `name` has been [set](Instance::set_data) to, or `None` while it has
    /// its default.
    pub fn data(&self, name: &str) -> Result<Option<&Data>> {
        Ok(self
            .member()
            .given
            .get(self.effect().data_param(name)?.index))
    }

    /// The seed of its random numbers.
    pub fn seed(&self) -> u32 {
        self.group().rows.header(self.address.slot).seed
    }

    /// The factor on its time.
    pub fn speed(&self) -> f32 {
        self.pace().clock.speed
    }

    /// Whether it is drawn.
    pub fn is_visible(&self) -> bool {
        self.member().appearance.visible
    }

    /// The factors on its red, green, blue and alpha.
    pub fn tint(&self) -> [f32; 4] {
        self.member().appearance.tint
    }

    /// The layer that it is drawn in.
    pub fn layer(&self) -> i32 {
        self.member().appearance.layer
    }

    /// Its order within its layer.
    pub fn order(&self) -> i32 {
        self.member().appearance.order
    }

    /// What is added to its drawn positions.
    pub fn draw_offset(&self) -> [f32; 3] {
        self.member().appearance.offset.into()
    }

    /// The factor on its drawn positions and sizes.
    pub fn draw_scale(&self) -> f32 {
        self.member().appearance.scale
    }

    /// The counts of all its emitters together.
    pub fn counts(&self) -> Counts {
        self.group().counts(self.address.slot)
    }

    /// The counts of one emitter.
    pub fn emitter_counts(&self, emitter: &str) -> Result<Counts> {
        let emitter = self.effect().emitter(emitter)?.index;
        Ok(Counts::of(
            self.group().pool.tally(self.address.slot, emitter),
        ))
    }

    /// How often a [limit](crate::Limits) has cut its work short.
    pub fn overruns(&self) -> u64 {
        self.group().overruns(self.address.slot)
    }

    /// An attribute of each living particle of an emitter, in order of birth.
    ///
    /// The effect must [keep](crate::EffectBuilder::keep) the attribute. `T` is `f32`, `i32`,
    /// `bool` or an array of `f32`, to match its type; or [`Value`], which matches any.
    pub fn attribute<T: TryFrom<Value>>(&self, emitter: &str, name: &str) -> Result<Vec<T>> {
        self.probe(emitter, name, |probes| probes.stored)
    }

    /// As [`attribute`](Self::attribute), but as the emitter's first `draw` block leaves it, with
    /// `position` in world space. The tint and the drawing offset and scale are not applied.
    pub fn drawn_attribute<T: TryFrom<Value>>(&self, emitter: &str, name: &str) -> Result<Vec<T>> {
        self.probe(emitter, name, |probes| probes.drawn)
    }

    /// A box that holds every corner that it would draw, seen from any side, or `None` if there is
    /// none. A `draw` block that reads `camera` finds none here.
    ///
    /// Each call visits every particle. Nothing is spent on bounds otherwise.
    pub fn bounds(&self) -> Option<Bounds> {
        self.reader().bounds()
    }

    /// Its grids, in file order. A grid takes its settings in a step, so there are none before the
    /// first.
    pub fn grids(&self) -> impl ExactSizeIterator<Item = Grid<'_>> {
        let items = match self.pace().stepped {
            true => self.group().program.grids.as_slice(),
            false => &[],
        };
        items.iter().map(|item| Grid::new(self.reader(), item))
    }

    /// A digest of its counts and of everything that it would draw. Runs that agree bit for bit
    /// give the same one, on any machine.
    pub fn hash(&self) -> u64 {
        self.reader().hash()
    }

    fn probe<T: TryFrom<Value>>(
        &self,
        emitter: &str,
        name: &str,
        choose: fn(Probes) -> KernelId,
    ) -> Result<Vec<T>> {
        let emitter = self.effect().emitter(emitter)?;
        let attribute = emitter.attribute(name)?;
        let ty = attribute.ty();
        let convert = |words: &[u32]| {
            let value = Value::read(ty, words);
            T::try_from(self.group().conversion.attribute(name, value)).map_err(|_| {
                let wanted = type_name::<T>();
                let message = format!("attribute `{name}` has type `{ty}`, not `{wanted}`");
                Error::new(ErrorKind::WrongType, message)
            })
        };
        // A wrong type is an error even while there are no particles.
        convert(&[0; 4])?;
        let kernel = choose(attribute.probes()?);
        let words = self.reader().probe(emitter.index, kernel);
        words.chunks_exact(ty.components()).map(convert).collect()
    }

    pub(super) fn group(&self) -> &Group {
        &self.world.driver.groups[self.address.group]
    }

    pub(super) fn member(&self) -> &Member {
        &self.group().members[self.address.slot]
    }

    fn pace(&self) -> &Pace {
        &self.group().paces[self.address.slot]
    }

    fn reader(&self) -> Reader<'_> {
        Reader::new(
            self.group(),
            self.address.slot,
            &self.world.driver.environment,
        )
    }
}
