//! Timed generators: when each one runs, and the records that it hands to the pool.
//!
//! Every moment here is in ticks since the instance's last start.

use std::mem;

use glam::Vec3;
use motes_ir::time::{self, FOREVER};
use motes_ir::{Context, Emitter, Evaluator, FALSE, Firing, Program, Timing};

use super::burst::{Burst, BurstKernel};
use super::detail::Thinner;
use super::stream::Stream;
use super::{Environment, Group};

/// The moment that never comes.
pub(super) const NEVER: u64 = u64::MAX;

/// [`time::ticks`], quick for the values that most settings have.
pub(super) fn ticks(seconds: f32) -> u64 {
    match seconds {
        0.0 => 0,
        FOREVER.. => NEVER,
        _ => time::ticks(seconds),
    }
}

/// What is ahead of a timed generator, as of its last step.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Outlook {
    /// It cannot fire again.
    Over,
    /// It may fire again, and then ends.
    #[default]
    Finite,
    /// It goes on until it is stopped.
    Endless,
}

/// What a timed generator remembers of one instance, since its last start.
#[derive(Clone, Copy, Default)]
struct Timer {
    /// From the end of the emitter's delay to the start of its present cycle.
    cycled: u64,
    stream: Stream,
    burst: Burst,
    thinner: Thinner,
    outlook: Outlook,
}

/// The timers of all the instances of an effect.
pub(super) struct Timers {
    /// For each timed generator: its index in the program, its timing, and its timers by slot.
    generators: Vec<(usize, Timing, Vec<Timer>)>,
}

impl Timers {
    pub fn new(program: &Program) -> Self {
        let generators = program.generators.iter().enumerate();
        Self {
            generators: generators
                .filter_map(|(index, generator)| Some((index, generator.timing?, Vec::new())))
                .collect(),
        }
    }

    pub fn reset(&mut self, slot: usize) {
        for (.., timers) in &mut self.generators {
            timers.resize(timers.len().max(slot + 1), Timer::default());
            timers[slot] = Timer::default();
        }
    }

    pub fn copy(&mut self, from: usize, to: usize) {
        for (.., timers) in &mut self.generators {
            timers[to] = timers[from];
        }
    }

    /// The index and the outlook of each timed generator of an instance.
    pub fn outlooks(&self, slot: usize) -> impl Iterator<Item = (usize, Outlook)> {
        (self.generators.iter()).map(move |(index, _, timers)| (*index, timers[slot].outlook))
    }

    /// Sets each timer of `slot` to that of its generator's `predecessor`, in a slot of `other`.
    pub fn inherit(
        &mut self,
        slot: usize,
        other: &Self,
        original: usize,
        predecessor: impl Fn(usize) -> Option<usize>,
    ) {
        for (index, _, timers) in &mut self.generators {
            let mut others = other.generators.iter();
            if let Some((.., old)) = others.find(|old| Some(old.0) == predecessor(*index)) {
                timers[slot] = old[original];
                timers[slot].burst.unsettle();
            }
        }
    }
}

/// One step of one instance. It covers (`start`, `end`].
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub start: u64,
    pub end: u64,
    /// [`Header::clock`](motes_ir::Header::clock), which is at its end.
    clock: u32,
}

impl Step {
    pub fn ticks(&self) -> f64 {
        f64::from((self.end - self.start) as u32)
    }

    /// All of `count` births, at `moment`.
    pub fn firing(&self, moment: u64, count: u32) -> Firing {
        let left = (self.end - moment) as u32;
        Firing {
            count,
            moment: self.clock.wrapping_sub(left),
            time: time::seconds(moment) as f32,
            ahead: (f64::from(left) / self.ticks()) as f32,
            first: 0,
            total: count,
        }
    }
}

/// When an emitter's timed generators run: in cycles of `duration`, the first after `delay`.
pub(super) struct Window<'a> {
    delay: u64,
    duration: u64,
    /// Whether another cycle follows this one.
    pub repeats: bool,
    cycled: &'a mut u64,
}

impl<'a> Window<'a> {
    fn new(emitter: &Emitter, row: &[u32], cycled: &'a mut u64) -> Self {
        let duration = ticks(f32::from_bits(row[emitter.duration]));
        Self {
            delay: ticks(f32::from_bits(row[emitter.delay])),
            duration,
            repeats: row[emitter.looping] != FALSE && (1..NEVER).contains(&duration),
            cycled,
        }
    }

    /// The start of the present cycle.
    pub fn start(&self) -> u64 {
        self.delay.saturating_add(*self.cycled)
    }

    /// The end of the present cycle.
    pub fn end(&self) -> u64 {
        self.start().saturating_add(self.duration)
    }

    /// Begins the next cycle. Those that a change of settings left in the past are not made up.
    pub fn next_cycle(&mut self, step: Step) {
        *self.cycled = self.end().max(step.start) - self.delay;
    }

    /// Goes on to the last cycle that begins in `step`. Gives the part of the step that any cycle
    /// covers, as (start, end].
    fn cover(&mut self, step: Step) -> (u64, u64) {
        let start = self.start().max(step.start);
        if self.repeats && self.end() <= step.end {
            self.next_cycle(step);
            *self.cycled += (step.end - self.start()) / self.duration * self.duration;
        }
        (start, self.end().min(step.end))
    }

    /// How much of the time after `step` is in a cycle.
    fn outlook(&self, step: Step) -> Outlook {
        match self.end() {
            end if end <= self.start().max(step.end) => Outlook::Over,
            end if end == NEVER || self.repeats => Outlook::Endless,
            _ => Outlook::Finite,
        }
    }
}

/// The firings of one generator in one step of one instance.
#[derive(Default)]
pub(super) struct Firings {
    records: Vec<Firing>,
    /// How many more births can possibly find room.
    pub room: u32,
    /// The births that cannot.
    refused: u64,
}

impl Firings {
    pub fn push(&mut self, mut firing: Firing) {
        let count = firing.count.min(self.room);
        self.refuse((firing.count - count).into());
        if count > 0 {
            self.room -= count;
            firing.count = count;
            self.records.push(firing);
        }
    }

    pub fn refuse(&mut self, births: u64) {
        self.refused = self.refused.saturating_add(births);
    }
}

/// The memory that firing needs.
#[derive(Default)]
pub(super) struct Workspace {
    firings: Firings,
    pub evaluator: Evaluator,
}

impl Group {
    /// Hands the pool this step's firings, for each of the context's instances that is playing.
    pub(super) fn fire_timers(
        &mut self,
        context: &Context,
        environment: &Environment,
        workspace: &mut Workspace,
    ) {
        let Workspace { firings, evaluator } = workspace;
        let most_firings = environment.limits.step_firings;
        for &slot in context.slots {
            self.members[slot].can_fire = false;
        }
        for (index, timing, timers) in &mut self.timers.generators {
            let emitter = &self.program.emitters[self.program.generators[*index].emitter];
            // Once this generator alone has asked for a whole pool, the pool is full.
            let mut pool_room = context.budget.pool_particles;
            for &slot in context.slots {
                let (row, header) = (self.rows.row(slot), self.rows.header(slot));
                if header.playing == FALSE {
                    continue;
                }
                let (member, timer) = (&mut self.members[slot], &mut timers[slot]);
                let step = Step {
                    start: member.clock.age - u64::from(header.dt_ticks),
                    end: member.clock.age,
                    clock: header.clock,
                };
                let mut window = Window::new(emitter, row, &mut timer.cycled);
                let room = (row[emitter.capacity] as usize)
                    .min(context.budget.instance_particles)
                    .min(pool_room);
                firings.room = room as u32;

                let detail = match self.anatomy.thinnable[*index] {
                    true => member.detail(environment),
                    false => 1.0,
                };
                timer.outlook = match *timing {
                    Timing::Rate(word) => {
                        let rate = f32::from_bits(row[word]);
                        timer
                            .stream
                            .rate(rate, detail, window.cover(step), step, firings);
                        window.outlook(step)
                    }
                    Timing::Distance(word) => {
                        let [from, to] = [header.previous_pose, header.pose]
                            .map(|pose| Vec3::from(pose.position).as_dvec3());
                        let births = f64::from(f32::from_bits(row[word])) * from.distance(to);
                        (timer.stream).distance(
                            births * f64::from(detail),
                            window.cover(step),
                            step,
                            firings,
                        );
                        window.outlook(step)
                    }
                    Timing::EachStep(word) => {
                        let (start, end) = window.cover(step);
                        if start < end && end == step.end {
                            let count = timer.thinner.thin(count(row[word]), detail);
                            firings.push(step.firing(end, count));
                        }
                        window.outlook(step)
                    }
                    Timing::Burst(kernel) => {
                        let kernel = BurstKernel {
                            kernel: &self.program[kernel],
                            row,
                            context,
                            evaluator,
                            overruns: &mut member.overruns,
                        };
                        let thin = |count| timer.thinner.thin(count, detail);
                        (timer.burst).fire(kernel, window, step, most_firings, thin, firings)
                    }
                };

                member.can_fire |= timer.outlook != Outlook::Over;
                pool_room -= room - firings.room as usize;
                let refused = mem::take(&mut firings.refused);
                member.overruns += u64::from(refused > 0 && room < row[emitter.capacity] as usize);
                if !firings.records.is_empty() || refused > 0 {
                    let records = bytemuck::cast_slice(&firings.records);
                    self.pool.fire(*index, slot, records, refused);
                    firings.records.clear();
                }
            }
        }
    }
}

/// An int as a count.
pub(super) fn count(word: u32) -> u32 {
    word.cast_signed().max(0).cast_unsigned()
}
