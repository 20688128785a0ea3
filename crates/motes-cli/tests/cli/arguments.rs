//! The options that commands share.

use serde_json::json;

use crate::sandbox::{Sandbox, column};

const RUNNERS: [&str; 3] = ["sim --steps 1", "bench", "render -o out.gif"];

#[test]
fn help_version_and_completions() {
    let sandbox = Sandbox::empty();
    let version = format!("motes {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(sandbox.ok("--version").stdout, version);
    let (help, completions) = (sandbox.ok("--help"), sandbox.ok("completions bash"));
    for command in ["render", "sim", "check", "convert", "new", "bench"] {
        assert!(help.stdout.contains(command) && completions.stdout.contains(command));
        let usage = format!("motes {command}");
        assert!(sandbox.ok(&format!("{command} -h")).stdout.contains(&usage));
    }
    sandbox.fails("", 2, &["Usage"]);
    sandbox.fails("rendre", 2, &["render"]);
}

#[test]
fn set_takes_each_type_and_the_last_wins() {
    let report = Sandbox::new().json(
        "sim dots.motes --steps 1 --attrs blown,color,sort,shining --set flow=0 --set flow=60 \
         --set 'wind=-1, 2.5,3e2' --set paint=#ff000033 --set kind=-16777217 --set lit=True",
    );
    let expected = json!([{
        "id": 0, "blown": [-1.0, 2.5, 300.0], "color": [1.0, 0.0, 0.0, 0.2],
        "sort": -16_777_217, "shining": true,
    }]);
    assert_eq!(report["emitters"]["dot"]["particles"], expected);
}

#[test]
fn a_colour_is_read_in_the_effects_blend_space() {
    let sandbox = Sandbox::new();
    let red = |effect| {
        let report = sandbox.json(&format!(
            "sim {effect} --steps 1 --attrs color --set paint=#333333"
        ));
        column(&report, "dot", "color")[0][0].as_f64().unwrap()
    };
    let srgb = format!("effect {{ blend_space: srgb }}\n{}", crate::sandbox::DOTS);
    sandbox.write("srgb.motes", srgb);
    assert_eq!(red("srgb.motes"), 0.2);
    assert!((red("dots.motes") - 0.033_104_77).abs() < 1e-7);
}

#[test]
fn at_places_the_instance() {
    let sandbox = Sandbox::new();
    for (at, expected) in [("-1,2", [-1.0, 2.0, 0.0]), ("1,-2,3", [1.0, -2.0, 3.0])] {
        let report = sandbox.json(&format!(
            "sim dots.motes --steps 1 --attrs position --at {at}"
        ));
        assert_eq!(column(&report, "dot", "position"), json!([expected]));
    }
}

#[test]
fn the_seed_is_exactly_the_option() {
    let sandbox = Sandbox::empty();
    let effect = "emitter e { attr got: int = 0; spawn burst(1) { got = seed } }";
    sandbox.write("e.motes", effect);
    let seeds = [
        ("", 0),
        ("--seed 7", 7),
        ("--seed -5", -5),
        ("--seed 4294967295", -1),
    ];
    for (option, expected) in seeds {
        let report = sandbox.json(&format!("sim e.motes --steps 1 --attrs got {option}"));
        assert_eq!(column(&report, "e", "got"), json!([expected]));
    }
}

#[test]
fn every_runner_refuses_bad_shared_options() {
    let sandbox = Sandbox::new();
    let cases: &[(&str, i32, &[&str])] = &[
        (
            "--set flo=1",
            2,
            &["`flo`", "`flow`, `wind`, `paint`, `kind`, `lit`"],
        ),
        ("--set flow", 2, &["NAME=VALUE"]),
        ("--set flow=", 2, &["flow", "not a number"]),
        ("--set flow=NaN", 2, &["flow", "NaN", "finite"]),
        ("--set flow=1e39", 2, &["flow", "finite"]),
        ("--set flow=1,5", 2, &["flow", "use a point"]),
        ("--set wind=1,2", 2, &["wind", "vec3", "3 numbers"]),
        ("--set wind=1,-inf,2", 2, &["wind", "finite"]),
        ("--set kind=1.5", 2, &["kind", "whole"]),
        ("--set kind=nan", 2, &["kind", "whole"]),
        ("--set kind=2147483648", 2, &["kind", "32-bit"]),
        ("--set lit=maybe", 2, &["lit", "`true` or `false`"]),
        ("--set 'paint=#ffffff; x'", 2, &["paint", "not a colour"]),
        ("--at nan,0", 2, &["--at", "finite"]),
        ("--at 1", 2, &["--at", "2 or 3"]),
        ("--seed 4294967296", 2, &["--seed", "4294967295"]),
        ("--threads 0", 2, &["--threads", "1024"]),
        ("--threads 5000", 2, &["--threads", "1024"]),
        ("--simd mmx", 2, &["mmx", "`auto`, `off`"]),
        ("--capacity 9", 2, &["--capacity", ".psi"]),
        ("--backend tpu", 2, &["tpu", "cpu, gpu"]),
        (
            "--script none.jsonl",
            1,
            &["cannot read the script none.jsonl"],
        ),
    ];
    for runner in RUNNERS {
        for (option, status, words) in cases {
            sandbox.fails(&format!("{runner} dots.motes {option}"), *status, words);
        }
    }
}

#[test]
fn every_command_refuses_a_bad_effect() {
    let sandbox = Sandbox::empty();
    sandbox.write("syntax.motes", "emitter e {\n    spawn rate(1 {}\n}");
    sandbox.write(
        "type.motes",
        "emitter e {\n    update { size = vec3(1) }\n}",
    );
    sandbox.write("latin.motes", b"// caf\xe9");
    sandbox.write("deep.motes", format!("const A = {}", "(".repeat(100_000)));
    sandbox.write(
        "lost.motes",
        r#"emitter e { draw sprite(texture: "lost.png") {} }"#,
    );
    sandbox.write("fire.PLIST", "");
    sandbox.write("folder.motes/inside", "");
    let cases: &[(&str, i32, &[&str])] = &[
        ("syntax.motes", 1, &["syntax.motes:2:", "^"]),
        ("type.motes", 1, &["type.motes:2:", "vec3"]),
        ("latin.motes", 1, &["latin.motes", "UTF-8"]),
        ("deep.motes", 1, &["deep.motes", "limit"]),
        ("lost.motes", 1, &["lost.motes:1:", "lost.png"]),
        ("fire.PLIST", 1, &["cannot load fire.PLIST"]),
        ("folder.motes", 1, &["cannot load folder.motes"]),
        ("none.motes", 1, &["cannot load none.motes"]),
        ("snow", 1, &["preset:snow"]),
        ("preset:sleet", 2, &["`sleet`", "`fireworks`", "`snow`"]),
    ];
    for command in RUNNERS.iter().chain(&["check"]) {
        for (effect, status, words) in cases {
            sandbox.fails(&format!("{command} {effect}"), *status, words);
        }
    }
}

#[test]
fn numbers_out_of_range_are_refused_with_the_limit() {
    let sandbox = Sandbox::new();
    let cases = [
        ("sim --steps 100000001", "100000000"),
        ("sim --steps -1", "100000000"),
        ("sim --steps 1 --dt nan", "finite"),
        ("sim --steps 1 --dt 1/0", "finite"),
        ("sim --steps 1 --dt 0/0", "finite"),
        ("sim --steps 1 --dt -1/60", "negative"),
        ("bench --steps 0", "1000000"),
        ("bench --instances 0", "1000000"),
        ("bench --instances 1000001", "1000000"),
        ("bench --warmup NaN", "finite"),
        ("bench --warmup 1e9", "3600"),
        ("render -o a.png --seconds NaN", "finite"),
        ("render -o a.png --seconds 0", "above 0"),
        ("render -o a.png --seconds 1e30", "limit of 1000000 frames"),
        (
            "render -o a.png --frames 0..2000000",
            "limit of 1000000 frames",
        ),
        ("render -o a.png --fps NaN", "finite"),
        ("render -o a.png --fps 2000", "1000"),
        ("render -o a.gif --fps 60", "at most 50"),
        ("render -o a.png --zoom NaN", "finite"),
        ("render -o a.png --size 0x10", "8192"),
        ("render -o a.png --size 100000x10", "8192"),
        ("render -o a.png --size 640", "640x360"),
        ("render -o a.png --frames 5..5", "no frame"),
        ("render -o a.png --frames 5", "30..60"),
        ("render -o a.png --seconds 1 --frames 50..61", "60 frames"),
        ("render -o a.png --seconds 1 --frames 60..", "60 frames"),
    ];
    for (arguments, word) in cases {
        sandbox.fails(&format!("{arguments} dots.motes"), 2, &[word]);
    }
}
