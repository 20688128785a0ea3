//! Runs the suite at small sizes. Nothing here looks at a time.

use std::process::{Command, Output};

fn bench(arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_motes-bench"));
    command.args(arguments).output().unwrap()
}

#[test]
fn every_load_runs_and_its_self_checks_hold() {
    let output = bench(&["--smoke"]);
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    let tables = String::from_utf8_lossy(&output.stdout);
    assert!(tables.contains("## Targets"), "{tables}");
    assert!(!tables.contains(" inf"), "{tables}");
    // Elsewhere a peer may be missing.
    if std::env::var_os("CI").is_some() {
        assert!(!tables.contains("not run"), "{errors}{tables}");
    }
}

#[test]
fn only_the_named_loads_run() {
    let tables = String::from_utf8(bench(&["--smoke", "instances"]).stdout).unwrap();
    assert!(tables.contains("## instances") && !tables.contains("## scale"));
}

#[test]
fn an_unknown_load_is_answered_with_the_known_ones() {
    let output = bench(&["fountian"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("flyweights"));
}
