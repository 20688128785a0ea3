//! Each preset from text to running, beside steps of a large fountain.

use anyhow::Result;
use motes::{Effect, Limits, Preset};

use super::Load;
use crate::effort::Effort;
use crate::report::{Report, Target::AtMost};
use crate::scene::{Scene, one_thread};
use crate::table::{count, figure};
use crate::turns::{Times, timed};

pub const LOAD: Load = Load {
    name: "compile",
    about: "each preset from text to running",
    run,
};

/// How many of the slowest presets the table names.
const NAMED: usize = 5;

/// One preset's nanoseconds.
#[derive(Default)]
struct Cost {
    to_effect: Times,
    to_running: Times,
}

fn run(effort: Effort) -> Result<Report> {
    let particles = effort.size(1_000_000);
    let mut fountain = Scene::fountains(one_thread(true), 1, particles)?;
    let mut step = Times::default();
    let mut costs = Vec::from_iter(Preset::all().iter().map(|preset| (preset, Cost::default())));
    for _ in 0..effort.turns(15) {
        step.push(fountain.turn()? * fountain.alive() as f64);
        for (preset, cost) in &mut costs {
            let (effect, to_effect) = timed(|| preset.compile());
            cost.to_effect.push(to_effect);
            cost.to_running.push(to_effect + first_use(&effect?)?);
        }
    }
    let in_steps = |cost: &Cost| cost.to_running.over(&step);
    costs.sort_by(|(_, a), (_, b)| in_steps(b).total_cmp(&in_steps(a)));

    let steps = format!("in steps of a fountain of {}", count(particles));
    let mut report = Report::new(["preset", "to an `Effect`, ms", "to running", &steps]);
    let slowest = costs[..NAMED].iter().map(|cost| (cost, ""));
    for ((preset, cost), remark) in slowest.chain([(&costs[costs.len() / 2], ", the median")]) {
        report.table.row([
            format!("`{}`{remark}", preset.name()),
            figure(cost.to_effect.median() / 1e6),
            figure(cost.to_running.median() / 1e6),
            figure(in_steps(cost)),
        ]);
    }
    let what = format!("compiling the slowest preset, {steps}");
    report.judge(what, in_steps(&costs[0].1), "", AtMost(2.0));
    Ok(report)
}

/// How much longer an effect's first instance in a world takes to start than its second, in
/// nanoseconds. Both simulate the same, so what is left is lowering, native code and new memory.
fn first_use(effect: &Effect) -> Result<f64> {
    // A whole prewarm would drown the difference in its noise.
    let mut limits = Limits::default();
    limits.update_steps = 8;
    let mut scene = Scene::new(one_thread(true).limits(limits));
    let mut start = || -> Result<f64> {
        let (started, nanoseconds) = timed(|| {
            let instance = scene.world.spawn(effect, [0.0; 3])?;
            scene.world.get_mut(instance)?.set_seed(1);
            // The first step may have no particles to update yet.
            scene.step()?;
            scene.step()
        });
        scene.world.kill_all();
        started.map(|_| nanoseconds)
    };
    Ok((start()? - start()?).max(0.0))
}
