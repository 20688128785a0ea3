//! Links with the host: births from its events, and the records that are exported to it.

use motes_ir::{Emit, Expr, HostEvent, Input, Place, Type};

use super::birth::Occasion;
use super::draft::{Draft, Phase, Target, flag};
use super::scene::{Circumstances, Particle, Scene, place_in_world, vector};
use crate::attributes::slot;
use crate::checked::{Event, FIRST_FIELD, Generator};

impl<'b> Scene<'b> {
    /// The host's event as `source` reads it.
    fn event_as_source(&self, event: &HostEvent) -> Particle<'b> {
        let mut source = vec![self.field(Type::Int, HostEvent::ORDINAL); FIRST_FIELD];
        for field in &event.fields {
            let words = field.word..field.word + field.ty.components();
            source.extend(words.map(|word| self.field(field.ty.into(), HostEvent::FIELDS + word)));
        }
        source
    }

    /// Reads the record of the host's event at this index.
    pub fn host_occasion(&self, event: usize) -> Occasion<'b> {
        let event = &self.checked.events[event];
        let source = self.event_as_source(event);
        Occasion {
            moment: self.field(Type::Int, HostEvent::MOMENT),
            nth: self.builder.input(Type::Int, Input::Nth),
            total: self.field(Type::Int, 0),
            start: (event.position()).map(|word| vector(&source, FIRST_FIELD + word)),
            source,
        }
    }

    /// The kernel that gives a generator's count for one of the host's events.
    pub fn count_kernel(&self, generator: &'b Generator, event: usize) -> Draft {
        let at = Circumstances {
            source: self.event_as_source(&self.checked.events[event]),
            ..self.now()
        };
        let ran = self.run(&generator.arguments, &[], &at);
        Draft {
            overrun: flag(ran.overrun),
            ..Draft::new(None, Target::Words, Some(Phase::Step), &ran.results[..1])
        }
    }

    /// What an emitter sends to the host when one of its particles raises `event` at `moment`.
    pub fn export(
        &self,
        emitter: usize,
        event: &Event,
        when: Expr<'b>,
        moment: Expr<'b>,
        particle: &[Expr<'b>],
    ) -> Option<Emit> {
        let mut exports = self.checked.exports.iter().enumerate();
        let (index, export) = exports
            .find(|(_, export)| export.source.emitter == emitter && export.source.event == *event)
            .filter(|_| !when.is_never())?;
        let mut particle = match self.checked.emitters[emitter].local {
            true => place_in_world(particle, &self.pose_before(self.clock() - moment)),
            false => particle.to_vec(),
        };
        particle[slot::LIFE] = particle[slot::AGE] / particle[slot::LIFETIME];
        self.charge(particle.len());
        let words = (export.attributes.iter()).flat_map(|attribute| &particle[attribute.slots()]);
        Some(Emit {
            queue: self.generators + index,
            when: when.value(),
            record: [&self.builder.of(1)]
                .into_iter()
                .chain(words)
                .map(|word| word.value())
                .collect(),
        })
    }
}

/// The words of an event's record that hold a place in the world.
pub fn event_places(event: &HostEvent) -> Vec<Place> {
    let places = |word| {
        (0..3).map(move |axis| Place {
            word: HostEvent::FIELDS + word + axis,
            axis,
        })
    };
    event.position().into_iter().flat_map(places).collect()
}
