//! A million puffs as full particles, as flyweights and as copies.

use anyhow::{Result, ensure};
use motes::{Effect, Folder};

use super::Load;
use crate::effort::Effort;
use crate::report::Report;
use crate::scene::{Scene, one_thread};
use crate::table::figure;
use crate::turns::take_turns;

pub const LOAD: Load = Load {
    name: "flyweights",
    about: "a million puffs as full particles, as flyweights and as copies",
    run,
};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/effects/puffs");
const WAYS: [&str; 3] = ["full", "flyweights", "copies"];

fn run(effort: Effort) -> Result<Report> {
    let (native, portable) = (measure(effort, true)?, measure(effort, false)?);
    let mut report = Report::new([
        "puffs as",
        "ns a puff",
        "of full",
        "without the JIT",
        "of full",
        "MB of simulation",
    ]);
    for ((way, native), portable) in WAYS.into_iter().zip(native).zip(portable) {
        let figures = [
            native.ns,
            native.of_full,
            portable.ns,
            portable.of_full,
            native.megabytes,
        ];
        report
            .table
            .row([way.to_owned()].into_iter().chain(figures.map(figure)));
    }
    Ok(report)
}

struct Cost {
    ns: f64,
    of_full: f64,
    megabytes: f64,
}

fn measure(effort: Effort, jit: bool) -> Result<[Cost; 3]> {
    let [full, flyweights, copies] = WAYS.map(|way| puffs(way, effort, jit));
    let mut scenes = [full?, flyweights?, copies?];
    let [full, flyweights, copies] = &mut scenes;
    let wanted = full.step()?;
    for drawn in [flyweights.step()?, copies.step()?] {
        let close = drawn.abs_diff(wanted) < wanted / 50;
        ensure!(close, "{drawn} puffs are drawn, and not {wanted}");
    }
    let times = take_turns(
        effort.turns(11),
        [&mut || full.turn(), &mut || flyweights.turn(), &mut || {
            copies.turn()
        }],
    )?;
    Ok([0, 1, 2].map(|way| Cost {
        ns: times[way].median(),
        of_full: times[way].over(&times[0]),
        megabytes: scenes[way].world.simulation_bytes() as f64 / 1e6,
    }))
}

fn puffs(way: &str, effort: Effort, jit: bool) -> Result<Scene> {
    let effect = Effect::load(&format!("{way}.motes"), &Folder::new(FOLDER))?;
    let mut scene = Scene::new(one_thread(jit));
    scene.world.spawn(&effect, [0.0; 3])?;
    if effort != Effort::Smoke {
        // Puffs live for 4 seconds, which long steps get through sooner.
        scene.world.update(4.0)?;
    }
    scene.warm_up(5)?;
    Ok(scene)
}
