//! The language's `sin` and `cos` beside lookup tables and the standard library's.

use anyhow::{Result, ensure};
use motes::{Effect, Handle, World};

use super::Load;
use crate::effort::Effort;
use crate::report::{Report, Target::AtLeast};
use crate::scene::{DT, one_thread};
use crate::table::figure;
use crate::turns::{per_particle, take_turns};
use crate::yardsticks::trig::{Waves, Way};

pub const LOAD: Load = Load {
    name: "trig",
    about: "`sin` and `cos` beside lookup tables and the standard library's",
    run,
};

const NAMES: [&str; 5] = [
    "Motes",
    "Motes without the JIT",
    "a table: the nearest entry, scalar",
    "a table: corrected by its slope, AVX2",
    "the standard library",
];
const WAYS: [Way; 3] = [Way::Nearest, Way::Corrected, Way::Standard];
const STEPS: usize = 15;

fn run(effort: Effort) -> Result<Report> {
    let errors = Sides::new(effort.size(1_000_000))?.worst_errors()?;
    ensure!(
        errors.iter().all(|&error| error < 1e-3),
        "the errors are {errors:?}"
    );

    // Few enough to stay in the cache, so that memory hides no difference.
    let Sides {
        engines: [native, portable],
        by_hand: [nearest, corrected, standard],
    } = &mut Sides::new(effort.size(16_000))?;
    let times = take_turns(
        effort.turns(201),
        [
            &mut || per_particle(STEPS, || native.step()),
            &mut || per_particle(STEPS, || portable.step()),
            &mut || per_particle(STEPS, || Ok(nearest.step())),
            &mut || per_particle(STEPS, || Ok(corrected.step())),
            &mut || per_particle(STEPS, || Ok(standard.step())),
        ],
    )?;

    let mut report = Report::new(["a sine and a cosine by", "ns", "worst error"]);
    for ((name, time), error) in NAMES.into_iter().zip(&times).zip(errors) {
        report
            .table
            .row([name, &figure(time.median()), &format!("{error:.1e}")]);
    }
    let [native, _, nearest, corrected, standard] = &times;
    let table = nearest.over(native).min(corrected.over(native));
    report.judge(
        "`sin` and `cos`: speed-up on the faster table",
        table,
        "×",
        AtLeast(1.0),
    );
    let what = "`sin` and `cos`: speed-up on the standard library";
    report.judge(what, standard.over(native), "×", AtLeast(1.0));
    Ok(report)
}

/// Every side, with the same angles, in the order of `NAMES`.
struct Sides {
    engines: [Engine; 2],
    by_hand: [Waves; 3],
}

impl Sides {
    fn new(angles: usize) -> Result<Self> {
        let engines = [Engine::new(true, angles)?, Engine::new(false, angles)?];
        let angles = engines[0].read("angle")?;
        let [nearest, corrected, standard] = WAYS.map(|way| Waves::new(way, &angles));
        let by_hand = [nearest?, corrected?, standard?];
        Ok(Self { engines, by_hand })
    }

    fn worst_errors(mut self) -> Result<Vec<f64>> {
        let mut errors = Vec::new();
        for engine in &mut self.engines {
            engine.step()?;
            errors.push(worst_error(
                &engine.read("angle")?,
                &engine.read("sine")?,
                &engine.read("cosine")?,
            ));
        }
        for waves in &mut self.by_hand {
            waves.step();
            errors.push(worst_error(&waves.angles, &waves.sines, &waves.cosines));
        }
        Ok(errors)
    }
}

/// The greatest distance from the values in double precision, or NaN if there are none.
fn worst_error(angles: &[f32], sines: &[f32], cosines: &[f32]) -> f64 {
    let errors = angles
        .iter()
        .zip(sines)
        .zip(cosines)
        .flat_map(|((&angle, &sine), &cosine)| {
            let exact = f64::from(angle).sin_cos();
            [exact.0 - f64::from(sine), exact.1 - f64::from(cosine)].map(f64::abs)
        });
    errors.max_by(f64::total_cmp).unwrap_or(f64::NAN)
}

struct Engine {
    world: World,
    waves: Handle,
}

impl Engine {
    fn new(jit: bool, angles: usize) -> Result<Self> {
        let builder = Effect::builder().keep(["angle", "sine", "cosine"]);
        let effect = builder.parse(include_str!("../../effects/trig.motes"))?;
        let mut world = one_thread(jit).build();
        let waves = world.spawn(&effect, [0.0; 3])?;
        world.get_mut(waves)?.set("angles", angles as f32)?;
        world.update(DT)?;
        Ok(Self { world, waves })
    }

    fn step(&mut self) -> Result<usize> {
        self.world.update(DT)?;
        Ok(self.world.counts().alive)
    }

    fn read(&self, attribute: &str) -> Result<Vec<f32>> {
        Ok(self.world.get(self.waves)?.attribute("wave", attribute)?)
    }
}
