//! The files of Cocos2d, Starling and libGDX on the command line.

use std::env;

use walkdir::WalkDir;

use crate::sandbox::{Sandbox, column, extent, fenced, is_lit};

/// White squares that rise, if y points up.
const SETTINGS: [(&str, f32); 12] = [
    ("maxParticles", 30.0),
    ("duration", -1.0),
    ("particleLifespan", 1.0),
    ("angle", 90.0),
    ("speed", 100.0),
    ("startParticleSize", 16.0),
    ("finishParticleSize", 16.0),
    ("startColorRed", 1.0),
    ("startColorGreen", 1.0),
    ("startColorBlue", 1.0),
    ("startColorAlpha", 1.0),
    ("finishColorAlpha", 1.0),
];

const GDX: &str = include_str!("fixtures/puffs.p");

fn plist(texture: &str) -> String {
    let entries = SETTINGS.map(|(key, value)| format!("<key>{key}</key><real>{value}</real>"));
    let entries = entries.join("\n");
    format!(
        "<plist><dict>{entries}<key>textureFileName</key><string>{texture}</string></dict></plist>"
    )
}

fn pex(texture: &str) -> String {
    let entries = SETTINGS.map(|(key, value)| format!("<{key} value=\"{value}\"/>"));
    let entries = entries.join("\n");
    format!("<particleEmitterConfig>{entries}<texture name=\"{texture}\"/></particleEmitterConfig>")
}

/// Its folder `old` holds a file of each format, and their red texture.
fn with_old_files() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write_image("old/dot.png", [4, 4], [255, 0, 0]);
    sandbox.write("old/fire.plist", plist("dot.png"));
    sandbox.write("old/fire.pex", pex("dot.png"));
    sandbox.write("old/puffs.p", GDX);
    sandbox
}

#[test]
fn each_format_runs_and_is_drawn_alike_before_and_after_converting() {
    let sandbox = with_old_files();
    for name in ["fire.plist", "fire.pex", "puffs.p"] {
        assert_eq!(sandbox.ok(&format!("check old/{name}")).stderr, "");
        sandbox.ok(&format!("convert old/{name} -o new.motes --force"));
        let [old, new] = [&format!("old/{name}"), "new.motes"].map(|file| {
            let picture = sandbox.picture(&format!("{file} --seconds 0.5 --size 64x64"));
            (sandbox.json(&format!("sim {file} --steps 40")), picture)
        });
        assert!(old == new, "{name}");
        let is_red = |[red, green, _, _]: [u8; 4]| red > 100 && green == 0;
        assert!(extent(&old.1, is_red).is_some(), "{name}");
    }
}

#[test]
fn the_manuals_examples_run() {
    let sandbox = with_old_files();
    let page = include_str!("../../../../docs/importing.md");
    for line in fenced(page, "sh").flat_map(str::lines) {
        assert_eq!(sandbox.ok(line.strip_prefix("motes ").unwrap()).stderr, "");
    }
    assert!(sandbox.path("effects/puffs.motes").is_file());
}

#[test]
fn a_folder_keeps_its_layout_and_a_bad_file_stops_no_other() {
    let sandbox = with_old_files();
    sandbox.write("old/deep/Smoke.PLIST", plist("../dot.png"));
    sandbox.write_image("old/deep/dot.png", [2, 2], [0, 0, 255]);
    sandbox.write("old/cut.pex", &pex("dot.png")[..90]);
    sandbox.write("old/Info.plist", "<plist><dict></dict></plist>");

    sandbox.write("old/hello.p", "program hello;");
    sandbox.write("old/._fire.pex", [0, 5, 22, 7]);

    let outcome = sandbox.run("convert old -o new");
    assert_eq!(outcome.status, Some(1));
    for words in [
        "cut.pex",
        "skipped old/Info.plist",
        "skipped old/hello.p",
        "1 of 7 files",
    ] {
        assert!(outcome.stderr.contains(words), "{}", outcome.stderr);
    }
    sandbox.ok("check new/fire.motes new/fire.plist.motes new/puffs.motes new/deep/Smoke.motes --deny-warnings");
    assert_eq!(sandbox.image("new/deep/dot.png").width(), 2);
    assert!(!sandbox.path("new/cut.motes").exists());

    sandbox.fails("convert old -o new.motes", 2, &["must name a folder"]);
    sandbox.fails("convert new -o newer", 1, &["holds no"]);
}

#[test]
fn a_textures_path_finds_a_file_beside_the_effect_and_writes_nowhere_else() {
    let sandbox = with_old_files();
    sandbox.write("out/kept", "");
    for path in [r"C:\Art\DOT.PNG", "../../dot.png", "/tmp/dot.png"] {
        sandbox.write("old/fire.plist", plist(path));
        let outcome = sandbox.ok("convert old/fire.plist -o out/fire.motes --force");
        assert_eq!(outcome.stderr, "", "{path}");
        assert_eq!(sandbox.names(), ["old", "out"]);
        sandbox.ok("check out/fire.motes --deny-warnings");
    }
}

#[test]
fn a_missing_texture_gets_a_warning_and_a_stand_in() {
    let sandbox = Sandbox::empty();
    sandbox.write("fire.plist", plist("lost.png"));
    let outcome = sandbox.ok("render fire.plist -o fire.png --size 64x64");
    assert!(outcome.stderr.contains("`lost.png`"), "{}", outcome.stderr);
    assert!(extent(&sandbox.image("fire.png"), is_lit).is_some());
}

#[test]
fn no_output_takes_the_name_of_a_texture() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.plist", plist("lost.png"));
    sandbox.fails("bake a.plist -o Lost.png", 1, &["lost.png", "textures"]);
    sandbox.write("a.plist", plist("dot07.png"));
    sandbox.write_image("dot07.png", [2, 2], [255; 3]);
    sandbox.fails("render a.plist -o ./dot%02d.png", 1, &["dot07.png"]);
    sandbox.ok("render a.plist -o dot%d.png --seconds 0.2 --size 8x8");
}

#[test]
fn what_a_player_would_pass_over_is_named() {
    let (sandbox, pex) = (with_old_files(), pex("dot.png"));
    let wind = GDX
        .replace("- Velocity -", "- Was -")
        .replace("- Wind -", "- Velocity -")
        .replace("- Was -", "- Wind -");
    for (name, text, words) in [
        ("a.pex", pex.replace("\"30\"", "\"50000\""), "cut to 16383"),
        (
            "a.pex",
            pex.replace("<speed", "<speed value=\"1\"/><speed"),
            "`speed`",
        ),
        (
            "a.plist",
            plist("dot.png").replace("<dict>", "<dict><key>yCoordFlipped</key><real>2</real>"),
            "neither 1 nor -1",
        ),
        ("a.p", format!("{GDX}other.png\n"), "images past the first"),
        ("a.p", wind, "Wind, with no Velocity"),
    ] {
        sandbox.write(
            &format!("old/{name}"),
            text.replace("Image Path", "Image Paths"),
        );
        let warnings = sandbox.ok(&format!("check old/{name}")).stderr;
        assert!(warnings.contains(words), "no {words:?} in {warnings}");
    }
}

#[test]
fn the_y_axis_of_a_pex_can_be_given() {
    let sandbox = with_old_files();
    // The oldest particles are the darkest, and have the greatest y.
    let oldest_is_lowest = |options: &str| {
        let picture = sandbox.picture(&format!("old/fire.pex --size 64x64 {options}"));
        let [_, top, _, bottom] = extent(&picture, |[red, ..]| red > 0).unwrap();
        picture[(32, top + 2)][0] > picture[(32, bottom - 3)][0]
    };
    assert!(oldest_is_lowest("") && !oldest_is_lowest("--y-axis up"));
    let report = sandbox.json("sim old/fire.pex --steps 9 --attrs position --y-axis up");
    assert!(column(&report, "particles", "position")[0][1].as_f64() > Some(10.0));
    sandbox.fails("check old/fire.plist --y-axis up", 2, &["--y-axis", ".pex"]);
}

#[test]
#[ignore = "needs MOTES_2D_DIR, a folder of real files"]
fn real_files_convert_and_run_alike() {
    let folder = env::var("MOTES_2D_DIR").unwrap();
    let (sandbox, mut count) = (Sandbox::empty(), 0);
    for entry in WalkDir::new(folder) {
        let path = entry.unwrap().into_path().canonicalize().unwrap();
        let extension = path.extension().unwrap_or_default();
        if !["plist", "pex", "p"].iter().any(|it| extension == *it) {
            continue;
        }
        let file = shlex::try_quote(path.to_str().unwrap()).unwrap();
        let outcome = sandbox.ok(&format!("convert {file} -o new.motes --force"));
        for warning in outcome.stderr.lines() {
            let is_expected = ["stands in for a texture", "ignores", "`behind`"];
            assert!(
                is_expected.iter().any(|it| warning.contains(it)),
                "{warning}"
            );
        }
        sandbox.ok("check new.motes --deny-warnings");
        sandbox.ok(&format!("render {file} -o a.png --size 64x64 --seconds 1"));
        let [old, new] =
            [&file, "new.motes"].map(|it| sandbox.json(&format!("sim {it} --steps 90")));
        assert_eq!(old, new, "{file}");
        count += 1;
    }
    assert!(count > 0);
}

#[test]
fn a_folders_broken_pex_is_a_failure_and_a_shared_texture_is_told_of_once() {
    let sandbox = Sandbox::empty();
    std::fs::create_dir(sandbox.path("old")).unwrap();
    sandbox.write_image("old/dot.png", [2, 2], [255; 3]);
    let pex = r#"<particleEmitterConfig><maxParticles value="9"/><texture name="dot.png"/></particleEmitterConfig>"#;
    for (name, text) in [("a", pex), ("b", pex), ("empty", "")] {
        sandbox.write(&format!("old/{name}.pex"), text);
    }
    let outcome = sandbox.run("convert old -o new");
    assert_eq!(
        outcome.stdout.matches("dot.png").count(),
        1,
        "{}",
        outcome.stdout
    );
    assert!(
        outcome
            .stderr
            .contains("1 of 3 files could not be converted"),
        "{}",
        outcome.stderr
    );
}
