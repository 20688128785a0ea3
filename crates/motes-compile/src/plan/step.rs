//! One step of one particle: ageing, `update`, stages and death. A newborn takes what is left of its step.

use motes_ir::{Expr, Type, header_word};

use super::age::seconds;
use super::birth::Birth;
use super::draft::{Draft, Phase, Target, flag};
use super::events::{Lived, Outbox};
use super::scene::{Circumstances, Particle, Scene, choose, remember_motion, set, vector};
use crate::attributes::slot;
use crate::checked::{Block, Event};

/// How much of a step a particle has before it.
#[derive(Clone, Copy)]
struct Stint<'b> {
    ticks: Expr<'b>,
    dt: Expr<'b>,
    /// Whether it runs `update` at all.
    runs: Expr<'b>,
    /// Whether its `spawn` block killed it.
    stillborn: Expr<'b>,
}

impl<'b> Scene<'b> {
    pub fn update_kernel(&self, emitter: usize, stored: Particle<'b>) -> Draft {
        let stint = Stint {
            ticks: self.uniform(Type::Int, header_word!(dt_ticks)),
            dt: self.now().dt,
            runs: self.builder.of(true),
            stillborn: self.builder.of(false),
        };
        self.step(Target::Update, stored, stint, Outbox::new(self, emitter))
    }

    pub fn birth_kernel(&self, emitter: usize, generator: usize, birth: Birth<'b>) -> Draft {
        let Birth {
            spawned,
            moment,
            rest,
            pace,
        } = birth;
        let mut outbox = Outbox::new(self, emitter);
        (outbox.born, outbox.overrun) = (Some(moment), spawned.overrun);
        outbox.raise(
            &Event::Birth,
            self.builder.of(true),
            moment,
            &spawned.particle,
        );
        outbox.signal(&spawned.signals, self.builder.of(true), &spawned.particle);

        let mut particle = spawned.particle;
        particle.extend([moment, self.builder.of(0)]);
        outbox.wind_clocks(&mut particle);
        if let (Some(slot), Some(pace)) = (self.pace_slot(emitter), pace) {
            set(&mut particle, slot, pace);
        }
        particle[slot::AGE] = self.age_of(emitter, &particle).seconds();
        let stint = Stint {
            ticks: rest,
            dt: seconds(rest),
            runs: !spawned.killed & rest.gt(0),
            stillborn: spawned.killed,
        };
        self.step(Target::Birth(generator), particle, stint, outbox)
    }

    pub fn stage_kernel(&self, emitter: usize, stage: &'b Block, stored: &[Expr<'b>]) -> Draft {
        let is_parent = self.checked.is_parent(emitter);
        let lives = stored[slot::ALIVE] | !is_parent;
        let mut before = stored.to_vec();
        self.forget_jumps(emitter, &mut before);
        let ran = self.run(stage, &before, &self.now_in(emitter));
        let mut after = ran.particle;
        self.measure(emitter, vector(stored, slot::POSITION), &mut after, None);
        let mut outbox = Outbox::new(self, emitter);
        outbox.pace = self.whole_pace(emitter, &after);
        outbox.overrun = lives & ran.overrun;
        outbox.signal(&ran.signals, lives, &after);
        outbox.raise(&Event::Death, ran.killed, self.clock(), &after);
        if is_parent {
            after[slot::ALIVE] = lives & !ran.killed;
        }
        outbox.into_draft(Target::Update, ran.killed & !is_parent, &after)
    }

    /// `before` has its age at the end of the step already.
    fn step(
        &self,
        target: Target,
        mut before: Particle<'b>,
        stint: Stint<'b>,
        mut outbox: Outbox<'_, 'b>,
    ) -> Draft {
        let emitter = outbox.emitter;
        let position = vector(&before, slot::POSITION);
        remember_motion(&mut before);
        self.forget_jumps(emitter, &mut before);
        let age = self.age_of(emitter, &before);
        let (is_past, overdue) = age.past(before[slot::LIFETIME]);
        // A dead parent is still updated, and raises nothing.
        let is_parent = self.checked.is_parent(emitter);
        let lives = before[slot::ALIVE] | !is_parent;
        let expired = stint.runs & lives & is_past;
        let updates = stint.runs & lives & !is_past;

        let ran = self.run(
            &self.checked.emitters[emitter].update,
            &before,
            &Circumstances {
                dt: stint.dt,
                ..self.now_in(emitter)
            },
        );
        let mut after = choose(stint.runs, &ran.particle, &before);
        outbox.overrun = outbox.overrun | (updates & ran.overrun);
        outbox.signal(&ran.signals, updates, &after);

        // A life that runs out ends inside the step, at that place along the velocity.
        let unlived = expired.select(overdue.to_int().clamp(0, stint.ticks), 0);
        let ticks = stint.ticks - unlived;
        let moved = [0, 1, 2].map(|k| position[k] + before[slot::VELOCITY + k] * seconds(ticks));
        set(&mut before, slot::POSITION, moved);
        before[slot::AGE] = before[slot::LIFETIME]
            .max(before[slot::AGE] - stint.dt)
            .max(0.0);
        let mut last = choose(expired, &before, &after);
        self.measure(emitter, position, &mut last, Some([ticks, unlived]));
        outbox.pace = self.whole_pace(emitter, &last);
        let dies = stint.stillborn | expired | (stint.runs & ran.killed);
        let end = self.clock() - unlived;
        outbox.raise(&Event::Death, dies, end, &last);
        outbox.follow(
            &Lived {
                last: &self.as_others_saw(emitter, &last, outbox.born, end),
                end,
                ticks,
                dies,
                counts: lives & !stint.stillborn,
            },
            &mut after,
        );

        if is_parent {
            after[slot::ALIVE] = lives & !dies;
            // Its flyweights must not stall in the step in which `kill` cuts its block short.
            let stalled = stint.runs & !ran.results[0];
            for axis in 0..3 {
                let [position, velocity] =
                    [slot::POSITION, slot::VELOCITY].map(|first| after[first + axis]);
                after[slot::POSITION + axis] =
                    stalled.select(position + velocity * stint.dt, position);
            }
        }
        let whole = [stint.ticks, self.builder.of(0)];
        self.measure(emitter, position, &mut after, Some(whole));
        set(&mut after, self.age_slot(emitter), age.words());
        outbox.into_draft(target, dies & !is_parent, &after)
    }
}

impl<'b> Outbox<'_, 'b> {
    fn into_draft(self, target: Target, removes: Expr<'b>, after: &[Expr<'b>]) -> Draft {
        Draft {
            removes: flag(removes),
            overrun: flag(self.overrun),
            emits: self.emits,
            ..Draft::new(Some(self.emitter), target, Some(Phase::Step), after)
        }
    }
}
