//! What users have stored still gives what it gave. No file in `api/format-1` may change.

use serde_json::Value;

use crate::sandbox::Sandbox;

macro_rules! stored {
    ($name:literal) => {
        include_str!(concat!("../../../../api/format-1/", $name))
    };
}

/// Whether `new` has all that `old` has. A later release may add keys.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => old
            .iter()
            .all(|(key, it)| new.get(key).is_some_and(|new| keeps(new, it))),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_stored_effect_and_script_give_the_stored_report() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.motes", stored!("language.motes"));
    sandbox.write("a.jsonl", stored!("script.jsonl"));
    let report = sandbox.json("sim a.motes --script a.jsonl --steps 10");
    let stored = serde_json::from_str(stored!("report.json")).unwrap();
    assert!(keeps(&report, &stored), "{report}");
}

#[test]
fn the_built_in_functions_are_those_of_the_record() {
    let mut names = Vec::from_iter(motes_compile::manual::builtin_names());
    names.sort_unstable();
    names.dedup();
    let recorded = Vec::from_iter(include_str!("../../../../api/built-ins.txt").lines());
    assert_eq!(
        names, recorded,
        "add a new one to api/built-ins.txt, and remove none"
    );
}
