//! The camera and the length that `render` chooses.

use image::RgbaImage;

use crate::sandbox::{Sandbox, extent, is_lit};

fn picture(effect: &str, options: &str) -> RgbaImage {
    let sandbox = Sandbox::empty();
    sandbox.write("e.motes", effect);
    sandbox.picture(&format!("e.motes --fps 10 {options}"))
}

/// A white square of this size at this place.
fn square(items: &str, position: &str, size: u32) -> String {
    format!(
        "{items}
         emitter e {{
             spawn burst(1) {{ position = vec3({position}) }}
             draw sprite(texture: square) {{ size = {size} }}
         }}"
    )
}

#[test]
fn a_stated_view_is_kept_at_any_aspect() {
    let cases = [
        ("view { target: vec3(0), ortho: 10 }", [75, 10, 85, 20]),
        (
            "view { eye: vec3(0, 0, 5), target: vec3(0), fov: 90deg }",
            [75, 10, 85, 20],
        ),
        (
            "view { eye: vec3(0, 0, -5), target: vec3(0), ortho: 10 }",
            [35, 10, 45, 20],
        ),
        (
            "view { target: vec3(0), ortho: 10 }\neffect { y_down: true }",
            [75, 30, 85, 40],
        ),
        ("view { ortho: 10 }", [55, 20, 65, 30]),
    ];
    for (items, expected) in cases {
        let picture = picture(&square(items, "4, 2, 0", 2), "--size 120x50");
        assert_eq!(extent(&picture, is_lit), Some(expected), "{items}");
    }
}

#[test]
fn what_a_view_leaves_out_is_framed() {
    let views = [
        "",
        "eye: vec3(100, 50, 12)",
        "target: vec3(101, 51, 0)",
        "fov: 10deg",
        "fov: 90deg",
    ];
    for view in views {
        let effect = format!(
            "view {{ {view} }}
             emitter e {{
                 spawn burst(300) {{ position = vec3(100, 50, 0) + on_sphere(3) }}
                 draw sprite(texture: square) {{ size = 0.3 }}
             }}"
        );
        let lit = extent(&picture(&effect, "--size 160x90"), is_lit);
        let [left, top, right, bottom] = lit.expect(view);
        assert!(
            left > 0 && top > 0 && right < 160 && bottom < 90,
            "{view}: {lit:?}"
        );
        assert!(bottom - top > 45, "{view}: {lit:?}");
    }
}

#[test]
fn an_effect_in_pixels_is_enlarged_by_a_whole_factor_unless_zoomed() {
    let effect = square("effect { y_down: true }", "400, 300, 0", 100);
    let cases = [
        ("--size 640x360", 300),
        ("--size 250x361", 200),
        ("--size 640x360 --zoom 1", 100),
    ];
    for (options, side) in cases {
        let [left, top, right, bottom] = extent(&picture(&effect, options), is_lit).unwrap();
        assert_eq!([right - left, bottom - top], [side; 2], "{options}");
    }
}

#[test]
fn the_effect_knows_the_camera() {
    // The mover leaves the view, and its death lights the middle.
    let effect = "view { target: vec3(0), ortho: 4 }
        emitter mover {
            spawn burst(1) { velocity = vec3(3, 0, 0) }
            update { kill_out_of_view() }
        }
        emitter witness {
            spawn burst(1) on mover.death { position = vec3(0) }
            draw sprite(texture: square) {}
        }";
    let lit = |options| extent(&picture(effect, options), is_lit).is_some();
    assert!(lit("--seconds 1 --size 16x16"));
    assert!(!lit("--seconds 1 --size 32x16"));
}

#[test]
fn the_length_is_the_option_the_view_the_effects_life_or_four_seconds() {
    let sandbox = Sandbox::empty();
    let cases = [
        ("view { seconds: 6 }", 0.95, "--seconds 2", 20),
        ("view { seconds: 6 }", 0.95, "", 60),
        ("", 0.95, "", 10),
        ("", 99.0, "", 40),
        ("", 0.95, "--seconds 0.001", 1),
        ("", 0.95, "--frames 0..50", 50),
    ];
    for (view, life, option, frames) in cases {
        let emitter =
            format!("emitter e {{ spawn burst(1) {{ lifetime = {life} }}; draw sprite() {{}} }}");
        sandbox.write("e.motes", format!("{view}\n{emitter}"));
        sandbox.ok(&format!(
            "render e.motes -o a.apng --fps 10 --size 8x8 {option}"
        ));
        let apng = sandbox.read("a.apng");
        let found = apng.windows(4).filter(|chunk| chunk == b"fcTL").count();
        assert_eq!(found, frames, "{view} {life} {option}");
    }
}

#[test]
fn a_picture_of_a_short_effect_shows_it_alive() {
    let effect = "emitter e { delay: 1; spawn burst(1) { lifetime = 0.5 }; draw sprite() {} }";
    assert!(extent(&picture(effect, "--size 16x16"), is_lit).is_some());
    assert!(extent(&picture(effect, "--size 16x16 --seconds 4"), is_lit).is_none());
}
