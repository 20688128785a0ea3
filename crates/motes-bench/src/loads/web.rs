//! The fountain preset in the npm package, beside the native one and three.quarks.

use anyhow::{Result, ensure};

use super::Load;
use crate::effort::Effort;
use crate::peer::{self, Peer};
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost};
use crate::scene::{FOUNTAIN_WARM_UP, Scene, fountain_flow, one_thread};
use crate::table::{count, figure};
use crate::turns::{Times, take_turns};

pub const LOAD: Load = Load {
    name: "web",
    about: "the fountain in wasm under Node.js, beside the native one and three.quarks",
    run,
};

fn run(effort: Effort) -> Result<Report> {
    let particles = effort.size(16_000);
    let flow = fountain_flow(particles).to_string();
    let mut native = Scene::fountains(one_thread(false), 1, particles)?;
    let mut wasm = Peer::start("the npm package", peer::in_node("wasm.js").arg(&flow));
    let mut quarks = Peer::start("three.quarks", peer::in_node("quarks.js").arg(&flow));
    peer::turn(&mut wasm, "step", FOUNTAIN_WARM_UP - 1)?;
    peer::turn(&mut quarks, "step", FOUNTAIN_WARM_UP)?;
    if let Some(wasm) = &mut wasm {
        ensure!(
            wasm.step("step")?.1 == native.alive(),
            "the wasm fountain and the native one differ"
        );
    }

    let mut report = Report::new([
        "particles",
        "wasm, ns",
        "native, without the JIT",
        "three.quarks",
    ]);
    report.peers = [&wasm, &quarks]
        .into_iter()
        .flatten()
        .map(|it| it.name.clone())
        .collect();
    let times = take_turns(
        effort.turns(101),
        [
            &mut || peer::turn(&mut wasm, "step", 15),
            &mut || native.turn(),
            &mut || peer::turn(&mut quarks, "step", 3),
        ],
    )?;
    let medians = times.each_ref().map(Times::median).map(figure);
    report
        .table
        .row([&count(particles)].into_iter().chain(&medians));
    let [wasm, native, quarks] = &times;
    report.judge(
        "fountain in wasm: time over native, without the JIT",
        wasm.over(native),
        "×",
        AtMost(2.5),
    );
    report.judge(
        "fountain in wasm: speed-up on three.quarks",
        quarks.over(wasm),
        "×",
        AtLeast(20.0),
    );
    Ok(report)
}
