//! The targets that take a file of another format.

use std::path::Path;
use std::sync::LazyLock;

use motes::psi::{Options, Psi};
use motes::{Assets, Collider, ColliderShape, Effect, Snapshot, load_mesh, load_points};
use motes_import::particles::{Format, Request, import};
use motes_script::{Prompter, Script};
use twox_hash::XxHash64;

use crate::play::{self, Pack};

/// It has a little of all that a host can set.
pub static MEDLEY: LazyLock<Effect> = LazyLock::new(|| {
    Effect::parse(include_str!(
        "../../motes/tests/library/fixtures/format-1.motes"
    ))
    .unwrap()
});

/// One that is restored plays, and can be taken again.
pub fn snapshot(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    // Otherwise the checksum would refuse them all.
    if let Some((body, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = XxHash64::oneshot(0, body).to_le_bytes();
    }
    let Ok(snapshot) = Snapshot::from_bytes(&bytes, [&*MEDLEY]) else {
        return;
    };
    let [_, mut world, _] = play::worlds();
    let mut limits = world.limits();
    (limits.world_particles, limits.instance_particles) = (400, 400);
    world.set_limits(limits);
    if world.restore(&snapshot).is_ok() {
        world.draw(&play::camera()).count();
        world.update(0.05).unwrap();
        world.draw(&play::camera()).count();
        Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes(), [&*MEDLEY]).unwrap();
    }
}

/// One that is accepted can be played.
pub fn script(bytes: &[u8]) {
    let Ok(script) = Script::parse(Path::new("input.jsonl"), bytes, &MEDLEY, &Pack(bytes)) else {
        return;
    };
    let ([_, mut world, _], mut prompter) = (play::worlds(), Prompter::default());
    let handle = world.spawn(&MEDLEY, [0.0; 3]).unwrap();
    world.get_mut(handle).unwrap().set_kept(true);
    for _ in 0..script.last_step().min(4) {
        // A world's limits may still refuse a call.
        let dt = prompter.cue(&script, &mut world, &[handle], 0.05);
        world.update(dt.unwrap_or(0.0)).unwrap();
    }
    play::digest(&world);
}

pub fn psi(bytes: &[u8]) {
    if let Ok(imported) = Psi::from_bytes(bytes).and_then(|it| it.to_effect(&Options::default())) {
        plays(&imported.text, &Pack(bytes));
    }
}

pub fn plist(bytes: &[u8]) {
    particles(Format::Plist, bytes);
}

pub fn pex(bytes: &[u8]) {
    particles(Format::Pex, bytes);
}

pub fn gdx(bytes: &[u8]) {
    particles(Format::Gdx, bytes);
}

fn particles(format: Format, bytes: &[u8]) {
    let request = Request {
        format,
        name: "input",
        bytes,
        assets: &Pack(&[]),
        pex_y_down: None,
    };
    if let Ok(converted) = import(request) {
        plays(&converted.text, request.assets);
    }
}

/// What an importer has written must compile, as its user could not mend it.
fn plays(text: &str, assets: &dyn Assets) {
    let effect = Effect::builder().assets(assets).parse(text);
    let ([_, mut world, _], effect) = (play::worlds(), effect.unwrap_or_else(|it| panic!("{it}")));
    world.spawn(&effect, [0.0; 3]).unwrap();
    world.update(0.2).unwrap();
    world.draw(&play::camera()).count();
    play::digest(&world);
}

pub fn obj(bytes: &[u8]) {
    mesh("input.obj", bytes);
}

pub fn gltf(bytes: &[u8]) {
    let is_binary = bytes.starts_with(b"glTF");
    mesh(if is_binary { "input.glb" } else { "input.gltf" }, bytes);
}

/// One that is read is sound, and serves as data and as a collider.
fn mesh(name: &str, bytes: &[u8]) {
    let Ok(mesh) = load_mesh(name, &Pack(bytes)) else {
        return;
    };
    let corners = mesh.triangles().as_flattened().iter();
    let mut floats = corners.flat_map(|&corner| {
        let vertex = mesh.vertices()[corner as usize];
        [&vertex.position[..], &vertex.normal, &vertex.uv].concat()
    });
    assert!(floats.all(f32::is_finite));
    let [_, mut world, _] = play::worlds();
    if let Ok(shape) = ColliderShape::mesh(&mesh) {
        world.add_collider(Collider::new(shape, [0.0; 3])).unwrap();
    }
    let handle = world.spawn(&MEDLEY, [0.0; 3]).unwrap();
    world
        .get_mut(handle)
        .unwrap()
        .set_data("hull", mesh)
        .unwrap();
    world.update(0.1).unwrap();
}

/// A list that is read serves as data.
pub fn points(bytes: &[u8]) {
    let Ok(points) = load_points("input.json", &Pack(bytes)) else {
        return;
    };
    let [_, mut world, _] = play::worlds();
    let handle = world.spawn(&MEDLEY, [0.0; 3]).unwrap();
    (world.get_mut(handle).unwrap().set_data("stops", points)).unwrap();
    world.update(0.1).unwrap();
}
