//! The examples of `docs/command-line.md`.

use serde_json::Value;

use crate::sandbox::{Sandbox, fenced};

const MANUAL: &str = include_str!("../../../../docs/command-line.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    fenced(MANUAL, language)
}

#[test]
fn the_examples_run_and_print_what_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("crowd.motes", blocks("motes").next().unwrap());
    sandbox.write("dot.motes", blocks("motes").nth(1).unwrap());
    sandbox.write("path.jsonl", blocks("jsonl").next().unwrap());
    sandbox.write("room.jsonl", blocks("jsonl").nth(1).unwrap());
    sandbox.write_image("particles.png", [128, 128], [255; 3]);
    let printed: Vec<Value> = (blocks("sh").flat_map(str::lines))
        .map(|line| sandbox.ok(line.strip_prefix("motes ").unwrap()))
        .inspect(|outcome| assert_eq!(outcome.stderr, ""))
        .filter_map(|outcome| serde_json::from_str(&outcome.stdout).ok())
        .collect();
    let shown: Value = serde_json::from_str(blocks("json").next().unwrap()).unwrap();
    assert_eq!(printed[0], shown);
    for key in printed[1].as_object().unwrap().keys() {
        assert!(MANUAL.contains(&format!("`{key}`")), "bench's `{key}`");
    }
}

#[test]
fn every_option_is_in_the_manual() {
    let sandbox = Sandbox::empty();
    for command in [
        "render", "bake", "sim", "check", "convert", "new", "doc", "bench", "edit", "fmt",
    ] {
        let help = sandbox.ok(&format!("{command} --help")).stdout;
        let words = help.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        // The manual gives `--output` as `-o`.
        for option in words.filter(|word| word.starts_with("--") && *word != "--output") {
            assert!(MANUAL.contains(option), "{command} {option}");
        }
    }
}

/// The README's first command is a bare `cargo run`, in a workspace of several programs.
#[test]
fn cargo_run_runs_the_command() {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    let output = (cargo
        .args(["metadata", "--no-deps", "--format-version=1"])
        .output())
    .unwrap();
    let workspace: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = workspace["packages"].as_array().unwrap().iter();
    let defaults = Vec::from_iter(packages.filter_map(|it| it["default_run"].as_str()));
    assert_eq!(defaults, ["motes"]);
}
