//! `--root` keeps effects and scripts from reading other files.

use crate::sandbox::Sandbox;

#[test]
fn no_kind_of_file_is_read_from_outside_the_roots() {
    let sandbox = Sandbox::empty();
    std::fs::create_dir(sandbox.path("mod")).unwrap();
    sandbox.write("lib.motes", "const A = 1");
    sandbox.write_image("dot.png", [2, 2], [255; 3]);
    sandbox.write("face.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    sandbox.write(
        "mod/a.jsonl",
        r#"{"step": 1, "set": {"hull": "../face.obj"}}"#,
    );
    let mut cases = vec![
        (r#"use "../lib.motes""#, ""),
        (r#"emitter q { draw sprite(texture: "../dot.png") }"#, ""),
        (r#"emitter q { draw mesh(file: "../face.obj") }"#, ""),
        ("param hull: mesh", "--script mod/a.jsonl"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../lib.motes", sandbox.path("mod/link.motes")).unwrap();
        cases.push((r#"use "link.motes""#, ""));
    }
    for (text, options) in cases {
        sandbox.write("mod/a.motes", format!("{text}\nemitter p {{}}"));
        let sim = format!("sim mod/a.motes --steps 1 {options}");
        sandbox.ok(&sim);
        sandbox.ok(&format!("{sim} --root mod --root ."));
        sandbox.fails(&format!("{sim} --root mod"), 1, &["outside every --root"]);
    }
    sandbox.write("mod/a.motes", r#"use "../missing.motes""#);
    sandbox.fails("check mod/a.motes --root mod", 1, &["outside every --root"]);
    sandbox.fails("check mod/a.motes --root nowhere", 2, &["--root nowhere"]);
}

#[test]
#[cfg(unix)]
fn an_effect_that_is_itself_a_link_out_of_a_root_is_not_read() {
    let sandbox = Sandbox::empty();
    for folder in ["mod", "mine"] {
        std::fs::create_dir(sandbox.path(folder)).unwrap();
    }
    sandbox.write("mine/a.motes", "emitter  p{}");
    sandbox.write("mine/a.p", include_str!("fixtures/puffs.p"));
    for (target, link) in [
        ("../mine/a.motes", "a.motes"),
        ("../mine/a.p", "a.p"),
        ("../mine", "sub"),
    ] {
        std::os::unix::fs::symlink(target, sandbox.path("mod").join(link)).unwrap();
    }
    for command in [
        "check mod/a.motes",
        "check mod/sub/a.motes",
        "fmt mod/a.motes",
        "convert mod -o out",
    ] {
        sandbox.fails(
            &format!("{command} --root mod"),
            1,
            &["outside every --root"],
        );
    }
    assert_eq!(sandbox.read("mine/a.motes"), b"emitter  p{}");
    sandbox.ok("check mine/a.motes mod/../mine/a.motes --root mod");
}
