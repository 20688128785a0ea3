//! Data parameters and colliders, from `--set` and scripts.

use std::fs::File;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, column, extent};

/// At each step it leaves a particle that notes what the parameters hold.
const NOTES: &str = "param t: texture; param m: mesh; param a: vec3[]
    emitter note { spawn each_step(1) { position = vec3(t.count, m.area, a[a.count - 1].x) } }";

/// The same for what is below the point 10 above the origin.
const PROBE: &str = "emitter note {
    spawn each_step(1) { let first = sweep(UP * 10, -UP * 10, mask: 3); position = vec3(round(first.position.y), first.tag, 0) }
}";

const LEG: &str = "v 0 0 0\nv 4 0 0\nv 0 3 0\nf 1 2 3\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("notes.motes", NOTES);
    sandbox.write("probe.motes", PROBE);
    sandbox.write("art/leg.obj", LEG);
    sandbox.write("art/floor.obj", "v -1 7 -1\nv 1 7 -1\nv 0 7 1\nf 1 2 3\n");
    sandbox.write("art/stops.json", "[[1, 0, 0], [9, 0, 0]]");
    sandbox.write_image("art/red.png", [3, 5], [255, 0, 0]);
    sandbox
}

fn notes(sandbox: &Sandbox, arguments: &str) -> Value {
    column(
        &sandbox.json(&format!("sim {arguments} --attrs position")),
        "note",
        "position",
    )
}

#[test]
fn set_reads_each_type_from_a_file_and_so_does_a_default() {
    let sandbox = sandbox();
    let files = "--set t=art/red.png --set m=art/leg.obj --set a=art/stops.json";
    assert_eq!(
        notes(&sandbox, &format!("notes.motes --steps 1 {files}")),
        json!([[15.0, 6.0, 9.0]])
    );
    let defaults = NOTES.replace(": texture", r#": texture = "red.png""#);
    sandbox.write("art/notes.motes", defaults);
    assert_eq!(
        notes(&sandbox, "art/notes.motes --steps 1"),
        json!([[15.0, 0.0, 0.0]])
    );
}

#[test]
fn a_script_sets_data_from_files_beside_it() {
    let sandbox = sandbox();
    let script = r#"{"step": 1, "set": {"t": "red.png", "a": "stops.json"}}
                    {"step": 2, "set": {"m": "leg.obj", "a": [[0, 0, 0], [4, 1]]}}
                    {"step": 3, "set": {"t": null, "a": []}}"#;
    sandbox.write("art/s.jsonl", script);
    let expected = json!([[15.0, 0.0, 9.0], [15.0, 6.0, 4.0], [0.0, 6.0, 0.0]]);
    assert_eq!(
        notes(&sandbox, "notes.motes --steps 3 --script art/s.jsonl"),
        expected
    );
}

#[test]
fn a_texture_that_is_set_is_drawn() {
    let sandbox = sandbox();
    let effect = "param t: texture; view { ortho: 10, target: vec3(0), bloom: 0 }
        emitter p { spawn burst(1); draw sprite(texture: t) { size = 3 } }";
    sandbox.write("card.motes", effect);
    let picture = sandbox.picture("card.motes --seconds 0.1 --size 100x100 --set t=art/red.png");
    let is_red = |[red, green, _, _]: [u8; 4]| red > 127 && green < 100;
    assert_eq!(extent(&picture, is_red), Some([35, 25, 65, 75]));
}

#[test]
fn a_script_places_moves_and_removes_each_kind_of_collider() {
    let sandbox = sandbox();
    let changes = [
        r#""a": {"shape": {"plane": [0, 1, 0]}, "tag": 1}"#,
        r#""a": {"position": [0, 1]}"#,
        r#""b": {"shape": {"sphere": 2}, "tag": 2, "mask": 2}"#,
        r#""b": {"shape": {"box": [6, 1, 1]}, "rotation": [0, 0, 1, 1], "tag": 3}"#,
        r#""b": {"scale": [1.5, 1, 1], "position": [0, -0.5, 0]}"#,
        r#""c": {"shape": {"capsule": {"radius": 1, "start": [0, 0, 0], "end": [0, 4, 0]}}}"#,
        r#""c": {"shape": {"height_field": {"heights": [[5, 7], [5, 7]], "spacing": [1, 1]}}}"#,
        r#""d": {"shape": {"mesh": "floor.obj"}}, "e": {"shape": {"sphere": 9}, "mask": 4}"#,
        r#""b": null, "c": null, "d": null"#,
    ];
    let lines = (changes.iter().zip(1..))
        .map(|(change, step)| format!("{{\"step\": {step}, \"colliders\": {{{change}}}}}\n"));
    sandbox.write("art/s.jsonl", String::from_iter(lines));
    let expected = [
        (0, 1),
        (1, 1),
        (2, 2),
        (3, 3),
        (4, 3),
        (5, 0),
        (6, 0),
        (7, 0),
        (1, 1),
    ];
    let expected = expected.map(|(height, tag)| [height, tag, 0].map(f64::from));
    assert_eq!(
        notes(&sandbox, "probe.motes --steps 9 --script art/s.jsonl"),
        json!(expected)
    );
}

#[test]
fn a_bad_line_is_named_before_the_first_step() {
    let sandbox = sandbox();
    for (rest, cause) in [
        (
            r#""set": {"m": 3}"#,
            "`m` has type `mesh`: it must be a file's name",
        ),
        (
            r#""set": {"a": [[1, 2, 3], [1]]}"#,
            "point 1: it must be [x, y]",
        ),
        (r#""set": {"t": "gone.png"}"#, "cannot load gone.png"),
        (r#""colliders": []"#, "it must be like"),
        (r#""colliders": {"x": 1}"#, "`x`: it must be null"),
        (
            r#""colliders": {"x": {"position": [0, 1]}}"#,
            "`x`: there is no such collider",
        ),
        (r#""colliders": {"x": {"tag": 1}}"#, "goes with a `shape`"),
        (
            r#""colliders": {"x": {"sphere": 1}}"#,
            "unknown field `sphere`",
        ),
        (
            r#""colliders": {"x": {"shape": "sphere"}}"#,
            r#"`shape` must be like {"sphere": 1}"#,
        ),
        (
            r#""colliders": {"x": {"rotation": [0, 90, 0]}}"#,
            "`rotation` must be a quaternion",
        ),
        (r#""colliders": {"x": {"scale": 2}}"#, "`scale` must be [x"),
        (r#""colliders": {"x": {"mask": -1}}"#, "`mask` must be a"),
        (r#""colliders": {"x": {"tag": "mud"}}"#, "`tag` must be a"),
        (
            r#""colliders": {"x": {"shape": {"ball": 1}}}"#,
            "expected one of `plane`",
        ),
        (
            r#""colliders": {"x": {"shape": {"sphere": 1e99}}}"#,
            "must be finite",
        ),
        (
            r#""colliders": {"x": {"shape": {"sphere": 1}, "scale": [0, 1, 1]}}"#,
            "scale",
        ),
        (
            r#""colliders": {"x": {"shape": {"height_field": {"heights": [[0, 0], [0]], "spacing": [1, 1]}}}}"#,
            "row 1",
        ),
    ] {
        sandbox.write("s.jsonl", format!("\n{{\"step\": 99, {rest}}}"));
        sandbox.fails(
            "sim notes.motes --steps 1 --script s.jsonl",
            1,
            &["s.jsonl:2: ", cause],
        );
    }
    sandbox.fails(
        "sim notes.motes --steps 1 --set m=",
        2,
        &["needs a file's name"],
    );
    sandbox.fails(
        "sim notes.motes --steps 1 --set n=a.obj",
        2,
        &["it has `t`, `m`, `a`"],
    );
}

#[test]
fn a_bad_mesh_or_image_is_named_with_its_cause_wherever_it_is_given() {
    let sandbox = sandbox();
    let png = sandbox.read("art/red.png");
    sandbox.write("cut.png", &png[..png.len() - 20]);
    sandbox.write_image("wide.png", [8193, 1], [0; 3]);
    sandbox.write("torn.obj", LEG.replace("2 3", "2 4"));
    sandbox.write("torn.gltf", "{\n\"asset\": ");
    for name in ["empty.png", "empty.obj", "empty.glb"] {
        sandbox.write(name, "");
    }
    for name in ["vast.png", "vast.obj"] {
        File::create(sandbox.path(name))
            .unwrap()
            .set_len(257 << 20)
            .unwrap();
    }
    sandbox.write("folder.obj/inside", "");
    for (name, cause) in [
        ("cut.png", "cut short"),
        ("wide.png", "8193 × 1 texels"),
        ("empty.png", "not a PNG"),
        ("vast.png", "limit of 256 MiB"),
        ("gone.png", "no such file"),
        ("torn.obj", "line 4: a face names `v` number 4"),
        ("torn.gltf", "line 2"),
        ("empty.obj", "no triangles"),
        ("empty.glb", "not the JSON of glTF"),
        ("vast.obj", "limit of 256 MiB"),
        ("gone.obj", "no such file"),
        ("folder.obj", "not an ordinary file"),
    ] {
        let (param, ty, drawing) = match name.ends_with(".png") {
            true => ("t", "texture", "sprite(texture"),
            false => ("m", "mesh", "mesh(file"),
        };
        let default = format!("param d: {ty} = \"{name}\"; emitter p {{ spawn burst(d.count) }}");
        let drawn = format!("emitter p {{ spawn burst(1); draw {drawing}: \"{name}\") }}");
        for effect in [default, drawn] {
            sandbox.write("e.motes", effect);
            sandbox.fails(
                "check e.motes",
                1,
                &[&format!("`{name}`: "), cause, "e.motes:1:"],
            );
        }
        let command = format!("sim notes.motes --steps 1 --set {param}={name}");
        sandbox.fails(
            &command,
            1,
            &[&format!("--set {param}: cannot load {name}: "), cause],
        );
    }
}
