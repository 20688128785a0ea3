//! Broken text never panics, in the parser or in the renderer.

use crate::{Parsed, SAMPLES};

fn check(text: &str) {
    let parsed = Parsed::new(text);
    for diagnostic in &parsed.diagnostics {
        assert!(text.get(diagnostic.span.range()).is_some(), "{text}");
    }
    assert!(
        !parsed
            .report()
            .contains(|c: char| c.is_control() && c != '\n'),
        "{text:?}"
    );
    assert!(
        !parsed.outline().contains("ERROR") || !parsed.diagnostics.is_empty(),
        "{text}"
    );
}

#[test]
fn every_prefix_of_the_samples() {
    for sample in SAMPLES {
        sample
            .char_indices()
            .for_each(|(end, _)| check(&sample[..end]));
    }
}

#[test]
fn random_mutations_of_the_samples() {
    let pieces: Vec<&str> = "{ } ( ) [ ] , ; : . .. = - * < ! # \" ' \\ / // /// /* \n \r \t \0 \x1b \u{9b} \u{feff} \
        \u{2028} \u{202e} \u{301} é 速 🎆 “ ” （ ｛ ａ ° 0x 1e if else for let emitter fn repeat private not"
        .split(' ')
        .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..4000 {
        let mut text = rng.choice(SAMPLES).unwrap().to_owned();
        if rng.u8(..8) == 0 {
            text = text[text.find("emitter").unwrap()..].replace('\n', ";");
        }
        for _ in 0..rng.usize(1..12) {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + rng.usize(..6));
            text.replace_range(start..end, rng.choice(&pieces).unwrap());
        }
        check(&text);
    }
}
