//! `use`: modules in other files.

use motes::{Effect, Transform};

use crate::run::{Files, Run, compile};
use crate::tables::diagnostics;

const FILES: Files = Files(&[
    ("lib/grow.motes", "use \"base.motes\"\nconst STEP = BASE + 1\nfn grow() { size += STEP * own() }\nfn own() -> float { 1 }
        param hidden = 1\ngrid cells of demo { cell_size: 1 }\nemitter demo { spawn burst(1) }"),
    ("lib/base.motes", "\u{feff}const BASE = 10\r\nfn base() {}"),
    ("lib/also.motes", "use \"../lib/./base.motes\"\nconst TWICE = 2 * BASE\nfn own() -> float { 2 }"),
    ("lib/peek.motes", "fn peek() {\n    size = secret\n}"),
    ("a.motes", "use \"b.motes\""),
    ("b.motes", "use \"a.motes\""),
]);

fn effect(items: &str, spawn: &str) -> String {
    format!("{items}\nemitter p {{ spawn burst(1) {{ {spawn} }} }}")
}

#[test]
fn use_brings_in_functions_and_constants() {
    let items = "use \"lib/grow.motes\"; use \"lib/also.motes\"; use \"lib\\\\grow.motes\"
        const STEP = 100; fn own() -> float { 1000 }";
    let effect = compile(
        &effect(items, "grow(); size += TWICE + STEP + own()"),
        &FILES,
    );
    assert!(effect.params().is_empty() && effect.emitters().len() == 1);
    assert!(
        effect
            .asset_names()
            .eq(["lib/base.motes", "lib/grow.motes", "lib/also.motes"])
    );
    let mut run = Run::of(&effect, Transform::IDENTITY);
    assert_eq!(
        run.step(1, 0.1).floats("p.size"),
        [1.0 + 11.0 + 20.0 + 100.0 + 1000.0]
    );
}

#[test]
fn two_files_may_define_a_name_that_is_not_used() {
    let source = effect("use \"lib/grow.motes\"; use \"lib/also.motes\"", "grow()");
    assert_eq!(diagnostics(&source, &FILES), []);
}

#[test]
fn mistakes_get_one_message_in_the_file_that_has_them() {
    let grow = "use \"lib/grow.motes\"";
    for (items, spawn, file, expected) in [
        (grow, "size = BASE", "effect.motes", "lib/base.motes:1:7"),
        (grow, "base()", "effect.motes", "it is defined here"),
        (
            grow,
            "size = hidden",
            "effect.motes",
            "the `fn` and `const` items",
        ),
        (grow, "size = cells", "effect.motes", "unknown name `cells`"),
        (
            "use \"lib/grow.motes\"; use \"lib/also.motes\"",
            "size = own()",
            "effect.motes",
            "two used files define `own`",
        ),
        (
            "use \"lib/peek.motes\"; const secret = 1",
            "peek()",
            "lib/peek.motes",
            "in this call",
        ),
        (
            "use \"gone.motes\"",
            "wobble(AMOUNT); size = AMOUNT",
            "effect.motes",
            "cannot use `gone.motes`",
        ),
        (
            "use \"a.motes\"",
            "",
            "b.motes",
            "a.motes uses b.motes uses a.motes, which is a cycle",
        ),
        (
            "use \"effect.motes\"",
            "",
            "effect.motes",
            "which is a cycle",
        ),
        ("format 2", "", "effect.motes", "unknown format 2"),
    ] {
        let found = diagnostics(&effect(items, spawn), &FILES);
        assert!(
            matches!(&found[..], [only] if only.file() == file && only.to_string().contains(expected)),
            "{items}: {found:#?}"
        );
    }
    let error = Effect::parse(grow).unwrap_err();
    assert!(error.to_string().contains("compiled with no assets"));
}
