//! The order in which names are looked up.

use crate::run::Run;
use crate::tables::{ITEMS, MEMBERS, UPDATE, assert_errors, assert_warnings};

#[test]
fn the_nearest_name_wins() {
    let mut run = Run::new(
        "const a = 3; const b = 3; const heat = 3; const time = 3
        fn argument(a = 1) -> float { a }
        fn callers_locals() -> float { b }
        emitter p {
            attr a = 2
            attr found = vec4(0); attr more = vec4(0)
            spawn burst(1) {
                self.heat = 4
                found = vec4(argument(), a, heat, self.heat)
                let a = 0; let b = 0
                more = vec4(a, self.a, callers_locals(), time)
            }
        }",
    );
    run.step(1, 0.1);
    assert_eq!(run.read::<[f32; 4]>("p.found"), [[1.0, 2.0, 3.0, 4.0]]);
    assert_eq!(run.read::<[f32; 4]>("p.more"), [[0.0, 2.0, 3.0, 3.0]]);
}

#[test]
fn standard_modules_never_see_the_files_names() {
    let fall = |items: &str, members: &str| {
        let mut run = Run::new(&format!(
            "{items}
            emitter p {{ {members}
                spawn burst(3) {{ self.velocity = on_sphere(2) }}
                update {{ gravity(); drag(1); bounce_plane() }}
            }}"
        ));
        run.step(5, 0.1).vectors("p.position")
    };
    let items = "const UP = 5; param dt = 9; const origin = true
        fn exp(x: float) -> float { 0 }; fn random() -> float { 0 }; fn integrate() { kill }";
    assert_eq!(
        fall(items, "attr velocity = true; attr hit_speed = UP > 0"),
        fall("", "")
    );
}

#[test]
fn functions_values_emitters_and_settings_have_names_of_their_own() {
    let mut run = Run::new(
        "param gravity = 2; param rate = 10; const add = 3; const flake = 4
        fn sin(x: float) -> float { x + flake }
        fn flake() -> float { 5 }
        emitter flake {
            spawn rate(rate) { size = sin(add) * flake() }
            update { gravity(UP * gravity) }
            draw sprite(blend: add, texture: flake)
        }",
    );
    assert_eq!(run.step(1, 0.1).floats("flake.size"), [35.0]);
}

#[test]
fn hiding_an_attribute_gets_a_warning() {
    assert_warnings(
        ITEMS,
        &[
            ("param §size = 2", "write `self.size` for the attribute"),
            (
                "const §hit_speed = 2\nemitter q { spawn rate(1); update { bounce_plane() } }",
                "`hit_speed` hides the attribute",
            ),
        ],
    );
    assert_warnings(
        MEMBERS,
        &[
            ("attr §size = vec2(1)", "hides the built-in attribute"),
            ("attr §age = 0", "hides the built-in attribute"),
        ],
    );
    assert_warnings(UPDATE, &[("let §size = 2", "write `size = …` alone")]);
}

#[test]
fn a_name_is_defined_once() {
    assert_errors(
        ITEMS,
        &[
            ("const a = 1\nparam §a = 2", "`a` is given twice"),
            ("fn f() {}\nfn §f() {}", "first given here"),
            (
                "emitter q { spawn rate(1) }\nemitter §q { spawn rate(1) }",
                "`q` is given twice",
            ),
            ("update {}\n§update {}", "`update` is given twice"),
            (
                "effect { prewarm: 1, §prewarm: 2 }",
                "`prewarm` is given twice",
            ),
        ],
    );
    assert_errors(
        MEMBERS,
        &[
            ("attr a = 1; attr §a = 2", "`a` is given twice"),
            ("update {}\n§update {}", "`update` is given twice"),
        ],
    );
}

#[test]
fn names_out_of_reach() {
    assert_errors(
        UPDATE,
        &[
            ("if age > 1 { let a = 2 }; size = §a", "unknown name `a`"),
            ("for i in 0..2 {}; size = §i", "unknown name `i`"),
            ("position = §_unit_or_up(UP)", "unknown function"),
            ("size = §_HGE_FACTOR", "unknown name"),
            ("size = §nth", "`nth` is known only in `spawn`"),
            ("size = §source.size", "there is no `source` here"),
            ("size = self.§sise", "did you mean `size`?"),
            ("let a = §camera", "`camera` needs a member"),
            (
                "size = camera.§distance",
                "expected `valid`, `position`, `forward` or `up`",
            ),
        ],
    );
    assert_errors(
        MEMBERS,
        &[
            ("capacity: §size", "`size` belongs to a particle"),
            (
                "spawn rate(§age)",
                "a generator's arguments cannot read one",
            ),
        ],
    );
    assert_errors(
        ITEMS,
        &[(
            "update { §size = 2 }",
            "the instance's `update` cannot read one",
        )],
    );
}

#[test]
fn what_is_fixed_cannot_be_assigned() {
    let frame = format!("const C = 1; param a = 1; var v = 1\n{UPDATE}");
    assert_errors(
        &frame,
        &[
            ("let x = UP; §x.y = 2", "only a `var` can change"),
            ("§C = 2", "it is a `const`"),
            ("§a += 2", "only the host sets"),
            ("§v = 2", "only the instance's `update` changes it"),
            ("§life = 2", "set `lifetime`"),
            ("§age = 0", "it is read-only"),
            ("§id = 0", "it is read-only"),
            ("§previous_position = 0", "it is read-only"),
            ("§time = 0", "it is read-only"),
            ("§camera.up = 0", "it is read-only"),
            ("let size = 2; §size = size", "self.size = size"),
        ],
    );
}

#[test]
fn functions_that_nothing_calls_are_checked() {
    assert_errors(
        ITEMS,
        &[("fn f(v: vec3) { size = §v }", "expected a `float`")],
    );
    assert_warnings(
        ITEMS,
        &[("fn f() { §wobble = 1 }", "nothing calls this function")],
    );

    // Such a function may name the instance's words and a particle's, however many there are.
    let attributes: String = (0..60)
        .map(|k| format!("attr a{k} = vec4(0); a{k} += n\n"))
        .collect();
    let source = format!(
        "var n: int = 0\nfn f() {{ n += 1; {attributes} private var on = true; stop(); kill }}"
    );
    assert_eq!(motes::Effect::parse(&source).unwrap().warnings(), []);
}
