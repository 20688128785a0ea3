//! Each preset against its picture in `tests/golden`.
//!
//! `MOTES_WRITE_GOLDEN=1 cargo test -p motes-cli --test cli golden` writes the pictures again.

use std::path::Path;
use std::{env, fs};

use image::RgbaImage;
use motes::Preset;

use crate::sandbox::Sandbox;

/// Each preset, and the seconds after which it shows the most of what it does.
const MOMENTS: [(&str, f32); 32] = [
    ("balls", 2.0),
    ("beam", 0.1),
    ("boids", 0.1),
    ("chimney", 0.1),
    ("cinders", 0.1),
    ("cloud", 0.1),
    ("color_copy", 0.1),
    ("confetti", 1.6),
    ("dam_break", 1.6),
    ("dissolve", 1.05),
    ("dust", 0.3),
    ("explosion", 0.55),
    ("fireworks", 0.5),
    ("flag", 0.1),
    ("flame", 0.1),
    ("fountain", 2.0),
    ("galaxy", 0.1),
    ("heat_haze", 0.1),
    ("lightning", 0.1),
    ("magic", 0.1),
    ("muzzle_flash", 0.05),
    ("pickup", 0.25),
    ("plexus", 0.1),
    ("portal", 0.1),
    ("rain", 0.1),
    ("shockwave", 0.3),
    ("smoke", 0.1),
    ("snow", 2.0),
    ("sparks", 0.1),
    ("sword_trail", 1.63),
    ("waterfall", 0.1),
    ("wildfire", 6.0),
];

/// In levels of 255. The simulation is exact everywhere, but the last bit of a system's `tan` or `pow`
/// can tip the rounding of a pixel.
const TOLERANCE: u8 = 1;

/// What is wrong with `picture`, if anything is.
fn fault(picture: &RgbaImage, golden: &Path) -> Option<String> {
    let golden = match image::open(golden) {
        Ok(golden) => golden.into_rgba8(),
        Err(error) => return Some(format!("cannot read {}: {error}", golden.display())),
    };
    if golden.dimensions() != picture.dimensions() {
        return Some("the size differs".into());
    }
    let differences = picture.iter().zip(&*golden).map(|(a, b)| a.abs_diff(*b));
    let worst = differences.max().filter(|&worst| worst > TOLERANCE)?;
    Some(format!("a pixel is off by {worst} of 255"))
}

#[test]
fn each_preset_looks_as_it_did() {
    let names = Preset::all().iter().map(Preset::name);
    assert_eq!(Vec::from_iter(names), MOMENTS.map(|(name, _)| name));

    let goldens = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden");
    let rejects = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let sandbox = Sandbox::empty();
    let mut failures = String::new();
    for (name, seconds) in MOMENTS {
        let picture = sandbox.picture(&format!("preset:{name} --seconds {seconds} --size 96x54"));
        let file = format!("{name}.png");
        let Some(fault) = fault(&picture, &goldens.join(&file)) else {
            continue;
        };
        let rendered = sandbox.path("picture.png");
        if env::var_os("MOTES_WRITE_GOLDEN").is_some_and(|value| value == "1") {
            fs::copy(rendered, goldens.join(file)).unwrap();
        } else {
            let reject = rejects.join(file);
            fs::copy(rendered, &reject).unwrap();
            failures += &format!("{name}: {fault}; see {}\n", reject.display());
        }
    }
    assert!(
        failures.is_empty(),
        "{failures}If these are right, run again with MOTES_WRITE_GOLDEN=1."
    );
}
