//! How a command ends when it does not succeed.

use std::fmt::Display;
use std::process::ExitCode;

use motes_export::Cause;

use crate::{console, interrupt};

/// An end that is more than a message and status 1.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The fault is in the command line.
    #[error("{0}")]
    Usage(String),
    /// Nobody reads the results any more, as after `| head`.
    #[error("standard output is closed")]
    ClosedPipe,
    #[error("interrupted")]
    Interrupted,
}

/// An error in the command line.
pub fn usage(message: impl Display) -> anyhow::Error {
    Failure::Usage(message.to_string()).into()
}

/// Prints `error`, and gives the exit status for it.
pub fn report(error: &anyhow::Error) -> ExitCode {
    let export_cause = (error.downcast_ref::<motes_export::Error>()).map(|error| &error.cause);
    let status = match (error.downcast_ref(), export_cause) {
        (Some(Failure::ClosedPipe), _) => return ExitCode::SUCCESS,
        (Some(Failure::Interrupted), _) => interrupt::STATUS,
        (Some(Failure::Usage(_)), _) => 2,
        (_, Some(Cause::UnknownFormat | Cause::Unsupported(_))) => 2,
        _ => 1,
    };
    console::error(error);
    ExitCode::from(status)
}
