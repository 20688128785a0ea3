//! The one driver of a step and of a draw, for every back end.
//!
//! The instances of one effect on one back end form a [`Group`], which shares a [`Pool`]. The driver keeps their
//! clocks, fires their timed generators and orders their batches; the pool runs the kernels.

mod anatomy;
mod balls;
mod burst;
mod cameras;
mod clock;
mod culling;
mod cycle;
mod data;
mod detail;
mod draw;
mod environment;
mod evaluate;
mod firings;
mod frozen;
mod group;
mod inbox;
mod journey;
mod member;
mod order;
mod overruns;
mod path;
mod placement;
mod priority;
mod reader;
mod seek;
mod sleep;
mod step;
mod stream;
mod stride;
mod timer;
mod transfer;

use glam::Vec3;
use motes_cpu::CpuPool;
use slab::Slab;

pub(crate) use burst::Burst;
pub(crate) use cameras::require_finite_camera;
pub(crate) use cycle::Outlook;
pub(crate) use data::Given;
pub(crate) use detail::Thinner;
pub use draw::Batches;
pub(crate) use environment::Environment;
pub(crate) use frozen::{Frozen, FrozenGroup};
pub(crate) use group::Group;
pub(crate) use inbox::Inbox;
pub(crate) use member::{Appearance, Member, Pace, Policy};
pub(crate) use path::{Path, normalized};
pub(crate) use reader::Reader;
pub(crate) use seek::Route;
pub(crate) use sleep::Slumber;
pub(crate) use stream::Stream;
pub(crate) use stride::Stride;
pub(crate) use timer::TimerState;
pub(crate) use transfer::Transfer;

use crate::error::finite;
use crate::exported::Outbox;
use crate::{Backend, Effect, Error, ErrorKind, Handle, Result, Simd, State, View};
use draw::Painter;
use journey::Span;
use placement::Placement;
use priority::Marshal;
use sleep::Warden;
use step::Stepper;

/// The settings of the CPU's pools.
#[derive(Clone, Copy)]
pub(crate) struct Cpu {
    pub simd: Simd,
    pub jit: bool,
}

/// Where an instance is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Address {
    pub group: usize,
    pub slot: usize,
}

/// The instances that a call applies to.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    All,
    One(Address),
}

impl Scope {
    /// Sets `slots` to its instances in the group at `index`, rising. `All` leaves out the sleepers.
    fn awake(self, index: usize, group: &Group, slots: &mut Vec<usize>) {
        slots.clear();
        match self {
            Self::All => slots.extend(group.dormitory.awake.ones()),
            Self::One(Address { group, slot }) => slots.extend((group == index).then_some(slot)),
        }
    }
}

/// All of a world but its handles.
pub(crate) struct Driver {
    pub environment: Environment,
    pub groups: Slab<Group>,
    /// The instances that the last update of all left for the world to remove.
    pub finished: Vec<Handle>,
    /// Where new instances run.
    pub backend: Backend,
    cpu: Cpu,
    stepper: Stepper,
    warden: Warden,
    marshal: Marshal,
    painter: Painter,
    slots: Vec<usize>,
}

impl Driver {
    pub fn new(environment: Environment, cpu: Cpu, backend: Backend) -> Self {
        Self {
            environment,
            groups: Slab::new(),
            finished: Vec::new(),
            backend,
            cpu,
            stepper: Stepper::default(),
            warden: Warden::default(),
            marshal: Marshal::default(),
            painter: Painter::default(),
            slots: Vec::new(),
        }
    }

    /// The index of the group of `effect` on `backend`, which is made if need be.
    pub fn group_for(&mut self, effect: &Effect, backend: Backend) -> Result<usize> {
        let mut groups = self.groups.iter();
        if let Some((index, _)) =
            groups.find(|(_, group)| group.effect.is(effect) && group.backend == backend)
        {
            return Ok(index);
        }
        let (program, units) = (effect.program(), self.environment.units);
        let first_row =
            (self.environment).change_data(|tables, _| data::first_row(program, tables))?;
        let Cpu { simd, jit } = self.cpu;
        let pool = (backend.pool(program))
            .unwrap_or_else(|| Box::new(CpuPool::new(program.clone(), simd.0, jit)));
        Ok(self
            .groups
            .insert(Group::new(effect, first_row, backend, pool, units)))
    }

    /// Frees the memory of effects that can never be spawned again.
    pub fn drop_unused_groups(&mut self) {
        self.groups.retain(|_, group| {
            let is_held = group.effect.is_held();
            if !is_held {
                group.release_defaults(&mut self.environment.tables);
            }
            is_held
        });
    }

    /// The particles that all groups store.
    pub fn stored(&self) -> usize {
        let groups = self.groups.iter();
        groups.map(|(_, group)| group.pool.stored()).sum()
    }

    /// An error if any pool has failed since the last call.
    pub fn check_pools(&mut self) -> Result<()> {
        let groups = self.groups.iter_mut();
        let failures = groups.filter_map(|(_, group)| group.pool.take_failure());
        match failures.reduce(|first, _| first) {
            Some(message) => Err(Error::new(ErrorKind::Device, message)),
            None => Ok(()),
        }
    }

    pub fn exported(&self) -> &Outbox {
        &self.stepper.exported
    }

    pub fn update(&mut self, scope: Scope, dt: f32) {
        self.stepper.exported.clear();
        if dt == 0.0 {
            return;
        }
        match scope {
            Scope::All => (self.groups.iter_mut())
                .for_each(|(_, group)| self.warden.visit(group, &self.environment.lookouts)),
            Scope::One(Address { group, slot }) => self.groups[group].wake(slot),
        }
        self.step(scope, Span::Prewarm);
        self.step(scope, Span::Ticks(clock::exact_ticks(dt)));
        if let Scope::All = scope {
            self.environment.colliders.settle();
            self.environment.colliders.refresh();
            for (_, group) in &self.groups {
                let done = (group.dormitory.awake.ones())
                    .filter(|&slot| !group.paces[slot].can_fire)
                    .map(|slot| (slot, &group.members[slot]))
                    .filter(|&(slot, member)| !member.kept && group.state(slot) == State::Finished);
                self.finished.extend(done.map(|(_, member)| member.handle));
            }
        }
    }

    pub fn draw(&mut self, scope: Scope, view: &View) -> Batches<'_> {
        self.step(scope, Span::Prewarm);
        self.painter
            .draw(&mut self.groups, scope, view, &self.environment)
    }

    pub fn set_draw_offset(&mut self, offset: Vec3) {
        let bits = |offset: Vec3| offset.to_array().map(f32::to_bits);
        if bits(offset) != bits(self.environment.offset) {
            self.environment.offset = offset;
            self.environment.look_again();
            for (_, group) in &mut self.groups {
                group.placements.iter_mut().for_each(Placement::expire);
            }
        }
    }

    pub fn shift(&mut self, offset: Vec3) -> Result<()> {
        let moved = |position: [f32; 3]| (Vec3::from(position) + offset).to_array();
        for camera in &self.environment.cameras {
            finite("a camera's position", moved(camera.position))?;
        }
        for (_, group) in &self.groups {
            for (_, member) in &group.members {
                (group.conversion).position(moved(member.transform.position))?;
            }
        }
        for (_, group) in &mut self.groups {
            let converted = group.conversion.point_to_effect(offset);
            for slot in 0..group.members.capacity() {
                let Some(member) = group.members.get_mut(slot) else {
                    continue;
                };
                member.transform.position = moved(member.transform.position);
                member.path.shift(converted);
                member.inbox.shift(converted.into(), &group.program.events);
                group.shift(slot, converted);
                group.track(slot);
                group.pool.shift_exported(slot, converted.into());
            }
        }
        for camera in &mut self.environment.cameras {
            camera.position = moved(camera.position);
        }
        self.environment.look_again();
        self.environment.colliders.shift(offset.into());
        Ok(())
    }

    fn step(&mut self, scope: Scope, span: Span) {
        self.environment.colliders.refresh();
        let (stepper, environment) = (&mut self.stepper, &self.environment);
        if (self.groups.iter()).all(|(_, group)| group.census.is_empty()) {
            let mut stored: usize = self.groups.iter().map(|(_, it)| it.pool.stored()).sum();
            for (index, group) in self.groups.iter_mut().filter(|(_, it)| span.concerns(it)) {
                scope.awake(index, group, &mut self.slots);
                let elsewhere = stored - group.pool.stored();
                let room = environment.limits.world_particles.saturating_sub(elsewhere);
                stepper.run(group, &self.slots, scope, span, room, environment);
                stored = elsewhere + group.pool.stored();
            }
        } else {
            (self.marshal).step(stepper, &mut self.groups, scope, span, environment);
        }
        if let (Scope::All, Span::Prewarm) = (scope, span) {
            (self.groups.iter_mut()).for_each(|(_, group)| group.may_be_cold = false);
        }
    }
}
