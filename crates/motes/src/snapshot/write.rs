//! From a snapshot to the types of its file.

use std::collections::HashMap;

use bytemuck::cast_slice;
use motes_data::Roll;
use motes_data::collide::{Geometry, Original, Sheet, Standing};
use motes_ir::{FALSE, Header, HostEvent, Pose, Program};

use super::format::{self, AXES, Words};
use super::{Moment, particles};
use crate::driver::{Frozen, FrozenGroup, Member, Outlook, TimerState};
use crate::{Camera, Data, Mesh, Projection, Units};

pub fn record(moment: &Moment) -> format::World {
    let (mut data, mut sheets) = (Shelf::default(), Shelf::default());
    let axes = |units: Units| AXES.iter().position(|&axes| axes == units.axes());
    let (carried, colliders) = (moment.carried, moment.colliders.values());
    format::World {
        units: (moment.units).map(|it| (axes(it).expect("all are listed") as u8, it.scale())),
        cameras: moment.cameras.iter().map(camera).collect(),
        offset: moment.offset,
        quality: moment.quality,
        spawned: moment.spawned,
        carried: [carried.born, carried.dropped, carried.overruns],
        handles: roll(moment.handles.roll()),
        groups: (moment.groups.iter().map(|it| group(it, &mut data))).collect(),
        data: data.items,
        collider_handles: roll(moment.colliders.roll()),
        colliders: colliders.map(|it| collider(it, &mut sheets)).collect(),
        sheets: sheets.items,
    }
}

/// Large things that may be shared, each once. They are told apart by their addresses.
struct Shelf<T> {
    items: Vec<T>,
    places: HashMap<usize, u32>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            places: HashMap::new(),
        }
    }
}

impl<T> Shelf<T> {
    fn place(&mut self, address: usize, make: impl FnOnce() -> T) -> u32 {
        *self.places.entry(address).or_insert_with(|| {
            self.items.push(make());
            self.items.len() as u32 - 1
        })
    }
}

fn roll(roll: &Roll) -> format::Roll {
    let Roll { versions, vacant } = roll.clone();
    format::Roll { versions, vacant }
}

fn camera(camera: &Camera) -> format::Camera {
    format::Camera {
        frame: [camera.position, camera.forward, camera.up, camera.right],
        projection: match camera.projection {
            Projection::Perspective { fov } => format::Projection::Fov(fov),
            Projection::Orthographic { height } => format::Projection::Height(height),
            _ => unreachable!("there is no other"),
        },
        aspect: camera.aspect,
        depths: [camera.near, camera.far],
    }
}

fn mesh(mesh: &Mesh) -> format::Mesh {
    format::Mesh {
        vertices: Words(cast_slice(mesh.vertices()).to_vec()),
        triangles: Words(mesh.triangles().as_flattened().to_vec()),
    }
}

fn data(data: &Data, shelf: &mut Shelf<format::Data>) -> u32 {
    match data {
        Data::Texture(image) => shelf.place(image.rgba().as_ptr().addr(), || {
            let texels = image.rgba().as_chunks().0.iter();
            let words = texels.map(|&texel| u32::from_le_bytes(texel));
            format::Data::Texture(image.size(), Words(words.collect()))
        }),
        Data::Mesh(own) => shelf.place(own.vertices().as_ptr().addr(), || {
            format::Data::Mesh(mesh(own))
        }),
        Data::Points(points) => shelf.place(points.as_ptr().addr(), || {
            format::Data::Points(Words(cast_slice(points).to_vec()))
        }),
        _ => unreachable!("there is no other"),
    }
}

fn collider(standing: &Standing<[f32; 4]>, shelf: &mut Shelf<format::Sheet>) -> format::Collider {
    let mut place = |sheet: &Sheet| {
        shelf.place(sheet.key(), || match sheet.original() {
            Original::Heights(columns, heights) => {
                format::Sheet::Field(columns as u32, Words(cast_slice(heights).to_vec()))
            }
            Original::Mesh(own) => format::Sheet::Mesh(mesh(own)),
        })
    };
    let body = &standing.body;
    format::Collider {
        shape: match &body.geometry {
            &Geometry::Plane(normal) => format::Shape::Plane(normal.into()),
            &Geometry::Capsule(ends, radius) => {
                format::Shape::Capsule(ends.map(Into::into), radius)
            }
            &Geometry::Box(size) => format::Shape::Box(size.into()),
            Geometry::Field(sheet, spacing) => format::Shape::Field(place(sheet), *spacing),
            Geometry::Mesh(sheet) => format::Shape::Mesh(place(sheet)),
        },
        transform: (body.placement.position, standing.extra, body.scale),
        before: (standing.before.position, standing.before.rotation),
        mask: body.mask,
        tag: body.tag,
    }
}

fn group(group: &FrozenGroup, shelf: &mut Shelf<format::Data>) -> format::Group {
    let program = group.effect.program();
    let slots = group.slots.iter();
    format::Group {
        effect_name: group.effect.name().to_owned(),
        effect_digest: program.legend.text.0,
        legend: particles::legend(program),
        slots: (slots.map(|it| Some(Box::new(instance(it.as_ref()?, program, shelf))))).collect(),
        vacant: group.vacant.iter().map(|&slot| slot as u32).collect(),
    }
}

fn instance(
    frozen: &Frozen,
    program: &Program,
    shelf: &mut Shelf<format::Data>,
) -> format::Instance {
    let (member, row, saved) = (&frozen.member, &frozen.row, &frozen.particles);
    let header = Header::of(row);
    let params = program.params.iter().map(|param| {
        let words = || row[param.word..][..param.ty.components()].to_vec();
        (frozen.set_params[param.word] != FALSE).then(words)
    });
    let given = (0..program.data_params.len()).map(|index| member.given.get(index));
    let (births, exports) = saved.queues.split_at(program.generators.len());
    let variables = program.legend.lasting();
    format::Instance {
        handle: member.handle.to_bits(),
        serial: member.serial,
        settings: settings(member),
        motion: motion(member, header),
        clock: clock(frozen, header),
        seed: header.seed,
        params: params.collect(),
        data: given.map(|it| Some(data(it?, shelf))).collect(),
        variables: variables.map(|&(_, word)| row[word]).collect(),
        timers: frozen.timers.iter().map(timer).collect(),
        inbox: inbox(member, &program.events),
        is_asleep: frozen.slumber.is_asleep,
        calm_at: frozen.slumber.calm_at,
        overruns: [member.overruns, saved.overruns],
        emitters: saved.emitters.iter().map(particles::record).collect(),
        births: births.iter().cloned().map(Words).collect(),
        exports: exports.iter().cloned().map(Words).collect(),
    }
}

fn settings(member: &Member) -> format::Settings {
    let (at, appearance, policy) = (member.transform, member.appearance, member.policy);
    let reserves = member.reserves.iter();
    format::Settings {
        transform: (at.position, at.rotation, at.scale),
        is_kept: member.kept,
        is_visible: appearance.visible,
        layer: appearance.layer,
        order: appearance.order,
        tint: appearance.tint,
        draw_offset: appearance.offset.into(),
        draw_scale: appearance.scale,
        sleep_radius: policy.sleep_radius,
        detail_range: policy.detail_range,
        min_detail: policy.min_detail,
        priority: policy.priority,
        reserves: (reserves.map(|&(emitter, room)| (emitter as u32, room as u64))).collect(),
    }
}

fn motion(member: &Member, header: &Header) -> format::Motion {
    let (path, pose) = (member.path, |it: Pose| (it.position, it.rotation, it.scale));
    format::Motion {
        last_step: [header.previous_pose, header.pose].map(pose),
        velocity: header.velocity,
        moves_left: header.moves_left,
        last_update: path.stride.poses.map(pose),
        last_update_ticks: path.stride.ticks,
        next_update: [path.from, path.to].map(pose),
        teleported: [header.teleported != FALSE, path.teleported],
    }
}

fn clock(Frozen { pace, .. }: &Frozen, header: &Header) -> format::Clock {
    format::Clock {
        age: pace.clock.age,
        remainder: pace.clock.remainder,
        speed: pace.clock.speed,
        since_spawn: header.clock,
        steps: header.step,
        last_step: header.dt_ticks,
        last_update: header.update_ticks,
        is_playing: header.playing != FALSE,
        can_fire: pace.can_fire,
        is_warm: pace.warm,
        has_stepped: pace.stepped,
        last_step_was_first: header.first != FALSE,
        started: [header.started != FALSE, pace.started],
    }
}

fn timer(timer: &TimerState) -> format::Timer {
    format::Timer {
        generator: timer.generator as u32,
        cycled: timer.cycled,
        stream_owed: timer.stream.owed,
        thinning_owed: timer.thinner.owed,
        outlook: match timer.outlook {
            Outlook::Over => 0,
            Outlook::Finite => 1,
            Outlook::Endless => 2,
        },
        firings: timer.burst.ordinal,
        firings_in_cycle: timer.burst.in_cycle,
        last_firing: timer.burst.last,
    }
}

fn inbox(Member { inbox, .. }: &Member, events: &[HostEvent]) -> format::Inbox {
    let waiting = inbox.waiting(events).map(|(index, record)| {
        let fields = record[HostEvent::FIELDS..].to_vec();
        (index as u32, record[HostEvent::ORDINAL], fields)
    });
    format::Inbox {
        events: waiting.collect(),
        next_ordinal: inbox.ordinal,
        thinning_owed: inbox.thinners.iter().map(|it| it.owed).collect(),
    }
}
