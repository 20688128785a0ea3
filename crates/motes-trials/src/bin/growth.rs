//! How time and memory grow when a job is made ten times as large. Each figure should be near 10.
//! It fails if memory grows by more than half as much again. Times are too noisy to fail on.
//!
//! `growth JOB SIZE` does one job once, for a profiler. Its work is all inside `profiled`.

use std::hint::black_box;
use std::io;
use std::path::Path;
use std::time::Instant;

use motes::{
    Assets, Camera, Collider, ColliderShape, Effect, OneThread, Snapshot, World, load_mesh,
};
use motes_script::Script;
use serde_json::{Value, json};

const PLIST: &str = include_str!("../../../motes-fuzz/cases/plist/gravity.plist");
const PEX: &str = include_str!("../../../motes-fuzz/cases/pex/gravity.pex");
const GDX: &str = include_str!("../../../motes-cli/tests/cli/fixtures/puffs.p");
const GLTF: &str = include_str!("../../../motes-fuzz/cases/gltf/squares.gltf");

/// Readies a job of some size, which is then measured.
type Job = fn(usize) -> Box<dyn Fn()>;

/// Each with a size that is large, but usual.
#[rustfmt::skip]
const JOBS: &[(&str, usize, Job)] = &[
    ("statements", 300, |n| playing(format!("emitter p {{ spawn burst(9); update {{ {} }}; draw point }}", lines(n, "size += sin(age + #)")), 1)),
    ("functions", 1000, |n| playing(lines(n, "fn f#(x: float) -> float { x + # }") + "emitter p {}", 1)),
    ("parameters", 300, |n| playing(lines(n, "param k# = 1") + &format!("emitter p {{ spawn burst(9); draw point {{ {} }} }}", lines(n, "size += k#")), 1)),
    ("emitters", 25, |n| playing(lines(n, "emitter p# { spawn burst(9); update { gravity() }; draw sprite }"), 1)),
    ("particles", 100_000, |n| playing(format!("emitter p {{ spawn burst({n}) {{ position = in_sphere() }}; draw sprite(sort: depth) }}"), 1)),
    ("neighbours", 20_000, |n| playing(format!("grid g of p {{ cell_size: 1 }}
        emitter p {{ spawn burst({n}) {{ position = in_sphere(pow({n}, 0.333) / 2) }}; update {{ for o in g.within(position, 1) {{ size += o.age }} }}; draw point }}"), 1)),
    ("instances", 2000, |n| playing("emitter p { spawn rate(300); draw sprite }".into(), n)),
    ("colliders", 500, colliders),
    ("snapshot", 2000, snapshot),
    ("obj", 20_000, obj),
    ("gltf", 10_000, gltf),
    ("plist", 10_000, |n| importing("a.plist", PLIST.replacen("<dict>", &format!("<dict>{}", lines(n, "<key>k#</key><real>#</real>")), 1))),
    ("pex", 10_000, |n| importing("a.pex", PEX.replacen('\n', &lines(n, r##"<k# value="#"/>"##), 1))),
    ("gdx", 20, |n| importing("a.p", vec![GDX.trim(); n].join("\n\n"))),
    ("script", 10_000, script),
];

/// `count` lines, each with its number in the place of `#`.
fn lines(count: usize, line: &str) -> String {
    (0..count)
        .map(|n| line.replace('#', &n.to_string()) + "\n")
        .collect()
}

fn played(effect: &Effect, instances: usize, mut world: World) -> World {
    (0..instances).for_each(|_| _ = world.spawn(effect, [0.0; 3]).unwrap());
    (0..3).for_each(|_| world.update(1.0 / 60.0).unwrap());
    world
        .draw(&Camera::perspective([0.0, 0.0, 99.0], [0.0; 3], 1.0, 1.0))
        .count();
    world
}

fn world() -> World {
    World::builder().jobs(OneThread).build()
}

fn playing(text: String, instances: usize) -> Box<dyn Fn()> {
    Box::new(move || drop(played(&Effect::parse(&text).unwrap(), instances, world())))
}

fn colliders(count: usize) -> Box<dyn Fn()> {
    let text = format!(
        "emitter p {{ spawn burst({count}) {{ position.x = nth }}; update {{ gravity(); collide_world() }}; draw point }}"
    );
    let effect = Effect::parse(&text).unwrap();
    Box::new(move || {
        let mut world = world();
        for x in 0..count {
            let ball = Collider::new(ColliderShape::sphere(0.4).unwrap(), [x as f32, -0.4, 0.0]);
            world.add_collider(ball).unwrap();
        }
        played(&effect, 1, world);
    })
}

fn snapshot(instances: usize) -> Box<dyn Fn()> {
    let effect =
        Effect::parse("emitter p { spawn burst(20) { position = in_sphere() }; draw sprite }")
            .unwrap();
    let taken = played(&effect, instances, world());
    Box::new(move || {
        let bytes = taken.snapshot().unwrap().to_bytes();
        world()
            .restore(&Snapshot::from_bytes(&bytes, [&effect]).unwrap())
            .unwrap();
    })
}

/// Every name is that of this one file.
struct File(String);

impl Assets for File {
    fn read(&self, _: &str) -> io::Result<Vec<u8>> {
        Ok(self.0.clone().into())
    }
}

fn obj(faces: usize) -> Box<dyn Fn()> {
    let file = File(lines(faces, "v # 0 0\nv # 1 0\nv # 0 1\nf -1 -2 -3"));
    Box::new(move || drop(ColliderShape::mesh(&load_mesh("a.obj", &file).unwrap()).unwrap()))
}

/// A scene of this many nodes, each with the sample's mesh.
fn gltf(nodes: usize) -> Box<dyn Fn()> {
    let mut root: Value = serde_json::from_str(GLTF).unwrap();
    root["nodes"] = (0..nodes)
        .map(|x| json!({"mesh": 0, "translation": [x, 0, 0]}))
        .collect();
    root["scenes"][0]["nodes"] = (0..nodes).collect();
    let file = File(root.to_string());
    Box::new(move || drop(load_mesh("a.gltf", &file).unwrap()))
}

fn importing(name: &'static str, text: String) -> Box<dyn Fn()> {
    let file = File(text);
    Box::new(move || drop(Effect::load(name, &file).unwrap()))
}

fn script(steps: usize) -> Box<dyn Fn()> {
    let line = r#"{"step": 1#, "move": [#, 0], "colliders": {"c#": {"shape": {"sphere": 1}}}}"#;
    let (file, effect) = (
        File(lines(steps, line)),
        Effect::parse("emitter p {}").unwrap(),
    );
    Box::new(move || {
        drop(Script::parse(Path::new("a"), file.0.as_bytes(), &effect, &file).unwrap())
    })
}

/// The least seconds of three runs, and the most bytes.
fn measure(run: &dyn Fn()) -> [f64; 2] {
    let time = |_| {
        let began = Instant::now();
        run();
        began.elapsed().as_secs_f64()
    };
    let seconds = (0..3).map(time).fold(f64::MAX, f64::min);
    [seconds, allocation_counter::measure(run).bytes_max as f64]
}

#[inline(never)]
fn profiled(run: &dyn Fn()) {
    run();
    // A tail call would take this frame off the stack.
    black_box(());
}

fn main() {
    if let [name, size] = &Vec::from_iter(std::env::args().skip(1))[..] {
        let (.., job) = JOBS.iter().find(|job| job.0 == name).expect("a job's name");
        return profiled(&job(size.parse().expect("a size")));
    }
    println!(
        "{:12}{:>10}{:>10}{:>10}",
        "ten times", "from", "time", "memory"
    );
    for &(name, size, job) in JOBS {
        let [small, large] = [size, 10 * size].map(|size| measure(&job(size)));
        let [time, memory] = [0, 1].map(|kind| large[kind] / small[kind]);
        println!("{name:12}{size:10}{time:9.1}×{memory:9.1}×");
        assert!(memory <= 15.0, "memory grows faster than the job");
    }
}
