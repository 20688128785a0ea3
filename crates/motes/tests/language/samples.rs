//! The sample effects of the language's design.

use crate::run::Files;
use crate::tables::diagnostics;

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
fn each_compiles_with_no_message() {
    for sample in SAMPLES {
        assert_eq!(diagnostics(sample, &Files(&[])), []);
    }
}
