//! The instances of one effect in one world.

use std::sync::Arc;

use motes_data::Tables;
use motes_ir::{Context, FALSE, KernelId, Pool, Program, Rows, TRUE, Workload};
use slab::Slab;

use super::anatomy::Anatomy;
use super::member::{Member, Pace};
use super::overruns::Reached;
use super::placement::Placement;
use super::priority::Census;
use super::sleep::Dormitory;
use super::timer::Timers;
use crate::effect::WeakEffect;
use crate::units::Conversion;
use crate::{Backend, Counts, Effect, Handle, Param, State, Style, Units, Value};

/// The instances of one effect on one back end. A slot indexes the members, their paces and
/// placements, the rows, the timers and the pool.
pub(crate) struct Group {
    /// Weak, so that the group can tell when the host has let go of it.
    pub effect: WeakEffect,
    pub program: Arc<Program>,
    pub conversion: Conversion,
    pub members: Slab<Member>,
    /// The slots that the members will reuse, the last first. The slab does not tell.
    pub(super) vacant: Vec<usize>,
    pub paces: Vec<Pace>,
    pub(super) placements: Vec<Placement>,
    pub rows: Rows,
    /// For each word of a row up to the last parameter, whether the host has set one that starts there.
    pub(super) set_params: Rows,
    pub backend: Backend,
    pub pool: Box<dyn Pool>,
    /// The row of a new instance, with the places of its default data.
    pub(super) first_row: Vec<u32>,
    pub(super) anatomy: Anatomy,
    pub(super) dormitory: Dormitory,
    pub(super) census: Census,
    /// Whether any instance may be waiting for its prewarming.
    pub(super) may_be_cold: bool,
    /// Whether any instance has ever had a range of detail.
    pub has_detail_range: bool,
    pub(super) timers: Timers,
    /// [`Program::particle_bytes`], and at least 1.
    pub(super) particle_bytes: u64,
    pub workload: Workload,
    pub reached: Reached,
    /// For each drawing, its style in the host's units.
    pub(super) styles: Vec<Style>,
    /// For each drawing, the slots of the last draw in their order.
    pub(super) queues: Vec<Vec<usize>>,
}

impl Group {
    pub fn new(
        effect: &Effect,
        first_row: Vec<u32>,
        backend: Backend,
        pool: Box<dyn Pool>,
        units: Option<Units>,
    ) -> Self {
        let program = effect.program();
        let conversion = Conversion::new(units, effect.y_down());
        let styles = program.drawings.iter().map(|drawing| &drawing.style);
        Self {
            effect: effect.downgrade(),
            program: program.clone(),
            conversion,
            members: Slab::new(),
            vacant: Vec::new(),
            paces: Vec::new(),
            placements: Vec::new(),
            rows: Rows::new(program.first_row.len()),
            set_params: Rows::new(program.params.last().map_or(0, |last| last.word + 1)),
            backend,
            pool,
            first_row,
            anatomy: Anatomy::of(program),
            dormitory: Dormitory::default(),
            census: Census::default(),
            may_be_cold: false,
            has_detail_range: false,
            timers: Timers::new(program),
            particle_bytes: program.particle_bytes().max(1),
            workload: Workload::of(program),
            reached: Reached::default(),
            styles: styles.map(|style| conversion.style(style)).collect(),
            queues: vec![Vec::new(); program.drawings.len()],
        }
    }

    /// Adds a stopped instance, and gives its slot.
    pub fn add(&mut self, mut member: Member) -> usize {
        let seed = motes_ir::hash((member.serial as u32).wrapping_add(1));
        let policy = member.policy;
        member.counted = 0;
        let slot = self.members.insert(member);
        self.vacant.pop();
        let slots = self.paces.len().max(slot + 1);
        self.paces.resize(slots, Pace::default());
        self.placements.resize(slots, Placement::default());
        (self.paces[slot], self.placements[slot]) = Default::default();
        self.has_detail_range |= policy.detail_range.is_some();
        self.dormitory.add(slot, policy.sleep_radius.is_some());
        self.track(slot);
        self.census.enter(policy.priority);
        self.may_be_cold = true;
        self.rows.set(slot, &self.first_row);
        self.rows.header_mut(slot).seed = seed;
        self.set_params.clear(slot);
        self.timers.reset(slot);
        self.pool.reset(slot);
        slot
    }

    /// Adds a copy of the instance in the slot `original`, and gives its slot.
    pub fn duplicate(
        &mut self,
        original: usize,
        handle: Handle,
        serial: u64,
        tables: &mut Tables,
    ) -> usize {
        self.wake(original);
        let slot = self.add(Member {
            handle,
            serial,
            ..self.members[original].clone()
        });
        self.go_on_from(slot, self.paces[original]);
        self.rows.copy(original, slot);
        self.set_params.copy(original, slot);
        self.share_data(slot, tables);
        self.timers.copy(original, slot);
        self.pool.copy(original, slot);
        self.recount(slot);
        slot
    }

    /// Gives a new instance the pace of the one that it comes from.
    pub(super) fn go_on_from(&mut self, slot: usize, pace: Pace) {
        self.paces[slot] = pace;
        self.stir(slot);
    }

    /// Notes that anything about an instance may change. Its next steps and draws take nothing over
    /// from the last.
    #[inline]
    pub fn stir(&mut self, slot: usize) {
        self.paces[slot].stir();
        self.placements[slot].expire();
    }

    pub fn remove(&mut self, slot: usize, tables: &mut Tables) {
        self.release_data(slot, tables);
        let member = self.members.remove(slot);
        self.vacant.push(slot);
        // So an empty group has no past that a snapshot would have to hold.
        if self.members.is_empty() {
            self.members.clear();
            self.vacant.clear();
        }
        self.dormitory.remove(slot);
        self.census.leave(member.policy.priority, member.counted);
        self.pool.clear(slot);
    }

    /// Removes an instance's particles.
    pub fn clear(&mut self, slot: usize) {
        self.pool.clear(slot);
        self.recount(slot);
        self.wake(slot);
    }

    /// Sets the parameter that starts at `word`, for the host.
    pub fn set_param(&mut self, slot: usize, word: usize, value: Value) {
        if self.anatomy.has_open_end
            && value != Value::read(value.ty(), &self.rows.row(slot)[word..])
        {
            self.wake(slot);
        }
        value.write(&mut self.rows.row_mut(slot)[word..]);
        self.set_params.row_mut(slot)[word] = TRUE;
    }

    pub(super) fn is_set(&self, slot: usize, param: &Param) -> bool {
        self.set_params.row(slot)[param.word()] != FALSE
    }

    pub fn start(&mut self, slot: usize) {
        self.wake(slot);
        self.may_be_cold = true;
        let was_spawning = self.is_spawning(slot);
        let pace = &mut self.paces[slot];
        if !was_spawning {
            self.members[slot].path.arrive();
            pace.warm &= !self.pool.is_idle(slot);
        }
        pace.clock.age = 0;
        pace.started = true;
        pace.can_fire = true;
        let header = self.rows.header_mut(slot);
        header.playing = TRUE;
        header.time = 0.0;
        self.timers.reset(slot);
    }

    pub fn stop(&mut self, slot: usize) {
        if self.is_playing(slot) {
            self.rows.header_mut(slot).playing = FALSE;
            self.paces[slot].can_fire = false;
            self.wake(slot);
        }
    }

    pub fn state(&self, slot: usize) -> State {
        if !self.is_spawning(slot) && self.pool.is_idle(slot) && self.members[slot].inbox.len() == 0
        {
            State::Finished
        } else if self.is_playing(slot) {
            State::Playing
        } else {
            State::Stopped
        }
    }

    pub fn counts(&self, slot: usize) -> Counts {
        (self.program.emitters.iter().enumerate())
            .filter(|(_, emitter)| !emitter.hidden)
            .map(|(index, _)| Counts::of(self.pool.tally(slot, index)))
            .sum()
    }

    /// The particles that an instance stores: the living, dead parents and the knots of trails.
    pub fn stored(&self, slot: usize) -> usize {
        let emitters = 0..self.program.emitters.len();
        emitters
            .map(|emitter| self.pool.tally(slot, emitter).stored)
            .sum()
    }

    pub fn overruns(&self, slot: usize) -> u64 {
        (self.members[slot].overruns).saturating_add(self.pool.overruns(slot))
    }

    pub(super) fn is_playing(&self, slot: usize) -> bool {
        self.rows.header(slot).playing != FALSE
    }

    /// Moves an instance's particles, and the boxes of its grids until the next step places those.
    pub fn shift(&mut self, slot: usize, offset: glam::Vec3) {
        self.stir(slot);
        self.pool.shift(slot, offset.into());
        let row = self.rows.row_mut(slot);
        for place in self.program.grids.iter().flat_map(|grid| &grid.places) {
            place.shift(&mut row[place.word], offset.into());
        }
    }

    /// Runs an instance's kernel for each of `slots`, unless it has nothing to do.
    pub(super) fn run_rows(&mut self, kernel: KernelId, slots: &[usize], context: &Context) {
        if !slots.is_empty() && !self.program[kernel].is_empty() {
            (self.pool).run_rows(kernel, &mut self.rows, &Context { slots, ..*context });
        }
    }

    fn is_spawning(&self, slot: usize) -> bool {
        let listens = !self.program.events.is_empty();
        (self.paces[slot].can_fire || listens) && self.is_playing(slot)
    }
}
