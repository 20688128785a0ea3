//! Diagnostics as text, and suggestions.

use motes_syntax::{Diagnostic, Sources, Span, Style, did_you_mean};

use crate::Parsed;

const EVERY_PART: &str = "\
warning: unknown name
 --> main.motes:3:11
  |
1 | const é = 1
  |       - near
2 |
3 | const é = sise
  |           ^^^^ here
  |
 ::: other.motes:1:7
  |
1 | const size = 2
  |       ---- far
  |
  = note: a fact
  = help: advice
help: did you mean `size`?
  |
3 - const é = sise
3 + const é = size
  |";

#[test]
fn every_part_is_shown() {
    let mut sources = Sources::new();
    let main = sources.add("main.motes", "\u{feff}const é = 1\r\n\rconst é = sise\r\n");
    let other = sources.add("other.motes", "const size = 2");
    let sise = Span::new(main, 29..33);
    let diagnostic = Diagnostic::warning("unknown name", sise)
        .label("here")
        .secondary(Span::new(main, 9..11), "near")
        .secondary(Span::new(other, 6..10), "far")
        .note("a fact")
        .help("advice")
        .suggest("sise", sise, ["mass", "size"]);
    let plain = diagnostic.render(&sources, Style::Plain);
    assert_eq!(plain, EVERY_PART, "\n{plain}\n");
    assert!(diagnostic.render(&sources, Style::Ansi).contains("\x1b["));
}

#[test]
fn a_long_line_is_cut_and_keeps_its_column() {
    let list = "é, ".repeat(50_000);
    let report = Parsed::new(&format!("const A = [{list}.5, {list}]")).report();
    assert!(
        report.contains("test.motes:1:150012") && report.contains("é, 0.5, é"),
        "{report}"
    );
    assert!(report.len() < 1000, "{report}");
    assert!(Parsed::new(&"é".repeat(100_000)).report().len() < 1000);
}

#[test]
fn suggestions_are_close_and_stable() {
    assert_eq!(did_you_mean("colour", ["cool", "color"]), Some("color"));
    assert_eq!(did_you_mean("szie", ["size"]), Some("size"));
    assert_eq!(did_you_mean("tau", ["tan", "TAU"]), Some("TAU"));
    assert_eq!(did_you_mean("mix", ["min", "max", "mix"]), Some("max"));
    assert_eq!(did_you_mean("x", ["y"]), None);
    assert_eq!(did_you_mean("speed", ["size", "spawn"]), None);
}
