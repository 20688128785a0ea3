//! The fountain's time and memory as it grows tenfold.

use anyhow::Result;

use super::Load;
use crate::effort::Effort;
use crate::report::{Report, Target::AtMost};
use crate::scene::{Scene, one_thread};
use crate::table::{count, figure};
use crate::turns::take_turns;

pub const LOAD: Load = Load {
    name: "scale",
    about: "the fountain from a million particles to ten million",
    run,
};

fn run(effort: Effort) -> Result<Report> {
    let [few, many] = [1_000_000, 10_000_000].map(|particles| effort.size(particles));
    let mut small = Scene::fountains(one_thread(true), 1, few)?;
    let mut large = Scene::fountains(one_thread(true), 1, many)?;
    let [small_ns, large_ns] = take_turns(
        effort.turns(15),
        [&mut || small.turn(), &mut || large.turn()],
    )?;
    let [small_bytes, large_bytes] =
        [small, large].map(|scene| scene.world.simulation_bytes() as f64 / scene.alive() as f64);

    let [few, many] = [few, many].map(count);
    let mut report = Report::new(["particles", "ns a particle", "bytes a particle"]);
    report
        .table
        .row([&few, &figure(small_ns.median()), &figure(small_bytes)]);
    report
        .table
        .row([&many, &figure(large_ns.median()), &figure(large_bytes)]);
    let what = format!("fountain of {many}: time a particle over that at {few}");
    report.judge(what, large_ns.over(&small_ns), "×", AtMost(1.2));
    let what = "fountain: bytes a particle, the more of the two";
    report.judge(what, small_bytes.max(large_bytes), "", AtMost(48.0));
    Ok(report)
}
