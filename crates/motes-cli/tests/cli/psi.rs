//! HGE files in every command, and `convert`.

use motes::psi::Psi;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TORCH, column, extent, is_lit};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../motes/tests/hge/fixtures");

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FIXTURES}/{name}")).unwrap()
}

/// One white particle a step, of size 1, that does not move.
fn plain() -> Psi {
    let mut psi = Psi::default();
    (psi.emission, psi.emission_time, psi.life) = (60, -1.0, [10.0; 2]);
    (psi.size_start, psi.size_end) = (1.0, 1.0);
    (psi.color_start, psi.color_end) = ([1.0; 4], [1.0; 4]);
    psi
}

#[test]
fn scripts_replay_the_original_engines_runs_before_and_after_converting() {
    let sandbox = Sandbox::empty();
    let path = |k: i32| json!({"step": k, "move": [400 + 3 * k, 280 + 7 * k % 40]}).to_string();
    sandbox.write("moving", Vec::from_iter((1..=240).map(path)).join("\n"));
    sandbox.write("stop", r#"{"step": 61, "do": "stop"}"#);
    sandbox.write("still", "");
    for name in ["exhaust", "torch", "vortex"] {
        sandbox.write("A.PSI", fixture(&format!("{name}.psi")));
        sandbox.ok("convert A.PSI -o a.motes --force");
        for script in ["still", "moving", "stop"] {
            let reference = fixture(&format!("{name}.{script}.json"));
            let reference: Value = serde_json::from_slice(&reference).unwrap();
            let run = |effect, steps| {
                sandbox.json(&format!(
                    "sim {effect} --steps {steps} --seed 12345 --at 400,300 --script {script} \
                     --attrs position --drawn"
                ))
            };
            let alive = run("A.PSI", 240)["emitters"]["particles"]["alive_per_step"].take();
            assert_eq!(alive, reference["alive"], "{name} {script}");

            let report = run("A.PSI", 30);
            assert_eq!(run("a.motes", 30), report, "{name} {script}");
            let positions = column(&report, "particles", "position");
            let positions = positions.as_array().unwrap();
            for axis in 0..2 {
                let sum: f64 = positions.iter().map(|it| it[axis].as_f64().unwrap()).sum();
                let mean = reference["snapshots"][1]["mean"][axis].as_f64().unwrap();
                assert!(
                    (sum / positions.len() as f64 - mean).abs() < 0.01,
                    "{name} {script}"
                );
            }
        }
    }
}

#[test]
fn a_per_step_file_gets_a_hint_and_an_option() {
    let sandbox = Sandbox::empty();
    let mut psi = plain();
    psi.speed = [0.5; 2];
    sandbox.write("old.psi", psi.to_bytes());
    for command in ["check", "sim --steps 1", "convert -o old.motes"] {
        let hint = sandbox.ok(&format!("{command} old.psi")).stderr;
        assert!(
            hint.contains("warning: old.psi") && hint.contains("--per-step-rate"),
            "{hint}"
        );
    }
    psi.speed = [25.0; 2];
    sandbox.write("new.psi", psi.to_bytes());
    let converted = sandbox.ok("sim old.psi --steps 9 --per-step-rate 50");
    assert_eq!(converted.stderr, "");
    assert_eq!(converted.stdout, sandbox.ok("sim new.psi --steps 9").stdout);
}

#[test]
fn the_cap_of_500_can_be_raised() {
    let sandbox = Sandbox::new();
    for (option, expected) in [("", 500), ("--capacity 700", 700)] {
        let report = sandbox.json(&format!(
            "sim torch.psi --steps 1 --set emission=60000 {option}"
        ));
        assert_eq!(report["emitters"]["particles"]["alive"], expected);
    }
}

#[test]
fn an_atlas_is_drawn_and_travels_with_the_converted_effect() {
    let sandbox = Sandbox::empty();
    sandbox.write("in/a.psi", plain().to_bytes());
    sandbox.write_image("art/my \"atlas\".png", [8, 8], [0, 255, 0]);
    sandbox.write("out/.keep", "");
    let (atlas, options) = (
        "--atlas 'art/my \"atlas\".png'",
        "--seconds 1/60 --size 64x64",
    );
    let picture = sandbox.picture(&format!("in/a.psi {atlas} {options}"));
    assert_eq!(picture.get_pixel(32, 32).0, [0, 255, 0, 255]);

    sandbox.ok(&format!("convert in/a.psi -o out/a.motes {atlas}"));
    std::fs::remove_dir_all(sandbox.path("art")).unwrap();
    assert_eq!(sandbox.picture(&format!("out/a.motes {options}")), picture);
}

#[test]
fn any_sprite_can_be_given() {
    let sandbox = Sandbox::empty();
    let mut psi = plain();
    psi.color_start[0] = -1.0;
    sandbox.write("a.psi", psi.to_bytes());
    sandbox.write_image("s.png", [40, 20], [255; 3]);
    for (options, size) in [("", [40, 20]), ("--sprite-rect 0,0,10,20", [10, 20])] {
        let picture = sandbox.picture(&format!(
            "a.psi --seconds 1/60 --size 64x64 --sprite s.png --sprite-tint 0,0,1 {options}"
        ));
        let [left, top, right, bottom] = extent(&picture, is_lit).unwrap();
        assert_eq!([right - left, bottom - top], size);
        assert_eq!(picture.get_pixel(32, 32).0, [0, 0, 255, 255]);
    }
    sandbox.ok("convert a.psi -o a.motes --sprite s.png --sprite-pivot -10,5 --sprite-blend alpha");
    let text = String::from_utf8(sandbox.read("a.motes")).unwrap();
    assert!(
        text.contains("pivot: vec2(-0.25, 0.25), blend: alpha"),
        "{text}"
    );
}

#[test]
fn convert_replaces_nothing_unless_forced() {
    let sandbox = Sandbox::new();
    sandbox.fails(
        "convert torch.psi -o dots.motes",
        1,
        &["dots.motes already exists", "--force"],
    );
    sandbox.write_image("art/atlas.png", [4, 4], [255; 3]);
    sandbox.write("atlas.png", "mine");
    let arguments = "convert torch.psi -o new.motes --atlas art/atlas.png";
    sandbox.fails(arguments, 1, &["atlas.png already exists"]);
    assert_eq!(sandbox.read("atlas.png"), b"mine");
    assert_eq!(sandbox.read("dots.motes"), crate::sandbox::DOTS.as_bytes());
    sandbox.ok(&format!("{arguments} --force"));
    assert_eq!(sandbox.read("atlas.png"), sandbox.read("art/atlas.png"));
}

#[test]
fn convert_refuses_what_it_cannot_read_or_write() {
    let sandbox = Sandbox::new();
    sandbox.fails("convert dots.motes -o a.motes", 2, &["dots.motes", ".psi"]);
    sandbox.fails("convert preset:snow -o a.motes", 2, &["motes new"]);
    sandbox.fails("convert torch.psi -o torch.psi --force", 2, &[".motes"]);
    sandbox.fails(
        "convert torch.psi -o none/a.motes",
        1,
        &["none/a.motes", "does not exist"],
    );
}

#[test]
fn every_command_refuses_bad_files_and_options() {
    let sandbox = Sandbox::new();
    sandbox.write("cut.psi", &TORCH[..100]);
    sandbox.write(
        "text.psi",
        "This is a letter, and no particle system.\n".repeat(9),
    );
    sandbox.write(
        "nan.psi",
        [&TORCH[..32], &f32::NAN.to_le_bytes(), &TORCH[36..]].concat(),
    );
    sandbox.write_image("s.png", [4, 4], [255; 3]);
    let cases: &[(&str, i32, &[&str])] = &[
        ("cut.psi", 1, &["cut.psi", "cut short", "100 bytes"]),
        ("text.psi", 1, &["text.psi", "not a .psi"]),
        ("nan.psi", 1, &["nan.psi", "`speed`", "NaN"]),
        ("torch.psi --atlas none.png", 1, &["texture none.png"]),
        (
            "torch.psi --sprite dots.motes",
            1,
            &["texture dots.motes", "not a PNG"],
        ),
        (
            "torch.psi --per-step-rate nan",
            2,
            &["--per-step-rate", "finite"],
        ),
        ("torch.psi --capacity 4000000000", 2, &["capacity", "2^31"]),
        (
            "torch.psi --sprite s.png --sprite-rect 0,0,0,4",
            2,
            &["rectangle"],
        ),
        (
            "torch.psi --sprite s.png --sprite-tint 0,nan,0",
            2,
            &["finite"],
        ),
        (
            "torch.psi --sprite s.png --atlas s.png",
            2,
            &["cannot be used with"],
        ),
    ];
    for command in [
        "check",
        "sim --steps 1",
        "bench",
        "render -o a.gif",
        "convert -o a.motes",
    ] {
        for (arguments, status, words) in cases {
            sandbox.fails(&format!("{command} {arguments}"), *status, words);
        }
    }
}
