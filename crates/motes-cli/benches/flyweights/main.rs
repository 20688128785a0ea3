//! A million puffs as full particles, as flyweights and as copies, timed in turns by `motes bench`.

use std::process::Command;

use serde::Deserialize;

const EFFECTS: [&str; 3] = ["full", "flyweights", "copies"];
const TURNS: usize = 5;

#[derive(Deserialize)]
struct Report {
    particles: usize,
    ns_per_step: f64,
    simulation_bytes: f64,
}

fn bench(effect: &str, jit: &str) -> Report {
    let output = Command::new(env!("CARGO_BIN_EXE_motes"))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/flyweights"))
        .args(["bench", &format!("{effect}.motes"), "--json", "--jit", jit])
        .args(["--threads", "1", "--warmup", "4.5", "--steps", "60"])
        .output()
        .expect("`motes` should start");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    serde_json::from_slice(&output.stdout).expect("`motes bench` should print its report")
}

/// The least, the median and the greatest.
fn spread(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    [0, TURNS / 2, TURNS - 1].map(|rank| values[rank])
}

fn main() {
    println!("effect      jit   particles  ms a step  of full (range)        MB  of full");
    for jit in ["auto", "off"] {
        let turn = |_| EFFECTS.map(|effect| bench(effect, jit));
        let turns: Vec<_> = (0..TURNS).map(turn).collect();
        for (index, effect) in EFFECTS.into_iter().enumerate() {
            let [_, ms, _] = spread(turns.iter().map(|turn| turn[index].ns_per_step / 1e6));
            let ratio = |turn: &[Report; 3]| turn[index].ns_per_step / turn[0].ns_per_step;
            let [least, time, most] = spread(turns.iter().map(ratio));
            let (own, full) = (&turns[0][index], &turns[0][0]);
            println!(
                "{effect:11} {jit:4} {:10} {ms:10.2}  {time:.3} ({least:.3} to {most:.3}) {:5.1}  {:.3}",
                own.particles,
                own.simulation_bytes / 1e6,
                own.simulation_bytes / full.simulation_bytes,
            );
        }
    }
}
