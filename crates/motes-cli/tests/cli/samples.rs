//! The language's sample effects, run as they are written.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, column, extent, is_lit};

const CLOUD: &str = include_str!("../../../motes-syntax/tests/syntax/samples/cloud.motes");
const IMPACTS: &str = include_str!("../../../motes-syntax/tests/syntax/samples/impacts.motes");

#[test]
fn a_clouds_puffs_drift_on_after_their_cores_have_died() {
    let sandbox = Sandbox::empty();
    sandbox.write("cloud.motes", CLOUD);
    let after = |seconds: u32| {
        let options = "--dt 1 --attrs position --drawn";
        sandbox.json(&format!("sim cloud.motes --steps {seconds} {options}"))
    };
    // The first six cores die at 6 s, and no puff before 10 s.
    let (early, late) = (after(7), after(9));
    let counts = |emitter| ["born", "alive"].map(|key| early["emitters"][emitter][key].clone());
    assert_eq!(counts("core"), [12, 6]);
    assert_eq!(counts("puff"), [720, 720]);

    let (early, late) = (
        column(&early, "puff", "position"),
        column(&late, "puff", "position"),
    );
    let x = |places: &Value, puff: usize| places[puff][0].as_f64().unwrap();
    for puff in 0..720 {
        let speed = (x(&late, puff) - x(&early, puff)) / 2.0;
        assert!((0.9..=1.5).contains(&speed), "puff {puff}: {speed}");
    }
}

#[test]
fn each_shot_gives_sparks_that_are_drawn_and_heard_landing() {
    let sandbox = Sandbox::empty();
    sandbox.write("impacts.motes", IMPACTS);
    let shot = |x: i32| {
        let fields = json!({"position": [x, 0.1, 0], "normal": [0, -1, 0]});
        json!({"step": 1, "send": "shot", "with": fields})
    };
    sandbox.write("shots.jsonl", format!("{}\n{}", shot(-5), shot(5)));

    let report = sandbox.json("sim impacts.motes --script shots.jsonl --steps 5");
    let born = report["emitters"]["spark"]["born"].as_u64().unwrap();
    assert!((24..40).contains(&born), "{born} sparks");
    let events = report["events"].as_array().unwrap();
    assert!(events.len() as u64 >= born, "{} hits", events.len());
    for event in events {
        let [x, y] = [0, 1].map(|axis| event["hit_position"][axis].as_f64().unwrap());
        assert!((x.abs() - 5.0).abs() < 1.0 && y == 0.0, "{event}");
    }

    let picture =
        sandbox.picture("impacts.motes --script shots.jsonl --seconds 0.2 --size 320x180");
    assert!(extent(&picture, is_lit).is_some());
}
