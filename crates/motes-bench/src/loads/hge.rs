//! An imported HGE effect with its cap raised, beside a scalar loop of the same rules and LÖVE.

use std::cell::RefCell;

use anyhow::{Context, Result, ensure};
use motes::Effect;
use motes::psi::{Options, Psi};

use super::Load;
use crate::chart::Panel;
use crate::effort::Effort;
use crate::likeness::Likeness;
use crate::peer::{self, Peer};
use crate::report::{Report, Target::AtLeast};
use crate::scene::{DT, Scene, one_thread};
use crate::table::{count, figure};
use crate::turns::{per_particle, steps_for, take_turns};
use crate::yardsticks::hge::System;

pub const LOAD: Load = Load {
    name: "hge",
    about: "an HGE effect with its cap raised, beside a scalar loop and LÖVE",
    run,
};

/// It has gravity, both other accelerations, spin, and every kind of variation.
const TORCH: &[u8] = include_bytes!("../../../motes/tests/hge/fixtures/torch.psi");
const SEED: u32 = 1;

fn run(effort: Effort) -> Result<Report> {
    let mut report = Report::new([
        "particles",
        "Motes, ns",
        "without the JIT",
        "scalar loop",
        "LÖVE",
        "its `update` alone",
    ]);
    for (particles, turns) in [(16_000, 101), (1_000_000, 11)] {
        let particles = effort.size(particles);
        let mut psi = Psi::from_bytes(TORCH)?;
        psi.emission = (2.0 * particles as f32 / (psi.life[0] + psi.life[1])) as i32;
        let capacity = particles + particles / 4;
        let warm_up = (1.25 * psi.life[1] / DT) as usize;

        let mut native = imported(&psi, capacity, true)?;
        let mut portable = imported(&psi, capacity, false)?;
        let mut scalar = System::new(&psi, SEED)?;
        let mut love = Peer::start("LÖVE", peer::love().args(love_arguments(&psi, capacity)));
        native.warm_up(warm_up)?;
        portable.warm_up(warm_up)?;
        per_particle(warm_up, || Ok(scalar.step()))?;
        peer::turn(&mut love, "update", warm_up)?;
        let same = Likeness::of(scalar.sprites()).check_same(&native.likeness());
        same.context("the scalar loop and Motes differ")?;
        if let Some(love) = &mut love {
            let ((_, theirs), ours) = (love.step("step")?, native.alive());
            ensure!(
                theirs.abs_diff(ours) < ours / 20,
                "LÖVE has {theirs} particles, and Motes {ours}"
            );
            report.peers = vec![love.name.clone()];
        }

        // LÖVE is slow enough that the cache which a turn starts with matters little.
        let (steps, few) = (steps_for(particles), steps_for(particles) / 4);
        let love = RefCell::new(love);
        let times = take_turns(
            effort.turns(turns),
            [
                &mut || native.turn(),
                &mut || portable.turn(),
                &mut || per_particle(steps, || Ok(scalar.step())),
                &mut || peer::turn(&mut love.borrow_mut(), "step", few),
                &mut || peer::turn(&mut love.borrow_mut(), "update", few),
            ],
        )?;

        let particles = count(particles);
        let medians = times.each_ref().map(|side| side.median());
        report
            .table
            .row([&particles].into_iter().chain(&medians.map(figure)));
        let [native, _, scalar, love, _] = &times;
        let what = format!("HGE effect of {particles}: speed-up on");
        report.judge(
            format!("{what} the scalar loop"),
            scalar.over(native),
            "×",
            AtLeast(3.0),
        );
        report.judge(
            format!("{what} LÖVE"),
            love.over(native),
            "×",
            AtLeast(10.0),
        );
        let names = ["Motes", "Motes, no JIT", "scalar loop", "LÖVE"];
        let panel = Panel::new(
            format!("HGE effect, {particles}"),
            names.into_iter().zip(medians),
        );
        report.panels.push(panel);
        let speed_up = figure(scalar.over(native));
        report.headline = Some(format!(
            "An HGE effect of {particles} particles runs {speed_up} times as fast as a scalar loop of its rules."
        ));
    }
    Ok(report)
}

fn imported(psi: &Psi, capacity: usize, jit: bool) -> Result<Scene> {
    let mut options = Options::default();
    options.capacity = capacity.try_into()?;
    let effect = Effect::parse(&psi.to_effect(&options)?.text)?;
    let mut scene = Scene::new(one_thread(jit));
    let torch = scene.world.spawn(&effect, [0.0; 3])?;
    scene.world.get_mut(torch)?.set_seed(SEED);
    Ok(scene)
}

fn love_arguments(psi: &Psi, capacity: usize) -> Vec<String> {
    let settings: [(&str, &[f32]); _] = [
        ("capacity", &[capacity as f32]),
        ("emission", &[psi.emission as f32]),
        ("life", &psi.life),
        ("direction", &[psi.direction]),
        ("spread", &[psi.spread]),
        ("speed", &psi.speed),
        ("gravity", &psi.gravity),
        ("radial", &psi.radial),
        ("tangential", &psi.tangential),
        ("size", &[psi.size_start, psi.size_end, psi.size_variation]),
        ("spin", &[psi.spin_start, psi.spin_end, psi.spin_variation]),
        ("color_start", &psi.color_start),
        ("color_end", &psi.color_end),
    ];
    let argument = |(name, numbers): (&str, &[f32])| {
        let numbers = Vec::from_iter(numbers.iter().map(f32::to_string));
        format!("{name}={}", numbers.join(","))
    };
    settings.map(argument).into()
}
