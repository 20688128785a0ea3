//! Other engines, as child processes that work on request, so that they too take turns.
//!
//! A peer prints `ready`, its name and its version on a line. It then answers each request with a
//! line of numbers, and times its own work, so the pipes cost it nothing. It exits when its input
//! ends. The programs are in `peers/`, and `scripts/install-peers` installs what they need.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::turns::median;

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers");
const INSTALLED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/peers");

/// The command that runs LÖVE with no display.
pub fn love() -> Command {
    let mut command = Command::new("love");
    command.arg(format!("{PROGRAMS}/love"));
    command.env("SDL_VIDEODRIVER", "offscreen");
    // Mesa takes each draw call and drops it, so no rasterising is timed. Its own thread would
    // copy the vertices first.
    command.env("LIBGL_ALWAYS_SOFTWARE", "1");
    command.env("GALLIUM_NOOP", "1").env("GALLIUM_THREAD", "0");
    command
}

/// The command that runs one of the programs for Node.js.
pub fn in_node(program: &str) -> Command {
    let mut command = Command::new("node");
    command.arg("--single-threaded-gc");
    command.arg(format!("{PROGRAMS}/{program}"));
    command
}

/// The command that counts neighbours with a Python library.
pub fn neighbours_with(library: &str) -> Command {
    let mut command = Command::new(format!("{INSTALLED}/python/bin/python"));
    command.arg(format!("{PROGRAMS}/neighbours/with_{library}.py"));
    command.env("WARP_CACHE_PATH", format!("{INSTALLED}/warp"));
    command.env("OPENBLAS_NUM_THREADS", "1");
    command
}

/// A running peer.
pub struct Peer {
    /// Its name and version.
    pub name: String,
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Peer {
    /// Starts one, or says why it is skipped.
    pub fn start(name: &str, command: &mut Command) -> Option<Self> {
        let complain =
            |error: &_| eprintln!("Skipping {name}: {error:#}. See scripts/install-peers.");
        Self::greet(command).inspect_err(complain).ok()
    }

    fn greet(command: &mut Command) -> Result<Self> {
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child =
            started.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let answers = BufReader::new(child.stdout.take().context("it has no output")?).lines();
        let mut peer = Self {
            name: String::new(),
            child,
            answers,
        };
        // A library may print a banner first.
        for line in &mut peer.answers {
            if let Some(name) = line?.strip_prefix("ready ") {
                peer.name = name.to_owned();
                return Ok(peer);
            }
        }
        bail!("it ended before it was ready")
    }

    /// Sends a line and the bytes that follow it, and gives the numbers of the answer.
    pub fn ask(&mut self, line: &str, bytes: &[u8]) -> Result<Vec<f64>> {
        let mut exchange = || -> Result<_> {
            let input = self.child.stdin.as_mut().context("it has no input")?;
            input.write_all(format!("{line}\n").as_bytes())?;
            input.write_all(bytes)?;
            let answer = self.answers.next().context("it has ended")??;
            Ok(answer
                .split_whitespace()
                .map(str::parse)
                .collect::<Result<_, _>>()?)
        };
        exchange().with_context(|| format!("{} did not answer `{line}`", self.name))
    }

    /// Has it take a step, and gives the nanoseconds for each particle, and how many there are.
    pub fn step(&mut self, request: &str) -> Result<(f64, usize)> {
        match self.ask(request, &[])?[..] {
            [nanoseconds, alive] => Ok((nanoseconds / alive, alive as usize)),
            _ => bail!("{} did not answer with a time and a count", self.name),
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Both fail only if it has gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The median nanoseconds a particle over `steps` requests, or NaN for a peer that is skipped.
pub fn turn(peer: &mut Option<Peer>, request: &str, steps: usize) -> Result<f64> {
    let Some(peer) = peer else {
        return Ok(f64::NAN);
    };
    let times = (0..steps).map(|_| Ok(peer.step(request)?.0));
    Ok(median(times.collect::<Result<Vec<_>>>()?))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Option<Peer> {
        Peer::start("a script", Command::new("sh").args(["-c", script]))
    }

    #[test]
    fn a_peer_is_timed_by_its_own_answers() {
        let mut peer = shell("echo banner; echo ready Sh 1; while read _; do echo 600 200; done");
        assert_eq!(peer.as_ref().unwrap().name, "Sh 1");
        assert_eq!(turn(&mut peer, "step", 3).unwrap(), 3.0);
    }

    #[test]
    fn one_that_cannot_start_is_skipped() {
        assert!(Peer::start("nothing", &mut Command::new("/no/such/peer")).is_none());
        assert!(turn(&mut shell("exit 1"), "step", 3).unwrap().is_nan());
    }

    #[test]
    fn one_that_fails_later_is_an_error() {
        for ending in ["exit 1", "echo oops", "echo 600"] {
            let mut peer = shell(&format!("echo ready Sh 1; read _; {ending}"));
            let error = turn(&mut peer, "step", 1).unwrap_err();
            assert!(error.to_string().starts_with("Sh 1 did not answer"));
        }
    }
}
