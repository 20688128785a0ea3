//! Queries among loops and jumps.

use crate::run::Run;
use crate::{DT, distinct, marks, row, row_text};

/// Each way to visit all five dots, in order.
const ALL: [&str; 3] = [
    "dot",
    "near.within(vec3(2, 0, 0), 2)",
    "boxes.within(position, 99)",
];

#[track_caller]
fn assert_marks(body: &str, expected: &[i32]) {
    for all in ALL {
        assert_eq!(
            marks(&format!("for other in {all} {{ {body} }}")),
            expected,
            "{all}"
        );
    }
}

#[test]
fn break_and_continue() {
    let append = "mark = mark * 10 + other.id + 1";
    assert_marks(append, &[12345; 5]);
    assert_marks(
        &format!("if other.id == id {{ break }}; {append}"),
        &[0, 1, 12, 123, 1234],
    );
    assert_marks(
        &format!("if other.id == id {{ continue }}; {append}"),
        &[2345, 1345, 1245, 1235, 1234],
    );
}

#[test]
fn return_leaves_the_block_or_the_function() {
    for all in ALL {
        let body = format!(
            "for other in {all} {{ if other.id > id {{ return }}; mark += 1 }}; mark += 100"
        );
        assert_eq!(marks(&body), [1, 2, 3, 4, 105], "{all}");
        let function = format!(
            "fn next() -> int {{ for other in {all} {{ if other.id > id {{ return other.id }} }}; -1 }}"
        );
        let mut run = Run::new(&(row_text("stage look { mark = next() * 10 }") + &function));
        assert_eq!(
            run.step(1, DT).ints("dot.mark"),
            [10, 20, 30, 40, -10],
            "{all}"
        );
    }
}

#[test]
fn kill_and_signal_happen_once_for_a_particle() {
    for all in ALL {
        let stage = format!(
            "stage look {{
                for other in {all} {{
                    if other.id < id {{ signal passed }}
                    if other.id == id && id % 2 == 1 {{ kill }}
                    mark += 1
                }}
                mark += 100
            }}"
        );
        let listeners = "
            emitter ghost { spawn burst(1) on dot.death { heat = source.mark } }
            emitter echo { spawn burst(1) on dot.passed { heat = source.id } }";
        let mut run = Run::new(&(row_text(&stage) + listeners));
        assert_eq!(run.step(1, DT).ints("dot.mark"), [105; 3], "{all}");
        assert_eq!(run.step(1, DT).floats("ghost.heat"), [1.0, 3.0], "{all}");
        assert_eq!(run.floats("echo.heat"), [1.0, 2.0, 3.0, 4.0], "{all}");
    }
}

#[test]
fn a_query_runs_only_where_it_is_reached() {
    let count = "for other in near.within(position, 1) { mark += 1 }";
    assert_eq!(
        marks(&format!("if id % 2 == 0 {{ {count} }} else {{ mark = 9 }}")),
        [2, 9, 3, 9, 2]
    );
    assert_eq!(
        marks(&format!("if id < 2 {{ return }}; {count}")),
        [0, 0, 3, 3, 2]
    );
    assert_eq!(marks(&format!("if id > 9 {{ {count} }}")), [0; 5]);
    assert_eq!(marks(&format!("if false {{ {count} }}")), [0; 5]);
}

#[test]
fn a_query_may_ask_with_the_answer_to_another() {
    let body = "var radius = 0
        for other in near.within(position, 1) { radius += 1 }
        for other in boxes.within(position, radius) { mark += 1 }";
    assert_eq!(marks(body), [3, 5, 5, 5, 3]);
    let body = "mark = near.nearest(near.nearest(position, 1).position + vec3(0.1, 0, 0), 9).id";
    assert_eq!(marks(body), [1, 0, 1, 2, 3]);
}

#[test]
fn queries_in_loops() {
    let body = "for i in 0..id { for other in near.within(position, i) { mark += 1 }; mark *= 10 }";
    assert_eq!(marks(body), [0, 10, 130, 1340, 12340]);
    let body = "for i in 0..9 {
            if near.nearest(vec3(id + i + 1, 0, 0), 0).valid { continue }
            mark = i
            break
        }";
    assert_eq!(marks(body), [4, 3, 2, 1, 0]);
}

#[test]
fn loops_in_queries() {
    let body = "for other in near.within(position, 1) {
            for i in 0..9 { if i == other.id { break }; mark += 1 }
        }";
    assert_eq!(marks(body), [1, 3, 6, 9, 7]);
    let body = "for other in near.within(position, 1) { mark += dot.by_id(other.id + 1).id }";
    assert_eq!(marks(body), [3, 6, 9, 7, 4]);
}

#[test]
fn queries_in_queries() {
    // The walks of three moves, each of at most 1.
    let body = "for a in near.within(position, 1) {
            for b in boxes.within(a.position, 1) { for c in near.within(b.position, 1) { mark += 1 } }
        }";
    assert_eq!(marks(body), [13, 22, 25, 22, 13]);
    let body = "for a in near.within(position, 1) {
            for b in near.within(a.position, 1) {
                if b.id > a.id { break }
                if b.id > id { return }
                mark = mark * 10 + b.id + 1
            }
            mark *= 10
        }";
    assert_eq!(marks(body), [101, 101_202, 1_202_303, 2_303_404, 340_450]);
}

#[test]
fn a_draw_in_a_query_is_fresh_for_each_pair_and_step() {
    let mut run = row(
        "attr draws = vec3(0)
         stage look { for other in near.within(vec3(1, 0, 0), 1) { draws = vec3(draws.yz, random()) } }",
    );
    let steps = [0; 2].map(|_| run.step(1, DT).vectors("dot.draws"));
    assert_eq!(distinct(steps.iter().flatten().flatten()), 30);
}
