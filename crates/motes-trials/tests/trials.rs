//! The trials that are quick enough for every run of the tests.

use std::process::Command;

fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(
        output.status.success(),
        "{command:?}: {}\n{out}{err}",
        output.status
    );
    out.into()
}

#[test]
fn each_preset_keeps_its_hash_in_every_way_of_running_it() {
    succeeds(&mut Command::new(env!("CARGO_BIN_EXE_hashes")));
}

#[test]
fn two_hours_of_a_game_keep_their_rates_and_their_memory() {
    succeeds(Command::new(env!("CARGO_BIN_EXE_soak")).arg("2"));
}

/// The cap on processor time is there to end a hang. It says nothing of speed.
#[test]
#[cfg(target_os = "linux")]
fn hostile_input_is_refused_or_cut_short_within_3_gib() {
    let limits = env!("CARGO_BIN_EXE_limits");
    let cases = succeeds(&mut Command::new(limits));
    assert!(cases.lines().count() >= 20);
    for case in cases.lines() {
        let capped = r#"ulimit -d 3145728 && ulimit -t 300 && exec "$0" "$1""#;
        succeeds(Command::new("sh").args(["-c", capped, limits, case]));
    }
}

/// Here too the cap only ends a hang.
#[test]
#[cfg(target_os = "linux")]
fn the_limits_for_mods_admit_every_preset_and_end_every_hog() {
    let settings = |text: &'static str| {
        let lines = text.lines().map(str::trim);
        Vec::from_iter(lines.filter(|line| line.starts_with("limits.")))
    };
    let shown = settings(include_str!("../../../docs/limits.md"));
    assert_eq!(settings(include_str!("../src/bin/mods.rs")), shown);
    let capped = r#"ulimit -t 600 && exec "$0""#;
    succeeds(Command::new("sh").args(["-c", capped, env!("CARGO_BIN_EXE_mods")]));
}
