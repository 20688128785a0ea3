//! Flyweights: emitters whose particles each hang on a particle of another.

use std::iter;

use motes_ir::{Expr, Type};
use motes_syntax::Diagnostic;
use motes_syntax::ast::{self, MemberKind, Name};

use super::Checker;
use super::emitter::SPACES;
use super::items::Item;
use super::run::Stage;
use super::value::Val;
use crate::attributes::slot;
use crate::checked::{Sender, Symbol};
use crate::limits::{MAX_EMITTERS, MAX_GENERATIONS};
use crate::report::{Reported, Result, past_limit};

impl<'a> Checker<'a> {
    /// Finds the emitter after each `of`.
    pub(super) fn find_parents(&mut self) {
        let trees = self.items.emitters.clone();
        if trees.len() > MAX_EMITTERS {
            return;
        }
        let named = trees
            .iter()
            .map(|tree| Some(self.emitter_named(tree.parent.as_ref()?, "flyweights")));
        self.parents = named.collect();
        for (index, tree) in trees.iter().enumerate() {
            let Some(name) = &tree.parent else { continue };
            let line: Vec<_> = self.ancestors(index).take(MAX_GENERATIONS + 1).collect();
            let error = if line.contains(&index) {
                let message = format!("`{}` would be a flyweight of itself", tree.name.text);
                Diagnostic::error(message, name.span)
            } else if line.len() > MAX_GENERATIONS {
                past_limit(MAX_GENERATIONS, "flyweights of flyweights", name.span)
            } else {
                continue;
            };
            self.parents[index] = Some(Err(self.fail(error)));
        }
    }

    /// The emitter after `of`, which is to have `what`.
    pub(super) fn emitter_named(&self, name: &Name, what: &str) -> Result<usize> {
        match self.sender(name, None)? {
            Sender::Emitter(source) => Ok(source.emitter),
            Sender::Host(_) => {
                let message = format!(
                    "`{}` is an event, and only an emitter has {what}",
                    name.text
                );
                Err(self.error(message, name.span))
            }
        }
    }

    pub(super) fn parent_of(&self, emitter: usize) -> Option<usize> {
        self.parents.get(emitter).copied()??.ok()
    }

    fn ancestors(&self, emitter: usize) -> impl Iterator<Item = usize> {
        iter::successors(self.parent_of(emitter), |&parent| self.parent_of(parent))
    }

    /// Whether an emitter has flyweights. The one that stands in for an unknown caller might.
    pub(super) fn is_parent(&self, emitter: usize) -> bool {
        emitter >= self.parents.len()
            || self
                .parents
                .iter()
                .any(|parent| matches!(parent, Some(Ok(own)) if *own == emitter))
    }

    /// Whether an emitter's particles move with the instance. A flyweight does as its parent does.
    pub(super) fn is_local(&self, emitter: usize) -> bool {
        let eldest = self.ancestors(emitter).last().unwrap_or(emitter);
        let mut members = self.items.emitters[eldest].members.iter();
        let space = members.find_map(|member| match &member.kind {
            MemberKind::Setting(setting) if setting.name.text == "space" => Some(&setting.value),
            _ => None,
        });
        space.is_some_and(|space| self.word("space", space, &SPACES).unwrap_or(false))
    }

    /// Reports a generator of flyweights whose source is not their parent.
    pub(super) fn require_parent_as_source(
        &self,
        emitter: usize,
        spawn: &ast::Spawn,
        source: Option<Result<Item>>,
    ) {
        let Some(parent) = self.parent_of(emitter) else {
            return;
        };
        if source.is_some_and(|source| source.is_ok_and(|source| source != Item::Emitter(parent)))
            || source.is_none()
        {
            let name = &self.items.emitters[parent].name.text;
            let span =
                (spawn.source.as_ref()).map_or(spawn.generator.span, |source| source.name.span);
            let error = Diagnostic::error(
                format!("a flyweight of `{name}` is spawned from a `{name}`"),
                span,
            );
            self.fail(error.help(format!(
                "write `on {name}`, or name one of its events, as in `on {name}.birth`"
            )));
        }
    }

    /// `parent.member`.
    pub(super) fn member_of_parent(&self, parent: &Name, member: &Name) -> Result<Val<'a>> {
        let link = (self.run.emitter).and_then(|emitter| self.parents.get(emitter).copied()?);
        match (link, self.run.stage) {
            (_, Stage::Uncalled) => Err(Reported),
            (Some(_), Stage::Arguments) => self.member_of_source(parent, member),
            (Some(_), _) if self.run.is_trail => {
                let error = Diagnostic::error(
                    "a trail cannot read `parent`, since it outlasts its particle",
                    parent.span,
                );
                Err(self.fail(error.help("copy what it needs into an attribute in `update`")))
            }
            (Some(link), _) => {
                self.require_particle(parent)?;
                self.member_of_other(&self.attributes[link?], member, Symbol::Parent)
            }
            (None, _) => {
                let error = Diagnostic::error("there is no `parent` here", parent.span);
                Err(self.fail(error.help("only the blocks of a flyweight have one, as in `emitter puff of cloud`; a generator with `on` has a `source`")))
            }
        }
    }

    /// `_parent.member`, a vector. With it a standard module serves any particle, since it is zero
    /// for one that no parent carries.
    pub(super) fn motion_of_parent(&self, parent: &Name, member: &Name) -> Result<Val<'a>> {
        if self.is_carried() {
            self.member_of_parent(parent, member)
        } else {
            Ok(Val::new(&[self.builder.of(0.0); 3]))
        }
    }

    /// Whether `position` and `velocity` count from a parent's here.
    fn is_carried(&self) -> bool {
        let emitter = self.run.emitter.filter(|_| self.run.stage.has_particle());
        emitter.is_some_and(|emitter| self.parent_of(emitter).is_some()) && !self.run.is_trail
    }

    /// `combine` of a point and the parent's position, where `position` is an offset from that.
    pub(super) fn with_parent(
        &self,
        point: Val<'a>,
        combine: fn(Expr<'a>, Expr<'a>) -> Expr<'a>,
    ) -> Val<'a> {
        self.with_parents(slot::POSITION, point, combine)
    }

    /// The same for any vector that counts from the parent's, whose first slot is `first`.
    pub(super) fn with_parents(
        &self,
        first: usize,
        vector: Val<'a>,
        combine: fn(Expr<'a>, Expr<'a>) -> Expr<'a>,
    ) -> Val<'a> {
        if !self.is_carried() {
            return vector;
        }
        Val::from_fn(vector.ty, |k| {
            combine(
                vector.part(k),
                Symbol::Parent(first + k).expr(self.builder, Type::Float),
            )
        })
    }

    /// Whether `kill` does anything. A parent that is dead already runs on past it.
    pub(super) fn can_die(&self) -> Expr<'a> {
        match self.run.emitter {
            Some(emitter)
                if matches!(self.run.stage, Stage::Update | Stage::Pass)
                    && self.is_parent(emitter) =>
            {
                Symbol::Own(slot::ALIVE).expr(self.builder, Type::Bool)
            }
            _ => self.builder.of(true),
        }
    }
}
