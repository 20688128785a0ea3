//! Trails. Each has a hidden emitter of *knots*: still copies of a particle, left along its path and
//! drawn as a ribbon. So a trail outlasts its particle, and no back end needs to know of trails.
//!
//! Every step leaves a knot, which is the trail's head. Most are gone a step later, so that a trail
//! has the same few knots at any frame rate.

use motes_ir::time::TICKS_PER_SECOND;
use motes_ir::{Builder, Expr, ValueType, header_word};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::emitter::Home;
use super::run::Stage;
use super::settings::Chosen;
use crate::attributes::{Attributes, Slot, slot};
use crate::checked::{
    Block, Emitter, Event, Generator, GeneratorKind, REMEMBERED, Sender, Source, Symbol, Trail,
};
use crate::limits::MAX_TRAIL_POINTS;

const DEFAULT_POINTS: usize = 24;
const SECOND: f32 = TICKS_PER_SECOND as f32;

impl<'a> Checker<'a> {
    /// Adds the emitter of knots for the `draw trail` at `span`.
    pub(super) fn trail(
        &mut self,
        chosen: &Chosen<'a>,
        home: Home,
        ordinal: usize,
        span: Span,
    ) -> Trail {
        let builder = self.builder;
        if chosen.get("seconds").is_none() {
            let error = Diagnostic::error("a trail must say how long it lasts", span);
            self.fail(error.help("write `draw trail(seconds: 0.5)`"));
        }
        let seconds = self.apart(
            self.run_in(home, Stage::Setting, "trail", ordinal),
            |this| chosen.read("seconds", |x| this.typed(x, ValueType::Float)),
        );
        let seconds = seconds.map_or(builder.of(0.0), |seconds| seconds.scalar().max(0.0));
        let points = chosen.read("points", |x| {
            self.constant_count(x, MAX_TRAIL_POINTS, "points in a trail")
        });
        let interval = seconds / points.unwrap_or(DEFAULT_POINTS) as f32;

        // A knot stays until the next has reached the end too.
        let longest = seconds + interval + self.settings.max_step;
        let lasting =
            seconds + interval + self.uniform(ValueType::Float, header_word!(dt)).scalar();
        let [clock, step] = [header_word!(clock), header_word!(dt_ticks)]
            .map(|word| self.uniform(ValueType::Int, word).scalar());
        let is_due = ((clock & i32::MAX) % (interval * SECOND).to_int().max(1)).lt(step);
        let lifetimes = [
            (Event::Birth, lasting),
            (Event::Living, is_due.select(lasting, 1.0 / SECOND)),
            (Event::Death, lasting),
        ];
        let generators = lifetimes.map(|(event, lifetime)| Generator {
            kind: match event {
                Event::Living => GeneratorKind::EachStep,
                _ => GeneratorKind::Burst,
            },
            sender: Some(Sender::Emitter(Source {
                emitter: home.emitter,
                event,
                span,
            })),
            arguments: plain_block(builder, &[], &[builder.of(1)]),
            transformed: false,
            body: plain_block(
                builder,
                &[(slot::LIFETIME, lifetime.clamp(0.0, longest))],
                &[],
            ),
        });
        let knots = Emitter {
            name: String::new(),
            span,
            local: home.is_local,
            parent: None,
            follows: Some(home.emitter),
            attributes: Attributes::default(),
            settings: self.emitter_settings(&Chosen::default(), home),
            update: plain_block(builder, &[], &[]),
            stages: Vec::new(),
            stage_runs: Vec::new(),
            generators: generators.into(),
            drawings: Vec::new(),
        };
        self.knots.push(knots);
        Trail {
            knots: self.items.emitters.len() + self.knots.len() - 1,
            seconds: seconds.value(),
        }
    }
}

/// Has each of `knots` copy a particle of `owner`, whose attributes are now all known. Only what the
/// trail's block reads will be stored.
pub fn remember(knots: &mut Emitter, owner: &Emitter, builder: &Builder) {
    let slots = &owner.attributes.slots;
    let alike = (0..slots.len())
        .filter(|slot| !REMEMBERED.contains(slot))
        .map(|slot| (slot, slot));
    let copies = alike.chain((slots.len()..).zip(REMEMBERED));
    let writes = copies.map(|(to, from)| {
        (
            to,
            Symbol::Source(from).expr(builder, slots[from].ty).value(),
        )
    });
    for generator in &mut knots.generators {
        generator.body.writes.extend(writes.clone());
    }
    let remembered = REMEMBERED.map(|slot| slots[slot]);
    let blank = |slot: &Slot| Slot {
        first: builder.constant(slot.ty, 0).value(),
        ..*slot
    };
    knots.attributes = Attributes {
        list: owner.attributes.list.clone(),
        slots: slots.iter().chain(&remembered).map(blank).collect(),
    };
}

fn plain_block(builder: &Builder, writes: &[(usize, Expr)], results: &[Expr]) -> Block {
    let never = builder.of(false).value();
    Block {
        writes: writes
            .iter()
            .map(|&(slot, value)| (slot, value.value()))
            .collect(),
        results: results.iter().map(|result| result.value()).collect(),
        signals: Vec::new(),
        killed: never,
        overrun: never,
    }
}
