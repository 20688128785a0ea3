use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use motes_compile::manual::{Entry, Manual};

use crate::console;
use crate::failure::usage;

#[derive(Args)]
pub struct Doc {
    /// The standard module, such as gravity; leave it out to list them
    name: Option<String>,
    /// Print the whole manual of the modules, in Markdown
    #[arg(long, conflicts_with = "name")]
    markdown: bool,
}

impl Doc {
    pub fn run(self) -> Result<()> {
        let manual = Manual::standard();
        match &self.name {
            Some(name) => {
                let entry = manual.find(name).map_err(|meant| unknown(name, meant))?;
                console::results(|out| write_entry(out, entry))
            }
            None if self.markdown => console::results(|out| write!(out, "{manual}")),
            None => console::results(|out| write_list(out, &manual)),
        }
    }
}

fn unknown(name: &str, meant: Option<&str>) -> anyhow::Error {
    let help = match meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`motes doc` lists them, and docs/language.md has the built-ins. Grids are in docs/neighbours.md".into(),
    };
    usage(format!("there is no standard module `{name}`; {help}"))
}

fn write_entry(out: &mut dyn Write, entry: &Entry) -> io::Result<()> {
    writeln!(out, "{}\n\n{}", entry.signature, entry.description)?;
    for (heading, terms) in [
        ("Arguments", &entry.arguments),
        ("Attributes", &entry.attributes),
    ] {
        if !terms.is_empty() {
            writeln!(out, "\n{heading}:")?;
        }
        for term in terms {
            writeln!(out, "  {}\n      {}", term.declaration, term.description)?;
        }
    }
    Ok(())
}

fn write_list(out: &mut dyn Write, manual: &Manual) -> io::Result<()> {
    for section in &manual.sections {
        writeln!(out, "{}:", section.title)?;
        for entry in &section.entries {
            writeln!(out, "  {}", entry.signature)?;
        }
    }
    Ok(())
}
