//! Pipes and signals.

use std::io;
use std::process::{Command, Stdio};
use std::thread;

use crate::sandbox::Sandbox;

fn closed_pipe() -> io::PipeWriter {
    io::pipe().unwrap().1
}

#[test]
fn closed_pipes_end_a_command_quietly_with_its_own_status() {
    let sandbox = Sandbox::new();
    let commands = [
        "sim dots.motes --steps 999 --attrs position --json",
        "sim dots.motes --steps 1",
        "bench dots.motes --steps 1",
        "check dots.motes",
        "render dots.motes -o a.png --size 8x8",
        "convert torch.psi -o a.motes",
        "new",
        "completions zsh",
        "--help",
    ];
    for arguments in commands {
        let output = sandbox
            .command(arguments)
            .stdout(closed_pipe())
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), output.stderr),
            (Some(0), vec![]),
            "{arguments}"
        );
    }
    let mut failing = sandbox.command("check dots.motes none.motes");
    let status = failing.stdout(closed_pipe()).stderr(closed_pipe()).status();
    assert_eq!(status.unwrap().code(), Some(1));
}

#[test]
fn a_signal_leaves_the_old_output_and_no_draft() {
    for signal in ["INT", "TERM"] {
        let sandbox = Sandbox::new();
        sandbox.write("a.gif", "old");
        let before = sandbox.names();
        let mut command =
            sandbox.command("render preset:fountain -o a.gif --seconds 9999 --size 8x8");
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        while sandbox.names() == before {
            assert!(
                child.try_wait().unwrap().is_none(),
                "it ended with no draft"
            );
            thread::yield_now();
        }
        let kill = format!("kill -s {signal} {}", child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(
            (sandbox.names(), sandbox.read("a.gif")),
            (before, b"old".to_vec())
        );
    }
}
