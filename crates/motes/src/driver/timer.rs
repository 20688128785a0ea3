//! Timed generators: when each one runs, and the records that it hands to the pool.
//!
//! Every moment here is in ticks since the instance's last start.

use std::mem;

use glam::Vec3;
use motes_ir::time::{self, FOREVER};
use motes_ir::{Context, Emitter, Evaluator, FALSE, Firing, Program, Timing};

use super::anatomy::has_fixed_cycle;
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
    thinner: Thinner,
    outlook: Outlook,
}

/// The timers of all the instances of an effect.
pub(super) struct Timers {
    generators: Vec<Timed>,
}

/// A timed generator.
struct Timed {
    /// Its place among all the program's generators.
    index: usize,
    timing: Timing,
    /// Its emitter's, if that is the same in every instance and step.
    cycle: Option<Cycle>,
    /// By slot.
    timers: Vec<Timer>,
    /// By slot, if it is a burst.
    bursts: Vec<Burst>,
}

impl Timers {
    pub fn new(program: &Program) -> Self {
        let generators = program.generators.iter().enumerate();
        let timed = generators.filter_map(|(index, generator)| {
            let emitter = &program.emitters[generator.emitter];
            Some(Timed {
                index,
                timing: generator.timing?,
                cycle: has_fixed_cycle(program, emitter)
                    .then(|| Cycle::of(emitter, &program.first_row)),
                timers: Vec::new(),
                bursts: Vec::new(),
            })
        });
        Self {
            generators: timed.collect(),
        }
    }

    pub fn reset(&mut self, slot: usize) {
        fn reset<T: Clone + Default>(all: &mut Vec<T>, slot: usize) {
            all.resize(all.len().max(slot + 1), T::default());
            all[slot] = T::default();
        }
        for timed in &mut self.generators {
            reset(&mut timed.timers, slot);
            if let Timing::Burst(_) = timed.timing {
                reset(&mut timed.bursts, slot);
            }
        }
    }

    pub fn copy(&mut self, from: usize, to: usize) {
        for timed in &mut self.generators {
            timed.timers[to] = timed.timers[from];
            if let Some(&burst) = timed.bursts.get(from) {
                timed.bursts[to] = burst;
            }
        }
    }

    /// The index and the outlook of each timed generator of an instance.
    pub fn outlooks(&self, slot: usize) -> impl Iterator<Item = (usize, Outlook)> {
        (self.generators.iter()).map(move |timed| (timed.index, timed.timers[slot].outlook))
    }

    /// Sets each timer of `slot` to that of its generator's `predecessor`, in a slot of `other`.
    pub fn inherit(
        &mut self,
        slot: usize,
        other: &Self,
        original: usize,
        predecessor: impl Fn(usize) -> Option<usize>,
    ) {
        for timed in &mut self.generators {
            let mut others = other.generators.iter();
            let Some(old) = others.find(|old| Some(old.index) == predecessor(timed.index)) else {
                continue;
            };
            timed.timers[slot] = old.timers[original];
            if let (Some(burst), Some(old)) = (timed.bursts.get_mut(slot), old.bursts.get(original))
            {
                *burst = *old;
                burst.unsettle();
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
    #[inline]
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
#[derive(Clone, Copy)]
struct Cycle {
    delay: u64,
    duration: u64,
    repeats: bool,
}

impl Cycle {
    fn of(emitter: &Emitter, row: &[u32]) -> Self {
        let duration = ticks(f32::from_bits(row[emitter.duration]));
        Self {
            delay: ticks(f32::from_bits(row[emitter.delay])),
            duration,
            repeats: row[emitter.looping] != FALSE && (1..NEVER).contains(&duration),
        }
    }
}

/// The present cycle of one timer.
pub(super) struct Window<'a> {
    cycle: Cycle,
    cycled: &'a mut u64,
}

impl Window<'_> {
    /// Whether another cycle follows this one.
    pub fn repeats(&self) -> bool {
        self.cycle.repeats
    }

    /// The start of the present cycle.
    pub fn start(&self) -> u64 {
        self.cycle.delay.saturating_add(*self.cycled)
    }

    /// The end of the present cycle.
    pub fn end(&self) -> u64 {
        self.start().saturating_add(self.cycle.duration)
    }

    /// Begins the next cycle. Those that a change of settings left in the past are not made up.
    pub fn next_cycle(&mut self, step: Step) {
        *self.cycled = self.end().max(step.start) - self.cycle.delay;
    }

    /// Goes on to the last cycle that begins in `step`. Gives the part of the step that any cycle
    /// covers, as (start, end].
    fn cover(&mut self, step: Step) -> (u64, u64) {
        let start = self.start().max(step.start);
        if self.repeats() && self.end() <= step.end {
            self.next_cycle(step);
            *self.cycled += (step.end - self.start()) / self.cycle.duration * self.cycle.duration;
        }
        (start, self.end().min(step.end))
    }

    /// How much of the time after `step` is in a cycle.
    fn outlook(&self, step: Step) -> Outlook {
        match self.end() {
            end if end <= self.start().max(step.end) => Outlook::Over,
            end if end == NEVER || self.repeats() => Outlook::Endless,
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

    /// Adds firings of one birth each, which must all have room.
    #[inline]
    pub fn extend(&mut self, singles: impl ExactSizeIterator<Item = Firing>) {
        self.room -= singles.len() as u32;
        self.records.extend(singles);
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
            self.paces[slot].can_fire = false;
        }
        let may_thin = environment.quality < 1.0 || self.has_detail_range;
        for timed in &mut self.timers.generators {
            let thins = may_thin && self.anatomy.thinnable[timed.index];
            let emitter = &self.program.emitters[self.program.generators[timed.index].emitter];
            // Once this generator alone has asked for a whole pool, the pool is full.
            let mut pool_room = context.budget.pool_particles;
            for &slot in context.slots {
                let (row, header) = (self.rows.row(slot), self.rows.header(slot));
                if header.playing == FALSE {
                    continue;
                }
                let (pace, timer) = (&mut self.paces[slot], &mut timed.timers[slot]);
                let step = Step {
                    start: pace.clock.age - u64::from(header.dt_ticks),
                    end: pace.clock.age,
                    clock: header.clock,
                };
                let mut window = Window {
                    cycle: timed.cycle.unwrap_or_else(|| Cycle::of(emitter, row)),
                    cycled: &mut timer.cycled,
                };
                let room = (row[emitter.capacity] as usize)
                    .min(context.budget.instance_particles)
                    .min(pool_room);
                firings.room = room as u32;

                let detail = match thins {
                    true => self.members[slot].detail(environment),
                    false => 1.0,
                };
                let mut overruns = 0;
                timer.outlook = match timed.timing {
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
                            overruns: &mut overruns,
                        };
                        let thin = |count| timer.thinner.thin(count, detail);
                        timed.bursts[slot].fire(kernel, window, step, most_firings, thin, firings)
                    }
                };

                pace.can_fire |= timer.outlook != Outlook::Over;
                pool_room -= room - firings.room as usize;
                let refused = mem::take(&mut firings.refused);
                overruns += u64::from(refused > 0 && room < row[emitter.capacity] as usize);
                if overruns > 0 {
                    self.members[slot].overruns += overruns;
                }
                if !firings.records.is_empty() || refused > 0 {
                    let records = bytemuck::cast_slice(&firings.records);
                    self.pool.fire(timed.index, slot, records, refused);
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
