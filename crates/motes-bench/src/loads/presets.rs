//! What every preset costs, with and without native code.

use anyhow::{Result, ensure};
use motes::{Effect, Preset};

use super::Load;
use crate::effort::Effort;
use crate::report::Report;
use crate::scene::{Scene, one_thread};
use crate::table::{count, figure};
use crate::turns::{take_turns, timed};

pub const LOAD: Load = Load {
    name: "presets",
    about: "what every preset costs, with and without the JIT",
    run,
};

fn run(effort: Effort) -> Result<Report> {
    let frames = effort.size(180);
    let mut report = Report::new([
        "preset",
        "particles",
        "drawn",
        "µs a step",
        "ns each",
        "without the JIT",
        "the JIT's speed-up",
    ]);
    for preset in Preset::all() {
        let effect = preset.compile()?;
        let [mut native, mut portable] = [true, false].map(|jit| Player::new(&effect, jit, frames));
        let [with, without] = take_turns(
            effort.turns(5),
            [&mut || native.play(), &mut || portable.play()],
        )?;
        let (
            name,
            Tally {
                steps,
                alive,
                drawn,
            },
        ) = (preset.name(), native.tally);
        ensure!(drawn > 0, "`{name}` drew nothing");
        ensure!(
            native.tally == portable.tally,
            "`{name}` differs without the JIT"
        );

        let each = alive.max(drawn) as f64;
        report.table.row([
            format!("`{name}`"),
            count(alive / steps),
            count(drawn / steps),
            figure(with.median() / steps as f64 / 1e3),
            figure(with.median() / each),
            figure(without.median() / each),
            figure(without.over(&with)),
        ]);
    }
    Ok(report)
}

/// Sums over the steps of one play.
#[derive(Clone, Copy, Default, PartialEq)]
struct Tally {
    steps: usize,
    alive: usize,
    drawn: usize,
}

/// Plays one instance again and again, with the same seed.
struct Player<'a> {
    effect: &'a Effect,
    scene: Scene,
    frames: usize,
    tally: Tally,
}

impl<'a> Player<'a> {
    fn new(effect: &'a Effect, jit: bool, frames: usize) -> Self {
        let scene = Scene::new(one_thread(jit));
        Self {
            effect,
            scene,
            frames,
            tally: Tally::default(),
        }
    }

    /// The nanoseconds of its steps, up to its end or the last frame.
    fn play(&mut self) -> Result<f64> {
        let Self {
            effect,
            scene,
            frames,
            tally,
        } = self;
        scene.world.kill_all();
        let instance = scene.world.spawn(effect, [0.0; 3])?;
        scene.world.get_mut(instance)?.set_seed(1);
        // Prewarming happens here, and is not timed.
        scene.world.draw(scene.view);

        *tally = Tally::default();
        let mut total = 0.0;
        while tally.steps < *frames && scene.world.is_alive(instance) {
            let (drawn, nanoseconds) = timed(|| scene.step());
            total += nanoseconds;
            tally.steps += 1;
            tally.drawn += drawn?;
            tally.alive += scene.alive();
        }
        Ok(total)
    }
}
