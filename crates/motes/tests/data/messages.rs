//! Each misuse of data gets one error, in its place.

use motes::Effect;

/// `§` marks the place of the error, which shows the text that is paired with the case.
#[track_caller]
fn assert_errors(frame: &str, cases: &[(&str, &str)]) {
    for (case, words) in cases {
        let marked = frame.replace('@', case);
        let column = marked.chars().position(|it| it == '§').unwrap() as u32 + 1;
        let error = Effect::parse(&marked.replace('§', "")).expect_err(case);
        let is_right = matches!(error.diagnostics(), [only] if only.column() == Some(column));
        assert!(
            is_right && error.to_string().contains(words),
            "{case}:\n{error}"
        );
    }
}

#[test]
fn in_declarations() {
    assert_errors(
        "@; emitter p { spawn rate(1) }",
        &[
            ("param §t = \"a.png\"", "needs its type"),
            ("param t: §textrue = \"a.png\"", "did you mean `texture`"),
            ("param t: texture = §stra", "did you mean `star`"),
            ("param t: texture = §a.png", "goes in quotes"),
            ("param t: texture = star in §0..1", "has no range"),
            ("param m: mesh = §star", "unknown mesh"),
            (
                "param m: mesh = §\"cube\"; var x = m.area",
                "leave the quotes out",
            ),
            ("param a: §float[]", "the only type of list is `vec3[]`"),
            ("param a: vec3[] = §vec3(0)", "a quoted file, or a list"),
            ("param a: vec3[] = [vec3(0), §origin]", "not a constant"),
            ("var m: §mesh = cube", "cannot be kept here"),
            ("event e { t: §texture = star }", "cannot be kept here"),
            ("fn f() -> §mesh { 1 }", "cannot be kept here"),
            ("fn f(m: mesh = §cube) { size = m.area }", "has no default"),
            (
                "fn f(m: mesh) { size = m.§size }",
                "expected `count` or `area`",
            ),
            ("param a: vec3[]; const N = §a.count", "not a constant"),
            ("const N = §sweep(UP, UP).tag", "not a constant"),
            ("param m: mesh; param §m = 1", "twice"),
        ],
    );
}

#[test]
fn in_blocks() {
    assert_errors(
        "param t: texture; param m: mesh; param a: vec3[]; emitter p { spawn rate(1); update { @ } }",
        &[
            ("color = §t", "read it with `sample`"),
            ("position = §a", "index it"),
            ("var copy = §m", "a `mesh` is not a value"),
            ("position = §mesh_point(m)", "`position`, `normal` or `uv`"),
            ("position = §t[0]", "`position`, `uv` or `color`"),
            ("if §sweep(position, UP) { kill }", "name it with `let`"),
            (
                "let hit = sweep(position, UP); size = hit.§fracton",
                "did you mean `fraction`",
            ),
            (
                "let hit = sweep(position, UP); size = hit.§_reach",
                "unknown member",
            ),
            ("let hit = sweep(position, UP); §hit.tag = 1", "read-only"),
            (
                "let hit = §sweep(position); size = hit.fraction",
                "needs `to`",
            ),
            (
                "size = sweep(position, UP, mask: §1.5).fraction",
                "expected an `int`",
            ),
            ("§a = 1", "only the host sets"),
            ("§a[0] = UP", "cannot be assigned to"),
            ("position = §m[0]", "cannot be indexed"),
            ("position = a[§0.5]", "expected an `int`"),
            (
                "position = on_mesh(§t)",
                "expected a `mesh`, found a `texture`",
            ),
            (
                "position = on_mesh(§position)",
                "expected a `mesh`, found a `vec3`",
            ),
            ("position = on_mesh(§rock)", "`param NAME: mesh = rock`"),
            (
                "position = on_image(§\"a.png\")",
                "`param NAME: texture = \"a.png\"`",
            ),
            ("position = §on_mesh()", "needs `mesh`"),
            ("color = sample(t, §position)", "expected a `vec2`"),
            ("color = t.§sample(vec2(0))", "`sample` is a function"),
        ],
    );
}

#[test]
fn in_drawings() {
    assert_errors(
        "param t: texture; param m: mesh; emitter p { spawn rate(1); draw @ }",
        &[
            (
                "sprite(texture: §m)",
                "expected a `texture`, found a `mesh`",
            ),
            ("mesh(file: §t)", "expected a `mesh`, found a `texture`"),
            ("sprite(material: x, send: [§t])", "is not a value"),
        ],
    );
}
