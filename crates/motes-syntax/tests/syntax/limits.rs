//! Input at and past each limit.

use motes_syntax::{MAX_DIAGNOSTICS, MAX_FILE_BYTES, MAX_NESTING, MAX_TREE_DEPTH};

use crate::Parsed;

/// Parses, walks and drops the tree on a stack of 1 MiB, and gives the messages.
fn messages(text: String) -> Vec<String> {
    let parse = move || {
        let parsed = Parsed::new(&text);
        assert_eq!(parsed.tree.clone(), parsed.tree);
        parsed
            .diagnostics
            .into_iter()
            .map(|diagnostic| diagnostic.message)
            .collect()
    };
    std::thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(parse)
        .unwrap()
        .join()
        .unwrap()
}

#[track_caller]
fn assert_refused(text: String, limit: &str) {
    let messages = messages(text);
    assert!(
        matches!(&messages[..], [only] if only.contains(limit)),
        "{messages:?}"
    );
}

#[test]
fn file_size() {
    assert!(messages(" ".repeat(MAX_FILE_BYTES)).is_empty());
    assert_refused(" ".repeat(MAX_FILE_BYTES + 1), "size limit");
}

#[test]
fn nesting() {
    for (open, close) in [
        ("(", ")"),
        ("[", "]"),
        ("f(", ")"),
        ("a[", "]"),
        ("!", ""),
        ("if a {", "}"),
        ("if ", " {}"),
        ("for i in q {", "}"),
    ] {
        let text = |depth: usize| {
            format!(
                "update {{ {}a{} }}",
                open.repeat(depth - 1),
                close.repeat(depth - 1)
            )
        };
        assert!(messages(text(MAX_NESTING)).is_empty(), "{open}");
        assert_refused(text(MAX_NESTING + 1), "nesting limit");
        assert_refused(text(50_000), "nesting limit");
    }
    assert_refused(
        format!("emitter e {{ {}", "repeat 1 {".repeat(50_000)),
        "nesting limit",
    );
}

#[test]
fn chains() {
    for link in [" + a", ".x", "[0]", ".f()", " else if a {}"] {
        let text = |depth: usize| format!("const A = if a {{}}{}", link.repeat(depth - 2));
        assert!(messages(text(MAX_TREE_DEPTH)).is_empty(), "{link}");
        assert_refused(text(MAX_TREE_DEPTH + 1), "depth limit");
        assert_refused(text(50_000), "depth limit");
    }
}

#[test]
fn chains_add_up_through_brackets_and_blocks() {
    let chain = " + a".repeat(MAX_TREE_DEPTH * 2 / 3);
    assert_refused(format!("const A = f(a{chain}, 1){chain}"), "depth limit");
    assert_refused(
        format!("const A = if a {{ b = a{chain}; 1 }}{chain}"),
        "depth limit",
    );
    assert!(messages(format!("const A = f(a{chain}, a{chain})")).is_empty());
}

#[test]
fn number_of_errors() {
    for line in ["const = 1\n", "\0", "/**/", "const A = .5\n"] {
        assert_eq!(
            messages(line.repeat(MAX_DIAGNOSTICS)).len(),
            MAX_DIAGNOSTICS
        );
        let messages = messages(line.repeat(50_000));
        assert_eq!(messages.len(), MAX_DIAGNOSTICS + 1);
        assert!(messages[MAX_DIAGNOSTICS].contains("limit of 100 errors"));
    }
}

#[test]
fn long_tokens_and_lists_are_no_trouble() {
    for (start, unit, end) in [
        ("const A = ", "速", ""),
        ("use \"", "é\\\\", "\""),
        ("//", "é", ""),
        ("", "/// a\n", ""),
        ("update {", "a;", "}"),
        ("const A = [", "1,", "]"),
    ] {
        let body = unit.repeat((MAX_FILE_BYTES - 20) / unit.len());
        assert!(messages(format!("{start}{body}{end}")).is_empty(), "{unit}");
    }
}
