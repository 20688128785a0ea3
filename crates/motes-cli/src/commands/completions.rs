use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::{Generator, Shell};

use crate::{Cli, console};

#[derive(Args)]
pub struct Completions {
    /// The shell to write for
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        let mut command = Cli::command().bin_name("motes");
        command.build();
        // The generator panics if a write fails, which none to memory does.
        let mut script = Vec::new();
        self.shell.generate(&command, &mut script);
        console::results(|out| out.write_all(&script))
    }
}
