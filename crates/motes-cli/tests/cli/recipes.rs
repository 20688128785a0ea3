//! The examples of `docs/exporting.md`, in a shell.

use std::env;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, extent, fenced, is_lit};

const PAGE: &str = include_str!("../../../../docs/exporting.md");

/// Runs the example that holds these `words`, with our `motes` first on the path.
fn run(sandbox: &Sandbox, words: &str, variables: &[(&str, String)]) {
    let script = fenced(PAGE, "sh").find(|it| it.contains(words)).unwrap();
    let ours = Path::new(env!("CARGO_BIN_EXE_motes")).parent().unwrap();
    let path = format!("{}:{}", ours.display(), env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-e", "-c", script])
        .current_dir(sandbox.path(""));
    let output = bash
        .env("PATH", path)
        .envs(variables.iter().cloned())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn the_flipbook_plays_by_its_description() {
    let sandbox = Sandbox::empty();
    run(&sandbox, "gate.png", &[]);
    let description: Value = serde_json::from_slice(&sandbox.read("gate.json")).unwrap();
    let facts = &description["meta"]["motes"];
    assert_eq!(
        (&facts["frames"], &facts["count"]),
        (&json!([5, 5]), &json!(24))
    );
    assert!((facts["size"].as_f64().unwrap() - 4.96).abs() < 0.05);
    assert!((facts["pivot"][1].as_f64().unwrap() - 0.26).abs() < 0.01);
    sandbox.write("gate.motes", fenced(PAGE, "motes").next().unwrap());
    assert!(extent(&sandbox.picture("gate.motes --size 64x64"), is_lit).is_some());
}

#[test]
fn the_caches_and_the_still_are_written() {
    let sandbox = Sandbox::empty();
    run(&sandbox, "water.usda", &[]);
    run(&sandbox, "shot.exr", &[]);
    assert_eq!(sandbox.names().len(), 14);
}

#[test]
fn a_shot_split_by_parallel_or_slurm_is_the_shot_rendered_whole() {
    let whole = Sandbox::empty();
    whole.ok("render preset:sparks -o shot%04d.png --size 320x180 --fps 24 --seconds 2 --motion-blur 0.5");
    assert_eq!(whole.names().len(), 48);
    let assert_whole = |split: &Sandbox| {
        assert_eq!(split.names(), whole.names());
        for name in whole.names() {
            assert!(split.read(&name) == whole.read(&name), "{name}");
        }
    };

    let array = Sandbox::empty();
    assert!(PAGE.contains("#SBATCH --array=0-3\n"));
    for task in [2, 0, 3, 1] {
        run(
            &array,
            "#SBATCH",
            &[("SLURM_ARRAY_TASK_ID", task.to_string())],
        );
    }
    assert_whole(&array);

    let has_parallel = Command::new("parallel").arg("--version").output().is_ok();
    assert!(
        has_parallel || env::var_os("CI").is_none(),
        "CI must have GNU parallel"
    );
    if has_parallel {
        let split = Sandbox::empty();
        run(&split, "| parallel", &[]);
        assert_whole(&split);
    }
}
