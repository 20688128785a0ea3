//! A day of a game at 60 updates a second: `soak [HOURS]`. It fails if memory grows or a rate drifts.

use std::collections::VecDeque;

use fastrand::Rng;
use motes::{Camera, Collider, ColliderHandle, ColliderShape, Effect, Handle, OneThread, Preset};
use motes::{Result, Snapshot, World};

const HOUR: u64 = 60 * 3600;
const DT: f32 = 1.0 / 60.0;
/// Enough for its ids to pass 2³¹ after 11 hours, and 2³² after 22.
const FLOOD: u64 = 54_000;

/// It runs all day. Each reload changes its `SIZE`.
const LANDMARK: &str = "
    emitter drip { spawn rate(7.25) { lifetime = 1 }; update { gravity(); collide_world() }; draw sprite { size = SIZE } }
    emitter beat { spawn burst(3, every: 0.75) { lifetime = 0.5 }; draw trail(seconds: 0.1) }
    emitter glow of beat { spawn burst(2) on beat.birth { lifetime = 1 }; draw sprite }
    emitter flood { spawn rate(FLOOD) { lifetime = 0.02 }; draw point(where: id % 500 == 0) }";

fn landmark(size: u64) -> Result<Effect> {
    let text = LANDMARK.replace("SIZE", &size.to_string());
    (Effect::builder().keep(["id"])).parse(&text.replace("FLOOD", &FLOOD.to_string()))
}

struct Game {
    world: World,
    rng: Rng,
    landmark: (Effect, Handle),
    passing: Vec<Effect>,
    visitors: VecDeque<Handle>,
    colliders: VecDeque<ColliderHandle>,
    updates: u64,
    spawns: u64,
    reloads: u64,
}

impl Game {
    fn new() -> Result<Self> {
        let (mut world, effect) = (World::builder().jobs(OneThread).build(), landmark(1)?);
        let handle = world.spawn(&effect, [0.0, 1.0, 0.0])?;
        let names = ["sparks", "pickup", "dust", "muzzle_flash"];
        let passing = names.iter().map(|name| Preset::named(name)?.compile());
        Ok(Self {
            world,
            rng: Rng::with_seed(1),
            landmark: (effect, handle),
            passing: passing.collect::<Result<_>>()?,
            visitors: VecDeque::new(),
            colliders: VecDeque::new(),
            updates: 0,
            spawns: 0,
            reloads: 0,
        })
    }

    fn update(&mut self) -> Result<()> {
        self.updates += 1;
        if self.rng.u32(..120) == 0 {
            self.come_and_go()?;
        }
        if self.updates.is_multiple_of(HOUR / 60) {
            self.reload()?;
        }
        self.world.update(DT)?;
        if self.updates.is_multiple_of(30) {
            let camera = Camera::perspective([0.0, 1.0, 9.0], [0.0; 3], 1.0, 1.0);
            self.world.draw(&camera).count();
            self.check_ids()?;
        }
        Ok(())
    }

    /// Some visitors finish by themselves, and the rest are killed.
    fn come_and_go(&mut self) -> Result<()> {
        let place = [self.rng.f32(), 0.0, self.rng.f32()];
        let effect = &self.passing[self.rng.usize(..self.passing.len())];
        self.visitors.push_back(self.world.spawn(effect, place)?);
        let ball = Collider::new(ColliderShape::sphere(0.5)?, place);
        self.colliders.push_back(self.world.add_collider(ball)?);
        self.spawns += 1;
        if self.visitors.len() > 2 {
            self.world.kill(self.visitors.pop_front().unwrap());
            self.world
                .remove_collider(self.colliders.pop_front().unwrap());
        }
        Ok(())
    }

    fn reload(&mut self) -> Result<()> {
        self.reloads += 1;
        let edited = landmark(1 + self.reloads)?;
        self.world.reload(&self.landmark.0, &edited)?;
        self.landmark.0 = edited;
        let old = &mut self.passing[self.reloads as usize % 4];
        let edited = Effect::parse(old.source())?;
        self.world.reload(old, &edited)?;
        *old = edited;
        Ok(())
    }

    fn save_and_load(&mut self) -> Result<()> {
        let effects = self.passing.iter().chain([&self.landmark.0]);
        let bytes = self.world.snapshot()?.to_bytes();
        self.world.restore(&Snapshot::from_bytes(&bytes, effects)?)
    }

    /// The living of the flood are its newest, in order of birth.
    fn check_ids(&self) -> Result<()> {
        let landmark = self.world.get(self.landmark.1)?;
        let (ids, counts) = (
            landmark.attribute::<i32>("flood", "id")?,
            landmark.emitter_counts("flood")?,
        );
        let newest = (counts.born - counts.alive as u64..counts.born).map(|id| id as i32);
        assert!(
            !ids.is_empty() && newest.eq(ids),
            "after {} births",
            counts.born
        );
        Ok(())
    }

    /// After whole hours, every rate comes to a whole number. A burst fires at the start too.
    fn check_rates(&self) -> Result<u64> {
        let (landmark, seconds) = (self.world.get(self.landmark.1)?, self.updates / 60);
        let born = |emitter| landmark.emitter_counts(emitter).map(|it| it.born);
        let beats = 3 * (seconds * 4 / 3 + 1);
        let got = [born("drip")?, born("beat")?, born("glow")?, born("flood")?];
        assert_eq!(got, [seconds * 29 / 4, beats, 2 * beats, seconds * FLOOD]);
        assert_eq!((landmark.age(), self.world.overruns()), (seconds as f64, 0));
        born("flood")
    }
}

/// In kB, where the system says. It takes in native code, which is not on the heap.
fn resident() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?;
    line.trim_end_matches("kB").trim().parse().ok()
}

fn main() -> Result<()> {
    let hours: usize = std::env::args()
        .nth(1)
        .map_or(24, |it| it.parse().expect("whole hours"));
    assert!(hours >= 2, "growth takes two hours to show");
    let (mut game, mut heap, mut memory) = (None, 0, Vec::new());
    println!("hour  heap, kB  resident, kB  instances  reloads  births of the flood");
    for hour in 1..=hours {
        let play = |game: &mut Game| {
            game.save_and_load()?;
            (0..HOUR).try_for_each(|_| game.update())
        };
        let used = allocation_counter::measure(|| {
            play(game.get_or_insert_with(|| Game::new().unwrap())).unwrap();
        });
        heap += used.bytes_current;
        let (game, now) = (
            game.as_ref().unwrap(),
            [heap / 1000, resident().unwrap_or(0)],
        );
        let (spawns, reloads, born) = (game.spawns, game.reloads, game.check_rates()?);
        println!(
            "{hour:4}{:10}{:14}{spawns:11}{reloads:9}{born:21}",
            now[0], now[1]
        );
        memory.push(now);
    }
    // It wanders with whichever visitors are there, but a leak would raise even its least.
    let quarter = hours.div_ceil(4);
    let (early, late) = (&memory[..quarter], &memory[hours - quarter..]);
    for kind in 0..2 {
        let most = early.iter().map(|it| it[kind]).max().unwrap_or(0);
        let least = late.iter().map(|it| it[kind]).min().unwrap_or(0);
        assert!(
            least <= most + most / 20,
            "memory grew from {most} kB to {least}"
        );
    }
    Ok(())
}
