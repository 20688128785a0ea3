//! A particle's birth: from a generator's record to the end of its `spawn` block.

use std::mem::offset_of;

use motes_ir::{Expr, Firing, Input, Type, header_word};

use super::age::seconds;
use super::events::word;
use super::scene::{
    Circumstances, Particle, Ran, Scene, choose, place_in_world, remember_motion, set,
};
use crate::attributes::slot;
use crate::checked::{Event, Generator, Sender};
use crate::geometry::Pose;

/// An event that waits is served at most this many ticks late, which keeps ages from wrapping.
const LATEST: i32 = 1 << 30;

/// A particle that has just been born.
#[derive(Clone)]
pub struct Birth<'b> {
    /// The `spawn` block's outcome, with the particle in its emitter's space.
    pub spawned: Ran<'b>,
    /// The instance's clock at its birth.
    pub moment: Expr<'b>,
    /// The ticks from then to the end of the step.
    pub rest: Expr<'b>,
    /// What it has in its [`PACE_SLOTS`](super::rewind::PACE_SLOTS), if it is the knot of a trail.
    pub pace: Option<[Expr<'b>; 4]>,
}

/// What a record says of one birth.
pub struct Occasion<'b> {
    pub moment: Expr<'b>,
    pub nth: Expr<'b>,
    pub total: Expr<'b>,
    pub source: Particle<'b>,
    /// Where the source was at that moment, in its own space.
    pub start: Option<[Expr<'b>; 3]>,
}

impl<'b> Scene<'b> {
    pub fn field(&self, ty: Type, word: usize) -> Expr<'b> {
        self.builder.input(ty, Input::Field(word))
    }

    /// The birth from each of an emitter's generators.
    pub fn births(&self, emitter: usize) -> &[Birth<'b>] {
        self.known[emitter].births.get_or_init(|| {
            let generators = self.checked.emitters[emitter].generators.iter();
            generators
                .map(|generator| self.birth(emitter, generator))
                .collect()
        })
    }

    fn birth(&self, emitter: usize, generator: &'b Generator) -> Birth<'b> {
        let firing = |ty, offset: usize| self.field(ty, offset / 4);
        let mut occasion = match &generator.sender {
            Some(Sender::Emitter(source)) => self.occasion(generator, source),
            Some(Sender::Host(event)) => self.host_occasion(*event),
            None => Occasion {
                moment: firing(Type::Int, offset_of!(Firing, moment)),
                nth: firing(Type::Int, offset_of!(Firing, first))
                    + self.builder.input(Type::Int, Input::Nth),
                total: firing(Type::Int, offset_of!(Firing, total)),
                source: Vec::new(),
                start: None,
            },
        };
        if let Some(owner) = self.checked.emitters[emitter].follows {
            self.assume_constants(owner, &mut occasion.source);
        }
        let now = self.now_in(emitter);
        let previous = self.pose_at(header_word!(previous_pose));
        let (rest, time, pose) = match generator.sender {
            Some(_) => {
                let rest = (self.clock() - occasion.moment).clamp(0, LATEST);
                let time = (now.time - seconds(rest)).max(0.0);
                (rest, time, self.pose_before(rest))
            }
            None => {
                let [time, ahead] = [offset_of!(Firing, time), offset_of!(Firing, ahead)]
                    .map(|at| firing(Type::Float, at));
                let pose = now.pose.towards(&previous, ahead);
                (self.clock() - occasion.moment, time, pose)
            }
        };
        let at = Circumstances {
            time,
            pose,
            nth: occasion.nth,
            total: occasion.total,
            source: occasion.source,
            ..now.clone()
        };

        let mut particle = self.first_values(emitter, &at);
        if self.checked.emitters[emitter].parent.is_some() {
            particle[slot::PARENT] = at.source[slot::ID];
            (self.inheritance(emitter)).for_each(|slot| particle[slot] = at.parent[slot]);
        } else if generator.sender.is_some() {
            let is_local = |emitter: usize| self.checked.emitters[emitter].local;
            // The host's event is in world space, and at the origin if it has no position.
            let (start, from_local) = match occasion.start {
                Some(start) => (
                    start,
                    generator
                        .source()
                        .is_some_and(|source| is_local(source.emitter)),
                ),
                None => ([self.builder.of(0.0); 3], true),
            };
            let start = match [from_local, is_local(emitter)] {
                [true, false] => pose.point_to_world(start),
                [false, true] => pose.point_to_local(start),
                _ => start,
            };
            set(&mut particle, slot::POSITION, start);
            set(&mut particle, slot::PREVIOUS_POSITION, start);
        }
        let mut spawned = self.run(&generator.body, &particle, &at);
        if generator.transformed {
            // Most instances only move. Their turn and scale are then hoisted, and the rest skipped.
            let unturned = Pose {
                position: pose.position,
                ..now.pose
            };
            let words = 3..motes_ir::Pose::WORDS;
            let turns = words.fold(self.builder.of(false), |any, k| {
                any | !now.pose.word(k).equals(previous.word(k))
            });
            let [turning, steady] =
                [pose, unturned].map(|pose| place_in_world(&spawned.particle, &pose));
            spawned.particle = choose(turns, &turning, &steady);
        }
        remember_motion(&mut spawned.particle);
        Birth {
            spawned,
            moment: self.clock() - rest,
            rest,
            pace: self.knot_pace(emitter, generator),
        }
    }

    fn knot_pace(&self, emitter: usize, generator: &Generator) -> Option<[Expr<'b>; 4]> {
        let (owner, source) = (self.checked.emitters[emitter].follows?, generator.source()?);
        self.checked.settings.interpolates.then(|| {
            let first = word::SOURCE + self.age_slot(owner);
            let [x, y, z] = [0, 1, 2].map(|axis| self.field(Type::Float, first + axis));
            [x, y, z, self.builder.of(source.event == Event::Death)]
        })
    }

    /// Puts in a record from `emitter` what all its particles have alike, so that a trail's knots
    /// need not store it.
    fn assume_constants(&self, emitter: usize, source: &mut [Expr<'b>]) {
        let seen = self.as_others_see(emitter, &self.stored_particle(emitter));
        for (word, known) in source.iter_mut().zip(seen) {
            if known.constant().is_some() {
                *word = known;
            }
        }
    }

    fn first_values(&self, emitter: usize, at: &Circumstances<'b>) -> Particle<'b> {
        let id = self.builder.input(Type::Int, Input::Id);
        let slots = &self.checked.emitters[emitter].attributes.slots;
        let firsts: Vec<_> = slots.iter().map(|slot| slot.first).collect();
        let mut particle = self.import(&firsts, &[id; slot::ID + 1], at);
        particle[slot::ID] = id;
        particle
    }
}
