//! Many small cases in one effect.

use motes::{Diagnostic, Effect, Severity, Value};

use crate::run::{Files, Run, are_near};

/// Pairs of a text and the [`Value`] that it should have.
macro_rules! cases {
    ($($text:expr => $value:expr),* $(,)?) => {
        &[$(($text, motes::Value::from($value))),*]
    };
}

/// Checks the value of each expression, or of each function's body. Floats may round.
///
/// Each of `inputs` is `name = value`. They are tried as constants, which the compiler folds, as
/// parameters, which it hoists, and as attributes, which each particle works on.
#[track_caller]
pub fn assert_values(inputs: &[&str], items: &str, cases: &[(&str, Value)]) {
    let (mut functions, mut results, mut update) = (String::new(), String::new(), String::new());
    for (k, (text, value)) in cases.iter().enumerate() {
        let ty = value.ty();
        functions += &format!("fn case{k}() -> {ty} {{\n{text}\n}}\n");
        results += &format!("attr result{k} = {ty}(0)\n");
        update += &format!("result{k} = case{k}()\n");
    }
    for keyword in ["const", "param", "attr"] {
        let declare = |input: &&str| match input.split_once(" = ") {
            // The compiler cannot know that an id is never negative, and so must store it.
            Some((name, value)) if keyword == "attr" => {
                let other = if value == "true" { "false" } else { "99" };
                format!("attr {name} = select({value}, {other}, id < 0)\n")
            }
            _ => format!("{keyword} {input}\n"),
        };
        let inputs: String = inputs.iter().map(declare).collect();
        let (shared, own) = if keyword == "attr" {
            ("", &*inputs)
        } else {
            (&*inputs, "")
        };
        let mut run = Run::new(&format!(
            "{shared}{items}\n{functions}emitter p {{\n{own}{results}spawn burst(1)\nupdate {{\n{update}}} }}"
        ));
        run.step(1, 0.1);
        for (k, (text, expected)) in cases.iter().enumerate() {
            let got: Value = run.read(&format!("p.result{k}"))[0];
            assert!(
                is_near(got, *expected),
                "with each input a `{keyword}`, `{text}` is {got:?}, not {expected:?}"
            );
        }
    }
}

fn is_near(got: Value, expected: Value) -> bool {
    match (got, expected) {
        (Value::Float(a), Value::Float(b)) => are_near(&[a], &[b]),
        (Value::Vec2(a), Value::Vec2(b)) => are_near(&a, &b),
        (Value::Vec3(a), Value::Vec3(b)) => are_near(&a, &b),
        (Value::Vec4(a), Value::Vec4(b)) => are_near(&a, &b),
        _ => got == expected,
    }
}

/// The errors and warnings of `source`.
pub fn diagnostics(source: &str, files: &Files) -> Vec<Diagnostic> {
    match Effect::builder().assets(files).parse(source) {
        Ok(effect) => effect.warnings().to_vec(),
        Err(error) => error.diagnostics().to_vec(),
    }
}

/// Puts each case in the place of the `@` in `frame`, and checks that it gets one error and no other
/// message: at the `§`, and showing the text that is paired with it.
#[track_caller]
pub fn assert_errors(frame: &str, cases: &[(&str, &str)]) {
    assert_single(Severity::Error, frame, cases);
}

/// As [`assert_errors`].
#[track_caller]
pub fn assert_warnings(frame: &str, cases: &[(&str, &str)]) {
    assert_single(Severity::Warning, frame, cases);
}

#[track_caller]
fn assert_single(severity: Severity, frame: &str, cases: &[(&str, &str)]) {
    let failures = cases.iter().filter_map(|(case, expected)| {
        let marked = frame.replace('@', case);
        let (before, _) = marked.split_once('§').unwrap();
        let lines: Vec<_> = before.split('\n').collect();
        let place =
            [lines.len(), lines[lines.len() - 1].chars().count() + 1].map(|n| Some(n as u32));
        let found = diagnostics(&marked.replace('§', ""), &Files(&[]));
        let shown: Vec<_> = found.iter().map(Diagnostic::to_string).collect();
        let is_right = matches!(&found[..], [only] if only.severity() == severity
            && [only.line(), only.column()] == place
            && shown[0].contains(expected));
        (!is_right).then(|| {
            format!(
                "`{case}` should show \"{expected}\":\n{}\n",
                shown.join("\n")
            )
        })
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

/// Frames for [`assert_errors`]: an emitter's `update`, its members, and the items beside it.
pub const UPDATE: &str = "emitter p {\nspawn rate(1)\nupdate {\n@\n}\n}";
pub const MEMBERS: &str = "emitter p {\nspawn rate(1)\n@\n}";
pub const ITEMS: &str = "@\nemitter p { spawn rate(1) }";
