//! An update of a group: how it is cut into steps, and the order of one step.

use glam::Vec3;
use motes_ir::time::{self, LONGEST_STEP, TICKS_PER_SECOND};
use motes_ir::{Context, Header};

use super::cameras::Cameras;
use super::timer::Workspace;
use super::{Environment, Group, Member, Scope};
use crate::exported::Outbox;
use crate::value::flag;

/// The ticks in a step of prewarming, unless that would take too many.
const PREWARM_STEP: u64 = TICKS_PER_SECOND as u64 / 60;

/// The time to advance by.
#[derive(Clone, Copy)]
pub(super) enum Span {
    /// This many of the world's ticks.
    Ticks(f64),
    /// The effect's `prewarm`, for playing instances that have not had it.
    Prewarm,
}

impl Span {
    /// Whether it may bring a step to any of a group's instances.
    pub fn concerns(self, group: &Group) -> bool {
        match self {
            Self::Ticks(_) => !group.members.is_empty(),
            Self::Prewarm => group.may_be_cold && group.program.settings.prewarm > 0.0,
        }
    }
}

/// The steps that one instance takes in one update.
struct Journey {
    slot: usize,
    /// Whether it travels its path, or stays at the start of it.
    travels: bool,
    ticks: u64,
    ticks_left: u64,
    steps_left: u64,
}

impl Journey {
    /// The share of the update's moves that is still ahead.
    fn way_left(&self) -> f32 {
        if self.travels {
            self.ticks_left as f32 / self.ticks as f32
        } else {
            1.0
        }
    }

    /// Takes the next step, and describes it in the instance's header.
    fn step(&mut self, member: &mut Member, header: &mut Header) {
        let first = self.ticks_left == self.ticks;
        let ticks = match self.steps_left {
            1 => self.ticks_left,
            steps => self.ticks_left.div_ceil(steps),
        };
        self.ticks_left -= ticks;
        self.steps_left -= 1;
        member.clock.age += ticks;

        header.dt = time::seconds(ticks) as f32;
        header.dt_ticks = ticks as u32;
        header.clock = header.clock.wrapping_add(ticks as u32);
        header.time = time::seconds(member.clock.age) as f32;
        header.step = header.step.wrapping_add(1);
        header.first = flag(!member.stepped);
        header.started = flag(member.started);
        (member.stepped, member.started) = (true, false);

        let path = &mut member.path;
        header.previous_pose = if first { path.from } else { header.pose };
        header.pose = if !self.travels {
            path.from
        } else if self.steps_left > 0 {
            path.along((self.ticks - self.ticks_left) as f64 / self.ticks as f64)
        } else {
            path.arrive();
            path.to
        };
        let moved = Vec3::from(header.pose.position) - Vec3::from(header.previous_pose.position);
        header.velocity = (moved / header.dt).into();
    }
}

/// Steps groups. It keeps its memory, so that a steady update allocates nothing.
#[derive(Default)]
pub(super) struct Stepper {
    journeys: Vec<Journey>,
    slots: Vec<usize>,
    cameras: Cameras,
    workspace: Workspace,
    pub exported: Outbox,
}

impl Stepper {
    /// Cuts `span` into steps for the instances in `slots`. Returns whether there are any.
    fn plan(
        &mut self,
        group: &mut Group,
        slots: &[usize],
        span: Span,
        environment: &Environment,
    ) -> bool {
        let settings = group.program.settings;
        let prewarm = time::ticks(settings.prewarm);
        let longest = time::ticks(settings.max_step.min(LONGEST_STEP)).max(1);
        let (travels, usual) = match span {
            Span::Ticks(_) => (true, longest),
            Span::Prewarm if prewarm == 0 => return false,
            Span::Prewarm => (false, longest.min(PREWARM_STEP)),
        };
        let most_steps = u64::from(environment.limits.update_steps.max(1));

        self.journeys.clear();
        for &slot in slots {
            let cold = !travels && group.is_playing(slot);
            let member = &mut group.members[slot];
            let asked = match span {
                Span::Ticks(ticks) => member.clock.take(ticks),
                Span::Prewarm if cold && !member.warm => {
                    member.warm = true;
                    prewarm
                }
                Span::Prewarm => 0,
            };
            let ticks = asked.min(longest * most_steps);
            member.overruns += u64::from(ticks < asked);
            let steps = match ticks {
                0 => continue,
                _ if ticks <= usual => 1,
                _ => ticks.div_ceil(usual).min(most_steps),
            };
            self.journeys.push(Journey {
                slot,
                travels,
                ticks,
                ticks_left: ticks,
                steps_left: steps,
            });
        }
        !self.journeys.is_empty()
    }

    /// Takes the instances in `slots` through `span`, in rounds that all with a step left share.
    /// `room` is how many particles the world lets the group have.
    pub fn run(
        &mut self,
        group: &mut Group,
        slots: &[usize],
        scope: Scope,
        span: Span,
        room: usize,
        environment: &Environment,
    ) {
        if !self.plan(group, slots, span, environment) {
            return;
        }
        self.cameras.set(&environment.cameras, &group.conversion);
        let limits = &environment.limits;
        let in_memory =
            usize::try_from(limits.effect_bytes / group.particle_bytes).unwrap_or(usize::MAX);
        let room = room.min(in_memory);
        // Prewarming is the past: the host's events wait for it to end, and it hears of none.
        let is_present = matches!(span, Span::Ticks(_));
        let export_limit = is_present.then_some(limits.exported_events);
        self.slots.clear();
        (self.slots).extend(self.journeys.iter().map(|journey| journey.slot));
        group.pool.begin_update(&self.slots);
        while !self.journeys.is_empty() {
            self.slots.clear();
            self.journeys.retain_mut(|journey| {
                let header = group.rows.header_mut(journey.slot);
                let before = journey.way_left();
                journey.step(&mut group.members[journey.slot], header);
                // Colliders move with the world's time. To an instance alone they have arrived.
                header.moves_left = match scope {
                    Scope::All => [before, journey.way_left()],
                    Scope::One(_) => [0.0; 2],
                };
                header.camera = self.cameras.nearest(header.pose.position);
                self.slots.push(journey.slot);
                journey.steps_left > 0
            });
            let mut context = environment.context(&self.slots, &self.cameras.data);
            context.budget.pool_particles = room;
            group.step(&context, is_present, environment, &mut self.workspace);
            if !group.program.exports.is_empty() {
                for &slot in &self.slots {
                    self.exported.collect(group, slot, export_limit);
                }
            }
        }
    }
}

impl Group {
    /// One step of the context's instances, whose headers are filled.
    fn step(
        &mut self,
        context: &Context,
        serves_host: bool,
        environment: &Environment,
        workspace: &mut Workspace,
    ) {
        self.run_rows(self.program.advance, context);
        self.run_rows(self.program.prepare_step, context);
        self.fire_timers(context, environment, workspace);
        if serves_host && !self.program.events.is_empty() {
            self.serve_inboxes(context, environment, &mut workspace.evaluator);
        }
        for &pass in &self.program.plan {
            self.pool.run_pass(pass, &self.rows, context);
        }
        self.pool.end_step(serves_host);
    }
}
