//! A game's frame: many instances of several effects, which come and go.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use motes::{Effect, Handle, Limits, Preset};

use super::Load;
use crate::effort::Effort;
use crate::report::{Report, Target::AtMost};
use crate::scene::{Scene, one_thread};
use crate::table::{count, figure};
use crate::turns::{median, percentile, take_turns, timed};

pub const LOAD: Load = Load {
    name: "game",
    about: "a game's frame: 1,000 instances, 100 of them spawned and 100 ended",
    run,
};

/// The presets that play once, of which a game spawns many.
const PRESETS: [&str; 6] = [
    "confetti",
    "dust",
    "explosion",
    "muzzle_flash",
    "pickup",
    "shockwave",
];
/// How many frames each instance lasts.
const LIFE: usize = 10;

fn run(effort: Effort) -> Result<Report> {
    let effects = PRESETS.map(|name| Preset::named(name)?.compile());
    let effects = effects.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut report = Report::new(["in a game", "measured"]);
    frames(&effects, effort, &mut report)?;
    spawns(&effects, effort, &mut report)?;
    Ok(report)
}

fn frames(effects: &[Effect], effort: Effort, report: &mut Report) -> Result<()> {
    let instances = effort.size(1000);
    let mut game = Game::new(effects, Limits::default());
    let mut frame = || {
        let (drawn, nanoseconds) = timed(|| {
            game.end_all_but(instances - instances / LIFE);
            game.spawn(instances / LIFE)?;
            game.scene.step()
        });
        drawn.map(|_| nanoseconds / 1e6)
    };
    for _ in 0..3 * LIFE {
        frame()?;
    }
    let times = (0..effort.turns(1000)).map(|_| frame());
    let times = times.collect::<Result<Vec<_>>>()?;
    let running = game.scene.world.handles().len();
    ensure!(running == instances, "{running} instances are running");

    let (usual, slow) = (median(times.iter().copied()), percentile(times, 99));
    report.table.row(["particles", &count(game.scene.alive())]);
    report.table.row(["the median frame, ms", &figure(usual)]);
    report.table.row(["the 99th percentile, ms", &figure(slow)]);
    report.judge(
        "a game's frame: 99th percentile over median",
        slow / usual,
        "×",
        AtMost(2.0),
    );
    Ok(())
}

fn spawns(effects: &[Effect], effort: Effort, report: &mut Report) -> Result<()> {
    const AT_ONCE: usize = 100;
    let mut barren = Limits::default();
    barren.instance_particles = 0;
    let [mut empty, mut full] =
        [barren, Limits::default()].map(|limits| Game::new(effects, limits));
    let mut fountain = Scene::fountains(one_thread(true), 1, effort.size(16_000))?;
    let spawn = |game: &mut Game| {
        let times = (0..5).map(|_| {
            let (spawned, nanoseconds) = timed(|| {
                game.end_all_but(0);
                game.spawn(AT_ONCE)?;
                game.scene.step()
            });
            spawned.map(|_| nanoseconds / AT_ONCE as f64)
        });
        Ok(median(times.collect::<Result<Vec<_>>>()?))
    };
    let [alone, with_births, particle] = take_turns(
        effort.turns(101),
        [
            &mut || spawn(&mut empty),
            &mut || spawn(&mut full),
            &mut || fountain.turn(),
        ],
    )?;
    ensure!(empty.scene.alive() == 0, "the limit let particles through");

    let born = full.scene.alive() / AT_ONCE;
    let what = "a spawn, its first step and its end, with no births, ns";
    report.table.row([what, &figure(alone.median())]);
    report.table.row([
        format!("the same with its {born} births, ns"),
        figure(with_births.median()),
    ]);
    report.table.row([
        "a step of 500 fountain particles, ns",
        &figure(500.0 * particle.median()),
    ]);
    report.judge(
        "a spawn with no births, in steps of a fountain's particle",
        alone.over(&particle),
        "",
        AtMost(500.0),
    );
    Ok(())
}

/// A world with instances of each effect in turn, in rows.
struct Game<'a> {
    effects: &'a [Effect],
    scene: Scene,
    oldest_first: VecDeque<Handle>,
    spawned: usize,
}

impl<'a> Game<'a> {
    fn new(effects: &'a [Effect], limits: Limits) -> Self {
        Self {
            effects,
            scene: Scene::new(one_thread(true).limits(limits)),
            oldest_first: VecDeque::new(),
            spawned: 0,
        }
    }

    fn spawn(&mut self, instances: usize) -> Result<()> {
        for nth in self.spawned..self.spawned + instances {
            let effect = &self.effects[nth % self.effects.len()];
            let place = [(nth % 31) as f32 - 15.0, 0.0, -20.0 - (nth % 37) as f32];
            self.oldest_first
                .push_back(self.scene.world.spawn(effect, place)?);
        }
        self.spawned += instances;
        Ok(())
    }

    fn end_all_but(&mut self, newest: usize) {
        let ended = self.oldest_first.len().saturating_sub(newest);
        for instance in self.oldest_first.drain(..ended) {
            self.scene.world.kill(instance);
        }
    }
}
