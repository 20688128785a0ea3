mod grids;
mod report;

use std::collections::BTreeSet;

use anyhow::Result;
use clap::{Args, value_parser};
use motes::{Attribute, Effect, Emitter};

use crate::failure::usage;
use crate::simulation::{MAX_STEPS, RunOptions};
use crate::source::Needs;
use crate::{console, json, numbers};
use grids::{CapWatch, GridReport};
use report::{EventReport, Report, Selection};

#[derive(Args)]
pub struct Sim {
    /// How many steps to take, up to 100 million
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(MAX_STEPS)))]
    steps: u32,
    /// The seconds in a step, as a fraction or a decimal
    #[arg(long, value_name = "SECONDS", default_value = "1/60", value_parser = numbers::fraction)]
    #[arg(allow_hyphen_values = true)]
    dt: f64,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// List the living particles, with these attributes
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    attrs: Vec<String>,
    /// List the attributes as the first draw block leaves them, in world space
    #[arg(long)]
    drawn: bool,
    #[command(flatten)]
    run: RunOptions,
}

impl Sim {
    pub fn run(self) -> Result<()> {
        if self.drawn && self.attrs.is_empty() {
            console::warning("--drawn changes nothing without --attrs");
        }
        let selection = Selection::new(&self.attrs, self.drawn);
        let scenario = self.run.prepare(Needs::reading(&selection.names))?;
        let effect = &scenario.loaded.effect;
        require_attributes(effect, &selection.names)?;

        let mut simulation = scenario.start_waiting(scenario.find_gpu()?.as_ref(), false)?;
        let mut histories = vec![Vec::new(); effect.emitters().len()];
        let (mut events, mut exported) = (Vec::new(), 0);
        let mut caps = CapWatch::default();
        let progress = console::progress("simulating", self.steps);
        for step in 1..=self.steps {
            simulation.step(self.dt as f32)?;
            exported += simulation.world.exported().len();
            caps.look(&simulation.instance(), step);
            if self.json {
                events.extend(
                    simulation
                        .world
                        .exported()
                        .map(|event| EventReport::new(step, event)),
                );
                for (emitter, history) in effect.emitters().iter().zip(&mut histories) {
                    let counts = simulation.instance().emitter_counts(emitter.name())?;
                    history.push(counts.alive as u32);
                }
            }
            progress.inc(1);
        }
        drop(progress);
        simulation.warn_of_overruns();

        let mut report = Report::new(&simulation.instance(), self.steps, histories, &selection)?;
        (report.events, report.exported) = (events, exported);
        report.grids = caps.reports(&simulation.instance());
        report.grids.iter().for_each(GridReport::warn_of_overflow);
        match self.json {
            true => json::print(&report),
            false => console::results(|out| report.summarize(out)),
        }
    }
}

/// Refuses a name that no emitter has, since that can only be a slip.
fn require_attributes(effect: &Effect, names: &[String]) -> Result<()> {
    let attributes = effect.emitters().iter().flat_map(Emitter::attributes);
    let known: BTreeSet<_> = attributes.map(Attribute::name).collect();
    match names.iter().find(|name| !known.contains(name.as_str())) {
        Some(name) if !known.is_empty() => Err(usage(format!(
            "--attrs: no emitter of {} has an attribute `{name}`; they have `{}`",
            effect.name(),
            Vec::from_iter(known).join("`, `")
        ))),
        _ => Ok(()),
    }
}
