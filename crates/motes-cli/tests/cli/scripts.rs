use serde_json::{Value, json};

use crate::sandbox::{Sandbox, column, extent, is_lit};

fn simulate(script: impl AsRef<[u8]>, options: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("s.jsonl", script);
    sandbox.json(&format!("sim dots.motes --script s.jsonl {options}"))
}

fn counts(script: &str, steps: u32) -> Value {
    simulate(script, &format!("--steps {steps}"))["emitters"]["dot"]["alive_per_step"].take()
}

#[test]
fn a_move_spreads_births_and_a_teleport_does_not() {
    let xs = |line: &str| {
        let report = simulate(line, "--steps 1 --set flow=240 --attrs position");
        let positions = column(&report, "dot", "position");
        Value::from_iter(positions.as_array().unwrap().iter().map(|it| it[0].clone()))
    };
    assert_eq!(
        xs(r#"{"step": 1, "move": [4, 0, 0]}"#),
        json!([1.0, 2.0, 3.0, 4.0])
    );
    assert_eq!(
        xs(r#"{"step": 1, "teleport": [4, 0]}"#),
        json!([4.0, 4.0, 4.0, 4.0])
    );
    let both = r#"{"teleport": [4, 0], "move": [8, 0], "step": 1}"#;
    assert_eq!(xs(both), json!([5.0, 6.0, 7.0, 8.0]));
    let reversed = r#"{"step": 1, "move": [8, 0], "teleport": [4, 0]}"#;
    assert_eq!(xs(reversed), json!([4.0, 4.0, 4.0, 4.0]));
}

#[test]
fn stop_start_and_clear() {
    let script = r#"{"step": 3, "do": "stop"}
                    {"step": 4, "do": "clear"}
                    {"step": 6, "do": "start"}
                    {"step": 8, "do": "clear"}"#;
    assert_eq!(counts(script, 9), json!([1, 2, 2, 0, 0, 1, 2, 1, 2]));
}

#[test]
fn dt_holds_for_its_step_alone() {
    let script = r#"{"step": 2, "dt": 0.5}
                    {"step": 4, "dt": "1/30"}
                    {"step": 5, "dt": 0}"#;
    assert_eq!(counts(script, 6), json!([1, 31, 32, 34, 34, 35]));
}

#[test]
fn lines_apply_by_step_and_then_in_file_order() {
    let script = r#"{"step": 3, "set": {"flow": 6000}}
                    {"step": 2.0, "set": {"flow": 120}}
                    {"step": 3, "set": {"flow": 0}}
                    {"step": 99, "do": "clear"}"#;
    assert_eq!(counts(script, 4), json!([1, 3, 3, 3]));
}

#[test]
fn set_takes_each_type() {
    let script = r##"{"step": 1, "set": {"wind": [1, 2, 0.1], "paint": "#00ff00", "kind": 3.0, "lit": true}}"##;
    let report = simulate(script, "--steps 1 --attrs blown,color,sort,shining");
    let expected = json!([{
        "id": 0, "blown": [1.0, 2.0, 0.1], "color": [0.0, 1.0, 0.0, 1.0], "sort": 3, "shining": true,
    }]);
    assert_eq!(report["emitters"]["dot"]["particles"], expected);
}

#[test]
fn a_script_as_people_save_it_gives_the_same_run() {
    let clean = "{\"step\": 1, \"move\": [1, 2]}\n{\"step\": 3, \"do\": \"stop\"}\n";
    let expected = simulate(clean, "--steps 4");
    assert_ne!(simulate("", "--steps 4"), expected);
    let marked = format!("\u{feff}{clean}");
    let variants: [Vec<u8>; 7] = [
        clean.replace('\n', "\r").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', " \n\n\t\n").into(),
        clean.trim_end().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ];
    for variant in variants {
        assert_eq!(simulate(&variant, "--steps 4"), expected, "{variant:?}");
    }
}

#[test]
fn an_empty_script_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("s.jsonl", "\n");
    let outcome = sandbox.ok("sim dots.motes --steps 1 --script s.jsonl");
    assert_eq!(outcome.stderr, "warning: the script s.jsonl does nothing\n");
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    let deep = format!(r#"{{"step": 1, "move": {}"#, "[".repeat(100_000));
    let cases: &[(&[u8], &str)] = &[
        (br#"{"step": 9, "move": [1, 2"#, "one whole JSON object"),
        (br#"{"step": 9} {"step": 9}"#, "column 13"),
        (br#"[{"step": 9}]"#, "one object on each line"),
        (br#"{"move": [1, 2, 3]}"#, "no `step`"),
        (br#"{"step": 0}"#, "from 1"),
        (br#"{"step": 1.5}"#, "whole number"),
        (br#"{"step": "9"}"#, "whole number"),
        (
            br#"{"step": 9, "mvoe": [1, 2]}"#,
            r#""mvoe"; the keys are `step`, `move`"#,
        ),
        (br#"{"step": 9, "do": "stop", "do": "clear"}"#, "twice"),
        (
            br#"{"step": 9, "do": "pause"}"#,
            r#""stop", "start" or "clear""#,
        ),
        (br#"{"step": 9, "move": [1]}"#, "[x, y, z]"),
        (
            br#"{"step": 9, "move": [NaN, 0]}"#,
            "`NaN` at column 22 is not a finite",
        ),
        (br#"{"step": 9, "move": [-Infinity, 0]}"#, "not a finite"),
        (
            br#"{"step": 9, "move": [null, 0]}"#,
            "`null` is not a number",
        ),
        (br#"{"step": 9, "teleport": [1e39, 0]}"#, "not a finite"),
        (br#"{"step": 9, "dt": -1}"#, "negative"),
        (br#"{"step": 9, "dt": "NaN"}"#, "not a finite"),
        (br#"{"step": 9, "set": {"flow": "NaN"}}"#, "not a finite"),
        (
            br#"{"step": 9, "set": {"flo": 1}}"#,
            "it has `flow`, `wind`",
        ),
        (br#"{"step": 9, "set": {"wind": 1}}"#, "`vec3`"),
        (br#"{"step": 9, "set": {"flow": [1, 2]}}"#, "not a number"),
        (br#"{"step": 9, "set": [1]}"#, "NAME"),
        (br#"{"step": 9, "send": "shot"}"#, "event `shot`"),
        (br#"{"step": 9, "with": {}}"#, "no `send`"),
        (b"{\"step\": 9, \"do\": \"arr\xeat\"}", "not UTF-8"),
        (deep.as_bytes(), "limit"),
    ];
    let sandbox = Sandbox::new();
    for (line, cause) in cases {
        sandbox.write("s.jsonl", [b"{\"step\": 1}\n\n", *line].concat());
        sandbox.fails(
            "sim dots.motes --steps 1 --script s.jsonl",
            1,
            &["s.jsonl:3: ", cause],
        );
    }
}

#[test]
fn a_render_follows_and_frames_the_whole_path() {
    let sandbox = Sandbox::new();
    let line = |step| {
        format!(
            "{{\"step\": {step}, \"move\": [{}, 0]}}\n",
            step * step / 100
        )
    };
    sandbox.write("s.jsonl", String::from_iter((1..=50).map(line)));
    // 4 seconds are 40 frames, so the script sets the length.
    let outcome = sandbox.ok("render dots.motes --script s.jsonl -o %d.png --fps 10 --size 400x40");
    assert!(outcome.stdout.contains("50 frames"), "{}", outcome.stdout);
    let [first, last] = ["0.png", "49.png"].map(|it| extent(&sandbox.image(it), is_lit).unwrap());
    assert!(first[2] < 40, "{first:?}");
    assert!(last[0] > 0 && (360..400).contains(&last[2]), "{last:?}");
}

#[test]
fn events_go_in_through_a_script_and_come_out_in_the_report() {
    let sandbox = Sandbox::new();
    let effect = "event shot { position = vec3(0), count: int = 1 }
        export dot.birth { position, step }
        emitter dot { attr step = 0.5; spawn burst(source.count) on shot }";
    sandbox.write("shots.motes", effect);
    let script = r#"{"step": 3, "with": {"position": [1, 2, 3], "count": 2}, "send": "shot"}
                    {"step": 1, "send": "shot"}"#;
    sandbox.write("s.jsonl", script);
    let born = |step, position| json!({"step": step, "name": "dot.birth", "position": position, "self.step": 0.5});
    let (origin, there) = ([0.0; 3], [1.0, 2.0, 3.0]);
    assert_eq!(
        sandbox.json("sim shots.motes --script s.jsonl --steps 4")["events"],
        json!([born(1, origin), born(3, there), born(3, there)])
    );
}
