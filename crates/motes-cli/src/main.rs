//! The `motes` command: render, simulate, check and convert particle effects.

mod commands;
mod console;
mod data;
mod failure;
mod files;
mod interrupt;
mod json;
mod numbers;
mod overlay;
mod params;
mod preview;
mod script;
mod simulation;
mod source;

use std::process::ExitCode;

use clap::Parser;

/// Render, simulate, check and convert particle effects.
#[derive(Parser)]
#[command(name = "motes", version, max_term_width = 100)]
#[command(after_help = "To begin: motes render preset:fireworks -o fireworks.gif")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => failure::report(&error),
    }
}
