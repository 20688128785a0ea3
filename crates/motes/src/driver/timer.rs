//! Timed generators: what each remembers of an instance, and their firing in a step.

use std::ops::Range;

use glam::Vec3;
use motes_ir::{Context, Evaluator, FALSE, Program, Timing};

use super::anatomy::has_fixed_cycle;
use super::burst::{Burst, BurstKernel, Formula};
use super::cycle::{Cycle, Outlook, Window};
use super::detail::Thinner;
use super::firings::{Firings, Step, count};
use super::stream::Stream;
use super::{Environment, Group};

/// What a timed generator remembers of one instance, since its last start.
#[derive(Clone, Copy, Default)]
struct Timer {
    /// From the end of the emitter's delay to the start of its present cycle.
    cycled: u64,
    stream: Stream,
    thinner: Thinner,
    outlook: Outlook,
    /// Whether it is over, and no change of a parameter can alter that.
    is_spent: bool,
}

/// All that lasts of one timed generator in one instance.
#[derive(Clone, Copy)]
pub(crate) struct TimerState {
    /// Its place among all the program's generators.
    pub generator: usize,
    pub cycled: u64,
    pub stream: Stream,
    pub thinner: Thinner,
    pub outlook: Outlook,
    pub burst: Burst,
}

/// A timed generator.
struct Timed {
    /// Its place among all the program's generators.
    index: usize,
    emitter: usize,
    /// The word of its emitter's capacity.
    capacity: usize,
    /// Its emitter's. Unless that is fixed, it is read from the row of each instance in turn.
    cycle: Cycle,
    has_fixed_cycle: bool,
    kind: Kind,
    /// Whether its moments are the same in every instance and step.
    is_punctual: bool,
    /// How many more births it may ask for in this step. Once it alone has asked for a whole pool,
    /// the pool is full.
    pool_room: usize,
}

/// A [`Timing`], made ready to fire.
enum Kind {
    Rate(usize),
    Distance(usize),
    EachStep(usize),
    /// With its place among the bursts.
    Burst(Formula, usize),
}

/// The same number of items for each instance, which lie together.
struct PerSlot<T> {
    items: Vec<T>,
    each: usize,
}

impl<T: Copy + Default> PerSlot<T> {
    fn new(each: usize) -> Self {
        let items = Vec::new();
        Self { items, each }
    }

    fn range(&self, slot: usize) -> Range<usize> {
        slot * self.each..(slot + 1) * self.each
    }

    fn of(&self, slot: usize) -> &[T] {
        &self.items[self.range(slot)]
    }

    fn of_mut(&mut self, slot: usize) -> &mut [T] {
        let range = self.range(slot);
        &mut self.items[range]
    }

    fn reset(&mut self, slot: usize) {
        let end = self.range(slot).end;
        if end > self.items.len() {
            self.items.resize(end, T::default());
        }
        self.of_mut(slot).fill(T::default());
    }

    fn copy(&mut self, from: usize, to: usize) {
        let [from, to] = [from, to].map(|slot| self.range(slot));
        self.items.copy_within(from, to.start);
    }
}

/// The timers of all the instances of an effect.
pub(super) struct Timers {
    generators: Vec<Timed>,
    timers: PerSlot<Timer>,
    bursts: PerSlot<Burst>,
}

impl Timers {
    pub fn new(program: &Program) -> Self {
        let mut bursts = 0;
        let generators = program.generators.iter().enumerate();
        let timed = generators.filter_map(|(index, generator)| {
            let (kind, has_fixed_moments) = match generator.timing? {
                Timing::Rate(word) => (Kind::Rate(word), true),
                Timing::Distance(word) => (Kind::Distance(word), true),
                Timing::EachStep(word) => (Kind::EachStep(word), true),
                Timing::Burst(kernel) => {
                    let formula = Formula::of(program, kernel);
                    bursts += 1;
                    (Kind::Burst(formula, bursts - 1), formula.is_plain())
                }
            };
            let emitter = &program.emitters[generator.emitter];
            let has_fixed_cycle = has_fixed_cycle(program, emitter);
            Some(Timed {
                index,
                emitter: generator.emitter,
                capacity: emitter.capacity,
                cycle: Cycle::of(emitter, &program.first_row),
                has_fixed_cycle,
                kind,
                is_punctual: has_fixed_moments && has_fixed_cycle,
                pool_room: 0,
            })
        });
        let generators = Vec::from_iter(timed);
        Self {
            timers: PerSlot::new(generators.len()),
            bursts: PerSlot::new(bursts),
            generators,
        }
    }

    pub fn reset(&mut self, slot: usize) {
        self.timers.reset(slot);
        self.bursts.reset(slot);
    }

    pub fn copy(&mut self, from: usize, to: usize) {
        self.timers.copy(from, to);
        self.bursts.copy(from, to);
    }

    /// The index and the outlook of each timed generator of an instance.
    pub fn outlooks(&self, slot: usize) -> impl Iterator<Item = (usize, Outlook)> {
        let pairs = self.generators.iter().zip(self.timers.of(slot));
        pairs.map(|(timed, timer)| (timed.index, timer.outlook))
    }

    /// In the order of their generators.
    pub fn save(&self, slot: usize) -> Vec<TimerState> {
        let pairs = self.generators.iter().zip(self.timers.of(slot));
        let states = pairs.map(|(timed, timer)| TimerState {
            generator: timed.index,
            cycled: timer.cycled,
            stream: timer.stream,
            thinner: timer.thinner,
            outlook: timer.outlook,
            burst: match timed.kind {
                Kind::Burst(_, place) => self.bursts.of(slot)[place],
                _ => Burst::default(),
            },
        });
        states.collect()
    }

    /// Sets the timers that have a state. Each works out afresh what is ahead of it, since its effect
    /// may have been edited.
    pub fn restore(&mut self, slot: usize, states: &[TimerState]) {
        for state in states {
            let found = (self.generators).binary_search_by_key(&state.generator, |it| it.index);
            let Ok(index) = found else {
                continue;
            };
            self.timers.of_mut(slot)[index] = Timer {
                cycled: state.cycled,
                stream: state.stream,
                thinner: state.thinner,
                outlook: state.outlook,
                is_spent: false,
            };
            if let Kind::Burst(_, place) = self.generators[index].kind {
                let old = state.burst;
                self.bursts.of_mut(slot)[place] = Burst::after(old.ordinal, old.in_cycle, old.last);
            }
        }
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
        let Timers {
            generators,
            timers,
            bursts,
        } = &mut self.timers;
        let most_firings = environment.limits.for_workload(&self.workload).step_firings;
        let may_thin = environment.quality < 1.0 || self.has_detail_range;
        for timed in &mut *generators {
            timed.pool_room = context.budget.pool_particles;
        }
        for &slot in context.slots {
            let (row, header) = (self.rows.row(slot), self.rows.header(slot));
            let pace = &mut self.paces[slot];
            pace.can_fire = false;
            if header.playing == FALSE {
                continue;
            }
            let step = Step {
                start: pace.clock.age - u64::from(header.dt_ticks),
                end: pace.clock.age,
                clock: header.clock,
            };
            let mut overruns = 0;
            for (timed, timer) in generators.iter_mut().zip(timers.of_mut(slot)) {
                if timer.is_spent {
                    continue;
                }
                if !timed.has_fixed_cycle {
                    timed.cycle = Cycle::of(&self.program.emitters[timed.emitter], row);
                }
                let mut window = Window {
                    cycle: &timed.cycle,
                    cycled: &mut timer.cycled,
                };
                let capacity = row[timed.capacity] as usize;
                let room = (capacity.min(context.budget.instance_particles)).min(timed.pool_room);
                firings.room = room as u32;
                let detail = match may_thin && self.anatomy.thinnable[timed.index] {
                    true => self.members[slot].detail(environment),
                    false => 1.0,
                };
                timer.outlook = match timed.kind {
                    Kind::Rate(word) => {
                        let (rate, part) = (f32::from_bits(row[word]), window.cover(step));
                        timer.stream.rate(rate, detail, part, step, firings);
                        window.outlook(step)
                    }
                    Kind::Distance(word) => {
                        let [from, to] = [header.previous_pose, header.pose]
                            .map(|pose| Vec3::from(pose.position).as_dvec3());
                        let births = f64::from(f32::from_bits(row[word])) * from.distance(to);
                        let (births, part) = (births * f64::from(detail), window.cover(step));
                        timer.stream.distance(births, part, step, firings);
                        window.outlook(step)
                    }
                    Kind::EachStep(word) => {
                        let (start, end) = window.cover(step);
                        if start < end && end == step.end {
                            let count = timer.thinner.thin(count(row[word]), detail);
                            firings.push(step.firing(end, count));
                        }
                        window.outlook(step)
                    }
                    Kind::Burst(ref formula, place) => {
                        let kernel = BurstKernel {
                            formula,
                            program: &self.program,
                            row,
                            context,
                            evaluator,
                            overruns: &mut overruns,
                            reached: &mut self.reached,
                        };
                        let thin = |count| timer.thinner.thin(count, detail);
                        bursts.of_mut(slot)[place].fire(
                            kernel,
                            window,
                            step,
                            most_firings,
                            thin,
                            firings,
                        )
                    }
                };
                match timer.outlook {
                    Outlook::Over => timer.is_spent = timed.is_punctual,
                    Outlook::Finite | Outlook::Endless => pace.can_fire = true,
                }
                timed.pool_room -= room - firings.room as usize;
                let has_refused = firings.deliver(&mut *self.pool, timed.index, slot);
                overruns += u64::from(has_refused && room < capacity);
            }
            if overruns > 0 {
                self.members[slot].overruns += overruns;
            }
        }
    }
}
