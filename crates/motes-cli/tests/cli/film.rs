//! Motion blur, supersampling and `--resume`.

use image::RgbaImage;

use crate::sandbox::{Sandbox, extent};

/// A pixel is a tenth of a unit at 100 × 100.
const VIEW: &str = "view { ortho: 10, target: vec3(0), bloom: 0 }";

/// All the red light in a picture, in white pixels.
fn light(picture: &RgbaImage) -> f32 {
    let decode = |byte: u8| motes_render::shared::srgb::decode(f32::from(byte) / 255.0);
    picture.pixels().map(|pixel| decode(pixel[0])).sum()
}

#[test]
fn blur_spreads_the_same_light_back_along_the_way() {
    let sandbox = Sandbox::empty();
    let emitter = "emitter dot {
        spawn burst(1) { position.x = -8; velocity.x = 40 }
        draw sprite(texture: square) { size = 1 }
    }";
    sandbox.write("dot.motes", format!("{VIEW}\n{emitter}"));
    let shot = |share: f32| {
        let options = format!("--size 100x100 --fps 10 --seconds 0.3 --motion-blur {share}");
        let picture = sandbox.picture(&format!("dot.motes {options}"));
        (
            extent(&picture, |[red, ..]| red > 0).unwrap(),
            light(&picture),
        )
    };
    let (sharp, sharp_light) = shot(0.0);
    // A step is 40 pixels.
    for (share, length) in [(0.5, 20), (1.0, 40)] {
        let (blurred, light) = shot(share);
        assert!((sharp[0] - blurred[0]).abs_diff(length) <= 2, "{blurred:?}");
        assert!(blurred[2].abs_diff(sharp[2]) <= 2 && blurred[1] == sharp[1]);
        assert!((light / sharp_light - 1.0).abs() < 0.02, "{light}");
    }
}

#[test]
fn supersampling_softens_an_edge_and_keeps_sizes() {
    let sandbox = Sandbox::empty();
    for drawing in [
        "sprite(texture: square, filter: nearest) { size = 3; rotation = 0.3 }",
        "point(texture: square, filter: nearest) { size = 30; rotation = 0.3 }",
    ] {
        let emitter = format!("emitter dot {{ spawn burst(1) {{}}; draw {drawing} }}");
        sandbox.write("dot.motes", format!("{VIEW}\n{emitter}"));
        let [plain, fine] = [1, 4].map(|factor| {
            sandbox.picture(&format!("dot.motes --size 100x100 --supersample {factor}"))
        });
        let grey = |picture: &RgbaImage| {
            picture
                .pixels()
                .filter(|it| (1..255).contains(&it[0]))
                .count()
        };
        assert!(grey(&plain) == 0 && grey(&fine) > 80, "{drawing}");
        assert!((light(&fine) / 900.0 - 1.0).abs() < 0.02, "{drawing}");
    }
    sandbox.fails(
        "render dot.motes -o a.png --supersample 8",
        2,
        &["10240", "8192"],
    );
}

#[test]
fn any_width_can_be_supersampled() {
    let sandbox = Sandbox::new();
    for width in [1, 15, 16, 17, 32] {
        let options = format!("--size {width}x20 --seconds 0.1 --supersample 2");
        assert_eq!(
            sandbox.picture(&format!("dots.motes {options}")).width(),
            width
        );
    }
}

#[test]
fn resume_draws_only_the_frames_that_are_missing() {
    let sandbox = Sandbox::empty();
    let shot = "render preset:sparks --size 48x27 --fps 10 --seconds 0.4 --motion-blur 1";
    sandbox.ok(&format!("{shot} -o whole%d.exr"));
    sandbox.write("part1.exr", sandbox.read("whole3.exr"));
    let outcome = sandbox.ok(&format!("{shot} -o part%d.exr --resume"));
    assert!(
        outcome
            .stdout
            .contains("3 frames of 48x27; 1 there already")
    );
    assert!(sandbox.read("part1.exr") == sandbox.read("whole3.exr"));
    for frame in [0, 2, 3] {
        let [whole, part] = ["whole", "part"].map(|it| sandbox.read(&format!("{it}{frame}.exr")));
        assert!(whole == part, "frame {frame}");
    }
    sandbox.fails(&format!("{shot} -o a.gif --resume"), 2, &["%04d"]);
}
