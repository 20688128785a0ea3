//! Instances that sleep out of view, beside the same ones awake.

use std::cell::RefCell;

use anyhow::{Result, ensure};
use motes::{Camera, Preset, View};

use super::Load;
use crate::effort::Effort;
use crate::report::{Report, Target::AtMost};
use crate::scene::{Scene, one_thread};
use crate::table::figure;
use crate::turns::{per_particle, take_turns};

pub const LOAD: Load = Load {
    name: "sleep",
    about: "instances that sleep out of view, beside the same ones awake",
    run,
};

/// Presets that go on for ever, of which a level has many. Those that end never sleep.
const PRESETS: [&str; 4] = ["cinders", "flame", "smoke", "sparks"];
const RADIUS: f32 = 10.0;

fn run(effort: Effort) -> Result<Report> {
    let each = effort.size(250);
    let mut torches = Scene::new(one_thread(true));
    for name in PRESETS {
        let effect = Preset::named(name)?.compile()?;
        for nth in 0..each {
            let place = [(nth % 16) as f32, 0.0, -((nth / 16) as f32)];
            torches.world.spawn(&effect, place)?;
        }
    }
    let fountains = Scene::fountains(one_thread(true), each * PRESETS.len(), 50)?;

    let mut report = Report::new(["instances", "awake, ns an instance", "asleep", "% of awake"]);
    for (name, scene) in [("mixed presets", torches), ("fountains of 50", fountains)] {
        let level = RefCell::new(Level::new(scene)?);
        let [awake, asleep] = take_turns(
            effort.turns(11),
            [&mut || level.borrow_mut().turn(false), &mut || {
                level.borrow_mut().turn(true)
            }],
        )?;
        let percent = 100.0 * asleep.over(&awake);
        report.table.row([
            name,
            &figure(awake.median()),
            &figure(asleep.median()),
            &figure(percent),
        ]);
        let what = format!("{name}: a sleeping instance, of an awake one");
        report.judge(what, percent, "%", AtMost(1.0));
    }
    Ok(report)
}

/// Instances that may sleep, and a player who never stands still.
struct Level {
    scene: Scene,
    frame: usize,
}

impl Level {
    fn new(mut scene: Scene) -> Result<Self> {
        for instance in Vec::from_iter(scene.world.handles()) {
            scene
                .world
                .get_mut(instance)?
                .set_sleep_radius(Some(RADIUS))?;
        }
        Ok(Self { scene, frame: 0 })
    }

    /// The nanoseconds of a frame for each instance, once all have woken or fallen asleep.
    fn turn(&mut self, looks_away: bool) -> Result<f64> {
        for _ in 0..3 {
            self.frame(looks_away)?;
        }
        let world = &self.scene.world;
        for instance in world.handles() {
            let is_asleep = world.get(instance)?.is_asleep();
            ensure!(
                is_asleep == looks_away,
                "an instance's sleep does not follow the camera"
            );
        }
        per_particle(3, || self.frame(looks_away))
    }

    /// Takes a step, and returns how many instances there are.
    fn frame(&mut self, looks_away: bool) -> Result<usize> {
        self.frame += 1;
        let eye = [(self.frame % 10) as f32, 2.0, 200.0];
        let target = [0.0, 2.0, if looks_away { 400.0 } else { 0.0 }];
        let camera = Camera::perspective(eye, target, 1.0, 16.0 / 9.0);
        self.scene.world.set_cameras(&[camera])?;
        self.scene.view = View::new(&camera);
        self.scene.step()?;
        Ok(self.scene.world.handles().len())
    }
}
