use crate::sandbox::Sandbox;

fn textured(texture: &str) -> String {
    format!("emitter e {{\n spawn burst(1) {{}}\n draw sprite(texture: \"{texture}\") {{}}\n}}")
}

#[test]
fn good_effects_pass_quietly() {
    let outcome = Sandbox::new().ok("check dots.motes torch.psi preset:snow");
    assert_eq!(
        outcome.stdout,
        "dots.motes: ok\ntorch.psi: ok\npreset:snow: ok\n"
    );
    assert_eq!(outcome.stderr, "");
}

#[test]
fn every_error_of_every_file_is_printed_without_colour_codes() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.motes",
        "emitter e {\n update { colr = 1 }\n draw sprite() { sise = 1 }\n}",
    );
    sandbox.write("fx/b.motes", "emitter {");
    let outcome = sandbox.run("check a.motes dots.motes fx/b.motes");
    assert_eq!(
        (outcome.status, &*outcome.stdout),
        (Some(1), "dots.motes: ok\n")
    );
    let said = [
        "a.motes:2:11",
        "`color`?",
        "a.motes:3:18",
        "fx/b.motes:1:",
        "2 of 3 effects failed",
    ];
    for words in said {
        assert!(
            outcome.stderr.contains(words),
            "{words}\n{}",
            outcome.stderr
        );
    }
    assert!(!outcome.stderr.contains('\x1b'));
}

#[test]
fn warnings_fail_only_on_request() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "e.motes",
        "const mass = 2\nemitter e { spawn rate(mass) {}; draw sprite() {} }",
    );
    let outcome = sandbox.ok("check e.motes");
    assert_eq!(outcome.stdout, "e.motes: ok, with 1 warning\n");
    assert!(outcome.stderr.contains("e.motes:1:7"), "{}", outcome.stderr);
    sandbox.fails(
        "check e.motes --deny-warnings",
        1,
        &["warning", "1 of 1 effect failed"],
    );
}

#[test]
fn the_manual_shows_what_explain_prints() {
    let sandbox = Sandbox::empty();
    sandbox.ok("new fountain");
    let printed = sandbox.ok("check fountain.motes --explain").stdout;
    let manual = include_str!("../../../../docs/command-line.md");
    assert!(
        printed.contains("bytes a particle") && manual.contains(printed.trim_end()),
        "{printed}"
    );
}

#[test]
fn names_are_relative_to_the_file_that_holds_them() {
    let sandbox = Sandbox::empty();
    sandbox.write("lib/a.motes", "use \"b.motes\"");
    sandbox.write("lib/b.motes", "const FLOW = 2");
    sandbox.write_image("art/煙.png", [2, 2], [255; 3]);
    let effect = format!("use \"../lib/a.motes\"\n{}", textured("../art/煙.png"));
    sandbox.write("my fx/E.MOTES", effect);
    sandbox.ok("check 'my fx/E.MOTES'");
    let mut command = sandbox.command("check");
    command
        .arg(sandbox.path("my fx/E.MOTES"))
        .current_dir(sandbox.path("art"));
    assert!(command.output().unwrap().status.success());
}

#[test]
fn a_texture_that_cannot_be_decoded_is_an_error_at_its_place() {
    let sandbox = Sandbox::empty();
    sandbox.write_image("good.png", [64, 64], [1, 2, 3]);
    let good = sandbox.read("good.png");
    sandbox.write("cut.png", &good[..good.len() / 2]);
    sandbox.write("text.png", "not a picture");
    sandbox.write("folder.png/inside", "");
    sandbox.write_image("wide.png", [8193, 1], [0; 3]);
    let cases = [
        ("cut.png", "cut short"),
        ("text.png", "not a PNG"),
        ("folder.png", "not an ordinary file"),
        ("wide.png", "limit for a side is 8192"),
    ];
    for (texture, cause) in cases {
        sandbox.write("e.motes", textured(texture));
        for command in ["check", "render -o out.png"] {
            sandbox.fails(
                &format!("{command} e.motes"),
                1,
                &["e.motes:3:", texture, cause],
            );
        }
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let sandbox = Sandbox::empty();
    let file = std::fs::File::create(sandbox.path("huge.motes")).unwrap();
    file.set_len(257 << 20).unwrap();
    sandbox.fails("check huge.motes", 1, &["huge.motes", "limit of 256 MiB"]);
}

#[test]
fn text_in_another_encoding_is_refused_with_its_line() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.motes", b"emitter p {}\r\n\r\n// caf\xe9");
    sandbox.write("b.motes", r#"use "a.motes""#);
    for command in ["check a.motes", "check b.motes", "fmt a.motes"] {
        sandbox.fails(command, 1, &["a.motes", "from line 3; save it as UTF-8"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_in_the_wrong_letter_case_gets_the_right_one() {
    let sandbox = Sandbox::empty();
    sandbox.write_image("dot.png", [2, 2], [255; 3]);
    sandbox.write(
        "a.motes",
        r#"emitter p { draw sprite(texture: "DOT.PNG") }"#,
    );
    sandbox.fails("check a.motes", 1, &["but there is `dot.png`"]);
}
