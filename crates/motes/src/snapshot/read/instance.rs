//! One instance.

use motes_ir::{FALSE, Header, Pose, TRUE, time};

use super::{all, count};
use crate::driver::{Appearance, Burst, Frozen, Given, Inbox, Member, Outlook, Pace, Path};
use crate::driver::{Policy, Slumber, Stream, Stride, Thinner, TimerState};
use crate::error::{finite, not_negative, share};
use crate::snapshot::format::{self, Fault, require};
use crate::snapshot::particles::{Glossary, MISFIT};
use crate::units::Conversion;
use crate::value::flag;
use crate::{Data, Effect, Handle, Transform, Units, Value};

const WRONG_TIME: &str = "a time is out of range";

/// Reads the instances of one group.
pub struct Reader<'a> {
    pub effect: &'a Effect,
    pub glossary: Glossary<'a>,
    pub units: Option<Units>,
    pub data: &'a [Data],
}

impl Reader<'_> {
    pub fn instance(&self, record: &format::Instance) -> Result<Frozen, Fault> {
        let particles = self.glossary.saved(record)?;
        let mut row = self.effect.program().first_row.clone();
        *Header::of_mut(&mut row) = header(record)?;
        for &(word, place) in &self.glossary.variables {
            row[word] = place.map_or(row[word], |place| record.variables[place]);
        }
        let set_params = self.params(&record.params, &mut row)?;
        let timers = all(&record.timers, |it| self.timer(it, record.clock.age))?;
        require(
            !record.is_asleep || record.settings.sleep_radius.is_some(),
            "an instance sleeps that may not",
        )?;
        Ok(Frozen {
            member: self.member(record)?,
            pace: pace(&record.clock)?,
            row,
            set_params,
            timers: timers.into_iter().flatten().collect(),
            slumber: Slumber {
                is_asleep: record.is_asleep,
                calm_at: record.calm_at,
            },
            particles,
        })
    }

    /// Writes them in `row`, and gives the flags of those that are set.
    fn params(&self, records: &[Option<Vec<u32>>], row: &mut [u32]) -> Result<Vec<u32>, Fault> {
        let params = self.effect.params();
        require(records.len() == params.len(), MISFIT)?;
        let mut flags = vec![FALSE; params.last().map_or(0, |last| last.word() + 1)];
        for (param, words) in params.iter().zip(records) {
            if let Some(words) = words {
                require(words.len() == param.ty().components(), MISFIT)?;
                let value = param.accept(Value::read(param.ty(), words))?;
                value.write(&mut row[param.word()..]);
                flags[param.word()] = TRUE;
            }
        }
        Ok(flags)
    }

    fn member(&self, record: &format::Instance) -> Result<Member, Fault> {
        let (settings, motion) = (&record.settings, &record.motion);
        let (position, rotation, scale) = settings.transform;
        let transform = Transform {
            position,
            rotation,
            scale,
        };
        Conversion::new(self.units, self.effect.y_down()).pose(&transform)?;
        let [from, to] = poses(motion.next_update)?;
        let reserves = all(&settings.reserves, |&(emitter, room)| {
            require((emitter as usize) < self.effect.emitters().len(), MISFIT)?;
            Ok((emitter as usize, room.try_into().unwrap_or(usize::MAX)))
        });
        Ok(Member {
            effect: self.effect.clone(),
            handle: Handle::from_bits(record.handle),
            serial: record.serial,
            transform,
            path: Path {
                from,
                to,
                teleported: motion.teleported[1],
                stride: Stride {
                    poses: poses(motion.last_update)?,
                    ticks: motion.last_update_ticks.min(Header::LONGEST_LAG),
                },
            },
            appearance: appearance(settings)?,
            policy: policy(settings)?,
            counted: 0,
            inbox: self.inbox(&record.inbox)?,
            given: self.given(&record.data)?,
            reserves: reserves?,
            kept: settings.is_kept,
            overruns: count(record.overruns[0])?,
        })
    }

    fn given(&self, places: &[Option<u32>]) -> Result<Given, Fault> {
        let params = self.effect.data_params();
        require(places.len() == params.len(), MISFIT)?;
        let values = all(params.iter().zip(places), |(param, place)| {
            let Some(place) = *place else {
                return Ok(None);
            };
            let data = self.data.get(place as usize);
            let data = data.filter(|data| data.ty() == param.ty()).ok_or(MISFIT)?;
            Ok(Some(data.clone()))
        });
        Ok(Given::of(values?))
    }

    fn inbox(&self, record: &format::Inbox) -> Result<Inbox, Fault> {
        let mut inbox = Inbox::default();
        for (index, ordinal, fields) in &record.events {
            let event = self.effect.program().events.get(*index as usize);
            let event = event.filter(|event| event.defaults.len() == fields.len());
            inbox.ordinal = *ordinal;
            (inbox.push(*index as usize, event.ok_or(MISFIT)?)).copy_from_slice(fields);
        }
        inbox.ordinal = record.next_ordinal;
        inbox.thinners = all(&record.thinning_owed, |&owed| thinner(owed))?;
        Ok(inbox)
    }

    /// `None` if the effect no longer has its generator.
    fn timer(&self, record: &format::Timer, age: u64) -> Result<Option<TimerState>, Fault> {
        require(
            record.cycled <= age
                && record.last_firing <= age
                && (0.0..Stream::BIRTH).contains(&record.stream_owed),
            WRONG_TIME,
        )?;
        let outlooks = [Outlook::Over, Outlook::Finite, Outlook::Endless];
        let state = TimerState {
            generator: 0,
            cycled: record.cycled,
            stream: Stream {
                owed: record.stream_owed,
            },
            thinner: thinner(record.thinning_owed)?,
            outlook: *outlooks.get(usize::from(record.outlook)).ok_or(MISFIT)?,
            burst: Burst::after(
                record.firings,
                count(record.firings_in_cycle)?,
                record.last_firing,
            ),
        };
        let mut generators = self.glossary.generators.iter();
        let found = generators.position(|&it| it == Some(record.generator as usize));
        Ok(found.map(|generator| TimerState { generator, ..state }))
    }
}

fn thinner(owed: f64) -> Result<Thinner, Fault> {
    require(owed.abs() <= 1.0, "a share of a birth is out of range")?;
    Ok(Thinner { owed })
}

fn poses(records: [format::Pose; 2]) -> Result<[Pose; 2], Fault> {
    let [earlier, later] = records.map(|(position, rotation, scale)| {
        Ok::<_, Fault>(Pose {
            position: finite("a position", position)?,
            rotation: finite("a rotation", rotation)?,
            scale: finite("a scale", scale)?,
        })
    });
    Ok([earlier?, later?])
}

fn header(record: &format::Instance) -> Result<Header, Fault> {
    let (clock, motion) = (&record.clock, &record.motion);
    let [previous_pose, pose] = poses(motion.last_step)?;
    Ok(Header {
        dt: time::seconds(clock.last_step.into()) as f32,
        dt_ticks: clock.last_step,
        clock: clock.since_spawn,
        time: time::seconds(count(clock.age)?) as f32,
        step: clock.steps,
        seed: record.seed,
        first: flag(clock.last_step_was_first),
        started: flag(clock.started[0]),
        playing: flag(clock.is_playing),
        teleported: flag(motion.teleported[0]),
        update_ticks: clock.last_update.min(Header::LONGEST_LAG),
        pose,
        previous_pose,
        velocity: motion.velocity,
        moves_left: motion.moves_left,
        ..Header::default()
    })
}

fn pace(record: &format::Clock) -> Result<Pace, Fault> {
    require((0.0..1.0).contains(&record.remainder), WRONG_TIME)?;
    let mut pace = Pace::default();
    (pace.clock.age, pace.clock.remainder) = (record.age, record.remainder);
    pace.clock.speed = not_negative("a speed", record.speed)?;
    (pace.stepped, pace.started) = (record.has_stepped, record.started[1]);
    (pace.warm, pace.can_fire) = (record.is_warm, record.can_fire);
    Ok(pace)
}

fn appearance(settings: &format::Settings) -> Result<Appearance, Fault> {
    Ok(Appearance {
        visible: settings.is_visible,
        layer: settings.layer,
        order: settings.order,
        tint: finite("a tint", settings.tint)?,
        offset: finite("an offset", settings.draw_offset)?.into(),
        scale: not_negative("a scale", settings.draw_scale)?,
    })
}

fn policy(settings: &format::Settings) -> Result<Policy, Fault> {
    let lengths = settings.detail_range.into_iter().flatten();
    for length in lengths.chain(settings.sleep_radius) {
        not_negative("a distance", length)?;
    }
    Ok(Policy {
        sleep_radius: settings.sleep_radius,
        detail_range: settings.detail_range,
        min_detail: share("a detail", settings.min_detail)?,
        priority: settings.priority,
    })
}
