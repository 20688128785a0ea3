//! `motes bake`. `scripts/check-exports` has other tools read its caches.

use image::{GenericImageView, RgbaImage};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, extent};

/// A square of 2 units that moves 10 units a second. A pixel is a tenth of a unit at 100 × 100.
fn square(settings: &str, block: &str) -> String {
    format!(
        "view {{ ortho: 10, target: vec3(0), bloom: 0 }}
        emitter dot {{
            spawn burst(1) {{ position.x = -3; velocity.x = 10 }}
            draw sprite(texture: square, {settings}) {{ size = 2; {block} }}
        }}"
    )
}

/// Bakes `a.png`, and gives its description and its frames.
fn bake(sandbox: &Sandbox, arguments: &str) -> (Value, Vec<RgbaImage>) {
    sandbox.ok(&format!("bake {arguments} -o a.png"));
    let description: Value = serde_json::from_slice(&sandbox.read("a.json")).unwrap();
    let sheet = sandbox.image("a.png");
    let frames = description["animations"]["a"].as_array().unwrap().iter();
    let frames = Vec::from_iter(frames.map(|name| {
        let frame = &description["frames"][name.as_str().unwrap()]["frame"];
        let [x, y, w, h] = ["x", "y", "w", "h"].map(|key| frame[key].as_u64().unwrap() as u32);
        sheet.view(x, y, w, h).to_image()
    }));
    (description, frames)
}

const SHOT: &str = "--size 100x100 --fps 10 --seconds 0.5";

#[test]
fn frames_are_those_of_a_render_cropped_alike_and_padded() {
    let sandbox = Sandbox::empty();
    sandbox.write("dot.motes", square("", "color = #ff8000"));
    let (description, frames) = bake(
        &sandbox,
        &format!("dot.motes {SHOT} --padding 3 --columns 2"),
    );
    sandbox.ok(&format!("render dot.motes {SHOT} --transparent -o f%d.png"));

    let crop = &description["frames"]["a_0000"]["spriteSourceSize"];
    let [x, y, w, h] = ["x", "y", "w", "h"].map(|key| crop[key].as_u64().unwrap() as u32);
    assert!((60..=62).contains(&w) && (20..=22).contains(&h), "{crop}");
    assert_eq!(description["meta"]["motes"]["frames"], json!([2, 3]));
    assert_eq!(
        sandbox.image("a.png").dimensions(),
        (2 * (w + 6), 3 * (h + 6))
    );
    assert_eq!(frames.len(), 5);
    for (index, frame) in frames.iter().enumerate() {
        let whole = sandbox.image(&format!("f{index}.png"));
        for (left, top, pixel) in frame.enumerate_pixels() {
            let wanted = whole[(x + left, y + top)];
            assert!(*pixel == wanted || (pixel[3], wanted[3]) == (0, 0));
        }
    }
    // The clear pixel beside an edge has that edge's colour.
    let [_, _, right, _] = extent(&frames[0], |pixel| pixel[3] > 0).unwrap();
    assert_eq!(frames[0][(right, h / 2)].0, [255, 128, 0, 0]);
}

#[test]
fn added_light_has_the_least_alpha_or_with_premultiplied_none() {
    let sandbox = Sandbox::empty();
    sandbox.write("dot.motes", square("blend: add", "color = #804000"));
    let middle = |options: &str| {
        let (_, frames) = bake(&sandbox, &format!("dot.motes {SHOT} {options}"));
        frames[2][(frames[2].width() / 2, frames[2].height() / 2)].0
    };
    // The light of the byte 64, over that of 128, is the light of 134.
    assert_eq!(middle(""), [255, 134, 0, 128]);
    assert_eq!(middle("--premultiplied"), [128, 67, 0, 0]);
}

#[test]
fn a_loops_seam_is_no_greater_than_its_other_steps() {
    let sandbox = Sandbox::empty();
    let seam_over_greatest_step = |options: &str| {
        let (_, frames) = bake(
            &sandbox,
            &format!("preset:smoke --size 48x48 --fps 15 {options}"),
        );
        let step = |a: &RgbaImage, b: &RgbaImage| -> f64 {
            let alphas = a.pixels().zip(b.pixels()).map(|(a, b)| a[3].abs_diff(b[3]));
            alphas.map(f64::from).sum()
        };
        let steps = frames.windows(2).map(|pair| step(&pair[0], &pair[1]));
        assert_eq!(frames.len(), 30);
        step(&frames[29], &frames[0]) / steps.fold(0.0, f64::max)
    };
    assert!(seam_over_greatest_step("--seconds 6 --frames 60..") > 2.0);
    assert!(seam_over_greatest_step("--loop") < 1.1);
}

#[test]
fn a_sheet_plays_back_as_frames_where_the_effect_was() {
    let sandbox = Sandbox::empty();
    sandbox.write("dot.motes", square("", "position.y += 2"));
    let (description, _) = bake(&sandbox, &format!("dot.motes {SHOT}"));
    let facts = &description["meta"]["motes"];
    let pair = |key: &str| format!("vec2({}, {})", facts[key][0], facts[key][1]);
    let (frames, pivot, size) = (pair("frames"), pair("pivot"), &facts["size"]);
    let player = format!(
        "view {{ ortho: 10, target: vec3(0), bloom: 0 }}
        emitter sheet {{
            spawn burst(1) {{}}
            draw sprite(texture: \"a.png\", frames: {frames}, pivot: {pivot}) {{ size = {size}; frame = 4 }}
        }}"
    );
    sandbox.write("player.motes", player);
    let [first, again] = ["dot.motes", "player.motes"].map(|effect| {
        let picture = sandbox.picture(&format!("{effect} {SHOT}"));
        extent(&picture, |[red, ..]| red > 200).unwrap()
    });
    assert_eq!(first, again);
}

#[test]
fn a_cache_holds_the_chosen_frames_and_emitters() {
    let sandbox = Sandbox::empty();
    let effect = "emitter hidden { spawn burst(2) {} }
        emitter shown { spawn burst(3) {}; draw sprite() {} }";
    sandbox.write("two.motes", effect);
    let header = |name: &str| String::from_utf8_lossy(&sandbox.read(name)).into_owned();
    sandbox.ok("bake two.motes -o f%02d.ply --seconds 1 --fps 4 --frames 1..3");
    assert_eq!(sandbox.names(), ["f01.ply", "f02.ply", "two.motes"]);
    assert!(header("f01.ply").contains("comment emitter 0 shown\nelement vertex 3\n"));
    sandbox.ok("bake two.motes -o a.usda --seconds 1 --fps 4 --emitters hidden");
    assert!(header("a.usda").contains("3: [0, 1],") && !header("a.usda").contains("shown"));
}

#[test]
fn what_cannot_be_baked_is_refused_and_leaves_nothing() {
    let sandbox = Sandbox::new();
    for (arguments, status, words) in [
        ("-o a.gif", 2, ".png, .ply or .usda"),
        ("-o a%04d.png", 2, "one file"),
        ("-o a.ply --loop", 2, "--loop applies only"),
        ("-o a.png --emitters dot", 2, "--emitters applies only"),
        ("-o a.usda --emitters dit", 2, "`dit`"),
        ("-o a.png --size 8000x8000 --seconds 1", 2, "limit"),
        ("-o a%d.usda", 2, "takes no number"),
        ("-o a.png --padding 256 --columns 20", 2, "limit for a side"),
        ("-o no/a.usda", 1, "no/a.usda"),
    ] {
        sandbox.fails(&format!("bake dots.motes {arguments}"), status, &[words]);
    }
}

#[test]
fn a_view_that_cuts_the_effect_off_is_widened_or_warned_of() {
    let sandbox = Sandbox::empty();
    sandbox.write("dot.motes", square("", "size = 8"));
    let (description, _) = bake(&sandbox, &format!("dot.motes {SHOT}"));
    assert_eq!(description["frames"]["a_0000"]["spriteSourceSize"]["h"], 64);
    let outcome = sandbox.ok(&format!("bake dot.motes {SHOT} --zoom 10 -o a.png"));
    assert!(outcome.stderr.contains("cut off"), "{}", outcome.stderr);
}

#[test]
fn a_description_replaces_only_another() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", "{}");
    sandbox.fails("bake dots.motes -o a.png", 2, &["a.json", "exists"]);
}

#[test]
fn what_is_carried_or_placed_has_the_velocity_that_it_is_seen_to() {
    let sandbox = Sandbox::empty();
    for motion in [
        "update { position.x = 8 * age }; draw sprite() {}",
        "draw sprite() { position.x += 8 * age }",
    ] {
        sandbox.write(
            "a.motes",
            format!("emitter a {{ spawn burst(1) {{}}; {motion} }}"),
        );
        sandbox.ok("bake a.motes -o a.usda --fps 16 --seconds 1 --frames 2..3");
        let text = String::from_utf8(sandbox.read("a.usda")).unwrap();
        assert!(text.contains("2: [(8.0, 0.0, 0.0)]"), "{text}");
    }
}

#[test]
fn what_a_bake_leaves_out_is_warned_of() {
    let sandbox = Sandbox::empty();
    for (emitter, output, words) in [
        (
            "spawn burst(2) {}; draw sprite(copies: 3) {}",
            "a.ply",
            "2 of the 6",
        ),
        ("spawn burst(0) {}", "a.usda", "no particle"),
        (
            "spawn burst(1) {}; draw sprite(blend: factors(destination_color, one)) {}",
            "a.png",
            "is clear",
        ),
        (
            "spawn burst(1) { lifetime = 1 }; draw sprite() {}",
            "a.png --loop",
            "--warmup",
        ),
    ] {
        sandbox.write("a.motes", format!("emitter a {{ {emitter} }}"));
        let outcome = sandbox.ok(&format!("bake a.motes --seconds 0.1 -o {output}"));
        assert!(
            outcome.stderr.contains(words),
            "{emitter}: {}",
            outcome.stderr
        );
    }
}
