//! From the types of a file to a snapshot. A checksum stops accidents, but a file may be a
//! stranger's, so this checks all that the driver and the pools rely on.

mod instance;
mod scenery;

use motes_data::{Key, Registry, Roll};
use motes_ir::legend::Name;

use super::Moment;
use super::format::{self, AXES, Fault, require};
use super::particles::{self, Glossary};
use crate::driver::FrozenGroup;
use crate::error::{finite, share};
use crate::totals::Totals;
use crate::{Data, Effect, Units};

/// No count or time gets this far, and sums of a few cannot overflow.
const MOST: u64 = 1 << 60;

pub fn count(count: u64) -> Result<u64, Fault> {
    require(count <= MOST, "a count is out of range").map(|()| count)
}

fn all<T, U>(
    items: impl IntoIterator<Item = T>,
    read: impl FnMut(T) -> Result<U, Fault>,
) -> Result<Vec<U>, Fault> {
    items.into_iter().map(read).collect()
}

pub fn moment(world: format::World, effects: &[&Effect]) -> Result<Moment, Fault> {
    let units = world.units.map(|(axes, scale)| {
        let axes = AXES.get(usize::from(axes)).ok_or("its axes are unknown")?;
        Ok::<_, Fault>(Units::new(*axes, scale)?)
    });
    let (units, data) = (units.transpose()?, all(world.data, scenery::data)?);
    let groups = all(&world.groups, |it| group(it, effects, units, &data))?;
    let instances = groups.iter().flat_map(FrozenGroup::instances);
    let mut keys = Vec::<Key>::from_iter(instances.map(|it| it.member.handle.0));
    keys.sort_unstable();
    let handles = registry(world.handles, keys.iter().map(|_| ()))?;
    require(handles.keys().eq(keys), "an instance has a wrong handle")?;

    let sheets = all(world.sheets, scenery::sheet)?;
    let colliders = all(world.colliders, |it| scenery::collider(it, &sheets))?;
    let [born, dropped, overruns] = world.carried;
    require(
        world
            .carried
            .iter()
            .all(|sum| sum.unsigned_abs() < 1 << 100),
        "a count is out of range",
    )?;
    Ok(Moment {
        units,
        cameras: all(world.cameras, scenery::camera)?,
        offset: finite("an offset", world.offset)?,
        quality: share("a quality", world.quality)?,
        spawned: count(world.spawned)?,
        carried: Totals {
            born,
            dropped,
            overruns,
        },
        handles,
        groups,
        colliders: registry(world.collider_handles, colliders)?,
    })
}

fn registry<T>(
    format::Roll { versions, vacant }: format::Roll,
    values: impl IntoIterator<Item = T>,
) -> Result<Registry<T>, Fault> {
    Registry::from_roll(Roll { versions, vacant }, values).ok_or("its handles disagree".into())
}

fn group(
    group: &format::Group,
    effects: &[&Effect],
    units: Option<Units>,
    data: &[Data],
) -> Result<FrozenGroup, Fault> {
    let effect = effect_of(group, effects)?;
    let reader = instance::Reader {
        effect,
        glossary: Glossary::new(effect.program(), &group.legend),
        units,
        data,
    };
    let slots = all(&group.slots, |it| {
        it.as_ref()
            .map(|it| reader.instance(it).map(Box::new))
            .transpose()
    })?;
    let vacant = Vec::from_iter(group.vacant.iter().map(|&slot| slot as usize));
    let mut sorted = vacant.clone();
    sorted.sort_unstable();
    require(
        vacant.len() < slots.len()
            && (0..slots.len())
                .filter(|&it| slots[it].is_none())
                .eq(sorted),
        "its instances' places disagree",
    )?;
    Ok(FrozenGroup {
        effect: effect.clone(),
        backend: None,
        slots,
        vacant,
    })
}

/// Of several with the right text, the first that has the right name and stores the same words.
fn effect_of<'a>(group: &format::Group, effects: &[&'a Effect]) -> Result<&'a Effect, Fault> {
    let is_named = |effect: &Effect| effect.name() == group.effect_name;
    let stores_alike = |effect: &Effect| {
        let own = particles::legend(effect.program()).emitters.into_iter();
        let columns = group.legend.emitters.iter().map(|it| it.columns.clone());
        own.map(|emitter| emitter.columns).eq(columns)
    };
    let alike = (effects.iter().copied())
        .filter(|effect| effect.program().legend.text == Name(group.effect_digest));
    let best = alike.min_by_key(|effect| (!is_named(effect), !stores_alike(effect)));
    best.ok_or_else(|| {
        let has_namesake = effects.iter().any(|effect| is_named(effect));
        Fault::Missing(group.effect_name.clone(), has_namesake)
    })
}
