//! `NAME.SCENARIO.json` records what HGE 1.81 does with `NAME.psi`: it is seeded, fired at
//! (400, 300) and updated 240 times, with snapshots after three of those updates.

use std::fs;
use std::path::{Path, PathBuf};

use motes::psi::{Options, Psi};
use motes::{Effect, Handle, State, World};
use serde_json::Value as Json;

use crate::rig::{DT, EMITTER, compile, gap, quads};

/// For positions, in pixels.
const PLACE: f32 = 0.01;
/// For size, rotation and colour, in HGE's units.
const LOOK: f32 = 0.001;
const SPRITE_WIDTH: f32 = 32.0;

/// The project's own files, and their runs.
pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../motes/tests/hge/fixtures")
}

/// Holds each of `worlds` to the runs of each file under `folder`, to `slack` times the CPU's
/// tolerances. Then `compare` is given the file, the run, and each world's hashes.
pub fn check_folder<const N: usize>(
    folder: &Path,
    worlds: impl Fn() -> [World; N],
    slack: f32,
    compare: impl Fn(&Path, &Json, [[u64; 3]; N]),
) {
    let files = psi_files(folder);
    assert!(!files.is_empty(), "no .psi file under {}", folder.display());
    let mut worst = Errors::default();
    for file in &files {
        let bytes = fs::read(file).unwrap();
        let psi = Psi::from_bytes(&bytes).unwrap();
        assert_eq!(psi.to_bytes(), bytes);
        let effect = compile(&psi, &Options::default());
        for scenario in ["still", "moving", "stop"] {
            let json = fs::read(file.with_extension(format!("{scenario}.json"))).unwrap();
            let mut run: Json = serde_json::from_slice(&json).unwrap();
            run["file"] = file.to_str().into();
            let mut check = |world: &mut World, handle, snapshot: &Json| {
                check_snapshot(world, handle, snapshot, slack, &mut worst);
            };
            compare(
                file,
                &run,
                worlds().map(|world| replay(world, &effect, &run, &mut check)),
            );
        }
    }
    println!("{} files; the worst errors are {worst:?}", files.len());
}

/// The greatest differences from the recorded runs, in HGE's units.
#[derive(Debug, Default)]
struct Errors {
    position: f32,
    velocity: f32,
    corner: f32,
    size: f32,
    rotation: f32,
    color: f32,
}

impl Errors {
    fn add(&mut self, a: &Particle, b: &Particle) {
        for (worst, a, b) in [
            (&mut self.position, &a.motion[..2], &b.motion[..2]),
            (&mut self.velocity, &a.motion[2..], &b.motion[2..]),
            (&mut self.size, &a.look[..1], &b.look[..1]),
            (&mut self.rotation, &a.look[1..2], &b.look[1..2]),
            (&mut self.color, &a.look[2..], &b.look[2..]),
        ] {
            *worst = worst.max(gap(a, b));
        }
    }
}

fn psi_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(psi_files(&path));
        } else if path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("psi"))
        {
            files.push(path);
        }
    }
    files
}

/// Checks the counts, and gives the hash at each snapshot.
pub fn replay(
    mut world: World,
    effect: &Effect,
    run: &Json,
    mut check: impl FnMut(&mut World, Handle, &Json),
) -> [u64; 3] {
    let seed = run["seed"].as_u64().unwrap() as u32;
    let handle = world.spawn_stopped(effect, [0.0; 3]).unwrap();
    let mut instance = world.get_mut(handle).unwrap();
    instance.set_seed(seed);
    instance.start_at([400.0, 300.0, 0.0]).unwrap();

    let mut hashes = Vec::new();
    for k in 1..=240 {
        let mut instance = world.get_mut(handle).unwrap();
        if run["scenario"] == "moving" {
            instance
                .move_to([400 + 3 * k, 280 + 7 * k % 40, 0].map(|x| x as f32))
                .unwrap();
        } else if run["scenario"] == "stop" && k == 61 {
            instance.stop();
        }
        world.update(DT).unwrap();
        assert_eq!(
            run["alive"][k - 1],
            world.counts().alive,
            "{} {} update {k}",
            run["file"],
            run["scenario"]
        );
        let mut snapshots = run["snapshots"].as_array().unwrap().iter();
        if let Some(snapshot) = snapshots.find(|snapshot| snapshot["update"] == k) {
            check(&mut world, handle, snapshot);
            hashes.push(world.get(handle).unwrap().hash());
        }
    }
    let draws = 0..15 * world.counts().born;
    let state = draws.fold(seed, |state, _| {
        state.wrapping_mul(214_013).wrapping_add(2_531_011)
    });
    assert_eq!(
        run["final_rng_state"], state,
        "another number of particles was born"
    );
    hashes.try_into().unwrap()
}

#[derive(Debug)]
struct Particle {
    /// Age and life.
    times: [f32; 2],
    /// Position and velocity.
    motion: [f32; 4],
    /// Size, rotation and colour.
    look: [f32; 6],
}

impl Particle {
    fn recorded(json: &Json) -> Self {
        let [x, y, vx, vy, size, spin, r, g, b, a, age, life] = floats(json);
        Self {
            times: [age, life],
            motion: [x, y, vx, vy],
            look: [size, spin * age, r, g, b, a],
        }
    }

    fn all(world: &World, handle: Handle) -> Vec<Self> {
        let instance = world.get(handle).unwrap();
        let [age, life, size, rotation] = ["hge_age", "hge_life", "size", "rotation"]
            .map(|name| instance.drawn_attribute::<f32>(EMITTER, name).unwrap());
        let [position, velocity] = ["position", "velocity"]
            .map(|name| instance.drawn_attribute::<[f32; 3]>(EMITTER, name).unwrap());
        let colors = instance
            .drawn_attribute::<[f32; 4]>(EMITTER, "color")
            .unwrap();
        let particle = |(k, [r, g, b, a]): (usize, [f32; 4])| Self {
            times: [age[k], life[k]],
            motion: [
                position[k][0],
                position[k][1],
                velocity[k][0],
                velocity[k][1],
            ],
            look: [size[k] / SPRITE_WIDTH, rotation[k], r, g, b, a],
        };
        colors.into_iter().enumerate().map(particle).collect()
    }

    fn matches(&self, other: &Self, slack: f32) -> bool {
        self.times == other.times
            && gap(&self.motion, &other.motion) <= slack * PLACE
            && gap(&self.look, &other.look) <= slack * LOOK
    }
}

fn check_snapshot(
    world: &mut World,
    handle: Handle,
    snapshot: &Json,
    slack: f32,
    worst: &mut Errors,
) {
    let playing = world.get(handle).unwrap().state() == State::Playing;
    assert_eq!(playing, snapshot["system_age"] != -2);
    let mut ours = Particle::all(world, handle);
    if ours.is_empty() {
        return assert!(snapshot["mean"].is_null());
    }

    let [x, y, size, alpha] = floats(&snapshot["mean"]);
    let mean = |of: fn(&Particle) -> f32| {
        (ours.iter().map(|p| f64::from(of(p))).sum::<f64>() / ours.len() as f64) as f32
    };
    assert!(gap(&[mean(|p| p.motion[0]), mean(|p| p.motion[1])], &[x, y]) <= slack * PLACE);
    assert!(gap(&[mean(|p| p.look[0]), mean(|p| p.look[5])], &[size, alpha]) <= slack * LOOK);

    let edges = [
        (0, f32::min as fn(_, _) -> _),
        (1, f32::min),
        (0, f32::max),
        (1, f32::max),
    ];
    let edges =
        edges.map(|(axis, outer)| ours.iter().map(|p| p.motion[axis]).reduce(outer).unwrap());
    assert!(gap(&edges, &floats::<4>(&snapshot["bbox"])) <= slack * PLACE);

    let quad = floats::<8>(&snapshot["quad0"]["xy"]);
    let gaps = quads(world).into_iter().map(|ours| gap(&ours, &quad));
    worst.corner = worst.corner.max(gaps.fold(f32::INFINITY, f32::min));
    assert!(worst.corner <= slack * PLACE, "no quad is {quad:?}");

    // HGE's order is not ours, so each recorded particle claims its own twin.
    for recorded in snapshot["particles"]
        .as_array()
        .unwrap()
        .iter()
        .map(Particle::recorded)
    {
        let Some(twin) = ours.iter().position(|p| p.matches(&recorded, slack)) else {
            ours.retain(|p| p.times == recorded.times);
            panic!("none matches {recorded:?}; of its age and life are {ours:?}");
        };
        worst.add(&ours.swap_remove(twin), &recorded);
    }
}

fn floats<const N: usize>(json: &Json) -> [f32; N] {
    std::array::from_fn(|k| json[k].as_f64().unwrap() as f32)
}
