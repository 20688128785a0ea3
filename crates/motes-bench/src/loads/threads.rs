//! The fountain on one thread and on two, beside the memory floor on as many.

use std::{panic, sync::Barrier, thread};

use anyhow::{Context, Result};
use motes::{Threads, World};

use super::Load;
use crate::effort::Effort;
use crate::report::Target::{AtLeast, AtMost};
use crate::report::{Report, Verdict};
use crate::scene::{Scene, one_thread};
use crate::table::{count, figure};
use crate::turns::{per_particle, steps_for, take_turns};
use crate::yardsticks::fountain::Floor;

pub const LOAD: Load = Load {
    name: "threads",
    about: "the fountain on one thread and on two",
    run,
};

/// How near to the floor's time counts as at the floor.
const AT_THE_FLOOR: f64 = 1.1;

fn run(effort: Effort) -> Result<Report> {
    let particles = effort.size(1_000_000);
    let mut one = Scene::fountains(one_thread(true), 1, particles)?;
    let mut two = Scene::fountains(World::builder().jobs(Threads::new(2)), 1, particles)?;
    let same = one.likeness().check_same(&two.likeness());
    same.context("one thread and two differ")?;
    let mut whole = Floor::new(particles)?;
    let mut halves = [Floor::new(particles / 2)?, Floor::new(particles / 2)?];

    let steps = steps_for(particles);
    let [one, two, floor_on_two, floor_on_one] = take_turns(
        effort.turns(61),
        [
            &mut || one.turn(),
            &mut || two.turn(),
            &mut || side_by_side(&mut halves, steps),
            &mut || per_particle(steps, || Ok(whole.step())),
        ],
    )?;
    let particles = count(particles);
    let title = format!("{particles} particles");
    let mut report = Report::new([&title, "1 thread, ns", "2 threads", "speed-up"]);
    for (name, one, two) in [
        ("Motes", &one, &two),
        ("`floor`", &floor_on_one, &floor_on_two),
    ] {
        let figures = [one.median(), two.median(), one.over(two)].map(figure);
        report
            .table
            .row([name.to_owned()].into_iter().chain(figures));
    }
    let what = format!("fountain of {particles} on 2 threads: speed-up");
    let faster = Verdict::new(what, one.over(&two), "×", AtLeast(1.7));
    let at_floor = Verdict::new(
        "time over `floor`",
        two.over(&floor_on_two),
        "×",
        AtMost(AT_THE_FLOOR),
    );
    report.verdicts.push(faster.or(at_floor));
    Ok(report)
}

/// The nanoseconds a particle, with each half on a thread. Waking them is not timed.
fn side_by_side([first, second]: &mut [Floor; 2], steps: usize) -> Result<f64> {
    let start = Barrier::new(2);
    let time = |half: &mut Floor| {
        start.wait();
        per_particle(steps, || Ok(2 * half.step()))
    };
    thread::scope(|scope| {
        let other = scope.spawn(|| time(second));
        let own = time(first)?;
        let other = other
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))?;
        Ok(own.max(other))
    })
}
