//! Runs the real `motes` binary, in temporary folders.

mod arguments;
mod bench;
mod check;
mod doc;
mod framing;
mod manual;
mod new;
#[cfg(unix)]
mod process;
mod psi;
mod render;
mod sandbox;
mod scripts;
mod sim;
