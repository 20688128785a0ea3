//! Formats, frames and colours.

use std::io::Cursor;

use image::AnimationDecoder;
use image::codecs::png::PngDecoder;

use crate::sandbox::{Sandbox, extent, is_lit};

const SMALL: &str = "preset:fountain --set flow=600 --size 64x36 --seconds 0.2";

/// A square that covers the middle of the view.
fn square(items: &str, settings: &str, block: &str) -> String {
    format!(
        "{items}
         emitter e {{ spawn burst(1) {{}}; draw sprite({settings}) {{ {block} }} }}"
    )
}

#[test]
fn a_preset_becomes_a_gif_in_an_empty_folder() {
    let sandbox = Sandbox::empty();
    let outcome = sandbox.ok("render preset:fireworks -o out.gif --seconds 0.8");
    assert_eq!(outcome.stdout, "wrote out.gif: 40 frames of 640x360\n");
    assert_eq!(outcome.stderr, "", "progress is for terminals");
    assert_eq!(sandbox.names(), ["out.gif"]);
    assert!(
        sandbox
            .read("out.gif")
            .starts_with(b"GIF89a\x80\x02\x68\x01")
    );
}

#[test]
fn a_picture_a_sequence_and_an_animation_hold_the_same_frames() {
    let sandbox = Sandbox::empty();
    for output in ["f%04d.png", "last.PNG", "all.apng"] {
        sandbox.ok(&format!("render {SMALL} -o {output}"));
    }
    assert_eq!(sandbox.names().len(), 12 + 2);
    assert_eq!(sandbox.read("last.PNG"), sandbox.read("f0011.png"));
    assert_ne!(sandbox.read("f0010.png"), sandbox.read("f0011.png"));
    let decoder = PngDecoder::new(Cursor::new(sandbox.read("all.apng"))).unwrap();
    let frames = decoder
        .apng()
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert_eq!(frames.len(), 12);
    for (number, frame) in frames.iter().enumerate() {
        assert_eq!(*frame.buffer(), sandbox.image(&format!("f{number:04}.png")));
    }
}

#[test]
fn a_range_of_frames_has_the_bytes_of_the_whole_run() {
    // The torch is framed and timed automatically, and the fountain by its view.
    for effect in [SMALL, "torch.psi --size 48x48 --fps 3"] {
        for format in ["png", "exr"] {
            let (whole, part) = (Sandbox::new(), Sandbox::new());
            let render = format!("render {effect} -o f%02d.{format}");
            whole.ok(&render);
            part.ok(&format!("{render} --frames 4..6 --threads 7"));
            part.ok(&format!("{render} --frames ..1 --threads 1 --simd off"));
            part.ok(&format!("{render} --frames 11.."));
            let names = [0, 4, 5, 11].map(|number| format!("f{number:02}.{format}"));
            assert_eq!(part.names()[1..5], names);
            assert_eq!(part.names().len(), 6);
            for name in &names {
                assert!(part.read(name) == whole.read(name), "{effect} {name}");
            }
            part.ok(&format!("render {effect} -o one.{format} --frames 2..6"));
            assert!(part.read(&format!("one.{format}")) == whole.read(&names[2]));
        }
    }
}

#[test]
fn the_background_comes_from_the_view_or_the_options_in_either_space() {
    let sandbox = Sandbox::empty();
    for space in ["linear", "srgb"] {
        let items = format!(
            "effect {{ blend_space: {space} }}\nview {{ ortho: 4, background: #204080, seconds: 0.1 }}"
        );
        sandbox.write(
            "e.motes",
            square(&items, "texture: square", "color = #c08040"),
        );
        let cases = [
            ("", [0x20, 0x40, 0x80, 255]),
            ("--background '#806010'", [0x80, 0x60, 0x10, 255]),
            ("--transparent", [0; 4]),
        ];
        for (option, corner) in cases {
            let picture = sandbox.picture(&format!("e.motes --size 32x32 {option}"));
            assert_eq!(picture.get_pixel(0, 0).0, corner, "{space} {option}");
            assert_eq!(picture.get_pixel(16, 16).0, [0xc0, 0x80, 0x40, 255]);
        }
    }
}

#[test]
fn only_linear_effects_bloom() {
    let sandbox = Sandbox::empty();
    for (space, bloom, glows) in [
        ("linear", 1, true),
        ("linear", 0, false),
        ("srgb", 1, false),
    ] {
        let items =
            format!("effect {{ blend_space: {space} }}\nview {{ ortho: 4, bloom: {bloom} }}");
        sandbox.write(
            "e.motes",
            square(&items, "texture: square, blend: add", "brightness = 9"),
        );
        let picture = sandbox.picture("e.motes --size 64x64 --seconds 0.1");
        assert_eq!(picture.get_pixel(20, 32)[0] > 0, glows, "{space} {bloom}");
    }
}

#[test]
fn textures_of_each_format_are_drawn_with_their_aspect() {
    let sandbox = Sandbox::empty();
    for name in ["t.png", "t.JPG", "t.tga", "t.bmp"] {
        sandbox.write_image(&format!("fx/{name}"), [16, 8], [200; 3]);
        let settings = format!("texture: \"{name}\"");
        sandbox.write("fx/e.motes", square("view { ortho: 2 }", &settings, ""));
        let picture = sandbox.picture("fx/e.motes --size 32x32 --seconds 0.1");
        assert_eq!(picture.get_pixel(16, 16).0, [200, 200, 200, 255], "{name}");
        assert_eq!(extent(&picture, is_lit), Some([8, 12, 24, 20]), "{name}");
    }
    sandbox.write("fx/e.motes", square("", "texture: \"t.png\"", ""));
    sandbox.fails(
        "render fx/e.motes -o fx/../fx/t.png",
        1,
        &["the effect's textures"],
    );
}

#[test]
fn an_empty_output_gets_a_warning() {
    let outcome = Sandbox::new().ok("render dots.motes -o a.png --set flow=0 --size 8x8");
    assert!(
        outcome.stderr.contains("no particle is drawn"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn an_unwritable_output_is_found_before_simulating() {
    let sandbox = Sandbox::new();
    sandbox.write("folder.png/inside", "");
    // This would run for days.
    let render = "render dots.motes --seconds 16000 --set flow=1e6";
    let cases = [
        ("none/a.png", 1, "folder does not exist"),
        ("none/%04d.exr", 1, "folder does not exist"),
        ("none/a.gif", 1, "folder does not exist"),
        ("folder.png", 1, "it is a folder"),
        ("a.jpg", 2, ".png, .exr, .gif, .apng, .mp4 or .webm"),
        ("a.mp4", 2, "cannot be transparent"),
    ];
    for (output, status, cause) in cases {
        sandbox.fails(
            &format!("{render} --transparent -o {output}"),
            status,
            &[output, cause],
        );
    }
    let mut command = sandbox.command(&format!("{render} -o a.mp4"));
    let output = command.env("PATH", sandbox.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("needs ffmpeg"));
}

#[test]
fn what_needs_a_gpu_says_when_there_is_none_and_what_to_use() {
    let sandbox = Sandbox::empty();
    for (arguments, advice) in [
        (
            format!("render {SMALL} --renderer wgpu -o out.png"),
            "--renderer software",
        ),
        (
            format!("render {SMALL} --backend gpu -o out.png"),
            "--backend cpu",
        ),
        (
            "sim preset:snow --steps 1 --backend gpu".into(),
            "--backend cpu",
        ),
        ("bench preset:snow --backend gpu".into(), "--backend cpu"),
    ] {
        // That back end is not built in, so wgpu has none to try.
        let output = sandbox
            .command(&arguments)
            .env("WGPU_BACKEND", "noop")
            .output()
            .unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(
            message.contains("there is no usable GPU") && message.contains(advice),
            "{message}"
        );
        assert!(sandbox.names().is_empty());
    }
}
