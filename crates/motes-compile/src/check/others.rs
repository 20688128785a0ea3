//! Reading an emitter's particles: how many there are, and one by its index or its id.

use motes_ir::{Buffer, Expr, Extent, Input, Type, ValueType};
use motes_syntax::ast::{self, Argument, Name};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::object::Object;
use super::run::Stage;
use super::value::Val;
use crate::attributes::slot;
use crate::checked::{Emitter, Survey};
use crate::files::Files;
use crate::geometry::{Pose, SpaceChange, Vec3, sort_key};
use crate::report::{Reported, Result, uncalled_method, unknown};

/// Another particle.
#[derive(Clone, Copy)]
pub struct Other<'a> {
    pub emitter: usize,
    pub index: Expr<'a>,
    pub valid: Expr<'a>,
}

/// What a particle has besides its attributes.
pub const PARTICLE_MEMBERS: [&str; 2] = ["index", "valid"];

impl<'a> Checker<'a> {
    /// Fails in a block that cannot read other particles.
    pub(super) fn require_others(&self, span: Span) -> Result<()> {
        let stage = self.run.stage;
        if stage.has_particle() && stage != Stage::Entry {
            return Ok(());
        }
        let error = Diagnostic::error(
            format!("{} cannot read other particles", stage.describe()),
            span,
        );
        Err(self.fail(error.help("an emitter's `spawn`, `update`, `stage` and `draw` blocks can")))
    }

    /// `emitter.count`. A block that has no particle gets it as the step began.
    pub(super) fn count_of(&mut self, emitter: usize, member: &Name) -> Result<Val<'a>> {
        self.require_running(member)?;
        match self.run.stage {
            Stage::Setting | Stage::Arguments | Stage::Entry => {
                let next = self.first_row.len();
                let word = *self.count_words.entry(emitter).or_insert(next);
                self.first_row.resize(next.max(word + 1), 0);
                Ok(self.uniform(ValueType::Int, word))
            }
            _ => Ok(self.living(emitter).into()),
        }
    }

    pub(super) fn living(&self, emitter: usize) -> Expr<'a> {
        self.builder.input(Type::Int, Input::Count(emitter))
    }

    /// The error for `emitter.member`, where that is not `count`.
    pub(super) fn not_of_emitter(&self, emitter: usize, member: &Name) -> Reported {
        let text = &*member.text;
        if text == "by_id" {
            return self.fail(uncalled_method(member));
        }
        let error = unknown("member", text, member.span, ["count"]);
        self.fail(match self.attributes[emitter].named(text) {
            Some(_) => error.help(format!(
                "each particle has its own: pick one, as in `[0].{text}`"
            )),
            None => error,
        })
    }

    /// `emitter[index]`.
    pub(super) fn particle_at(
        &mut self,
        emitter: usize,
        index: &'a ast::Expr,
        span: Span,
    ) -> Result<Object> {
        self.require_others(span)?;
        let index = self.typed(index, ValueType::Int)?.scalar();
        let valid = index.ge(0) & index.lt(self.living(emitter));
        Ok(self.particle(emitter, index, valid))
    }

    /// `emitter.by_id(id)`.
    pub(super) fn particle_by_id(
        &mut self,
        emitter: usize,
        method: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<Object> {
        self.require_others(span)?;
        let given = self.arguments(method, &["id"], 1, arguments, span)?;
        let id = self.convert(given.get(0), ValueType::Int)?.scalar();
        let (ids, count) = (self.survey(emitter, slot::ID), self.living(emitter));
        let id_at = |index| ids.builder().fetch(Type::Int, Buffer::Others, ids + index);

        // Ids rise by at least 1, and may wrap. The fewer gaps they have, the less there is to search.
        let (zero, last) = (self.builder.of(0), count - 1);
        let (rank, from_end) = (id - id_at(zero), id_at(last) - id);
        let is_below = |a: Expr<'a>, b: Expr<'a>| sort_key(a).lt(sort_key(b));
        let low = is_below(from_end, count).select(last - from_end, 0);
        let high = is_below(rank, count).select(rank, last);
        let index = self.first_not(low, high, |index| {
            is_below(id_at(index) - id_at(zero), rank)
        });
        Ok(self.particle(emitter, index, index.lt(count) & id_at(index).equals(id)))
    }

    /// The first of `low..high` that `is_before` is false for, or else `high`: a binary search.
    pub(super) fn first_not(
        &mut self,
        low: Expr<'a>,
        high: Expr<'a>,
        is_before: impl Fn(Expr<'a>) -> Expr<'a>,
    ) -> Expr<'a> {
        let id = self.run.variables.begin_loop(low.lt(high));
        self.builder.set_extent(id, Extent::Short);
        let [low, high] = [low, high].map(|first| self.builder.carry(id, first));
        let middle = (low + high).shr_logical(1);
        let rises = is_before(middle);
        let (next_low, next_high) = (rises.select(middle + 1, low), rises.select(high, middle));
        let turns = [(low, next_low), (high, next_high)];
        self.run.variables.end_loop(next_low.lt(next_high), turns)[0]
    }

    pub(super) fn particle(&mut self, emitter: usize, index: Expr<'a>, valid: Expr<'a>) -> Object {
        self.others.push(Other {
            emitter,
            index,
            valid,
        });
        Object::Particle(self.others.len() - 1)
    }

    /// `other.member`, in the space of the block that reads it.
    pub(super) fn member_of_particle(
        &mut self,
        other: Other<'a>,
        member: &Name,
    ) -> Result<Val<'a>> {
        let attributes = &self.attributes[other.emitter];
        match (&*member.text, attributes.named(&member.text)) {
            ("index", None) => return Ok(other.valid.select(other.index, -1).into()),
            ("valid", None) => return Ok(other.valid.into()),
            _ => {}
        }
        let attribute = self.attribute_named(attributes, member)?;
        let (ty, first) = (attribute.ty, attribute.slot);
        let mut read = |slot| self.slot_of(other.emitter, other.index, slot, ty.into());
        let stored = match first {
            slot::LIFE => (read(slot::AGE) / read(slot::LIFETIME)).into(),
            _ => Val::from_fn(ty, |k| read(first + k)),
        };
        let points = [Pose::point_to_world, Pose::point_to_local];
        let directions = [Pose::direction_to_world, Pose::direction_to_local];
        let from_parent = |changes| {
            let whole = self.change_from(other.emitter, stored, changes);
            self.with_parents(first, whole, |whole, parent| whole - parent)
        };
        let seen = match first {
            slot::POSITION | slot::PREVIOUS_POSITION => from_parent(points),
            slot::VELOCITY | slot::PREVIOUS_VELOCITY => from_parent(directions),
            slot::ACCELERATION => self.direction_from(other.emitter, stored),
            _ => stored,
        };
        Ok(seen.map(|part| {
            other
                .valid
                .select(part, self.builder.constant(part.ty(), 0))
        }))
    }

    /// A slot of the emitter's particle at `index`, which must be valid for it to mean anything.
    pub(super) fn slot_of(
        &mut self,
        emitter: usize,
        index: Expr<'a>,
        slot: usize,
        ty: Type,
    ) -> Expr<'a> {
        let start = self.survey(emitter, slot);
        self.builder.fetch(ty, Buffer::Others, start + index)
    }

    /// Warns where a standard module reads of others what only its partner, which is not called, sets.
    pub(super) fn warn_of_missing_partners(&self, emitters: &[Emitter], surveys: &[Survey]) {
        for &Survey { emitter, slot } in surveys {
            let emitter = &emitters[emitter];
            let mut writes = emitter.simulation().flat_map(|block| &block.writes);
            let mut attributes = emitter.attributes.list.iter();
            let private = attributes
                .find(|own| own.slot == slot && own.in_library && own.name.starts_with('_'));
            let Some(attribute) = private.filter(|_| writes.all(|write| write.0 != slot)) else {
                continue;
            };
            let partner = self.items.functions.iter().find(|function| {
                Files::is_standard(function.tree.name.span.file)
                    && function.contents().assigned.contains(&&*attribute.name)
            });
            if let Some(name) = partner.map(|function| &function.tree.name.text) {
                let message = format!(
                    "`{}` never calls `{name}`, which another module relies on",
                    emitter.name
                );
                let warning = Diagnostic::warning(message, emitter.span);
                self.fail(warning.help(format!("`motes doc {name}` says where to call it")));
            }
        }
    }

    /// Where a slot of an emitter's particles starts.
    fn survey(&mut self, emitter: usize, slot: usize) -> Expr<'a> {
        let next = self.surveys.len();
        let survey = *self.surveys.entry(Survey { emitter, slot }).or_insert(next);
        self.builder.input(Type::Int, Input::Survey(survey))
    }

    /// A point of an emitter's space, in that of the block. A flyweight's counts from its parent.
    pub(super) fn point_from(&self, emitter: usize, point: Val<'a>) -> Val<'a> {
        let whole = self.change_from(emitter, point, [Pose::point_to_world, Pose::point_to_local]);
        self.with_parent(whole, |whole, parent| whole - parent)
    }

    /// The same for a direction.
    pub(super) fn direction_from(&self, emitter: usize, v: Val<'a>) -> Val<'a> {
        self.change_from(
            emitter,
            v,
            [Pose::direction_to_world, Pose::direction_to_local],
        )
    }

    /// A point of the block's space, in that of an emitter.
    pub(super) fn point_for(&self, emitter: usize, point: Val<'a>) -> Vec3<'a> {
        let whole = self.with_parent(point, |own, parent| own + parent);
        (self.change_from(emitter, whole, [Pose::point_to_local, Pose::point_to_world])).array()
    }

    /// The same for a distance.
    pub(super) fn distance_for(&self, emitter: usize, distance: Expr<'a>) -> Expr<'a> {
        match (self.is_local(emitter), self.run.is_local) {
            (true, false) => distance / self.pose().size(),
            (false, true) => distance * self.pose().size(),
            _ => distance,
        }
    }

    /// Applies the first change if only the emitter is local, and the second if only the block is.
    fn change_from(&self, emitter: usize, v: Val<'a>, changes: [SpaceChange<'a>; 2]) -> Val<'a> {
        match (self.is_local(emitter), self.run.is_local) {
            (true, false) => Val::new(&changes[0](&self.pose(), v.array())),
            (false, true) => Val::new(&changes[1](&self.pose(), v.array())),
            _ => v,
        }
    }
}
