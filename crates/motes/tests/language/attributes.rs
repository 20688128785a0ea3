//! Built-in, declared and private attributes, and what a step does to them.

use motes::{Effect, Value};

use crate::run::{Run, assert_near};
use crate::tables::{MEMBERS, assert_errors};

#[test]
fn values_at_birth() {
    let cases: &[(&str, Value)] = cases![
        "position" => [0.0; 3], "velocity" => [0.0; 3], "acceleration" => [0.0; 3], "lifetime" => 1e30,
        "size" => 1.0, "stretch" => [1.0; 3], "rotation" => 0.0, "orientation" => [0.0, 0.0, 0.0, 1.0],
        "color" => [1.0; 4], "brightness" => 1.0, "heat" => 0.0, "mass" => 1.0, "frame" => 0.0,
        "uv_offset" => [0.0; 2], "uv_scale" => [1.0; 2], "age" => 0.0, "life" => 0.0,
        "previous_position" => [0.0; 3], "previous_velocity" => [0.0; 3], "id" => 0,
    ];
    for (name, value) in cases {
        let ty = value.ty();
        let mut run = Run::new(&format!(
            "emitter p {{ attr seen = {ty}(7); spawn each_step(1) {{ seen = {name} }} }}"
        ));
        run.step(1, 0.1);
        assert_eq!(run.read::<Value>("p.seen"), [*value], "{name}");
        assert_eq!(run.read::<Value>(&format!("p.{name}")), [*value], "{name}");
    }
}

#[test]
fn what_the_engine_keeps() {
    let mut run = Run::new(
        "emitter p {
            attr born = vec3(0); attr seen = vec4(0)
            spawn burst(3, every: 0.1, times: 2) { born = vec3(id, nth, total); lifetime = 0.5; velocity.x = 10 }
            update {
                if id == 1 { kill }
                integrate()
                seen = vec4(index, age, life, position.x - previous_position.x)
            }
        }",
    );
    run.step(2, 0.1);
    assert_eq!(
        run.vectors("p.born"),
        [
            [0.0, 0.0, 3.0],
            [2.0, 2.0, 3.0],
            [3.0, 0.0, 3.0],
            [4.0, 1.0, 3.0],
            [5.0, 2.0, 3.0]
        ]
    );
    for (index, seen) in run.read::<[f32; 4]>("p.seen").into_iter().enumerate() {
        let age = if index < 2 { 0.2 } else { 0.1 };
        assert_near(seen, [index as f32, age, 2.0 * age, 1.0]);
    }
}

#[test]
fn a_particle_is_integrated_once_a_step() {
    for (update, seen) in [
        ("", 1.0),
        ("update { size = position.x }", 0.1),
        (
            "update { integrate(); size = position.x; integrate() }",
            0.3,
        ),
        ("update { for i in 0..3 { if i > 0 { integrate() } } }", 1.0),
        (
            "update { if age > 0.15 { integrate() }; size = position.x }",
            0.3,
        ),
        ("update { if age > 0 { return }; size = 9 }", 1.0),
    ] {
        let mut run = Run::new(&format!(
            "emitter p {{ spawn burst(1) {{ acceleration.x = 10; size = 1; integrate() }}; {update}
                draw sprite {{ integrate() }} }}"
        ));
        run.step(2, 0.1);
        assert_near(run.vectors("p.position")[0], [0.3, 0.0, 0.0]);
        assert_near(run.draw()[0].sprites[0].position, [0.3, 0.0, 0.0]);
        assert_near(run.floats("p.size"), [seen]);
    }
}

#[test]
fn a_particle_dies_when_its_age_reaches_its_lifetime() {
    let mut run = Run::new(
        "emitter p { spawn burst(4) { lifetime = nth * 0.25 - 0.25 }; update { if id == 3 { lifetime = 1 } } }",
    );
    assert_eq!(run.step(14, 1.0 / 60.0).ints("p.id"), [2, 3]);
    assert_eq!(run.step(1, 1.0 / 60.0).ints("p.id"), [3]);
    assert_eq!(run.step(44, 1.0 / 60.0).floats("p.age"), [59.0 / 60.0]);
    assert_eq!(run.step(1, 1.0 / 60.0).alive("p"), 0);
}

#[test]
fn a_first_value_is_worked_out_at_each_birth() {
    let mut run = Run::new(
        "param base = 10
        emitter p { attr a = base + id + time; attr size = 3; spawn rate(10) { size += a }; draw sprite }",
    );
    run.step(1, 0.1).set("base", 20.0).step(1, 0.1);
    assert_near(run.floats("p.a"), [10.1, 21.2]);
    assert_near(run.draw_sizes(), [13.1, 24.2]);
}

#[test]
fn a_functions_attributes_are_shared_by_name_or_private_to_the_call() {
    let mut run = Run::new(
        "fn shared(by: float) { attr sum = 100; sum += by }
        fn own(by: float) -> float { private attr sum = 1; sum += by; sum }
        fn both() -> vec2 { vec2(own(1), own(10)) }
        emitter p {
            attr pairs = vec4(0); attr looped = 0
            spawn burst(1) { sum += 0.5 }
            update { shared(1); shared(10); pairs = vec4(both(), both() * 2); for i in 0..3 { looped = own(1) } }
        }
        emitter q { attr sum = 7; spawn burst(1); update { shared(1) } }",
    );
    run.step(2, 0.1);
    assert_eq!(run.floats("p.sum"), [122.5]);
    assert_eq!(run.read::<[f32; 4]>("p.pairs"), [[3.0, 21.0, 6.0, 42.0]]);
    assert_eq!(run.floats("p.looped"), [7.0]);
    assert_eq!(run.floats("q.sum"), [9.0]);
}

#[test]
fn an_attribute_that_changes_late_is_stored() {
    let effect = Effect::parse(
        "emitter p {
            attr a = 0; attr b = 0; attr c = 0; attr d = 0; attr e = 0; attr f = 0
            spawn burst(1)
            update { size = f; f = e; e = d; d = c; c = b; b = a; a = 5 }
            draw sprite
        }",
    );
    let mut run = Run::of(&effect.unwrap(), [0.0; 3]);
    assert_eq!(run.step(6, 0.1).draw_sizes(), [0.0]);
    assert_eq!(run.step(1, 0.1).draw_sizes(), [5.0]);
}

#[test]
fn declarations_that_cannot_work() {
    assert_errors(
        MEMBERS,
        &[
            (
                "attr a = §size",
                "assign the attribute in the `spawn` block",
            ),
            (
                "attr a = 1; update { attr §a = UP }",
                "`a` is a `vec3` here, but a `float` elsewhere",
            ),
            (
                "update { let x = 1; private attr a = §x }",
                "a first value cannot read",
            ),
            (
                "update { private var §a = 1 }",
                "a particle has `private attr`",
            ),
            (
                "attr a = §nothing; update { a += self.a }",
                "unknown name `nothing`",
            ),
        ],
    );
}
