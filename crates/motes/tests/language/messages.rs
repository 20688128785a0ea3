//! The slips that artists make, and what they are told.

use motes::Effect;

use crate::run::Files;
use crate::tables::{ITEMS, UPDATE, assert_errors, assert_warnings, diagnostics};

#[test]
fn several_errors_come_in_one_run_in_file_order() {
    let source = "\
fn swell(by: float) { size = velocity * by }

emitter sparks {
    spawn rate(200) { lifetime = .5 }
    update { gravty(); swell(2) }
}
";
    let error = Effect::builder()
        .name("sparks.motes")
        .parse(source)
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "\
error: expected a `float`, found a `vec3`
 --> sparks.motes:1:30
  |
1 | fn swell(by: float) { size = velocity * by }
  |                              ^^^^^^^^^^^^^ this is a `vec3`
...
5 |     update { gravty(); swell(2) }
  |                        ----- in this call
  |
  = help: pick a component, as in `.x`, or take its `length(…)`

error: a point needs digits on both sides
 --> sparks.motes:4:34
  |
4 |     spawn rate(200) { lifetime = .5 }
  |                                  ^^
  |
help: add a zero
  |
4 |     spawn rate(200) { lifetime = 0.5 }
  |                                  +

error: unknown function `gravty`
 --> sparks.motes:5:14
  |
5 |     update { gravty(); swell(2) }
  |              ^^^^^^ not found here
  |
help: did you mean `gravity`?
  |
5 |     update { gravity(); swell(2) }
  |                  +"
    );
}

#[test]
fn unknown_names_get_a_guess() {
    assert_errors(
        &format!("param wind_speed = 1\n{UPDATE}"),
        &[
            ("§Kill", "did you mean `kill`?"),
            ("if §True { kill }", "did you mean `true`?"),
            ("§colour = #ff0000", "did you mean `color`?"),
            ("size = §windspeed", "did you mean `wind_speed`?"),
            ("let amount = 1; size = §ammount", "did you mean `amount`?"),
            ("size = §pi", "did you mean `PI`?"),
            ("§alpha = 1 - life", "color.a = 1 - life"),
            ("§particle.size = 2", "self.size = 2"),
            ("§speed = 3", "`var speed = …` lasts for this block"),
            ("color = §red", "a colour is written `#ff8000`"),
            ("color = §rgb(1, 0, 0)", "a colour is written `#ff8000`"),
            ("size = §lerp(0, 1, life)", "size = mix(0, 1, life)"),
            ("position = §Vector3(0, 1, 0)", "did you mean `vec3`?"),
            (
                "size = §smooth_step(0, 1, life)",
                "did you mean `smoothstep`?",
            ),
            ("size = §mod(age, 2)", "write `a % b`"),
            ("§gravity", "gravity()"),
            ("§gravity = 3", "`gravity` is a function"),
            ("§size(3)", "`size` is not a function"),
            (
                "size = velocity.§length()",
                "write `length(…)` around the value",
            ),
            (
                "size = velocity.§length",
                "write `length(…)` around the value",
            ),
        ],
    );
    assert_errors(
        ITEMS,
        &[(
            "emitter a { attr hue = 0; spawn rate(1) }\nemitter b { spawn burst(1) on a.death { size = §hue } }",
            "size = source.hue",
        )],
    );
}

#[test]
fn text_that_runs_but_was_hardly_meant_gets_a_warning() {
    assert_warnings(
        UPDATE,
        &[
            ("§velocity.y == 3", "velocity.y = 3"),
            ("§in_sphere(1)", "this value is not used"),
            ("size = 1\n§-life", "goes at the end of the line before"),
            ("gravity(§9.81)", "this makes it `vec3(9.81, 9.81, 9.81)`"),
            ("velocity = in_cone(angle: §30)", "angle: 30deg"),
        ],
    );
    let meant = "let size = 2; mass = size; gravity(0); velocity = in_cone(UP, 3) + in_box(9)";
    assert_eq!(diagnostics(&UPDATE.replace('@', meant), &Files(&[])), []);
}

#[test]
fn one_slip_gets_one_message() {
    let frame = "@
        emitter p { attr hue = 0; spawn rate(1) { size = A * f(1) }; update { pop(A); size = f(2) } }
        emitter q { spawn burst(A) on p.popped { size = source.hue } }";
    let items = [
        "const A = 1",
        "fn f(x: float) -> float { x + hue }",
        "fn pop(x: float) { bounce_plane(); signal popped }",
    ];
    for (index, slip, expected) in [
        (0, "const A = §nothing", "unknown name"),
        (0, "const A = 1 + §)", "expected"),
        (0, "param A: §flaot = 1", "did you mean `float`?"),
        (0, "const A§: 1", "is written with `=`"),
        (1, "fn f(x: float) -> float { §y }", "unknown name `y`"),
        (
            1,
            "fn f(x: §flaot) -> float { x + hue }",
            "did you mean `float`?",
        ),
        (
            1,
            "fn f(§x) -> float { x + hue }",
            "needs a type or a default",
        ),
        (
            2,
            "fn pop(x: float) { signal popped §now }",
            "expected a line end",
        ),
        (
            2,
            "fn pop(x: float) { §inner() }\nfn inner(a: float) { hue = a; signal popped }",
            "`inner` needs `a`",
        ),
    ] {
        let mut items = items;
        items[index] = slip;
        assert_errors(frame, &[(&items.join("\n"), expected)]);
    }
}

#[test]
fn the_number_of_errors_is_limited() {
    let found = diagnostics(
        &UPDATE.replace('@', &"size = nothing\n".repeat(500)),
        &Files(&[]),
    );
    assert_eq!(found.len(), 101);
    assert_eq!(found[100].message(), "stopping at the limit of 100 errors");
}
