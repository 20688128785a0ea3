use motes::{Effect, Simd, World};
use serde_json::json;

use crate::sandbox::{Sandbox, column};

#[test]
fn reports_counts_and_runs_on_after_the_end() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "e.motes",
        "emitter zebra { capacity: 3; spawn burst(5) { lifetime = 0.6 } }
         emitter ant { spawn burst(1) on zebra.death { lifetime = 0.3 } }",
    );
    let arguments = "sim e.motes --steps 5 --dt 1/4";
    let mut report = sandbox.json(arguments);
    let hash = report["hash"].take();
    let expected = json!({
        "steps": 5, "time": 1.25, "finished": true, "overruns": 0,
        "hash": null, "bounds": null, "events": [],
        "emitters": {
            "zebra": {"alive": 0, "born": 3, "dropped": 2, "alive_per_step": [3, 3, 0, 0, 0]},
            "ant": {"alive": 0, "born": 3, "dropped": 0, "alive_per_step": [0, 0, 3, 0, 0]},
        },
    });
    assert_eq!(report, expected);

    let summary = format!(
        "5 steps, 1.250 s, finished, hash {}\n\
         zebra: 0 alive, 3 born, 2 dropped\nant: 0 alive, 3 born, 0 dropped\n",
        hash.as_str().unwrap()
    );
    assert_eq!(sandbox.ok(arguments).stdout, summary);
}

#[test]
fn no_steps_and_empty_steps_change_nothing() {
    let sandbox = Sandbox::new();
    for (options, counts) in [
        ("--steps 0", json!([])),
        ("--steps 2 --dt 0", json!([0, 0])),
    ] {
        let report = sandbox.json(&format!("sim dots.motes {options}"));
        assert_eq!(report["emitters"]["dot"]["alive_per_step"], counts);
        assert_eq!(report["time"], 0.0);
    }
}

#[test]
fn lists_the_attributes_that_each_emitter_has() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "e.motes",
        "emitter a {
             space: local
             attr charge = 2
             spawn burst(1) { position = vec3(1, 0, 0) }
             draw sprite() { size = 3 }
         }
         emitter b { spawn burst(1) {} }",
    );
    let arguments = "sim e.motes --steps 1 --at 0,5 --attrs size,charge,position,id,size";
    let stored = sandbox.json(arguments);
    let a = json!([{"id": 0, "size": 1.0, "charge": 2.0, "position": [1.0, 0.0, 0.0]}]);
    let b = json!([{"id": 0, "size": 1.0, "position": [0.0, 5.0, 0.0]}]);
    assert_eq!(stored["emitters"]["a"]["particles"], a);
    assert_eq!(stored["emitters"]["b"]["particles"], b);

    let drawn = sandbox.json(&format!("{arguments} --drawn"));
    assert_eq!(column(&drawn, "a", "size"), json!([3.0]));
    assert_eq!(column(&drawn, "a", "position"), json!([[1.0, 5.0, 0.0]]));
    assert_eq!(sandbox.ok(arguments).stdout.matches("\"size\"").count(), 2);
    sandbox.fails(
        "sim e.motes --steps 1 --attrs chrage",
        2,
        &["`chrage`", "`charge`"],
    );
}

#[test]
fn floats_read_back_to_the_bits_that_the_library_has() {
    // The shortest digits of 0x15ae43fd give its neighbour if they are read as a double first.
    const EFFECT: &str = "emitter e {
        attr x = 0.0
        spawn burst(2000) {
            x = from_bits(int(random(0, 65000)) * 32768 + int(random(0, 32768)))
            if nth == 0 { x = from_bits(0x15ae43fd) }
            if nth == 1 { x = from_bits(-0x7fffffff - 1) }
            if nth == 2 { x = from_bits(1) }
            if nth == 3 { x = from_bits(0x7f7fffff) }
        }
    }";
    let mut world = World::new();
    let effect = Effect::builder().keep(["x"]).parse(EFFECT).unwrap();
    let handle = world.spawn(&effect, [0.0; 3]).unwrap();
    world.get_mut(handle).unwrap().set_seed(0);
    world.update(1.0 / 60.0).unwrap();
    let instance = world.get(handle).unwrap();
    let expected = instance.attribute::<f32>("e", "x").unwrap();
    let expected: Vec<_> = expected.into_iter().map(f32::to_bits).collect();
    assert_eq!(expected[..4], [0x15ae_43fd, 0x8000_0000, 1, 0x7f7f_ffff]);

    let sandbox = Sandbox::empty();
    sandbox.write("e.motes", EFFECT);
    let report = sandbox.json("sim e.motes --steps 1 --attrs x");
    assert_eq!(report["hash"], format!("{:016x}", instance.hash()));
    let printed = column(&report, "e", "x");
    let printed = || printed.as_array().unwrap().iter();
    let narrowed = printed().map(|x| (x.as_f64().unwrap() as f32).to_bits());
    let direct = printed().map(|x| x.to_string().parse::<f32>().unwrap().to_bits());
    assert_eq!(Vec::from_iter(narrowed), expected);
    assert_eq!(Vec::from_iter(direct), expected);
}

#[test]
fn floats_that_are_not_finite_are_strings() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "e.motes",
        "param big = 1e30
         emitter e {
             attr x = vec3(0)
             spawn burst(1) { x = vec3(big * big, -big * big, from_bits(0x7fc00000 + nth)) }
         }",
    );
    let report = sandbox.json("sim e.motes --steps 1 --attrs x");
    assert_eq!(
        column(&report, "e", "x"),
        json!([["Infinity", "-Infinity", "NaN"]])
    );
}

#[test]
fn one_hash_for_all_threads_and_simd() {
    let sandbox = Sandbox::new();
    let runs = [
        "preset:fountain --steps 3 --set flow=600000",
        "preset:fireworks --steps 90 --dt 1/30",
        "preset:snow --steps 30 --dt 0.1",
        "torch.psi --steps 60",
    ];
    let levels = Simd::available().map(|level| format!("--simd {level} --threads 2"));
    let mut variations = Vec::from_iter(levels);
    let others = [
        "--simd off",
        "--jit off",
        "--simd auto --threads 7",
        "--attrs heat,age",
    ];
    variations.extend(others.map(String::from));
    for run in runs {
        let hash = |options: &str| sandbox.json(&format!("sim {run} {options}"))["hash"].take();
        let expected = hash("--threads 1");
        for options in &variations {
            assert_eq!(hash(options), expected, "{run} {options}");
        }
        assert_ne!(hash("--seed 1"), expected, "{run}");
    }
}

#[test]
fn overruns_are_counted_and_warned_of() {
    let outcome = Sandbox::new().ok("sim dots.motes --steps 1 --dt 1000 --set flow=0 --json");
    assert!(
        outcome.stdout.contains(r#""overruns":1,"#),
        "{}",
        outcome.stdout
    );
    assert!(outcome.stderr.contains("limit cut work short 1 time"));
}

#[test]
fn an_overrun_names_the_effect_and_the_limit_which_an_option_can_change() {
    let sandbox = Sandbox::empty();
    for (text, limit) in [
        ("emitter p { spawn burst(9) }", "instance_particles"),
        (
            "emitter p { spawn burst(1) { for i in 0..900 { size += random() } }; draw point }",
            "particle_turns",
        ),
        ("emitter p { spawn burst(1, every: 0.001) }", "step_firings"),
        (
            "export p.birth { id }\nemitter p { spawn burst(9) }",
            "exported_events",
        ),
        (
            "effect { prewarm: 2 }\nemitter p { spawn rate(1) }",
            "update_steps",
        ),
    ] {
        sandbox.write("a.motes", text);
        assert_eq!(sandbox.ok("sim a.motes --steps 1").stderr, "");
        let warning = sandbox
            .ok(&format!("sim a.motes --steps 1 --limit {limit}=3"))
            .stderr;
        assert!(
            warning.contains("a.motes") && warning.contains(&format!("see `{limit}`")),
            "{warning}"
        );
    }
    sandbox.fails(
        "sim a.motes --steps 1 --limit steps=3",
        2,
        &["no limit `steps`", "update_steps"],
    );
    sandbox.fails(
        "sim a.motes --steps 1 --limit update_steps=few",
        2,
        &["`few` is not a number"],
    );
}
