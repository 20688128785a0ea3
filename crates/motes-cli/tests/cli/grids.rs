//! What `sim` says of grids.

use serde_json::json;

use crate::sandbox::Sandbox;

/// In steps of 1 s, the crowd at the origin is 3, 7, 4 and then none.
const CROWD: &str = "
    effect { max_step: 1 }
    param cap: int = 2
    grid open of dot { cell_size: 1 }
    grid tight of dot { size: vec3(8), cells: vec3(4, 2, 1), max_per_cell: cap }
    emitter dot {
        spawn burst(3, at: 0.5) { lifetime = 2 }
        spawn burst(4, at: 1.5) { lifetime = 2 }
        spawn burst(1) { position.x = 100 }
    }";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("e.motes", CROWD);
    sandbox
}

#[test]
fn warns_once_of_the_worst_step_even_if_it_is_past() {
    for options in ["", "--json"] {
        let outcome = sandbox().ok(&format!("sim e.motes --steps 5 --dt 1 {options}"));
        assert_eq!(
            outcome.stderr,
            "warning: grid `tight` left out up to 5 particles, which no query finds: its \
             `max_per_cell` is 2, and after step 2 a cell had 7; raise the cap, or make the \
             cells smaller\n"
        );
    }
}

#[test]
fn a_cell_that_is_just_full_is_no_cause_to_warn() {
    let sandbox = sandbox();
    let arguments = "sim e.motes --steps 5 --dt 1 --set cap=7";
    assert_eq!(sandbox.ok(arguments).stderr, "");
    assert_eq!(
        sandbox.json(arguments)["grids"]["tight"]["worst"],
        json!(null)
    );
}

#[test]
fn the_warning_has_the_cap_of_its_step() {
    let sandbox = sandbox();
    sandbox.write("s.jsonl", r#"{"step": 3, "set": {"cap": 0}}"#);
    let outcome = sandbox.ok("sim e.motes --steps 5 --dt 1 --set cap=6 --script s.jsonl");
    assert!(outcome.stderr.contains("up to 4 particles"));
    assert!(
        outcome
            .stderr
            .contains("is 0, and after step 3 a cell had 4")
    );
}

#[test]
fn reports_each_grid_after_the_last_step() {
    let (sandbox, arguments) = (sandbox(), "sim e.motes --steps 3 --dt 1");
    let expected = json!({
        "open": {
            "box_cells": null, "max_per_cell": null,
            "entered": 5, "occupied_cells": 2, "busiest": 4, "left_out": 0, "worst": null,
        },
        "tight": {
            "box_cells": [4, 2, 1], "max_per_cell": 2,
            "entered": 4, "occupied_cells": 1, "busiest": 4, "left_out": 2,
            "worst": {"step": 2, "left_out": 5, "busiest": 7, "max_per_cell": 2},
        },
    });
    assert_eq!(sandbox.json(arguments)["grids"], expected);
    assert!(sandbox.ok(arguments).stdout.ends_with(
        "grid open: 5 in 2 cells, 4 in the busiest, 0 left out\n\
         grid tight: 4 in 1 cell, 4 in the busiest, 2 left out\n"
    ));
}

#[test]
fn the_warning_of_a_refused_query_names_queries() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "e.motes",
        "grid near of dot { cell_size: 1 }
        emitter dot { spawn burst(61000) }
        emitter seeker {
            spawn burst(1) { size = near.nearest(position, 1).size + 1 }
            draw sprite
        }",
    );
    let warning = sandbox.ok("sim e.motes --steps 1").stderr;
    assert!(warning.contains("cut work short 1 time"), "{warning}");
    assert!(warning.contains("neighbours in a query"), "{warning}");
}
