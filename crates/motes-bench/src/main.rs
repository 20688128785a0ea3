//! The benchmark suite. `scripts/bench` installs its peers and runs it; `docs/speed.md` explains it.

mod chart;
mod effort;
#[cfg(feature = "renderer")]
mod lavapipe;
mod likeness;
mod loads;
mod machine;
mod peer;
mod publish;
mod report;
mod scene;
mod table;
mod turns;
#[cfg(target_arch = "x86_64")]
mod yardsticks;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use clap::builder::{PossibleValue, PossibleValuesParser};

use crate::effort::Effort;
use crate::loads::LOADS;

/// Times Motes beside hand-written code and other engines
#[derive(Parser)]
#[command(args_override_self = true)]
struct Arguments {
    /// The loads to run [default: all]
    #[arg(value_name = "LOAD", value_parser = load_names())]
    loads: Vec<String>,
    /// Take few turns: rough figures in a few seconds a load
    #[arg(long)]
    quick: bool,
    /// Only check that the loads run and agree, at sizes whose times mean nothing
    #[arg(long, conflicts_with = "quick")]
    smoke: bool,
    /// Draw the chart of this run, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Write a full run's figures into README.md, its chart and docs/speed.md
    #[arg(long, conflicts_with_all = ["loads", "quick", "smoke"])]
    publish: bool,
}

fn load_names() -> PossibleValuesParser {
    let names = LOADS.iter();
    PossibleValuesParser::new(names.map(|load| PossibleValue::new(load.name).help(load.about)))
}

fn main() -> Result<()> {
    #[cfg(feature = "renderer")]
    #[allow(unsafe_code)]
    // SAFETY: no other thread has started, so none is reading the environment.
    unsafe {
        std::env::set_var(lavapipe::THREADS, "1");
    }
    let arguments = Arguments::parse();
    let effort = match (arguments.quick, arguments.smoke) {
        (true, _) => Effort::Quick,
        (_, true) => Effort::Smoke,
        _ => Effort::Full,
    };
    println!("{}\n", machine::describe());
    let mut reports = Vec::new();
    for load in LOADS {
        if arguments.loads.is_empty() || arguments.loads.iter().any(|name| name == load.name) {
            println!("## {}: {}\n", load.name, load.about);
            let report = (load.run)(effort).with_context(|| format!("in `{}`", load.name))?;
            println!("{report}");
            reports.push((load.name, report));
        }
    }
    let verdicts = reports.iter().flat_map(|(_, report)| &report.verdicts);
    println!("## Targets\n\n{}", report::targets(verdicts));

    if let Some(path) = &arguments.chart {
        publish::chart(path, &reports)?;
        println!("The chart is in {}.", path.display());
    }
    if arguments.publish {
        publish::publish(&publish::repository(), &reports)?;
        println!("README.md, its chart and docs/speed.md now have these figures.");
    }
    Ok(())
}
