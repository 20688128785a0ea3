//! `sim` and `bench` with `--backend gpu`.

use serde_json::Value;

use crate::sandbox::{Sandbox, extent, is_lit};

#[test]
fn sim_waits_for_each_step_and_so_reports_what_the_cpu_does() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "volley.motes",
        "export shell.death { id }
         emitter shell { spawn burst(100) { lifetime = 0.04 } }
         emitter spark { spawn burst(500 + source.id % 2) on shell.death { lifetime = 0.02 } }",
    );
    let [cpu, gpu] = ["cpu", "gpu"]
        .map(|name| sandbox.json(&format!("sim volley.motes --steps 6 --backend {name}")));
    assert_eq!(cpu["emitters"]["spark"]["born"], 50_050);
    assert_eq!(gpu, cpu);
}

#[test]
fn bench_times_each_pass_beside_a_copy() {
    let sandbox = Sandbox::new();
    let bench = "bench dots.motes --backend gpu --set flow=6000 --warmup 0.5 --steps 3";
    let report = sandbox.json(bench);
    let (passes, total) = (
        report["gpu"]["passes"].as_array().unwrap(),
        &report["gpu"]["total"],
    );
    let named = |name| passes.iter().find(|pass| pass["name"] == name).unwrap();
    let number = |pass: &Value, key| pass[key].as_f64().unwrap();
    for pass in [named("spawn dot"), named("draw dot"), total] {
        assert!(
            ["ns", "bytes", "copy_ns"]
                .iter()
                .all(|key| number(pass, *key) > 0.0),
            "{pass}"
        );
    }
    // Each particle is read, and its sprite of 32 bytes is written.
    let each = number(named("draw dot"), "bytes") / number(&report, "particles");
    assert!((36.0..100.0).contains(&each), "{each}");
    assert!(number(total, "bytes") > number(named("draw dot"), "bytes"));

    let summary = sandbox.ok(bench).stdout;
    let device = report["gpu"]["device"].as_str().unwrap();
    assert!(
        summary.contains(device) && summary.contains("\ndraw dot "),
        "{summary}"
    );
}

#[cfg(unix)]
#[test]
fn one_script_gathers_the_figures() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/gpu-figures");
    let mut command = std::process::Command::new(script);
    let output = command
        .arg("0.0001")
        .env("MOTES", env!("CARGO_BIN_EXE_motes"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.matches("\nall ").count(), 4, "{printed}");
}

/// Its shaders are translated differently. Without such an adapter there is nothing to check, unless
/// `CI` is set.
#[test]
fn opengl_simulates_and_draws_as_the_default_adapter_does() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "comets.motes",
        "view { ortho: 4, seconds: 0.2 }
         grid near of p { cell_size: 1 }
         emitter p {
            spawn burst(5) { position.y = nth * 0.5 - 1; velocity.x = 9 }
            stage look { size = 0; for other in near.within(position, 0.7) { size += 0.1 } }
            draw trail(seconds: 0.2) {}
         }",
    );
    let render = "comets.motes --size 64x48 --backend gpu --renderer wgpu";
    let mut command = sandbox.command(&format!("render {render} -o gl.png"));
    let said = command.env("WGPU_BACKEND", "gl").output().unwrap().stderr;
    let said = String::from_utf8(said).unwrap();
    if said.contains("there is no usable GPU") && std::env::var_os("CI").is_none() {
        return;
    }
    assert!(sandbox.path("gl.png").exists(), "{said}");
    let [expected, got] =
        [sandbox.picture(render), sandbox.image("gl.png")].map(|picture| extent(&picture, is_lit));
    assert!(
        expected.is_some() && got == expected,
        "{got:?} is not {expected:?}"
    );
}
