//! Snapshots and `seek`. The `conformance` suite restores random effects under a random host.

use std::hash::Hasher;

use motes::{Axes, Camera, Collider, ColliderShape, Effect, ErrorKind, Image, Mesh, Snapshot};
use motes::{Units, World};
use twox_hash::XxHash64;

use crate::assert_fails;
use crate::support::{DT, Run, backends, effect, worlds};

const MEDLEY: &str = include_str!("fixtures/format-1.motes");
const STORED: &[u8] = include_bytes!("fixtures/format-1.snapshot");
const DOTS: &str =
    "emitter p { spawn rate(90) { velocity = in_sphere(); lifetime = 1 }; draw sprite }";

fn medley() -> Effect {
    Effect::parse(MEDLEY).unwrap()
}

/// The world that `format-1.snapshot` was taken of.
fn stage(mut world: World, effect: &Effect) -> World {
    let mesh = Mesh::new(
        [[-9.0, 0.5, 9.0], [9.0, 0.5, 9.0], [0.0, 0.5, -9.0]],
        [[0, 1, 2]],
    )
    .unwrap();
    let shapes = [
        ColliderShape::sphere(1.0),
        ColliderShape::mesh(&mesh),
        ColliderShape::height_field(2, &[0.0, 0.2, 0.4, 0.1], [9.0, 9.0]),
        ColliderShape::cuboid([1.0; 3]),
        ColliderShape::plane([0.0, 1.0, 0.0]),
    ];
    let colliders = shapes.map(|shape| {
        world
            .add_collider(Collider::new(shape.unwrap(), [0.0; 3]))
            .unwrap()
    });
    world.remove_collider(colliders[0]);
    let camera = Camera::perspective([0.0, 1.0, 9.0], [0.0; 3], 1.0, 1.5);
    world.set_cameras(&[camera]).unwrap();
    world.set_quality(0.8).unwrap();
    let handles = [0.0, 1.0, 2.0].map(|x| world.spawn(effect, [x, 0.0, 0.0]).unwrap());
    let mut instance = world.get_mut(handles[2]).unwrap();
    instance.set("flow", 77.0).unwrap();
    instance
        .set_data("stops", vec![[0.0; 3], [1.0; 3]])
        .unwrap();
    (instance.set_data("skin", Image::new(1, 2, vec![200; 8]).unwrap())).unwrap();
    instance.set_data("hull", mesh).unwrap();
    instance.set_speed(0.7).unwrap();
    instance.set_tint([0.5; 4]).unwrap();
    (0..50).for_each(|_| world.update(DT).unwrap());
    world.kill(handles[1]);
    world.move_collider(colliders[3], [0.0, 0.6, 0.0]).unwrap();
    let mut instance = world.get_mut(handles[0]).unwrap();
    instance.move_to([0.0, 1.0, 1.0]).unwrap();
    instance
        .send("poke", &[("position", [3.0; 3].into())])
        .unwrap();
    world
}

fn hashes(world: &World) -> Vec<u64> {
    let hash = |handle| world.get(handle).unwrap().hash();
    world.handles().map(hash).collect()
}

fn played_on(world: &mut World, steps: u32) -> Vec<u64> {
    (0..steps).for_each(|_| world.update(DT).unwrap());
    hashes(world)
}

/// Gives changed bytes the checksum that they would have been written with.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
    let mut hasher = XxHash64::with_seed(0);
    hasher.write(body);
    *checksum = hasher.finish().to_le_bytes();
    bytes
}

#[test]
fn the_stored_file_of_format_1_plays_on_as_the_run_that_it_was_taken_of() {
    let effect = medley();
    let mut unbroken = stage(World::new(), &effect);
    let (at_once, counts) = (hashes(&unbroken), unbroken.counts());
    let later = played_on(&mut unbroken, 40);
    assert!(counts.alive > 50 && later != at_once);
    for mut world in worlds() {
        (world.restore(&Snapshot::from_bytes(STORED, [&effect]).unwrap())).unwrap();
        assert_eq!((hashes(&world), world.counts()), (at_once.clone(), counts));
        assert_eq!(played_on(&mut world, 40), later);
    }
}

#[test]
#[cfg(feature = "presets")]
fn every_preset_plays_on_from_its_bytes_as_the_unbroken_run_does() {
    for preset in motes::Preset::all() {
        let (effect, mut world, mut other) =
            (preset.compile().unwrap(), World::new(), World::new());
        let handle = world.spawn(&effect, [0.0; 3]).unwrap();
        world.get_mut(handle).unwrap().set_kept(true);
        let at_once = played_on(&mut world, 20);
        let bytes = world.snapshot().unwrap().to_bytes();
        let again = preset.compile().unwrap();
        (other.restore(&Snapshot::from_bytes(&bytes, [&again]).unwrap())).unwrap();
        assert_eq!(hashes(&other), at_once, "{}", preset.name());
        assert_eq!(
            other.snapshot().unwrap().to_bytes(),
            bytes,
            "{}",
            preset.name()
        );
        let [got, expected] = [&mut other, &mut world].map(|world| played_on(world, 20));
        assert_eq!(got, expected, "{}", preset.name());
    }
}

#[test]
fn the_layout_of_the_text_and_the_options_of_its_compiling_do_not_count() {
    let (effect, mut world) = (medley(), World::new());
    let relaid = format!(
        "\u{feff}// Saved elsewhere.\n{}",
        MEDLEY.replace("    ", "\t")
    )
    .replace('\n', "\r\n");
    let builder = Effect::builder().name("other.motes").interpolate(true);
    let relaid = builder
        .keep(["age", "id", "rotation"])
        .parse(&relaid)
        .unwrap();
    (world.restore(&Snapshot::from_bytes(STORED, [&relaid]).unwrap())).unwrap();
    let expected = played_on(&mut stage(World::new(), &effect), 40);
    assert_eq!(played_on(&mut world, 40), expected);
}

#[test]
fn one_of_another_effect_is_refused_with_the_reason() {
    let edited = Effect::parse(&MEDLEY.replace("0.15", "0.16")).unwrap();
    let read = Snapshot::from_bytes(STORED, [&edited]);
    assert_fails(
        read,
        ErrorKind::Load,
        "another effect called effect.motes, or of this one before an edit",
    );
    let other = Effect::builder().name("dots.motes").parse(DOTS).unwrap();
    let read = Snapshot::from_bytes(STORED, [&other]);
    assert_fails(
        read,
        ErrorKind::Load,
        "the effect effect.motes, which was not given",
    );
    assert!(Snapshot::from_bytes(STORED, [&other, &edited, &medley()]).is_ok());
}

#[test]
fn a_damaged_or_later_one_is_refused_with_the_reason() {
    let effect = medley();
    let refused = |bytes: &[u8], words| {
        assert_fails(
            Snapshot::from_bytes(bytes, [&effect]),
            ErrorKind::Load,
            words,
        );
    };
    refused(b"", "does not begin as a Motes snapshot");
    refused(MEDLEY.as_bytes(), "does not begin as a Motes snapshot");
    for at in (8..STORED.len()).step_by(7) {
        let mut bytes = STORED.to_vec();
        bytes[at] ^= 1 << (at % 8);
        refused(&bytes, "damaged");
        refused(&STORED[..at], "cut short");
    }
    let mut bytes = STORED.to_vec();
    bytes[8] = 2;
    refused(
        &sealed(bytes),
        "it has format 2, and this release of Motes reads up to 1",
    );
}

#[test]
fn a_forged_one_is_refused_or_plays_without_harm() {
    let (effect, mut rng, mut played) = (medley(), fastrand::Rng::with_seed(1), 0);
    let mut limits = motes::Limits::default();
    (
        limits.world_particles,
        limits.step_firings,
        limits.update_steps,
    ) = (2000, 100, 4);
    let mut world = World::builder().limits(limits).build();
    let camera = Camera::perspective([0.0, 1.0, 9.0], [0.0; 3], 1.0, 1.5);
    for _ in 0..std::env::var("MOTES_SEEDS").map_or(3000, |it| it.parse().unwrap()) {
        let mut bytes = STORED.to_vec();
        for _ in 0..rng.usize(1..4) {
            bytes[rng.usize(12..STORED.len())] = [0, 1, 0x7f, 0xff, rng.u8(..)][rng.usize(..5)];
        }
        let snapshot = Snapshot::from_bytes(&sealed(bytes), [&effect]);
        if snapshot
            .and_then(|snapshot| world.restore(&snapshot))
            .is_ok()
        {
            world.draw(&camera).count();
            played += played_on(&mut world, 2).len().min(1);
        }
    }
    assert!(played > 500, "only {played} were played");
}

#[test]
fn a_world_that_cannot_take_it_stays_as_it_was() {
    let snapshot = Snapshot::from_bytes(STORED, [&medley()]).unwrap();
    let [mut run, _] = Run::of(DOTS);
    let before = played_on(&mut run.world, 5);
    let mut refuses = |lower: fn(&mut motes::Limits), words| {
        let mut limits = motes::Limits::default();
        lower(&mut limits);
        run.world.set_limits(limits);
        assert_fails(run.world.restore(&snapshot), ErrorKind::Limit, words);
        assert_eq!(hashes(&run.world), before);
        assert_eq!(
            (run.world.colliders().len(), run.world.data_bytes()),
            (0, 0)
        );
    };
    refuses(|it| it.world_particles = 10, "particles in the world");
    refuses(|it| it.instance_particles = 10, "particles in one instance");
    refuses(|it| it.frame_operations = 9000, "particles in one instance");
    refuses(|it| it.waiting_events = 0, "events waiting in one instance");
    refuses(|it| it.effect_bytes = 1000, "bytes for one effect");
    refuses(|it| it.data_bytes = 20, "data parameters and colliders");
    refuses(|it| it.data_bytes = 600, "data parameters and colliders");

    let mut in_centimetres = World::builder()
        .units(Units::new(Axes::ZUp, 100.0).unwrap())
        .build();
    let restored = in_centimetres.restore(&snapshot);
    assert_fails(
        restored,
        ErrorKind::InvalidArgument,
        "no units, and this has axes ZUp",
    );
}

#[test]
fn going_back_again_and_again_takes_no_more_memory() {
    let mut world = stage(World::new(), &medley());
    let snapshot = world.snapshot().unwrap();
    let mut round = || {
        world.restore(&snapshot).unwrap();
        (
            played_on(&mut world, 3),
            world.simulation_bytes(),
            world.data_bytes(),
        )
    };
    let settled = (0..5).map(|_| round()).last().unwrap();
    assert_eq!((0..50).map(|_| round()).last().unwrap(), settled);
}

#[test]
fn a_sleeper_sleeps_on() {
    for mut run in Run::of(DOTS) {
        let away = Camera::perspective([0.0, 0.0, 50.0], [0.0, 0.0, 99.0], 1.0, 1.0);
        run.world.set_cameras(&[away]).unwrap();
        let mut instance = run.world.get_mut(run.handle).unwrap();
        instance.set_sleep_radius(Some(2.0)).unwrap();
        let effect = instance.effect().clone();
        let asleep = played_on(&mut run.world, 10);
        let (bytes, mut other) = (run.world.snapshot().unwrap().to_bytes(), World::new());
        (other.restore(&Snapshot::from_bytes(&bytes, [&effect]).unwrap())).unwrap();
        assert_eq!(played_on(&mut other, 10), asleep);
        other.set_cameras(&[]).unwrap();
        assert_ne!(played_on(&mut other, 1), asleep);
    }
}

#[test]
fn a_seek_either_way_gives_the_moment_of_a_plain_run() {
    let prewarmed = effect(&format!("effect {{ prewarm: 0.3 }}\n{MEDLEY}"));
    for builder in backends() {
        let mut world = builder.build();
        let [plain, sought] = [(); 2].map(|()| {
            let handle = world.spawn(&prewarmed, [1.0, 2.0, 3.0]).unwrap();
            let mut instance = world.get_mut(handle).unwrap();
            instance.set_seed(7);
            instance.set("flow", 50.0).unwrap();
            handle
        });
        let mut plain = world.get_mut(plain).unwrap();
        let moments = Vec::from_iter((0..90).map(|_| {
            plain.update(DT).unwrap();
            (plain.hash(), plain.age(), plain.counts())
        }));
        plain.update(0.005).unwrap();
        let between = plain.hash();

        let mut sought = world.get_mut(sought).unwrap();
        sought.set_speed(3.0).unwrap();
        for steps in [60, 7, 90, 1, 33] {
            sought.seek(steps as f32 * DT, DT).unwrap();
            assert_eq!(
                (sought.hash(), sought.age(), sought.counts()),
                moments[steps - 1]
            );
            sought.send("poke", &[]).unwrap();
            sought.update(DT).unwrap();
            sought.stop();
        }
        sought.seek(1.505, DT).unwrap();
        assert_eq!((sought.hash(), sought.speed()), (between, 3.0));
        assert_eq!(world.exported().len(), 0);
    }
}

#[test]
fn a_seek_that_could_not_end_is_refused() {
    let [mut run, _] = Run::of(DOTS);
    let before = played_on(&mut run.world, 5);
    let mut instance = run.world.get_mut(run.handle).unwrap();
    assert_fails(
        instance.seek(1.0, 0.0),
        ErrorKind::InvalidArgument,
        "above 0",
    );
    assert_fails(
        instance.seek(-1.0, DT),
        ErrorKind::InvalidArgument,
        "`seconds`",
    );
    assert_fails(instance.seek(1e9, DT), ErrorKind::Limit, "1000000 updates");
    assert_eq!(hashes(&run.world), before);
}

#[test]
fn statements_may_be_parted_otherwise_since_it_was_taken() {
    let reflowed = Effect::parse(&MEDLEY.replace("; ", "\n")).unwrap();
    assert_ne!(reflowed.source(), MEDLEY);
    Snapshot::from_bytes(STORED, [&reflowed]).unwrap();
}

#[test]
fn the_places_of_past_instances_count_against_the_limit_on_memory() {
    let (effect, mut world) = (effect(DOTS), World::new());
    let handles = Vec::from_iter((0..2000).map(|_| world.spawn(&effect, [0.0; 3]).unwrap()));
    handles[1..].iter().for_each(|&it| _ = world.kill(it));
    let (snapshot, mut limits) = (world.snapshot().unwrap(), world.limits());
    world.restore(&snapshot).unwrap();
    limits.effect_bytes = 100_000;
    world.set_limits(limits);
    assert_fails(world.restore(&snapshot), ErrorKind::Limit, "past instances");
}

/// A snapshot of an instance whose emitter `core` has had this many births, and has no particles.
fn after_births(effect: &Effect, born: u64) -> Snapshot {
    const MARK: u64 = 23_457;
    let varint = |number: u64| {
        let groups = (number.ilog2() / 7 + 1) as usize;
        Vec::from_iter(
            (0..groups)
                .map(|it| (number >> (7 * it)) as u8 & 0x7f | u8::from(it + 1 < groups) << 7),
        )
    };
    let mut world = World::new();
    let handle = world.spawn(effect, [0.0; 3]).unwrap();
    world.get_mut(handle).unwrap().set_kept(true);
    (world
        .get_mut(handle)
        .unwrap()
        .send("go", &[("count", (MARK as i32).into())]))
    .unwrap();
    world.update(DT).unwrap();
    world.get_mut(handle).unwrap().clear();
    let (mut bytes, mark) = (world.snapshot().unwrap().to_bytes(), varint(MARK));
    let at = bytes.windows(mark.len()).position(|it| it == mark).unwrap();
    bytes.splice(at..at + mark.len(), varint(born));
    Snapshot::from_bytes(&sealed(bytes), [effect]).unwrap()
}

#[test]
fn flyweights_keep_their_parents_while_ids_wrap() {
    let effect = Effect::builder().keep(["id", "own", "seen"]).parse(
        "event go { count: int = 0 }
        emitter core { spawn burst(source.count) on go { position.x = nth; lifetime = 1 + nth % 3 } }
        emitter puff of core {
            attr own = 0.0
            attr seen = 0.0
            spawn burst(2) on core.birth { own = parent.position.x; lifetime = 9 }
            update { seen = parent.position.x }
        }",
    ).unwrap();
    for wrap in [1 << 31, 1 << 32] {
        let snapshot = after_births(&effect, wrap - 300);
        for mut world in worlds() {
            world.restore(&snapshot).unwrap();
            let handle = world.handles().next().unwrap();
            (world
                .get_mut(handle)
                .unwrap()
                .send("go", &[("count", 600.into())]))
            .unwrap();
            world.update(1.5).unwrap();
            let instance = world.get(handle).unwrap();
            let ids = (0..600)
                .filter(|nth| nth % 3 > 0)
                .map(|nth| (wrap - 300 + nth) as i32);
            assert_eq!(
                instance.attribute::<i32>("core", "id").unwrap(),
                Vec::from_iter(ids)
            );
            let places = Vec::from_iter((0..1200).map(|nth| (nth / 2) as f32));
            for name in ["own", "seen"] {
                assert_eq!(instance.attribute::<f32>("puff", name).unwrap(), places);
            }
        }
    }
}
