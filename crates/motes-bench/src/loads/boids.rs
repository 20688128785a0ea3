//! The first steps of a flock beside the same effect written by hand.

use anyhow::{Context, Result, ensure};
use motes::Effect;

use super::Load;
use crate::chart::Panel;
use crate::effort::Effort;
use crate::likeness::Likeness;
use crate::report::{Report, Target::AtMost};
use crate::scene::{Scene, flock_room, one_thread};
use crate::table::{count, figure};
use crate::turns::{per_particle, take_turns};
use crate::yardsticks::boids::{Flock, Way};

pub const LOAD: Load = Load {
    name: "boids",
    about: "a flock beside the same effect written by hand",
    run,
};

/// The birds gather as they fly, so each turn starts afresh and takes only these steps.
const STEPS: usize = 5;

fn run(effort: Effort) -> Result<Report> {
    let effect = Effect::parse(include_str!("../../effects/boids.motes"))?;
    let mut report = Report::new([
        "birds",
        "in sight",
        "Motes, ns",
        "without the JIT",
        "`classic`",
        "`fused`",
    ]);
    for (birds, turns, is_charted) in [(200_000, 11, false), (1_000_000, 5, true)] {
        let birds = effort.size(birds);
        let [mut native, mut portable] = [true, false].map(|jit| Scene::new(one_thread(jit)));
        let mut fused = Flock::new(Way::Fused)?;
        let [native_ns, fused_ns, portable_ns] = take_turns(
            effort.turns(turns),
            [
                &mut || fly(&mut native, &effect, birds),
                &mut || fly_by_hand(&mut fused, birds, STEPS),
                &mut || fly(&mut portable, &effect, birds),
            ],
        )?;
        let alike = Likeness::of(fused.sprites()).check_alike(&native.likeness());
        alike.context("`fused` and Motes differ")?;
        // It takes seconds a step and has no target, so it gets one step.
        let classic_ns = match effort {
            Effort::Quick => f64::NAN,
            _ => fly_by_hand(&mut Flock::new(Way::Classic)?, birds, 1)?,
        };

        let birds = count(birds);
        report.table.row([
            &birds,
            &figure(fused.neighbours()),
            &figure(native_ns.median()),
            &figure(portable_ns.median()),
            &figure(classic_ns),
            &figure(fused_ns.median()),
        ]);
        let what = format!("flock of {birds}: time over `fused`");
        report.judge(what, native_ns.over(&fused_ns), "×", AtMost(1.3));
        if is_charted {
            let sides = [
                ("Motes", native_ns.median()),
                ("Motes, no JIT", portable_ns.median()),
                ("AVX2 by hand", fused_ns.median()),
                ("scalar loop", classic_ns),
            ];
            report
                .panels
                .push(Panel::new(format!("Flock, {birds}"), sides));
            let ratio = figure(native_ns.over(&fused_ns));
            report.headline = Some(format!(
                "A flock of {birds} takes {ratio} times as long as one written by hand in AVX2."
            ));
        }
    }
    Ok(report)
}

fn fly(scene: &mut Scene, effect: &Effect, birds: usize) -> Result<f64> {
    scene.world.kill_all();
    let flock = scene.world.spawn(effect, [0.0; 3])?;
    scene.world.get_mut(flock)?.set("birds", birds as f32)?;
    scene.world.get_mut(flock)?.set("room", flock_room(birds))?;
    // In the step of their birth they see no one.
    scene.step()?;
    let time = per_particle(STEPS, || scene.step())?;
    ensure!(scene.world.overruns() == 0, "a limit cut the work short");
    Ok(time)
}

fn fly_by_hand(flock: &mut Flock, birds: usize, steps: usize) -> Result<f64> {
    flock.reset(birds, flock_room(birds));
    per_particle(steps, || Ok(flock.step()))
}
