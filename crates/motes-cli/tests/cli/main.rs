//! Runs the real `motes` binary, in temporary folders.

mod arguments;
mod bench;
mod check;
mod data;
mod doc;
mod framing;
mod golden;
mod manual;
mod new;
#[cfg(unix)]
mod process;
mod psi;
mod render;
mod samples;
mod sandbox;
mod scripts;
mod sim;
