use serde_json::Value;

use crate::sandbox::Sandbox;

#[test]
fn reports_the_median_step_over_the_particles_alive() {
    let report = Sandbox::new()
        .json("bench dots.motes --warmup 0.5 --steps 5 --instances 3 --threads 7 --simd off");
    // 30 steps of warming up, and then the third of five.
    assert_eq!(report["particles"], 3 * 33);
    assert_eq!(
        (&report["threads"], &report["simd"]),
        (&7.into(), &"scalar".into())
    );
    let [fastest, median, slowest] =
        ["fastest_ns", "ns_per_step", "slowest_ns"].map(|key| report[key].as_f64().unwrap());
    assert!(fastest <= median && median <= slowest);
    assert_eq!(report["ns_per_particle"], median / 99.0);
}

#[test]
fn warms_up_for_three_seconds() {
    let summary = Sandbox::new().ok("bench dots.motes --steps 1").stdout;
    assert!(
        summary.starts_with("181 particles in 1 instance"),
        "{summary}"
    );
    assert!(summary.ends_with(" ns a particle\n"), "{summary}");
}

#[test]
fn a_script_reaches_every_instance() {
    let sandbox = Sandbox::new();
    sandbox.write("s.jsonl", r#"{"step": 11, "do": "stop"}"#);
    let report = sandbox.json("bench dots.motes --steps 3 --instances 4 --script s.jsonl");
    assert_eq!(report["particles"], 40);
}

#[test]
fn no_particles_give_no_time_for_each() {
    let report = Sandbox::new().json("bench dots.motes --steps 3 --set flow=0");
    assert_eq!(report["particles"], 0);
    assert_eq!(report.get("ns_per_particle"), Some(&Value::Null));
}

#[test]
fn reports_the_memory_of_the_simulation() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.motes",
        "emitter p { spawn burst(100000) { position = in_sphere(1); lifetime = 9 }; draw sprite }",
    );
    let bytes = sandbox.json("bench a.motes --warmup 0 --steps 1")["simulation_bytes"]
        .as_f64()
        .unwrap();
    // A position, the moment of birth, the instance's size and turn then, and some pages to spare.
    assert!((24.0..28.0).contains(&(bytes / 100_000.0)), "{bytes}");
}

#[test]
fn the_puffs_that_the_benchmark_compares_are_as_many_and_flyweights_take_under_half_the_memory() {
    let [full, flyweights, copies] = ["full", "flyweights", "copies"].map(|name| {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../motes-bench/effects/puffs");
        Sandbox::new().json(&format!(
            "bench '{folder}/{name}.motes' --warmup 0.2 --steps 1"
        ))
    });
    let number = |report: &Value, field: &str| report[field].as_f64().unwrap();
    let puffs = number(&flyweights, "particles") - number(&copies, "particles");
    assert!((puffs / number(&full, "particles") - 1.0).abs() < 0.01);
    assert!(number(&flyweights, "simulation_bytes") < number(&full, "simulation_bytes") / 2.0);
}
