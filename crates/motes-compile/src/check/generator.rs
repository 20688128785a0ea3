//! `spawn` blocks.

use motes_ir::time::FOREVER;
use motes_ir::{Expr, Type, ValueType};
use motes_syntax::Diagnostic;
use motes_syntax::ast::{self, Argument, Name};

use super::Checker;
use super::emitter::{Home, SPACES};
use super::items::Item;
use super::run::{Run, Stage};
use super::value::all;
use crate::attributes::slot;
use crate::checked::{Emitter, Event, Export, Generator, GeneratorKind, Sender, Source, Symbol};
use crate::report::{Reported, Result, duplicate, unknown};

const KINDS: [(&str, GeneratorKind, &[&str]); 4] = [
    ("rate", GeneratorKind::Rate, &["per_second"]),
    (
        "burst",
        GeneratorKind::Burst,
        &["count", "at", "every", "times"],
    ),
    ("distance", GeneratorKind::Distance, &["per_unit"]),
    ("each_step", GeneratorKind::EachStep, &["count"]),
];

fn is_space(argument: &&Argument) -> bool {
    argument.label.as_ref().and_then(ast::Expr::as_name) == Some("space")
}

impl<'a> Checker<'a> {
    pub(super) fn generator(
        &mut self,
        spawn: &'a ast::Spawn,
        home: Home,
        ordinal: usize,
    ) -> Result<Generator> {
        let name = &spawn.generator;
        let known = KINDS.iter().find(|kind| kind.0 == name.text);
        let known = known.ok_or_else(|| {
            self.fail(unknown(
                "generator",
                &name.text,
                name.span,
                KINDS.map(|kind| kind.0),
            ))
        });
        let sender =
            (spawn.source.as_ref()).map(|source| self.sender(&source.name, source.event.as_ref()));
        let source = sender.as_ref().map(|sender| match sender {
            Ok(Sender::Emitter(source)) => Ok(Item::Emitter(source.emitter)),
            Ok(Sender::Host(event)) => Ok(Item::Event(*event)),
            Err(reported) => Err(*reported),
        });
        self.require_parent_as_source(home.emitter, spawn, source);
        let transformed =
            !self.spawns_in_world_space(spawn, home) && source.is_none() && !home.is_local;

        let arguments = known.map(|&(_, kind, names)| {
            let run = Run {
                source,
                draws_afresh: kind != GeneratorKind::Burst,
                // A timed generator has the ordinal of its firing in this place.
                id: Symbol::Source(slot::ID).expr(self.builder, Type::Int),
                ..self.run_in(home, Stage::Arguments, "when", ordinal)
            };
            self.block_of(run, |this| {
                this.generator_arguments(spawn, kind, names)
                    .unwrap_or_default()
            })
        });
        let run = Run {
            source,
            is_local: home.is_local || transformed,
            ..self.run_in(home, Stage::Spawn, "spawn", ordinal)
        };
        let body = self.block_of(run, |this| {
            this.statements(&spawn.body);
            Vec::new()
        });

        let (kind, sender) = (known?.1, sender.transpose()?);
        let is_living =
            matches!(&sender, Some(Sender::Emitter(source)) if source.event == Event::Living);
        if sender.is_some() && !is_living {
            self.require_plain_burst(spawn, kind)?;
        }
        Ok(Generator {
            kind,
            sender,
            arguments: arguments?,
            transformed,
            body,
        })
    }

    fn generator_arguments(
        &mut self,
        spawn: &'a ast::Spawn,
        kind: GeneratorKind,
        names: &[&str],
    ) -> Result<Vec<Expr<'a>>> {
        let name = &spawn.generator;
        let call = spawn
            .arguments
            .last()
            .map_or(name.span, |last| name.span.to(last.span));
        let given = self.arguments(
            name,
            names,
            1,
            spawn
                .arguments
                .iter()
                .filter(|argument| !is_space(argument)),
            call,
        )?;
        let float = |operand| {
            self.convert(operand, ValueType::Float)
                .map(|value| value.scalar())
        };
        let optional = |index, default: f32| float(given.optional(index, self.builder.of(default)));
        Ok(match kind {
            GeneratorKind::Rate | GeneratorKind::Distance => vec![float(given.get(0))?],
            GeneratorKind::EachStep => vec![self.count(given.get(0))?],
            GeneratorKind::Burst => {
                let [count, at, every, times] = all([
                    self.count(given.get(0)),
                    optional(1, 0.0),
                    optional(2, FOREVER),
                    optional(3, FOREVER),
                ])?;
                vec![count, at, every, times.floor()]
            }
        })
    }

    fn spawns_in_world_space(&self, spawn: &ast::Spawn, home: Home) -> bool {
        let mut given = spawn.arguments.iter().filter(is_space);
        let Some(space) = given.next() else {
            return false;
        };
        if let Some(again) = given.next() {
            self.fail(duplicate("space", again.span, space.span));
        }
        if spawn.source.is_some() || home.is_local {
            self.error(
                "`space` is for the timed generators of an emitter in world space",
                space.span,
            );
        }
        self.word("space", &space.value, &SPACES)
            .is_ok_and(|is_local| !is_local)
    }

    fn require_plain_burst(&self, spawn: &ast::Spawn, kind: GeneratorKind) -> Result<()> {
        let mut others = spawn
            .arguments
            .iter()
            .filter(|argument| !is_space(argument))
            .skip(1);
        let misfit = if kind == GeneratorKind::Burst {
            others.next().map(|argument| argument.span)
        } else {
            Some(spawn.generator.span)
        };
        misfit.map_or(Ok(()), |span| {
            let error = Diagnostic::error("an event is one moment, so it takes a plain `burst(count)`", span);
            Err(self.fail(error.help("to spawn for as long as a particle lives, name its emitter alone, as in `on rocket`")))
        })
    }

    /// What `name`, or `name.event`, stands for after `on` or `export`.
    pub(super) fn sender(&self, name: &Name, event: Option<&Name>) -> Result<Sender> {
        let emitter = match (self.items.emitter(name), event) {
            (Some(Item::Emitter(emitter)), _) => emitter,
            (Some(Item::Event(index)), None) => return Ok(Sender::Host(index)),
            (Some(Item::Event(_)), Some(event)) => return Err(self.event_of_event(name, event)),
            (Some(_), _) => return Err(Reported),
            (None, _) => {
                let emitters = self.items.emitters.iter().map(|emitter| &emitter.name);
                let known = emitters.chain(self.items.events.iter().copied());
                let known = known.map(|name| &*name.text);
                return Err(self.fail(unknown("emitter", &name.text, name.span, known)));
            }
        };
        Ok(Sender::Emitter(Source {
            emitter,
            event: match event.map(|event| &*event.text) {
                None => Event::Living,
                Some("birth") => Event::Birth,
                Some("death") => Event::Death,
                Some(signal) => Event::Signal(signal.into()),
            },
            span: event.unwrap_or(name).span,
        }))
    }

    /// Reports each source that waits for a signal which its emitter never raises.
    pub(super) fn check_signals(&self, emitters: &[Emitter], exports: &[Export]) {
        let generators = emitters.iter().flat_map(|emitter| &emitter.generators);
        let exported = exports.iter().map(|export| &export.source);
        let sources = generators.filter_map(Generator::source).chain(exported);
        for source in sources.filter(|_| self.is_intact && !self.spent.gave_up) {
            let emitter = &emitters[source.emitter];
            let raised = (emitter.simulation())
                .flat_map(|block| &block.signals)
                .map(|signal| &*signal.0);
            // A block with an error may have stopped short of its `signal`.
            if let Event::Signal(name) = &source.event
                && !raised.clone().any(|raised| raised == name)
                && !self.skipped_in.contains(&source.emitter)
                && !self.has_error_in(source.emitter)
            {
                let mut known: Vec<_> = ["birth", "death"].into_iter().chain(raised).collect();
                known.sort_unstable();
                known.dedup();
                let error = unknown("event", name, source.span, known);
                self.fail(error.help(format!(
                    "`{}` could raise it with `signal {name}`",
                    emitter.name
                )));
            }
        }
    }

    fn has_error_in(&self, emitter: usize) -> bool {
        let tree = self.items.emitters[emitter];
        tree.members
            .last()
            .is_some_and(|last| self.report.has_error_in(tree.name.span.to(last.span)))
    }
}
