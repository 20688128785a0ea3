//! The fountain preset beside the same effect written by hand.

use anyhow::{Context, Result};

use super::Load;
use crate::effort::Effort;
use crate::likeness::Likeness;
use crate::report::{Report, Target::AtMost};
use crate::scene::{FOUNTAIN_WARM_UP, Scene, fountain_flow, one_thread};
use crate::table::{count, figure};
use crate::turns::{per_particle, steps_for, take_turns};
use crate::yardsticks::fountain::{Classic, Floor, Fused};

pub const LOAD: Load = Load {
    name: "fountain",
    about: "the fountain preset beside the same effect written by hand",
    run,
};

fn run(effort: Effort) -> Result<Report> {
    let mut report = Report::new([
        "particles",
        "Motes, ns",
        "without the JIT",
        "`classic`",
        "`fused`",
        "`floor`",
    ]);
    for (particles, turns) in [(16_000, 201), (1_000_000, 41)] {
        let particles = effort.size(particles);
        let mut native = Scene::fountains(one_thread(true), 1, particles)?;
        let mut portable = Scene::fountains(one_thread(false), 1, particles)?;
        let mut classic = Classic::new(fountain_flow(particles))?;
        let mut fused = Fused::new(fountain_flow(particles))?;
        let mut floor = Floor::new(particles)?;
        for _ in 0..FOUNTAIN_WARM_UP {
            classic.step();
            fused.step();
        }
        let by_hand = Likeness::of(fused.sprites());
        let textbook = Likeness::of(classic.sprites());
        by_hand
            .check_same(&textbook)
            .context("`fused` and `classic` differ")?;
        by_hand
            .check_alike(&native.likeness())
            .context("`fused` and Motes differ")?;

        let steps = steps_for(particles);
        let [native, fused, portable, classic, floor] = take_turns(
            effort.turns(turns),
            [
                &mut || native.turn(),
                &mut || per_particle(steps, || Ok(fused.step())),
                &mut || portable.turn(),
                &mut || per_particle(steps, || Ok(classic.step())),
                &mut || per_particle(steps, || Ok(floor.step())),
            ],
        )?;
        let particles = count(particles);
        let times =
            [&native, &portable, &classic, &fused, &floor].map(|side| figure(side.median()));
        report.table.row([&particles].into_iter().chain(&times));
        let what = format!("fountain of {particles}: time over `fused`");
        report.judge(&what, native.over(&fused), "×", AtMost(1.15));
        report.judge(
            what + ", without the JIT",
            portable.over(&fused),
            "×",
            AtMost(1.6),
        );
    }
    Ok(report)
}
