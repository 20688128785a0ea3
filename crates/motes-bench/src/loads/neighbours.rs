//! Finding and counting neighbours, beside Warp and SciPy on the same points.

use anyhow::{Context, Result, ensure};
use motes::Effect;

use super::Load;
use crate::chart::Panel;
use crate::effort::Effort;
use crate::peer::{self, Peer};
use crate::report::{Report, Target::AtLeast};
use crate::scene::{DT, flock_room, one_thread};
use crate::table::{count, figure};
use crate::turns::{Times, timed};

pub const LOAD: Load = Load {
    name: "neighbours",
    about: "finding and counting neighbours, beside Warp and SciPy",
    run,
};

/// As in the effect.
const RADIUS: f32 = 2.0;

fn run(effort: Effort) -> Result<Report> {
    let builder = Effect::builder().keep(["position", "found"]);
    let effect = builder.parse(include_str!("../../effects/neighbours.motes"))?;
    let mut report = Report::new(["points", "found", "Motes, ns", "Warp", "SciPy"]);
    for (points, turns, is_charted) in [(200_000, 9, false), (1_000_000, 5, true)] {
        let points = effort.size(points);
        let [radius, room] = [RADIUS, flock_room(points)].map(|length| length.to_string());
        let mut peers = [
            Peer::start("Warp", peer::neighbours_with("warp").args([&radius, &room])),
            Peer::start("SciPy", peer::neighbours_with("scipy").arg(&radius)),
        ];
        let ([motes, warp, scipy], found) =
            search(&effect, points, &mut peers, effort.turns(turns))?;

        let points = count(points);
        let figures = [found, motes.median(), warp.median(), scipy.median()].map(figure);
        report.table.row([&points].into_iter().chain(&figures));
        report.peers = peers
            .iter()
            .flatten()
            .map(|peer| peer.name.clone())
            .collect();
        for (name, peer) in [("Warp", &warp), ("SciPy", &scipy)] {
            let what = format!("neighbours of {points}: speed-up on {name}");
            report.judge(what, peer.over(&motes), "×", AtLeast(10.0));
        }
        if is_charted {
            let sides = [
                ("Motes", motes),
                ("Warp on the CPU", warp),
                ("SciPy", scipy),
            ];
            let sides = sides.map(|(name, times)| (name, times.median()));
            report
                .panels
                .push(Panel::new(format!("Neighbour search, {points}"), sides));
        }
    }
    Ok(report)
}

/// The times of Motes and of each peer, and the mean number found. In each turn the peers get the
/// points that Motes has just searched.
fn search(
    effect: &Effect,
    points: usize,
    peers: &mut [Option<Peer>; 2],
    turns: usize,
) -> Result<([Times; 3], f64)> {
    let mut world = one_thread(true).build();
    let dots = world.spawn(effect, [0.0; 3])?;
    world.get_mut(dots)?.set("points", points as f32)?;
    world.get_mut(dots)?.set("room", flock_room(points))?;
    // One step for the births, and one in which the grid gets its memory.
    world.update(DT)?;
    world.update(DT)?;

    let mut times: [Times; 3] = Default::default();
    let mut found: Vec<f32> = Vec::new();
    for _ in 0..turns {
        let positions: Vec<[f32; 3]> = world.get(dots)?.attribute("dot", "position")?;
        let (stepped, nanoseconds) = timed(|| world.update(DT));
        stepped?;
        times[0].push(nanoseconds / points as f64);
        found = world.get(dots)?.attribute("dot", "found")?;
        for (peer, times) in peers.iter_mut().zip(&mut times[1..]) {
            if let Some(peer) = peer {
                times.push(search_with(peer, &positions, &found)? / points as f64);
            }
        }
    }
    Ok((times, total(&found) / points as f64))
}

/// The nanoseconds that a peer takes, if it finds as many for each point as Motes `found`.
fn search_with(peer: &mut Peer, points: &[[f32; 3]], found: &[f32]) -> Result<f64> {
    let answer = peer.ask(&points.len().to_string(), bytemuck::cast_slice(points))?;
    let (&nanoseconds, counts) = answer.split_first().context("the answer is empty")?;
    ensure!(
        counts.len() == found.len(),
        "{} lost some points",
        peer.name
    );
    let pairs = counts.iter().zip(found);
    let disputed: f64 = pairs
        .map(|(&theirs, &ours)| (theirs - f64::from(ours)).abs())
        .sum();
    // Rounding decides for a pair that is almost exactly the radius apart.
    let allowed = 2.0 + 1e-6 * total(found);
    ensure!(
        disputed <= allowed,
        "{} and Motes differ on {disputed} neighbours",
        peer.name
    );
    Ok(nanoseconds)
}

fn total(counts: &[f32]) -> f64 {
    counts.iter().copied().map(f64::from).sum()
}
