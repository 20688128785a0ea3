//! Runs the real `motes` binary, in temporary folders.

mod arguments;
mod bench;
mod check;
mod data;
mod doc;
mod framing;
mod golden;
mod grids;
mod manual;
mod new;
mod overlay;
#[cfg(unix)]
mod process;
mod psi;
mod render;
mod samples;
mod sandbox;
mod scripts;
mod sim;
mod view;
