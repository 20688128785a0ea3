//! The benchmark suite. `scripts/bench` installs its peers and runs it; `docs/speed.md` explains it.

mod effort;
mod likeness;
mod loads;
mod machine;
mod report;
mod scene;
mod table;
mod turns;
#[cfg(target_arch = "x86_64")]
mod yardsticks;

use anyhow::{Context, Result};
use clap::Parser;
use clap::builder::{PossibleValue, PossibleValuesParser};

use crate::effort::Effort;
use crate::loads::LOADS;

/// Times Motes beside hand-written code and other engines
#[derive(Parser)]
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
}

fn load_names() -> PossibleValuesParser {
    let names = LOADS.iter();
    PossibleValuesParser::new(names.map(|load| PossibleValue::new(load.name).help(load.about)))
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let effort = match (arguments.quick, arguments.smoke) {
        (true, _) => Effort::Quick,
        (_, true) => Effort::Smoke,
        _ => Effort::Full,
    };
    println!("{}\n", machine::describe());
    let mut verdicts = Vec::new();
    for load in LOADS {
        if arguments.loads.is_empty() || arguments.loads.iter().any(|name| name == load.name) {
            println!("## {}: {}\n", load.name, load.about);
            let report = (load.run)(effort).with_context(|| format!("in `{}`", load.name))?;
            println!("{}", report.table);
            verdicts.extend(report.verdicts);
        }
    }
    println!("## Targets\n\n{}", report::targets(&verdicts));
    Ok(())
}
