//! Moves instances between groups: to another back end, or to an edited effect.

use motes_data::{Full, Tables};
use motes_ir::{FALSE, Header, Migration, Pose, Saved, SavedParticles};

use super::cameras::Cameras;
use super::stride::Stride;
use super::{Address, Driver, Environment, Group, Member, TimerState};
use crate::{Backend, Counts, Effect, Handle, Result, State, Value};

/// An instance's move.
pub(crate) struct Transfer {
    pub handle: Handle,
    pub to: Address,
    /// Its counts and overruns before the move.
    pub before: (Counts, u64),
}

impl Driver {
    /// Moves an instance to the group of its effect on `backend`, which must be another.
    pub fn move_instance(&mut self, from: Address, backend: Backend) -> Result<Transfer> {
        let effect = self.groups[from.group].members[from.slot].effect.clone();
        let group = self.group_for(&effect, backend)?;
        let (old, new) = (self.groups.get2_mut(from.group, group)).expect("the groups differ");
        old.wake(from.slot);
        let slot = new.add_twin(old, from.slot, &mut self.environment.tables);
        let saved = old.pool.save(from.slot);
        let is_lost = saved.is_none();
        new.restore(slot, &saved.unwrap_or_else(|| old.remains(from.slot)));

        let transfer = self.leave(from, Address { group, slot });
        if is_lost {
            self.drop_if_empty(from.group);
        }
        Ok(transfer)
    }

    /// Gives each instance of `old` to the group of `new` on its back end; or else changes nothing.
    pub fn reload(&mut self, old: &Effect, new: &Effect) -> Result<Vec<Transfer>> {
        let existing: Vec<_> = self.groups.iter().map(|(index, _)| index).collect();
        let mut moves = Vec::new();
        if let Err(error) = self.add_heirs(old, new, &mut moves) {
            for (_, heir) in moves {
                self.groups[heir.group].remove(heir.slot, &mut self.environment.tables);
            }
            let groups = self.groups.iter().map(|(index, _)| index);
            for index in Vec::from_iter(groups.filter(|index| !existing.contains(index))) {
                self.drop_if_empty(index);
            }
            return Err(error);
        }

        let migration = Migration::between(old.program(), new.program());
        self.environment.colliders.refresh();
        let transfers = moves.into_iter().map(|(from, to)| {
            let (old, new) = (self.groups.get2_mut(from.group, to.group)).expect("they differ");
            let limits = self.environment.limits;
            old.wake(from.slot);
            old.pool.catch_up();
            let stored = old.stored(from.slot);
            let fits = (new.pool.stored() + stored) as u64
                <= limits.effect_bytes / new.particle_bytes
                && limits.affords(&new.workload, stored);
            match migration.as_ref().filter(|_| fits) {
                Some(migration) => {
                    new.take_over(to.slot, old, from.slot, migration);
                    new.derive_row(to.slot, &self.environment);
                }
                None if old.state(from.slot) == State::Playing => new.start(to.slot),
                None => {}
            }
            new.renew_reserves(to.slot);
            let transfer = self.leave(from, to);
            self.drop_if_empty(from.group);
            transfer
        });
        Ok(transfers.collect())
    }

    /// The part of a reload that can fail. It lists each instance of `old` with the heir that it adds.
    fn add_heirs(
        &mut self,
        old: &Effect,
        new: &Effect,
        moves: &mut Vec<(Address, Address)>,
    ) -> Result<()> {
        let groups = self.groups.iter().filter(|(_, group)| group.effect.is(old));
        let instances = groups.flat_map(|(group, own)| {
            (own.members.iter()).map(move |(slot, _)| Address { group, slot })
        });
        for from in Vec::from_iter(instances) {
            let group = self.group_for(new, self.groups[from.group].backend.clone())?;
            let (old, heirs) = (self.groups.get2_mut(from.group, group)).expect("they differ");
            let member = &old.members[from.slot];
            let pose = heirs.conversion.pose(&member.transform)?;
            let slot = heirs.add_heir(new, pose, old, from.slot);
            moves.push((from, Address { group, slot }));
            (self.environment).change_data(|tables, _| heirs.inherit_data(slot, member, tables))?;
        }
        Ok(())
    }

    fn leave(&mut self, from: Address, to: Address) -> Transfer {
        self.groups[to.group].recount(to.slot);
        let group = &mut self.groups[from.group];
        group.pool.catch_up();
        let transfer = Transfer {
            handle: group.members[from.slot].handle,
            to,
            before: (group.counts(from.slot), group.overruns(from.slot)),
        };
        group.remove(from.slot, &mut self.environment.tables);
        transfer
    }

    fn drop_if_empty(&mut self, group: usize) {
        if self.groups[group].members.is_empty() {
            (self.groups.remove(group)).release_defaults(&mut self.environment.tables);
        }
    }
}

impl Group {
    /// Adds all but the particles of an instance of another group of the same effect.
    fn add_twin(&mut self, other: &Self, original: usize, tables: &mut Tables) -> usize {
        let slot = self.add(other.members[original].clone());
        self.go_on_from(slot, other.paces[original]);
        // Both groups hold the same tables of default data, so those have the same places.
        self.rows.set(slot, other.rows.row(original));
        self.set_params.set(slot, other.set_params.row(original));
        self.share_data(slot, tables);
        self.timers.restore(slot, &other.timers.save(original));
        slot
    }

    pub(super) fn restore(&mut self, slot: usize, saved: &Saved) {
        self.pool.restore(slot, saved);
        self.renew_reserves(slot);
    }

    pub(super) fn renew_reserves(&mut self, slot: usize) {
        for &(emitter, particles) in &self.members[slot].reserves {
            self.pool.reserve(slot, emitter, particles);
        }
    }

    /// What is left of an instance whose pool has lost its particles.
    fn remains(&self, slot: usize) -> Saved {
        let emitters = self.program.emitters.iter().enumerate();
        let emitters = emitters.map(|(index, emitter)| {
            let (mut particles, old) =
                (SavedParticles::none(emitter), self.pool.tally(slot, index));
            (particles.tally.born, particles.tally.dropped) = (old.born, old.dropped);
            particles
        });
        Saved {
            emitters: emitters.collect(),
            queues: vec![Vec::new(); self.program.queues()],
            overruns: self.pool.overruns(slot),
        }
    }

    /// Adds a stopped instance with what the host has chosen for one of `old`, apart from its data.
    fn add_heir(&mut self, effect: &Effect, pose: Pose, old: &Self, original: usize) -> usize {
        let member = &old.members[original];
        let (handle, serial, before) = (member.handle, member.serial, &member.effect);
        let mut heir = Member::new(effect.clone(), handle, serial, member.transform, pose);
        (heir.appearance, heir.policy, heir.kept) = (member.appearance, member.policy, member.kept);
        if before.y_down() == effect.y_down() {
            heir.inbox = (member.inbox).translated(&old.program.events, &self.program.events);
        }
        let reserves = member.reserves.iter().filter_map(|&(emitter, particles)| {
            let emitter = effect.emitter(&old.program.emitters[emitter].name).ok()?;
            Some((emitter.index, particles))
        });
        heir.reserves = reserves.collect();

        let slot = self.add(heir);
        self.paces[slot].clock.speed = old.paces[original].clock.speed;
        self.rows.header_mut(slot).seed = old.rows.header(original).seed;
        for param in before.params() {
            let value = Value::read(param.ty(), &old.rows.row(original)[param.word()..]);
            if old.is_set(original, param)
                && let Ok(param) = effect.param(param.name())
                && let Ok(value) = param.accept(value)
            {
                self.set_param(slot, param.word(), value);
            }
        }
        slot
    }

    fn inherit_data(&mut self, slot: usize, old: &Member, tables: &mut Tables) -> Result<(), Full> {
        let effect = self.members[slot].effect.clone();
        for param in old.effect.data_params() {
            if let Some(data) = old.given.get(param.index)
                && let Ok(param) = effect.data_param(param.name())
                && param.ty() == data.ty()
            {
                self.set_data(slot, param.index, Some(data.clone()), tables)?;
            }
        }
        Ok(())
    }

    /// Has an heir go on from where an instance of `old` is.
    fn take_over(&mut self, slot: usize, old: &Self, original: usize, migration: &Migration) {
        let (member, before) = (&mut self.members[slot], &old.members[original]);
        (member.path, member.overruns) = (before.path, before.overruns);
        if !old.program.settings.interpolates {
            member.path.stride = Stride::at(member.path.to);
        }
        self.go_on_from(slot, old.paces[original]);
        let header = *old.rows.header(original);
        *self.rows.header_mut(slot) = header;
        for &(from, to) in &migration.variables {
            self.rows.row_mut(slot)[to] = old.rows.row(original)[from];
        }
        let timers = old.timers.save(original).into_iter().filter_map(|state| {
            let mut predecessors = migration.generators.iter();
            let generator = predecessors.position(|&it| it == Some(state.generator))?;
            Some(TimerState { generator, ..state })
        });
        self.timers.restore(slot, &Vec::from_iter(timers));
        let saved = (old.pool.save(original)).unwrap_or_else(|| old.remains(original));
        (self.pool).restore(slot, &migration.apply(&saved, header.clock));
    }

    /// Fills the words of the row that a step works out, such as the settings of grids. A draw may
    /// come first, and reads them.
    fn derive_row(&mut self, slot: usize, environment: &Environment) {
        if !self.paces[slot].stepped {
            return;
        }
        let before = self.rows.row(slot).to_vec();
        let header = self.rows.header_mut(slot);
        (header.first, header.started) = (FALSE, FALSE);
        let (mut cameras, slots) = (Cameras::default(), [slot]);
        cameras.set(&environment.cameras, &self.conversion);
        let context = environment.context(&self.workload, &slots, &cameras.data);
        self.run_rows(self.program.advance, &slots, &context);

        // No time has passed, so what lasts must not have moved on.
        let variables = self.program.legend.variables.iter().map(|&(_, word)| word);
        for word in (0..Header::WORDS).chain(variables) {
            self.rows.row_mut(slot)[word] = before[word];
        }
        self.run_rows(self.program.prepare_step, &slots, &context);
    }
}
