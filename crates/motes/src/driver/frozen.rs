//! Instances outside any group, as a snapshot holds them.

use motes_data::{Full, Tables};
use motes_ir::{Pose, Saved, Workload};

use super::data::{Given, hold, let_go};
use super::sleep::Slumber;
use super::timer::TimerState;
use super::{Address, Driver, Environment, Group, Member, Pace};
use crate::{Backend, Effect, Error, ErrorKind, Handle, Limits, Result, Transform};

/// The instances of a [`Group`]. It has at least one.
pub(crate) struct FrozenGroup {
    pub effect: Effect,
    /// `None` stands for that of the world that it is restored to.
    pub backend: Option<Backend>,
    /// By slot. Their order decides whose births a limit refuses.
    pub slots: Vec<Option<Box<Frozen>>>,
    /// The empty slots. The last is filled first.
    pub vacant: Vec<usize>,
}

/// All that lasts of an instance from one update to the next.
pub(crate) struct Frozen {
    pub member: Member,
    pub pace: Pace,
    /// Its hoisted words may be missing. The next step or draw works them out.
    pub row: Vec<u32>,
    pub set_params: Vec<u32>,
    pub timers: Vec<TimerState>,
    pub slumber: Slumber,
    pub particles: Saved,
}

impl FrozenGroup {
    pub fn instances(&self) -> impl Iterator<Item = &Frozen> + Clone {
        self.slots.iter().filter_map(Option::as_deref)
    }
}

impl Frozen {
    pub fn stored(&self) -> usize {
        let emitters = self.particles.emitters.iter();
        emitters.fold(0, |sum, it| sum.saturating_add(it.tally.stored))
    }
}

impl Driver {
    pub fn freeze(&self) -> Result<Vec<FrozenGroup>> {
        let groups = self.groups.iter().filter_map(|(_, group)| {
            let (_, member) = group.members.iter().next()?;
            Some(group.freeze(member.effect.clone()))
        });
        groups.collect::<Option<_>>().ok_or_else(|| {
            let message = "cannot take a snapshot: a GPU has lost its particles";
            Error::new(ErrorKind::Device, message)
        })
    }

    /// Puts `frozen` in the place of all its instances, and tells `place` where each is. Nothing
    /// changes unless they fit, and `set_the_scene` succeeds.
    pub fn thaw(
        &mut self,
        frozen: &[FrozenGroup],
        set_the_scene: impl FnOnce(&mut Environment) -> Result<()>,
        mut place: impl FnMut(Handle, Address),
    ) -> Result<()> {
        check_room(frozen, self.environment.limits)?;
        let mut homes = Vec::new();
        for FrozenGroup {
            effect, backend, ..
        } in frozen
        {
            let backend = backend.as_ref().unwrap_or(&self.backend).clone();
            homes.push(self.group_for(effect, backend)?);
        }
        let members = (frozen.iter().flat_map(FrozenGroup::instances)).map(|it| &it.member);
        (self.environment).change_data(|tables, _| hold(members.clone(), tables))?;
        if let Err(error) = set_the_scene(&mut self.environment) {
            let_go(members, &mut self.environment.tables);
            return Err(error);
        }

        self.stepper.exported.clear();
        for (_, group) in &mut self.groups {
            for slot in Vec::from_iter(group.members.iter().map(|(slot, _)| slot)) {
                group.remove(slot, &mut self.environment.tables);
            }
        }
        for (frozen, group) in frozen.iter().zip(homes) {
            let place = |handle, slot| place(handle, Address { group, slot });
            self.groups[group].thaw(frozen, &mut self.environment.tables, place);
        }
        let_go(members, &mut self.environment.tables);
        Ok(())
    }
}

fn check_room(frozen: &[FrozenGroup], limits: Limits) -> Result<()> {
    let fits = |needed: u128, limit: u128, what: &str| match needed <= limit {
        true => Ok(()),
        false => Err(Error::new(
            ErrorKind::Limit,
            format!("the snapshot needs {needed} {what}, and the world's limit is {limit}"),
        )),
    };
    let stored = |group: &FrozenGroup| {
        group
            .instances()
            .map(|it| it.stored() as u128)
            .sum::<u128>()
    };
    let in_world = frozen.iter().map(stored).sum();
    fits(
        in_world,
        limits.world_particles as u128,
        "particles in the world",
    )?;
    for group in frozen {
        let program = group.effect.program();
        let own = limits.for_workload(&Workload::of(program));
        for instance in group.instances() {
            let (stored, waiting) = (
                instance.stored() as u128,
                instance.member.inbox.len() as u128,
            );
            fits(
                stored,
                own.instance_particles as u128,
                "particles in one instance",
            )?;
            fits(
                waiting,
                own.waiting_events as u128,
                "events waiting in one instance",
            )?;
        }
        let bytes = stored(group) * u128::from(program.particle_bytes());
        fits(bytes, own.effect_bytes.into(), "bytes for one effect")?;
        // The place of an instance that is gone takes a few bytes in a file, and a whole row here.
        let place = size_of::<Frozen>() + size_of_val(&*program.first_row);
        let bytes = group.vacant.len() as u128 * place as u128;
        fits(
            bytes,
            own.effect_bytes.into(),
            "bytes for the places of one effect's past instances",
        )?;
    }
    Ok(())
}

impl Group {
    fn freeze(&self, effect: Effect) -> Option<FrozenGroup> {
        let freeze = |slot: usize| {
            let Some(member) = self.members.get(slot) else {
                return Some(None);
            };
            Some(Some(Box::new(Frozen {
                member: member.clone(),
                pace: self.paces[slot],
                row: self.rows.row(slot).to_vec(),
                set_params: self.set_params.row(slot).to_vec(),
                timers: self.timers.save(slot),
                slumber: self.slumber(slot),
                particles: self.pool.save(slot)?,
            })))
        };
        let slots = 0..self.members.len() + self.vacant.len();
        Some(FrozenGroup {
            effect,
            backend: Some(self.backend.clone()),
            slots: slots.map(freeze).collect::<Option<_>>()?,
            vacant: self.vacant.clone(),
        })
    }

    fn thaw(
        &mut self,
        frozen: &FrozenGroup,
        tables: &mut Tables,
        mut place: impl FnMut(Handle, usize),
    ) {
        let (effect, nowhere) = (frozen.effect.clone(), Pose::default());
        let stand_in = Member::new(effect, Handle::default(), 0, Transform::IDENTITY, nowhere);
        let mut slots = Vec::new();
        for instance in &frozen.slots {
            let Some(instance) = instance else {
                slots.push(self.add(stand_in.clone()));
                continue;
            };
            let slot = (self.add_frozen(instance, tables)).expect("held tables need no more room");
            place(instance.member.handle, slot);
            slots.push(slot);
        }
        for &vacant in &frozen.vacant {
            self.remove(slots[vacant], tables);
        }
    }

    fn add_frozen(&mut self, frozen: &Frozen, tables: &mut Tables) -> Result<usize, Full> {
        let slot = self.add(Member {
            given: Given::default(),
            ..frozen.member.clone()
        });
        self.go_on_from(slot, frozen.pace);
        self.rows.set(slot, &frozen.row);
        self.set_params.set(slot, &frozen.set_params);
        // Tables have other places in another world, or at another time.
        for index in 0..self.program.data_params.len() {
            self.set_data(slot, index, frozen.member.given.get(index).cloned(), tables)?;
        }
        self.timers.restore(slot, &frozen.timers);
        self.restore(slot, &frozen.particles);
        self.recount(slot);
        self.set_slumber(slot, frozen.slumber);
        Ok(slot)
    }
}
