//! The steps that one instance takes in one update, and what its header says of each.

use std::mem;

use glam::Vec3;
use motes_ir::Header;
use motes_ir::time::{self, LONGEST_STEP, TICKS_PER_SECOND};

use super::member::Pace;
use super::path::Path;
use super::stride::lag;
use super::{Environment, Group};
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
            Self::Prewarm => group.may_be_cold && time::ticks(group.program.settings.prewarm) > 0,
        }
    }
}

/// Cuts a span into steps, for the instances of one group.
pub(super) struct Planner {
    span: Span,
    prewarm: u64,
    /// The most ticks in a step, unless that would take too many.
    usual: u64,
    most_steps: u64,
    most_ticks: u64,
    interpolates: bool,
}

impl Planner {
    pub fn new(group: &Group, span: Span, environment: &Environment) -> Self {
        let settings = &group.program.settings;
        let longest = time::ticks(settings.max_step.min(LONGEST_STEP)).max(1);
        let limits = environment.limits.for_workload(&group.workload);
        let most_steps = u64::from(limits.update_steps.max(1));
        Self {
            span,
            prewarm: time::ticks(settings.prewarm),
            usual: match span {
                Span::Ticks(_) => longest,
                Span::Prewarm => longest.min(PREWARM_STEP),
            },
            most_steps,
            most_ticks: longest * most_steps,
            interpolates: settings.interpolates,
        }
    }

    /// The journey of the instance in `slot`, unless it takes no step.
    #[inline]
    pub fn plan(&self, group: &mut Group, slot: usize) -> Option<Journey> {
        let asked = match self.span {
            Span::Ticks(ticks) => group.paces[slot].clock.take(ticks),
            Span::Prewarm if !group.paces[slot].warm && group.is_playing(slot) => {
                group.paces[slot].warm = true;
                self.prewarm
            }
            Span::Prewarm => return None,
        };
        let (ticks, travels) = (
            asked.min(self.most_ticks),
            matches!(self.span, Span::Ticks(_)),
        );
        if ticks < asked {
            group.members[slot].overruns += 1;
            group.reached.update_steps = true;
        }
        if self.interpolates {
            let path = &mut group.members[slot].path;
            match travels {
                true => path.stride.take(ticks, path.to),
                false => path.stride.hold(),
            }
        }
        let steps = match ticks {
            0 => return None,
            _ if ticks <= self.usual => 1,
            _ => ticks.div_ceil(self.usual).min(self.most_steps),
        };
        if steps > 1 || !travels {
            // The poses on its way need not have the very bits of those at its ends.
            group.stir(slot);
        }
        Some(Journey {
            slot,
            travels,
            ticks,
            ticks_left: ticks,
            steps_left: steps,
        })
    }
}

pub(super) struct Journey {
    pub slot: usize,
    /// Whether it travels its path, or stays at the start of it.
    travels: bool,
    ticks: u64,
    ticks_left: u64,
    steps_left: u64,
}

impl Journey {
    pub fn is_over(&self) -> bool {
        self.steps_left == 0
    }

    /// The share of the update's moves that is still ahead.
    #[inline]
    pub fn way_left(&self) -> f32 {
        match self.ticks_left {
            left if left == self.ticks || !self.travels => 1.0,
            0 => 0.0,
            left => left as f32 / self.ticks as f32,
        }
    }

    /// Takes the next step, and describes its time in the instance's header.
    #[inline]
    pub fn tick(&mut self, pace: &mut Pace, header: &mut Header) {
        let ticks = match self.steps_left {
            1 => self.ticks_left,
            steps => self.ticks_left.div_ceil(steps),
        };
        self.ticks_left -= ticks;
        self.steps_left -= 1;
        pace.clock.age += ticks;

        if header.dt_ticks != ticks as u32 {
            (header.dt_ticks, header.dt) = (ticks as u32, time::seconds(ticks) as f32);
        }
        header.clock = header.clock.wrapping_add(header.dt_ticks);
        header.time = time::seconds(pace.clock.age) as f32;
        header.step = header.step.wrapping_add(1);
        (header.update_ticks, header.lag) = (lag(self.ticks - self.ticks_left), 0);
    }

    /// Describes the rest of that step. At [rest](Pace::is_at_rest), the header has it already.
    pub fn travel(&self, pace: &mut Pace, path: &mut Path, header: &mut Header) {
        header.first = flag(!pace.stepped);
        header.started = flag(pace.started);
        header.teleported = flag(mem::take(&mut path.teleported));
        (pace.stepped, pace.started) = (true, false);

        let done = self.ticks - self.ticks_left;
        let is_first = done == u64::from(header.dt_ticks);
        header.previous_pose = if is_first { path.from } else { header.pose };
        header.pose = if !self.travels {
            path.from
        } else if !self.is_over() {
            path.along(done as f64 / self.ticks as f64)
        } else {
            pace.settle();
            path.from = path.to;
            path.to
        };
        let moved = Vec3::from(header.pose.position) - Vec3::from(header.previous_pose.position);
        header.velocity = (moved / header.dt).into();
    }
}
