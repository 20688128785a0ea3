//! Reading particles.

use motes::{ErrorKind, Value};

use crate::assert_fails;
use crate::support::Run;

#[test]
fn an_attribute_of_each_type_is_read_in_order_of_birth() {
    let cases: [(_, _, [Value; 2]); 6] = [
        ("mark = 0.0", "nth + 0.5", [0.5, 2.5].map(Value::from)),
        ("mark: int = 0", "-nth", [0, -2].map(Value::from)),
        ("mark = false", "nth > 0", [false, true].map(Value::from)),
        (
            "mark = vec2(0)",
            "vec2(nth)",
            [[0.0; 2], [2.0; 2]].map(Value::from),
        ),
        (
            "mark = vec3(0)",
            "vec3(nth)",
            [[0.0; 3], [2.0; 3]].map(Value::from),
        ),
        (
            "mark = vec4(0)",
            "vec4(nth)",
            [[0.0; 4], [2.0; 4]].map(Value::from),
        ),
    ];
    for (declaration, value, expected) in cases {
        let source = format!(
            "emitter p {{
                attr {declaration}
                spawn burst(3) {{ mark = {value} }}
                update {{ if id == 1 {{ kill }} }}
            }}"
        );
        for mut run in Run::of(&source) {
            assert_eq!(run.steps(1).read::<Value>("p", "mark"), expected);
        }
    }
}

#[test]
fn what_draw_assigns_is_drawn_and_never_stored() {
    let source = "emitter p {
        space: local
        spawn burst(1) { position.x = 1 }
        draw sprite() { size = 5; position.y = 2 }
    }";
    for mut run in Run::at(source, [10.0, 0.0, 0.0]) {
        assert_eq!(run.steps(1).sprites()[0].position, [11.0, 2.0, 0.0]);
        assert_eq!(run.steps(1).positions("p"), [[11.0, 2.0, 0.0].into()]);
        assert_eq!(
            run.get().drawn_attribute::<f32>("p", "size").unwrap(),
            [5.0]
        );
        assert_eq!(run.read::<[f32; 3]>("p", "position"), [[1.0, 0.0, 0.0]]);
        assert_eq!(run.read::<f32>("p", "size"), [1.0]);
    }
}

#[test]
fn a_mistake_is_named_even_with_no_particles() {
    for run in Run::of("emitter p { spawn burst(1) {} }") {
        let instance = run.get();
        let read = |emitter, name| instance.attribute::<f32>(emitter, name);
        assert!(read("p", "size").unwrap().is_empty());
        assert_fails(read("q", "size"), ErrorKind::UnknownName, "it has `p`");
        assert_fails(read("p", "sise"), ErrorKind::UnknownName, "`size`");
        assert_fails(
            read("p", "position"),
            ErrorKind::WrongType,
            "`vec3`, not `f32`",
        );
        assert_fails(read("p", "heat"), ErrorKind::NotKept, "name it in `keep`");
        assert_fails(
            instance.emitter_counts("q"),
            ErrorKind::UnknownName,
            "it has `p`",
        );
    }
}

#[test]
fn there_are_no_bounds_until_something_is_drawn() {
    let source = "emitter p { spawn burst(1) {}\n draw sprite(where: age > 0.5) {} }";
    for mut run in Run::of(source) {
        assert_eq!(run.get().bounds(), None);
        assert_eq!(run.steps(30).get().bounds(), None);
        assert!(run.steps(1).get().bounds().is_some());
    }
}

#[test]
fn the_hash_follows_all_that_is_drawn() {
    let changes = [
        "",
        "position.z = 1",
        "size = 2",
        "rotation = 1",
        "color.g = 0",
        "color.a = 0",
        "frame = 1",
        "stretch.y = 2",
        "uv_offset.x = 1",
    ];
    let mut hashes = Vec::from(changes.map(|change| {
        let source = format!("emitter p {{ spawn burst(1) {{ {change} }}\n draw sprite() {{}} }}");
        let [fast, reference] = Run::of(&source).map(|mut run| run.steps(1).get().hash());
        assert_eq!(fast, reference);
        fast
    }));
    hashes.sort_unstable();
    hashes.dedup();
    assert_eq!(hashes.len(), changes.len());
}
