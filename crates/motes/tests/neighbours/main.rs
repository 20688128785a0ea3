//! Particles that see each other, as `docs/neighbours.md` describes them, on the default and the
//! reference back end.

mod brute_force;
mod cases;
mod changes;
mod control;
mod cost;
mod grids;
mod properties;
mod reading;
#[path = "../language/run.rs"]
#[allow(dead_code, reason = "this suite uses a part of it")]
mod run;
mod samples;
mod spaces;
mod stages;

use std::collections::HashSet;

use run::Run;

const DT: f32 = 0.0625;

/// Five dots at x = 0 to 4, each in a cell of its own in both grids, and a `mark` on each to write to.
/// `members` go in their emitter.
fn row_text(members: &str) -> String {
    format!(
        "grid near of dot {{ cell_size: 1 }}
         grid boxes of dot {{ size: vec3(8, 1, 1), cells: vec3(8, 1, 1), center: vec3(4, 0, 0) }}
         emitter dot {{
             attr mark: int = 0
             spawn burst(5) {{ position.x = nth }}
             {members}
         }}\n"
    )
}

#[track_caller]
fn row(members: &str) -> Run {
    Run::new(&row_text(members))
}

/// The marks of a [`row`] after one run of a stage with this body.
#[track_caller]
fn marks(body: &str) -> Vec<i32> {
    let mut run = row(&format!("stage look {{\n{body}\n}}"));
    assert_eq!(overruns(run.step(1, DT)), 0);
    run.ints("dot.mark")
}

#[track_caller]
fn overruns(run: &Run) -> u64 {
    run.get(|instance| instance.overruns())
}

#[track_caller]
fn xs(run: &Run, path: &str) -> Vec<f32> {
    run.vectors(path).iter().map(|vector| vector[0]).collect()
}

/// How many different floats there are, by their bits.
fn distinct<'a>(floats: impl Iterator<Item = &'a f32>) -> usize {
    HashSet::<u32>::from_iter(floats.map(|float| float.to_bits())).len()
}
