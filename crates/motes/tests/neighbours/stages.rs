//! `stage` and `repeat`.

use crate::run::Run;
use crate::{DT, distinct, marks, row, row_text, xs};

fn append(digit: u32) -> String {
    format!("stage s{digit} {{ mark = mark * 10 + {digit} }}\n")
}

#[test]
fn they_run_in_file_order_after_update_and_births() {
    let mut run = row(&format!(
        "{}update {{ mark = mark * 10 + 1 }}\n{}",
        append(2),
        append(3)
    ));
    assert_eq!(run.step(2, DT).ints("dot.mark"), [123_123; 5]);

    let mut run = Run::new(
        "emitter a { spawn burst(1); stage look { heat = b[0].heat + b.count } }
         emitter b { spawn burst(2) on a.birth { heat = 10 }; stage look { heat = a[0].heat * 2 } }",
    );
    assert_eq!(run.step(1, DT).floats("b.heat"), [24.0; 2]);
}

#[test]
fn repeat_runs_a_group_and_may_be_nested() {
    let [a, b, c] = [1, 2, 3].map(append);
    let mut run = row(&format!("repeat 2 {{ {a} repeat 1 + 2 {{ {b} }} }}\n{c}"));
    assert_eq!(run.step(1, DT).ints("dot.mark"), [122_212_223; 5]);
}

#[test]
fn each_repetition_sees_the_one_before() {
    let mut run =
        row("repeat 3 { stage pass { mark = near.nearest(position, 1).mark * 10 + id } }");
    assert_eq!(run.step(1, DT).ints("dot.mark"), [10, 101, 12, 123, 234]);
}

#[test]
fn a_stage_moves_nothing_by_itself_and_has_the_whole_step() {
    let mut run = row("stage push { velocity.x = 16; integrate(); heat = dt }");
    assert_eq!(
        xs(run.step(1, DT), "dot.position"),
        [0.0, 1.0, 2.0, 3.0, 4.0]
    );
    assert_eq!(
        xs(run.step(1, DT), "dot.position"),
        [1.0, 2.0, 3.0, 4.0, 5.0]
    );

    let mut run = Run::new("emitter dot { spawn burst(1, at: 0.0625); stage note { heat = dt } }");
    assert_eq!(run.step(1, DT).floats("dot.heat"), [DT]);
}

#[test]
fn previous_values_stay_those_of_the_steps_start() {
    let mut run = Run::new(
        "emitter dot {
            spawn burst(1) { velocity.x = 16 }
            stage jump { position.x += 2; velocity.x = 0 }
            stage look { heat = position.x - previous_position.x; mass = previous_velocity.x }
        }",
    );
    assert_eq!(run.step(1, DT).floats("dot.heat"), [3.0]);
    assert_eq!(run.floats("dot.mass"), [16.0]);
    assert_eq!(run.step(1, DT).floats("dot.heat"), [2.0]);
}

#[test]
fn return_ends_only_that_stage() {
    assert_eq!(marks("if id < 2 { return }; mark = 1"), [0, 0, 1, 1, 1]);
    let mut run = row(&format!("stage early {{ return }}\n{}", append(4)));
    assert_eq!(run.step(1, DT).ints("dot.mark"), [4; 5]);
}

#[test]
fn the_events_of_a_stage_are_served_in_the_next_step() {
    let stages =
        "repeat 2 { stage cull { mark += 1; if index == 0 { kill }; if id == 4 { signal rang } } }";
    let listeners = "
        emitter ghost { spawn burst(1) on dot.death { heat = source.mark } }
        emitter echo { spawn burst(1) on dot.rang { heat = source.mark } }";
    let mut run = Run::new(&(row_text(stages) + listeners));
    assert_eq!(run.step(1, DT).ints("dot.id"), [2, 3, 4]);
    assert_eq!(run.alive("ghost") + run.alive("echo"), 0);
    run.step(1, DT);
    assert_eq!(xs(&run, "ghost.position"), [0.0, 1.0]);
    assert_eq!(run.floats("ghost.age"), [DT; 2]);
    assert_eq!(run.floats("ghost.heat"), [1.0, 2.0]);
    assert_eq!(run.floats("echo.heat"), [1.0, 2.0]);
}

#[test]
fn a_parent_that_a_stage_kills_dies_once() {
    let others = "
        emitter leaf of dot { spawn burst(1) on dot.birth; stage look { heat = float(parent.alive) } }
        emitter ghost { spawn burst(1) on dot.death }";
    let mut run = Run::new(&(row_text("repeat 2 { stage cull { if id < 2 { kill } } }") + others));
    assert_eq!(
        run.step(1, DT).floats("leaf.heat"),
        [0.0, 0.0, 1.0, 1.0, 1.0]
    );
    run.step(3, DT);
    assert_eq!(
        ["dot", "leaf", "ghost"].map(|name| run.alive(name)),
        [3, 5, 2]
    );
}

#[test]
fn a_life_that_a_stage_shortens_ends_in_the_next_step() {
    let mut run = row("stage doom { if id > 1 { lifetime = 0 } }");
    assert_eq!([0; 2].map(|_| run.step(1, DT).alive("dot")), [5, 2]);
}

#[test]
fn draws_differ_by_particle_stage_repetition_and_step() {
    let mut run = row("attr draws = vec4(0)
        repeat 2 { stage a { draws = vec4(draws.yzw, random()) }; stage b { draws = vec4(draws.yzw, random()) } }");
    let steps = [0; 2].map(|_| run.step(1, DT).read::<[f32; 4]>("dot.draws"));
    assert_eq!(distinct(steps.iter().flatten().flatten()), 40);
}

#[test]
fn a_new_stage_leaves_the_draws_of_the_others() {
    let heats = |before| {
        let mut run = row(&format!("{before}\nstage roll {{ heat = random() }}"));
        run.step(2, DT).floats("dot.heat")
    };
    assert_eq!(heats(""), heats("stage first { size = random() }"));
}
