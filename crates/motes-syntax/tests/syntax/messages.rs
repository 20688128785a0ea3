//! Each slip gets one message, and parsing carries on after it.

use crate::{Parsed, SAMPLES};

/// Checks that each text has one error, whose report contains the words given, and that its fix,
/// if it has one, mends it. A case is `text => words`, and stands in for the `$` of `context`.
fn assert_messages(context: &str, has_fix: bool, cases: &[&str]) {
    let mut failures = String::new();
    for case in cases {
        let (slip, words) = case.split_once(" => ").unwrap();
        let mut text = context.replace('$', slip);
        let parsed = Parsed::new(&text);
        let report = parsed.report();
        let mut passes = parsed.diagnostics.len() == 1 && report.contains(words);
        if passes && has_fix {
            let fix = &parsed.diagnostics[0].fixes[0];
            text.replace_range(fix.span.range(), &fix.replacement);
            passes = Parsed::new(&text).diagnostics.is_empty();
        }
        if !passes {
            failures += &format!("{case}\n{report}\n\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn values() {
    let context = "const A = $\nconst B = 1";
    assert_messages(
        context,
        true,
        &[
            ".5 => 0.5",
            "1. => 1.0",
            "1.e3 => 1.0e3",
            ".5deg => 0.5deg",
            "1.0f => no type suffix",
            "1.f => 1.0",
            "90° => 90deg",
            "2s => in seconds",
            "1rad => in radians",
            "1_000 => 1000",
            "#f0a => #ff00aa",
            "“a.png” => straight double quotes",
            "'a.png' => straight double quotes",
            "1 − 2 => U+2212",
            "f(1，2) => only looks like `,`",
            "a and b => `&&`",
            "(a or b) => `||`",
            "not a => `!`",
            "a < b < c => a < b && b < c",
            "f(a b) => add a comma",
            "f(a = 1) => with `:`, not `=`",
            "2(a) => to multiply",
            "+1 => needs no `+`",
            "1 # why => starts with `//`",
        ],
    );
    assert_messages(
        context,
        false,
        &[
            "1e39 => too large",
            "1e => exponent needs digits",
            "5ms => in seconds",
            "2x => only unit is `deg`",
            "0x100000000 => 32 bits",
            "0xg => digits 0-9 and a-f",
            "#12345 => not 5",
            "#red => 0-9 and a-f",
            "\"a => not closed",
            "\"C:\\a\\\" => end it with a backslash",
            "\"a” => curly quote",
            "1 /* a */ => no `/* */` comments",
            "1\u{200b} => invisible character U+200B",
            "@ => found `@`",
            "a ? b : c => if condition",
            "a ** 2 => pow(",
            "a as int => int(x)",
            "(1, 2) => vec3(1, 2, 3)",
            "f(1 => `(` is never closed",
            "f(1] => expected `,` or `)`",
            "f(1)) => closes nothing",
            " => carries on from here",
            "a\n+ b => at the end of that line",
            "a.0 => found `.0`",
        ],
    );
}

#[test]
fn statements() {
    let context = "update {\n    $\n}";
    assert_messages(
        context,
        true,
        &[
            "size: 1 => size = 1",
            "a := 1 => not `:=`",
            "i++ => += 1",
            "kill() => not a function",
            "if a = 1 { } => `==`",
            "If a { } => lower case",
            "retrun 1 => did you mean `return`?",
            "float x = 1 => `let` or `var`",
            "let mut x = 1 => write `var`",
            "const x = 1 => write `let`",
            "if a { } elif b { } => else if",
            "for i in 0..=5 { } => `a..b`",
            "a = 1, b = 2 => with `;`",
            "# a comment => starts with `//`",
        ],
    );
    assert_messages(
        context,
        false,
        &[
            "while a { b() } => no `while` loop",
            "while (a) { } => no `while` loop",
            "match a { } => no `match`",
            "for (i = 0; i < 3; i++) { } => for i in 0..n",
            "for i 0..3 { } => expected `in`",
            "else { } => follows no `if`",
            "let if = 1 => reserved word",
            "let a => `=` and a value for `a`",
            "private let a = 1 => after `private`",
            "if a kill => expected `{`",
            "if { } => a condition",
            "a = 1 + => value after `+`",
            "a = 1 b = 2 => a line end or `;`",
            "draw sprite() { } => directly inside an `emitter`",
            "fn f() { } => top level",
        ],
    );
}

#[test]
fn members() {
    let context = "emitter e {\n    $\n}";
    assert_messages(
        context,
        true,
        &[
            "capacity = 5 => capacity: 5",
            "capacity 5 => needs a colon",
            "Update { } => lower case",
            "spwan rate(1) { } => did you mean `spawn`?",
            "var a = 1 => write `attr`",
        ],
    );
    assert_messages(
        context,
        false,
        &[
            "gravity() => belong in a block",
            "param a = 1 => top level",
            "spawn { } => such as `rate(100)`",
            "spawn rate 5 { } => arguments of `rate`",
            "spawn rate(1)\n    on a { } => same line",
            "repeat 2 { update { } } => a `stage` inside",
            "draw { } => what to draw",
            "stage { } => name for the stage",
        ],
    );
}

#[test]
fn items() {
    assert_messages(
        "$",
        true,
        &[
            "Emitter a { } => lower case",
            "emitter a OF b { } => lower case",
            "emiter a { } => did you mean `emitter`?",
            "let a = 1 => write `const`",
            "a = 1 => const a = 1",
            "def f() { } => write `fn`",
            "import \"a\" => write `use`",
            "param a: 1 => param a = 1",
            "view { fov = 1 } => fov: 1",
            "event e { at: vec3(0) } => with `=`, not `:`",
            "fn f(): float { 1 } => `->`",
        ],
    );
    assert_messages(
        "$",
        false,
        &[
            "view { }\nformat 1 => must come first",
            "format 1.0 => a whole number",
            "use a => in quotes",
            "param a => a type or a default",
            "fn f(a) { } => a type or a default",
            "param a = 1 in 5 => `..`",
            "grid g { } => `of`",
            "export a { } => `.death`",
            "spawn rate(1) { } => inside an `emitter`",
            "} => closes nothing",
            "emitter a { => never closed",
            "emitter => the end of the file",
            "view {\neye:\nfov: 1 } => a value for `eye`",
        ],
    );
}

#[test]
fn one_run_reports_every_error_and_keeps_the_rest() {
    let parsed = Parsed::new(
        "param a = * 2\nemitter e {\n  spawn rate(,) {\n    b = 1\n  }\n  update {\n    c = f(1\n    d = .5\n    \
         let = 3; g()\n  }\n}\nview { eye: ], fov: 1 }",
    );
    assert_eq!(
        parsed.error_lines(),
        [1, 3, 7, 8, 9, 12],
        "{}",
        parsed.report()
    );
    assert_eq!(
        parsed.outline(),
        "ERROR a; emitter e {ERROR; update {ERROR; d = ERROR; ERROR; g()}}; view {fov: 1}"
    );
}

#[test]
fn a_lost_bracket_does_not_cascade() {
    let mut failures = String::new();
    for sample in SAMPLES {
        for (at, bracket) in sample.match_indices(['{', '}', '(', ')', '[', ']']) {
            let parsed = Parsed::new(&format!("{} {}", &sample[..at], &sample[at + 1..]));
            let line = sample[..at].matches('\n').count() + 1;
            if !(1..=2).contains(&parsed.diagnostics.len()) {
                failures += &format!(
                    "without `{bracket}` on line {line}:\n{}\n\n",
                    parsed.report()
                );
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn indentation_shows_which_brace_is_unclosed() {
    let parsed = Parsed::new(
        "emitter e {\n  update {\n    if a {\n      kill\n  }\n  draw point\n}\nview { }",
    );
    assert_eq!(parsed.error_lines(), [3]);
    assert_eq!(
        parsed.outline(),
        "emitter e {update {if a {kill}}; draw point() {}}; view {}"
    );
}
