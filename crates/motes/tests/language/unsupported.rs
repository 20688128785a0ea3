//! The parts of the language that are parsed, and cannot run yet.

use crate::run::Files;
use crate::tables::{ITEMS, MEMBERS, UPDATE, assert_errors, diagnostics};

macro_rules! samples {
    ($($name:literal),*) => {
        [$(include_str!(concat!("../../../motes-syntax/tests/syntax/samples/", $name, ".motes"))),*]
    };
}

pub const SAMPLES: [&str; 7] = samples!(
    "fountain",
    "fireworks",
    "snow",
    "boids",
    "cloud",
    "color_copy",
    "impacts"
);

#[test]
fn a_sample_gets_one_error_for_each_missing_part_and_nothing_else() {
    let expected: [&[&str]; 7] = [
        &[],
        &[],
        &[],
        &["grids are"],
        &[],
        &["grids are", "stages are", "stages are"],
        &[],
    ];
    for (sample, expected) in SAMPLES.into_iter().zip(expected) {
        let found = diagnostics(sample, &Files(&[]));
        let found: Vec<_> = found
            .iter()
            .map(|found| found.message().trim_end_matches(" not supported yet"))
            .collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn each_part_is_refused_plainly() {
    let refused = |frame, cases: &[&str]| {
        let cases: Vec<_> = cases
            .iter()
            .map(|&case| (case, "not supported yet"))
            .collect();
        assert_errors(frame, &cases);
    };
    refused(
        ITEMS,
        &["fn f(g: §grid) { for other in g.within(position, 1) { size += other.size } }"],
    );
    refused(
        MEMBERS,
        &[
            "§stage s { signal done }; spawn burst(1) on p.done",
            "§repeat 2 { stage s {} }",
        ],
    );
    refused(
        UPDATE,
        &[
            "size = §p.count",
            "size = §p[0].size",
            "for other in §p { size += other.size }",
        ],
    );
}
