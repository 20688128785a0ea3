//! The fountain preset beside the same effect written by hand, and in three.quarks.

use anyhow::{Context, Result};
use motes::{Effect, Preset};

use super::Load;
use crate::chart::Panel;
use crate::effort::Effort;
use crate::likeness::Likeness;
use crate::peer::{self, Peer};
use crate::report::{Report, Target::AtMost};
use crate::scene::{FOUNTAIN_WARM_UP, Scene, fountain_flow, one_thread};
use crate::table::{count, figure};
use crate::turns::{Times, per_particle, steps_for, take_turns};
use crate::yardsticks::fountain::{Classic, Floor, Fused};

pub const LOAD: Load = Load {
    name: "fountain",
    about: "the fountain preset beside the same effect written by hand, and three.quarks",
    run,
};

/// Past this, three.quarks would take minutes to reach a steady state.
const MOST_FOR_QUARKS: usize = 16_000;

fn run(effort: Effort) -> Result<Report> {
    let mut report = Report::new([
        "particles",
        "Motes, ns",
        "without the JIT",
        "with `sort: any`",
        "`fused`",
        "`classic`",
        "`floor`",
        "three.quarks",
    ]);
    let mut ratios = Vec::new();
    for (particles, turns) in [(16_000, 201), (1_000_000, 41)] {
        let particles = effort.size(particles);
        let has_quarks = particles <= MOST_FOR_QUARKS && effort != Effort::Quick;
        let flow = fountain_flow(particles).to_string();
        let quarks = has_quarks
            .then(|| Peer::start("three.quarks", peer::in_node("quarks.js").arg(flow)))
            .flatten();
        if let Some(quarks) = &quarks {
            report.peers = vec![quarks.name.clone()];
        }
        let times = race(particles, quarks, effort.turns(turns))?;

        let particles = count(particles);
        let medians = times.each_ref().map(Times::median);
        report
            .table
            .row([&particles].into_iter().chain(&medians.map(figure)));
        let [native, portable, _, fused, ..] = &times;
        let what = format!("fountain of {particles}: time over `fused`");
        report.judge(&what, native.over(fused), "×", AtMost(1.15));
        report.judge(
            what + ", without the JIT",
            portable.over(fused),
            "×",
            AtMost(1.6),
        );
        ratios.push(format!(
            "{} times as long at {particles}",
            figure(native.over(fused))
        ));
        let [native, portable, _, fused, classic, _, quarks] = medians;
        let sides = [
            ("Motes", native),
            ("Motes, no JIT", portable),
            ("AVX2 by hand", fused),
            ("scalar loop", classic),
            ("three.quarks", quarks),
        ];
        report
            .panels
            .push(Panel::new(format!("Fountain, {particles}"), sides));
    }
    let ratios = ratios.join(" particles, and ");
    report.headline = Some(format!(
        "Beside the same effect written by hand in AVX2, the fountain preset takes {ratios}."
    ));
    Ok(report)
}

/// The times of the table's columns, once each side is seen to draw the same fountain.
fn race(particles: usize, mut quarks: Option<Peer>, turns: usize) -> Result<[Times; 7]> {
    let mut native = Scene::fountains(one_thread(true), 1, particles)?;
    let mut portable = Scene::fountains(one_thread(false), 1, particles)?;
    let source = Preset::named("fountain")?.source();
    let any_order = Effect::parse(&source.replace("sprite(", "sprite(sort: any, "))?;
    let mut unordered = Scene::of_fountain(&any_order, one_thread(true), 1, particles)?;
    let mut classic = Classic::new(fountain_flow(particles))?;
    let mut fused = Fused::new(fountain_flow(particles))?;
    let mut floor = Floor::new(particles)?;
    for _ in 0..FOUNTAIN_WARM_UP {
        classic.step();
        fused.step();
    }
    peer::turn(&mut quarks, "step", FOUNTAIN_WARM_UP)?;

    let (ours, by_hand) = (native.likeness(), Likeness::of(fused.sprites()));
    let same = by_hand.check_same(&Likeness::of(classic.sprites()));
    same.context("`fused` and `classic` differ")?;
    ours.check_alike(&by_hand)
        .context("Motes and `fused` differ")?;
    if let Some(quarks) = &mut quarks {
        let fields = quarks.ask("sprites", &[])?;
        let theirs = Likeness::of_fields(fields.as_chunks().0.iter().copied());
        ours.check_alike(&theirs)
            .context("Motes and three.quarks differ")?;
    }

    let steps = steps_for(particles);
    take_turns(
        turns,
        [
            &mut || native.turn(),
            &mut || portable.turn(),
            &mut || unordered.turn(),
            &mut || per_particle(steps, || Ok(fused.step())),
            &mut || per_particle(steps, || Ok(classic.step())),
            &mut || per_particle(steps, || Ok(floor.step())),
            &mut || peer::turn(&mut quarks, "step", 3),
        ],
    )
}
